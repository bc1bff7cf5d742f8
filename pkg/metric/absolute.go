package metric

import (
	"cmp"
	"math"
	"slices"

	"github.com/gomlx/gomlx/core/tensors"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/option"
)

// AbsoluteError returns |prediction - truth| for each column of one row, counted from 0: the PMSE
// paper's pointwise absolute error. Of the options it uses Scaler. The error is NaN where the truth
// is not finite, and infinite where only the prediction is not.
func AbsoluteError(truth, pred dataset.Source, row int, options ...Options) ([]float64, error) {
	o, optionErr := option.Only(options)
	engine, err := sharedEngine()
	if err := cmp.Or(optionErr, err); err != nil {
		return nil, err
	}
	return engine.absoluteError(truth, pred, row, o)
}

func (g *engine) absoluteError(truth, pred dataset.Source, row int, o Options) ([]float64, error) {
	if err := check(truth, pred, o.Scaler); err != nil {
		return nil, err
	}
	shape := truth.Shape()
	if err := checkIndices("row", []int{row}, shape.Rows); err != nil {
		return nil, err
	}
	want, truthErr := readRow(truth, row)
	got, predErr := readRow(pred, row)
	if err := cmp.Or(truthErr, predErr); err != nil {
		return nil, err
	}
	scale := slices.Repeat([]float64{1}, shape.Cols)
	copy(scale, o.Scaler.Scale)
	err := call(g.absolute, func(_ int, values []float64) { copy(got, values) },
		tensors.FromValue(want), tensors.FromValue(got), tensors.FromValue(scale))
	if err != nil {
		return nil, err
	}
	for j := range got {
		if arith.NotFinite(want[j]) {
			got[j] = math.NaN()
		} else if arith.NotFinite(got[j]) {
			got[j] = math.Inf(1)
		}
	}
	return got, nil
}
