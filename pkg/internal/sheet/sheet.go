// Package sheet draws polygons, lines, text and images on a page and encodes it as PNG, SVG or PDF.
//
// Lengths are in points, with the origin at the lower left corner. The same drawing always gives the same bytes.
package sheet

import (
	"fmt"
	"image"
	"image/color"
	"io"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Point is a place on the page.
type Point struct{ X, Y float64 }

// Rect is a part of the page.
type Rect struct{ Left, Bottom, Right, Top float64 }

// Width returns the horizontal size.
func (r Rect) Width() float64 { return r.Right - r.Left }

// Height returns the vertical size.
func (r Rect) Height() float64 { return r.Top - r.Bottom }

// At returns the point at fractions x and y of the rectangle.
func (r Rect) At(x, y float64) Point { return Point{r.Left + x*r.Width(), r.Bottom + y*r.Height()} }

// Inset moves each side inwards.
func (r Rect) Inset(left, bottom, right, top float64) Rect {
	return Rect{r.Left + left, r.Bottom + bottom, r.Right - right, r.Top - top}
}

// Fit returns the largest centred rectangle inside r whose height over width is aspect.
func (r Rect) Fit(aspect float64) Rect {
	dx, dy := max(0, r.Width()-r.Height()/aspect)/2, max(0, r.Height()-r.Width()*aspect)/2
	return r.Inset(dx, dy, dx, dy)
}

// Contains reports whether p is inside r or, to rounding, on its border.
func (r Rect) Contains(p Point) bool {
	const slack = 1e-6
	return p.X >= r.Left-slack && p.X <= r.Right+slack && p.Y >= r.Bottom-slack && p.Y <= r.Top+slack
}

// Corners returns the rectangle as a closed line.
func (r Rect) Corners() []Point {
	return []Point{r.At(0, 0), r.At(1, 0), r.At(1, 1), r.At(0, 1), r.At(0, 0)}
}

// ClipLine returns the pieces of a line that lie inside r.
func (r Rect) ClipLine(line []Point) [][]Point {
	var pieces [][]Point
	for _, piece := range r.clipper().ClipLinesXY(toVG(line)) {
		pieces = append(pieces, fromVG(piece))
	}
	return pieces
}

// ClipPolygon returns the part of a polygon that lies inside r.
func (r Rect) ClipPolygon(polygon []Point) []Point {
	return fromVG(r.clipper().ClipPolygonXY(toVG(polygon)))
}

func (r Rect) clipper() *draw.Canvas { return &draw.Canvas{Rectangle: r.vg()} }

func (r Rect) vg() vg.Rectangle { return vg.Rectangle{Min: r.At(0, 0).vg(), Max: r.At(1, 1).vg()} }

func (p Point) vg() vg.Point { return vg.Point{X: vg.Length(p.X), Y: vg.Length(p.Y)} }

func toVG(points []Point) []vg.Point {
	out := make([]vg.Point, len(points))
	for i, p := range points {
		out[i] = p.vg()
	}
	return out
}

func fromVG(points []vg.Point) []Point {
	out := make([]Point, len(points))
	for i, p := range points {
		out[i] = Point{float64(p.X), float64(p.Y)}
	}
	return out
}

// Pen is the look of a line.
type Pen struct {
	Color  color.NRGBA
	Width  float64
	Dashes []float64
}

// device is a file format.
type device interface {
	// Fill paints the inside of polygons by the non-zero winding rule.
	Fill(c color.NRGBA, polygons ...[]Point)
	// Stroke draws lines.
	Stroke(pen Pen, lines ...[]Point)
	// Image places an opaque image whose rectangle and size came from Sheet.Pixels.
	Image(r Rect, img *image.RGBA)
	// Encode writes the page. Nothing can be drawn afterwards.
	Encode(w io.Writer) error
	// run writes text of one size from the start of its baseline, to the right or upwards.
	run(text string, at Point, size float64, c color.NRGBA, upwards bool)
}

// Sheet is a page being drawn.
type Sheet struct {
	device
	// Page is the whole sheet.
	Page Rect
	// Vector is true for formats that keep lines as lines.
	Vector bool
	// Resolution is the number of pixels per point of images.
	Resolution float64
}

// New returns a white sheet for the format "png", "svg" or "pdf".
func New(format string, width, height, dpi float64) (*Sheet, error) {
	s := &Sheet{Page: Rect{0, 0, width, height}, Vector: format != "png", Resolution: math.Round(dpi) / 72}
	switch format {
	case "png":
		page, columns, rows := s.Pixels(s.Page)
		s.Page, s.device = page, newPNG(columns, rows, int(math.Round(dpi)))
		return s, nil
	case "svg":
		s.device = newSVG(s.Page)
	case "pdf":
		s.device = newPDF(s.Page)
	default:
		return nil, fmt.Errorf("the format %q is not png, svg or pdf", format)
	}
	s.Fill(color.NRGBA{255, 255, 255, 255}, s.Page.Corners())
	return s, nil
}

// Pixels moves the sides of r to the nearest borders between pixels and returns the size of an image that fills it.
func (s *Sheet) Pixels(r Rect) (snapped Rect, width, height int) {
	k := s.Resolution
	left, bottom := math.Round(r.Left*k), math.Round(r.Bottom*k)
	right, top := max(left+1, math.Round(r.Right*k)), max(bottom+1, math.Round(r.Top*k))
	return Rect{left / k, bottom / k, right / k, top / k}, int(right - left), int(top - bottom)
}
