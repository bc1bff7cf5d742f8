package metric

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
)

func number(v float64) string { return strconv.FormatFloat(v, 'g', 4, 64) }

func percent(share float64) string {
	if arith.NotFinite(share) {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}

// String gives the interval as "lower to upper".
func (i Interval) String() string { return number(i.Lower) + " to " + number(i.Upper) }

// Tabulate gives a row per group.
func (s Summaries) Tabulate() (header []string, rows [][]string) {
	for _, g := range s {
		rows = append(rows, []string{
			g.Name, strconv.Itoa(g.Values), number(g.MSE), number(g.RMSE), number(g.MAE), number(g.Max),
			number(g.Bias), number(g.Relative), rSquaredText(g.R2), percent(g.Share),
		})
	}
	return []string{"", "values", "MSE", "RMSE", "MAE", "max", "bias", "relative", "R²", "share"}, rows
}

// rSquaredText keeps the digits that tell good models apart.
func rSquaredText(r2 float64) string {
	if r2 > 0.99 && r2 < 1 {
		return strconv.FormatFloat(r2, 'f', min(12, 2-int(math.Log10(1-r2))), 64)
	}
	return number(r2)
}

// Tabulate gives one row.
func (s Summary) Tabulate() (header []string, rows [][]string) { return Summaries{s}.Tabulate() }

// Tabulate gives the overall errors, with how many runs were scored, set aside and failed.
func (e *Errors) Tabulate() (header []string, rows [][]string) {
	header, rows = e.Summary.Tabulate()
	last := len(header) - 1
	header = slices.Concat([]string{"units", "runs"}, header[1:last])
	row := slices.Concat([]string{e.Units(), strconv.Itoa(len(e.Rows))}, rows[0][1:last])
	count := func(name string, runs []dataset.Failure) {
		if len(runs) > 0 {
			header, row = append(header, name), append(row, strconv.Itoa(len(runs)))
		}
	}
	count("set aside", e.SetAside)
	count("failed", e.Failed)
	return header, [][]string{row}
}

// Units returns "physical" or "standardised".
func (e *Errors) Units() string {
	if e.Scale != nil {
		return "standardised"
	}
	return "physical"
}

// Tabulate gives both models' MSE and where the second is better or worse beyond chance.
func (c *Comparison) Tabulate() (header []string, rows [][]string) {
	return []string{"first MSE", "second MSE", "difference", "interval", "second better at", "worse at", "undecided at"},
		[][]string{{
			number(c.First.MSE), number(c.Second.MSE), number(c.Second.MSE - c.First.MSE), c.Overall.String(),
			strconv.Itoa(c.Better), strconv.Itoa(c.Worse), strconv.Itoa(len(c.Difference) - c.Better - c.Worse),
		}}
}

// Tabulate gives a row per run. Rows count from 1, as in a file.
func (r Runs) Tabulate() (header []string, rows [][]string) {
	for _, run := range r {
		rows = append(rows, []string{strconv.Itoa(run.Row + 1), number(run.SE), percent(run.Share)})
	}
	return []string{"row", "SE", "share"}, rows
}

// Tabulate gives a row per spot, with only what is known of them. Columns and rows count from 1.
func (s Spots) Tabulate() (header []string, rows [][]string) {
	rows = make([][]string, len(s))
	add := func(name string, known func(Spot) bool, cell func(Spot) string) {
		if known != nil && !slices.ContainsFunc(s, known) {
			return
		}
		header = append(header, name)
		for k, spot := range s {
			if rows[k] = append(rows[k], ""); known == nil || known(spot) {
				rows[k][len(header)-1] = cell(spot)
			}
		}
	}
	placed := func(p Spot) bool { return p.Place != nil }
	add("place", placed, func(p Spot) string { return p.Place.String() })
	axes := []string{"x", "y"}
	if slices.ContainsFunc(s, func(p Spot) bool { return placed(p) && p.Place.Position[2] != 0 }) {
		axes = append(axes, "z")
	}
	for axis, name := range axes {
		add(name, placed, func(p Spot) string { return strconv.FormatFloat(p.Place.Position[axis], 'g', 5, 64) })
	}
	add("name", func(p Spot) bool { return p.Name != "" }, func(p Spot) string { return p.Name })
	add("column", nil, func(p Spot) string { return strconv.Itoa(p.Column + 1) })
	add("component", func(p Spot) bool { return p.Component > 0 }, func(p Spot) string { return strconv.Itoa(p.Component) })
	add("PMSE", nil, func(p Spot) string { return number(p.PMSE) })
	add("interval", func(p Spot) bool { return p.Interval != nil }, func(p Spot) string { return p.Interval.String() })
	add("worst row", nil, func(p Spot) string { return strconv.Itoa(p.Worst.Row + 1) })
	add("its share", nil, func(p Spot) string { return percent(p.Worst.Share) })
	return header, rows
}
