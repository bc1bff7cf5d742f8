package mlp

import (
	"math"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/backend"
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
)

// On every backend, the written gradient equals autodiff's, and the loss that of plain loops.
func TestLossAndGradient(t *testing.T) {
	const rows, networks, penalty = 23, 3, 0.3
	for _, name := range backend.Available() {
		on, err := backend.Open(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, sizes := range []layout{{3, 5, 1}, {3, 5, 2}, {2, 4, 6, 3, 1}, {2, 4, 1, 3}, {2, 1, 1, 1}} {
			random := newRandom(1)
			runs := dataset.Runs{Inputs: dataset.New(rows, sizes[0]), Outputs: dataset.New(rows, sizes[len(sizes)-1])}
			for _, table := range []*dataset.Table{runs.Inputs, runs.Outputs} {
				*table = *table.Map(func(int, float64) float64 { return random.NormFloat64() })
			}
			var weights []float64
			for range networks {
				weights = append(weights, sizes.glorot(random)...)
			}
			args := []any{tensors.FromFlatDataAndDimensions(convert[float32](weights), networks, sizes.weights())}
			for _, tensor := range slices.Concat(tile(on, runs, arith.Span(0, 16), 16), tile(on, runs, arith.Span(16, rows), 12)) {
				args = append(args, tensor)
			}
			results := MustNewExec(on, func(args []*Node) []*Node {
				value, gradient := sizes.loss(args[1:], rows, penalty)(args[0])
				return []*Node{value, gradient, autodiff.Gradient(ReduceAllSum(value), args[0])[0]}
			}).MustCall(args...)
			read := func(i int) []float64 { return convert[float64](tensors.MustCopyFlatData[float32](results[i])) }
			if !floats.EqualApprox(read(1), read(2), 1e-5) {
				t.Errorf("%s %v: the gradient is %v, autodiff gives %v", name, sizes, read(1), read(2))
			}
			for n, got := range read(0) {
				if want := plainLoss(sizes, weights[n*sizes.weights():], runs, penalty); !(math.Abs(got/want-1) < 1e-5) {
					t.Errorf("%s %v: the loss is %v, want %v", name, sizes, got, want)
				}
			}
		}
	}
}

func plainLoss(sizes layout, weights []float64, runs dataset.Runs, penalty float64) float64 {
	var squares, decay float64
	for r := range runs.Len() {
		signals := runs.Inputs.Row(r)
		for k := range sizes.layers() {
			next := make([]float64, sizes[k+1])
			for i := range next {
				w := neuron(sizes, weights, k, i)
				if next[i] = floats.Dot(w[:sizes[k]], signals) + w[sizes[k]]; k < sizes.layers()-1 {
					next[i] = max(next[i], 0)
				}
				if r == 0 {
					decay += floats.Dot(w[:sizes[k]], w[:sizes[k]])
				}
			}
			signals = next
		}
		squares += math.Pow(floats.Distance(signals, runs.Outputs.Row(r), 2), 2)
	}
	return squares/float64(len(runs.Outputs.Data))/2 + penalty*decay/float64(2*runs.Len())
}

func TestTheScheduleAgreesOnEveryBackend(t *testing.T) {
	names := backend.Available()
	if len(names) < 2 {
		t.Skip("there is no XLA plugin to compare the Go backend with")
	}
	random := newRandom(1)
	draw := func(int, float64) float64 { return random.NormFloat64() }
	runs := dataset.Runs{Inputs: dataset.New(43, 3).Map(draw), Outputs: dataset.New(43, 20).Map(draw)}
	var want []float64
	for _, name := range names {
		on, err := backend.Open(name)
		if err != nil {
			t.Fatal(err)
		}
		got := Schedule{Snapshots: []int{10}, Rate: 1e-3, Batch: 32}.run(on, layout{3, 6, 20}, runs, runs).ValidationLoss
		if want == nil {
			want = got
		} else if !floats.EqualApprox(got, want, 1e-3) {
			t.Errorf("%s: the losses are %v, and %v on %s", name, got, want, names[0])
		}
	}
}
