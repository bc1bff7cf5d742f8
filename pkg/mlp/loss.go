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

// A tile is tileParts tensors [rows, width]: the inputs and the targets in the unit of the signals,
// and what turns that unit into 1 for a run and into 0 for a place beyond the runs.
const tileParts = 3

func tile(on compute.Backend, runs dataset.Runs, rows []int, width int) []*tensors.Tensor {
	return []*tensors.Tensor{
		columns[float32](on, runs.Inputs, rows, width, gain, true),
		columns[float32](on, runs.Outputs, rows, width, gain, false),
		placedCopy(on, slices.Repeat([]float32{1.0 / gain}, len(rows)), 1, width),
	}
}

// loss is MSE/2 + penalty |W|²/(2 runs) of ReLU networks over all the tiles; biases are not
// penalised. The gradient is written out because that takes half the passes that autodiff does.
func (l layout) loss(tiles []*Node, runs int, penalty float64) descent.Objective {
	return func(weights *Node) (value, gradient *Node) {
		b := newBackward(l.unpack(weights))
		for t := range slices.Chunk(tiles, tileParts) {
			b.add(t[0], InsertAxes(t[1], 0), InsertAxes(t[2], 0))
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
	// sums and biasSums have each layer's gradient. The first layer's biases are among its sums.
	sums, biasSums []*Node
}

func newBackward(layers []*Node) *backward {
	last := len(layers) - 1
	b := &backward{layers: layers, pulls: make([]*Node, last+1), sums: make([]*Node, last+1), biasSums: make([]*Node, last+1)}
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

func (b *backward) add(inputs, targets, counted *Node) {
	p := forward(b.layers, ReLU, inputs, gain)
	errors := Mul(Sub(p.output, targets), counted)
	accumulate(&b.squares, ReduceSum(Square(errors), 1, 2))
	for k := len(b.layers) - 1; k > 0; k-- {
		accumulate(&b.biasSums[k], ReduceAndKeep(errors, ReduceSum, 2))
		if b.pulls[k] != nil {
			accumulate(&b.sums[k], correlate(errors, p.inputs[k]))
			errors = multiply(b.pulls[k], errors)
		}
		errors = Mul(MinScalar(p.inputs[k], 1), errors)
	}
	accumulate(&b.sums[0], correlate(errors, inputs))
}

// gradient returns that of half the squares, in the unit of the signals.
func (b *backward) gradient() *Node {
	last := len(b.layers) - 1
	layers := slices.Clone(b.sums)
	for k := 1; k <= last; k++ {
		if k == last && b.factor != nil {
			layers[k] = InsertAxes(ReduceSum(Mul(layers[k-1], b.layers[k-1]), 2), 1)
			layers[k-1] = Mul(layers[k-1], b.factor)
		}
		layers[k] = Concatenate([]*Node{layers[k], MulScalar(b.biasSums[k], float64(gain))}, 2)
	}
	return pack(layers)
}

func accumulate(sum **Node, term *Node) {
	if *sum != nil {
		term = Add(*sum, term)
	}
	*sum = term
}
