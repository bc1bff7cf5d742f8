package figure

import (
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lucasb-eyer/go-colorful"

	"github.com/ersatz-lab/ersatz/pkg/internal/sheet"
)

var small = Size{Width: 4, Height: 3}

// near fails unless a colour occurs within two pixels of a place in the box.
func (p picture) near(t *testing.T, x, y float64, want color.NRGBA) {
	t.Helper()
	for i := range 25 {
		if alike(p.at(x+float64(i%5-2)/float64(p.box.Dx()), y+float64(i/5-2)/float64(p.box.Dy())), want) {
			return
		}
	}
	p.expect(t, x, y, want)
}

func TestLogAxesPlaceDataAndBreakLines(t *testing.T) {
	f := Chart{X: Axis{Log: true, Min: 1, Max: 1e4}, Y: Axis{Log: true, Min: 0.1, Max: 1e3}, Size: small, Series: []Series{
		{X: []float64{1, 10, 30, 300, 1e4}, Y: []float64{0.1, 1, 0, 30, 1e3}},
		{X: []float64{10, math.NaN()}, Y: []float64{100, 1}, Style: Points},
	}}
	for _, format := range formats {
		t.Run(format, func(t *testing.T) {
			p := render(t, f, format)
			p.near(t, 0.15, 0.15, seriesColor(0))
			p.near(t, 0.85, 0.85, seriesColor(0))
			p.expect(t, 0.43, 0.43, white)
			p.expect(t, 0.25, 0.75, seriesColor(1))
		})
	}
}

func TestEqualAspect(t *testing.T) {
	p := render(t, Chart{Series: []Series{Arc(0, 0, 1, 0, 180)}, X: Axis{Min: -1.5, Max: 1.5}, Y: Axis{Max: 1}, EqualAspect: true}, "png")
	if aspect := float64(p.box.Dx()) / float64(p.box.Dy()); math.Abs(aspect-3) > 0.05 {
		t.Errorf("3 x 1 units have the box %v", p.box)
	}
}

func parseLabel(t *testing.T, label string) float64 {
	t.Helper()
	if i := strings.IndexAny(label, "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"); i >= 0 {
		mantissa := strings.TrimSuffix(strings.TrimSuffix(label[:i], "10"), "×")
		if mantissa == "" || mantissa == "−" {
			mantissa += "1"
		}
		label = mantissa + "e" + strings.Map(func(r rune) rune {
			return rune("-0123456789"[slices.Index([]rune("⁻⁰¹²³⁴⁵⁶⁷⁸⁹"), r)])
		}, label[i:])
	}
	v, err := strconv.ParseFloat(strings.ReplaceAll(label, "−", "-"), 64)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestEveryAxisAndColourBarHasTrueLabels(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		r := ruler{lo: math.Pow(10, 40*random.Float64()-20), log: random.IntN(2) == 0}
		if r.hi = r.lo * (1 + math.Pow(10, 14*random.Float64()-8)); !r.log && random.IntN(2) == 0 {
			r.lo = -r.lo
		}
		k, err := Scale{Log: r.log}.key(extentOf([]float64{r.lo, r.hi}), contourBands)
		if err != nil || k.under || k.over {
			t.Fatalf("the automatic scale for %+v is %+v, %v", r, k, err)
		}
		for _, ticks := range [][]tick{r.ticks(100+200*random.Float64(), false), k.barTicks(150)} {
			ticks = slices.DeleteFunc(ticks, func(t tick) bool { return t.label == "" })
			if len(ticks) < 2 && (len(ticks) == 0 || !r.log) || len(ticks) < 2 && r.hi < 10*r.lo {
				t.Fatalf("%+v has the labels %v", r, ticks)
			}
			for _, tick := range ticks {
				if !(math.Abs(r.fraction(parseLabel(t, tick.label))-r.fraction(tick.value)) < 0.003) {
					t.Fatalf("on %+v, %q stands at %g", r, tick.label, tick.value)
				}
			}
		}
	}
}

func TestLegendAvoidsTheData(t *testing.T) {
	box := sheet.Rect{Right: 300, Top: 200}
	falling := trace{label: "a", points: []sheet.Point{{X: 0, Y: 200}, {X: 300, Y: 190}, {X: 0, Y: 10}}}
	if r, ok := (legend{falling}).freePlace(box, []trace{falling}); !ok || r.Left < 200 || r.Top > 50 {
		t.Errorf("the legend is at %v, %v; only the lower right is free", r, ok)
	}
	full := trace{label: "a", style: Area, points: box.Corners()}
	if r, ok := (legend{full}).freePlace(box, []trace{full}); ok {
		t.Errorf("the legend is at %v in a full chart", r)
	}
}

func TestThinnedLinesKeepTheirPeaks(t *testing.T) {
	y := make([]float64, 300_000)
	y[100_000] = 1
	f := Chart{Series: []Series{{Y: y}}, X: Axis{Max: 3e5}, Y: Axis{Min: -1, Max: 1}, Size: small}
	render(t, f, "png").near(t, 1.0/3, 0.9, seriesColor(0))
	if n := len(encoded(t, f, "svg")); n > 60e3 {
		t.Errorf("the line takes %d bytes", n)
	}
}

func TestBoxPlot(t *testing.T) {
	// The quartiles are 2.25, 3.5 and 4.75, so the upper fence is 8.5.
	p := render(t, BoxPlot{Groups: []Group{{Values: []float64{9, 1, 2, math.NaN(), 3, 4, 5}}}, Y: Axis{Max: 10}, Size: small}, "png")
	for _, y := range []float64{0.1, 0.225, 0.475, 0.5} {
		p.near(t, 0.4, y, seriesColor(0))
	}
	p.near(t, 0.4, 0.35, seriesColor(1))
	p.near(t, 0.5, 0.9, grey)
	p.expect(t, 0.5, 0.7, white)
}

func TestLongNamesAreAllShown(t *testing.T) {
	f := BoxPlot{Size: small}
	for i := range 6 {
		f.Groups = append(f.Groups, Group{"Gaussian process " + strconv.Itoa(i), []float64{1, 2, math.NaN()}})
	}
	if svg := string(encoded(t, f, "svg")); strings.Count(svg, "Gaussian") != 6 || !strings.Contains(svg, "6 not shown") {
		t.Errorf("%d of 6 names are shown, or the NaN are not counted", strings.Count(svg, "Gaussian"))
	}
}

func TestRidgesKeepTwoModesApart(t *testing.T) {
	values := append(slices.Repeat([]float64{0.01, 10}, 20), -1)
	f := Ridges{Groups: []Group{{Values: values}}, X: Axis{Log: true, Min: 1e-3, Max: 1e2}, Counted: "seeds", Size: small}
	p := render(t, f, "png")
	if p.at(0.2, 0.5).R > 200 || p.at(0.8, 0.5).R > 200 || p.at(0.5, 0.5) != white {
		t.Errorf("the colours at the modes and between them are %v, %v, %v", p.at(0.2, 0.5), p.at(0.8, 0.5), p.at(0.5, 0.5))
	}
	if !strings.Contains(string(encoded(t, f, "svg")), "40 of 41 seeds") {
		t.Error("the count is missing")
	}
}

func TestHistogram(t *testing.T) {
	values := slices.Concat(slices.Repeat([]float64{0.5}, 100), slices.Repeat([]float64{3}, 50), []float64{7, math.NaN()})
	f := Histogram{Groups: []Group{{Values: values}}, X: Axis{Max: 3}, Bins: 3, Size: small}
	p := render(t, f, "png")
	p.near(t, 0.1, 100.0/106, seriesColor(0))
	p.near(t, 0.9, 50.0/106, seriesColor(0))
	p.expect(t, 0.55, 0.1, white)
	if !strings.Contains(string(encoded(t, f, "svg")), "2 not shown") {
		t.Error("the values left out are not counted")
	}
}

func TestParityShowsOneOutlierAmongMany(t *testing.T) {
	truth := make([]float64, 200_000)
	for i := range truth {
		truth[i] = float64(i) / 200_000
	}
	prediction := slices.Clone(truth)
	prediction[160_600], prediction[5] = 0.203, math.NaN()
	f := Parity{Truth: truth, Prediction: prediction, Axis: Axis{Max: 1}}
	p := render(t, f, "png")
	p.near(t, 0.803, 0.203, Sequential.at(0))
	p.expect(t, 0.203, 0.803, white)
	if svg := encoded(t, f, "svg"); len(svg) > 60e3 || !strings.Contains(string(svg), "1 of 200000 not shown") {
		t.Errorf("the file has %d bytes, or does not count the NaN", len(svg))
	}
}

func TestHeatmap(t *testing.T) {
	f := Heatmap{
		Values: [][]float64{{2, 20, 200}, {math.NaN(), 200, 2}}, Scale: Scale{Log: true, Min: 1, Max: 1000, Bands: 3}, Size: small,
		Columns:  GridAxis{Values: []float64{1, 4, 100}, Log: true},
		Overlays: []Series{{X: []float64{20}, Y: []float64{0.25}, Style: Points, Color: Color(3)}},
	}
	for _, format := range formats {
		t.Run(format, func(t *testing.T) {
			p := render(t, f, format)
			for i := range 3 {
				p.expect(t, (float64(i)+0.5)/3, 0.2, Sequential.band(i, 3))
			}
			p.expect(t, 0.15, 0.8, missing)
			p.expect(t, 2.0/3, 0.375, seriesColor(3))
		})
	}
}

func TestTheDefaultMapIsUniform(t *testing.T) {
	// CIE L* and CIEDE2000 are independent of the space in which the map is made.
	var steps []float64
	for i := range 16 {
		a, _ := colorful.MakeColor(Sequential.at(float64(i) / 16))
		b, _ := colorful.MakeColor(Sequential.at(float64(i+1) / 16))
		from, _, _ := a.Lab()
		if to, _, _ := b.Lab(); to-from < 0.03 || to-from > 0.06 {
			t.Errorf("step %d changes the lightness by %g", i, to-from)
		}
		steps = append(steps, a.DistanceCIEDE2000(b))
	}
	if slices.Max(steps) > 1.8*slices.Min(steps) {
		t.Errorf("the steps are %.3f", steps)
	}
	if Cyclic.at(0) != Cyclic.at(1) {
		t.Error("the cyclic map does not close")
	}
}
