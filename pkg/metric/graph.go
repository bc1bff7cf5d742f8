package metric

import (
	"fmt"
	"sync"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/ersatz-lab/ersatz/pkg/backend"
)

// The outputs of tileSums. All but the last have a value per column.
const (
	sumError = iota
	sumAbsolute
	maxAbsolute
	sumSquared
	sumDeviation
	sumSquaredDeviation
	runSquared
)

// tileSums reduces a tile of runs x columns to the sums that every metric is made of.
// The truth deviates from origin, one of its own runs, so that its variance loses no digits to a
// large mean. weight has a value per column, for the sum over each run.
func tileSums(in []*graph.Node) []*graph.Node {
	truth, pred, origin, weight := in[0], in[1], in[2], in[3]
	out := make([]*graph.Node, runSquared+1)

	err := graph.Sub(pred, truth)
	out[sumError] = graph.ReduceSum(err, 0)
	absolute := graph.Abs(err)
	out[sumAbsolute] = graph.ReduceSum(absolute, 0)
	out[maxAbsolute] = columnMax(absolute)
	squared := graph.Square(absolute)
	out[sumSquared] = graph.ReduceSum(squared, 0)
	out[runSquared] = graph.Einsum("mn,kn->mk", squared, weight)

	deviation := graph.Sub(truth, origin)
	out[sumDeviation] = graph.ReduceSum(deviation, 0)
	out[sumSquaredDeviation] = graph.ReduceSum(graph.Square(deviation), 0)
	return out
}

// columnMax turns a narrow tile on its side, where the Go backend is twenty times faster.
func columnMax(tile *graph.Node) *graph.Node {
	if tile.Shape().Dim(1) < vector {
		return graph.ReduceMax(graph.Transpose(tile, 0, 1), 1)
	}
	return graph.ReduceMax(tile, 0)
}

// absoluteError gives |pred - truth| / scale.
func absoluteError(in []*graph.Node) []*graph.Node {
	truth, pred, scale := in[0], in[1], in[2]
	return []*graph.Node{graph.Div(graph.Abs(graph.Sub(pred, truth)), scale)}
}

// extraSquaredError gives the squared error of pred less that of other, over scale².
func extraSquaredError(in []*graph.Node) []*graph.Node {
	truth, pred, other, scale := in[0], in[1], in[2], in[3]
	a, b := graph.Div(graph.Sub(pred, truth), scale), graph.Div(graph.Sub(other, truth), scale)
	// Unlike a² - b², this is exactly 0 for equal predictions even where a backend fuses the product.
	return []*graph.Node{graph.Mul(graph.Div(graph.Sub(pred, other), scale), graph.Add(a, b))}
}

// resampledSums gives columns x resamples from runs x columns and how often each resample holds each run.
func resampledSums(in []*graph.Node) []*graph.Node {
	values, counts := in[0], in[1]
	return []*graph.Node{graph.Einsum("mn,bm->nb", values, counts)}
}

// engine holds the graphs on one backend. Each is compiled once per shape.
type engine struct {
	backend compute.Backend
	// tileValues is how many values go into one call.
	tileValues int

	sums, absolute, extra, resampled *graph.Exec
}

var sharedEngine = sync.OnceValues(func() (*engine, error) {
	b, err := backend.Serial()
	if err != nil {
		return nil, err
	}
	return newEngine(b), nil
})

func newEngine(b compute.Backend) *engine {
	compile := func(f func([]*graph.Node) []*graph.Node) *graph.Exec {
		return graph.MustNewExec(b, f).SetMaxCache(-1)
	}
	g := &engine{
		backend: b, tileValues: cacheTile,
		sums: compile(tileSums), absolute: compile(absoluteError),
		extra: compile(extraSquaredError), resampled: compile(resampledSums),
	}
	if b.Name() == "xla" {
		g.tileValues = xlaTile
	}
	return g
}

// input returns a tensor of zeros that the backend reads without a copy where it can.
func (g *engine) input(dimensions ...int) (*tensors.Tensor, error) {
	return tensors.FromShapeForBackend(g.backend, 0, shapes.Make(dtypes.Float64, dimensions...))
}

// fill lets write set the values of t.
func fill(t *tensors.Tensor, write func([]float64) error) error {
	var failure error
	if err := tensors.MutableFlatData(t, func(values []float64) { failure = write(values) }); err != nil {
		return err
	}
	return failure
}

// call runs a graph and lends each of its outputs to use.
func call(exec *graph.Exec, use func(output int, values []float64), inputs ...any) error {
	err := backend.Try(func() {
		for k, output := range exec.MustCall(inputs...) {
			tensors.MustConstFlatData(output, func(values []float64) { use(k, values) })
			output.MustFinalizeAll()
		}
	})
	if err != nil {
		return fmt.Errorf("computing the metrics: %w", err)
	}
	return nil
}
