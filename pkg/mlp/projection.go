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
	// effects is room for the effect of each hidden weight on its neuron, in each run.
	effects dense.Matrix
}

func newProjection(graphs projectionGraphs, sizes layout, runs dataset.Runs) *projection {
	rows := arith.Span(0, runs.Len())
	return &projection{graphs, sizes, float64(len(rows)),
		columns[float64](graphs.backend, runs.Inputs, rows, len(rows), 1, true), columns[float64](graphs.backend, runs.Outputs, rows, len(rows), 1, false),
		dense.New(sizes.offset(1), len(rows))}
}

// call runs a graph on the data and the weights, and lends its results to use as matrices.
func (p *projection) call(graph *Exec, hidden, output []float64, use func(results ...dense.Matrix)) {
	args := []any{p.inputs, p.targets}
	for k, weights := range [][]float64{hidden, output} {
		layer := placedCopy(p.graphs.backend, weights, 1, p.sizes[k+1], p.sizes[k]+1)
		defer layer.MustFinalizeAll()
		args = append(args, layer)
	}
	lend(graph.MustCall(args...), nil, use)
}

func lend(results []*tensors.Tensor, lent []dense.Matrix, use func(...dense.Matrix)) {
	if len(results) == 0 {
		use(lent...)
		return
	}
	defer results[0].MustFinalizeAll()
	tensors.MustConstFlatData(results[0], func(flat []float64) {
		shape := results[0].Shape()
		lend(results[1:], append(lent, dense.Of(shape.Dim(1), shape.Dim(2), flat)), use)
	})
}

// evaluate returns nil if there are no weights or their sums are not finite.
func (p *projection) evaluate(hidden []float64, penalty float64) *candidate {
	if hidden == nil {
		return nil
	}
	c, ok := &candidate{hidden: hidden}, false
	p.call(p.graphs.signals, hidden, make([]float64, p.sizes.weights()-len(hidden)), func(r ...dense.Matrix) {
		signals, targets := r[0], r[1]
		gram := dense.New(signals.Rows, signals.Rows)
		gram.AddGram(1, signals)
		for i := range gram.Rows {
			gram.Row(i)[i] += penalty
		}
		c.output = dense.Dots(targets, signals)
		c.gram, ok = dense.Factor(gram)
	})
	if !ok {
		return nil
	}
	c.gram.Solve(c.output)
	p.call(p.graphs.squares, hidden, c.output.Data, func(r ...dense.Matrix) { c.squares = r[0].Data[0] })
	return c
}

// linearise returns the lower triangle of the Gauss-Newton matrix of the hidden weights in Kaufman's
// form (1975), and minus the gradient, both of half the squares.
func (p *projection) linearise(c *candidate) (curvature dense.Matrix, downhill []float64) {
	var withSignals, withResiduals dense.Matrix
	curvature = dense.New(len(c.hidden), len(c.hidden))
	p.call(p.graphs.slopes, c.hidden, c.output.Data, func(r ...dense.Matrix) {
		slopes, inputs, signals, residuals, effects := r[0], r[1], r[2], r[3], p.effects
		for i := range effects.Rows {
			floats.MulTo(effects.Row(i), slopes.Row(i/inputs.Rows), inputs.Row(i%inputs.Rows))
		}
		curvature.AddGram(1, effects)
		withSignals, withResiduals = dense.Dots(effects, signals), dense.Dots(effects, residuals)
	})
	c.gram.Whiten(withSignals)
	curvature.AddGram(-1, withSignals)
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

// projectionGraphs each take the inputs, the targets and the two layers. The products of what they
// give are symmetric for the most part, which package dense can use and a graph cannot.
type projectionGraphs struct {
	backend compute.Backend
	// signals gives what the output weights multiply, and the targets.
	signals *Exec
	squares *Exec
	// slopes gives those of the neurons, then the inputs, the signals and the residuals.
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
		signals: graph(func(p pass, _, targets *Node) []*Node { return []*Node{withOnes(p.inputs[1]), targets} }),
		squares: graph(func(p pass, _, targets *Node) []*Node {
			return []*Node{Reshape(ReduceAllSum(Square(Sub(targets, p.output))), 1, 1, 1)}
		}),
		slopes: graph(func(p pass, inputs, targets *Node) []*Node {
			gate := Sigmoid(p.sums)
			slope := Add(gate, Mul(p.inputs[1], OneMinus(gate)))
			return []*Node{slope, inputs, withOnes(p.inputs[1]), Sub(targets, p.output)}
		}),
	}, nil
})

func withOnes(signals *Node) *Node {
	return Pad(signals, ScalarOne(signals.Graph(), signals.DType()), PadAxis{}, PadAxis{End: 1}, PadAxis{})
}
