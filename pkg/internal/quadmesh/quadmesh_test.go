package quadmesh

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

// outline returns the whole-numbered points around a square.
func outline(side int) (points []point) {
	for i := range side {
		x, s := float64(i), float64(side)
		points = append(points, point{x, 0}, point{s, x}, point{s - x, s}, point{0, s - x})
	}
	return points
}

func TestTriangulationIsDelaunayAndCoversTheHull(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	points := outline(10)
	for i := range 36 { // A lattice has four points on each circle.
		points = append(points, point{float64(1 + i%4), float64(1 + i/4)}, point{5 + 4*random.Float64(), 1 + 8*random.Float64()})
	}
	area := 0.0
	for _, cell := range triangulate(points) {
		a, b, c := points[cell[0]], points[cell[1]], points[cell[2]]
		area += math.Abs(turn(a, b, c)) / 2
		for _, p := range points {
			if turn(a, b, c) <= 0 || inCircle(a, b, c, p) {
				t.Fatalf("triangle %v %v %v is flat, or its circle holds %v", a, b, c, p)
			}
		}
	}
	if math.Abs(area-100) > 1e-9 {
		t.Errorf("the triangles cover %v, want 100", area)
	}
}

func ExampleRegion_Mesh() {
	square := Region{
		Size:  func(point) float64 { return 1 },
		Depth: func(p point) float64 { return min(p[0], p[1], 4-p[0], 4-p[1]) },
		Solid: func(point) bool { return true },
		Snap:  func(p point) point { return p },
	}
	for _, p := range outline(4) {
		square.Seeds = append(square.Seeds, Seed{At: p, Along: point{1, 0}, Layers: 2})
	}
	points, quads := square.Mesh()
	fmt.Println(len(points), "points,", len(quads), "quadrilaterals")
	// Output: 81 points, 64 quadrilaterals
}
