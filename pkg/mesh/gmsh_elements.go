package mesh

import (
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
)

// gmshType is a type of element. order lists its nodes in VTK's order, where that differs.
// Of an element above second order only the corners are kept.
type gmshType struct {
	kind  Kind
	nodes int
	order []int
}

var (
	gmshHexahedron = []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 11, 13, 9, 16, 18, 19, 17, 10, 12, 14, 15, 22, 23, 21, 24, 20, 25, 26}
	gmshWedge      = []int{0, 1, 2, 3, 4, 5, 6, 9, 7, 12, 14, 13, 8, 10, 11, 15, 17, 16}
	gmshPyramid    = []int{0, 1, 2, 3, 4, 5, 8, 10, 6, 7, 9, 11, 12}
)

const gmshPoint = 15

var gmshTypes = [...]gmshType{
	1: {Line, 2, nil}, 2: {Triangle, 3, nil}, 3: {Quad, 4, nil}, 4: {Tetra, 4, nil},
	5: {Hexahedron, 8, nil}, 6: {Wedge, 6, nil}, 7: {Pyramid, 5, nil}, gmshPoint: {vertex, 1, nil},

	8: {Line3, 3, nil}, 9: {Triangle6, 6, nil}, 10: {Quad9, 9, nil}, 16: {Quad8, 8, nil},
	11: {Tetra10, 10, []int{0, 1, 2, 3, 4, 5, 6, 7, 9, 8}},
	12: {Hexahedron27, 27, gmshHexahedron}, 17: {Hexahedron20, 20, gmshHexahedron},
	13: {Wedge18, 18, gmshWedge}, 18: {Wedge15, 15, gmshWedge},
	14: {Pyramid13, 14, gmshPyramid}, 19: {Pyramid13, 13, gmshPyramid},

	26: {Line, 4, nil}, 27: {Line, 5, nil}, 28: {Line, 6, nil},
	20: {Triangle, 9, nil}, 21: {Triangle, 10, nil}, 22: {Triangle, 12, nil}, 23: {Triangle, 15, nil}, 24: {Triangle, 15, nil}, 25: {Triangle, 21, nil},
	36: {Quad, 16, nil}, 37: {Quad, 25, nil}, 38: {Quad, 36, nil},
	29: {Tetra, 20, nil}, 30: {Tetra, 35, nil}, 31: {Tetra, 56, nil},
	90: {Wedge, 40, nil}, 91: {Wedge, 75, nil}, 92: {Hexahedron, 64, nil}, 93: {Hexahedron, 125, nil}, 118: {Pyramid, 30, nil},
}

func (t *gmshType) kept() int { return max(t.kind.NumNodes(), 1) }

// source returns which of the element's nodes is the cell's i-th.
func (t *gmshType) source(i int) int {
	if t.order == nil {
		return i
	}
	return t.order[i]
}

func (f *gmshFile) elementType(number int32) *gmshType {
	if number < 0 || int(number) >= len(gmshTypes) || gmshTypes[number].nodes == 0 {
		f.failf("the element type %d is not supported", number)
		number = gmshPoint
	}
	return &gmshTypes[number]
}

func (f *gmshFile) elements() {
	if f.pointIndex == nil || f.types != nil {
		f.failf("expected one section $Elements, after $Nodes")
		return
	}
	f.types = []uint8{}
	f.mesh.reserve(0, 0)
	if f.version4 {
		f.blocks(f.elementBlock)
	} else {
		f.elements2()
	}
}

// resolve fills a cell with the points that an element's nodes name.
func resolve[T int32 | int64](cell []int32, nodes []T, t *gmshType, points *labelIndex, label T) error {
	for i := range cell {
		var ok bool
		if cell[i], ok = points.find(int64(nodes[t.source(i)])); !ok {
			return errMissingNode(int64(label), int64(nodes[t.source(i)]))
		}
	}
	return nil
}

// grown lengthens s by n. A first block is made rather than grown, because fresh memory needs no clearing.
func grown[T any](s []T, n int) []T {
	if cap(s) == 0 {
		return make([]T, n)
	}
	return slices.Grow(s, n)[:len(s)+n]
}

func (f *gmshFile) elementBlock(entity gmshTag, typeNumber int32, n int) {
	m, t := &f.mesh, f.elementType(typeNumber)
	first, firstNode, kept := m.NumCells(), len(m.Nodes), t.kept()
	if n*(1+t.nodes) > f.left() {
		f.failf("%d elements of %d nodes are promised, but only %d bytes follow", n, t.nodes, f.left())
	} else if firstNode+n*kept > maxCount {
		f.err = errTooLarge
	}
	if f.err != nil {
		return
	}
	m.Kinds, m.Offsets, m.CellLabels, m.Nodes, f.types = grown(m.Kinds, n), grown(m.Offsets, n), grown(m.CellLabels, n), grown(m.Nodes, n*kept), grown(f.types, n)
	// A batch is large enough for all cores and far smaller than the file.
	const batch, share = 1 << 16, 1 << 12
	records := make([]int64, min(batch, n)*(1+t.nodes))
	for done := 0; done < n && f.err == nil; done += batch {
		count := min(batch, n-done)
		if fillNumbers(&f.cursor, records[:count*(1+t.nodes)], f.sizeType); f.err != nil {
			return
		}
		f.err = parallel.Blocks(count, share, func(start, end int) error {
			for i := start; i < end; i++ {
				record, c, node := records[i*(1+t.nodes):], first+done+i, firstNode+(done+i)*kept
				m.Kinds[c], m.Offsets[c+1], m.CellLabels[c], f.types[c] = t.kind, int32(node+kept), record[0], uint8(typeNumber)
				if err := resolve(m.Nodes[node:node+kept], record[1:], t, f.pointIndex, record[0]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	for _, physical := range f.physicals[entity] {
		tag := gmshTag{entity.dimension, max(physical, -physical)}
		cells := slices.Grow(f.groups[tag], n)
		for c := range n {
			cells = append(cells, int32(first+c))
		}
		f.groups[tag] = cells
	}
}

// elements2 reads version 2, where an element is its label, type, number of tags, tags and nodes.
// In a binary file the type and the number of tags stand before a run of elements.
func (f *gmshFile) elements2() {
	n := f.count(f.line())
	text := f.upToEnd("Elements")
	size := len(text) / 4
	if !f.binary {
		size = countWords(text)
	}
	rest := readNumbers[int32](&f.cursor, size, int32Type)
	if n > len(rest)/2 {
		f.failf("%d elements are promised, but only %d numbers follow", n, len(rest))
		return
	}
	f.mesh.reserve(n, max(0, len(rest)-5*n))
	f.mesh.CellLabels, f.types = make([]int64, 0, n), make([]uint8, 0, n)
	var typeNumber, tags, run int32
	var group gmshGroup
	for len(f.types) < n && f.err == nil {
		start := 1
		if f.binary && run == 0 && len(rest) >= 3 {
			typeNumber, run, tags, rest = rest[0], rest[1], rest[2], rest[3:]
		} else if !f.binary && len(rest) >= 3 {
			typeNumber, run, tags, start = rest[1], 1, rest[2], 3
		}
		if run < 1 || tags < 0 || start+int(tags)+f.elementType(typeNumber).nodes > len(rest) {
			f.failf("the elements end after %d of %d", len(f.types), n)
		}
		if f.err != nil {
			break
		}
		t, physical := &gmshTypes[typeNumber], int32(0)
		if tags > 0 {
			physical = rest[start]
		}
		start += int(tags)
		f.addElement2(&group, rest[0], typeNumber, physical, rest[start:])
		rest, run = rest[start+t.nodes:], run-1
	}
	if f.switchGroup(&group, gmshTag{}); len(rest) > 0 {
		f.failf("there are more than the %d elements promised", n)
	}
}

// gmshGroup is the physical group that elements are being added to, and the last cell that was new.
type gmshGroup struct {
	tag   gmshTag
	cells []int32
	last  int
}

func (f *gmshFile) switchGroup(g *gmshGroup, tag gmshTag) {
	if g.tag.number != 0 {
		f.groups[g.tag] = g.cells
	}
	g.tag, g.cells = tag, f.groups[tag]
}

func (f *gmshFile) addElement2(g *gmshGroup, label, typeNumber, physical int32, nodes []int32) {
	m, t := &f.mesh, &gmshTypes[typeNumber]
	c, start, kind := m.NumCells(), len(m.Nodes), t.kind
	m.Nodes = grown(m.Nodes, t.kept())
	f.err = resolve(m.Nodes[start:], nodes, t, f.pointIndex, label)
	if tag := (gmshTag{int32(kind.Dimension()), physical}); tag == g.tag {
		g.last = c
	} else if f.switchGroup(g, tag); c > 0 && m.Kinds[g.last] == kind && slices.Equal(m.Cell(g.last), m.Nodes[start:]) {
		kind, m.Nodes = vertex, m.Nodes[:start] // Version 2 repeats an element for each further group that it is in.
	} else {
		g.last = c
	}
	if physical != 0 {
		g.cells = append(g.cells, int32(g.last))
	}
	m.Kinds, m.Offsets = append(m.Kinds, kind), append(m.Offsets, int32(len(m.Nodes)))
	m.CellLabels, f.types = append(m.CellLabels, int64(label)), append(f.types, uint8(typeNumber))
}
