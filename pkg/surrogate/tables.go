package surrogate

import (
	"slices"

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
