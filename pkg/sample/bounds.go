package sample

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
)

// Bound is the range of one input.
type Bound struct {
	Name     string
	Min, Max float64
}

func (b Bound) at(fraction float64) float64 { return min(b.Min+(b.Max-b.Min)*fraction, b.Max) }

// Bounds lists a simulation's inputs in the order that it takes them.
type Bounds []Bound

// Names returns the name of each input.
func (b Bounds) Names() []string {
	names := make([]string, len(b))
	for j, bound := range b {
		names[j] = bound.Name
	}
	return names
}

// Match returns the columns of t that hold these inputs, named and in order. It does not check their range.
//
// If t has all the names, they may stand in any order among other columns. Otherwise its columns are
// taken by position, and byPosition says so: there must be one per input, then at most a column of
// whole run numbers, and no name may contradict its position.
func (b Bounds) Match(t *dataset.Table) (inputs *dataset.Table, byPosition bool, err error) {
	if err := t.Validate(); err != nil {
		return nil, false, err
	}
	names := b.Names()
	if !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(t.Names, name) }) {
		inputs, err = t.Select(names...)
		return inputs, false, err
	}
	if err := b.checkPositions(t); err != nil {
		return nil, false, fmt.Errorf("%w; expected the columns %s, in that order or named so in a header", err, strings.Join(names, ", "))
	}
	inputs = t.TakeColumns(arith.Span(0, len(names)))
	inputs.Names = names
	return inputs, true, nil
}

func (b Bounds) checkPositions(t *dataset.Table) error {
	names := b.Names()
	if t.Cols != len(names) && (t.Cols != len(names)+1 || !b.endsWithRunNumbers(t)) {
		return fmt.Errorf("the inputs have %d columns", t.Cols)
	}
	for j, header := range t.Names {
		word := firstWord(header)
		at := slices.Index(names, word)
		if at < 0 && (j >= len(names) || !strings.EqualFold(names[j], word)) {
			at = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, word) })
		}
		if at >= 0 && at != j {
			return fmt.Errorf("column %d is %q but not every input is named", j+1, header)
		}
	}
	return nil
}

// firstWord drops the unit from a header such as "u1 (mm)".
func firstWord(header string) string {
	if end := strings.IndexAny(header, " ([/,_"); end > 0 {
		return header[:end]
	}
	return header
}

// endsWithRunNumbers reports whether the one extra column is the last, and numbers the runs.
// If the first could number them too, the other columns must fit the bounds better without the last.
func (b Bounds) endsWithRunNumbers(t *dataset.Table) bool {
	numbersRuns := func(column []float64) bool {
		slices.Sort(column)
		return !slices.ContainsFunc(column, func(v float64) bool { return v < 0 || v != math.Trunc(v) }) &&
			len(slices.Compact(column)) == t.Rows
	}
	outside := func(firstColumn int) (count int) {
		for i := range t.Rows {
			for j, bound := range b {
				if v := t.At(i, firstColumn+j); v < bound.Min || v > bound.Max {
					count++
				}
			}
		}
		return count
	}
	return numbersRuns(t.Column(t.Cols-1)) && (!numbersRuns(t.Column(0)) || outside(0) < outside(1))
}
