package mesh

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"
)

// inferKinds gives the cells the kinds of one dimension that fit their numbers of nodes.
func (m *Mesh) inferKinds() error {
	var possible []int
	for dimension := 1; dimension <= max(m.extent(), 1); dimension++ {
		if m.setKinds(dimension) {
			possible = append(possible, dimension)
		}
	}
	switch {
	case possible == nil:
		return fmt.Errorf("the first cell has %d nodes, and no kinds of one dimension fit all cells to points that span %d axes", len(m.Cell(0)), m.extent())
	case len(possible) == 1 || m.NumCells() == 0:
	case possible[0] == 1: // Rows of three are triangles.
		possible = possible[1:]
	default:
		solid, err := m.looksSolid()
		if err != nil {
			return err
		}
		if solid {
			possible = possible[1:]
		}
	}
	m.setKinds(possible[0])
	return nil
}

func (m *Mesh) setKinds(dimension int) bool {
	var kind Kind
	for c := range m.Kinds {
		if n := len(m.Cell(c)); kind == 0 || n != kind.NumNodes() {
			var ok bool
			if kind, ok = kindWith(dimension, n); !ok {
				return false
			}
		}
		m.Kinds[c] = kind
	}
	return true
}

// extent returns the number of axes along which the points differ.
func (m *Mesh) extent() (axes int) {
	for a := range 3 {
		if slices.ContainsFunc(m.Points, func(p [3]float64) bool { return p[a] != m.Points[0][a] }) {
			axes++
		}
	}
	return axes
}

// looksSolid tells tetrahedra, wedges and hexahedra from surface cells with as many nodes. Neighbouring
// solids share the nodes of a face, surface cells those of an edge; a cell on its own is flat or not.
func (m *Mesh) looksSolid() (bool, error) {
	first := m.Cell(0)
	edge, most := min(len(first)/2, 3), 0
	for c := 1; c < m.NumCells(); c++ {
		shared := 0
		for _, p := range m.Cell(c) {
			if slices.Contains(first, p) {
				shared++
			}
		}
		most = max(most, shared)
	}
	if most > edge {
		return true, nil
	}
	side := func(i int) r3.Vec { return r3.Sub(vec(m.Points[first[i]]), vec(m.Points[first[0]])) }
	const flat = 0.1 // The sine of the angle by which a surface cell may leave its plane.
	if math.Abs(r3.Cos(r3.Cross(side(1), side(2)), side(len(first)-1))) < flat {
		return false, nil
	}
	if most < edge {
		return true, nil
	}
	return false, errors.New("the cells could be solids or a curved surface; add ::kind=NAME to the file name, such as tetra or quad")
}
