package mlp

import (
	"math"
	"math/rand/v2"

	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
)

// A normed network has a batch norm before each of its two layers. Its variables are a list, in
// which a kind's entry for layer k is at the kind plus k.
const (
	normScale = 2 * iota
	normShift
	denseWeights // [inputs, neurons]
	denseBias
	movingMean
	movingVariance
	variables

	trainable = movingMean
)

// Keras's batch norm. GoMLX's own layer debiases the moving statistics, which Keras does not, and
// that would change the early snapshots.
const (
	normMomentum = 0.99
	normEpsilon  = 1e-3
)

func newNormedNetwork(sizes layout, random *rand.Rand) []*tensors.Tensor {
	state := make([]*tensors.Tensor, variables)
	drawn := sizes.glorot(random)
	for k := range sizes.layers() {
		inputs, neurons := sizes[k], sizes[k+1]
		for kind, value := range map[int]float32{normScale: 1, normShift: 0, movingMean: 0, movingVariance: 1} {
			state[kind+k] = tensors.FromScalarAndDimensions(value, 1, inputs)
		}
		state[denseWeights+k] = tensors.FromFlatDataAndDimensions(convert[float32](drawn[sizes.offset(k):][:inputs*neurons]), inputs, neurons)
		state[denseBias+k] = tensors.FromScalarAndDimensions(float32(0), 1, neurons)
	}
	return state
}

// normedForward applies the network to x [runs, inputs]. In training it normalises by the batch and
// updates the moving statistics in v.
func normedForward(v []*Node, x *Node, training bool) *Node {
	for k := range 2 {
		if k > 0 {
			x = ReLU.apply(x)
		}
		mean, variance := v[movingMean+k], v[movingVariance+k]
		if training {
			mean = ReduceAndKeep(x, ReduceMean, 0)
			variance = ReduceAndKeep(Square(Sub(x, mean)), ReduceMean, 0)
			v[movingMean+k], v[movingVariance+k] = follow(v[movingMean+k], mean), follow(v[movingVariance+k], variance)
		}
		x = Add(Mul(Sub(x, mean), Mul(v[normScale+k], Rsqrt(AddScalar(variance, normEpsilon)))), v[normShift+k])
		x = Add(MatMul(x, v[denseWeights+k]), v[denseBias+k])
	}
	return x
}

func follow(moving, current *Node) *Node {
	return Add(MulScalar(moving, normMomentum), MulScalar(current, 1-normMomentum))
}

// fold returns the plain network that predicts the same: outside training a batch norm is affine.
func fold(sizes layout, state []*tensors.Tensor) Network {
	network := Network{Sizes: sizes, Weights: make([]float64, sizes.weights())}
	for k := range sizes.layers() {
		read := func(kind int) []float64 { return convert[float64](tensors.MustCopyFlatData[float32](state[kind+k])) }
		scale, shift, mean, weights := read(normScale), read(normShift), read(movingMean), read(denseWeights)
		for j, variance := range read(movingVariance) {
			scale[j] /= math.Sqrt(variance + normEpsilon)
			shift[j] -= mean[j] * scale[j]
		}
		for i, bias := range read(denseBias) {
			folded := neuron(sizes, network.Weights, k, i)
			for j := range scale {
				weight := weights[j*sizes[k+1]+i]
				folded[j] = weight * scale[j]
				bias += weight * shift[j]
			}
			folded[sizes[k]] = bias
		}
	}
	return network
}
