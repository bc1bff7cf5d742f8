package surrogate

import (
	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/metric"
)

// judge sums squared errors over regions, relative to the variance of the outputs there.
type judge struct {
	regions []Region
	// weights is by region, then by entry of its Columns.
	weights [][]float64
}

func newJudge(outputs *dataset.Table, regions []Region) judge {
	j, varies, deviations := judge{regions: regions}, varyingColumns(outputs), dataset.Standardiser(outputs).Scale
	for _, region := range regions {
		weights, variance := make([]float64, len(region.Columns)), 0.0
		for k, column := range region.Columns {
			if square := deviations[column] * deviations[column]; varies[column] {
				// Separate quantities count equally; the columns of a field count in their common unit.
				if weights[k] = 1 / square; outputs.IsField() {
					weights[k] = 1
				}
				variance += weights[k] * square
			}
		}
		if variance > 0 {
			floats.Scale(1/variance, weights)
		}
		j.weights = append(j.weights, weights)
	}
	return j
}

func (j judge) sum(region int, squares []float64) float64 {
	sum := 0.0
	for k, column := range j.regions[region].Columns {
		sum += j.weights[region][k] * squares[column]
	}
	return sum
}

// squares returns the relative squared error by region and run.
func (j judge) squares(truth, predicted *dataset.Table) [][]float64 {
	byRegion, row := make([][]float64, len(j.regions)), make([]float64, truth.Cols)
	for i := range truth.Rows {
		floats.Mul(floats.SubTo(row, predicted.Row(i), truth.Row(i)), row)
		for region := range byRegion {
			byRegion[region] = append(byRegion[region], j.sum(region, row))
		}
	}
	return byRegion
}

// diagnose takes the refits by size, then by fold.
func (j judge) diagnose(refits [][]refit) *Diagnosis {
	largest := refits[len(refits)-1]
	mean := func(of func(refit) *metric.Errors) []float64 {
		sum := make([]float64, len(j.weights[0]))
		for _, r := range largest {
			floats.AddScaled(sum, 1/float64(len(largest)), of(r).PMSE)
		}
		return sum
	}
	d := &Diagnosis{
		Total:      mean(func(r refit) *metric.Errors { return r.held }),
		Truncation: mean(func(r refit) *metric.Errors { return r.heldLost }),
		Bias:       mean(func(r refit) *metric.Errors { return r.own }),
		Variance:   make([]float64, len(j.weights[0])),
	}
	// What the basis loses of the very runs that it was made from, only more modes can cure.
	floor := mean(func(r refit) *metric.Errors { return r.ownLost })
	for column, total := range d.Total {
		// At one column the parts are not orthogonal, and may overshoot the total.
		d.Truncation[column] = min(d.Truncation[column], total)
		d.Bias[column] = min(d.Bias[column], total-d.Truncation[column])
		d.Variance[column] = total - d.Truncation[column] - d.Bias[column]
		floor[column] = min(floor[column], d.Truncation[column]) + d.Bias[column]
	}
	for region, named := range j.regions {
		v := newVerdict(named.Name, j.sum(region, d.Total), j.sum(region, d.Truncation), j.sum(region, d.Bias), j.sum(region, floor))
		for _, sameSize := range refits {
			point := CurvePoint{Runs: sameSize[0].size}
			for _, r := range sameSize {
				point.Squares = append(point.Squares, r.squares[region]...)
			}
			v.Curve = append(v.Curve, point)
		}
		d.Verdicts = append(d.Verdicts, v)
	}
	return d
}

// Tabulate gives the verdicts.
func (d *Diagnosis) Tabulate() (header []string, rows [][]string) { return d.Verdicts.Tabulate() }
