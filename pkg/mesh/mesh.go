// Package mesh holds points, cells and the fields on them, and reads and writes their files.
package mesh

import "slices"

// Mesh is a set of points joined by cells. With no cells it is a point cloud.
type Mesh struct {
	// Points holds x, y and z; z is 0 in a plane mesh.
	Points [][3]float64
	// Kinds has an entry per cell. All cells have the same dimension.
	Kinds []Kind
	// Nodes lists the points of each cell in VTK's order, cell after cell.
	// Cell c has Nodes[Offsets[c]:Offsets[c+1]].
	Nodes, Offsets []int32
	// PointLabels and CellLabels are the file's own numbers, or nil.
	PointLabels, CellLabels []int64
	// PointSets and CellSets are named groups of indices.
	PointSets, CellSets map[string][]int32
	// Fields are the values that came with the mesh.
	Fields []Field
}

// AddCell appends a cell.
func (m *Mesh) AddCell(kind Kind, nodes ...int32) {
	if m.Offsets == nil {
		m.Offsets = []int32{0}
	}
	m.Kinds = append(m.Kinds, kind)
	m.Nodes = append(m.Nodes, nodes...)
	m.Offsets = append(m.Offsets, int32(len(m.Nodes)))
}

// NumCells returns the number of cells.
func (m *Mesh) NumCells() int { return len(m.Kinds) }

// Cell returns the points of cell c, corners first. It shares the mesh's memory.
func (m *Mesh) Cell(c int) []int32 { return m.Nodes[m.Offsets[c]:m.Offsets[c+1]] }

// reserve makes room for more cells and their nodes.
func (m *Mesh) reserve(cells, nodes int) {
	if m.Offsets == nil {
		m.Offsets = []int32{0}
	}
	m.Kinds, m.Offsets, m.Nodes = slices.Grow(m.Kinds, cells), slices.Grow(m.Offsets, cells), slices.Grow(m.Nodes, nodes)
}
