package mlp

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"
)

// Average returns one network that predicts the mean of several with one hidden layer each, and the
// same inputs, outputs and activation.
func Average(networks ...Network) (Network, error) {
	if len(networks) == 0 {
		return Network{}, errors.New("there is no network to average")
	}
	first, neurons := networks[0], 0
	for _, n := range networks {
		if err := n.Validate(); err != nil {
			return Network{}, err
		}
		if len(n.Sizes) != 3 || n.Sizes[0] != first.Sizes[0] || n.Sizes[2] != first.Sizes[2] || n.Activation != first.Activation {
			return Network{}, fmt.Errorf("networks of sizes %v and %v cannot be averaged", first.Sizes, n.Sizes)
		}
		neurons += n.Sizes[1]
	}
	sizes, share := layout{first.Sizes[0], neurons, first.Sizes[2]}, 1/float64(len(networks))
	weights, at := make([]float64, sizes.weights()), 0
	for _, n := range networks {
		width := n.Sizes[1]
		copy(weights[at*(sizes[0]+1):], n.Weights[:layout(n.Sizes).offset(1)])
		for o := range sizes[2] {
			from, to := neuron(n.Sizes, n.Weights, 1, o), neuron(sizes, weights, 1, o)
			floats.ScaleTo(to[at:at+width], share, from[:width])
			to[neurons] += share * from[width]
		}
		at += width
	}
	return Network{Sizes: sizes, Activation: first.Activation, Weights: weights}, nil
}
