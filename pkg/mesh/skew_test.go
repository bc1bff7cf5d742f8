package mesh_test

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

func TestSkews(t *testing.T) {
	m := &mesh.Mesh{Points: [][3]float64{{0, 0}, {2, 0}, {2, 1}, {0, 1}, {3, 0}, {0, 0, 1}, {0, 1, 0}, {1, 0, 0}}}
	m.AddCell(mesh.Quad, 0, 1, 2, 3)  // A rectangle.
	m.AddCell(mesh.Quad, 3, 2, 4, 0)  // A clockwise trapezium, with 45 and 135 degrees.
	m.AddCell(mesh.Triangle, 1, 4, 2) // 90, 45 and 45 degrees.
	m.AddCell(mesh.Triangle, 5, 6, 7) // Equilateral, out of the plane.
	got, err := m.Skews()
	if want := []float64{0, 45, 30, 0}; err != nil || !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
	if _, err := (&mesh.Mesh{Points: m.Points}).Skews(); err == nil {
		t.Error("a point cloud has skews")
	}
}
