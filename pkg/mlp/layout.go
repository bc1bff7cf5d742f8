package mlp

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
)

// layout places the weights of a network with these sizes in one vector.
type layout []int

func layoutFor(runs dataset.Runs, hidden []int) (layout, error) {
	if runs.Len() == 0 || runs.Outputs == nil || runs.Outputs.Rows != runs.Len() {
		return nil, errors.New("training needs at least one run, and outputs for every row of inputs")
	}
	l := layout(slices.Concat([]int{runs.Inputs.Cols}, hidden, []int{runs.Outputs.Cols}))
	if len(hidden) == 0 || slices.Min(l) < 1 {
		return nil, fmt.Errorf("training needs inputs, outputs and hidden layers of at least one neuron, but the sizes are %v", []int(l))
	}
	const maxWeights = 1e9
	if widest := float64(slices.Max(l)); widest > maxWeights || l.weights() > maxWeights {
		return nil, fmt.Errorf("a network of sizes %v has more than the limit of %g weights", []int(l), maxWeights)
	}
	return l, nil
}

func (l layout) layers() int { return len(l) - 1 }

// offset returns where the weights of a layer begin.
func (l layout) offset(layer int) int {
	offset := 0
	for k := range layer {
		offset += l[k+1] * (l[k] + 1)
	}
	return offset
}

func (l layout) weights() int { return l.offset(l.layers()) }

// neuron returns the weights and bias of one neuron.
func neuron[T any](l layout, weights []T, layer, i int) []T {
	return weights[l.offset(layer)+i*(l[layer]+1):][:l[layer]+1]
}

// resize copies the weights that two layouts share, and leaves the others as they are.
func resize[From, To float32 | float64](to layout, into []To, from layout, weights []From) {
	for layer := range from.layers() {
		sources, targets := weights[from.offset(layer):], into[to.offset(layer):]
		for i := range min(from[layer+1], to[layer+1]) {
			source, target := sources[i*(from[layer]+1):], targets[i*(to[layer]+1):]
			for j := range min(from[layer], to[layer]) {
				target[j] = To(source[j])
			}
			target[to[layer]] = To(source[from[layer]])
		}
	}
}

// glorot draws weights and biases uniformly in ±sqrt(6 / (fan in + fan out)).
func (l layout) glorot(random *rand.Rand) []float64 {
	weights := make([]float64, l.weights())
	for layer := range l.layers() {
		bound := math.Sqrt(6 / float64(l[layer]+l[layer+1]))
		for i, end := l.offset(layer), l.offset(layer+1); i < end; i++ {
			weights[i] = bound * (2*random.Float64() - 1)
		}
	}
	return weights
}
