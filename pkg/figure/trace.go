package figure

import (
	"cmp"
	"math"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/internal/sheet"
)

// paintTraces draws what lies inside box, with the notes in front.
func paintTraces(s *sheet.Sheet, box sheet.Rect, traces []trace) {
	paintShapes(s, box, traces)
	for _, t := range traces {
		t.paintNotes(s, box)
	}
}

// paintShapes draws all but the notes, with the bands at the back.
func paintShapes(s *sheet.Sheet, box sheet.Rect, traces []trace) {
	for _, t := range traces {
		for _, polygon := range t.areas() {
			s.Fill(translucent(t.color, 0.2), box.ClipPolygon(polygon))
		}
	}
	for _, t := range traces {
		t.paintLines(s, box)
		t.paintMarkers(s, box)
	}
}

// unbroken returns the ranges of indices over which ok holds.
func unbroken(n int, ok func(int) bool) [][2]int {
	var ranges [][2]int
	for i := 0; i < n; i++ {
		start := i
		for i < n && ok(i) {
			i++
		}
		if i > start {
			ranges = append(ranges, [2]int{start, i})
		}
	}
	return ranges
}

func (t trace) pieces() [][]sheet.Point {
	var pieces [][]sheet.Point
	for _, r := range unbroken(len(t.points), func(i int) bool { return placed(t.points[i]) }) {
		pieces = append(pieces, t.points[r[0]:r[1]])
	}
	return pieces
}

func (t trace) bounded(i int) bool { return placed(t.lower[i]) && placed(t.upper[i]) }

func (t trace) areas() [][]sheet.Point {
	switch t.style {
	case Area:
		return t.pieces()
	case Points:
		return nil
	}
	var polygons [][]sheet.Point
	for _, r := range unbroken(len(t.lower), t.bounded) {
		back := thinned(t.upper[r[0]:r[1]])
		slices.Reverse(back)
		polygons = append(polygons, append(thinned(t.lower[r[0]:r[1]]), back...))
	}
	return polygons
}

func (t trace) lines() [][]sheet.Point {
	var lines [][]sheet.Point
	switch t.style {
	case NotesOnly:
	case Points:
		for i := range t.lower {
			if t.bounded(i) {
				lines = append(lines, []sheet.Point{t.lower[i], t.upper[i]})
			}
		}
	default:
		for _, piece := range t.pieces() {
			if piece = thinned(piece); t.style == Area {
				piece = append(piece, piece[0])
			}
			lines = append(lines, piece)
		}
	}
	return lines
}

// thinned copies a line, keeping only the ends and extremes of each stretch narrower than a pixel.
func thinned(line []sheet.Point) []sheet.Point {
	const narrow = 0.25
	var out []sheet.Point
	for start := 0; start < len(line); {
		low, high, end := start, start, start+1
		for ; end < len(line) && math.Abs(line[end].X-line[start].X) < narrow; end++ {
			if line[end].Y < line[low].Y {
				low = end
			} else if line[end].Y > line[high].Y {
				high = end
			}
		}
		for _, i := range slices.Compact([]int{start, min(low, high), max(low, high), end - 1}) {
			out = append(out, line[i])
		}
		start = end
	}
	return out
}

func (t trace) paintLines(s *sheet.Sheet, box sheet.Rect) {
	var lines [][]sheet.Point
	for _, line := range t.lines() {
		lines = append(lines, box.ClipLine(line)...)
	}
	pen := sheet.Pen{Color: t.color, Width: 1.3}
	if t.style == Dashed {
		pen.Dashes = []float64{4, 2.5}
	}
	if t.halo {
		pen.Width = 1.1
		s.Stroke(sheet.Pen{Color: white, Width: 2, Dashes: pen.Dashes}, lines...)
	}
	s.Stroke(pen, lines...)
}

// markers returns the marked points, and the points of a line that have no neighbour to join.
func (t trace) markers() []sheet.Point {
	var points []sheet.Point
	for _, piece := range t.pieces() {
		if t.style == Points || t.style == LinePoints || len(piece) == 1 && t.style != NotesOnly {
			points = append(points, piece...)
		}
	}
	return points
}

func (t trace) paintMarkers(s *sheet.Sheet, box sheet.Rect) {
	points := t.markers()
	radius := cmp.Or(t.radius, max(0.9, min(2.3, 25/math.Sqrt(float64(len(points))))))
	// Markers that would hide each other are drawn once, which bounds the size of the file.
	taken := map[[2]int]bool{}
	var discs, halos [][]sheet.Point
	for _, p := range points {
		cell := [2]int{int(2 * p.X / radius), int(2 * p.Y / radius)}
		if len(points) > 20_000 {
			cell = [2]int{int(p.X / radius / 1.4), int(p.Y / radius / 1.4)}
		}
		if box.Contains(p) && !taken[cell] {
			taken[cell], discs = true, append(discs, disc(p, radius))
			if t.halo {
				halos = append(halos, disc(p, radius+0.8))
			}
		}
	}
	s.Fill(white, halos...)
	// One path of many discs takes quadratic time to fill.
	for some := range slices.Chunk(discs, 64) {
		s.Fill(t.color, some...)
	}
}

func disc(centre sheet.Point, radius float64) []sheet.Point {
	polygon := make([]sheet.Point, int(2+6*radius))
	for i := range polygon {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(polygon)))
		polygon[i] = offset(centre, radius*cos, radius*sin)
	}
	return polygon
}

// noteBox returns where note i goes: beside its point, and inside box if it can.
func (t trace) noteBox(i int, box sheet.Rect) sheet.Rect {
	halfWidth, halfHeight := sheet.TextWidth(smallSize, t.notes[i])/2+2, sheet.TextHeight(smallSize, t.notes[i])/2+2.5
	p := t.points[i]
	if t.style != NotesOnly {
		dx, dy := halfWidth+3, halfHeight+2
		if p.X+dx+halfWidth > box.Right {
			dx = -dx
		}
		if p.Y+dy+halfHeight > box.Top {
			dy = -dy
		}
		p = offset(p, dx, dy)
	}
	p.X = max(box.Left+halfWidth+1, min(box.Right-halfWidth-1, p.X))
	p.Y = max(box.Bottom+halfHeight+1, min(box.Top-halfHeight-1, p.Y))
	return around(p, halfWidth, halfHeight)
}

func (t trace) paintNotes(s *sheet.Sheet, box sheet.Rect) {
	for i, note := range t.notes {
		if note == "" || !box.Contains(t.points[i]) {
			continue
		}
		r := t.noteBox(i, box)
		if t.halo {
			s.Fill(translucent(white, 0.85), r.Corners())
		}
		s.Text(note, r.At(0.5, 0.5), sheet.Style{Size: smallSize, Color: t.color, AlignX: 0.5, AlignY: 0.5})
	}
}
