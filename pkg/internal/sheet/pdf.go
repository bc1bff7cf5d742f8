package sheet

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"strconv"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
)

// pdfDevice calls the library under gonum/plot's vgpdf, because vgpdf knows no Greek and stamps each file with the time.
type pdfDevice struct {
	doc    *fpdf.Fpdf
	height float64
	widths map[int]bool // of the images so far
}

func newPDF(page Rect) *pdfDevice {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: page.Width(), Ht: page.Height()}})
	epoch := time.Unix(0, 0).UTC()
	doc.SetCreationDate(epoch)
	doc.SetModificationDate(epoch)
	doc.SetCatalogSort(true)
	doc.AddUTF8FontFromBytes("LiberationSans", "", bytes.Clone(liberationsansregular.TTF)) // fpdf writes into the font.
	doc.AddPage()
	doc.SetFont("LiberationSans", "", 10)
	doc.SetLineJoinStyle("round")
	return &pdfDevice{doc: doc, height: page.Height(), widths: map[int]bool{}}
}

func (d *pdfDevice) opacity(alpha uint8) {
	if now, _ := d.doc.GetAlpha(); now != float64(alpha)/255 {
		d.doc.SetAlpha(float64(alpha)/255, "Normal")
	}
}

func (d *pdfDevice) trace(lines [][]Point, operation string) {
	drawn := false
	for _, line := range lines {
		if len(line) < 2 {
			continue
		}
		drawn = true
		d.doc.MoveTo(line[0].X, d.height-line[0].Y)
		for _, p := range line[1:] {
			d.doc.LineTo(p.X, d.height-p.Y)
		}
		if line[0] == line[len(line)-1] {
			d.doc.ClosePath()
		}
	}
	if drawn {
		d.doc.DrawPath(operation)
	}
}

func (d *pdfDevice) Fill(c color.NRGBA, polygons ...[]Point) {
	d.opacity(c.A)
	d.doc.SetFillColor(int(c.R), int(c.G), int(c.B))
	d.trace(polygons, "F")
}

func (d *pdfDevice) Stroke(pen Pen, lines ...[]Point) {
	d.opacity(pen.Color.A)
	d.doc.SetDrawColor(int(pen.Color.R), int(pen.Color.G), int(pen.Color.B))
	d.doc.SetLineWidth(pen.Width)
	d.doc.SetDashPattern(pen.Dashes, 0)
	d.trace(lines, "D")
}

func (d *pdfDevice) Image(r Rect, img *image.RGBA) {
	// fpdf orders images by width, and those of one width at random. Hidden columns make every width different.
	width := img.Rect.Dx()
	for d.widths[width] {
		width++
	}
	d.widths[width] = true
	padded := image.NewRGBA(image.Rect(0, 0, width, img.Rect.Dy()))
	draw.Draw(padded, padded.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(padded, img.Rect, img, image.Point{}, draw.Src)

	var encoded bytes.Buffer
	d.doc.SetError(png.Encode(&encoded, compact(padded)))
	name, options := strconv.Itoa(width), fpdf.ImageOptions{ImageType: "png"}
	d.opacity(255)
	d.doc.RegisterImageOptionsReader(name, options, &encoded)
	d.doc.ClipRect(r.Left, d.height-r.Top, r.Width(), r.Height(), false)
	d.doc.ImageOptions(name, r.Left, d.height-r.Top, r.Width()*float64(width)/float64(img.Rect.Dx()), r.Height(), false, options, 0, "")
	d.doc.ClipEnd()
}

func (d *pdfDevice) run(text string, at Point, size float64, c color.NRGBA, upwards bool) {
	d.opacity(c.A)
	d.doc.SetTextColor(int(c.R), int(c.G), int(c.B))
	d.doc.SetFontSize(size)
	if upwards {
		d.doc.TransformBegin()
		defer d.doc.TransformEnd()
		d.doc.TransformRotate(90, at.X, d.height-at.Y)
	}
	d.doc.Text(at.X, d.height-at.Y, text)
}

func (d *pdfDevice) Encode(w io.Writer) error { return d.doc.Output(w) }
