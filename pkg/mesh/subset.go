package mesh

import (
	"fmt"
	"maps"
	"slices"
)

// InRegion returns the rising indices of the values of f whose position is inside a region.
func (m *Mesh) InRegion(f Field, inside func(position [3]float64) bool) ([]int, error) {
	if err := m.Validate(); err != nil {
		return nil, err
	}
	return m.valuesWhere(f, func(i int) bool { return inside(m.position(f.Location, i)) }), nil
}

func (m *Mesh) valuesWhere(f Field, chosen func(place int) bool) (values []int) {
	for i := range m.Count(f.Location) {
		if chosen(i) {
			for k := range f.width() {
				values = append(values, i*f.width()+k)
			}
		}
	}
	return values
}

// SetNames returns the sorted names of the point sets and cell sets.
func (m *Mesh) SetNames() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(m.PointSets)), maps.Keys(m.CellSets))
	slices.Sort(names)
	return slices.Compact(names)
}

// InSet returns the rising indices of the values of f that belong to a named set. A cell set takes in
// the points of its cells, and a point set the cells that touch it. If both have the name, the point
// set counts for values on points and the cell set for the others.
func (m *Mesh) InSet(f Field, name string) ([]int, error) {
	if err := m.Validate(); err != nil {
		return nil, err
	}
	points, hasPoints := m.PointSets[name]
	members, hasCells := m.CellSets[name]
	if !hasPoints && !hasCells {
		return nil, fmt.Errorf("no set %q; the sets are %q", name, m.SetNames())
	}
	of := OnCells
	if hasPoints && (f.Location == OnPoints || !hasCells) {
		of, members = OnPoints, points
	}
	member := make([]bool, m.Count(of))
	for _, i := range members {
		member[i] = true
	}
	chosen := member
	if of != f.Location {
		chosen = make([]bool, m.Count(f.Location))
		m.eachElementNode(func(cell, node int) {
			if member[m.placeOf(of, cell, node)] {
				chosen[m.placeOf(f.Location, cell, node)] = true
			}
		})
	}
	return m.valuesWhere(f, func(i int) bool { return chosen[i] }), nil
}
