package sheet

import (
	"image"
	"image/color"
	"io"
	"math"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// paths fills and strokes on a gonum/plot canvas.
type paths struct{ canvas vg.Canvas }

func (d paths) Fill(c color.NRGBA, polygons ...[]Point) {
	if path := toPath(polygons, true); len(path) > 0 {
		d.canvas.SetColor(c)
		d.canvas.Fill(path)
	}
}

func (d paths) Stroke(pen Pen, lines ...[]Point) {
	path := toPath(lines, false)
	if len(path) == 0 {
		return
	}
	dashes := make([]vg.Length, len(pen.Dashes))
	for i, length := range pen.Dashes {
		dashes[i] = vg.Length(length)
	}
	d.canvas.SetColor(pen.Color)
	d.canvas.SetLineWidth(vg.Length(pen.Width))
	d.canvas.SetLineDash(dashes, 0)
	d.canvas.Stroke(path)
}

func toPath(lines [][]Point, closed bool) vg.Path {
	var path vg.Path
	for _, line := range lines {
		if len(line) < 2 {
			continue
		}
		path.Move(line[0].vg())
		for _, p := range line[1:] {
			path.Line(p.vg())
		}
		if closed || line[0] == line[len(line)-1] {
			path.Close()
		}
	}
	return path
}

type svgDevice struct {
	paths
	svg *vgsvg.Canvas
}

func newSVG(page Rect) svgDevice {
	canvas := vgsvg.New(vg.Length(page.Width()), vg.Length(page.Height()))
	return svgDevice{paths{canvas}, canvas}
}

func (d svgDevice) Image(r Rect, img *image.RGBA) { d.svg.DrawImage(r.vg(), compact(img)) }

func (d svgDevice) run(text string, at Point, size float64, c color.NRGBA, upwards bool) {
	d.svg.SetColor(c)
	if upwards {
		d.svg.Push()
		defer d.svg.Pop()
		d.svg.Rotate(math.Pi / 2)
		at = Point{at.Y, -at.X}
	}
	d.svg.FillString(face(size), at.vg(), text)
}

// svgRepairs gives vgsvg's text fallback fonts of the same widths and keeps its spaces, and gives its images their true type.
// Each pattern holds a quotation mark, which is escaped in users' text.
var svgRepairs = strings.NewReplacer(
	`style="font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;`,
	`xml:space="preserve" style="font-family:Liberation Sans,Arial,Helvetica,sans-serif;`,
	`"data:image/jpg;`, `"data:image/png;`,
	`<g transform="scale(1, -1) `, `<g stroke-linejoin="round" transform="scale(1, -1) `,
)

func (d svgDevice) Encode(w io.Writer) error {
	var document strings.Builder
	if _, err := d.svg.WriteTo(&document); err != nil {
		return err
	}
	_, err := io.WriteString(w, svgRepairs.Replace(document.String()))
	return err
}
