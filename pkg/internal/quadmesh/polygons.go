package quadmesh

import (
	"cmp"
	"math"
	"slices"
)

// polygons is a mesh of anticlockwise triangles and quadrilaterals.
type polygons struct {
	points []point
	pinned []bool
	cells  [][]int32
}

func (m *polygons) centre(nodes []int32) (mean point) {
	for _, node := range nodes {
		mean[0] += m.points[node][0]
		mean[1] += m.points[node][1]
	}
	return point{mean[0] / float64(len(nodes)), mean[1] / float64(len(nodes))}
}

// quality is the sine of a cell's worst angle: 1 for a rectangle, 0 or less if it is not convex.
func (m *polygons) quality(cell []int32) float64 {
	worst := 1.0
	a, b := m.points[cell[len(cell)-2]], m.points[cell[len(cell)-1]]
	for _, node := range cell {
		c := m.points[node]
		worst = min(worst, turn(a, b, c)/(distance(a, b)*distance(b, c)))
		a, b = b, c
	}
	return worst
}

// pairTriangles joins neighbouring triangles, those that make the best quadrilaterals first.
func (m *polygons) pairTriangles() {
	const poorest = 0.45
	type pair struct {
		first, second int
		quad          []int32
		quality       float64
	}
	type side struct {
		cell int
		apex int32
	}
	var pairs []pair
	sides := make(map[edge]side, 3*len(m.cells))
	for c, cell := range m.cells {
		for i, a := range cell {
			b, apex := cell[(i+1)%3], cell[(i+2)%3]
			sides[edge{a, b}] = side{c, apex}
			if other, ok := sides[edge{b, a}]; ok {
				quad := []int32{a, other.apex, b, apex}
				// Rounding settles ties alike on every processor.
				pairs = append(pairs, pair{c, other.cell, quad, math.Round(1e6*m.quality(quad)) / 1e6})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.quality, a.quality) })
	for _, p := range pairs {
		if p.quality > poorest && len(m.cells[p.first]) == 3 && len(m.cells[p.second]) == 3 {
			m.cells[p.first], m.cells[p.second] = p.quad, nil
		}
	}
	m.cells = slices.DeleteFunc(m.cells, func(cell []int32) bool { return cell == nil })
}

// split makes a quadrilateral at every corner of every cell. Points made from pinned ones alone are pinned.
func (m *polygons) split(snap func(point) point) {
	between := func(nodes ...int32) int32 {
		p, pinned := m.centre(nodes), !slices.ContainsFunc(nodes, func(node int32) bool { return !m.pinned[node] })
		if pinned {
			p = snap(p)
		}
		m.points, m.pinned = append(m.points, p), append(m.pinned, pinned)
		return int32(len(m.points) - 1)
	}
	midpoints := map[edge]int32{}
	midpoint := func(a, b int32) int32 {
		key := edge{min(a, b), max(a, b)}
		if _, ok := midpoints[key]; !ok {
			midpoints[key] = between(a, b)
		}
		return midpoints[key]
	}
	var quads [][]int32
	for _, cell := range m.cells {
		centre, n := between(cell...), len(cell)
		for i, corner := range cell {
			quads = append(quads, []int32{corner, midpoint(corner, cell[(i+1)%n]), centre, midpoint(cell[(i+n-1)%n], corner)})
		}
	}
	m.cells = quads
}

// smooth moves each free point to the mean of its neighbours, unless that leaves a cell poor and worse than before.
func (m *polygons) smooth(sweeps int) {
	const good = 0.75
	neighbours, touching := make([][]int32, len(m.points)), make([][][]int32, len(m.points))
	for _, cell := range m.cells {
		for i, node := range cell {
			neighbours[node] = append(neighbours[node], cell[(i+1)%len(cell)])
			touching[node] = append(touching[node], cell)
		}
	}
	worst := func(node int) float64 {
		quality := good
		for _, cell := range touching[node] {
			quality = min(quality, m.quality(cell))
		}
		return quality
	}
	for range sweeps {
		for node, old := range m.points {
			if m.pinned[node] {
				continue
			}
			mean := m.centre(neighbours[node])
			m.points[node] = mean
			if after := worst(node); after < good {
				if m.points[node] = old; after > worst(node) {
					m.points[node] = mean
				}
			}
		}
	}
}
