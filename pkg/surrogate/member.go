package surrogate

import (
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
