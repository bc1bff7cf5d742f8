package figure

import (
	"errors"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/sheet"
)

// Group is a labelled sample.
type Group struct {
	Label  string
	Values []float64
}

// BoxPlot draws each group as a box from its first to its third quartile, with a line at the median,
// whiskers to the last values within 1.5 box lengths, and dots beyond.
// The label of Y says how many values were NaN, or <= 0 on a log axis.
type BoxPlot struct {
	Title string
	// Category says what the groups' labels are.
	Category string
	Y        Axis
	Groups   []Group
	Size     Size
}

// samples returns the labels of groups, their sorted values that an axis can show, and the extent of those.
func samples(groups []Group, log bool) (labels []string, sorted [][]float64, data extent, err error) {
	if len(groups) == 0 {
		return nil, nil, data, errors.New("the figure has no groups")
	}
	for _, g := range groups {
		values := slices.DeleteFunc(slices.Clone(g.Values), func(v float64) bool { return !finite(v) || log && v <= 0 })
		slices.Sort(values)
		labels, sorted = append(labels, g.Label), append(sorted, values)
	}
	return labels, sorted, extentOf(sorted...), nil
}

func (b BoxPlot) prepare() (*drawing, error) {
	labels, sorted, data, err := samples(b.Groups, b.Y.Log)
	if err != nil {
		return nil, err
	}
	y, err := b.Y.ruler(data, chartMargin)
	if err != nil {
		return nil, err
	}
	left := 0
	for i, g := range b.Groups {
		left += len(g.Values) - len(sorted[i])
	}
	y.label += notShown(left)
	unplaced := frame{title: b.Title, x: categories(b.Category, labels), y: y}
	return &drawing{b.Size, chartWidth, chartHeight, func(s *sheet.Sheet, r sheet.Rect) {
		f := unplaced.fit(r)
		f.paintGrid(s, false)
		for i, values := range sorted {
			if len(values) > 0 {
				paintTraces(s, f.box, boxTraces(f, float64(i), values))
			}
		}
		f.paint(s)
	}}, nil
}

func boxTraces(f *frame, x float64, sorted []float64) []trace {
	q1, median, q3 := arith.Quantile(sorted, 0.25), arith.Quantile(sorted, 0.5), arith.Quantile(sorted, 0.75)
	low, high := q1, q3
	outliers := trace{style: Points, color: grey, radius: 1.3}
	for _, v := range sorted {
		if v < q1-1.5*(q3-q1) || v > q3+1.5*(q3-q1) {
			outliers.points = append(outliers.points, f.at(x, v))
		} else {
			low, high = min(low, v), max(high, v)
		}
	}
	const half = 0.27
	whisker := func(from, to float64) trace {
		return trace{color: seriesColor(0), points: []sheet.Point{f.at(x, from), f.at(x, to), f.at(x-half/2, to), f.at(x+half/2, to)}}
	}
	return []trace{
		{style: Area, color: seriesColor(0), points: []sheet.Point{f.at(x-half, q1), f.at(x+half, q1), f.at(x+half, q3), f.at(x-half, q3)}},
		whisker(q1, low), whisker(q3, high), outliers,
		{color: seriesColor(1), points: []sheet.Point{f.at(x-half, median), f.at(x+half, median)}},
	}
}
