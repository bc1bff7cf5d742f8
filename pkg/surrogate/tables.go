package surrogate

import (
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/dense"
)

func matrix(t *dataset.Table) dense.Matrix { return dense.Of(t.Rows, t.Cols, t.Data) }

func table(m dense.Matrix) *dataset.Table {
	return &dataset.Table{Rows: m.Rows, Cols: m.Cols, Data: m.Data}
}

// rowRange returns rows [from, to), sharing memory.
func rowRange(t *dataset.Table, from, to int) *dataset.Table {
	view := *t
	view.Rows, view.Data = to-from, t.Data[from*t.Cols:to*t.Cols]
	return &view
}

// head returns at most the first n runs, sharing memory.
func head(runs dataset.Runs, n int) dataset.Runs {
	n = min(n, runs.Len())
	return dataset.Runs{Inputs: rowRange(runs.Inputs, 0, n), Outputs: rowRange(runs.Outputs, 0, n)}
}

// pickColumns returns a copy of the given columns.
func pickColumns(t *dataset.Table, columns []int) *dataset.Table {
	picked := dataset.New(t.Rows, len(columns))
	for k, j := range columns {
		if t.Names != nil {
			picked.Names = append(picked.Names, t.Names[j])
		}
		for i := range t.Rows {
			picked.Data[i*picked.Cols+k] = t.Data[i*t.Cols+j]
		}
	}
	return picked
}

// span returns from, from + 1, ..., to - 1.
func span(from, to int) []int {
	indices := make([]int, to-from)
	for i := range indices {
		indices[i] = from + i
	}
	return indices
}

// commonSign returns 1 or -1 if all the values have that sign, else 0.
func commonSign(values []float64) float64 {
	switch {
	case slices.Min(values) > 0:
		return 1
	case slices.Max(values) < 0:
		return -1
	}
	return 0
}

// inParallel calls f(0) to f(n-1) on all cores.
func inParallel(n int, f func(i int) error) error {
	if n == 1 {
		return f(0)
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { return f(i) })
	}
	return group.Wait()
}
