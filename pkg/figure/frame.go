package figure

import (
	"math"

	"github.com/ersatz-lab/ersatz/pkg/internal/sheet"
)

const tickLength = 3

var (
	axisPen = sheet.Pen{Color: black, Width: 0.6}
	gridPen = sheet.Pen{Color: faintGrey, Width: 0.5}
	markPen = sheet.Pen{Color: grey, Width: 0.8, Dashes: []float64{3, 2}}
)

// frame is a box with two axes and a title.
type frame struct {
	title string
	x, y  ruler
	// aspect, if not 0, is the box's height over its width.
	aspect float64
	// hideX and hideY drop the labels of an axis that a neighbour shows.
	hideX, hideY bool

	box            sheet.Rect
	xTicks, yTicks []tick
}

func titleRoom(title string) float64 {
	if title == "" {
		return gap
	}
	return sheet.TextHeight(titleSize, title) + 2*gap
}

func labelRoom(label string) float64 {
	if label == "" {
		return 0
	}
	return sheet.TextHeight(labelSize, label) + 2*gap
}

// setBox puts the box in a place and chooses the ticks.
func (f *frame) setBox(box sheet.Rect) {
	box.Right, box.Top = max(box.Right, box.Left+1), max(box.Top, box.Bottom+1)
	f.box, f.xTicks, f.yTicks = box, f.x.ticks(box.Width(), true), f.y.ticks(box.Height(), false)
}

func (f *frame) leftRoom() float64 { return tickLength + 2 + tickWidth(f.yTicks) }

func (f *frame) bottomRoom() float64 {
	height := 0.0
	for _, t := range f.xTicks {
		height = max(height, sheet.TextHeight(smallSize, t.label))
	}
	return tickLength + gap + height
}

// fit returns the frame with its box as large as r allows.
func (f frame) fit(r sheet.Rect) *frame {
	f.setBox(r)
	// The ticks depend on the box and the margins on the ticks. The margins only grow, so that no label is cut off.
	left, right := 24.0, float64(gap)
	for range 3 {
		left = max(left, f.leftRoom())
		for _, t := range f.xTicks {
			right = max(right, sheet.TextWidth(smallSize, t.label)/2-f.box.Width()*(1-f.x.fraction(t.value)))
		}
		box := r.Inset(left+labelRoom(f.y.label), f.bottomRoom()+labelRoom(f.x.label), right, titleRoom(f.title))
		if f.aspect != 0 {
			box = box.Fit(f.aspect)
		}
		f.setBox(box)
	}
	return &f
}

// height returns the natural height of the frame at a width.
func (f frame) height(width float64) float64 {
	if f.aspect == 0 {
		return chartHeight(width)
	}
	const tallest = 330
	fitted := f.fit(sheet.Rect{Right: width, Top: tallest})
	return titleRoom(f.title) + fitted.box.Height() + fitted.bottomRoom() + labelRoom(f.x.label)
}

// at returns the place of a datum, with NaN if it has none.
func (f *frame) at(x, y float64) sheet.Point {
	const far = 1e6 // Clipping stays accurate this far outside the box.
	return f.box.At(max(-far, min(far, f.x.fraction(x))), max(-far, min(far, f.y.fraction(y))))
}

func placed(p sheet.Point) bool { return !math.IsNaN(p.X + p.Y) }

func (f *frame) vertical(x float64) []sheet.Point {
	return []sheet.Point{f.box.At(f.x.fraction(x), 0), f.box.At(f.x.fraction(x), 1)}
}

func (f *frame) horizontal(y float64) []sheet.Point {
	return []sheet.Point{f.box.At(0, f.y.fraction(y)), f.box.At(1, f.y.fraction(y))}
}

// paintGrid draws faint lines at the labelled ticks of y, and of x if vertical is set.
func (f *frame) paintGrid(s *sheet.Sheet, vertical bool) {
	for _, t := range f.xTicks {
		if vertical && t.label != "" {
			s.Stroke(gridPen, f.vertical(t.value))
		}
	}
	for _, t := range f.yTicks {
		if t.label != "" {
			s.Stroke(gridPen, f.horizontal(t.value))
		}
	}
}

// paint draws the reference lines, the box, the ticks and the labels.
func (f *frame) paint(s *sheet.Sheet) {
	f.paintMarks(s)
	lines := [][]sheet.Point{f.box.Corners()}
	reach := func(t tick) float64 {
		if t.label == "" {
			return tickLength / 2.0
		}
		return tickLength
	}
	for _, t := range f.xTicks {
		p := f.vertical(t.value)[0]
		lines = append(lines, []sheet.Point{p, offset(p, 0, -reach(t))})
		if !f.hideX {
			s.Text(t.label, offset(p, 0, -tickLength-gap+1), sheet.Style{Size: smallSize, Color: black, AlignX: 0.5, AlignY: 1})
		}
	}
	for _, t := range f.yTicks {
		p := f.horizontal(t.value)[0]
		lines = append(lines, []sheet.Point{p, offset(p, -reach(t), 0)})
		if !f.hideY {
			s.Text(t.label, offset(p, -tickLength-2, 0), sheet.Style{Size: smallSize, Color: black, AlignX: 1, AlignY: 0.5})
		}
	}
	s.Stroke(axisPen, lines...)
	if !f.hideX {
		s.Text(f.x.label, offset(f.box.At(0.5, 0), 0, -f.bottomRoom()-gap-1),
			sheet.Style{Size: labelSize, Color: black, AlignX: 0.5, AlignY: 1, MaxWidth: f.box.Width() + 20})
	}
	if !f.hideY {
		s.Text(f.y.label, offset(f.box.At(0, 0.5), -f.leftRoom()-gap-2, 0),
			sheet.Style{Size: labelSize, Color: black, AlignX: 0.5, Upwards: true, MaxWidth: f.box.Height() + 20})
	}
	paintTitle(s, f.title, f.box)
}

func paintTitle(s *sheet.Sheet, title string, box sheet.Rect) {
	s.Text(title, offset(box.At(0.5, 1), 0, 1.5*gap), sheet.Style{Size: titleSize, Color: black, AlignX: 0.5, MaxWidth: box.Width() + 2*gap})
}

func (f *frame) paintMarks(s *sheet.Sheet) {
	for _, mark := range f.x.marks {
		if line := f.vertical(mark.Value); !f.x.hides(mark.Value) {
			s.Stroke(markPen, line)
			s.Text(mark.Label, offset(line[1], -3, -gap), sheet.Style{Size: smallSize, Color: grey, AlignX: 1, Upwards: true})
		}
	}
	for _, mark := range f.y.marks {
		if line := f.horizontal(mark.Value); !f.y.hides(mark.Value) {
			s.Stroke(markPen, line)
			style, rise := sheet.Style{Size: smallSize, Color: grey, AlignX: 1}, 3.0
			if line[1].Y > f.box.Top-smallSize-rise {
				style.AlignY, rise = 1, -rise
			}
			s.Text(mark.Label, offset(line[1], -gap, rise), style)
		}
	}
}

func offset(p sheet.Point, dx, dy float64) sheet.Point { return sheet.Point{X: p.X + dx, Y: p.Y + dy} }

func around(p sheet.Point, halfWidth, halfHeight float64) sheet.Rect {
	return sheet.Rect{Left: p.X - halfWidth, Bottom: p.Y - halfHeight, Right: p.X + halfWidth, Top: p.Y + halfHeight}
}
