package sparse

import (
	"errors"
	"math"
)

// ErrSingular reports a pivot that is zero or not finite.
var ErrSingular = errors.New("the stiffness matrix is singular")

// Matrix is a symmetric matrix while it is assembled, and its factors after Factorise.
type Matrix struct {
	pattern *Pattern
	values  []float64 // L, with zeros on and above its diagonal
	pivots  []float64 // D
	stack   []float64
	scaled  []float64 // four rows of L D, column by column
	ordered []float64 // a vector in the order of elimination
	local   []float64 // its rows in one front
}

// NewMatrix returns a matrix of zeros.
func (p *Pattern) NewMatrix() *Matrix {
	return &Matrix{
		pattern: p,
		values:  make([]float64, p.factorSize),
		pivots:  make([]float64, 2*len(p.owner)),
		stack:   make([]float64, p.stackSize),
		scaled:  make([]float64, tileCols*p.tallest),
		ordered: make([]float64, 2*len(p.owner)),
		local:   make([]float64, p.tallest),
	}
}

// Clear makes the matrix zero, ready for assembly.
func (m *Matrix) Clear() { clear(m.values) }

// Add adds [xx xy; yx yy] to a block and, if it joins two nodes, the transpose to its mirror image.
func (m *Matrix) Add(slot Slot, xx, xy, yx, yy float64) {
	if slot < 0 {
		return
	}
	block, transposed := (*[panelRows + 2]float64)(m.values[slot&^1:]), slot&1
	block[0] += xx
	block[1+transposed*(panelRows-1)] += yx
	block[panelRows-transposed*(panelRows-1)] += xy
	block[panelRows+1] += yy
}

// Factorise replaces the matrix by L and D. It need not be definite, but no rows are exchanged.
func (m *Matrix) Factorise() error {
	for id := range m.pattern.fronts {
		f := &m.pattern.fronts[id]
		factor := m.values[f.factor:]
		update := m.stack[f.update:][:f.updateSize()]
		clear(update)
		if f.idle {
			factor[offset(f.pivots-2, f.pivots-2, f.pivots)] = 1
			factor[offset(f.pivots-1, f.pivots-1, f.pivots)] = 1
		}
		for _, child := range f.children {
			m.gather(f, &m.pattern.fronts[child])
		}
		pivots := m.pivots[2*f.first:][:f.pivots]
		stride, panels := panelRows*f.pivots, f.panels()
		_, updateCols := f.updateShape()
		for col := 0; col < f.rows(); col += tileCols {
			done, top := min(col, f.pivots), col/panelRows
			scaleRows(m.scaled, factor[offset(col, 0, f.pivots):], pivots[:done])
			scaled, left := m.scaled[:tileCols*done], factor[top*stride:]
			if col >= f.pivots {
				tiles := update[((top-f.pivots/panelRows)*updateCols+col-f.pivots)*panelRows:]
				subtractProduct(tiles, panelRows*updateCols, left, stride, scaled, panels-top)
				continue
			}
			tiles := left[col*panelRows:]
			subtractProduct(tiles, stride, left, stride, scaled, panels-top)
			if !eliminate(tiles, stride, panels-top, col%panelRows, (*[tileCols]float64)(pivots[col:])) {
				return ErrSingular
			}
		}
	}
	return nil
}

// gather adds a child's update to its parent.
func (m *Matrix) gather(parent, child *front) {
	_, childCols := child.updateShape()
	_, parentCols := parent.updateShape()
	update, rows := m.stack[child.update:], child.inParent
	inFactor := 0
	for i, row := range rows {
		if int(row) < parent.pivots {
			inFactor++
		}
		from := update[offset(child.pivots%panelRows+2*i, 0, childCols):]
		addBlocks(m.values[parent.factor+offset(int(row), 0, parent.pivots):], from, rows[:inFactor], 0)
		if inFactor <= i {
			to := m.stack[parent.update+offset(int(row)-parent.pivots&^(panelRows-1), 0, parentCols):]
			addBlocks(to, from[2*panelRows*inFactor:], rows[inFactor:i+1], parent.pivots)
		}
	}
}

// addBlocks adds consecutive 2 × 2 blocks from a pair of rows to the given columns of another pair.
func addBlocks(to, from []float64, cols []int32, firstCol int) {
	for j, col := range cols {
		target, block := (*[panelRows + 2]float64)(to[(int(col)-firstCol)*panelRows:]), (*[panelRows + 2]float64)(from[2*panelRows*j:])
		target[0] += block[0]
		target[1] += block[1]
		target[panelRows] += block[panelRows]
		target[panelRows+1] += block[panelRows+1]
	}
}

// triangle is the LDLᵀ factorisation of a tile's diagonal block.
type triangle struct {
	times   [tileCols][tileCols]float64 // times[j][k] = L[j][k] D[k], for k < j
	inverse [tileCols]float64           // of D
}

// eliminate turns a column of tiles into columns of L. The diagonal starts in the given row of the first tile.
func eliminate(tiles []float64, stride, count, diagonal int, pivots *[tileCols]float64) bool {
	var t triangle
	first := (*[tileSize]float64)(tiles)
	for j := range tileCols {
		for i := j; i < tileCols; i++ {
			v := first[j*panelRows+diagonal+i]
			for k := range j {
				v -= t.times[i][k] * t.inverse[k] * t.times[j][k]
			}
			t.times[i][j] = v
		}
		pivots[j], t.inverse[j] = t.times[j][j], 1/t.times[j][j]
		if size := math.Abs(t.inverse[j]); !(size > 0 && size <= math.MaxFloat64) {
			return false
		}
	}
	divide(tiles, stride, count, &t)
	for j := range tileCols {
		for i := range diagonal + j + 1 {
			first[j*panelRows+i] = 0
		}
	}
	return true
}

// Solve overwrites b, which has a pair of values per node, with the solution of A x = b. Fixed nodes get zero.
func (m *Matrix) Solve(b [][2]float64) {
	p, x := m.pattern, m.ordered
	clear(x)
	for node, place := range p.place {
		if place >= 0 {
			x[2*place], x[2*place+1] = b[node][0], b[node][1]
		}
	}
	for id := range p.fronts {
		m.forward(&p.fronts[id])
	}
	for i, pivot := range m.pivots {
		x[i] /= pivot
	}
	for id := len(p.fronts) - 1; id >= 0; id-- {
		m.backward(&p.fronts[id])
	}
	for node, place := range p.place {
		b[node] = [2]float64{}
		if place >= 0 {
			b[node] = [2]float64(x[2*place:])
		}
	}
}

// load copies the rows of a front from the vector being solved for.
func (m *Matrix) load(f *front) []float64 {
	x := m.local[:f.panels()*panelRows]
	copy(x[:f.pivots], m.ordered[2*f.first:])
	for i, position := range f.border {
		*(*[2]float64)(x[f.pivots+2*i:]) = [2]float64(m.ordered[2*position:])
	}
	clear(x[f.rows():])
	return x
}

func (m *Matrix) forward(f *front) {
	x, stride := m.load(f), panelRows*f.pivots
	for col := 0; col < f.pivots; col += tileCols {
		top := col / panelRows
		tiles := m.values[f.factor+top*stride+col*panelRows:]
		l, y := (*[tileSize - tileCols]float64)(tiles[col%panelRows:]), [tileCols]float64(x[col:])
		y[1] -= l[1] * y[0]
		y[2] -= l[2]*y[0] + l[panelRows+2]*y[1]
		y[3] -= l[3]*y[0] + l[panelRows+3]*y[1] + l[2*panelRows+3]*y[2]
		subtractColumns(x[top*panelRows:], tiles, stride, &y)
	}
	copy(m.ordered[2*f.first:], x[:f.pivots])
	for i, position := range f.border {
		*(*[2]float64)(m.ordered[2*position:]) = [2]float64(x[f.pivots+2*i:])
	}
}

func (m *Matrix) backward(f *front) {
	x, stride := m.load(f), panelRows*f.pivots
	for col := f.pivots - tileCols; col >= 0; col -= tileCols {
		top := col / panelRows
		tiles := m.values[f.factor+top*stride+col*panelRows:]
		l, unknown := (*[tileSize - tileCols]float64)(tiles[col%panelRows:]), (*[tileCols]float64)(x[col:])
		y := *unknown
		*unknown = [tileCols]float64{}
		subtractDots(&y, tiles, stride, x[top*panelRows:])
		y[2] -= l[2*panelRows+3] * y[3]
		y[1] -= l[panelRows+2]*y[2] + l[panelRows+3]*y[3]
		y[0] -= l[1]*y[1] + l[2]*y[2] + l[3]*y[3]
		*unknown = y
	}
	copy(m.ordered[2*f.first:], x[:f.pivots])
}
