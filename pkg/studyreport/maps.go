package studyreport

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/figure"
	"github.com/ersatz-lab/ersatz/pkg/study"
)

// Deciles maps the first decile of the error over sizes and networks, for one scaling, with each
// cell's number of seeds in brackets. The colours span all the results, so scalings compare.
func Deciles(results study.Results, s study.Scaling) figure.Heatmap {
	heat := heatmap(results, s, func(r study.Result) (float64, string) {
		return r.Quantile(0.1), fmt.Sprintf("%#.2g", r.Quantile(0.1))
	})
	deciles := make([]float64, len(results))
	for i, r := range results {
		deciles[i] = r.Quantile(0.1)
	}
	heat.Title = fmt.Sprintf("First decile, %s scaling (seeds in brackets)", s)
	heat.Scale = figure.Scale{Label: errorLabel, Log: true}.Covering(deciles)
	return heat
}

// Domains maps where bias and where variance is the larger part of the error, for one scaling.
// Each cell shows its [BiasShare] and, in brackets, its number of seeds. The largest size has no row.
func Domains(results study.Results, s study.Scaling) figure.Heatmap {
	largest := 0
	for _, r := range results {
		if r.Scaling == s {
			largest = max(largest, r.Size)
		}
	}
	smaller := results.Where(func(c study.Cell) bool { return c.Size < largest })
	heat := heatmap(smaller, s, func(r study.Result) (float64, string) {
		share := BiasShare(results, r.Cell)
		if math.IsNaN(share) {
			return share, "–"
		}
		return math.Round(share), fmt.Sprintf("%.0f%%", 100*share)
	})
	heat.Title = fmt.Sprintf("Share of bias, %s scaling, judged by %d runs (seeds in brackets)", s, largest)
	heat.Scale = figure.Scale{Label: "Larger part of the error", Categories: []string{"variance", "bias"}}
	return heat
}

// BiasShare estimates the part of a cell's squared error that more runs would not remove:
//
//	min(1, (e(largest size) / e(size))²)
//
// where e is the first decile of the cell's network and scaling. The largest size stands in for
// endless data, so the estimate is too high for a network that still gains there, and at that size
// itself there is none: the result is NaN, as for a cell that was not studied.
func BiasShare(results study.Results, cell study.Cell) float64 {
	largest := cell.Size
	for _, r := range results {
		if r.Scaling == cell.Scaling && slices.Equal(r.Hidden, cell.Hidden) {
			largest = max(largest, r.Size)
		}
	}
	if largest == cell.Size {
		return math.NaN()
	}
	decile := func(size int) float64 { return results.At(cell.Scaling, size, cell.Hidden...).Quantile(0.1) }
	ratio := decile(largest) / decile(cell.Size)
	return min(1, ratio*ratio)
}

// heatmap has a row per size and a column per network, with the smallest first. If every network
// has one layer, overlays are placed by neurons and runs.
func heatmap(results study.Results, s study.Scaling, show func(study.Result) (value float64, note string)) figure.Heatmap {
	results = results.Where(func(c study.Cell) bool { return c.Scaling == s })
	heat := figure.Heatmap{
		Rows:    figure.GridAxis{Label: runs.heading, Log: true},
		Columns: figure.GridAxis{Label: neurons.heading, Log: true},
	}
	var networks []study.Hidden
	for _, column := range groupBy(results, neurons) {
		networks = append(networks, column[0].Hidden)
	}
	slices.SortFunc(networks, func(a, b study.Hidden) int { return cmp.Or(len(a)-len(b), slices.Compare(a, b)) })
	for _, hidden := range networks {
		heat.Columns.Names = append(heat.Columns.Names, hidden.String())
		if len(networks[len(networks)-1]) == 1 {
			heat.Columns.Values = append(heat.Columns.Values, float64(hidden[0]))
		}
	}
	for _, row := range groupBy(bySize(results), runs) {
		values, notes := slices.Repeat([]float64{math.NaN()}, len(networks)), make([]string, len(networks))
		for j, hidden := range networks {
			if r := row.At(s, row[0].Size, hidden...); len(r.Fits) > 0 {
				values[j], notes[j] = show(r)
				notes[j] += fmt.Sprintf("\n(%d)", len(r.Fits))
			}
		}
		heat.Rows.Values, heat.Rows.Names = append(heat.Rows.Values, float64(row[0].Size)), append(heat.Rows.Names, runs.of(row[0].Cell))
		heat.Values, heat.Notes = append(heat.Values, values), append(heat.Notes, notes)
	}
	return heat
}
