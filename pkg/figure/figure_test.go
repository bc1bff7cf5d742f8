package figure

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

// everyKind returns a figure of each kind. It draws its numbers from value.
func everyKind(value func() float64, log bool) []Figure {
	values := func(n int) []float64 {
		v := make([]float64, n)
		for i := range v {
			v[i] = value()
		}
		return v
	}
	flat, solid, curve := rectangle(mesh.Quad, 3, 2), cube(2), &mesh.Mesh{Points: [][3]float64{{0}, {2}, {1}}}
	curve.AddCell(mesh.Line3, 0, 1, 2)
	bent := *curve
	bent.Points = [][3]float64{{0}, {2}, {1, 1}}
	axis, scale, size := Axis{Log: log, Marks: []Mark{{value(), "m"}}}, Scale{Log: log}, Size{DPI: 20}
	series := []Series{{Label: "s", X: values(3), Y: values(3), Z: values(3), Lower: values(3), Upper: values(3), Notes: []string{"", "n", ""}, Style: Dashed}}
	groups := []Group{{"g", values(5)}, {}}
	contour := func(m *mesh.Mesh, cut *Plane) Figure {
		return Contour{Mesh: m, Panels: []Panel{{Values: values(len(m.Points))}}, Scale: scale, Cut: cut, Size: size}
	}
	return []Figure{
		contour(solid, nil), contour(solid, &Plane{}), contour(curve, nil), contour(&bent, nil),
		contour(&mesh.Mesh{Points: solid.Points}, nil), contour(&mesh.Mesh{Points: [][3]float64{{1, 2, 3}}}, nil),
		Comparison{Mesh: flat, Truth: values(12), Prediction: values(12), Scale: scale, Overlays: append(slices.Clone(series), Outline(flat)), Size: size},
		Chart{X: axis, Y: axis, Series: series, EqualAspect: true, Size: size}, Chart3D{X: axis, Series: series, Size: size},
		BoxPlot{Y: axis, Groups: groups, Size: size}, Ridges{X: axis, Groups: groups, Size: size}, Histogram{X: axis, Groups: groups, LogCount: log, Size: size},
		Parity{Truth: values(4), Prediction: values(4), Axis: axis, Size: size},
		Heatmap{Values: [][]float64{values(2), values(2)}, Scale: scale, Digits: 2, Overlays: series, Size: size},
	}
}

func TestFiguresAreReproducibleAndLeftUnchanged(t *testing.T) {
	figures := everyKind(rand.New(rand.NewPCG(1, 2)).Float64, false)
	grid := Grid{Title: "σ", Figures: append(figures, nil), Size: Size{DPI: 40}}
	before := fmt.Sprint(grid)
	for _, format := range formats {
		first := encoded(t, grid, format)
		for range 3 {
			if !bytes.Equal(first, encoded(t, grid, format)) {
				t.Fatalf("two %s files differ", format)
			}
		}
	}
	if fmt.Sprint(grid) != before {
		t.Error("drawing changed the figure")
	}
}

func TestAwkwardNumbersAreDrawn(t *testing.T) {
	awkward := []float64{0, 1, -1, 1 + 1e-15, 1e8, 1e8 + 1, 5e-324, 1e-299, 1e299, -1e299, math.MaxFloat64, math.NaN(), math.Inf(1), math.Inf(-1)}
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		var pool []float64
		for range 1 + seed%3 {
			pool = append(pool, awkward[random.IntN(len(awkward))])
		}
		for _, f := range everyKind(func() float64 { return pool[random.IntN(len(pool))] }, seed%2 == 0) {
			if svg := string(encoded(t, f, "svg")); strings.Contains(svg, "NaN,") || strings.Contains(svg, `"NaN`) || strings.Contains(svg, "Inf,") {
				t.Fatalf("%T of %v has a coordinate that is not a number", f, pool)
			}
			if seed%5 == 0 {
				encoded(t, f, "png")
			}
		}
	}
}

func TestCrampedFiguresAreDrawn(t *testing.T) {
	grid := Grid{Figures: everyKind(rand.New(rand.NewPCG(1, 2)).Float64, true), Size: Size{Width: 1, Height: 1}}
	if got := render(t, grid, "png").Bounds().Size(); got.X != 160 || got.Y != 160 {
		t.Errorf("an inch is %v pixels", got)
	}
}

func TestTextStaysText(t *testing.T) {
	const title = `σ − Δ </text><script>"&(\`
	f := Chart{Title: title + "\x01"}
	var texts []string
	for decoder := xml.NewDecoder(bytes.NewReader(encoded(t, f, "svg"))); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			texts = append(texts, string(text))
		}
	}
	if !slices.Contains(texts, title+"□") {
		t.Errorf("the SVG holds %q", texts)
	}
	if text := through(t, encoded(t, f, "pdf"), "pdftotext", "-", "-"); !strings.Contains(string(text), title) {
		t.Errorf("the PDF holds %q", text)
	}
}

func TestBadFiguresGetAnErrorAndLeaveTheFile(t *testing.T) {
	m, broken := rectangle(mesh.Quad, 2, 1), rectangle(mesh.Quad, 2, 1)
	broken.Nodes[0] = 99
	path := filepath.Join(t.TempDir(), "figure.PNG")
	if err := Save(path, Chart{}); err != nil {
		t.Fatal(err)
	}
	for want, f := range map[string]Figure{
		"is nil":              (*Chart)(nil),
		"needs a mesh":        Contour{},
		"99":                  Contour{Mesh: broken},
		"5 values":            plain(m, make([]float64, 5), Scale{}),
		"no component 3":      Contour{Mesh: m, Panels: []Panel{{Values: make([]float64, 6), Component: 3}}},
		"is empty":            plain(m, make([]float64, 6), Scale{Min: 2, Max: 1}),
		"categories 0 to 0":   plain(m, []float64{0, 1}, Scale{Categories: []string{"a"}}),
		"misses the mesh":     Contour{Mesh: cube(1), Cut: &Plane{Point: &[3]float64{0, 0, 9}}},
		"angles":              Contour{Mesh: cube(1), View: &View{Azimuth: math.NaN()}},
		"the prediction 0":    Comparison{Mesh: m, Truth: []float64{1, 2}},
		"positive on a log":   Chart{Y: Axis{Log: true, Min: -1, Max: 1}},
		`series "a" has 1`:    Chart{Series: []Series{{Label: "a", X: []float64{1, 2}, Y: []float64{1}}}},
		"row 2":               Heatmap{Values: [][]float64{{1, 2}, {1}}},
		"must ascend":         Heatmap{Values: [][]float64{{1, 2}}, Columns: GridAxis{Values: []float64{2, 1}}},
		"figure 2 of":         Grid{Figures: []Figure{Chart{}, BoxPlot{}}},
		"1 to 50 inches":      Chart{Size: Size{Width: 800}},
		"50 million pixels":   Chart{Size: Size{DPI: 100_000}},
		"at least one figure": Grid{},
	} {
		if err := Save(path, f); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want one line with %q", err, want)
		}
	}
	if file, _ := os.ReadFile(path); !bytes.Equal(file, encoded(t, Chart{}, "png")) {
		t.Error("a failure changed the file")
	}
	if err := Save(path+".gif", Chart{}); err == nil {
		t.Error("a GIF was accepted")
	}
}
