package notebook

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
)

// How much of a long table is shown.
const (
	maxRows        = 100
	maxDataRows    = 8
	maxDataColumns = 8
	gap            = "…"
)

// grid is a table ready to draw.
type grid struct {
	header  []string
	rows    [][]string
	caption string
}

// ends returns the indices below n, or if there are over limit, those at both ends around a -1.
func ends(n, limit int) []int {
	var indices []int
	for i := 0; i < n; i++ {
		if n > limit && i == limit-limit/4 {
			indices, i = append(indices, -1), n-limit/4
		}
		indices = append(indices, i)
	}
	return indices
}

func tabularGrid(t Tabular) grid {
	header, rows := t.Tabulate()
	if _, all := t.(whole); all || len(rows) <= maxRows {
		return grid{header: header, rows: rows}
	}
	g := grid{header: header, caption: count(len(rows), "row")}
	for _, i := range ends(len(rows), maxRows/4) {
		if i < 0 {
			g.rows = append(g.rows, slices.Repeat([]string{gap}, len(rows[0])))
		} else {
			g.rows = append(g.rows, rows[i])
		}
	}
	return g
}

// dataGrid shows the corners of tables side by side. Unnamed columns get a prefix and their index.
func dataGrid(prefixes []string, tables ...*dataset.Table) grid {
	rows := ends(tables[0].Rows, maxDataRows)
	g := grid{header: []string{"run"}, rows: make([][]string, len(rows))}
	column := func(text func(i int) string) {
		for r, i := range rows {
			if i < 0 {
				g.rows[r] = append(g.rows[r], gap)
			} else {
				g.rows[r] = append(g.rows[r], text(i))
			}
		}
	}
	column(strconv.Itoa)
	for k, t := range tables {
		for _, j := range ends(t.Cols, maxDataColumns) {
			name, text := prefixes[k]+strconv.Itoa(j), func(i int) string { return formatFloat(t.At(i, j)) }
			if j < 0 {
				name, text = gap, func(int) string { return gap }
			} else if j < len(t.Names) {
				name = t.Names[j]
			}
			g.header = append(g.header, name)
			column(text)
		}
	}
	return g
}

func tableGrid(t *dataset.Table) grid {
	g := dataGrid([]string{""}, t)
	g.caption = count(t.Rows, "run") + ", " + count(t.Cols, "column")
	return g
}

func runsGrid(runs dataset.Runs) grid {
	g := grid{caption: "no runs"}
	if runs.Inputs != nil && runs.Outputs != nil {
		g = dataGrid([]string{"x", "y"}, runs.Inputs, runs.Outputs)
		g.caption = count(runs.Len(), "run") + ", " + count(runs.Inputs.Cols, "input") + ", " + count(runs.Outputs.Cols, "output")
	}
	if len(runs.SetAside) > 0 {
		first := runs.SetAside[0]
		g.caption += fmt.Sprintf("; %d set aside, the first being run %d of the original: %s", len(runs.SetAside), first.Row, first.Reason)
	}
	return g
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

var numberLike = regexp.MustCompile(`^([-+−±<>]? ?([\d.]+([eE][-+]?\d+)?\b|NaN|Inf)|…|[-–—]?$)`)

// alignment is right for a column of numbers and left for one of words.
func (g grid) alignment(j int) string {
	if slices.ContainsFunc(g.rows, func(row []string) bool { return j < len(row) && !numberLike.MatchString(row[j]) }) {
		return "left"
	}
	return "right"
}

func (g grid) html() string {
	var page strings.Builder
	alignments := map[int]string{}
	writeRow := func(tag string, row []string) {
		page.WriteString("<tr>")
		for j, text := range row {
			if alignments[j] == "" {
				alignments[j] = g.alignment(j)
			}
			fmt.Fprintf(&page, `<%s style="text-align:%s">%s</%[1]s>`, tag, alignments[j], html.EscapeString(text))
		}
		page.WriteString("</tr>\n")
	}
	page.WriteString(`<div class="mathjax_ignore tex2jax_ignore"><table><thead>`)
	writeRow("th", g.header)
	page.WriteString("</thead><tbody>\n")
	for _, row := range g.rows {
		writeRow("td", row)
	}
	page.WriteString("</tbody></table>")
	if g.caption != "" {
		page.WriteString("<small>" + html.EscapeString(g.caption) + "</small>")
	}
	return page.String() + "</div>"
}

func (g grid) text() string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{g.header}, g.rows...) {
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush() // A strings.Builder does not fail.
	return strings.TrimSuffix(text.String()+g.caption, "\n")
}
