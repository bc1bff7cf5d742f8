package dense

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
)

// panel is how many columns are finished by scalar code at a time.
const panel = 8

// Cholesky is the lower triangle L of a matrix L Lᵀ.
type Cholesky struct{ l Matrix }

// Factor overwrites the lower triangle of the symmetric matrix a, the only part it reads.
// It reports whether a is positive definite.
func Factor(a Matrix) (Cholesky, bool) {
	c := Cholesky{a}
	for from := 0; from < a.Rows; from += panel {
		to := min(from+panel, a.Rows)
		below := a.View(from, a.Rows, 0, to)
		c.subtractKnown(below, 0, from, to)
		for i := from; i < to; i++ {
			row := a.Row(i)
			c.substitute(a.View(i, i+1, 0, i), from, i)
			pivot := row[i] - floats.Dot(row[from:i], row[from:i])
			if !(pivot > 0) || math.IsInf(pivot, 0) {
				return c, false
			}
			row[i] = math.Sqrt(pivot)
		}
		c.substitute(a.View(to, a.Rows, 0, to), from, to)
	}
	return c, true
}

// subtractKnown takes from columns [from, to) of x Lᵀ = b what columns [start, from) of x explain.
func (c Cholesky) subtractKnown(x Matrix, start, from, to int) {
	x.View(0, x.Rows, from, to).AddDots(-1, x.View(0, x.Rows, start, from), c.l.View(from, to, start, from))
}

// substitute solves columns [from, to) of x Lᵀ = b once the earlier ones are taken off.
func (c Cholesky) substitute(x Matrix, from, to int) {
	if to-from < panel {
		for j := from; j < to; j++ {
			l := c.l.Row(j)
			for i := range x.Rows {
				row := x.Row(i)
				row[j] = (row[j] - floats.Dot(row[from:j], l[from:j])) / l[j]
			}
		}
		return
	}
	var l [panel][panel]float64
	for j := range l {
		copy(l[j][:], c.l.Row(from + j)[from:to])
		l[j][j] = 1 / l[j][j]
	}
	for i := range x.Rows {
		b := (*[panel]float64)(x.Data[i*x.Stride+from:])
		x0 := b[0] * l[0][0]
		x1 := (b[1] - x0*l[1][0]) * l[1][1]
		x2 := (b[2] - x0*l[2][0] - x1*l[2][1]) * l[2][2]
		x3 := (b[3] - x0*l[3][0] - x1*l[3][1] - x2*l[3][2]) * l[3][3]
		*(*[4]float64)(b[:]) = [4]float64{x0, x1, x2, x3}
		for j := 4; j < panel; j++ {
			b[j] -= x0*l[j][0] + x1*l[j][1] + x2*l[j][2] + x3*l[j][3]
		}
		b[4] *= l[4][4]
		b[5] = (b[5] - b[4]*l[5][4]) * l[5][5]
		b[6] = (b[6] - b[4]*l[6][4] - b[5]*l[6][5]) * l[6][6]
		b[7] = (b[7] - b[4]*l[7][4] - b[5]*l[7][5] - b[6]*l[7][6]) * l[7][7]
	}
}

// Whiten replaces each row b by L⁻¹ b.
func (c Cholesky) Whiten(b Matrix) { c.whiten(b, 0) }

// whiten skips the columns before start, which hold zeros.
func (c Cholesky) whiten(b Matrix, start int) {
	for from := start; from < c.l.Rows; from += panel {
		to := min(from+panel, c.l.Rows)
		c.subtractKnown(b, start, from, to)
		c.substitute(b, from, to)
	}
}

// Solve replaces each row b by (L Lᵀ)⁻¹ b.
func (c Cholesky) Solve(b Matrix) {
	c.Whiten(b)
	for j := c.l.Rows - 1; j >= 0; j-- {
		l := c.l.Row(j)
		for i := range b.Rows {
			x := b.Row(i)
			x[j] /= l[j]
			floats.AddScaled(x[:j], -x[j], l[:j])
		}
	}
}

// LogDet returns the logarithm of the determinant of L Lᵀ.
func (c Cholesky) LogDet() float64 {
	sum := 0.0
	for i := range c.l.Rows {
		sum += 2 * math.Log(c.l.Row(i)[i])
	}
	return sum
}

// Inverse writes (L Lᵀ)⁻¹, using scratch of the same size. A large one takes all the cores.
func (c Cholesky) Inverse(inverse, scratch Matrix) {
	const block, large = 48, 400
	n := c.l.Rows
	byBlocks := func(task func(top, bottom int)) {
		share := n
		if n >= large {
			share = block
		}
		_ = parallel.Blocks(n, share, func(from, to int) error { // No task fails.
			for top := from; top < to; top += block {
				task(top, min(top+block, n))
			}
			return nil
		})
	}
	byBlocks(func(top, bottom int) {
		for i := top; i < bottom; i++ {
			clear(inverse.Row(i))
			clear(scratch.Row(i))
			scratch.Row(i)[i] = 1
		}
		c.whiten(scratch.View(top, bottom, 0, n), top)
	})
	byBlocks(func(top, bottom int) {
		inverse.View(top, bottom, 0, bottom).AddDots(1, scratch.View(top, bottom, top, n), scratch.View(0, bottom, top, n))
	})
	inverse.Mirror()
}
