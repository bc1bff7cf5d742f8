package cable

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/shareddata"
	"github.com/ersatz-lab/ersatz/pkg/sample"
)

var typical = Input{Mass: 1.6, Diameter: 0.03, Stiffness: 4e7, Tension: 25e3, Span: 400, Rise: 30, Wind: 20, Drag: 1.1}

func mustSolve(t *testing.T, in Input) *Solution {
	t.Helper()
	solution, err := Solve(in)
	if err != nil {
		t.Fatalf("%+v: %v", in, err)
	}
	return solution
}

func TestReference(t *testing.T) {
	for _, name := range []string{"reference.csv", "test_5000.csv"} {
		table, err := dataset.Read(shareddata.Path(t, "cable-reference/"+name))
		if err != nil {
			t.Fatal(err)
		}
		runs, err := Simulate(table, Options{})
		if err != nil || runs.Len() != table.Rows {
			t.Fatal(err, runs.SetAside)
		}
		worst := 0.0
		for i, want := range table.Column(8) {
			worst = max(worst, math.Abs(runs.Outputs.At(i, 0)/want-1))
		}
		t.Logf("%s: worst relative error %.1e", name, worst)
		if !(worst < 2e-8) {
			t.Errorf("%s: worst relative error %g", name, worst)
		}
	}
}

// The test picks the tension at one end and a length, and the closed form says where the other end is.
func TestElasticCatenary(t *testing.T) {
	for _, c := range []struct{ vertical, length, stiffness float64 }{
		{-3000, 400, 4e7}, {2000, 150, 2e7}, {-9000, 500, 1e5}, {-60e3, 7000, 4e7}, {-800, 100, 1e16},
	} {
		in := typical
		in.Wind, in.Stiffness = 0, c.stiffness
		w, h := in.Mass*gravity, in.Tension
		at := func(s float64) (x, z float64) {
			v := c.vertical + w*s
			return h*s/c.stiffness + h/w*(math.Asinh(v/h)-math.Asinh(c.vertical/h)),
				(c.vertical+v)/2*s/c.stiffness + (math.Hypot(h, v)-math.Hypot(h, c.vertical))/w
		}
		in.Span, in.Rise = at(c.length)
		x, z := at((h*in.Rise/in.Span - c.vertical) / w) // where the cable is parallel to the chord
		sag := in.Rise*x/in.Span - z

		got := mustSolve(t, in)
		if math.Abs(got.Sag/sag-1) > 2e-8 || math.Abs(got.Length/c.length-1) > 1e-10 || math.Abs(got.SagPoint[0]-x) > 1e-5*c.length {
			t.Errorf("%+v: sag %v at %v, length %v; want sag %v at x = %v", c, got.Sag, got.SagPoint, got.Length, sag, x)
		}
		for i, point := range got.Shape {
			if x, z := at(c.length * float64(i) / 200); math.Hypot(point[0]-x, point[2]-z) > 1e-7*sag || point[1] != 0 {
				t.Errorf("%+v: point %d is %v, want (%v, 0, %v)", c, i, point, x, z)
			}
		}
	}
}

// The values are those of the tests of RTE's mechaphlowers: inextensible, with H/mg = 1200 m.
func TestOutsideValues(t *testing.T) {
	for _, c := range [][3]float64{{497.3036, 20.7049, 25.88}, {297.9064, 9.3867, 9.26}, {400.2331, -4.9083, 16.73}} {
		in := Input{Mass: 1, Diameter: 0.03, Stiffness: 1e18, Tension: 1200 * gravity, Span: c[0], Rise: c[1]}
		if got := mustSolve(t, in).Sag; math.Abs(got-c[2]) > 0.005 {
			t.Errorf("span %v: sag %v, want %v", c[0], got, c[2])
		}
	}
}

func TestLoadDerivative(t *testing.T) {
	m := model{problem: problem{weight: 0.3, drag: 0.7}}
	at := func(slope vector) (vector, [3]vector) {
		stretch := math.Sqrt(dot(slope, slope))
		return m.load(scaled(1/stretch, slope), stretch)
	}
	slope := vector{0.9, 0.4, -0.5}
	_, derivative := at(slope)
	for b := range slope {
		up, down := slope, slope
		up[b], down[b] = up[b]+1e-6, down[b]-1e-6
		above, _ := at(up)
		below, _ := at(down)
		for a := range slope {
			if want := (above[a] - below[a]) / 2e-6; math.Abs(derivative[a][b]-want) > 1e-8 {
				t.Errorf("derivative %d, %d is %v, want %v", a, b, derivative[a][b], want)
			}
		}
	}
}

// Swapping the supports mirrors the cable, so the sag must stay. The inputs reach far outside the bounds.
func TestMirrorSymmetryFarOutsideBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	around := func(v, factor float64) float64 { return v * math.Pow(factor, 2*random.Float64()-1) }
	for range 300 {
		in := Input{around(1.6, 4), around(0.03, 3), around(4e7, 100), around(25e3, 5), around(300, 5), around(30, 10), around(15, 4), 1.2}
		mirrored := in
		mirrored.Rise = -in.Rise
		if a, b := mustSolve(t, in), mustSolve(t, mirrored); math.Abs(a.Sag/b.Sag-1) > 1e-7 || a.SagPoint[1] <= 0 {
			t.Errorf("%+v: sag %v at %v, mirrored %v", in, a.Sag, a.SagPoint, b.Sag)
		}
	}
}

func TestEveryCornerConverges(t *testing.T) {
	corners := dataset.New(256, 8)
	for i := range corners.Rows {
		for j, bound := range Bounds() {
			corners.Row(i)[j] = [2]float64{bound.Min, bound.Max}[i>>j&1]
		}
	}
	if runs, err := Simulate(corners, Options{}); err != nil || runs.Len() != corners.Rows {
		t.Error(err, runs.SetAside)
	}
}

func TestNonPhysicalInputIsNamed(t *testing.T) {
	for j, bound := range Bounds() {
		for _, bad := range []float64{-1, math.NaN(), math.Inf(1)} {
			if bound.Name == "h" && bad == -1 {
				continue
			}
			in := typical
			*[]*float64{&in.Mass, &in.Diameter, &in.Stiffness, &in.Tension, &in.Span, &in.Rise, &in.Wind, &in.Drag}[j] = bad
			if _, err := Solve(in); err == nil || !strings.Contains(err.Error(), " "+bound.Name+" is ") {
				t.Errorf("%s = %v: %v", bound.Name, bad, err)
			}
		}
	}
}

func TestHopelessInputIsAnError(t *testing.T) {
	slack, gale := typical, typical
	slack.Tension, gale.Wind = 1e-3, 1e200
	for _, in := range []Input{slack, gale} {
		if got, err := Solve(in); err == nil {
			t.Errorf("%+v: sag %v, want an error", in, got.Sag)
		}
	}
}

func BenchmarkSimulate10000(b *testing.B) {
	design, err := sample.LatinHypercube(Bounds(), 10_000, 1)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if runs, err := Simulate(design, Options{}); err != nil || runs.SetAside != nil {
			b.Fatal(err, runs.SetAside)
		}
	}
}
