package mlp

import (
	"math"
	"math/rand/v2"

	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
)

// normed is the PMSE paper's network, with a batch norm before each of its two layers.
//
// Nearly all its weights are in the last layer, which is cut into blocks of outputs. A block stays
// in a core's cache from its product to its update, and the blocks spread over the cores.
type normed struct {
	sizes layout
	block int
}

// The variables before the last layer are a list. A batch norm's are at their kind for the first
// layer, and one further for the second.
const (
	movingMean = 2 * iota
	movingVariance
	normScale
	normShift
	hiddenWeights // [inputs, neurons]

	hiddenBias     = hiddenWeights + 1
	firstTrainable = normScale
	variables      = hiddenBias + 1
)

// Keras's batch norm. GoMLX's own layer debiases the moving statistics, which Keras does not, and
// that would change the early snapshots.
const (
	normMomentum = 0.99
	normEpsilon  = 1e-3
)

// height is that of a block: its weights, then the biases, then zeros.
func (n normed) height() int { return arith.RoundUp(n.sizes[1]+1, kernelRows) }

// cut returns a matrix of so many rows in blocks of columns, with zeros in the rows that values lacks.
func (n normed) cut(values []float64, rows int) []*tensors.Tensor {
	outputs := n.sizes[2]
	var blocks []*tensors.Tensor
	for first := 0; first < outputs; first += n.block {
		width := min(n.block, outputs-first)
		block := make([]float32, rows*width)
		for i := range len(values) / outputs {
			copy(block[i*width:], convert[float32](values[i*outputs+first:][:width]))
		}
		blocks = append(blocks, tensors.FromFlatDataAndDimensions(block, rows, width))
	}
	return blocks
}

// start returns the variables and the blocks: Glorot's weights and zero biases.
func (n normed) start(random *rand.Rand) (v, blocks []*tensors.Tensor) {
	v = make([]*tensors.Tensor, variables)
	drawn := n.sizes.glorot(random)
	inputs, neurons := n.sizes[0], n.sizes[1]
	for k := range 2 {
		for kind, value := range map[int]float32{normScale: 1, normShift: 0, movingMean: 0, movingVariance: 1} {
			v[kind+k] = tensors.FromScalarAndDimensions(value, 1, n.sizes[k])
		}
	}
	v[hiddenWeights] = tensors.FromFlatDataAndDimensions(convert[float32](drawn[:inputs*neurons]), inputs, neurons)
	v[hiddenBias] = tensors.FromScalarAndDimensions(float32(0), 1, neurons)
	return v, n.cut(drawn[n.sizes.offset(1):][:neurons*n.sizes[2]], n.height())
}

// signals builds what the last layer receives from inputs x, with a column of ones for the biases
// and zeros up to the sizes that the matrix kernels like. It also returns them as they were before
// that. In training it normalises by the batch and moves the statistics in v.
func (n normed) signals(v []*Node, x *Node, training bool) (padded, hidden *Node) {
	x = normalise(v, 0, x, training)
	hidden = normalise(v, 1, ReLU.apply(Add(MatMul(x, v[hiddenWeights]), v[hiddenBias])), training)
	runs, zero := x.Shape().Dim(0), ScalarZero(x.Graph(), x.DType())
	padded = Pad(hidden, OnesLike(zero), PadAxis{}, PadAxis{End: 1})
	return Pad(padded, zero, PadAxis{End: arith.RoundUp(runs, kernelRows) - runs}, PadAxis{End: n.height() - n.sizes[1] - 1}), hidden
}

// blockResidual builds the residual of one block on some rows of its targets, whose last row is zeros.
func blockResidual(signals, weights, targets, rows *Node) *Node {
	zeroRow := Scalar(rows.Graph(), rows.DType(), targets.Shape().Dim(0)-1)
	rows = Pad(rows, zeroRow, PadAxis{End: signals.Shape().Dim(0) - rows.Shape().Dim(0)})
	return Sub(MatMul(signals, weights), take(targets, rows))
}

func take(matrix, rows *Node) *Node { return Gather(matrix, InsertAxes(rows, -1)) }

// normalise is the batch norm before layer k.
func normalise(v []*Node, k int, x *Node, training bool) *Node {
	mean, variance := v[movingMean+k], v[movingVariance+k]
	if training {
		mean = ReduceAndKeep(x, ReduceMean, 0)
		variance = ReduceAndKeep(Square(Sub(x, mean)), ReduceMean, 0)
		v[movingMean+k], v[movingVariance+k] = follow(v[movingMean+k], mean), follow(v[movingVariance+k], variance)
	}
	return Add(Mul(Sub(x, mean), Mul(v[normScale+k], Rsqrt(AddScalar(variance, normEpsilon)))), v[normShift+k])
}

func follow(moving, current *Node) *Node {
	return Add(MulScalar(moving, normMomentum), MulScalar(current, 1-normMomentum))
}

// fold returns the plain network that predicts the same: outside training a batch norm is affine.
func (n normed) fold(v, blocks []*tensors.Tensor) Network {
	read := func(variable int) []float64 { return values(v[variable]) }
	network := Network{Sizes: n.sizes, Weights: make([]float64, n.sizes.weights())}
	// absorb takes the columns of a matrix, whose row after the weights is the biases, as neurons of layer k.
	absorb := func(k, first, neurons int, matrix []float64) {
		scale, shift, mean := read(normScale+k), read(normShift+k), read(movingMean+k)
		for j, variance := range read(movingVariance + k) {
			scale[j] /= math.Sqrt(variance + normEpsilon)
			shift[j] -= mean[j] * scale[j]
		}
		for i := range neurons {
			folded, bias := neuron(n.sizes, network.Weights, k, first+i), matrix[len(scale)*neurons+i]
			for j := range scale {
				folded[j] = matrix[j*neurons+i] * scale[j]
				bias += matrix[j*neurons+i] * shift[j]
			}
			folded[len(scale)] = bias
		}
	}
	absorb(0, 0, n.sizes[1], append(read(hiddenWeights), read(hiddenBias)...))
	for b, block := range blocks {
		absorb(1, b*n.block, block.Shape().Dim(1), values(block))
	}
	return network
}
