package metric

import (
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/gomlx/core/tensors"
)

// AbsoluteError returns |prediction - truth| for each column of one row, counted from 0: the PMSE
// paper's pointwise absolute error. Of the options it uses Scaler. The error is NaN where the truth
// is not finite, and infinite where only the prediction is not.
func AbsoluteError(truth, pred Source, row int, options ...Options) ([]float64, error) {
	engine, err := sharedEngine()
	if err != nil {
		return nil, err
	}
	return engine.absoluteError(truth, pred, row, last(options))
}

func (g *engine) absoluteError(truth, pred Source, row int, o Options) ([]float64, error) {
	if err := check(truth, pred, o.Scaler); err != nil {
		return nil, err
	}
	shape := layout(truth)
	if err := checkIndices("row", []int{row}, shape.Rows); err != nil {
		return nil, err
	}
	want, got := make([]float64, shape.Cols), make([]float64, shape.Cols)
	if err := readRow(truth, want, row, 0); err != nil {
		return nil, fmt.Errorf("the truth: %w", err)
	}
	if err := readRow(pred, got, row, 0); err != nil {
		return nil, fmt.Errorf("the predictions: %w", err)
	}
	scale := slices.Repeat([]float64{1}, shape.Cols)
	copy(scale, o.Scaler.Scale)
	err := call(g.absolute, func(_ int, values []float64) { copy(got, values) },
		tensors.FromValue(want), tensors.FromValue(got), tensors.FromValue(scale))
	if err != nil {
		return nil, err
	}
	for j := range got {
		if notFinite(want[j]) {
			got[j] = math.NaN()
		} else if notFinite(got[j]) {
			got[j] = math.Inf(1)
		}
	}
	return got, nil
}
