package figure

import (
	"fmt"
	"io"
	"math"
	"testing"

	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

// rectangle returns nx by ny squares over [0, 2] x [0, 1], each a quadrilateral or two triangles.
func rectangle(kind mesh.Kind, nx, ny int) *mesh.Mesh {
	m := &mesh.Mesh{}
	for j := range ny + 1 {
		for i := range nx + 1 {
			m.Points = append(m.Points, [3]float64{2 * float64(i) / float64(nx), float64(j) / float64(ny)})
			if i == nx || j == ny {
				continue
			}
			a, d := int32(j*(nx+1)+i), int32((j+1)*(nx+1)+i)
			if kind == mesh.Quad {
				m.AddCell(kind, a, a+1, d+1, d)
			} else {
				m.AddCell(kind, a, a+1, d+1)
				m.AddCell(kind, a, d, d+1) // Clockwise, as in files that mix orientations.
			}
		}
	}
	return m
}

// cube returns n³ hexahedra over the unit cube.
func cube(n int32) *mesh.Mesh {
	m, row, layer := &mesh.Mesh{}, n+1, (n+1)*(n+1)
	for a := range layer * row {
		i, j, k := a%row, a/row%row, a/layer
		m.Points = append(m.Points, [3]float64{float64(i) / float64(n), float64(j) / float64(n), float64(k) / float64(n)})
		if e := a + layer; max(i, j, k) < n {
			m.AddCell(mesh.Hexahedron, a, a+1, a+row+1, a+row, e, e+1, e+row+1, e+row)
		}
	}
	return m
}

func sampled(m *mesh.Mesh, f func(x, y, z float64) float64) []float64 {
	values := make([]float64, len(m.Points))
	for i, p := range m.Points {
		values[i] = f(p[0], p[1], p[2])
	}
	return values
}

func waves(m *mesh.Mesh) Contour {
	values := sampled(m, func(x, y, z float64) float64 { return math.Sin(5*x) * math.Cos(7*y+3*z) })
	return Contour{Mesh: m, Panels: []Panel{{Title: "Waves", Values: values}}, Scale: Scale{Label: "u (mm)"}}
}

func benchmarkPNG(b *testing.B, f Figure) {
	b.ReportAllocs()
	for b.Loop() {
		if err := Encode(io.Discard, f, "png"); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkContour(b *testing.B) {
	for _, size := range [][2]int{{40, 25}, {1000, 500}} {
		b.Run(fmt.Sprint(2*size[0]*size[1], "triangles"), func(b *testing.B) {
			benchmarkPNG(b, waves(rectangle(mesh.Triangle, size[0], size[1])))
		})
	}
}

func BenchmarkMillionHexahedra(b *testing.B) {
	f := waves(cube(100))
	b.Run("surface", func(b *testing.B) { benchmarkPNG(b, f) })
	f.Cut = &Plane{Normal: [3]float64{1, 2, 3}}
	b.Run("cut", func(b *testing.B) { benchmarkPNG(b, f) })
}

func BenchmarkParity(b *testing.B) {
	truth, prediction := make([]float64, 1e7), make([]float64, 1e7)
	for i := range truth {
		truth[i], prediction[i] = math.Sin(float64(i)), math.Sin(float64(i)+0.1)
	}
	benchmarkPNG(b, Parity{Truth: truth, Prediction: prediction})
}
