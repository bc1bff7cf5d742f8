package sheet

import (
	"image/color"
	"slices"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// Proportions of text, in units of its size.
const (
	capHeight   = 0.7
	lineSpacing = 1.2
	scriptSize  = 0.72
)

// Style is the look and placing of text.
type Style struct {
	Size  float64
	Color color.NRGBA
	// AlignX and AlignY are the fractions of the text's box that lie before and below the given point.
	AlignX, AlignY float64
	// Upwards turns the text a quarter turn anticlockwise.
	Upwards bool
	// MaxWidth, if positive, shrinks text that is wider.
	MaxWidth float64
}

var typeface = sync.OnceValue(func() *sfnt.Font {
	parsed, err := sfnt.Parse(liberationsansregular.TTF)
	if err != nil {
		panic(err) // The font is compiled in.
	}
	return parsed
})

func face(size float64) font.Face {
	return font.Face{Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: vg.Length(size)}, Face: typeface()}
}

// span is text on one baseline.
type span struct {
	text       string
	size, rise float64
}

func (s span) width() float64 {
	f := face(s.size)
	return float64(f.Width(s.text))
}

var (
	onBaseline   = []rune("0123456789+−()")
	superscripts = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾")
	subscripts   = []rune("₀₁₂₃₄₅₆₇₈₉₊₋₍₎")
)

// Superscript raises the digits and signs of text.
func Superscript(text string) string {
	return strings.Map(func(r rune) rune {
		if i := slices.Index(onBaseline, r); i >= 0 {
			return superscripts[i]
		}
		return r
	}, strings.ReplaceAll(text, "-", "−"))
}

// spans sets superscripts and subscripts from ordinary characters, since fonts hold only some of them.
// A character that the font lacks becomes a box.
func spans(line string, size float64) []span {
	var out []span
	var buffer sfnt.Buffer
	for _, r := range line {
		next := span{size: size}
		if i := slices.Index(superscripts, r); i >= 0 {
			r, next = onBaseline[i], span{size: scriptSize * size, rise: 0.38 * size}
		} else if i := slices.Index(subscripts, r); i >= 0 {
			r, next = onBaseline[i], span{size: scriptSize * size, rise: -0.16 * size}
		} else if unicode.IsSpace(r) {
			r = ' '
		} else if glyph, _ := typeface().GlyphIndex(&buffer, r); glyph == 0 || unicode.IsControl(r) {
			r = '□'
		}
		if len(out) == 0 || out[len(out)-1].rise != next.rise {
			out = append(out, next)
		}
		out[len(out)-1].text += string(r)
	}
	return out
}

// TextWidth returns the width of the widest line of the texts.
func TextWidth(size float64, texts ...string) float64 {
	widest := 0.0
	for _, text := range texts {
		for line := range strings.SplitSeq(text, "\n") {
			width := 0.0
			for _, s := range spans(line, size) {
				width += s.width()
			}
			widest = max(widest, width)
		}
	}
	return widest
}

// TextHeight returns the distance from the last baseline to the top of the first line's capitals.
func TextHeight(size float64, text string) float64 {
	return size * (capHeight + lineSpacing*float64(strings.Count(text, "\n")))
}

// Text writes one or more lines.
func (s *Sheet) Text(text string, at Point, style Style) {
	size := style.Size
	if style.MaxWidth > 0 {
		size *= min(1, style.MaxWidth/TextWidth(size, text))
	}
	y := (1-style.AlignY)*TextHeight(size, text) - capHeight*size
	for line := range strings.SplitSeq(text, "\n") {
		x := -style.AlignX * TextWidth(size, line)
		for _, part := range spans(line, size) {
			start := Point{at.X + x, at.Y + y + part.rise}
			if style.Upwards {
				start = Point{at.X - y - part.rise, at.Y + x}
			}
			s.run(part.text, start, part.size, style.Color, style.Upwards)
			x += part.width()
		}
		y -= lineSpacing * size
	}
}
