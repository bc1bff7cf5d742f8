package mesh

import (
	"fmt"
	"slices"
)

// Place is where one value of a field lives.
type Place struct {
	// Point and Cell are indices, or -1 where the location has none.
	Point, Cell int
	Component   int
	// Position is that of the point, or else the mean of the cell's corners.
	Position [3]float64
	// PointLabel and CellLabel are the file's own numbers, or the indices if it has none.
	PointLabel, CellLabel int64
}

// String names the place by its labels: "node 7", "element 3" or "element 3 node 7".
func (p Place) String() string {
	switch {
	case p.Cell < 0:
		return fmt.Sprintf("node %d", p.PointLabel)
	case p.Point < 0:
		return fmt.Sprintf("element %d", p.CellLabel)
	}
	return fmt.Sprintf("element %d node %d", p.CellLabel, p.PointLabel)
}

// Place returns where value i of f lives. Like Weights, InSet and InRegion, it looks only at the
// field's location and components.
func (m *Mesh) Place(f Field, i int) Place {
	p := Place{Point: -1, Cell: -1, Component: i % f.width(), PointLabel: -1, CellLabel: -1}
	i /= f.width()
	switch f.Location {
	case OnPoints:
		p.Point = i
	case OnCells:
		p.Cell = i
	case OnElementNodes:
		next, _ := slices.BinarySearch(m.Offsets, int32(i+1))
		p.Point, p.Cell = int(m.Nodes[i]), next-1
	}
	if p.Point >= 0 {
		p.PointLabel = m.PointLabel(p.Point)
	}
	if p.Cell >= 0 {
		p.CellLabel = m.CellLabel(p.Cell)
	}
	p.Position = m.position(f.Location, i)
	return p
}

func (m *Mesh) position(at Location, i int) (position [3]float64) {
	switch at {
	case OnPoints:
		return m.Points[i]
	case OnElementNodes:
		return m.Points[m.Nodes[i]]
	}
	corners := m.Cell(i)[:m.Kinds[i].Corners()]
	for axis := range position {
		for _, p := range corners {
			position[axis] += m.Points[p][axis]
		}
		position[axis] /= float64(len(corners))
	}
	return position
}

// eachElementNode visits each index of m.Nodes in order, with its cell.
func (m *Mesh) eachElementNode(visit func(cell, node int)) {
	for c := range m.Kinds {
		for node := m.Offsets[c]; node < m.Offsets[c+1]; node++ {
			visit(c, int(node))
		}
	}
}

// placeOf returns the place at a location to which an element node belongs.
func (m *Mesh) placeOf(at Location, cell, node int) int {
	switch at {
	case OnPoints:
		return int(m.Nodes[node])
	case OnCells:
		return cell
	}
	return node
}
