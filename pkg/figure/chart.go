package figure

import (
	"cmp"
	"errors"

	"github.com/ersatz-lab/ersatz/pkg/internal/sheet"
)

// Chart draws lines, points and bands against two axes.
// The legend goes where it covers no data, or else under the chart.
type Chart struct {
	Title  string
	X, Y   Axis
	Series []Series
	// EqualAspect gives a unit, or on two log axes a decade, the same length in both directions.
	EqualAspect bool
	Size        Size
}

const chartMargin = 0.04

func (c Chart) prepare() (*drawing, error) {
	series, err := completed(c.Series, seriesColor)
	if err != nil {
		return nil, err
	}
	xs, ys := extentOf(), extentOf()
	for _, s := range series {
		xs.add(s.X)
		ys.add(s.Y, s.Lower, s.Upper)
	}
	x, errX := c.X.ruler(xs, chartMargin)
	y, errY := c.Y.ruler(ys, 1.5*chartMargin)
	if err := cmp.Or(errX, errY); err != nil {
		return nil, err
	}
	f := frame{title: c.Title, x: x, y: y}
	if c.EqualAspect {
		if c.X.Log != c.Y.Log {
			return nil, errors.New("equal aspect needs two linear axes or two log axes")
		}
		f.equalise(0.2, 2)
	}
	return &drawing{c.Size, chartWidth, f.height, func(s *sheet.Sheet, r sheet.Rect) { paintChart(s, r, f, series) }}, nil
}

// equalise gives both axes one scale, widening one of them if the box's aspect would lie outside the limits.
func (f *frame) equalise(flattest, tallest float64) {
	width, height := f.x.length(), f.y.length()
	aspect := height / width
	if aspect < flattest {
		f.y.widen((flattest*width - height) / 2)
	} else if aspect > tallest {
		f.x.widen((height/tallest - width) / 2)
	}
	f.aspect = max(flattest, min(tallest, aspect))
}

func (f *frame) traces(series []Series) []trace {
	traces := make([]trace, len(series))
	for i, s := range series {
		traces[i] = s.trace(func(p [3]float64) sheet.Point { return f.at(p[0], p[1]) })
		for j, lower := range s.Lower {
			if f.y.log && lower <= 0 { // The band runs off the bottom of a log axis.
				traces[i].lower[j] = f.at(s.X[j], f.y.lo)
			}
		}
	}
	return traces
}

// markTraces returns the reference lines and their labels, for the legend to avoid.
func (f *frame) markTraces() []trace {
	var traces []trace
	for _, mark := range f.x.marks {
		line := f.vertical(mark.Value)
		traces = append(traces, trace{points: line}, trace{points: []sheet.Point{offset(line[0], -smallSize, 0), offset(line[1], -smallSize, 0)}})
	}
	for _, mark := range f.y.marks {
		line := f.horizontal(mark.Value)
		traces = append(traces, trace{points: line, notes: []string{"", mark.Label}})
	}
	return traces
}

func paintChart(s *sheet.Sheet, r sheet.Rect, unplaced frame, series []Series) {
	f := unplaced.fit(r)
	traces := f.traces(series)
	l, place, inside := legendOf(traces), sheet.Rect{}, false
	if len(l) > 0 {
		if place, inside = l.freePlace(f.box, append(f.markTraces(), traces...)); !inside {
			f = unplaced.fit(l.paintStrip(s, r))
			traces = f.traces(series)
		}
	}
	f.paintGrid(s, true)
	paintTraces(s, f.box, traces)
	f.paint(s)
	if inside {
		l.paintBox(s, place)
	}
}
