package figure

import (
	"image/color"
	"math"

	"github.com/lucasb-eyer/go-colorful"
)

// ColorMap is a sequence of colours for numbers. All but the rainbow are curves in the Oklab colour space.
type ColorMap int

const (
	// Sequential runs from violet through green to yellow, evenly in lightness. It survives printing in grey.
	Sequential ColorMap = iota
	// Diverging runs from blue through near white to red. Its automatic range is symmetric about zero.
	Diverging
	// Rainbow runs from blue to red as finite element programs do.
	Rainbow
	// Cyclic ends where it starts, for angles.
	Cyclic
)

var (
	black     = color.NRGBA{20, 20, 20, 255}
	grey      = color.NRGBA{105, 105, 105, 255}
	missing   = color.NRGBA{175, 175, 175, 255}
	faintGrey = color.NRGBA{228, 228, 228, 255}
	white     = color.NRGBA{255, 255, 255, 255}
)

func opaque(c colorful.Color) color.NRGBA {
	r, g, b := c.Clamped().RGB255()
	return color.NRGBA{r, g, b, 255}
}

func oklch(lightness, chroma, hue float64) color.NRGBA {
	return opaque(colorful.OkLch(lightness, chroma, hue))
}

// at returns the colour a fraction t along the map.
func (m ColorMap) at(t float64) color.NRGBA {
	switch m {
	case Diverging:
		away, hue := math.Abs(2*t-1), 255.0
		if t > 0.5 {
			hue = 28
		}
		return oklch(0.97-0.52*away, 0.15*math.Sin(away*math.Pi/2), hue)
	case Rainbow:
		return opaque(colorful.Hsv(240*(1-t), 1, 0.9))
	case Cyclic:
		return oklch(0.7+0.12*math.Sin(2*math.Pi*t), 0.125, 360*t+10)
	default:
		return oklch(0.3+0.62*t, 0.095+0.26*(t-0.4)*(t-0.4), 312-210*t)
	}
}

// band returns the colour of band i of n.
func (m ColorMap) band(i, n int) color.NRGBA {
	middle := (float64(i) + 0.5) / float64(n)
	switch {
	case n <= 2 || m == Cyclic:
		return m.at(middle)
	case m == Diverging && n%2 == 0:
		// The two central bands are nearly alike, or the sign of a negligible error would look like a pattern.
		inner := 0.35 / float64(n)
		return m.at(0.5 + (middle-0.5-math.Copysign(inner, middle-0.5))/(1-2*inner-1/float64(n)))
	}
	return m.at(float64(i) / float64(n-1))
}

// beyond returns the colours of values below and above the range.
func (m ColorMap) beyond() (under, over color.NRGBA) {
	switch m {
	case Diverging, Rainbow:
		return oklch(0.25, 0.1, 265), oklch(0.32, 0.12, 25)
	default:
		return oklch(0.15, 0.02, 300), oklch(0.63, 0.22, 30)
	}
}

// Color returns the colour that the i-th series or category has by default, counting from 0.
func Color(i int) color.Color { return seriesColor(i) }

// seriesColor varies lightness as well as hue, for readers who confuse red and green.
func seriesColor(i int) color.NRGBA {
	first := [...][3]float64{{0.52, 0.14, 250}, {0.7, 0.17, 55}, {0.64, 0.13, 165}, {0.5, 0.19, 20}, {0.62, 0.16, 315}, {0.76, 0.11, 225}}
	if i >= 0 && i < len(first) {
		return oklch(first[i][0], first[i][1], first[i][2])
	}
	const goldenAngle = 137.5
	return oklch(0.48+0.24*float64(i&1), 0.11, goldenAngle*float64(i))
}

func translucent(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(float64(c.A) * opacity)
	return c
}

// inkOn returns a colour of text that can be read on a background.
func inkOn(background color.NRGBA) color.NRGBA {
	if color.GrayModel.Convert(background).(color.Gray).Y < 125 {
		return white
	}
	return black
}
