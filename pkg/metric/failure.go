package metric

import (
	"fmt"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
)

// badRuns lists the scored runs in which source holds a NaN or an infinity, by row. It reads only
// the runs whose SE, and the columns whose sum, is not finite.
func (e *Errors) badRuns(source dataset.Source, sums []float64) ([]dataset.Failure, error) {
	var rows, columns []int
	for i, se := range e.SE {
		if arith.NotFinite(se) {
			rows = append(rows, e.Rows[i])
		}
	}
	for j, sum := range sums {
		if arith.NotFinite(sum) {
			columns = append(columns, j)
		}
	}
	var bad []dataset.Failure
	for len(rows) > 0 && len(columns) > 0 {
		n := min(len(columns), max(1, cacheTile/len(rows)))
		values, err := gather(source, rows, columns[:n])
		if err != nil {
			return nil, err
		}
		var unexplained []int
		for i, row := range rows {
			if k := slices.IndexFunc(values.Row(i), arith.NotFinite); k >= 0 {
				reason := fmt.Sprintf("%s is %v", (&dataset.Table{Names: e.Names}).Label(columns[k]), values.At(i, k))
				bad = append(bad, dataset.Failure{Row: row, Reason: reason})
			} else {
				unexplained = append(unexplained, row)
			}
		}
		rows, columns = unexplained, columns[n:]
	}
	slices.SortFunc(bad, func(a, b dataset.Failure) int { return a.Row - b.Row })
	return bad, nil
}
