package dataset

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
)

// checkRunOrder refuses two files whose indexes, or columns of one name, number the same runs in two orders.
func checkRunOrder(a, b *sheet) error {
	if reordered(a.rowIndex, b.rowIndex) {
		return errors.New("their index columns list the same runs in different orders; save both in one order, or without the index to pair them row by row")
	}
	for j, k := range sharedColumns(a, b) {
		if a.At(0, j) == math.Trunc(a.At(0, j)) && reordered(a.Column(j), b.Column(k)) {
			return fmt.Errorf("%s lists the same runs in different orders; sort both by it, and leave it out with ::drop=", a.Label(j))
		}
	}
	return nil
}

// checkNoneShared refuses an output that is among the inputs, which any model would predict perfectly.
func checkNoneShared(inputs, outputs *sheet) error {
	for j, k := range sharedColumns(inputs, outputs) {
		if column := inputs.Column(j); slices.Equal(column, outputs.Column(k)) && slices.Min(column) < slices.Max(column) {
			return fmt.Errorf("%s is both an input and an output; leave it out with ::drop=%s", inputs.Label(j), inputs.Names[j])
		}
	}
	return nil
}

// sharedColumns yields the positions of each name that both tables have.
func sharedColumns(a, b *sheet) iter.Seq2[int, int] {
	return func(yield func(j, k int) bool) {
		positions := make(map[string]int, len(b.Names))
		for k, name := range b.Names {
			positions[name] = k
		}
		for j, name := range a.Names {
			if k, found := positions[name]; found && a.Rows > 0 && !yield(j, k) {
				return
			}
		}
	}
}

// reordered reports whether a and b hold the same distinct whole numbers in different orders. Two runs
// are too few to tell numbering from a prediction that swaps two values.
func reordered(a, b []float64) bool {
	if len(a) < 3 || slices.Equal(a, b) || slices.ContainsFunc(a, func(v float64) bool { return v != math.Trunc(v) }) {
		return false
	}
	sorted := slices.Sorted(slices.Values(a))
	return slices.Equal(sorted, slices.Sorted(slices.Values(b))) && len(slices.Compact(sorted)) == len(a)
}
