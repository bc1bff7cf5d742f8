package figure

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/sheet"
)

// Ridges draws the distribution of each group on a row of its own, first at the top, each scaled to the same height.
// A dot marks the median and a bar the first to the ninth decile. Beside each row is the number of values drawn,
// and the number given if some were NaN or otherwise had no place on the axis.
type Ridges struct {
	Title string
	// Category says what the groups' labels are.
	Category string
	// Counted follows each count, for example "seeds". It defaults to "values".
	Counted string
	// X is the axis of the values. On a log axis the density is that of their logarithm.
	X      Axis
	Groups []Group
	Size   Size
}

func (g Ridges) prepare() (*drawing, error) {
	labels, sorted, data, err := samples(g.Groups, g.X.Log)
	if err != nil {
		return nil, err
	}
	x, err := g.X.ruler(data, 1.5*chartMargin)
	if err != nil {
		return nil, err
	}
	slices.Reverse(labels)
	unplaced := frame{title: g.Title, x: x, y: categories(g.Category, labels)}
	unplaced.y.lo, unplaced.y.hi = -0.35, float64(len(labels))
	counts := make([]string, len(sorted))
	for i, values := range sorted {
		if counts[i] = strconv.Itoa(len(values)); len(values) < len(g.Groups[i].Values) {
			counts[i] += " of " + strconv.Itoa(len(g.Groups[i].Values))
		}
		counts[i] += " " + cmp.Or(g.Counted, "values")
	}
	height := func(float64) float64 { return 55 + titleRoom(g.Title) + 23*float64(max(3, len(sorted))) }
	return &drawing{g.Size, chartWidth + 30, height, func(s *sheet.Sheet, r sheet.Rect) {
		f := unplaced.fit(r.Inset(0, 0, sheet.TextWidth(smallSize-1, counts...), 0))
		f.paintGrid(s, true)
		for i, values := range sorted {
			y := float64(len(sorted) - 1 - i)
			s.Text(counts[i], offset(f.horizontal(y)[1], gap, 0), sheet.Style{Size: smallSize - 1, Color: grey, AlignY: 0.5})
			if len(values) > 0 {
				paintRidge(s, f, y, values)
			}
		}
		f.paint(s)
	}}, nil
}

func paintRidge(s *sheet.Sheet, f *frame, y float64, sorted []float64) {
	places := make([]float64, len(sorted))
	for i, v := range sorted {
		places[i] = f.x.fraction(v)
	}
	heights := density(places)
	peak, shade := slices.Max(heights), seriesColor(0)
	// The curve stops only where there is nothing, so that a single outlier still shows.
	for _, r := range unbroken(len(heights), func(i int) bool { return heights[i] > 0 }) {
		curve := []sheet.Point{f.at(f.x.value(float64(r[0])/densitySteps), y)}
		for i := r[0]; i < r[1]; i++ {
			curve = append(curve, f.at(f.x.value(float64(i)/densitySteps), y+0.85*heights[i]/peak))
		}
		curve = append(curve, f.at(f.x.value(float64(r[1]-1)/densitySteps), y))
		s.Fill(translucent(shade, 0.35), curve)
		s.Stroke(sheet.Pen{Color: shade, Width: 0.8}, curve)
	}
	paintTraces(s, f.box, []trace{
		{color: black, points: []sheet.Point{f.at(arith.Quantile(sorted, 0.1), y), f.at(arith.Quantile(sorted, 0.9), y)}},
		{color: black, style: Points, points: []sheet.Point{f.at(arith.Quantile(sorted, 0.5), y)}},
	})
}

const densitySteps = 400

// density returns a Gaussian kernel estimate, up to a factor, at even steps from 0 to 1.
// The bandwidth is Silverman's, but at most 1.5% of the axis, because his rule would smear two distant modes.
func density(sorted []float64) []float64 {
	spread := 0.0
	if len(sorted) > 1 {
		spread = min(stat.StdDev(sorted, nil), (arith.Quantile(sorted, 0.75)-arith.Quantile(sorted, 0.25))/1.34)
	}
	width := densitySteps * max(0.003, min(0.015, 0.9*spread*math.Pow(float64(len(sorted)), -0.2)))
	heights := make([]float64, densitySteps+1)
	for _, place := range sorted {
		centre := densitySteps * max(-1, min(2, place))
		for i := max(0, math.Ceil(centre-3*width)); i <= min(densitySteps, centre+3*width); i++ {
			heights[int(i)] += math.Exp(-(i - centre) * (i - centre) / (2 * width * width))
		}
	}
	return heights
}
