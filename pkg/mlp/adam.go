package mlp

import (
	"math/rand/v2"
	"slices"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/backend"
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/descent"
	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
)

// adamDescent trains a normed network. A step is three graphs: forward to the last layer, each block
// of that layer with its update, and backward from there. Its methods panic on errors, as GoMLX does.
type adamDescent struct {
	normed
	backend compute.Backend
	adam    descent.Adam
	steps   int
	// front and each of blocks list their variables, then Adam's two moments of each.
	front  []*tensors.Tensor
	blocks [][]*tensors.Tensor

	forward, learnBlock, backward, infer, testBlock *Exec
}

func newAdamDescent(on compute.Backend, sizes layout, adam descent.Adam, random *rand.Rand) *adamDescent {
	d := &adamDescent{normed: normed{sizes, sizes[2]}, backend: on, adam: adam}
	if on.Name() != "xla" {
		const lanes, copies = 16, 4
		d.block = lanes * max(1, cachedSignals/copies/lanes/d.height())
	}
	front, blocks := d.start(random)
	d.front = withMoments(front...)
	for _, block := range blocks {
		d.blocks = append(d.blocks, withMoments(block))
	}
	// Each graph takes the batch's rows, then the inputs or a block of targets, then what it names.
	signals := func(training bool) *Exec {
		return MustNewExec(on, func(args []*Node) []*Node {
			padded, _ := d.signals(slices.Clone(args[2:]), take(args[1], args[0]), training)
			// The second, times the residual, is the gradient of the last layer.
			return []*Node{padded, MulScalar(Transpose(padded, 0, 1), 2*d.mean(args[0].Shape().Dim(0)))}
		})
	}
	d.forward, d.infer = signals(true), signals(false)
	d.learnBlock, d.backward = MustNewExec(on, d.learnBlockGraph), MustNewExec(on, d.backwardGraph)
	d.testBlock = MustNewExec(on, func(rows, targets, signals, weights *Node) *Node {
		return ReduceAllSum(Square(blockResidual(signals, weights, targets, rows)))
	})
	return d
}

func withMoments(state ...*tensors.Tensor) []*tensors.Tensor {
	for _, variable := range slices.Concat(state, state) {
		state = append(state, tensors.FromShape(variable.Shape()))
	}
	return state
}

func (d *adamDescent) close() {
	for _, exec := range []*Exec{d.forward, d.learnBlock, d.backward, d.infer, d.testBlock} {
		exec.Finalize()
	}
}

// mean is what turns the sum of a batch's squares into its MSE.
func (d *adamDescent) mean(runs int) float64 { return 1 / float64(runs*d.sizes[2]) }

// learnBlockGraph returns the block's new state, its sum of squares and half the gradient of that by the signals.
func (d *adamDescent) learnBlockGraph(args []*Node) []*Node {
	rows, targets, signals, transposed, rate, weights := args[0], args[1], args[2], args[3], args[4], args[5]
	residual := blockResidual(signals, weights, targets, rows)
	pull := Einsum("ro,ho->rh", residual, weights)
	weights, first, second := d.adam.Update(weights, args[6], args[7], MatMul(transposed, residual), rate)
	return []*Node{weights, first, second, ReduceAllSum(Square(residual)), pull}
}

// backwardGraph returns the new state of the front.
func (d *adamDescent) backwardGraph(args []*Node) []*Node {
	rows, inputs, pull, rate, state := args[0], args[1], args[2], args[3], slices.Clone(args[4:])
	_, hidden := d.signals(state, take(inputs, rows), true)
	runs := rows.Shape().Dim(0)
	pull = MulScalar(Slice(pull, AxisRange(0, runs), AxisRange(0, d.sizes[1])), 2*d.mean(runs))
	first, second := state[variables:], state[2*variables:]
	for k, gradient := range autodiff.Gradient(ReduceAllSum(Mul(hidden, pull)), state[firstTrainable:variables]...) {
		i := firstTrainable + k
		state[i], first[i], second[i] = d.adam.Update(state[i], first[i], second[i], gradient, rate)
	}
	return state
}

// load returns the inputs, then the blocks of the outputs with a last row of zeros.
func (d *adamDescent) load(runs dataset.Runs) []*tensors.Tensor {
	if runs.Len() == 0 {
		return nil
	}
	inputs := tensors.FromFlatDataAndDimensions(convert[float32](runs.Inputs.Data), runs.Len(), d.sizes[0])
	return append([]*tensors.Tensor{inputs}, d.cut(runs.Outputs.Data, runs.Len()+1)...)
}

// throughBlocks computes the signals of a batch, lets use make a sum of squares of each block, and returns the MSE.
func (d *adamDescent) throughBlocks(graph *Exec, inputs, rows *tensors.Tensor, use func(block int, signals []*tensors.Tensor) *tensors.Tensor) float64 {
	args := []any{rows, inputs}
	for _, variable := range d.front[:variables] {
		args = append(args, variable)
	}
	signals, squares := graph.MustCall(args...), make([]float64, len(d.blocks))
	err := parallel.Each(len(d.blocks), func(b int) error {
		return backend.Try(func() { squares[b] = values(use(b, signals))[0] })
	})
	if err != nil {
		panic(err)
	}
	return floats.Sum(squares) * d.mean(rows.Size())
}

// step learns from some rows of the data, and returns their MSE before it.
func (d *adamDescent) step(data []*tensors.Tensor, batch []int) float64 {
	d.steps++
	rows, rate := placedCopy(d.backend, convert[int32](batch), len(batch)), placedCopy(d.backend, []float32{d.adam.RateAt(d.steps)})
	pulls := make([]*tensors.Tensor, len(d.blocks))
	loss := d.throughBlocks(d.forward, data[0], rows, func(b int, signals []*tensors.Tensor) *tensors.Tensor {
		results := d.learnBlock.MustCall(append([]any{rows, data[1+b], signals[0], signals[1], rate}, descent.Donate(d.backend, d.blocks[b])...)...)
		d.blocks[b], pulls[b] = results[:3], results[4]
		return results[3]
	})
	tensors.MustMutableFlatData(pulls[0], func(sum []float32) {
		for _, pull := range pulls[1:] {
			tensors.MustConstFlatData(pull, func(terms []float32) {
				for i, term := range terms {
					sum[i] += term
				}
			})
			pull.MustFinalizeAll()
		}
	})
	d.front = d.backward.MustCall(append([]any{rows, data[0], pulls[0], rate}, descent.Donate(d.backend, d.front)...)...)
	return loss
}

// loss returns the MSE on some rows of the data, outside training.
func (d *adamDescent) loss(data []*tensors.Tensor, batch []int) float64 {
	rows := placedCopy(d.backend, convert[int32](batch), len(batch))
	return d.throughBlocks(d.infer, data[0], rows, func(b int, signals []*tensors.Tensor) *tensors.Tensor {
		return d.testBlock.MustCall1(rows, data[1+b], signals[0], d.blocks[b][0])
	})
}

func (d *adamDescent) network() Network {
	weights := make([]*tensors.Tensor, len(d.blocks))
	for b, state := range d.blocks {
		weights[b] = state[0]
	}
	return d.fold(d.front, weights)
}
