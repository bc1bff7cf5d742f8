package mlp

import (
	"sync"

	"github.com/gomlx/compute"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/backend"
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/dense"
)

// candidate is hidden weights with the output weights that suit them best.
type candidate struct {
	hidden  []float64
	output  dense.Matrix   // [outputs, neurons + 1]
	gram    dense.Cholesky // of the neurons' signals
	squares float64
}

func (c *candidate) loss(penalty float64) float64 {
	return c.squares + penalty*(floats.Dot(c.hidden, c.hidden)+floats.Dot(c.output.Data, c.output.Data))
}

// projection is the least-squares problem of one training set.
type projection struct {
	graphs          projectionGraphs
	sizes           layout
	runs            float64
	inputs, targets *tensors.Tensor
}

func newProjection(graphs projectionGraphs, sizes layout, runs dataset.Runs) *projection {
	rows := arith.Span(0, runs.Len())
	return &projection{graphs, sizes, float64(len(rows)),
		columns[float64](graphs.backend, runs.Inputs, rows, len(rows), 1, true), columns[float64](graphs.backend, runs.Outputs, rows, len(rows), 1, false)}
}

// call runs a graph on the data and the weights, and returns its results as matrices.
func (p *projection) call(graph *Exec, hidden, output []float64) []dense.Matrix {
	args := []any{p.inputs, p.targets}
	for k, weights := range [][]float64{hidden, output} {
		layer := tensors.FromFlatDataAndDimensions(weights, 1, p.sizes[k+1], p.sizes[k]+1)
		defer layer.MustFinalizeAll()
		args = append(args, layer)
	}
	var matrices []dense.Matrix
	for _, result := range graph.MustCall(args...) {
		matrices = append(matrices, dense.Of(result.Shape().Dim(1), result.Shape().Dim(2), tensors.MustCopyFlatData[float64](result)))
		result.MustFinalizeAll()
	}
	return matrices
}

// evaluate returns nil if there are no weights or their sums are not finite.
func (p *projection) evaluate(hidden []float64, penalty float64) *candidate {
	if hidden == nil {
		return nil
	}
	sums := p.call(p.graphs.normal, hidden, make([]float64, p.sizes.weights()-len(hidden)))
	c := &candidate{hidden: hidden, output: sums[1]}
	for i := range sums[0].Rows {
		sums[0].Row(i)[i] += penalty
	}
	var ok bool
	if c.gram, ok = dense.Factor(sums[0]); !ok {
		return nil
	}
	c.gram.Solve(c.output)
	c.squares = p.call(p.graphs.squares, hidden, c.output.Data)[0].Data[0]
	return c
}

// linearise returns the Gauss-Newton matrix of the hidden weights in Kaufman's form (1975), and
// minus the gradient, both of half the squares.
func (p *projection) linearise(c *candidate) (curvature dense.Matrix, downhill []float64) {
	sums := p.call(p.graphs.slopes, c.hidden, c.output.Data)
	curvature, withSignals, withResiduals := sums[0], sums[1], sums[2]
	c.gram.Whiten(withSignals)
	curvature.AddDots(-1, withSignals, withSignals)
	byNeuron := c.output.Transposed()
	coupling, perNeuron := dense.Dots(byNeuron, byNeuron), p.sizes[0]+1
	downhill = make([]float64, curvature.Rows)
	for i := range downhill {
		downhill[i] = floats.Dot(withResiduals.Row(i), byNeuron.Row(i/perNeuron))
		for h, factor := range coupling.Row(i / perNeuron)[:i/perNeuron+1] {
			floats.Scale(factor, curvature.Row(i)[h*perNeuron:][:perNeuron])
		}
	}
	return curvature, downhill
}

// projectionGraphs each take the inputs, the targets and the two layers, and sum over the runs.
type projectionGraphs struct {
	backend compute.Backend
	// normal gives the two sides of the normal equations of the output weights.
	normal  *Exec
	squares *Exec
	// slopes gives the products of each hidden weight's effect on its neuron with those of the other
	// weights, with the neurons' signals and with the residuals.
	slopes *Exec
}

var smoothGraphs = sync.OnceValues(func() (projectionGraphs, error) {
	serial, err := backend.Serial()
	if err != nil {
		return projectionGraphs{}, err
	}
	graph := func(build func(p pass, inputs, targets *Node) []*Node) *Exec {
		return MustNewExec(serial, func(args []*Node) []*Node {
			return build(forward(args[2:], SiLU, args[0], 1), InsertAxes(args[0], 0), InsertAxes(args[1], 0))
		}).SetMaxCache(-1)
	}
	return projectionGraphs{
		backend: serial,
		normal: graph(func(p pass, _, targets *Node) []*Node {
			signals := withOnes(p.inputs[1])
			return []*Node{correlate(signals, signals), Transpose(correlate(signals, targets), 1, 2)}
		}),
		squares: graph(func(p pass, _, targets *Node) []*Node {
			return []*Node{Reshape(ReduceAllSum(Square(Sub(targets, p.output))), 1, 1, 1)}
		}),
		slopes: graph(func(p pass, inputs, targets *Node) []*Node {
			gate := Sigmoid(p.sums)
			slope := Add(gate, Mul(p.inputs[1], OneMinus(gate)))
			effects := Reshape(Mul(InsertAxes(slope, 2), InsertAxes(inputs, 1)), 1, -1, inputs.Shape().Dim(2))
			return []*Node{correlate(effects, effects), correlate(effects, withOnes(p.inputs[1])), correlate(effects, Sub(targets, p.output))}
		}),
	}, nil
})

func withOnes(signals *Node) *Node {
	return Pad(signals, ScalarOne(signals.Graph(), signals.DType()), PadAxis{}, PadAxis{End: 1}, PadAxis{})
}
