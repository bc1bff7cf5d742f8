package shape

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

// solid lists the edges and faces of a cell in the order of VTK's mid-side and mid-face nodes.
type solid struct {
	edges [][2]int
	faces [][]int
}

const maxFaces = 6

// solids is indexed by the number of corners.
var solids = [...]solid{
	4: {
		[][2]int{{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}},
		[][]int{{0, 1, 3}, {1, 2, 3}, {2, 0, 3}, {0, 2, 1}},
	},
	5: {
		[][2]int{{0, 1}, {1, 2}, {2, 3}, {3, 0}, {0, 4}, {1, 4}, {2, 4}, {3, 4}},
		[][]int{{0, 3, 2, 1}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}},
	},
	6: {
		[][2]int{{0, 1}, {1, 2}, {2, 0}, {3, 4}, {4, 5}, {5, 3}, {0, 3}, {1, 4}, {2, 5}},
		[][]int{{0, 1, 4, 3}, {1, 2, 5, 4}, {2, 0, 3, 5}, {0, 2, 1}, {3, 4, 5}},
	},
	8: {
		[][2]int{{0, 1}, {1, 2}, {2, 3}, {3, 0}, {4, 5}, {5, 6}, {6, 7}, {7, 4}, {0, 4}, {1, 5}, {2, 6}, {3, 7}},
		[][]int{{0, 4, 7, 3}, {1, 2, 6, 5}, {0, 1, 5, 4}, {3, 7, 6, 2}, {0, 3, 2, 1}, {4, 5, 6, 7}},
	},
}

// addSurface adds the faces that belong to one cell. Grouping faces by their lowest point keeps the cost linear.
func (s *Shape) addSurface(m *mesh.Mesh) {
	eachFace := func(visit func(lowest int32, id uint32)) {
		for c, kind := range m.Kinds {
			nodes := m.Cell(c)
			for f, face := range solids[kind.Corners()].faces {
				visit(min(nodes[face[0]], nodes[face[1]], nodes[face[2]], nodes[face[len(face)-1]]), uint32(c*maxFaces+f))
			}
		}
	}
	ends := make([]int, len(m.Points)+1)
	eachFace(func(lowest int32, _ uint32) { ends[lowest+1]++ })
	for i := range m.Points {
		ends[i+1] += ends[i]
	}
	ids := make([]uint32, ends[len(m.Points)])
	eachFace(func(lowest int32, id uint32) {
		ids[ends[lowest]] = id
		ends[lowest]++
	})

	var group []faceKey
	start := 0
	for _, end := range ends[:len(m.Points)] {
		group = group[:0]
		for _, id := range ids[start:end] {
			group = append(group, keyOf(m, id))
		}
		slices.SortFunc(group, faceKey.compare)
		for i, key := range group {
			if (i == 0 || key.compare(group[i-1]) != 0) && (i+1 == len(group) || key.compare(group[i+1]) != 0) {
				s.addSolidFace(m, int(key.id/maxFaces), int(key.id%maxFaces))
			}
		}
		start = end
	}
}

// faceKey tells apart faces that share their lowest point.
type faceKey struct {
	middle  uint64
	highest int32
	id      uint32
}

func keyOf(m *mesh.Mesh, id uint32) faceKey {
	c := int(id / maxFaces)
	nodes, face := m.Cell(c), solids[m.Kinds[c].Corners()].faces[id%maxFaces]
	p, q, r, last := nodes[face[0]], nodes[face[1]], nodes[face[2]], int32(math.MaxInt32)
	if len(face) == 4 {
		last = nodes[face[3]]
	}
	low, high := max(min(p, q), min(r, last)), min(max(p, q), max(r, last))
	return faceKey{uint64(min(low, high))<<32 | uint64(max(low, high)), max(p, q, r, last), id}
}

func (k faceKey) compare(other faceKey) int {
	return cmp.Or(cmp.Compare(k.middle, other.middle), cmp.Compare(k.highest, other.highest))
}

func (s *Shape) addSolidFace(m *mesh.Mesh, c, f int) {
	nodes, corners := m.Cell(c), m.Kinds[c].Corners()
	edges, face := solids[corners].edges, solids[corners].faces[f]
	polygon := make([]int32, 0, 9)
	for _, corner := range face {
		polygon = append(polygon, nodes[corner])
	}
	if len(nodes) > corners {
		for i, a := range face {
			b := face[(i+1)%len(face)]
			polygon = append(polygon, nodes[corners+max(slices.Index(edges, [2]int{a, b}), slices.Index(edges, [2]int{b, a}))])
		}
		if centre := corners + len(edges) + f; len(face) == 4 && centre < len(nodes) {
			polygon = append(polygon, nodes[centre])
		}
	}
	s.addFace(int32(c), polygon, len(face))
}

// Vec converts a mesh point.
func Vec(p [3]float64) r3.Vec { return r3.Vec{X: p[0], Y: p[1], Z: p[2]} }

// Cut returns the polygons in which a plane meets the cells of a valid solid mesh. It has no triangles if the plane misses.
func Cut(m *mesh.Mesh, through, normal r3.Vec) *Shape {
	heights, extent := make([]float64, len(m.Points)), 0.0
	for i, p := range m.Points {
		heights[i] = r3.Dot(r3.Sub(Vec(p), through), normal)
		extent = max(extent, math.Abs(heights[i]))
	}
	for i, h := range heights {
		if math.Abs(h) < 1e-9*extent {
			heights[i] = 0
		}
	}
	// Points on the plane count as below it, so the mesh needs some above.
	if slices.Max(heights) <= 0 {
		for i := range heights {
			heights[i] = -heights[i]
		}
	}
	cut := cutter{Shape: newShape(m), heights: heights, normal: normal, crossings: map[[2]int32]int32{}}
	for c, kind := range m.Kinds {
		cut.addCell(int32(c), m.Cell(c), kind.Corners())
	}
	return cut.Shape
}

type cutter struct {
	*Shape
	heights   []float64
	normal    r3.Vec
	crossings map[[2]int32]int32
	polygon   []int32
}

func (c *cutter) addCell(cell int32, nodes []int32, corners int) {
	c.polygon = c.polygon[:0]
	for e, edge := range solids[corners].edges {
		a, b := nodes[edge[0]], nodes[edge[1]]
		if len(nodes) > corners {
			c.cross(a, nodes[corners+e])
			a = nodes[corners+e]
		}
		c.cross(a, b)
	}
	if len(c.polygon) < 3 {
		return
	}
	var centre r3.Vec
	for _, i := range c.polygon {
		centre = r3.Add(centre, r3.Scale(1/float64(len(c.polygon)), Vec(c.Points[i])))
	}
	u := r3.Sub(Vec(c.Points[c.polygon[0]]), centre)
	v := r3.Cross(c.normal, u)
	angle := func(i int32) float64 {
		d := r3.Sub(Vec(c.Points[i]), centre)
		return math.Atan2(r3.Dot(d, v), r3.Dot(d, u))
	}
	slices.SortFunc(c.polygon, func(a, b int32) int { return cmp.Compare(angle(a), angle(b)) })
	c.addFace(cell, c.polygon, len(c.polygon))
}

// cross adds the point where the plane meets an edge, if it does.
func (c *cutter) cross(below, above int32) {
	if c.heights[below] > c.heights[above] {
		below, above = above, below
	}
	if c.heights[below] > 0 || c.heights[above] <= 0 {
		return
	}
	point := below
	if c.heights[below] < 0 {
		var known bool
		if point, known = c.crossings[[2]int32{below, above}]; !known {
			t := c.heights[below] / (c.heights[below] - c.heights[above])
			point = c.addPoint(blend{[2]int32{below, below}, [2]int32{above, above}, t})
			c.crossings[[2]int32{below, above}] = point
		}
	}
	if !slices.Contains(c.polygon, point) {
		c.polygon = append(c.polygon, point)
	}
}
