// Package metric measures how far predictions are from the truth: per run, per point and overall.
//
// With M runs, N output values per run and the error e[m,n] = prediction - truth, the PMSE paper's
// equations 1 to 3 are
//
//	SE[m]   = (1/N) Σ_n e[m,n]²
//	MSE     = (1/M) Σ_m SE[m]
//	PMSE[n] = (1/M) Σ_m e[m,n]²
//
// [Measure] gives these and their family from one reading of the data. The sums are GoMLX graphs in
// float64, and their order does not depend on the number of cores.
package metric

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/option"
)

// Options says how to measure. The zero value gives physical units and equal weights.
type Options struct {
	// Scaler gives standardised units: it is normally dataset.Standardiser of the training outputs.
	// The default is physical units.
	Scaler dataset.Scaler
	// Weights has an area or volume per point, or per column. It weighs every mean over the columns
	// and leaves the pointwise values as they are. The default is equal weights.
	Weights []float64
	// Skip lists rows to leave out, counted from 0. The default is none.
	Skip []int
	// Progress is told how much of the work is done. The default is silence.
	Progress func(done, total int)
}

// Errors is the result of Measure.
type Errors struct {
	Summary
	// PMSE has the mean squared error of each column over the runs (equation 3).
	PMSE []float64
	// Point has the rest of the pointwise family.
	Point Pointwise
	// SE has the mean squared error of each scored run over the columns (equation 1).
	SE []float64
	// Rows has the row of each entry of SE, counted from 0.
	Rows []int
	// SetAside lists the runs whose truth holds a NaN or an infinity. They are not scored.
	SetAside []dataset.Failure
	// Failed lists the runs whose prediction holds a NaN or an infinity. Such a value has an
	// infinite error, and so has every mean that includes it.
	Failed []dataset.Failure

	// Warning is set if the columns of the two sides have unrelated names.
	Warning string

	// Names and Components are those of the truth; Components is at least 1.
	Names      []string
	Components int
	// Weights has a weight per column, with the mean 1, or is nil for equal weights.
	Weights []float64
	// Scale has what each column's error was divided by, or is nil in physical units.
	Scale []float64
}

// Pointwise has a value per column, each taken over the runs.
type Pointwise struct {
	// RMSE is the root of the PMSE. MAE and Max are the mean and the largest absolute error.
	RMSE, MAE, Max []float64
	// Bias is the mean of prediction - truth. It is NaN where a prediction failed.
	Bias []float64
	// R2 is 1 - PMSE / Variance. For a constant column it is 1 if the prediction is exact, else 0.
	R2 []float64
	// Mean and Variance describe the truth. The variance divides by the number of runs.
	Mean, Variance []float64
}

// Measure scores predictions against the truth. It takes one Options or none.
func Measure(truth, pred dataset.Source, options ...Options) (*Errors, error) {
	o, optionErr := option.Only(options)
	engine, err := sharedEngine()
	if err := cmp.Or(optionErr, err); err != nil {
		return nil, err
	}
	return engine.measure(truth, pred, o)
}

func (g *engine) measure(truth, pred dataset.Source, o Options) (*Errors, error) {
	if err := check(truth, pred, o.Scaler); err != nil {
		return nil, err
	}
	shape := truth.Shape()
	e := &Errors{Names: shape.Names, Components: max(1, shape.Components), Scale: o.Scaler.Scale, Warning: otherNames(shape.Names, pred.Shape().Names)}
	var err error
	if e.Weights, err = columnWeights(o.Weights, shape.Cols, e.Components); err != nil {
		return nil, err
	}
	sums, err := e.sum(g, truth, pred, o.Skip, o.Progress)
	if err != nil {
		return nil, err
	}
	// Bad values are rare, so the sums come first and show where to look for them.
	if e.SetAside, err = e.badRuns(truth, sums.byColumn[sumDeviation]); err != nil {
		return nil, err
	}
	if len(e.SetAside) == len(e.Rows) {
		return nil, fmt.Errorf("no run is left to score: each has a NaN or an infinity in the truth (row %d: %s)",
			e.SetAside[0].Row+1, e.SetAside[0].Reason)
	}
	if e.SetAside != nil {
		skip := slices.Clone(o.Skip)
		for _, run := range e.SetAside {
			skip = append(skip, run.Row)
		}
		if sums, err = e.sum(g, truth, pred, skip, o.Progress); err != nil {
			return nil, err
		}
	}
	if e.Failed, err = e.badRuns(pred, sums.byColumn[sumAbsolute]); err != nil {
		return nil, err
	}
	e.finish(sums.byColumn, sums.origin, o.Scaler)
	return e, nil
}

// sum reads all rows but those in skip. It sets Rows and SE, and returns the finished pass.
func (e *Errors) sum(g *engine, truth, pred dataset.Source, skip []int, progress func(done, total int)) (p *pass, err error) {
	if e.Rows, err = rowsWithout(truth.Shape().Rows, skip); err != nil {
		return nil, err
	}
	p = &pass{engine: g, truth: truth, pred: pred, rows: e.Rows, weight: e.runWeights(truth.Shape().Cols)}
	err = p.run(progress)
	e.SE = p.byRun
	return p, err
}

// runWeights returns what multiplies each column's squared physical error in the sum behind SE.
func (e *Errors) runWeights(cols int) []float64 {
	weights := slices.Repeat([]float64{1}, cols)
	copy(weights, e.Weights)
	for j, scale := range e.Scale {
		weights[j] /= scale * scale
	}
	return weights
}

// finish turns the sums into means, in place.
func (e *Errors) finish(s columnSums, origin []float64, scaler dataset.Scaler) {
	e.PMSE = s[sumSquared]
	e.Point = Pointwise{
		RMSE: make([]float64, len(origin)), MAE: s[sumAbsolute], Max: s[maxAbsolute], Bias: s[sumError],
		R2: make([]float64, len(origin)), Mean: s[sumDeviation], Variance: s[sumSquaredDeviation],
	}
	p, runs := &e.Point, float64(len(e.Rows))
	for j := range origin {
		offset, scale := 0.0, 1.0
		if scaler.Scale != nil {
			offset, scale = scaler.Offset[j], scaler.Scale[j]
		}
		deviation := p.Mean[j] / runs
		p.Variance[j] = max(0, p.Variance[j]/runs-deviation*deviation) / (scale * scale)
		p.Mean[j] = (origin[j] - offset + deviation) / scale
		e.PMSE[j] /= runs * scale * scale
		p.MAE[j] /= runs * scale
		p.Bias[j] /= runs * scale
		p.Max[j] /= scale
		if arith.NotFinite(p.MAE[j]) {
			e.PMSE[j], p.MAE[j], p.Max[j], p.Bias[j] = math.Inf(1), math.Inf(1), math.Inf(1), math.NaN()
		}
		p.RMSE[j] = math.Sqrt(e.PMSE[j])
		p.R2[j] = rSquared(e.PMSE[j], p.Variance[j])
	}
	for i, se := range e.SE {
		if e.SE[i] /= float64(len(origin)); math.IsNaN(se) {
			e.SE[i] = math.Inf(1)
		}
	}
	e.Summary = e.overall("all")
}
