package dataset

import (
	"fmt"
	"slices"
)

// Match returns the columns of t that answer to those of another table: by name if both have names,
// in which case t may hold others too, and else by position.
func (t *Table) Match(cols int, names []string) (*Table, error) {
	if names != nil && t.Names != nil && !slices.Equal(names, t.Names) {
		return t.Select(names...)
	}
	if t.Cols != cols {
		return nil, fmt.Errorf("expected %d columns, found %d", cols, t.Cols)
	}
	return t, nil
}
