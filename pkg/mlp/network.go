// Package mlp is the multilayer perceptron as a GoMLX graph, and its training: for one seed or a
// thousand at once with [Trainer], and by the recipe of the PMSE paper with [Schedule].
package mlp

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
)

// Activation is the function of the hidden neurons.
type Activation int

// The activations.
const (
	// ReLU is max(0, z), which makes a network piecewise affine.
	ReLU Activation = iota
	// SiLU is z / (1 + exp(-z)), which makes it smooth.
	SiLU
)

// Network is a multilayer perceptron with a linear last layer.
type Network struct {
	// Sizes counts the inputs, the neurons of each hidden layer and the outputs.
	Sizes      []int
	Activation Activation
	// Weights lists the neurons layer by layer: for each, a weight per input and then its bias.
	Weights []float64
}

// Predict returns the network's outputs for each row of inputs.
func (n Network) Predict(inputs *dataset.Table) (*dataset.Table, error) {
	predictor, err := n.Compile()
	if err != nil {
		return nil, err
	}
	return predictor.Predict(inputs)
}

// Unscaled returns the network that gives outputs in their original units, from one that was
// trained on outputs scaled so. With a scaler of other outputs it has no weights, and cannot predict.
func (n Network) Unscaled(outputs dataset.Scaler) Network {
	if n.Validate() != nil || len(outputs.Scale) != n.Sizes[len(n.Sizes)-1] || len(outputs.Offset) != len(outputs.Scale) {
		return Network{Sizes: n.Sizes}
	}
	n.Weights = slices.Clone(n.Weights)
	for j, scale := range outputs.Scale {
		weights := neuron(n.Sizes, n.Weights, len(n.Sizes)-2, j)
		floats.Scale(scale, weights)
		weights[len(weights)-1] += outputs.Offset[j]
	}
	return n
}

// Validate says what is wrong with a network, if anything.
func (n Network) Validate() error {
	if len(n.Sizes) < 2 || slices.Min(n.Sizes) < 1 {
		return fmt.Errorf("a network needs inputs, outputs and no empty layer, but has the sizes %v", n.Sizes)
	}
	if n.Activation != ReLU && n.Activation != SiLU {
		return errors.New("the network has an unknown activation")
	}
	if want := layout(n.Sizes).weights(); len(n.Weights) != want {
		return fmt.Errorf("a network of sizes %v has %d weights, not %d", n.Sizes, want, len(n.Weights))
	}
	return nil
}
