package figure

import (
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/internal/sheet"
)

const (
	legendRow = 11
	swatch    = 16
)

// legend lists the traces that have a label.
type legend []trace

func legendOf(traces []trace) legend {
	var l legend
	for _, t := range traces {
		if t.label != "" && !slices.ContainsFunc(l, func(other trace) bool { return other.label == t.label }) {
			l = append(l, t)
		}
	}
	return l
}

func entryWidth(t trace) float64 { return swatch + gap + sheet.TextWidth(smallSize, t.label) }

// paintEntry draws a sample of a trace and its label, from the middle of the entry's left side.
func paintEntry(s *sheet.Sheet, t trace, at sheet.Point) {
	middle := offset(at, swatch/2, 0)
	sample := trace{style: t.style, color: t.color, points: []sheet.Point{at, offset(at, swatch, 0)}}
	patch := around(middle, swatch/2, 3).Corners()
	if t.style == Area {
		sample.points = patch
	}
	if t.style == Area || t.lower != nil && t.style != Points {
		s.Fill(translucent(t.color, 0.2), patch)
	}
	sample.paintLines(s, s.Page)
	if t.style == Points || t.style == LinePoints {
		s.Fill(t.color, disc(middle, 2.3))
	}
	s.Text(t.label, offset(at, swatch+gap, 0), sheet.Style{Size: smallSize, Color: black, AlignY: 0.5})
}

// freePlace looks along the sides of box for a place where the legend covers none of the traces.
func (l legend) freePlace(box sheet.Rect, traces []trace) (sheet.Rect, bool) {
	width, height := 0.0, float64(len(l))*legendRow+gap
	for _, t := range l {
		width = max(width, entryWidth(t)+2*gap)
	}
	centres := box.Inset(width/2+gap, height/2+gap, width/2+gap, height/2+gap)
	if centres.Width() < 0 || centres.Height() < 0 {
		return sheet.Rect{}, false
	}
	for _, at := range [][2]float64{{1, 1}, {0, 1}, {0, 0}, {1, 0}, {0.5, 1}, {0.5, 0}, {1, 0.5}, {0, 0.5}} {
		r := around(centres.At(at[0], at[1]), width/2, height/2)
		if !slices.ContainsFunc(traces, func(t trace) bool { return t.touches(r.Inset(-3, -3, -3, -3), box) }) {
			return r, true
		}
	}
	return sheet.Rect{}, false
}

// touches reports whether any of a trace drawn in box lies in r.
func (t trace) touches(r, box sheet.Rect) bool {
	for i, note := range t.notes {
		if note != "" && len(r.ClipPolygon(t.noteBox(i, box).Corners())) > 0 {
			return true
		}
	}
	return slices.ContainsFunc(t.markers(), r.Contains) ||
		slices.ContainsFunc(t.lines(), func(line []sheet.Point) bool { return len(r.ClipLine(line)) > 0 }) ||
		slices.ContainsFunc(t.areas(), func(area []sheet.Point) bool { return len(r.ClipPolygon(area)) > 0 })
}

// paintBox draws the legend as a column in r.
func (l legend) paintBox(s *sheet.Sheet, r sheet.Rect) {
	s.Fill(white, r.Corners())
	s.Stroke(gridPen, r.Corners())
	for i, t := range l {
		paintEntry(s, t, offset(r.At(0, 1), gap, -gap/2-legendRow*(float64(i)+0.5)))
	}
}

// rows breaks the legend into rows no wider than width, and returns their widths too.
func (l legend) rows(width float64) (rows []legend, widths []float64) {
	for _, t := range l {
		if last := len(rows) - 1; last >= 0 && widths[last]+3*gap+entryWidth(t) <= width {
			rows[last], widths[last] = append(rows[last], t), widths[last]+3*gap+entryWidth(t)
		} else {
			rows, widths = append(rows, legend{t}), append(widths, entryWidth(t))
		}
	}
	return rows, widths
}

// stripHeight returns the height that paintStrip takes.
func (l legend) stripHeight(width float64) float64 {
	rows, _ := l.rows(width)
	return float64(len(rows)*legendRow + min(len(rows), 1)*gap)
}

// paintStrip draws the legend in rows along the bottom of r, and returns the rest of r.
func (l legend) paintStrip(s *sheet.Sheet, r sheet.Rect) sheet.Rect {
	rows, widths := l.rows(r.Width())
	for i, row := range rows {
		at := offset(r.At(0.5, 0), -widths[i]/2, legendRow*(float64(len(rows)-i)-0.5))
		for _, t := range row {
			paintEntry(s, t, at)
			at.X += entryWidth(t) + 3*gap
		}
	}
	return r.Inset(0, l.stripHeight(r.Width()), 0, 0)
}

// withLegend puts the labels of series, if any have one, in a strip under a drawing.
func withLegend(series []Series, d *drawing) *drawing {
	var traces []trace
	for _, one := range series {
		traces = append(traces, one.trace(func([3]float64) sheet.Point { return sheet.Point{} }))
	}
	l := legendOf(traces)
	return &drawing{d.size, d.width,
		func(width float64) float64 { return d.height(width) + l.stripHeight(width) },
		func(s *sheet.Sheet, r sheet.Rect) { d.paint(s, l.paintStrip(s, r)) }}
}
