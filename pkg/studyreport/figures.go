// Package studyreport draws the results of a study, and writes them to a folder.
//
// Each function returns a plain figure, whose title, axes and overlays can still be changed.
// Choose the cells to draw with [study.Results.Where].
package studyreport

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/figure"
	"github.com/ersatz-lab/ersatz/pkg/study"
)

const (
	errorLabel = "Relative test error"
	// maxBands is the most series whose bands can still be told apart.
	maxBands = 3
)

// Distributions draws the errors of each cell over its seeds. What the cells share is the title,
// and what they differ in labels the rows.
func Distributions(results study.Results) figure.Ridges {
	shared, varied := splitTraits(results, runs, neurons, scaling)
	ridges := figure.Ridges{
		Title: describe(results, shared), Category: heading(varied), Counted: "seeds",
		X: figure.Axis{Label: errorLabel, Log: true},
	}
	for _, r := range results {
		ridges.Groups = append(ridges.Groups, figure.Group{Label: label(r.Cell, varied), Values: r.Errors()})
	}
	return ridges
}

// Convergence draws the median error against the number of runs, for each network and scaling.
// Up to three of those get a band from the first to the ninth decile.
func Convergence(results study.Results) figure.Chart {
	shared, varied := splitTraits(results, neurons, scaling)
	chart := figure.Chart{
		Title: strings.TrimSuffix(seedRange(results)+", "+describe(results, shared), ", "),
		X:     figure.Axis{Label: runs.heading, Log: true},
		Y:     figure.Axis{Label: errorLabel + ", median", Log: true},
	}
	curves := groupBy(results, varied...)
	for _, curve := range curves {
		series := figure.Series{Label: cmp.Or(describe(curve, varied), "median and outer deciles"), Style: figure.LinePoints}
		for _, r := range bySize(curve) {
			series.X, series.Y = append(series.X, float64(r.Size)), append(series.Y, r.Quantile(0.5))
			if len(curves) <= maxBands {
				series.Lower, series.Upper = append(series.Lower, r.Quantile(0.1)), append(series.Upper, r.Quantile(0.9))
			}
		}
		chart.Series = append(chart.Series, series)
	}
	return chart
}

// Stack sets distributions one above the other, or in columns, on one axis of errors.
func Stack(columns int, panels ...figure.Ridges) figure.Grid {
	var errors [][]float64
	for _, panel := range panels {
		for _, group := range panel.Groups {
			errors = append(errors, group.Values)
		}
	}
	lowest, highest := positiveRange(errors)
	margin := max(1.1, math.Pow(highest/cmp.Or(lowest, 1), 0.06)) // Room for the tails of the outer bumps.
	grid := figure.Grid{Columns: columns, Size: figure.Size{Width: min(50, 1+4.5*float64(columns))}}
	for _, panel := range panels {
		panel.X.Min, panel.X.Max = lowest/margin, highest*margin
		grid.Figures = append(grid.Figures, panel)
	}
	return grid
}

func bySize(results study.Results) study.Results {
	return slices.SortedStableFunc(slices.Values(results), func(a, b study.Result) int { return cmp.Compare(a.Size, b.Size) })
}

func seedRange(results study.Results) string {
	fewest, most := study.MaxFits, 0
	for _, r := range results {
		fewest, most = min(fewest, len(r.Fits)), max(most, len(r.Fits))
	}
	if fewest >= most {
		return strconv.Itoa(most) + " seeds"
	}
	return fmt.Sprintf("%d to %d seeds", fewest, most)
}

// positiveRange spans the values that a log axis can show. Without any it is 0 to 0, an automatic axis.
func positiveRange(values [][]float64) (lowest, highest float64) {
	shown := slices.DeleteFunc(slices.Concat(values...), func(v float64) bool { return !(v > 0) || math.IsInf(v, 1) })
	if len(shown) == 0 {
		return 0, 0
	}
	return slices.Min(shown), slices.Max(shown)
}
