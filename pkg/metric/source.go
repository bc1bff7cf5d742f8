package metric

import "github.com/ersatz-lab/ersatz/pkg/dataset"

// Source is a table with a row per run.
type Source = *dataset.Table

// layout returns the shape, names and components of a source, without its values.
func layout(s Source) *dataset.Table { return s }

// readRow fills dst with the values of a row, from the column first on.
func readRow(s Source, dst []float64, row, first int) error {
	copy(dst, s.Row(row)[first:])
	return nil
}
