package notebook

import (
	"fmt"
	"math"
	"strconv"
)

// Tabular is a value that Show draws as a table. Its text is shown as it is, never as markup.
type Tabular interface {
	Tabulate() (header []string, rows [][]string)
}

// Table is a table made in a cell, row by row.
type Table struct {
	Header []string
	Rows   [][]string
}

// NewTable returns a table with these headings and no rows.
func NewTable(header ...string) *Table { return &Table{Header: header} }

// Add appends a row and returns the table. Floats get four significant digits.
func (t *Table) Add(values ...any) *Table {
	row := make([]string, len(values))
	for i, value := range values {
		switch value := value.(type) {
		case float64:
			row[i] = formatFloat(value)
		case float32:
			row[i] = formatFloat(float64(value))
		default:
			row[i] = fmt.Sprint(value)
		}
	}
	t.Rows = append(t.Rows, row)
	return t
}

// Tabulate returns the headings and rows.
func (t *Table) Tabulate() ([]string, [][]string) { return t.Header, t.Rows }

func formatFloat(v float64) string {
	if size := math.Abs(v); size >= 1e3 && size < 1e7 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', 4, 64)
}

// whole marks a table that is never shortened.
type whole struct{ Tabular }
