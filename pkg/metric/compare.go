package metric

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/option"
)

// CompareOptions says how to measure two models and how to tell their difference from chance.
type CompareOptions struct {
	Measure   Options
	Bootstrap Bootstrap
}

// Comparison sets two models side by side on the same runs. Every difference is Second's error less
// First's, so it is negative where Second is better.
type Comparison struct {
	First, Second *Errors
	// Difference has the difference in PMSE of each column. It is NaN where both models failed.
	Difference []float64
	// Intervals has the paired bootstrap interval of each difference.
	Intervals []Interval
	// Overall is the paired bootstrap interval of the difference in MSE.
	Overall Interval
	// Better and Worse count the columns whose whole interval lies below and above 0.
	Better, Worse int
}

// Compare scores two models point by point. It takes one CompareOptions or none.
func Compare(truth, first, second dataset.Source, options ...CompareOptions) (*Comparison, error) {
	o, err := option.Only(options)
	if err != nil {
		return nil, err
	}
	var c Comparison
	if c.First, err = Measure(truth, first, o.Measure); err != nil {
		return nil, fmt.Errorf("the first model: %w", err)
	}
	if c.Second, err = Measure(truth, second, o.Measure); err != nil {
		return nil, fmt.Errorf("the second model: %w", err)
	}
	runs, columns := len(c.First.Rows), arith.Span(0, len(c.First.PMSE))
	c.Difference = floats.SubTo(make([]float64, len(columns)), c.Second.PMSE, c.First.PMSE)
	c.Intervals, err = o.Bootstrap.intervals(runs, c.Difference, func(g *engine, start, n int) ([]float64, error) {
		return c.First.extraSquaredErrors(g, truth, second, first, columns[start:][:n])
	})
	if err != nil {
		return nil, err
	}
	for _, interval := range c.Intervals {
		if interval.Upper < 0 {
			c.Better++
		} else if interval.Lower > 0 {
			c.Worse++
		}
	}
	o.Bootstrap.Progress = nil
	perRun := floats.SubTo(make([]float64, runs), c.Second.SE, c.First.SE)
	if c.Overall, err = o.Bootstrap.ofMean(perRun, c.Second.MSE-c.First.MSE); err != nil {
		return nil, err
	}
	return &c, nil
}
