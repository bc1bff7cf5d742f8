// Package dataset holds the runs of a simulation: tables of inputs and outputs, their files,
// splits and scaling. A row is a run.
package dataset

import (
	"errors"
	"fmt"
	"slices"
)

// Table is a matrix of numbers with a row per run.
type Table struct {
	Rows, Cols int
	// Data holds the rows one after another.
	Data []float64
	// Names has a name per column, or is nil.
	Names []string
	// Components is how many neighbouring columns belong to one point of a field. 0 means 1.
	Components int
}

// New returns a table of zeros.
func New(rows, cols int) *Table {
	return &Table{Rows: rows, Cols: cols, Data: make([]float64, rows*cols)}
}

// FromRows copies rows of equal length into a table, with a name per column or none.
func FromRows(rows [][]float64, names ...string) (*Table, error) {
	cols := len(names)
	if cols == 0 && len(rows) > 0 {
		cols = len(rows[0])
	}
	t := New(len(rows), cols)
	t.Names = names
	for i, row := range rows {
		if len(row) != cols {
			return nil, fmt.Errorf("row %d has %d values, expected %d", i+1, len(row), cols)
		}
		copy(t.Row(i), row)
	}
	return t, nil
}

// Like returns a table of zeros with the columns of t.
func (t *Table) Like(rows int) *Table {
	like := New(rows, t.Cols)
	like.Names, like.Components = slices.Clone(t.Names), t.Components
	return like
}

// At returns the value in row i and column j.
func (t *Table) At(i, j int) float64 { return t.Row(i)[j] }

// Row returns row i. It shares the table's memory.
func (t *Table) Row(i int) []float64 { return t.Data[i*t.Cols : (i+1)*t.Cols : (i+1)*t.Cols] }

// Column returns a copy of column j.
func (t *Table) Column(j int) []float64 {
	column := make([]float64, t.Rows)
	for i := range column {
		column[i] = t.At(i, j)
	}
	return column
}

// Take returns a copy of the given rows, in the given order.
func (t *Table) Take(rows []int) *Table {
	taken := t.Like(len(rows))
	for i, row := range rows {
		copy(taken.Row(i), t.Row(row))
	}
	return taken
}

// Label names column j for a message: by its name if it has one, else by its position from 1.
func (t *Table) Label(j int) string {
	if t.Names != nil {
		return fmt.Sprintf("column %q", t.Names[j])
	}
	return fmt.Sprintf("column %d", j+1)
}

// Select returns a copy of the named columns, in the given order.
func (t *Table) Select(names ...string) (*Table, error) {
	columns := make([]int, len(names))
	for k, name := range names {
		var err error
		if columns[k], err = t.index(name); err != nil {
			return nil, err
		}
	}
	return t.TakeColumns(columns), nil
}

func (t *Table) index(name string) (int, error) {
	j := slices.Index(t.Names, name)
	if j < 0 {
		return 0, t.errNoColumn(name)
	}
	if slices.Contains(t.Names[j+1:], name) {
		return 0, fmt.Errorf("several columns are named %q; expected one", name)
	}
	return j, nil
}

func (t *Table) errNoColumn(name string) error {
	const shown = 20
	if t.Names == nil {
		return fmt.Errorf("no column %q: the table has no header", name)
	}
	if t.Cols > shown {
		return fmt.Errorf("no column %q; the first of %d columns are %q", name, t.Cols, t.Names[:shown])
	}
	return fmt.Errorf("no column %q; the columns are %q", name, t.Names)
}

// TakeColumns returns a copy of the given columns, counted from 0, in the given order.
func (t *Table) TakeColumns(columns []int) *Table {
	taken := New(t.Rows, len(columns))
	for i := range t.Rows {
		from, to := t.Row(i), taken.Row(i)
		for k, j := range columns {
			to[k] = from[j]
		}
	}
	if t.Names != nil {
		taken.Names = make([]string, len(columns))
		for k, j := range columns {
			taken.Names[k] = t.Names[j]
		}
	}
	return taken
}

// Validate returns the first way in which t breaks the rules of its type, or nil.
func (t *Table) Validate() error {
	switch {
	case t == nil:
		return errors.New("there is no table")
	case t.Rows < 0 || t.Cols < 0 || len(t.Data) != t.Rows*t.Cols:
		return fmt.Errorf("the table has %d values; expected %d rows of %d", len(t.Data), t.Rows, t.Cols)
	}
	return t.Shape().check()
}

// Transpose returns a table with a row for each column of t, and no names.
func (t *Table) Transpose() *Table {
	transposed := New(t.Cols, t.Rows)
	for i := range t.Rows {
		for j, v := range t.Row(i) {
			transposed.Data[j*t.Rows+i] = v
		}
	}
	return transposed
}

// Map returns the table of f(column, value).
func (t *Table) Map(f func(column int, v float64) float64) *Table {
	mapped := t.Like(t.Rows)
	for i := range t.Rows {
		row := mapped.Row(i)
		for j, v := range t.Row(i) {
			row[j] = f(j, v)
		}
	}
	return mapped
}

// IsField reports whether the columns are one quantity at many points, and so share a unit. Up to
// 16 columns count as separate quantities, each in a unit of its own.
func (t *Table) IsField() bool { return t.Cols > 16 }
