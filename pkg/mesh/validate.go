package mesh

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
)

// Dimension returns the dimension of the cells, or 0 for a point cloud.
func (m *Mesh) Dimension() int {
	if m.NumCells() == 0 {
		return 0
	}
	return m.Kinds[0].Dimension()
}

// Validate returns the first way in which m breaks the rules of its type, or nil.
func (m *Mesh) Validate() error {
	if m == nil || len(m.Points) == 0 {
		return errors.New("the mesh has no points")
	}
	if m.PointLabels != nil && len(m.PointLabels) != len(m.Points) {
		return fmt.Errorf("%d point labels; expected one for each of %d points", len(m.PointLabels), len(m.Points))
	}
	if m.CellLabels != nil && len(m.CellLabels) != m.NumCells() {
		return fmt.Errorf("%d cell labels; expected one for each of %d cells", len(m.CellLabels), m.NumCells())
	}
	for i, p := range m.Points {
		if math.IsNaN(p[0]*0 + p[1]*0 + p[2]*0) {
			return fmt.Errorf("point %d is at %v; expected finite coordinates", m.PointLabel(i), p)
		}
	}
	if err := m.checkCells(); err != nil {
		return err
	}
	if err := checkSets(m.PointSets, len(m.Points), OnPoints); err != nil {
		return err
	}
	if err := checkSets(m.CellSets, m.NumCells(), OnCells); err != nil {
		return err
	}
	return m.checkFields()
}

// PointLabel returns the file's own number of point i, or i if the file has none.
func (m *Mesh) PointLabel(i int) int64 { return labelOf(m.PointLabels, i) }

// CellLabel returns the file's own number of cell c, or c if the file has none.
func (m *Mesh) CellLabel(c int) int64 { return labelOf(m.CellLabels, c) }

func labelOf(labels []int64, i int) int64 {
	if labels == nil {
		return int64(i)
	}
	return labels[i]
}

func (m *Mesh) checkCells() error {
	cells := m.NumCells()
	if cells == 0 && len(m.Nodes) == 0 {
		return nil
	}
	if len(m.Offsets) != cells+1 || m.Offsets[0] != 0 || int(m.Offsets[cells]) != len(m.Nodes) {
		return fmt.Errorf("the offsets do not divide %d nodes among %d cells", len(m.Nodes), cells)
	}
	dimension := m.Dimension()
	for c, kind := range m.Kinds {
		switch nodes := int(m.Offsets[c+1]) - int(m.Offsets[c]); {
		case kind.Dimension() == 0:
			return fmt.Errorf("cell %d is of the unknown %v", m.CellLabel(c), kind)
		case kind.Dimension() != dimension:
			return fmt.Errorf("cell %d is a %v; expected dimension %d like the first cell", m.CellLabel(c), kind, dimension)
		case nodes != kind.NumNodes() || int(m.Offsets[c+1]) > len(m.Nodes):
			return fmt.Errorf("cell %d has %d nodes; expected %d for a %v", m.CellLabel(c), nodes, kind.NumNodes(), kind)
		}
		for _, p := range m.Cell(c) {
			if p < 0 || int(p) >= len(m.Points) {
				return fmt.Errorf("cell %d names point %d; expected 0 to %d", m.CellLabel(c), p, len(m.Points)-1)
			}
		}
	}
	return nil
}

func checkSets(sets map[string][]int32, count int, of Location) error {
	for _, name := range slices.Sorted(maps.Keys(sets)) {
		for _, i := range sets[name] {
			if i < 0 || int(i) >= count {
				return fmt.Errorf("set %q holds the index %d, but there are %d %v", name, i, count, of)
			}
		}
	}
	return nil
}
