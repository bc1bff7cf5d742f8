package surrogate

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/dense"
	"github.com/ersatz-lab/ersatz/pkg/internal/gp"
	"github.com/ersatz-lab/ersatz/pkg/mlp"
)

// member is a fitted learner, from inputs to coefficients.
type member struct {
	Learner Learner
	// Weight is its share of the blend.
	Weight float64
	// A Gaussian process has one process per group of coefficients.
	Processes []*gp.Process `json:",omitempty"`
	// The others apply a network to features. A polynomial's has no hidden layer.
	Features *features `json:",omitempty"`
	Network  *network  `json:",omitempty"`
}

// network is mlp.Network as a model file holds it, compiled at its first use.
type network struct {
	Sizes      []int
	Activation mlp.Activation
	Weights    []float64 `json:"-"`

	compile   sync.Once
	predictor *mlp.Predictor
	err       error
}

func newNetwork(n mlp.Network) *network {
	return &network{Sizes: n.Sizes, Activation: n.Activation, Weights: n.Weights}
}

func (n *network) plain() mlp.Network {
	return mlp.Network{Sizes: n.Sizes, Activation: n.Activation, Weights: n.Weights}
}

func (m *member) predict(inputs *dataset.Table, coefficients int) (dense.Matrix, error) {
	if m.Network == nil {
		out, from := dense.New(inputs.Rows, coefficients), 0
		for _, process := range m.Processes {
			process.Predict(out.View(0, out.Rows, from, from+len(process.Means)), inputs)
			from += len(process.Means)
		}
		return out, nil
	}
	n := m.Network
	n.compile.Do(func() { n.predictor, n.err = n.plain().Compile() })
	if n.err != nil {
		return dense.Matrix{}, n.err
	}
	out, err := n.predictor.Predict(m.Features.of(inputs))
	if err != nil {
		return dense.Matrix{}, err
	}
	return matrix(out), nil
}

// blend returns the weighted sum of the members' coefficients.
func blend(members []*member, inputs *dataset.Table, coefficients int) (dense.Matrix, error) {
	sum := dense.New(inputs.Rows, coefficients)
	for _, m := range members {
		predicted, err := m.predict(inputs, coefficients)
		if err != nil {
			return sum, err
		}
		floats.AddScaled(sum.Data, m.Weight, predicted.Data)
	}
	return sum, nil
}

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
