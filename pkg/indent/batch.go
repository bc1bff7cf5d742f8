package indent

import (
	"cmp"
	"math"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/sample"
)

// Options configures Simulate. The zero value works.
type Options struct {
	// Progress is called after each run, from one goroutine at a time. Default: none.
	Progress func(done, total int)
}

// Batch is the result of many load cases.
type Batch struct {
	// Runs has the inputs u1, u2 and C10, and as outputs S22 at the four nodes of each element.
	dataset.Runs
	// Forces has the columns F1 and F2, and a row for each of the runs.
	Forces *dataset.Table
}

// Simulate solves every row of inputs, on all cores. The columns are matched to Bounds by sample.Bounds.Match.
// A row that is not physical or does not converge is set aside with its reason.
func (m *Model) Simulate(inputs *dataset.Table, options Options) (Batch, error) {
	design, _, err := Bounds().Match(inputs)
	if err != nil {
		return Batch{}, err
	}
	forces := dataset.New(design.Rows, 2)
	forces.Names = []string{"F1", "F2"}
	runs, err := sample.RunChains(design, neighbourChains(design), func() sample.Step {
		s, current := newSolver(m), -1
		var s22 []float64
		return func(chain, row int) ([]float64, error) {
			if chain != current {
				s.loaded, current = false, chain
			}
			in := Input{design.At(row, 0), design.At(row, 1), design.At(row, 2)}
			if err := s.solve(in); err != nil {
				return nil, err
			}
			*(*vector)(forces.Row(row)) = s.force(in.C10)
			s22 = s.appendS22(s22[:0], in.C10)
			return s22, nil
		}
	}, sample.Options{Progress: options.Progress})
	if err != nil {
		return Batch{}, err
	}
	var kept []int
	for row := range design.Rows {
		if next := row - len(kept); next == len(runs.SetAside) || runs.SetAside[next].Row != row {
			kept = append(kept, row)
		}
	}
	if runs.Len() == 0 {
		runs.Outputs = dataset.New(0, len(m.mesh.Nodes))
	}
	return Batch{Runs: runs, Forces: forces.Take(kept)}, nil
}

// neighbourChains groups the rows by the indenter's place, so that each solution starts from a near one.
// The chains depend on the design alone. Their number grows as its square root, to keep many cores busy.
func neighbourChains(design *dataset.Table) [][]int {
	return splitChains(design, arith.Span(0, design.Rows), min(max(int(math.Sqrt(float64(design.Rows))), 1), 64))
}

func splitChains(design *dataset.Table, rows []int, longest int) [][]int {
	if len(rows) == 0 {
		return nil
	}
	byColumn := func(j int) func(a, b int) int {
		return func(a, b int) int { return cmp.Compare(design.At(a, j), design.At(b, j)) }
	}
	spread := func(j int) float64 {
		return design.At(slices.MaxFunc(rows, byColumn(j)), j) - design.At(slices.MinFunc(rows, byColumn(j)), j)
	}
	widest := 0
	if spread(1) > spread(0) {
		widest = 1
	}
	slices.SortStableFunc(rows, byColumn(widest))
	if half := len(rows) / 2; len(rows) > longest {
		return append(splitChains(design, rows[:half], longest), splitChains(design, rows[half:], longest)...)
	}
	for i := 1; i < len(rows); i++ {
		from := vector(design.Row(rows[i-1]))
		slices.SortStableFunc(rows[i:], func(a, b int) int {
			toA, toB := minus(vector(design.Row(a)), from), minus(vector(design.Row(b)), from)
			return cmp.Compare(dot(toA, toA), dot(toB, toB))
		})
	}
	return [][]int{rows}
}
