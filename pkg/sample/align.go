package sample

import (
	"math"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
)

// Align undoes the setting aside of runs: it returns a table with a row per row of the design, taken in
// order from kept, and NaN where a run was set aside. If none was, that table is kept itself.
func Align(kept *dataset.Table, setAside []dataset.Failure) *dataset.Table {
	if len(setAside) == 0 {
		return kept
	}
	aligned := kept.Like(kept.Rows + len(setAside))
	failed := make(map[int]bool, len(setAside))
	for _, failure := range setAside {
		failed[failure.Row] = true
	}
	next := 0
	for i := range aligned.Rows {
		if row := aligned.Row(i); failed[i] || next == kept.Rows {
			for j := range row {
				row[j] = math.NaN()
			}
		} else {
			copy(row, kept.Row(next))
			next++
		}
	}
	return aligned
}
