package mlp

import (
	"slices"

	"github.com/gomlx/compute"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/descent"
)

// gain is the unit of the signals in training. A neuron that is on then gives far more than 1, so
// min(signal, 1) is the ReLU's slope in one fast operation. A power of two changes no digit.
const gain = 1 << 32

// tile returns the inputs and outputs of some runs in the form that loss takes.
func tile(on compute.Backend, runs dataset.Runs, rows []int) []*tensors.Tensor {
	return []*tensors.Tensor{
		columns[float32](on, runs.Inputs, rows, len(rows), gain, true),
		columns[float32](on, runs.Outputs, rows, len(rows), 1, false),
	}
}

// loss is MSE/2 + penalty |W|²/(2 runs) of ReLU networks over all the tiles; biases are not
// penalised. The gradient is written out because that takes half the passes that autodiff does.
func (l layout) loss(tiles []*Node, penalty float64) descent.Objective {
	runs := 0
	for t := range slices.Chunk(tiles, 2) {
		runs += t[0].Shape().Dim(1)
	}
	return func(weights *Node) (value, gradient *Node) {
		b := newBackward(l.unpack(weights))
		for t := range slices.Chunk(tiles, 2) {
			b.add(t[0], t[1])
		}
		mean := 1 / float64(runs*l[len(l)-1])
		decay := Mul(weights, Const(weights.Graph(), [][]float32{l.penalties(penalty / float64(runs))}))
		value = MulScalar(Add(MulScalar(b.squares, mean), ReduceSum(Mul(decay, weights), 1)), 0.5)
		return value, Add(MulScalar(b.gradient(), mean/gain), decay)
	}
}

// penalties has the penalty at each weight and 0 at each bias.
func (l layout) penalties(penalty float64) []float32 {
	all := slices.Repeat([]float32{float32(penalty)}, l.weights())
	for layer := range l.layers() {
		for i := range l[layer+1] {
			neuron(l, all, layer, i)[l[layer]] = 0
		}
	}
	return all
}

// backward sums the squared residuals and their gradient tile by tile.
//
// With a single output, the error that reaches neuron h of the last hidden layer is w[h] times the
// residual. The factor w[h] is then applied once, to the sums, instead of to every run; and since
// a ReLU gives its slope times its sum, those sums hold the gradient of w as well.
type backward struct {
	layers  []*Node
	pulls   []*Node // pulls[k] carries errors back through layer k
	factor  *Node   // w as [networks, neurons, 1], or nil with several outputs
	squares *Node
	sums    []*Node // per hidden layer
	// outputSums and biasSums are the gradient of the last layer.
	outputSums, biasSums *Node
}

func newBackward(layers []*Node) *backward {
	last := len(layers) - 1
	b := &backward{layers: layers, pulls: make([]*Node, len(layers)), sums: make([]*Node, last)}
	for k := last; k > 0; k-- {
		weights, _ := splitBias(layers[k])
		if k == last && weights.Shape().Dim(1) == 1 {
			b.factor = Reshape(weights, weights.Shape().Dim(0), -1, 1)
			continue
		}
		if k == last-1 && b.factor != nil {
			weights = Mul(weights, b.factor)
		}
		b.pulls[k] = Transpose(weights, 1, 2)
	}
	return b
}

func (b *backward) add(inputs, targets *Node) {
	last := len(b.layers) - 1
	p := forward(b.layers, ReLU, inputs, gain)
	residual := Sub(MulScalar(p.output, 1.0/gain), InsertAxes(targets, 0))
	accumulate(&b.squares, ReduceSum(Square(residual), 1, 2))
	accumulate(&b.biasSums, ReduceAndKeep(residual, ReduceSum, 2))
	if b.factor == nil {
		accumulate(&b.outputSums, correlate(residual, p.hidden[last-1]))
	}
	errors := residual
	for k := last - 1; k >= 0; k-- {
		if b.pulls[k+1] != nil {
			errors = multiply(b.pulls[k+1], errors)
		}
		errors = Mul(MinScalar(p.hidden[k], 1), errors)
		accumulate(&b.sums[k], correlate(errors, p.inputs[k]))
	}
}

// gradient returns that of half the squares, in the unit of the signals.
func (b *backward) gradient() *Node {
	sums, outputSums := slices.Clone(b.sums), b.outputSums
	if k := len(sums) - 1; b.factor != nil {
		outputSums = InsertAxes(ReduceSum(Mul(sums[k], b.layers[k]), 2), 1)
		sums[k] = Mul(sums[k], b.factor)
	}
	output := Concatenate([]*Node{outputSums, MulScalar(b.biasSums, float64(gain))}, 2)
	return pack(append(sums, output))
}

func accumulate(sum **Node, term *Node) {
	if *sum != nil {
		term = Add(*sum, term)
	}
	*sum = term
}
