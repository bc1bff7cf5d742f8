package indent

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/shareddata"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func modelOfSize(size float64) *Model { return must(New(must(NewMesh(size)))) }

func authorsModel(tb testing.TB) *Model {
	return must(New(must(mesh.Read(shareddata.Path(tb, "pmse-paper/Job.inp")))))
}

func relativeError(got, want []float64) float64 {
	return floats.Distance(got, want, 2) / floats.Norm(want, 2)
}

func TestReference(t *testing.T) {
	s22 := must(dataset.Read(shareddata.Path(t, "indent-reference/s22_element_nodal.npy")))
	forces := must(dataset.Read(shareddata.Path(t, "indent-reference/reaction.npy")))
	batch := must(authorsModel(t).Simulate(PaperInputs(), Options{}))
	if batch.Len() != s22.Rows {
		t.Fatal(batch.SetAside)
	}
	var inStress, inForce float64
	for i := range s22.Rows {
		inStress = max(inStress, relativeError(batch.Outputs.Row(i), s22.Row(i)))
		inForce = max(inForce, relativeError(batch.Forces.Row(i), forces.Row(i)))
	}
	t.Logf("worst relative error: %.1e in S22, %.1e in force", inStress, inForce)
	if !(max(inStress, inForce) < 1e-5) {
		t.Fail()
	}
}

func TestPaperInputsAndSplit(t *testing.T) {
	want, _, err := Bounds().Match(must(dataset.Read(shareddata.Path(t, "pmse-paper/input_2d.csv"))))
	if err != nil || !slices.Equal(PaperInputs().Data, want.Data) {
		t.Errorf("the inputs differ from the authors': %v", err)
	}
	var got []string
	train, valid, test := PaperSplit()
	for set, rows := range [][]int{train, valid, test} {
		for position, row := range rows {
			got = append(got, fmt.Sprintf("%s,%d,%d,%d", []string{"train", "valid", "test"}[set], position, row, row+1))
		}
	}
	if lines := strings.Fields(string(must(os.ReadFile(shareddata.Path(t, "indent-reference/split.csv"))))); !slices.Equal(got, lines[1:]) {
		t.Errorf("the split differs from the authors': %v", got)
	}
}

func TestCornersConvergeAndForceSettlesUnderRefinement(t *testing.T) {
	var forces []float64
	for _, size := range []float64{2, 1, 0.5} {
		model, total := modelOfSize(size), 0.0
		for _, in := range []Input{{-3, -3, 1}, {0, -3, 1}, {3, -3, 1}, {-3, -0.1, 1}, {3, -0.1, 1}} {
			total += must(model.Solve(in)).Force[1]
		}
		forces = append(forces, total)
	}
	coarse, fine := math.Abs(forces[1]-forces[0]), math.Abs(forces[2]-forces[1])
	if !(fine < coarse/2 && fine < 0.005*-forces[2]) {
		t.Errorf("the summed forces %v do not settle", forces)
	}
}

// Mirroring the mesh also turns every element clockwise.
func TestMirrorSymmetry(t *testing.T) {
	mirrored := must(NewMesh(2))
	for i := range mirrored.Points {
		mirrored.Points[i][0] = Width - mirrored.Points[i][0]
	}
	a, b := must(modelOfSize(2).Solve(Input{2, -2.5, 7})), must(must(New(mirrored)).Solve(Input{-2, -2.5, 7}))
	if !(relativeError(a.S22, b.S22) < 1e-7 && relativeError(a.Force[:], []float64{-b.Force[0], b.Force[1]}) < 1e-7) {
		t.Errorf("S22 differs by %g; forces %v and %v", relativeError(a.S22, b.S22), a.Force, b.Force)
	}
}

func TestEquilibriumVolumeAndContact(t *testing.T) {
	model := modelOfSize(1)
	in := Input{-1.5, -2.5, 1}
	s := newSolver(model)
	if err := s.solve(in); err != nil {
		t.Fatal(err)
	}
	internal := make([]vector, len(s.points))
	for c := range s.elements {
		s.elements[c].addForces(internal, s.u, s.pressure[c])
	}
	solution := must(model.Solve(in))
	total, moment := solution.Force, 0.0
	for _, node := range s.fixed {
		addScaled(&total, 1, internal[node])
		// Without friction, the indenter's force passes through its centre.
		moment += cross(minus(s.points[node], vector{solution.Indenter.X, solution.Indenter.Y}), internal[node])
	}
	if math.Hypot(total[0], total[1]) > 1e-6 || math.Abs(moment) > 1e-5 || solution.Force[1] > -10 {
		t.Errorf("force %v leaves %v and a moment of %v unbalanced", solution.Force, total, moment)
	}
	for c := range s.elements {
		if before, after := area(model.Mesh(), c), area(solution.Deformed, c); math.Abs(after-before) > 2e-9 {
			t.Fatalf("element %d goes from area %v to %v", c, before, after)
		}
	}
	nearest := math.Inf(1) // The gap is closed on average over each edge, so a node may overlap slightly.
	for _, p := range solution.Deformed.Points {
		nearest = min(nearest, math.Hypot(p[0]-solution.Indenter.X, p[1]-solution.Indenter.Y)-solution.Indenter.Radius)
	}
	if math.Abs(nearest) > 0.05 || slices.Min(s.contact) < 0 {
		t.Errorf("the nearest node is %v from the indenter, and the least contact force %v", nearest, slices.Min(s.contact))
	}
}

func TestIndenterOutOfReach(t *testing.T) {
	model := modelOfSize(2)
	for _, in := range []Input{{0, 0, 1}, {1, 2, 1}, {0, 1e300, 1}, {-1e300, -1, 1}, {40, -3, 1}} {
		if got := must(model.Solve(in)); got.Force != (vector{}) || floats.Norm(got.S22, 1) > 1e-9 {
			t.Errorf("%v: force %v, stress %v", in, got.Force, floats.Norm(got.S22, 1))
		}
	}
}

func TestBatchSetsFailuresAsideAndMatchesSolve(t *testing.T) {
	model := modelOfSize(2)
	rows := [][]float64{{0, -1, -5}, {1, -2, 3}, {0, -9.5, 1}, {math.NaN(), -1, 1}, {1.2, -2.1, 4}, {0, -50, 1}, {1.2, 1, 4}, {0.9, -1.8, 2}}
	batch := must(model.Simulate(must(dataset.FromRows(rows)), Options{}))
	if batch.Len() != 4 || len(batch.SetAside) != 4 {
		t.Fatal(batch.SetAside)
	}
	for i, want := range []dataset.Failure{{Row: 0, Reason: "C10 is -5"}, {Row: 2}, {Row: 3, Reason: `"u1" is NaN`}, {Row: 5, Reason: "u2 is -50"}} {
		if got := batch.SetAside[i]; got.Row != want.Row || !strings.Contains(got.Reason, want.Reason) {
			t.Errorf("set aside %v, want %v", got, want)
		}
	}
	for i := range batch.Len() {
		x := batch.Inputs.Row(i)
		want := must(model.Solve(Input{x[0], x[1], x[2]}))
		if !floats.EqualApprox(batch.Outputs.Row(i), want.S22, 1e-6) || !floats.EqualApprox(batch.Forces.Row(i), want.Force[:], 1e-6) {
			t.Errorf("%v differs between Simulate and Solve", x)
		}
	}
}

func TestBatchIsTheSameOnAnyNumberOfCores(t *testing.T) {
	model := modelOfSize(2.5)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := must(model.Simulate(PaperInputs(), Options{}))
	runtime.GOMAXPROCS(5)
	five := must(model.Simulate(PaperInputs(), Options{}))
	if one.Len() != paperRuns || !slices.Equal(one.Outputs.Data, five.Outputs.Data) || !slices.Equal(one.Forces.Data, five.Forces.Data) {
		t.Errorf("the results differ; set aside: %v", one.SetAside)
	}
}

func benchmarkPaperInputs(b *testing.B, plate *mesh.Mesh) {
	for b.Loop() {
		if batch := must(must(New(plate)).Simulate(PaperInputs(), Options{})); batch.SetAside != nil {
			b.Fatal(batch.SetAside)
		}
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*paperRuns), "ms/sample")
}

// With -cpu 1 the time per sample is CPU time.
func BenchmarkAuthorsMesh(b *testing.B) { benchmarkPaperInputs(b, authorsModel(b).Mesh()) }
func BenchmarkMesh16Times(b *testing.B) { benchmarkPaperInputs(b, must(NewMesh(0.25))) }

func BenchmarkSolveFromRest(b *testing.B) {
	model := modelOfSize(1)
	for b.Loop() {
		must(model.Solve(Input{2.32019, -2.36164, 963.489}))
	}
}
