package figure

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/ersatz-lab/ersatz/pkg/internal/shape"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

// maxLinedTriangles is the most triangles for which edges are looked for unasked. More could not be told apart.
const maxLinedTriangles = 250_000

// scene is the part of a mesh that a contour shows.
type scene struct {
	*shape.Shape
	mesh *mesh.Mesh
	// inCells marks the points of the mesh that belong to a cell, and shown the points of the shape that are drawn.
	inCells, shown []bool
	bounds         bounds
	// normal is the unit normal of a flat scene, and zero for any other.
	normal         r3.Vec
	edges, outline [][2]int32
	lines          MeshLines
}

func newScene(m *mesh.Mesh, cut *Plane, lines MeshLines) (*scene, error) {
	if err := m.Validate(); err != nil {
		return nil, err
	}
	sc := &scene{mesh: m, lines: lines, inCells: make([]bool, len(m.Points))}
	for _, point := range m.Nodes {
		sc.inCells[point] = true
	}
	if m.NumCells() == 0 {
		for i := range sc.inCells {
			sc.inCells[i] = true
		}
	}
	sc.bounds = boundsOf(m.Points, sc.inCells, nil)
	if sc.bounds.size(0) < 0 {
		return nil, errors.New("the mesh has no point with finite coordinates")
	}
	if cut != nil && m.Dimension() == 3 {
		if err := sc.cut(*cut); err != nil {
			return nil, err
		}
	} else {
		sc.Shape = shape.Of(m)
		if len(sc.bounds.spanned()) < 3 {
			sc.normal = unitVectors[sc.bounds.thinnest()]
		}
	}
	sc.shown = sc.inCells
	if m.Dimension() == 3 {
		if len(sc.Triangles) == 0 {
			return nil, errors.New("the mesh has no outer surface: every face belongs to two cells")
		}
		sc.shown = make([]bool, len(sc.Points))
		for _, t := range sc.Triangles {
			sc.shown[t[0]], sc.shown[t[1]], sc.shown[t[2]] = true, true, true
		}
	}
	if len(sc.Triangles) <= maxLinedTriangles || lines == ShowLines {
		sc.edges, sc.outline = sc.Edges()
	}
	if len(sc.outline) == len(sc.edges) && m.NumCells() > 1 {
		sc.outline = nil // The cells share no points, so their borders are mesh lines.
	}
	return sc, nil
}

func (sc *scene) cut(plane Plane) error {
	through, normal := sc.bounds.centre(), shape.Vec(plane.Normal)
	if plane.Point != nil {
		through = *plane.Point
	}
	if normal == (r3.Vec{}) {
		normal = unitVectors[sc.bounds.thinnest()]
	}
	sc.normal = r3.Unit(normal)
	if !finite(r3.Dot(sc.normal, shape.Vec(through))) {
		return errors.New("the point and normal of a cut must be finite")
	}
	if sc.Shape = shape.Cut(sc.mesh, shape.Vec(through), sc.normal); len(sc.Triangles) == 0 {
		return fmt.Errorf("the plane through %.4g misses the mesh, which spans %.4g to %.4g", through, sc.bounds.lo, sc.bounds.hi)
	}
	return nil
}

// Outline returns the border of a surface mesh as an overlay, for example to show the undeformed shape.
// It is empty for any other mesh, and for an invalid one.
func Outline(m *mesh.Mesh) Series {
	var outline Series
	if m == nil || m.Validate() != nil || m.Dimension() != 2 {
		return outline
	}
	_, edges := shape.Of(m).Edges()
	add := func(p [3]float64) {
		outline.X, outline.Y, outline.Z = append(outline.X, p[0]), append(outline.Y, p[1]), append(outline.Z, p[2])
	}
	for _, line := range shape.Chain(edges) {
		for _, point := range line {
			add(m.Points[point])
		}
		add([3]float64{math.NaN(), math.NaN(), math.NaN()})
	}
	return outline
}
