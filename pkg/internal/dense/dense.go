// Package dense has the few matrix operations that fitting spends its time in. They all reduce to
// one SIMD kernel, several times faster than gonum's, and run on the calling goroutine.
package dense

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
	var sums [2][4]float64
	for k := 0; k < a.Cols; k += depth {
		a, b := a.View(0, a.Rows, k, min(k+depth, a.Cols)), b.View(0, b.Rows, k, min(k+depth, a.Cols))
		for first := 0; first < b.Rows; first += block {
			last := min(first+block, b.Rows) - 1
			for i := 0; i < a.Rows; i += 2 {
				a0, a1 := a.Row(i), a.Row(min(i+1, a.Rows-1))
				for j := first; j <= last; j += 4 {
					dots(&sums, a0, a1, b.Row(j), b.Row(min(j+1, last)), b.Row(min(j+2, last)), b.Row(min(j+3, last)))
					for r := range min(2, a.Rows-i) {
						row := m.Data[(i+r)*m.Stride+j:]
						for c, sum := range sums[r][:min(4, last+1-j)] {
							row[c] += factor * sum
						}
					}
				}
			}
		}
	}
}
