package cable

// band is the tangent matrix, which is not symmetric because the drag follows the cable.
// Each row keeps the columns within halfWidth of its diagonal.
type band [][2*halfWidth + 1]float64

const halfWidth = 3*degree + 2

// elementRow returns the entries of a row in the columns of element e.
func (b band) elementRow(row, e int) *[halfWidth + 1]float64 {
	return (*[halfWidth + 1]float64)(b[row][halfWidth+3*degree*e-row:])
}

// solve overwrites x with the solution of b y = x, where the first and last coefficients are held at zero.
// It is Gaussian elimination without pivoting, which a cable in tension does not need, and it destroys b.
func (b band) solve(x []vector) {
	first, end := 3, len(b)-3
	// reach is how many later unknowns share an element with unknown i.
	reach := func(i int) int { return min((i/(3*degree)+1)*3*degree+3, end) - 1 - i }
	flat := make([]float64, len(b))
	for i := first; i < end; i++ {
		flat[i] = x[i/3][i%3]
	}
	for i := first; i < end; i++ {
		inverse, pivotRow := 1/b[i][halfWidth], b[i][halfWidth+1:][:reach(i)]
		for below := 1; below <= len(pivotRow); below++ {
			factor, row := b[i+below][halfWidth-below]*inverse, b[i+below][halfWidth-below+1:][:len(pivotRow)]
			for j, v := range pivotRow {
				row[j] -= factor * v
			}
			flat[i+below] -= factor * flat[i]
		}
	}
	for i := end - 1; i >= first; i-- {
		sum := flat[i]
		for j, v := range b[i][halfWidth+1:][:reach(i)] {
			sum -= v * flat[i+1+j]
		}
		flat[i] = sum / b[i][halfWidth]
	}
	for k := range x {
		x[k] = vector(flat[3*k:])
	}
}
