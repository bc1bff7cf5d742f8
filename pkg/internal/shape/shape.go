// Package shape turns a mesh into what can be drawn: the triangles of its surface or of a plane cut, and their filled contours.
package shape

import (
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

// fineCells is the most cells whose quadrilaterals get a centre point. In finer meshes the diagonal does not show.
const fineCells = 50_000

// Shape is the visible part of a mesh. With no triangles and no segments it is a point cloud.
type Shape struct {
	// Points are the mesh's points, then points made between them.
	Points [][3]float64
	// Triangles draw surfaces, and Segments curves. Owners gives the cell of each.
	Triangles [][3]int32
	Segments  [][2]int32
	Owners    []int32

	blends  []blend
	borders []uint8 // bit i says that the triangle's side from corner i to the next is an edge of its cell
	centres bool
}

// blend is the point a fraction t of the way from the middle of one pair of mesh points to the middle of another.
type blend struct {
	from, to [2]int32
	t        float64
}

func (b blend) of(value func(int32) float64) float64 {
	from, to := (value(b.from[0])+value(b.from[1]))/2, (value(b.to[0])+value(b.to[1]))/2
	return from + b.t*(to-from)
}

func newShape(m *mesh.Mesh) *Shape {
	return &Shape{Points: slices.Clip(m.Points), centres: m.NumCells() <= fineCells}
}

// Of returns the cells of a valid mesh or, if they are solid, their outer surface.
func Of(m *mesh.Mesh) *Shape {
	s := newShape(m)
	switch m.Dimension() {
	case 1:
		for c := range m.NumCells() {
			n, cell := m.Cell(c), int32(c)
			if len(n) == 2 {
				s.Segments, s.Owners = append(s.Segments, [2]int32(n)), append(s.Owners, cell)
			} else {
				s.Segments, s.Owners = append(s.Segments, [2]int32{n[0], n[2]}, [2]int32{n[2], n[1]}), append(s.Owners, cell, cell)
			}
		}
	case 2:
		count := len(m.Nodes) - 2*m.NumCells()
		s.Triangles, s.Owners, s.borders = make([][3]int32, 0, count), make([]int32, 0, count), make([]uint8, 0, count)
		for c, kind := range m.Kinds {
			s.addFace(int32(c), m.Cell(c), kind.Corners())
		}
	case 3:
		s.addSurface(m)
	}
	return s
}

// Spread extends values on the mesh's points to all of the shape's points.
func (s *Shape) Spread(values []float64) []float64 {
	values = slices.Grow(slices.Clip(values), len(s.blends))
	for _, b := range s.blends {
		values = append(values, b.of(func(i int32) float64 { return values[i] }))
	}
	return values
}

func (s *Shape) addPoint(b blend) int32 {
	var p [3]float64
	for axis := range p {
		p[axis] = b.of(func(i int32) float64 { return s.Points[i][axis] })
	}
	s.Points, s.blends = append(s.Points, p), append(s.blends, b)
	return int32(len(s.Points) - 1)
}

func (s *Shape) addTriangle(cell, a, b, c int32, borders uint8) {
	s.Triangles, s.Owners, s.borders = append(s.Triangles, [3]int32{a, b, c}), append(s.Owners, cell), append(s.borders, borders)
}

// addFace takes the corners of a polygon, then its mid-side nodes and its centre if it has them.
func (s *Shape) addFace(cell int32, nodes []int32, corners int) {
	ring, borders := nodes[:corners], uint8(0b111)
	if len(nodes) > corners {
		// Cut off the corners, which leaves the polygon of the mid-side nodes.
		ring, borders = nodes[corners:2*corners], 0
		for i := range corners {
			s.addTriangle(cell, ring[(i+corners-1)%corners], nodes[i], ring[i], 0b011)
		}
	}
	centre := int32(-1)
	if len(nodes) > 2*corners {
		centre = nodes[2*corners]
	} else if corners == 4 && s.centres {
		centre = s.addPoint(blend{[2]int32{ring[0], ring[2]}, [2]int32{ring[1], ring[3]}, 0.5})
	}
	if centre >= 0 {
		for i := range ring {
			s.addTriangle(cell, ring[i], ring[(i+1)%corners], centre, borders&0b001)
		}
		return
	}
	for i := 1; i < corners-1; i++ {
		outer := uint8(0b010)
		if i == 1 {
			outer |= 0b001
		}
		if i == corners-2 {
			outer |= 0b100
		}
		s.addTriangle(cell, ring[0], ring[i], ring[i+1], borders&outer)
	}
}

// Edges returns each edge of the cells once, and apart those that belong to only one cell.
func (s *Shape) Edges() (all, outline [][2]int32) {
	var keys []uint64
	for t, triangle := range s.Triangles {
		for i, a := range triangle {
			if b := triangle[(i+1)%3]; s.borders[t]>>i&1 == 1 && a != b {
				keys = append(keys, uint64(min(a, b))<<32|uint64(max(a, b)))
			}
		}
	}
	slices.Sort(keys)
	for i, key := range keys {
		if i > 0 && key == keys[i-1] {
			continue
		}
		edge := [2]int32{int32(key >> 32), int32(key)}
		all = append(all, edge)
		if i+1 == len(keys) || keys[i+1] != key {
			outline = append(outline, edge)
		}
	}
	return all, outline
}

// Chain joins edges that follow one another into lines. Edges that balance at every point give closed lines.
func Chain(edges [][2]int32) [][]int32 {
	leaving := map[int32][]int32{}
	for _, e := range edges {
		leaving[e[0]] = append(leaving[e[0]], e[1])
	}
	var lines [][]int32
	for _, e := range edges {
		line := []int32{e[0]}
		for at := e[0]; len(leaving[at]) > 0; line = append(line, at) {
			next := leaving[at]
			leaving[at] = next[1:]
			at = next[0]
		}
		if len(line) > 1 {
			lines = append(lines, line)
		}
	}
	return lines
}
