// Package dense has the few matrix operations that fitting spends its time in. They all reduce to
// one SIMD kernel, several times faster than gonum's.
package dense

import "github.com/ersatz-lab/ersatz/pkg/internal/arith"

// Matrix is a row-major view of numbers.
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float64
}

// New returns a matrix of zeros.
func New(rows, cols int) Matrix { return Of(rows, cols, make([]float64, rows*cols)) }

// Of views data as a matrix.
func Of(rows, cols int, data []float64) Matrix { return Matrix{rows, cols, cols, data} }

// Row returns row i, sharing memory.
func (m Matrix) Row(i int) []float64 { return m.Data[i*m.Stride:][:m.Cols:m.Cols] }

// View returns rows [top, bottom) and columns [left, right), sharing memory.
func (m Matrix) View(top, bottom, left, right int) Matrix {
	return Matrix{bottom - top, right - left, m.Stride, m.Data[min(top*m.Stride+left, len(m.Data)):]}
}

// Transposed returns a transposed copy.
func (m Matrix) Transposed() Matrix {
	t := New(m.Cols, m.Rows)
	for i := range m.Rows {
		for j, v := range m.Row(i) {
			t.Data[j*t.Stride+i] = v
		}
	}
	return t
}

// Dots returns a bᵀ: the scalar product of each row of a with each row of b.
func Dots(a, b Matrix) Matrix {
	c := New(a.Rows, b.Rows)
	c.AddDots(1, a, b)
	return c
}

// AddDots adds factor a bᵀ to m.
func (m Matrix) AddDots(factor float64, a, b Matrix) {
	// A block of b stays in the second cache while rows of a pass through the first.
	const depth, block = 512, 64
	var rows [block / 4][4][]float64
	for k := 0; k < a.Cols; k += depth {
		a, b := a.View(0, a.Rows, k, min(k+depth, a.Cols)), b.View(0, b.Rows, k, min(k+depth, a.Cols))
		for first := 0; first < b.Rows; first += block {
			count := min(block, b.Rows-first)
			for j := range arith.RoundUp(count, 4) {
				rows[j/4][j%4] = b.Row(first + min(j, count-1))
			}
			m.View(0, a.Rows, first, first+count).addBlock(factor, a, &rows)
		}
	}
}

// AddGram adds factor a aᵀ to the lower triangle of m, and to some of the rest.
func (m Matrix) AddGram(factor float64, a Matrix) {
	const band = 12
	for top := 0; top < a.Rows; top += band {
		bottom := min(top+band, a.Rows)
		m.View(top, a.Rows, top, bottom).AddDots(factor, a.View(top, a.Rows, 0, a.Cols), a.View(top, bottom, 0, a.Cols))
	}
}

// addBlock takes the rows of b in fours. Where a tile lacks rows, the last one stands in for them.
func (m Matrix) addBlock(factor float64, a Matrix, b *[16][4][]float64) {
	var sums [3][4]float64
	for i := 0; i < m.Rows; i += 3 {
		rows := [3][]float64{a.Row(i), a.Row(min(i+1, m.Rows-1)), a.Row(min(i+2, m.Rows-1))}
		for j := 0; j < m.Cols; j += 4 {
			dots(&sums, &rows, &b[j/4])
			for r := range min(3, m.Rows-i) {
				to, sum := m.Data[(i+r)*m.Stride+j:], &sums[r]
				if j+4 <= m.Cols {
					to[0], to[1], to[2], to[3] = to[0]+factor*sum[0], to[1]+factor*sum[1], to[2]+factor*sum[2], to[3]+factor*sum[3]
					continue
				}
				for c := range m.Cols - j {
					to[c] += factor * sum[c]
				}
			}
		}
	}
}

// Mirror copies the lower triangle of a square matrix onto the upper one.
func (m Matrix) Mirror() {
	const band = 8 // A line of the cache.
	for top := 0; top < m.Rows; top += band {
		bottom := min(top+band, m.Rows)
		for j := range bottom {
			row := m.Row(j)
			for i := max(top, j+1); i < bottom; i++ {
				row[i] = m.Data[i*m.Stride+j]
			}
		}
	}
}
