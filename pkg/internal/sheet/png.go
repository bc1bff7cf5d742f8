package sheet

import (
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"

	"git.sr.ht/~sbinet/gg"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

type pngDevice struct {
	paths
	img        *image.RGBA
	resolution float64
}

func newPNG(width, height, dpi int) pngDevice {
	// Left to itself, vgimg makes the image twice.
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	context := gg.NewContextForRGBA(img)
	context.SetLineCapButt()
	context.InvertY()
	return pngDevice{paths{vgimg.NewWith(vgimg.UseImageWithContext(img, context), vgimg.UseDPI(dpi))}, img, float64(dpi) / 72}
}

func (d pngDevice) Image(r Rect, img *image.RGBA) {
	corner := image.Pt(int(math.Round(r.Left*d.resolution)), d.img.Rect.Dy()-int(math.Round(r.Top*d.resolution)))
	draw.Draw(d.img, img.Rect.Add(corner), img, image.Point{}, draw.Src)
}

// run fills the outlines of the glyphs, which is sharper and quicker than vgimg's resampled bitmaps.
func (d pngDevice) run(text string, at Point, size float64, c color.NRGBA, upwards bool) {
	if upwards {
		at.X = math.Round(at.X*d.resolution) / d.resolution
	} else {
		at.Y = math.Round(at.Y*d.resolution) / d.resolution
	}
	font := typeface()
	em := fixed.Int26_6(font.UnitsPerEm())
	var advance fixed.Int26_6
	place := func(p fixed.Point26_6) vg.Point {
		x, y := float64(advance+p.X)*size/float64(em), -float64(p.Y)*size/float64(em)
		if upwards {
			x, y = -y, x
		}
		return Point{at.X + x, at.Y + y}.vg()
	}
	var path vg.Path
	var buffer sfnt.Buffer
	var previous sfnt.GlyphIndex
	// The font is compiled in and spans keeps to its characters, so these look-ups fail only for pairs with no kerning.
	for _, r := range text {
		glyph, _ := font.GlyphIndex(&buffer, r)
		kerning, _ := font.Kern(&buffer, previous, glyph, em, xfont.HintingNone)
		advance, previous = advance+kerning, glyph
		segments, _ := font.LoadGlyph(&buffer, glyph, em, nil)
		for _, segment := range segments {
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(place(segment.Args[0]))
			case sfnt.SegmentOpLineTo:
				path.Line(place(segment.Args[0]))
			default: // TrueType curves are quadratic.
				path.QuadTo(place(segment.Args[0]), place(segment.Args[1]))
			}
		}
		width, _ := font.GlyphAdvance(&buffer, glyph, em, xfont.HintingNone)
		advance += width
	}
	d.canvas.SetColor(c)
	d.canvas.Fill(path)
}

func (d pngDevice) Encode(w io.Writer) error { return png.Encode(w, compact(d.img)) }
