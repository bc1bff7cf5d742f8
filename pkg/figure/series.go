package figure

import (
	"fmt"
	"image/color"
	"math"

	"github.com/ersatz-lab/ersatz/pkg/internal/sheet"
)

// Style is how a series is drawn.
type Style int

// The styles.
const (
	Line Style = iota
	Dashed
	Points
	LinePoints
	// Area outlines a polygon and tints its inside.
	Area
	// NotesOnly draws nothing but the notes, centred on their points.
	NotesOnly
)

// Series is a sequence of points in a chart or over a mesh. NaN breaks its line.
type Series struct {
	// Label puts the series in the legend.
	Label string
	// X defaults to 0, 1, 2 and so on. Z, which only three-dimensional figures use, defaults to 0.
	X, Y, Z []float64
	// Lower and Upper, if given, bound Y: by a band, or by bars in the style Points.
	Lower, Upper []float64
	// Notes, if given, are written beside the points, one each.
	Notes []string
	// Style defaults to Line.
	Style Style
	// Color defaults to the next of [Color] in a chart, and to black over a mesh or heat map.
	Color color.Color
}

// Arc returns an arc of the circle about (x, y), between two angles in degrees anticlockwise from the x axis.
func Arc(x, y, radius, from, to float64) Series {
	const steps = 120
	var arc Series
	for i := range steps + 1 {
		sin, cos := math.Sincos((from + (to-from)*float64(i)/steps) * math.Pi / 180)
		arc.X, arc.Y = append(arc.X, x+radius*cos), append(arc.Y, y+radius*sin)
	}
	return arc
}

// completed checks series and returns copies in which X and Color are set.
func completed(series []Series, defaultColor func(int) color.NRGBA) ([]Series, error) {
	out := make([]Series, len(series))
	for i, s := range series {
		name := fmt.Sprintf("series %d", i+1)
		if s.Label != "" {
			name = fmt.Sprintf("series %q", s.Label)
		}
		for j, n := range []int{len(s.X), len(s.Z), len(s.Lower), len(s.Upper), len(s.Notes)} {
			if n != 0 && n != len(s.Y) {
				return nil, fmt.Errorf("%s has %d values of Y but %d of %s", name, len(s.Y), n, []string{"X", "Z", "Lower", "Upper", "Notes"}[j])
			}
		}
		if len(s.Lower) != len(s.Upper) {
			return nil, fmt.Errorf("%s needs both Lower and Upper, or neither", name)
		}
		if s.Style < Line || s.Style > NotesOnly {
			return nil, fmt.Errorf("%s has the unknown style %d", name, s.Style)
		}
		if len(s.X) == 0 {
			s.X = make([]float64, len(s.Y))
			for j := range s.X {
				s.X[j] = float64(j)
			}
		}
		if s.Color == nil {
			s.Color = defaultColor(i)
		}
		out[i] = s
	}
	return out, nil
}

func alwaysBlack(int) color.NRGBA { return black }

func (s Series) point(i int) [3]float64 {
	if len(s.Z) == 0 {
		return [3]float64{s.X[i], s.Y[i]}
	}
	return [3]float64{s.X[i], s.Y[i], s.Z[i]}
}

// trace is a series placed on the page.
type trace struct {
	label                string
	style                Style
	color                color.NRGBA
	points, lower, upper []sheet.Point
	notes                []string
	// radius is that of the markers. 0 suits it to their number.
	radius float64
	// halo edges the trace in white, so that it shows on any colour.
	halo bool
}

func (s Series) trace(place func([3]float64) sheet.Point) trace {
	t := trace{label: s.Label, style: s.Style, color: color.NRGBAModel.Convert(s.Color).(color.NRGBA), notes: s.Notes}
	t.points = make([]sheet.Point, len(s.Y))
	for i := range s.Y {
		t.points[i] = place(s.point(i))
	}
	for i := range s.Lower {
		lower, upper := s.point(i), s.point(i)
		lower[1], upper[1] = s.Lower[i], s.Upper[i]
		t.lower, t.upper = append(t.lower, place(lower)), append(t.upper, place(upper))
	}
	return t
}
