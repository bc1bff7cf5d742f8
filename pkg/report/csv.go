package report

import (
	"bytes"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/plaintext"
	"github.com/ersatz-lab/ersatz/pkg/metric"
)

// quantity has a value per column of the truth.
type quantity struct {
	name   string
	values []float64
}

// pointwise lists what pointwise.csv and errors.vtu hold.
func (s *Score) pointwise() []quantity {
	p := s.Point
	all := []quantity{{"pmse", s.PMSE}, {"rmse", p.RMSE}, {"mae", p.MAE}, {"max", p.Max}, {"bias", p.Bias}, {"r2", p.R2}}
	ends := func(name string, intervals []metric.Interval) {
		lower, upper := make([]float64, len(intervals)), make([]float64, len(intervals))
		for j, interval := range intervals {
			lower[j], upper[j] = interval.Lower, interval.Upper
		}
		all = append(all, quantity{name + "_lower", lower}, quantity{name + "_upper", upper})
	}
	if s.Intervals != nil {
		ends("pmse", s.Intervals)
	}
	if s.Standardised != nil {
		all = append(all, quantity{"pmse_standardised", s.Standardised.PMSE})
	}
	if s.Finished != nil {
		all = append(all, quantity{"pmse_finished", s.Finished.PMSE})
	}
	if s.Comparison != nil {
		all = append(all, quantity{"difference", s.Comparison.Difference})
		ends("difference", s.Comparison.Intervals)
	}
	return all
}

// column is a column of a CSV file.
type column struct {
	name string
	cell func(row int) string
}

func writeCSV(w io.Writer, rows int, columns []column) error {
	return plaintext.WriteRows(w, 1+rows, len(columns), func(text *bytes.Buffer, from, to int) {
		out, record := csv.NewWriter(text), make([]string, len(columns))
		for line := from; line < to; line++ {
			for k, c := range columns {
				if record[k] = c.name; line > 0 {
					record[k] = c.cell(line - 1)
				}
			}
			_ = out.Write(record) // A buffer does not fail.
		}
		out.Flush()
	})
}

// exact is the shortest text that reads back as v. Infinity has no plus, which would start a formula.
func exact(v float64) string {
	if math.IsInf(v, 1) {
		return "Inf"
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}

func fromOne(index int) string { return strconv.Itoa(index + 1) }

func (s *Score) writePointwise(w io.Writer) error {
	columns := []column{{"column", fromOne}}
	if s.Names != nil {
		columns = append(columns, column{"name", func(j int) string { return dataset.SpreadsheetText(s.Names[j]) }})
	}
	columns = append(columns, s.placeColumns()...)
	if s.Components > 1 {
		columns = append(columns, column{"component", func(j int) string { return fromOne(j % s.Components) }})
	}
	for _, q := range s.pointwise() {
		columns = append(columns, column{q.name, func(j int) string { return exact(q.values[j]) }})
	}
	return writeCSV(w, s.Values, columns)
}

func (s *Score) writeSamples(w io.Writer) error {
	rows := len(s.Rows) + len(s.SetAside)
	perRun := func(name string, se []float64) column {
		return column{name, func(row int) string {
			if i, scored := slices.BinarySearch(s.Rows, row); scored {
				return exact(se[i])
			}
			return "NaN"
		}}
	}
	columns := []column{{"row", fromOne}, perRun("se", s.SE)}
	if s.Standardised != nil {
		columns = append(columns, perRun("se_standardised", s.Standardised.SE))
	}
	if s.Comparison != nil {
		columns = append(columns, perRun("se_baseline", s.Comparison.First.SE))
	}
	if len(s.SetAside)+len(s.Failed) > 0 {
		notes := make([]string, rows)
		for _, run := range s.SetAside {
			notes[run.Row] = "set aside: the truth's " + run.Reason
		}
		for _, run := range s.Failed {
			notes[run.Row] = "failed: the prediction's " + run.Reason
		}
		columns = append(columns, column{"note", func(row int) string { return notes[row] }})
	}
	return writeCSV(w, rows, columns)
}
