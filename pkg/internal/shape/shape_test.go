package shape

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

var (
	square  = [][3]float64{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}
	corner  = [][3]float64{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}
	box     = slices.Concat(square, [][3]float64{{0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}})
	tetra   = slices.Concat(corner, [][3]float64{{0, 0, 1}})
	wedge   = slices.Concat(corner, [][3]float64{{0, 0, 1}, {1, 0, 1}, {0, 1, 1}})
	pyramid = slices.Concat(square, [][3]float64{{0, 0, 1}})
)

// cell returns a mesh of one cell. Each string lists the corners whose mean is a further node.
func cell(kind mesh.Kind, corners [][3]float64, further ...string) *mesh.Mesh {
	m := &mesh.Mesh{Points: slices.Clone(corners)}
	for _, between := range further {
		var p [3]float64
		for _, digit := range between {
			for axis := range p {
				p[axis] += corners[digit-'0'][axis] / float64(len(between))
			}
		}
		m.Points = append(m.Points, p)
	}
	var nodes []int32
	for i := range kind.NumNodes() {
		nodes = append(nodes, int32(i))
	}
	m.AddCell(kind, nodes...)
	return m
}

func area(s *Shape) float64 {
	sum := 0.0
	for _, t := range s.Triangles {
		sum += r3.Triangle{Vec(s.Points[t[0]]), Vec(s.Points[t[1]]), Vec(s.Points[t[2]])}.Area()
	}
	return sum
}

func Example() {
	cut := Cut(cell(mesh.Hexahedron, box), r3.Vec{X: 0.5, Y: 0.5, Z: 0.5}, r3.Unit(r3.Vec{X: 1, Y: 1, Z: 1}))
	_, outline := cut.Edges()
	fmt.Printf("%d sides, area %.4f\n", len(outline), area(cut)) // A regular hexagon: 3√3/4.
	// Output: 6 sides, area 1.2990
}

func TestEveryKindOfCell(t *testing.T) {
	boxNodes := []string{"01", "12", "23", "30", "45", "56", "67", "74", "04", "15", "26", "37", "0374", "1265", "0154", "2376", "0123", "4567", "06"}
	wedgeNodes := []string{"01", "12", "20", "34", "45", "53", "03", "14", "25", "0143", "1254", "2035"}
	for _, c := range []struct {
		kinds           []mesh.Kind
		corners         [][3]float64
		further         []string
		edges           int
		surface, middle float64 // areas, the second of the cut at z = 1/4
	}{
		{[]mesh.Kind{mesh.Triangle, mesh.Triangle6, mesh.Triangle7}, corner, []string{"01", "12", "20", "012"}, 3, 0.5, 0},
		{[]mesh.Kind{mesh.Quad, mesh.Quad8, mesh.Quad9}, square, []string{"01", "12", "23", "30", "02"}, 4, 1, 0},
		{[]mesh.Kind{mesh.Tetra, mesh.Tetra10}, tetra, []string{"01", "12", "20", "03", "13", "23"}, 6, 1.5 + math.Sqrt(3)/2, 9.0 / 32},
		{[]mesh.Kind{mesh.Pyramid, mesh.Pyramid13}, pyramid, []string{"01", "12", "23", "30", "04", "14", "24", "34"}, 8, 2 + math.Sqrt2, 9.0 / 16},
		{[]mesh.Kind{mesh.Wedge, mesh.Wedge15, mesh.Wedge18}, wedge, wedgeNodes, 9, 3 + math.Sqrt2, 0.5},
		{[]mesh.Kind{mesh.Hexahedron, mesh.Hexahedron20, mesh.Hexahedron27}, box, boxNodes, 12, 6, 1},
	} {
		for i, kind := range c.kinds {
			m := cell(kind, c.corners, c.further...)
			shapes := map[*Shape]float64{Of(m): c.surface}
			if edges, _ := Of(m).Edges(); len(edges) != c.edges*min(2, i+1) {
				t.Errorf("%v has %d edges", kind, len(edges))
			}
			if kind.Dimension() == 3 {
				shapes[Cut(m, r3.Vec{Z: 0.25}, r3.Vec{Z: 1})] = c.middle
			}
			linear := func(p [3]float64) float64 { return 1 + 2*p[0] - 3*p[1] + 5*p[2] }
			for s, want := range shapes {
				if math.Abs(area(s)-want) > 1e-9 {
					t.Errorf("%v: area %g, want %g", kind, area(s), want)
				}
				var values []float64
				for _, p := range m.Points {
					values = append(values, linear(p))
				}
				for j, v := range s.Spread(values) {
					if math.Abs(v-linear(s.Points[j])) > 1e-12 {
						t.Errorf("%v: a linear field is %g at %v", kind, v, s.Points[j])
					}
				}
			}
		}
	}
}

func TestSharedFacesAreHiddenAndCutOnce(t *testing.T) {
	m := cell(mesh.Hexahedron, box)
	m.Points = append(m.Points, [3]float64{0, 0, 2})
	m.AddCell(mesh.Pyramid, 5, 6, 7, 4, 8)
	if got := area(Of(m)); math.Abs(got-(6+math.Sqrt2)) > 1e-9 {
		t.Errorf("a cube with a roof has area %g", got)
	}
	for z, want := range map[float64]float64{0: 1, 1: 1, 1.5: 0.25, 3: 0, -1: 0} {
		for _, sign := range []float64{1, -1} {
			if got := area(Cut(m, r3.Vec{Z: z}, r3.Vec{Z: sign})); math.Abs(got-want) > 1e-9 {
				t.Errorf("the cut at z = %g, facing %g, has area %g, want %g", z, sign, got, want)
			}
		}
	}
}

func TestRegionOfARing(t *testing.T) {
	const n = 60
	random := rand.New(rand.NewPCG(1, 2))
	m := &mesh.Mesh{}
	var values []float64
	for a := range int32(n * n) {
		x, y := float64(a%n)/10-3, float64(a/n)/10-3
		m.Points, values = append(m.Points, [3]float64{x, y}), append(values, -math.Abs(math.Hypot(x, y)-1.5))
		if nodes := []int32{a, a + 1, a + n + 1, a + n}; a%n < n-1 && a/n < n-1 {
			if random.IntN(2) == 0 {
				slices.Reverse(nodes)
			}
			m.AddCell(mesh.Quad, nodes...)
		}
	}
	s := Of(m)
	values = s.Spread(values)
	outlines := s.Region(func(i int32) (x, y float64) { return s.Points[i][0], s.Points[i][1] }, func(i int) [3]float64 {
		return [3]float64{values[s.Triangles[i][0]], values[s.Triangles[i][1]], values[s.Triangles[i][2]]}
	}, -0.5)
	signed := 0.0
	for _, o := range outlines {
		for i := range len(o) - 1 {
			signed += (o[i][0]*o[i+1][1] - o[i+1][0]*o[i][1]) / 2
		}
	}
	if len(outlines) != 2 || math.Abs(signed-3*math.Pi) > 0.01 {
		t.Errorf("the ring from radius 1 to 2 has %d outlines and area %g", len(outlines), signed)
	}
}
