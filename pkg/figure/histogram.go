package figure

import (
	"cmp"
	"fmt"
	"math"

	"github.com/ersatz-lab/ersatz/pkg/internal/sheet"
)

// Histogram counts the values of one or more groups in common bins.
// The label of the counts says how many values had no place on the axis.
type Histogram struct {
	Title string
	// X is the axis of the values. On a log axis the bins have equal ratios.
	X      Axis
	Groups []Group
	// Bins is at most 1000. It defaults to twice the cube root of the number of values, from 8 to 80.
	Bins int
	// LogCount puts the counts on a log axis, which shows the tails.
	LogCount bool
	Size     Size
}

func (h Histogram) prepare() (*drawing, error) {
	if len(h.Groups) == 0 || h.Bins < 0 || h.Bins > 1000 {
		return nil, fmt.Errorf("a histogram needs a group and 0 to 1000 bins, not %d groups and %d bins", len(h.Groups), h.Bins)
	}
	data, most := extentOf(), 0
	for _, g := range h.Groups {
		data.add(g.Values)
		most = max(most, len(g.Values))
	}
	unmarked := h.X
	unmarked.Marks = nil
	binned, errBins := unmarked.ruler(data, 0)
	data.add([]float64{binned.lo, binned.hi})
	x, errX := h.X.ruler(data, chartMargin)
	if err := cmp.Or(errBins, errX); err != nil {
		return nil, err
	}
	bins := cmp.Or(h.Bins, max(8, min(80, int(2*math.Cbrt(float64(most))))))
	y := ruler{label: "Count", log: h.LogCount}
	if h.LogCount {
		y.lo = 0.5
	}
	var series []Series
	tallest, left := 4.0, 0
	for i, g := range h.Groups {
		counts := make([]float64, bins)
		for _, v := range g.Values {
			if bin, ok := binned.bin(v, bins); ok {
				counts[bin]++
			} else {
				left++
			}
		}
		steps := Series{Label: g.Label, Style: Area, Color: seriesColor(i), X: []float64{binned.lo}, Y: []float64{y.lo}}
		for bin, count := range counts {
			steps.X = append(steps.X, binned.value(float64(bin)/float64(bins)), binned.value(float64(bin+1)/float64(bins)))
			steps.Y = append(steps.Y, max(y.lo, count), max(y.lo, count))
			tallest = max(tallest, count)
		}
		steps.X, steps.Y = append(steps.X, binned.hi), append(steps.Y, y.lo)
		series = append(series, steps)
	}
	y.label += notShown(left)
	y.hi = tallest
	y.hi = y.value(1.06)
	return &drawing{h.Size, chartWidth, chartHeight, func(s *sheet.Sheet, r sheet.Rect) {
		paintChart(s, r, frame{title: h.Title, x: x, y: y}, series)
	}}, nil
}

func notShown(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" (%d not shown)", n)
}

// bin returns which of n equal parts of the axis holds v. The last one includes its upper end.
func (r ruler) bin(v float64, n int) (int, bool) {
	t := r.fraction(v)
	if !(t >= 0 && t <= 1) {
		return 0, false
	}
	return min(n-1, int(t*float64(n))), true
}
