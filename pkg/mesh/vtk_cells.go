package mesh

import "fmt"

// The cell types of VTK that are read as another kind, or not at all.
const (
	vtkPolyLine, vtkStrip, vtkPolygon, vtkPixel, vtkVoxel = 4, 6, 7, 8, 11
	vtkLagrangeCurve, vtkLagrangePyramid                  = 68, 74
)

// vtkKind returns the kind of a VTK cell of n nodes. For a cell that has none, it returns vertex and the cell's dimension.
func vtkKind(cellType int32, n int) (kind Kind, unreadDimension int) {
	switch {
	case cellType >= 0 && cellType <= 2:
		return vertex, 0
	case cellType > 0 && cellType < 256 && Kind(cellType).Dimension() > 0:
		return Kind(cellType), 0
	case cellType == vtkPixel, cellType == vtkPolygon && n == 4:
		return Quad, 0
	case cellType == vtkVoxel:
		return Hexahedron, 0
	case cellType == vtkPolyLine && n == 2:
		return Line, 0
	case (cellType == vtkPolygon || cellType == vtkStrip) && n == 3:
		return Triangle, 0
	case cellType >= vtkLagrangeCurve && cellType <= vtkLagrangePyramid:
		linear := [...]Kind{Line, Triangle, Quad, Tetra, Hexahedron, Wedge, Pyramid}[cellType-vtkLagrangeCurve]
		// The order of the nodes of a Lagrange hexahedron depends on the version of VTK.
		if kind, ok := kindWith(linear.Dimension(), n); ok && kind.Linear() == linear && linear != Hexahedron {
			return kind, 0
		}
		return linear, 0
	case cellType == vtkPolyLine:
		return vertex, 1
	case cellType == vtkPolygon, cellType == vtkStrip:
		return vertex, 2
	}
	return vertex, 3
}

// setVTKCells takes over cells as VTK has them; offsets starts with 0 and has one entry more than types.
func (m *Mesh) setVTKCells(types, offsets, nodes []int32) error {
	if len(offsets) != len(types)+1 || offsets[0] != 0 {
		return fmt.Errorf("there are %d cell types and %d cells; expected as many, with offsets from 0", len(types), len(offsets)-1)
	}
	m.Kinds = make([]Kind, len(types))
	var unread error
	var start, kept int32
	var kind Kind
	unreadDimension, lastType, lastLength := 0, int32(-1), int32(-1)
	for c, cellType := range types {
		end := offsets[c+1]
		if end < start || int(end) > len(nodes) {
			return fmt.Errorf("cell %d ends at offset %d; expected %d to %d", c, end, start, len(nodes))
		}
		if cellType != lastType || end-start != lastLength {
			var dimension int
			kind, dimension = vtkKind(cellType, int(end-start))
			if dimension > unreadDimension {
				unreadDimension, unread = dimension, fmt.Errorf("cell %d has the VTK type %d with %d nodes, which is not supported", c, cellType, end-start)
			}
			if n := int(end - start); n < kind.NumNodes() || n > kind.NumNodes() && kind != vertex && cellType < vtkLagrangeCurve {
				return fmt.Errorf("cell %d has %d nodes; expected %d for a %v", c, n, kind.NumNodes(), kind)
			}
			lastType, lastLength = cellType, end-start
		}
		cell := nodes[start:][:kind.NumNodes()]
		if cellType == vtkPixel || cellType == vtkVoxel {
			for i := 2; i < len(cell); i += 4 {
				cell[i], cell[i+1] = cell[i+1], cell[i]
			}
		}
		if kept != start {
			copy(nodes[kept:], cell)
		}
		start, kept = end, kept+int32(len(cell))
		m.Kinds[c], offsets[c+1] = kind, kept
	}
	m.Nodes, m.Offsets = nodes[:kept], offsets
	if unread != nil && unreadDimension >= m.highestDimension() {
		return unread
	}
	return nil
}
