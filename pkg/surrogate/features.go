package surrogate

import (
	"math"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/gp"
)

// features are the standardised inputs or their logarithms, and if Products is set their products.
type features struct {
	// LogFloor is 0 for a linear input. Else the feature is log(max(x / LogFloor, 1)).
	LogFloor []float64
	Scaler   dataset.Scaler
	Products bool
}

func newFeatures(inputs *dataset.Table, scalings []Scaling, products bool) *features {
	f := &features{LogFloor: make([]float64, inputs.Cols), Products: products}
	for j, scaling := range scalings {
		if scaling == Log {
			// The floor lies far outside the data, and keeps a value of the wrong sign from giving NaN.
			axis := gp.NewAxis(inputs.Column(j), math.Inf(1))
			f.LogFloor[j] = axis.Sign * axis.Floor
		}
	}
	f.Scaler = dataset.Standardiser(f.warped(inputs))
	return f
}

func (f *features) warped(inputs *dataset.Table) *dataset.Table {
	if !slices.ContainsFunc(f.LogFloor, func(floor float64) bool { return floor != 0 }) {
		return inputs
	}
	return inputs.Map(func(j int, x float64) float64 {
		if f.LogFloor[j] == 0 {
			return x
		}
		return math.Log(max(x/f.LogFloor[j], 1))
	})
}

func (f *features) count() int {
	d := len(f.LogFloor)
	if f.Products {
		return d + d*(d+1)/2
	}
	return d
}

func (f *features) of(inputs *dataset.Table) *dataset.Table {
	scaled := f.Scaler.Apply(f.warped(inputs))
	if !f.Products {
		return scaled
	}
	all := dataset.New(inputs.Rows, f.count())
	for i := range all.Rows {
		x := scaled.Row(i)
		row := append(all.Row(i)[:0], x...)
		for j, a := range x {
			for _, b := range x[:j+1] {
				row = append(row, a*b)
			}
		}
	}
	return all
}
