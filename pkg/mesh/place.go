package mesh

import (
	"fmt"
	"maps"
	"math"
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

// Weights returns the length, area or volume that each value of f stands for. A cell's size is shared
// equally among its nodes, so each component's weights add up to the size of the mesh. In a point cloud they are 1.
func (m *Mesh) Weights(f Field) ([]float64, error) {
	sizes, err := m.Sizes()
	if err != nil {
		return nil, err
	}
	if len(sizes) == 0 {
		return slices.Repeat([]float64{1}, m.Count(f.Location)*f.width()), nil
	}
	weights := sizes
	if f.Location != OnCells {
		weights = make([]float64, m.Count(f.Location))
		m.eachElementNode(func(cell, node int) {
			weights[m.placeOf(f.Location, cell, node)] += sizes[cell] / float64(m.Kinds[cell].NumNodes())
		})
	}
	if f.width() == 1 {
		return weights, nil
	}
	perValue := make([]float64, len(weights)*f.width())
	for i := range perValue {
		perValue[i] = weights[i/f.width()]
	}
	return perValue, nil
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

// Averaged returns f on the points: at each, the mean over the cells that meet there, or NaN if none does.
func (m *Mesh) Averaged(f Field) (Field, error) { return m.ontoPoints(f, false) }

// LastCellWins returns f on the points: at each, the value from the last cell that has it, as results
// look that were stored node by node without averaging.
func (m *Mesh) LastCellWins(f Field) (Field, error) { return m.ontoPoints(f, true) }

func (m *Mesh) ontoPoints(f Field, lastWins bool) (Field, error) {
	if err := m.Validate(); err != nil {
		return Field{}, err
	}
	if err := m.checkField(f); err != nil || f.Location == OnPoints {
		return f, err
	}
	width := f.width()
	sums, counts := make([]float64, len(m.Points)*width), make([]int32, len(m.Points))
	m.eachElementNode(func(cell, node int) {
		p := int(m.Nodes[node])
		if lastWins {
			clear(sums[p*width:][:width])
			counts[p] = 0
		}
		counts[p]++
		for k, v := range f.Values[m.placeOf(f.Location, cell, node)*width:][:width] {
			sums[p*width+k] += v
		}
	})
	for p, count := range counts {
		for i := p * width; i < (p+1)*width; i++ {
			if sums[i] /= float64(count); count == 0 {
				sums[i] = math.NaN()
			}
		}
	}
	return Field{Name: f.Name, Location: OnPoints, Components: f.Components, Values: sums}, nil
}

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
