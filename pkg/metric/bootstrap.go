package metric

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/gomlx/gomlx/core/tensors"
	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/option"
	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
)

// Bootstrap says how to draw the scored runs again, with replacement, for a percentile interval.
// Every column sees the same draws.
type Bootstrap struct {
	// Level is the confidence level. The default is 0.95.
	Level float64
	// Resamples is the number of draws, at most 100,000. The default is 999.
	Resamples int
	// Seed fixes the draws. The default is 0.
	Seed uint64
	// Progress is told how much of the work is done. The default is silence.
	Progress func(done, total int)
}

// Interval is a confidence interval.
type Interval struct{ Lower, Upper float64 }

// Interval returns the bootstrap interval of the MSE. It takes one Bootstrap or none.
func (e *Errors) Interval(bootstrap ...Bootstrap) (Interval, error) {
	b, err := option.Only(bootstrap)
	if err != nil {
		return Interval{}, err
	}
	return b.ofMean(e.SE, e.MSE)
}

// Intervals returns the bootstrap interval of the PMSE of the given columns, or of all if columns is
// nil. truth and pred are those that were measured. A hot spot made by one run has a low Lower.
func (e *Errors) Intervals(truth, pred dataset.Source, columns []int, bootstrap ...Bootstrap) ([]Interval, error) {
	if columns == nil {
		columns = arith.Span(0, len(e.PMSE))
	}
	b, err := option.Only(bootstrap)
	if err := cmp.Or(err, e.checkMeasured(truth, pred), checkIndices("column", columns, len(e.PMSE))); err != nil {
		return nil, err
	}
	return b.intervals(len(e.Rows), pick(e.PMSE, columns), func(g *engine, first, n int) ([]float64, error) {
		return e.extraSquaredErrors(g, truth, pred, truth, columns[first:][:n])
	})
}

// extraSquaredErrors returns scored runs x columns: the squared error of pred less that of other.
func (e *Errors) extraSquaredErrors(g *engine, truth, pred, other dataset.Source, columns []int) ([]float64, error) {
	values := make([]float64, len(e.Rows)*len(columns))
	var inputs []any
	for _, source := range []dataset.Source{truth, pred, other} {
		t, err := gather(source, e.Rows, columns)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, tensors.FromFlatDataAndDimensions(t.Data, t.Rows, t.Cols))
	}
	scale := tensors.FromScalarAndDimensions(1.0, 1, len(columns))
	if e.Scale != nil {
		scale = tensors.FromFlatDataAndDimensions(pick(e.Scale, columns), 1, len(columns))
	}
	return values, call(g.extra, func(_ int, extra []float64) { copy(values, extra) }, append(inputs, scale)...)
}

func (b Bootstrap) ofMean(values []float64, mean float64) (Interval, error) {
	intervals, err := b.intervals(len(values), []float64{mean}, func(*engine, int, int) ([]float64, error) { return values, nil })
	if err != nil {
		return Interval{}, err
	}
	return intervals[0], nil
}

const (
	maxResamples   = 100_000
	bootstrapWidth = 256
)

// intervals returns an interval for each of the means, which are over runs. load gives the values
// behind n of them, as runs x n. A mean that is not finite is its own interval.
func (b Bootstrap) intervals(runs int, means []float64, load func(g *engine, first, n int) ([]float64, error)) ([]Interval, error) {
	b.Level, b.Resamples = cmp.Or(b.Level, 0.95), cmp.Or(b.Resamples, 999)
	tail := int(math.Floor(float64(b.Resamples+1)*(1-b.Level)/2 + 1e-9))
	switch {
	case !(b.Level > 0 && b.Level < 1):
		return nil, fmt.Errorf("the confidence level is %v, expected a value between 0 and 1", b.Level)
	case tail < 1 || b.Resamples > maxResamples:
		return nil, fmt.Errorf("%d resamples; the level %v needs %.0f to %d", b.Resamples, b.Level, math.Ceil(2/(1-b.Level)-1-1e-9), maxResamples)
	case runs < 2:
		return nil, fmt.Errorf("an interval needs at least 2 scored runs, and there is %d", runs)
	}
	g, err := sharedEngine()
	if err != nil {
		return nil, err
	}
	intervals := make([]Interval, len(means))
	width := max(1, min(bootstrapWidth, blockValues/max(runs, b.Resamples)))
	progress := parallel.Progress{Report: b.Progress, Total: arith.CeilDiv(len(means), width)}
	return intervals, parallel.Blocks(len(means), width, func(first, end int) error {
		n := end - first
		values, err := load(g, first, n)
		if err != nil {
			return err
		}
		sums, err := b.resample(g, tensors.FromFlatDataAndDimensions(values, runs, n))
		if err != nil {
			return err
		}
		for j, mean := range means[first:][:n] {
			intervals[first+j] = Interval{mean, mean}
			if draws := sums[j*b.Resamples:][:b.Resamples]; !arith.NotFinite(mean) {
				upper := draws[largest(draws, tail)[tail-1]]
				floats.Scale(-1, draws)
				lower := -draws[largest(draws, tail)[tail-1]]
				intervals[first+j] = Interval{lower / float64(runs), upper / float64(runs)}
			}
		}
		progress.Step()
		return nil
	})
}

// resample returns columns x resamples: each column's sum over each draw of the runs.
func (b Bootstrap) resample(g *engine, values *tensors.Tensor) ([]float64, error) {
	runs, cols := values.Shape().Dim(0), values.Shape().Dim(1)
	batch := arith.EvenPart(b.Resamples, max(1, blockValues/runs))
	counts, err := g.input(batch, runs)
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(b.Seed, 0))
	draw := func(counts []float64) error {
		clear(counts)
		for resample := range batch {
			for range runs {
				counts[resample*runs+random.IntN(runs)]++
			}
		}
		return nil
	}
	sums := make([]float64, cols*b.Resamples)
	for done := 0; done < b.Resamples; done += batch {
		if err := fill(counts, draw); err != nil {
			return nil, err
		}
		err := call(g.resampled, func(_ int, part []float64) {
			for j := range cols {
				copy(sums[j*b.Resamples:][done:b.Resamples], part[j*batch:][:batch])
			}
		}, values, counts)
		if err != nil {
			return nil, err
		}
	}
	return sums, nil
}
