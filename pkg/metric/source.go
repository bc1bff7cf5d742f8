package metric

import (
	"iter"
	"math"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
)

// Magnitude returns the length of a field's vector at each point, computed as it is read.
// Measure the Magnitude of the truth and of the predictions for the error in speed or in distance.
func Magnitude(field dataset.Source) dataset.Source {
	if missing(field) {
		return nil
	}
	return magnitude{field}
}

type magnitude struct{ field dataset.Source }

func (m magnitude) Shape() dataset.Shape {
	s := m.field.Shape()
	return dataset.Shape{Rows: s.Rows, Cols: s.Cols / max(1, s.Components)}
}

func (m magnitude) ReadWindow(dst []float64, w dataset.Window) error {
	if err := w.Check(m.Shape(), dst); err != nil {
		return err
	}
	n := max(1, m.field.Shape().Components)
	w.Col, w.Cols = w.Col*n, w.Cols*n
	vectors := make([]float64, len(dst)*n)
	if err := m.field.ReadWindow(vectors, w); err != nil {
		return err
	}
	for k := range dst {
		squared := 0.0
		for _, v := range vectors[k*n:][:n] {
			squared += v * v
		}
		dst[k] = math.Sqrt(squared)
	}
	return nil
}

func missing(s dataset.Source) bool { return s == nil || s == (*dataset.Table)(nil) }

// readRows fills dst with the given rows of cols neighbouring columns.
func readRows(s dataset.Source, dst []float64, rows []int, first, cols int) error {
	for start, n := range consecutive(rows) {
		if err := s.ReadWindow(dst[start*cols:][:n*cols], dataset.Window{Row: rows[start], Rows: n, Col: first, Cols: cols}); err != nil {
			return err
		}
	}
	return nil
}

// readRow returns a whole row.
func readRow(s dataset.Source, row int) ([]float64, error) {
	values := make([]float64, s.Shape().Cols)
	return values, readRows(s, values, []int{row}, 0, len(values))
}

// gather returns the table of the given rows and columns.
func gather(s dataset.Source, rows, columns []int) (*dataset.Table, error) {
	t := dataset.New(len(rows), len(columns))
	for start, n := range consecutive(columns) {
		if n == len(columns) {
			return t, readRows(s, t.Data, rows, columns[0], n)
		}
		part := dataset.New(len(rows), n)
		if err := readRows(s, part.Data, rows, columns[start], n); err != nil {
			return nil, err
		}
		for i := range rows {
			copy(t.Row(i)[start:], part.Row(i))
		}
	}
	return t, nil
}

// consecutive yields where each stretch of indices that rise by 1 starts, and its length.
func consecutive(indices []int) iter.Seq2[int, int] {
	return func(yield func(start, n int) bool) {
		start := 0
		for end := 1; end <= len(indices); end++ {
			if end == len(indices) || indices[end] != indices[end-1]+1 {
				if !yield(start, end-start) {
					return
				}
				start = end
			}
		}
	}
}
