// Package quadmesh fills a plane region with unstructured quadrilaterals. It packs points in fronts that
// advance from the boundary, triangulates them, joins triangles in pairs, splits every cell into
// quadrilaterals and smooths the result.
package quadmesh

import (
	"math"
	"math/rand/v2"
	"slices"
)

type point = [2]float64

// Seed is a point of the mesh that never moves, and from which others grow in a square lattice.
type Seed struct {
	At point
	// Along is a unit vector along one axis of the lattice.
	Along point
	// Layers is how many steps the lattice may grow.
	Layers int
}

// Region describes what to mesh. Sizes are those before the split, twice the final ones.
type Region struct {
	// Seeds must line the whole boundary, no further apart than the local size.
	Seeds []Seed
	// Size is the spacing wanted at a point.
	Size func(point) float64
	// Depth is how far a point lies inside the part that the seeds leave to be filled.
	Depth func(point) float64
	// Solid is false in holes. The outline must be convex.
	Solid func(point) bool
	// Snap moves the midpoint of a boundary edge onto the boundary.
	Snap func(point) point
}

// Mesh returns the points and the anticlockwise quadrilaterals.
func (r Region) Mesh() ([]point, [][4]int32) {
	points, lining := r.pack()
	m := &polygons{points: points, pinned: make([]bool, len(points))}
	// Holding the first layer still until the split keeps the cells along the boundary square.
	for i := range lining {
		m.pinned[i] = true
	}
	for range 3 {
		m.cells = slices.DeleteFunc(triangulate(m.points), func(cell []int32) bool { return !r.Solid(m.centre(cell)) })
		m.pairTriangles()
		m.smooth(3)
	}
	clear(m.pinned[len(r.Seeds):lining])
	m.split(r.Snap)
	m.smooth(20)
	quads := make([][4]int32, len(m.cells))
	for c, cell := range m.cells {
		quads[c] = [4]int32(cell)
	}
	return m.points, quads
}

// pack grows the seeds' lattices breadth first, keeping each new point that has room. Beyond the first
// layer the lattices turn a little at random. The seeds and that layer are the first lining points.
func (r Region) pack() (points []point, lining int) {
	const room, margin = 0.7, 0.85 // from other points and from the boundary, in sizes
	const wander = 0.2             // radians
	random := rand.New(rand.NewPCG(1, 1))
	width := 0.0
	for _, seed := range r.Seeds {
		width = max(width, r.Size(seed.At))
	}
	buckets := map[[2]int][]point{}
	bucket := func(p point) [2]int { return [2]int{int(math.Floor(p[0] / width)), int(math.Floor(p[1] / width))} }
	crowded := func(p point, radius float64) bool {
		low, high := bucket(point{p[0] - radius, p[1] - radius}), bucket(point{p[0] + radius, p[1] + radius})
		for i := low[0]; i <= high[0]; i++ {
			for j := low[1]; j <= high[1]; j++ {
				if slices.ContainsFunc(buckets[[2]int{i, j}], func(q point) bool { return distance(p, q) < radius }) {
					return true
				}
			}
		}
		return false
	}
	var queue []Seed
	keep := func(seed Seed) {
		points, queue = append(points, seed.At), append(queue, seed)
		buckets[bucket(seed.At)] = append(buckets[bucket(seed.At)], seed.At)
	}
	for _, seed := range r.Seeds {
		keep(seed)
	}
	for i := 0; len(queue) > 0; i, queue = i+1, queue[1:] {
		if i <= len(r.Seeds) {
			lining = len(points)
		}
		seed := queue[0]
		step, along := r.Size(seed.At), seed.Along
		for turn := 0; turn < 4 && seed.Layers > 0; turn++ {
			p := point{seed.At[0] + step*along[0], seed.At[1] + step*along[1]}
			if size := max(step, r.Size(p)); r.Depth(p) > margin*size && !crowded(p, room*size) {
				next := Seed{p, seed.Along, seed.Layers - 1}
				if i >= len(r.Seeds) {
					sin, cos := math.Sincos(wander * (2*random.Float64() - 1))
					next.Along = point{cos*seed.Along[0] - sin*seed.Along[1], sin*seed.Along[0] + cos*seed.Along[1]}
				}
				keep(next)
			}
			along = point{-along[1], along[0]}
		}
	}
	return points, lining
}

func distance(a, b point) float64 {
	return math.Sqrt((a[0]-b[0])*(a[0]-b[0]) + (a[1]-b[1])*(a[1]-b[1]))
}

// turn is twice the signed area of a triangle, positive if it runs anticlockwise.
func turn(a, b, c point) float64 { return (b[0]-a[0])*(c[1]-a[1]) - (b[1]-a[1])*(c[0]-a[0]) }
