package figure

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/internal/sheet"
)

// Chart3D draws series in space, in front of three gridded walls. Later series are drawn over earlier ones.
type Chart3D struct {
	Title string
	// X, Y and Z are the axes. Their Marks are not drawn.
	X, Y, Z Axis
	Series  []Series
	// Box gives the relative lengths of the axes. By default they follow the ranges, with the two
	// shorter ones stretched alike until they can be seen.
	Box [3]float64
	// View defaults to azimuth -60 and elevation 25.
	View *View
	Size Size
}

// room is the box of a Chart3D. Places in it are fractions of its axes.
type room struct {
	axes   [3]ruler
	box    [3]float64
	camera camera
	frame  frame
}

func (c Chart3D) prepare() (*drawing, error) {
	series, errSeries := completed(c.Series, seriesColor)
	cam, errView := c.View.camera()
	if err := cmp.Or(errSeries, errView); err != nil {
		return nil, err
	}
	rm := room{camera: cam}
	for i, axis := range []Axis{c.X, c.Y, c.Z} {
		data := extentOf()
		for _, s := range series {
			for j := range s.Y {
				data.add([]float64{s.point(j)[i]})
			}
		}
		var err error
		if rm.axes[i], err = axis.ruler(data, chartMargin); err != nil {
			return nil, err
		}
	}
	rm.box = cmp.Or(c.Box, rm.naturalBox())
	if shortest, longest := slices.Min(rm.box[:]), slices.Max(rm.box[:]); !(shortest > 1e-3*longest && finite(longest)) {
		return nil, errors.New("the three lengths of the box must be positive and within a factor of 1000")
	}
	b := noBounds()
	for corner := range 8 {
		b.add(rm.project([3]float64{float64(corner & 1), float64(corner >> 1 & 1), float64(corner >> 2)}))
	}
	rm.frame = frame{x: ruler{lo: b.lo[0], hi: b.hi[0]}, y: ruler{lo: b.lo[1], hi: b.hi[1]}}
	aspect := b.size(1) / b.size(0)
	const side, below = 46, 26
	height := func(width float64) float64 { return min(400, (width-2*side)*aspect) + below + gap }
	return headed(c.Title, withLegend(series, &drawing{c.Size, chartWidth + 70, height, func(s *sheet.Sheet, r sheet.Rect) {
		rm.frame.box = r.Inset(side, below, side, gap).Fit(aspect)
		rm.paintWalls(s)
		traces := make([]trace, len(series))
		for i, one := range series {
			traces[i] = one.trace(func(p [3]float64) sheet.Point {
				return rm.at([3]float64{rm.axes[0].fraction(p[0]), rm.axes[1].fraction(p[1]), rm.axes[2].fraction(p[2])})
			})
		}
		paintTraces(s, r, traces)
	}})), nil
}

func (rm *room) naturalBox() [3]float64 {
	box := [3]float64{rm.axes[0].length(), rm.axes[1].length(), rm.axes[2].length()}
	sorted := slices.Sorted(slices.Values(box[:]))
	for i, length := range box {
		if box[i] = 1; length < sorted[2] {
			box[i] = max(0.2, length/sorted[2], 0.45*length/sorted[1])
		}
	}
	return box
}

func (rm *room) project(p [3]float64) [3]float64 {
	return rm.camera.project([3]float64{p[0] * rm.box[0], p[1] * rm.box[1], p[2] * rm.box[2]})
}

func (rm *room) at(p [3]float64) sheet.Point {
	p = rm.project(p)
	return rm.frame.at(p[0], p[1])
}

func moved(p [3]float64, axis int, to float64) [3]float64 {
	p[axis] = to
	return p
}

func (rm *room) paintWalls(s *sheet.Sheet) {
	var far [3]float64 // the corner where the walls meet
	for i, towards := range []float64{rm.camera.towards.X, rm.camera.towards.Y, rm.camera.towards.Z} {
		if towards < 0 {
			far[i] = 1
		}
	}
	// The labelled edges are the two near ones of the floor, and the left upright one.
	nearX, nearY := moved(far, 0, 1-far[0]), moved(far, 1, 1-far[1])
	edges := [3][3]float64{nearY, nearX, nearY}
	if rm.at(nearX).X < rm.at(nearY).X {
		edges[2] = nearX
	}
	for axis, r := range rm.axes {
		across := func(t float64) []sheet.Point {
			p, a, b := moved(far, axis, t), (axis+1)%3, (axis+2)%3
			return []sheet.Point{rm.at(moved(p, a, 1-far[a])), rm.at(p), rm.at(moved(p, b, 1-far[b]))}
		}
		s.Stroke(sheet.Pen{Color: missing, Width: 0.5}, across(0), across(1))
		from, to := rm.at(moved(edges[axis], axis, 0)), rm.at(moved(edges[axis], axis, 1))
		length := math.Hypot(to.X-from.X, to.Y-from.Y)
		if length < 20 {
			continue // The axis points at the viewer.
		}
		ticks := r.ticks(0.7*length, axis < 2)
		for _, t := range ticks {
			if t.label != "" {
				s.Stroke(gridPen, across(r.fraction(t.value)))
			}
		}
		rm.paintAxis(s, r, ticks, from, to, axis == 2)
	}
}

func (rm *room) paintAxis(s *sheet.Sheet, r ruler, ticks []tick, from, to sheet.Point, upright bool) {
	along := func(t float64) sheet.Point { return offset(from, t*(to.X-from.X), t*(to.Y-from.Y)) }
	length, centre := math.Hypot(to.X-from.X, to.Y-from.Y), rm.frame.box.At(0.5, 0.5)
	dx, dy := (to.Y-from.Y)/length, (from.X-to.X)/length // outwards
	if dx*(from.X-centre.X)+dy*(from.Y-centre.Y) < 0 {
		dx, dy = -dx, -dy
	}
	out := func(t, distance float64) sheet.Point { return offset(along(t), distance*dx, distance*dy) }
	style := sheet.Style{Size: smallSize, Color: black, AlignX: 0.5 - dx/2, AlignY: 0.5 - dy/2}
	lines := [][]sheet.Point{{from, to}}
	for _, t := range ticks {
		lines = append(lines, []sheet.Point{out(r.fraction(t.value), 0), out(r.fraction(t.value), tickLength)})
		s.Text(t.label, out(r.fraction(t.value), tickLength+3), style)
	}
	s.Stroke(axisPen, lines...)
	if style.Size = labelSize; upright {
		style.Upwards, style.AlignX, style.AlignY = true, 0.5, 0
	}
	s.Text(r.label, out(0.5, tickLength+9+math.Abs(dx)*tickWidth(ticks)+math.Abs(dy)*smallSize), style)
}
