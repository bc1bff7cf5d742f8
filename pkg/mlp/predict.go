package mlp

import (
	"fmt"
	"slices"
	"sync"

	"github.com/gomlx/compute"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/ersatz-lab/ersatz/pkg/backend"
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
)

// Predictor is a network whose weights are on the backend, for many calls. It computes in float64
// and is safe for concurrent use.
type Predictor struct {
	backend compute.Backend
	sizes   layout
	exec    *Exec
	layers  []any
}

// predictions holds a graph per activation, which networks of the same sizes share.
var predictions = [...]func() (*Exec, error){ReLU: prediction(ReLU), SiLU: prediction(SiLU)}

func prediction(act Activation) func() (*Exec, error) {
	return sync.OnceValues(func() (*Exec, error) {
		serial, err := backend.Serial()
		if err != nil {
			return nil, err
		}
		exec, err := NewExec(serial, func(args []*Node) []*Node {
			return []*Node{forward(args[1:], act, args[0], 1).output}
		})
		if err != nil {
			return nil, err
		}
		return exec.SetMaxCache(-1), nil
	})
}

// Compile prepares the network for many calls of Predict.
func (n Network) Compile() (*Predictor, error) {
	if err := n.Validate(); err != nil {
		return nil, err
	}
	serial, err := backend.Serial()
	if err != nil {
		return nil, err
	}
	exec, err := predictions[n.Activation]()
	if err != nil {
		return nil, err
	}
	p := &Predictor{backend: serial, sizes: layout(n.Sizes).padded(), exec: exec}
	padded := make([]float64, p.sizes.weights())
	resize(p.sizes, padded, n.Sizes, n.Weights)
	return p, backend.Try(func() {
		for k := range p.sizes.layers() {
			weights := padded[p.sizes.offset(k):p.sizes.offset(k+1)]
			p.layers = append(p.layers, placedCopy(serial, weights, 1, p.sizes[k+1], p.sizes[k]+1))
		}
	})
}

// Predict returns the network's outputs for each row of inputs.
func (p *Predictor) Predict(inputs *dataset.Table) (*dataset.Table, error) {
	if inputs.Cols != p.sizes[0] {
		return nil, fmt.Errorf("the network takes %d inputs, not %d", p.sizes[0], inputs.Cols)
	}
	outputs := dataset.New(inputs.Rows, p.sizes[len(p.sizes)-1])
	width := p.tileWidth(inputs.Rows)
	return outputs, parallel.Blocks(inputs.Rows, width, func(from, to int) error {
		return backend.Try(func() { p.fill(outputs, inputs, arith.Span(from, to), width) })
	})
}

// tileWidth returns how many runs go into one call. It takes few values, as each is compiled, and no
// large power of two, whose rows would all fall into the same sets of the cache.
func (p *Predictor) tileWidth(rows int) int {
	if rows == 1 {
		return 1
	}
	width := 16
	for width < min(rows, 1000) && 3*width*slices.Max(p.sizes) <= cachedSignals/2 {
		width *= 3
	}
	return width
}

func (p *Predictor) fill(outputs, inputs *dataset.Table, rows []int, width int) {
	signals := columns[float64](p.backend, inputs, rows, width, 1, true)
	defer signals.MustFinalizeAll()
	result := p.exec.MustCall1(append([]any{signals}, p.layers...)...)
	defer result.MustFinalizeAll()
	tensors.MustConstFlatData(result, func(flat []float64) {
		for r, row := range rows {
			values := outputs.Row(row)
			for j := range values {
				values[j] = flat[j*width+r]
			}
		}
	})
}
