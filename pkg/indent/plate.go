package indent

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/internal/sparse"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

const (
	maxCells = 500_000
	// onEdge is how near a point must be to count as on an edge of the plate, in mm. It allows for float32 files.
	onEdge = 1e-4
)

func (m *Model) readCells() error {
	source := m.mesh
	if n := source.NumCells(); n == 0 || n > maxCells {
		return fmt.Errorf("the mesh has %d cells; expected 1 to %d quadrilaterals", n, maxCells)
	}
	if c := slices.IndexFunc(source.Kinds, func(kind mesh.Kind) bool { return kind != mesh.Quad }); c >= 0 {
		return fmt.Errorf("cell %d of the mesh is a %v; expected four-node quadrilaterals", source.CellLabel(c), source.Kinds[c])
	}
	m.points = make([]vector, len(source.Points))
	for i, point := range source.Points {
		m.points[i] = vector{point[0], point[1]}
	}
	m.elements = make([]element, source.NumCells())
	for c := range m.elements {
		nodes := [4]int32(source.Nodes[4*c:])
		for _, node := range nodes {
			if z := source.Points[node][2]; !(math.Abs(z) <= onEdge) {
				return fmt.Errorf("point %d of the mesh has z = %g; expected a mesh in the plane z = 0", source.PointLabel(int(node)), z)
			}
		}
		if !m.elements[c].init(nodes, m.points) {
			return fmt.Errorf("cell %d of the mesh is collapsed or folded over itself", source.CellLabel(c))
		}
	}
	return nil
}

func (m *Model) checkExtent() error {
	low, high := vector{math.Inf(1), math.Inf(1)}, vector{math.Inf(-1), math.Inf(-1)}
	for _, node := range m.mesh.Nodes {
		for axis, x := range m.points[node] {
			low[axis], high[axis] = min(low[axis], x), max(high[axis], x)
		}
	}
	if !(max(math.Abs(low[0]), math.Abs(low[1]), math.Abs(high[0]-Width), math.Abs(high[1]-Height)) <= onEdge) {
		return fmt.Errorf("the mesh spans x %g to %g and y %g to %g; expected the plate, x 0 to %g and y 0 to %g mm",
			low[0], high[0], low[1], high[1], Width, Height)
	}
	return nil
}

// findBoundary finds the top edge and the rims of holes among the edges that only one element has.
func (m *Model) findBoundary() error {
	edges := make([]uint64, 0, 4*len(m.elements))
	for c := range m.elements {
		nodes := m.elements[c].nodes
		for i, a := range nodes {
			b := nodes[(i+1)%4]
			edges = append(edges, uint64(min(a, b))<<32|uint64(max(a, b)))
		}
	}
	slices.Sort(edges)
	var top [][2]int32
	for i, edge := range edges {
		a, b := int32(edge>>32), int32(edge)
		if i >= 2 && edges[i-2] == edge {
			return fmt.Errorf("cells of the mesh overlap: more than two share the edge between points %d and %d",
				m.mesh.PointLabel(int(a)), m.mesh.PointLabel(int(b)))
		}
		if i > 0 && edges[i-1] == edge || i+1 < len(edges) && edges[i+1] == edge {
			continue
		}
		if m.points[a][0] > m.points[b][0] {
			a, b = b, a
		}
		along := func(axis int, at float64) bool {
			return max(math.Abs(m.points[a][axis]-at), math.Abs(m.points[b][axis]-at)) <= onEdge
		}
		if along(1, Height) {
			top = append(top, [2]int32{a, b})
		} else if !along(1, 0) && !along(0, 0) && !along(0, Width) {
			m.rim = append(m.rim, [2]int32{a, b})
		}
	}
	if err := m.checkSeams(); err != nil {
		return err
	}
	return m.chainTop(top)
}

// checkSeams refuses two points of a rim in one place, which would leave a crack where parts should join.
func (m *Model) checkSeams() error {
	seen := map[vector]int32{}
	for _, edge := range m.rim {
		for _, node := range edge {
			at := vector{math.Round(m.points[node][0] / onEdge), math.Round(m.points[node][1] / onEdge)}
			if other, ok := seen[at]; ok && other != node {
				return fmt.Errorf("points %d and %d of the mesh coincide, leaving a crack; merge them",
					m.mesh.PointLabel(int(other)), m.mesh.PointLabel(int(node)))
			}
			seen[at] = node
		}
	}
	return nil
}

func (m *Model) chainTop(edges [][2]int32) error {
	if len(edges) == 0 {
		return errors.New("the mesh has no edge along the top of the plate")
	}
	slices.SortFunc(edges, func(a, b [2]int32) int { return cmp.Compare(m.points[a[0]][0], m.points[b[0]][0]) })
	m.top = []topNode{{node: edges[0][0]}}
	for _, edge := range edges {
		last := &m.top[len(m.top)-1]
		if last.node != edge[0] {
			return fmt.Errorf("the top edge of the mesh is broken at x = %g", m.points[last.node][0])
		}
		half := (m.points[edge[1]][0] - m.points[edge[0]][0]) / 2
		last.length += half
		m.top = append(m.top, topNode{node: edge[1], length: half})
	}
	return nil
}

// checkSupport fixes the bottom edge and checks that every element is joined to it.
func (m *Model) checkSupport() error {
	ground := int32(len(m.points))
	group := make([]int32, ground+1)
	for i := range group {
		group[i] = int32(i)
	}
	find := func(i int32) int32 {
		for ; group[i] != i; i = group[i] {
			group[i] = group[group[i]]
		}
		return i
	}
	for i := range ground {
		if m.isFixed(i) {
			m.fixed, group[i] = append(m.fixed, i), ground
		}
	}
	for i, node := range m.mesh.Nodes {
		group[find(node)] = find(m.mesh.Nodes[i&^3])
	}
	for c := range m.elements {
		if find(m.elements[c].nodes[0]) != find(ground) {
			return fmt.Errorf("cell %d of the mesh is not joined to the fixed bottom edge", m.mesh.CellLabel(c))
		}
	}
	return nil
}

func (m *Model) isFixed(node int32) bool { return m.points[node][1] <= onEdge }

// analyse finds where each element and each contact constraint goes in the sparse matrix.
func (m *Model) analyse() {
	cliques := make([][]int32, 0, len(m.elements)+len(m.top))
	for c := range m.elements {
		cliques = append(cliques, slices.DeleteFunc(slices.Clone(m.elements[c].nodes[:]), m.isFixed))
	}
	for i := range m.top {
		nodes := m.around(i)
		cliques = append(cliques, nodes[:])
	}
	m.pattern = sparse.Analyse(m.points, cliques)
	for c := range m.elements {
		e := &m.elements[c]
		for k, pair := range nodePairs {
			e.slots[k] = m.pattern.Slot(e.nodes[pair[0]], e.nodes[pair[1]])
		}
	}
}
