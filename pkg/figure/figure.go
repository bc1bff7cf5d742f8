// Package figure draws fields on meshes, errors and charts as PNG, SVG or PDF, on gonum/plot's canvases.
//
// A figure is a plain struct whose zero fields have sensible defaults: [Contour] and [Comparison] for any mesh,
// [Chart], [Chart3D], [Parity], [Histogram], [BoxPlot], [Ridges] and [Heatmap] for numbers, and [Grid] to combine them.
// [Save] and [Encode] draw it. The same figure always gives the same bytes, and drawing changes nothing that it is given.
//
// Labels are Unicode text: Greek letters, superscripts and subscripts (σ₂₂, 10⁻³) work in every format.
package figure

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/internal/atomicfile"
	"github.com/ersatz-lab/ersatz/pkg/internal/sheet"
)

// Figure is anything that this package can draw.
type Figure interface {
	// prepare checks the figure and does the work that is the same at every size.
	prepare() (*drawing, error)
}

// Size is the size of a figure. Text keeps its size in points, so give the size at which it will be printed.
type Size struct {
	// Width and Height are in inches, from 1 to 50. 0 suits the content, and is at most 7 wide except in a Grid.
	Width, Height float64
	// DPI is the pixels per inch of a PNG (default 160), and of images inside an SVG or PDF (default 300).
	DPI int
}

// Lengths, in points.
const (
	inch       = 72
	fullWidth  = 7 * inch
	chartWidth = 5 * inch
	pageMargin = 5
	gap        = 4
	titleSize  = 10
	labelSize  = 9
	smallSize  = 8
)

const maxPixels = 50e6

// drawing is a figure ready to paint.
type drawing struct {
	size Size
	// width is the natural width, and height the natural height at any width.
	width  float64
	height func(width float64) float64
	paint  func(s *sheet.Sheet, r sheet.Rect)
}

// chartHeight is the natural height of a figure with free proportions.
func chartHeight(width float64) float64 { return min(0.85*width, 110+0.35*width) }

// Save writes a figure to a file, whole or not at all. The extension .png, .svg or .pdf gives the format.
func Save(path string, f Figure) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		return Encode(w, f, strings.TrimPrefix(filepath.Ext(path), "."))
	})
}

// Encode writes a figure as "png", "svg" or "pdf". It writes nothing if the figure is invalid.
func Encode(w io.Writer, f Figure, format string) error {
	d, err := prepare(f)
	if err != nil {
		return err
	}
	format = strings.ToLower(format)
	for _, side := range []float64{d.size.Width, d.size.Height} {
		if side != 0 && !(side >= 1 && side <= 50) {
			return fmt.Errorf("a figure's sides are 1 to 50 inches, not %g", side)
		}
	}
	width := cmp.Or(d.size.Width*inch, d.width+2*pageMargin)
	height := cmp.Or(d.size.Height*inch, d.height(width-2*pageMargin)+2*pageMargin)
	dpi := 300.0
	if format == "png" {
		dpi = 160
	}
	dpi = cmp.Or(float64(d.size.DPI), dpi)
	if dpi < 10 || width*height*dpi*dpi/inch/inch > maxPixels {
		return fmt.Errorf("%.3g x %.3g inches at %g DPI is outside the limits: at least 10 DPI, at most %g million pixels",
			width/inch, height/inch, dpi, maxPixels/1e6)
	}
	s, err := sheet.New(format, width, height, dpi)
	if err != nil {
		return err
	}
	d.paint(s, s.Page.Inset(pageMargin, pageMargin, pageMargin, pageMargin))
	return s.Encode(w)
}

func prepare(f Figure) (*drawing, error) {
	if v := reflect.ValueOf(f); f == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return nil, errors.New("the figure is nil")
	}
	return f.prepare()
}

// headed puts a title above a drawing.
func headed(title string, d *drawing) *drawing {
	if title == "" {
		return d
	}
	const size = titleSize + 1
	room := sheet.TextHeight(size, title) + 2.5*gap
	return &drawing{d.size, d.width, func(width float64) float64 { return d.height(width) + room },
		func(s *sheet.Sheet, r sheet.Rect) {
			s.Text(title, r.At(0.5, 1), sheet.Style{Size: size, Color: black, AlignX: 0.5, AlignY: 1, MaxWidth: r.Width()})
			d.paint(s, r.Inset(0, 0, 0, room))
		}}
}
