// Package sparse solves the symmetric systems of plane finite element models, which have two unknowns per
// node: nested dissection, then a multifrontal LDLᵀ factorisation without pivoting.
package sparse

import (
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
)

// A front is a dense matrix stored as panels of panelRows rows. Within a panel the columns follow one
// another, so that a tile of panelRows × tileCols values, the unit of arithmetic, is contiguous.
const (
	panelRows = 8
	tileCols  = 4
	tileSize  = panelRows * tileCols
)

// Pattern is the analysis of which nodes are coupled. Any number of matrices may share it.
type Pattern struct {
	fronts []front // children before parents
	// place is each node's position in the order of elimination, or -1, and owner the front of each position.
	// Fronts are padded with idle positions to whole tiles.
	place, owner          []int32
	factorSize, stackSize int
	tallest               int // rows of the largest front
}

// front eliminates a separator, or a part too small to dissect.
type front struct {
	first    int32   // position of the first node
	pivots   int     // columns eliminated, a multiple of tileCols
	idle     bool    // whether the last two are padding
	border   []int32 // positions of the later nodes that it touches, ascending
	inParent []int32 // the parent's row for each node of the border
	children []int32
	factor   int // offset of its columns of L
	update   int // offset on the stack of what it passes to its parent
}

func (f *front) rows() int   { return f.pivots + 2*len(f.border) }
func (f *front) panels() int { return arith.CeilDiv(f.rows(), panelRows) }

// updateShape returns the panels and columns of the part of the front right of its pivots.
func (f *front) updateShape() (panels, cols int) {
	return f.panels() - f.pivots/panelRows, arith.RoundUp(2*len(f.border), tileCols)
}

func (f *front) updateSize() int {
	panels, cols := f.updateShape()
	return panels * panelRows * cols
}

// row returns the first of the two rows that a position has in the front.
func (f *front) row(position int32) int {
	if row := 2 * int(position-f.first); row < f.pivots {
		return row
	}
	i, _ := slices.BinarySearch(f.border, position)
	return f.pivots + 2*i
}

// offset locates an entry among panels of the given number of columns.
func offset(row, col, cols int) int {
	return row&^(panelRows-1)*cols + col*panelRows + row&(panelRows-1)
}

// Analyse orders the nodes at the given points. The nodes of a clique, such as an element, are all coupled.
// A node in no clique is fixed: it has no equations.
func Analyse(points [][2]float64, cliques [][]int32) *Pattern {
	neighbours := make([][]int32, len(points))
	for _, clique := range cliques {
		for _, node := range clique {
			neighbours[node] = append(neighbours[node], clique...)
		}
	}
	p := &Pattern{place: make([]int32, len(points))}
	var free []int32
	for node, list := range neighbours {
		p.place[node] = -1
		if len(list) > 0 {
			slices.Sort(list)
			neighbours[node] = slices.Compact(list)
			free = append(free, int32(node))
		}
	}
	p.dissect(newCutter(points, neighbours), free)
	p.layOut()
	return p
}

// dissect appends the fronts of a part of the graph, and returns those that have no parent yet.
func (p *Pattern) dissect(c *cutter, nodes []int32) (roots []int32) {
	const leafNodes = 8
	if len(nodes) > leafNodes {
		var left, right []int32
		left, nodes, right = c.cut(nodes)
		roots = slices.Concat(p.dissect(c, left), p.dissect(c, right))
	}
	if len(nodes) == 0 {
		return roots
	}
	id := int32(len(p.fronts))
	f := front{first: int32(len(p.owner)), pivots: arith.RoundUp(2*len(nodes), tileCols), idle: len(nodes)%2 == 1, children: roots}
	for i, node := range nodes {
		p.place[node] = f.first + int32(i)
	}
	p.owner = append(p.owner, slices.Repeat([]int32{id}, f.pivots/2)...)
	// The border holds nodes until layOut knows their positions.
	for _, node := range nodes {
		f.border = append(f.border, c.neighbours[node]...)
	}
	for _, child := range roots {
		f.border = append(f.border, p.fronts[child].border...)
	}
	f.border = slices.DeleteFunc(f.border, func(node int32) bool { return p.place[node] >= 0 })
	slices.Sort(f.border)
	f.border = slices.Clone(slices.Compact(f.border))
	p.fronts = append(p.fronts, f)
	return []int32{id}
}

// layOut gives each front its memory. Updates go on two stacks in turn, by depth in the tree, so that a
// front can build its own while it reads its children's.
func (p *Pattern) layOut() {
	odd := make([]int, len(p.fronts))
	for id := range p.fronts {
		f := &p.fronts[id]
		for i, node := range f.border {
			f.border[i] = p.place[node]
		}
		slices.Sort(f.border)
	}
	for id, f := range slices.Backward(p.fronts) {
		for _, child := range f.children {
			odd[child] = 1 - odd[id]
		}
	}
	var top, peak [2]int
	for id := range p.fronts {
		f := &p.fronts[id]
		f.factor, f.update = p.factorSize, top[odd[id]]
		p.factorSize += f.panels() * panelRows * f.pivots
		p.tallest = max(p.tallest, f.panels()*panelRows)
		top[odd[id]] += f.updateSize()
		peak[odd[id]] = max(peak[odd[id]], top[odd[id]])
		for _, index := range f.children {
			child := &p.fronts[index]
			top[odd[index]] -= child.updateSize()
			for _, position := range child.border {
				child.inParent = append(child.inParent, int32(f.row(position)))
			}
		}
	}
	for id := range p.fronts {
		p.fronts[id].update += odd[id] * peak[0]
	}
	p.stackSize = peak[0] + peak[1]
}

// Slot is where a matrix keeps the 2 × 2 block of a pair of nodes: its offset, which is even, plus 1 if it
// is kept transposed. It is negative if either node is fixed.
type Slot int

// Slot locates the block with the rows of node a and the columns of node b, which must share a clique.
func (p *Pattern) Slot(a, b int32) Slot {
	row, col, transposed := p.place[a], p.place[b], 0
	if row < col {
		row, col, transposed = col, row, 1
	}
	if col < 0 {
		return -1
	}
	f := &p.fronts[p.owner[col]]
	return Slot(f.factor + offset(f.row(row), f.row(col), f.pivots) + transposed)
}
