package mesh

import "slices"

func (m *Mesh) highestDimension() (highest int) {
	for _, kind := range m.Kinds {
		highest = max(highest, kind.Dimension())
	}
	return highest
}

// keepHighestDimension drops the cells of lower dimension, with their labels and values.
// A set of dropped cells, such as a boundary, lives on as the set of their points.
func (m *Mesh) keepHighestDimension() {
	dimension := max(m.highestDimension(), 1)
	dropped := func(kind Kind) bool { return kind.Dimension() != dimension }
	if !slices.ContainsFunc(m.Kinds, dropped) {
		return
	}
	renumbered, kept := make([]int32, m.NumCells()), int32(0)
	for c, kind := range m.Kinds {
		if renumbered[c] = kept; !dropped(kind) {
			kept++
		}
	}
	for name, set := range m.CellSets {
		var cells, points []int32
		for _, c := range set {
			if dropped(m.Kinds[c]) {
				points = append(points, m.Cell(int(c))...)
			} else {
				cells = append(cells, renumbered[c])
			}
		}
		if m.CellSets[name] = cells; cells == nil {
			delete(m.CellSets, name)
			if m.PointSets[name] == nil {
				addToSet(&m.PointSets, name, sortedSet(points)...)
			}
		}
	}
	for i, f := range m.Fields {
		if f.Location != OnPoints {
			m.Fields[i].Values = keepCells(m, dimension, f.Values, f.Location, f.width())
		}
	}
	if m.CellLabels != nil {
		m.CellLabels = keepCells(m, dimension, m.CellLabels, OnCells, 1)
	}
	m.Nodes = keepCells(m, dimension, m.Nodes, OnElementNodes, 1)
	m.Kinds = slices.DeleteFunc(m.Kinds, dropped)
	m.Offsets = m.Offsets[:kept+1]
	for c, kind := range m.Kinds {
		m.Offsets[c+1] = m.Offsets[c] + int32(kind.NumNodes())
	}
	m.Fields = slices.DeleteFunc(m.Fields, func(f Field) bool { return len(f.Values) == 0 })
}

// keepCells compacts values, width for each cell or element node, to the cells of one dimension.
func keepCells[T any](m *Mesh, dimension int, values []T, at Location, width int) []T {
	kept := values[:0]
	for c, kind := range m.Kinds {
		if kind.Dimension() != dimension {
			continue
		}
		first, last := c, c+1
		if at == OnElementNodes {
			first, last = int(m.Offsets[c]), int(m.Offsets[c+1])
		}
		kept = append(kept, values[first*width:last*width]...)
	}
	return kept
}

func addToSet(sets *map[string][]int32, name string, members ...int32) {
	if len(members) == 0 {
		return
	}
	if *sets == nil {
		*sets = map[string][]int32{}
	}
	(*sets)[name] = append((*sets)[name], members...)
}

func sortedSet(members []int32) []int32 {
	slices.Sort(members)
	return slices.Compact(members)
}
