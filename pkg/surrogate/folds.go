package surrogate

import (
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
)

// folds holds out count blocks of the distinct runs in turn, each 1/parts of them.
type folds struct {
	runs, parts, count int
	// twins follow those runs, and are left out of training along with their originals.
	twins []int
}

func newFolds(p prepared) folds {
	const enoughHeldOut = 400
	runs := p.distinct()
	parts := min(runs, 10)
	return folds{runs, parts, min(parts, arith.CeilDiv(enoughHeldOut*parts, runs)), p.twins}
}

func (f folds) bounds(k int) (from, to int) { return k * f.runs / f.parts, (k + 1) * f.runs / f.parts }

// heldOut is how many runs, the first ones, the folds hold out between them.
func (f folds) heldOut() int { return f.count * f.runs / f.parts }

// held returns the rows that fold k holds out, sharing memory.
func (f folds) held(t *dataset.Table, k int) *dataset.Table {
	from, to := f.bounds(k)
	return rowRange(t, from, to)
}

// shared returns how many runs every fold trains on, or 0 if they are too few to tune a kernel on.
func (f folds) shared() int {
	const enough = 300
	if never := f.runs - f.heldOut(); never >= enough {
		return never
	}
	return 0
}

// training returns the runs that fold k trains on. They begin with the shared ones, if there are
// any, and else with different ones for each fold.
func (f folds) training(runs dataset.Runs, k int) dataset.Runs {
	from, to := f.bounds(k)
	first := to
	if f.shared() > 0 {
		first = f.heldOut()
	}
	rows := slices.Concat(arith.Span(first, f.runs), arith.Span(0, from), arith.Span(to, first))
	for i, original := range f.twins {
		if original < from || original >= to {
			rows = append(rows, f.runs+i)
		}
	}
	return runs.Take(rows)
}
