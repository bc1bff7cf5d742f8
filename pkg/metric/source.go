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

// gather fills dst with the given rows x columns.
func gather(s Source, dst []float64, rows, columns []int) error {
	for start, end := 0, 1; start < len(columns); start, end = end, end+1 {
		for end < len(columns) && columns[end] == columns[end-1]+1 {
			end++
		}
		for i, row := range rows {
			if err := readRow(s, dst[i*len(columns):][start:end], row, columns[start]); err != nil {
				return err
			}
		}
	}
	return nil
}
