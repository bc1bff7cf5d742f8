package figure

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"sort"

	"github.com/ersatz-lab/ersatz/pkg/internal/sheet"
)

// Heatmap colours a table in equal cells, with its first row at the bottom.
// With categories in its Scale it also draws the boundary between them.
type Heatmap struct {
	Title string
	// Values[row][column] are the cells.
	Values [][]float64
	// Columns and Rows say what the cells stand for.
	Columns, Rows GridAxis
	Scale         Scale
	// Digits, if not 0, writes each value in its cell with so many significant digits.
	Digits int
	// Notes[row][column], if given, are written in the cells instead.
	Notes [][]string
	// Overlays are placed by the Values of Columns and Rows. Series in the style NotesOnly label regions.
	Overlays []Series
	// SquareCells keeps the cells square.
	SquareCells bool
	Size        Size
}

// GridAxis describes the columns or the rows of a [Heatmap].
type GridAxis struct {
	Label string
	// Values ascend, one for each cell, and need not be evenly spaced. They default to 0, 1, 2 and so on.
	Values []float64
	// Names, if given, label the cells in place of the values.
	Names []string
	// Log places overlays between two cells by ratio, as suits 10, 20, 50, 100.
	Log bool
}

// maxDrawnCells is the most cells that are drawn one by one. More make an image, with no text in it.
const maxDrawnCells = 2500

// ruler checks the axis, fills in its values, and returns a ruler on which cell i stands at i.
func (a *GridAxis) ruler(what string, n int) (ruler, error) {
	if a.Values == nil {
		a.Values, a.Log = make([]float64, n), false
		for i := range a.Values {
			a.Values[i] = float64(i)
		}
	}
	if len(a.Values) != n || a.Names != nil && len(a.Names) != n {
		return ruler{}, fmt.Errorf("the heat map has %d %s, so their values and names must be %d each", n, what, n)
	}
	for i, v := range a.Values {
		if !finite(v) || i > 0 && v <= a.Values[i-1] || a.Log && v <= 0 {
			return ruler{}, fmt.Errorf("the values of the %s must ascend, and be positive if Log is set; %g is not", what, v)
		}
	}
	r := categories(a.Label, a.Names)
	r.hi = float64(n) - 0.5
	if a.Names == nil {
		r.fixed = labelled(a.Values)
		if n > 16 {
			r.fixed = ruler{lo: a.Values[0], hi: a.Values[n-1], log: a.Log}.roundTicks(7)
		}
		for i := range r.fixed {
			r.fixed[i].value = a.index(r.fixed[i].value)
		}
	}
	return r, nil
}

// index returns the place of v among the cells.
func (a *GridAxis) index(v float64) float64 {
	if len(a.Values) == 1 {
		return v - a.Values[0]
	}
	i := max(0, min(len(a.Values)-2, sort.SearchFloat64s(a.Values, v)-1))
	return float64(i) + ruler{lo: a.Values[i], hi: a.Values[i+1], log: a.Log}.fraction(v)
}

func (h Heatmap) prepare() (*drawing, error) {
	if len(h.Values) == 0 || len(h.Values[0]) == 0 {
		return nil, errors.New("the heat map has no values")
	}
	rows, columns := len(h.Values), len(h.Values[0])
	for i, row := range h.Values {
		if len(row) != columns {
			return nil, fmt.Errorf("row %d of the heat map has %d values; expected %d like the first", i+1, len(row), columns)
		}
		if h.Notes != nil && (len(h.Notes) != rows || len(h.Notes[i]) != columns) {
			return nil, fmt.Errorf("the heat map needs %d x %d notes, like its values", rows, columns)
		}
	}
	x, errX := h.Columns.ruler("columns", columns)
	y, errY := h.Rows.ruler("rows", rows)
	k, errKey := h.Scale.key(extentOf(h.Values...), smoothBands)
	overlays, errOverlays := completed(h.Overlays, alwaysBlack)
	if err := cmp.Or(errX, errY, errKey, errOverlays); err != nil {
		return nil, err
	}
	unplaced := frame{title: h.Title, x: x, y: y}
	if h.SquareCells {
		unplaced.aspect = float64(rows) / float64(columns)
	}
	height := func(width float64) float64 { return unplaced.height(width - k.barRoom() + gap) }
	return withLegend(overlays, &drawing{h.Size, chartWidth + 30, height, func(s *sheet.Sheet, r sheet.Rect) {
		f := unplaced.fit(r.Inset(0, 0, k.barRoom()-gap, 0))
		paintCells(s, f.box, h.Values, k.Color)
		small := rows*columns <= maxDrawnCells
		if small && k.categories != nil {
			h.paintBoundary(s, f)
		}
		traces := make([]trace, len(overlays))
		for i, overlay := range overlays {
			traces[i] = overlay.trace(func(p [3]float64) sheet.Point { return f.at(h.Columns.index(p[0]), h.Rows.index(p[1])) })
			traces[i].halo = true
		}
		paintShapes(s, f.box, traces)
		if small {
			h.paintNotes(s, f, k)
		}
		for _, t := range traces {
			t.paintNotes(s, f.box)
		}
		f.paint(s)
		k.paintBar(s, f.box)
	}}), nil
}

// paintCells fills a box with a table, first row at the bottom.
func paintCells(s *sheet.Sheet, box sheet.Rect, values [][]float64, colorOf func(float64) color.NRGBA) {
	rows, columns := len(values), len(values[0])
	if s.Vector && rows*columns <= maxDrawnCells {
		for i, row := range values {
			for j, v := range row {
				// Each cell runs on under its neighbours, which leaves no seam.
				from, to := box.At(float64(j)/float64(columns), float64(i)/float64(rows)), box.At(float64(j+1)/float64(columns), float64(i+1)/float64(rows))
				s.Fill(colorOf(v), sheet.Rect{Left: from.X, Bottom: from.Y, Right: min(box.Right, to.X+1), Top: min(box.Top, to.Y+1)}.Corners())
			}
		}
		return
	}
	box, width, height := s.Pixels(box)
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		row := values[(2*(height-y)-1)*rows/(2*height)]
		shade, column := color.RGBA{}, -1
		for x := range width {
			if here := (2*x + 1) * columns / (2 * width); here != column {
				shade, column = color.RGBA(colorOf(row[here])), here
			}
			img.SetRGBA(x, y, shade)
		}
	}
	s.Image(box, img)
}

// paintNotes writes in the cells, in one size that fits them all, unless that is too small to read.
func (h Heatmap) paintNotes(s *sheet.Sheet, f *frame, k *key) {
	width, height := f.box.Width()/float64(len(h.Values[0])), f.box.Height()/float64(len(h.Values))
	note := func(i, j int) string {
		if h.Notes != nil {
			return h.Notes[i][j]
		} else if h.Digits > 0 && finite(h.Values[i][j]) {
			return short(h.Values[i][j], min(17, h.Digits))
		}
		return ""
	}
	size := float64(smallSize - 1)
	for i, row := range h.Values {
		for j := range row {
			size = min(size, (width-3)/sheet.TextWidth(1, note(i, j)), (height-1)/sheet.TextHeight(1.2, note(i, j)))
		}
	}
	for i, row := range h.Values {
		for j, v := range row {
			if text, centre := note(i, j), f.at(float64(j), float64(i)); size >= 3 && text != "" {
				if len(h.Overlays) > 0 {
					s.Fill(k.Color(v), around(centre, sheet.TextWidth(size, text)/2, sheet.TextHeight(size, text)/2+1).Corners())
				}
				s.Text(text, centre, sheet.Style{Size: size, Color: inkOn(k.Color(v)), AlignX: 0.5, AlignY: 0.5})
			}
		}
	}
}

// paintBoundary draws the sides between cells of different categories.
func (h Heatmap) paintBoundary(s *sheet.Sheet, f *frame) {
	var sides [][]sheet.Point
	for i, row := range h.Values {
		for j, v := range row {
			x, y := float64(j)-0.5, float64(i)-0.5
			if j > 0 && math.Abs(v-row[j-1]) > 0.5 {
				sides = append(sides, []sheet.Point{offset(f.at(x, y), 0, -0.5), offset(f.at(x, y+1), 0, 0.5)})
			}
			if i > 0 && math.Abs(v-h.Values[i-1][j]) > 0.5 {
				sides = append(sides, []sheet.Point{f.at(x, y), f.at(x+1, y)})
			}
		}
	}
	s.Stroke(sheet.Pen{Color: black, Width: 1.2}, sides...)
}
