package indent

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

func corner(m *mesh.Mesh, c, i int) vector { return vector(m.Points[m.Cell(c)[i%4]][:]) }

func area(m *mesh.Mesh, c int) float64 {
	return cross(minus(corner(m, c, 2), corner(m, c, 0)), minus(corner(m, c, 3), corner(m, c, 1))) / 2
}

// skew is the furthest that an angle of the cell is from a right angle, in degrees.
func skew(m *mesh.Mesh, c int) (worst float64) {
	for i := range 4 {
		a, b := minus(corner(m, c, i+1), corner(m, c, i)), minus(corner(m, c, i+3), corner(m, c, i))
		worst = max(worst, math.Abs(math.Atan2(cross(a, b), dot(a, b))*180/math.Pi-90))
	}
	return worst
}

func TestMeshesCoverThePlateWithSoundElements(t *testing.T) {
	for size := largestSize; size > 0.5; size *= 0.93 {
		m := must(NewMesh(size))
		total, worst := 0.0, 0.0
		for c := range m.NumCells() {
			total, worst = total+area(m, c), max(worst, skew(m, c))
		}
		sides := len(m.PointSets["hole"])
		hole := float64(sides) / 2 * HoleRadius * HoleRadius * math.Sin(2*math.Pi/float64(sides))
		if rim := len(must(New(m)).rim); math.Abs(total+hole-Width*Height) > 1e-8 || worst > 68 || rim != sides {
			t.Errorf("size %v: area %v, worst skew %v, %d free inner edges for %d at the hole", size, total+hole, worst, rim, sides)
		}
	}
}

func TestDefaultMeshIsLikeThePapers(t *testing.T) {
	m := must(NewMesh(0))
	if n, sides := m.NumCells(), len(m.PointSets["hole"]); n < 1600 || n > 1760 || sides != 40 {
		t.Errorf("%d elements, %d around the hole", n, sides)
	}
	skewed := func(set string, by float64) float64 {
		cells := slices.DeleteFunc(slices.Clone(m.CellSets[set]), func(c int32) bool { return skew(m, int(c)) < by })
		return float64(len(cells)) / float64(len(m.CellSets[set]))
	}
	if !(skewed("regular", 1e-9) == 0 && skewed("irregular", 10) > 0.25 && skewed("irregular", 50) == 0) {
		t.Errorf("skewed: %v of the sides; of the middle, %v by 10 degrees and %v by 50",
			skewed("regular", 1e-9), skewed("irregular", 10), skewed("irregular", 50))
	}
	for _, size := range []float64{-1, 0.01, 10, math.NaN()} {
		if _, err := NewMesh(size); err == nil {
			t.Errorf("size %v was accepted", size)
		}
	}
}

func TestBadMeshes(t *testing.T) {
	addSquare := func(m *mesh.Mesh) {
		n := int32(len(m.Points))
		m.Points = append(m.Points, [3]float64{25, 10}, [3]float64{26, 10}, [3]float64{26, 11}, [3]float64{25, 11})
		m.AddCell(mesh.Quad, n, n+1, n+2, n+3)
	}
	for want, spoil := range map[string]func(m *mesh.Mesh){
		"no points":          func(m *mesh.Mesh) { *m = mesh.Mesh{} },
		"0 cells":            func(m *mesh.Mesh) { *m = mesh.Mesh{Points: m.Points} },
		"expected four-node": func(m *mesh.Mesh) { m.AddCell(mesh.Triangle, 0, 1, 2) },
		"plane z = 0":        func(m *mesh.Mesh) { m.Points[5][2] = 1 },
		"folded":             func(m *mesh.Mesh) { m.Nodes[0], m.Nodes[1] = m.Nodes[1], m.Nodes[0] },
		"expected the plate": func(m *mesh.Mesh) { m.Points[0][0] = -0.5 },
		"overlap":            func(m *mesh.Mesh) { m.AddCell(mesh.Quad, m.Cell(0)...) },
		"not joined":         addSquare,
		"coincide": func(m *mesh.Mesh) {
			m.Points, m.Nodes[2] = append(m.Points, m.Points[m.Nodes[2]]), int32(len(m.Points))
		},
		"top edge of the mesh": func(m *mesh.Mesh) { m.Points[m.PointSets["top"][4]][1] -= 0.1 },
	} {
		m := must(NewMesh(2.5))
		spoil(m)
		if _, err := New(m); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestUnusedPointIsIgnored(t *testing.T) {
	m := must(NewMesh(2.5))
	m.Points = append(m.Points, [3]float64{25, 30, 4})
	in := Input{1, -1, 1}
	if got, want := must(must(New(m)).Solve(in)), must(modelOfSize(2.5).Solve(in)); got.Force != want.Force {
		t.Errorf("force %v, want %v", got.Force, want.Force)
	}
}
