package metric

import (
	"fmt"
	"iter"
	"math"
	"slices"
)

// Summary describes the errors of a group of columns over all scored runs.
type Summary struct {
	// Name is that of the group: a component, a set or a region.
	Name string
	// Values is how many columns the group has.
	Values int
	// MSE is the mean of the PMSE (equation 2), and RMSE its root.
	MSE, RMSE float64
	// MAE and Max are the mean and the largest absolute error; Bias is the mean of prediction - truth.
	MAE, Max, Bias float64
	// Relative is the norm of the error over the norm of the truth: the cable paper's equation 2.
	Relative float64
	// Unexplained is the norm of the error over the norm of the truth about its column means.
	// Predicting those means gives 1. Both ratios are 0 without error, even over a norm of 0.
	Unexplained float64
	// R2 is 1 - Unexplained². For a constant truth it is 1 if the prediction is exact, else 0.
	R2 float64
	// Share is the group's part of the squared error of all columns, from 0 to 1, or NaN if it has none.
	Share float64
}

// Summaries is a list of groups that shows as one table.
type Summaries []Summary

// Over summarises the given columns, counted from 0, such as those of Mesh.InSet or Mesh.InRegion.
func (e *Errors) Over(name string, columns []int) (Summary, error) {
	if len(columns) == 0 {
		return Summary{}, fmt.Errorf("%s holds no point", name)
	}
	if err := checkIndices("column", columns, len(e.PMSE)); err != nil {
		return Summary{}, fmt.Errorf("%s: %w", name, err)
	}
	return e.group(name, slices.Values(columns)), nil
}

// Weighted summarises all columns under other weights, given as in Options.
func (e *Errors) Weighted(name string, weights []float64) (s Summary, err error) {
	weighted := *e
	if weighted.Weights, err = columnWeights(weights, len(e.PMSE), e.Components); err != nil {
		return s, err
	}
	return weighted.overall(name), nil
}

// ByComponent summarises each component of a field. They are named from "component 1".
func (e *Errors) ByComponent() Summaries {
	groups := make(Summaries, e.Components)
	for c := range groups {
		groups[c] = e.group(fmt.Sprintf("component %d", c+1), stride(c, len(e.PMSE), e.Components))
	}
	return groups
}

// ByColumn summarises each column alone, which suits a few outputs in different units.
func (e *Errors) ByColumn() Summaries {
	groups := make(Summaries, len(e.PMSE))
	for j := range groups {
		groups[j] = e.group(e.name(j), stride(j, j+1, 1))
	}
	return groups
}

// name is a column's name if it has one, else its position from 1.
func (e *Errors) name(column int) string {
	if e.Names != nil {
		return e.Names[column]
	}
	return fmt.Sprintf("column %d", column+1)
}

// VectorPMSE returns the mean squared length of the error vector at each point, which is the sum
// of its components' PMSE.
func (e *Errors) VectorPMSE() []float64 {
	total := make([]float64, len(e.PMSE)/e.Components)
	for j, pmse := range e.PMSE {
		total[j/e.Components] += pmse
	}
	return total
}

func (e *Errors) overall(name string) Summary {
	s, _ := e.summarise(stride(0, len(e.PMSE), 1))
	s.Name, s.Share = name, 1
	return s
}

func (e *Errors) group(name string, columns iter.Seq[int]) Summary {
	s, weight := e.summarise(columns)
	s.Name, s.Share = name, 0
	if s.MSE > 0 {
		s.Share = s.MSE * weight / (e.MSE * float64(len(e.PMSE)))
	}
	return s
}

// summarise pools the pointwise values of some columns, and returns their weight too.
func (e *Errors) summarise(columns iter.Seq[int]) (s Summary, weight float64) {
	var variance, squaredMean float64
	p := &e.Point
	for j := range columns {
		s.Values++
		w := 1.0
		if e.Weights != nil {
			w = e.Weights[j]
		}
		if w == 0 && !math.IsInf(e.PMSE[j], 1) {
			continue
		}
		w = max(w, math.SmallestNonzeroFloat64) // A failed prediction counts even without weight.
		weight += w
		s.MSE += w * e.PMSE[j]
		s.MAE += w * p.MAE[j]
		s.Bias += w * p.Bias[j]
		s.Max = max(s.Max, p.Max[j])
		variance += w * p.Variance[j]
		squaredMean += w * p.Mean[j] * p.Mean[j]
	}
	s.Relative = math.Sqrt(ratio(s.MSE, variance+squaredMean))
	s.Unexplained = math.Sqrt(ratio(s.MSE, variance))
	s.R2 = rSquared(s.MSE, variance)
	s.MSE, s.MAE, s.Bias = ratio(s.MSE, weight), ratio(s.MAE, weight), ratio(s.Bias, weight)
	s.RMSE = math.Sqrt(s.MSE)
	return s, weight
}

// ratio is a / b, with 0 / 0 = 0.
func ratio(a, b float64) float64 {
	if a == 0 {
		return 0
	}
	return a / b
}

func rSquared(mse, variance float64) float64 {
	if variance == 0 && mse > 0 && !math.IsInf(mse, 1) {
		return 0
	}
	return 1 - ratio(mse, variance)
}
