// Package gp is Gaussian process regression for the outputs of simulations.
//
// Each input has a length scale and a power: the kernel sees (xᵖ - 1)/p, which is linear for p = 1
// and the logarithm for p = 0. With r the distance between two points so warped, the kernel is
//
//	1 + a(x) a(x') exp(-r²/2) + b(x) b(x') (w₅ (1 + r + r²/3) + w₃ (1 + r) + w₁) exp(-r)
//
// with a nugget on the diagonal. The weights of the three Matérn terms set the roughness. The
// amplitudes a and b are power laws of the inputs, since a simulation's output is seldom equally
// large, or equally rough, everywhere.
package gp

import (
	"math"

	"github.com/ersatz-lab/ersatz/pkg/internal/dense"
)

// Kernel holds the hyperparameters: four blocks with an entry per input, then four single ones.
type Kernel []float64

// The blocks.
const (
	logRate = iota // the logarithm of 1 / length scale
	power
	amplitude // the exponents of a
	roughness // the exponents of b / a
	blocks
)

// The single entries, all logarithms.
const (
	matern5 = iota
	matern3
	matern1
	nugget
	singles
)

// jitter keeps the kernel matrix positive definite in float64.
const jitter = 1e-13

// kernelSize returns the number of hyperparameters for so many inputs.
func kernelSize(inputs int) int { return blocks*inputs + singles }

func (k Kernel) inputs() int           { return (len(k) - singles) / blocks }
func (k Kernel) block(b int) []float64 { return k[b*k.inputs():][:k.inputs()] }
func (k Kernel) singles() []float64    { return k[len(k)-singles:] }

// Power returns the power that warps an input.
func (k Kernel) Power(input int) float64 { return k.block(power)[input] }

// sites are points as the kernel sees them.
type sites struct {
	z             dense.Matrix // [inputs, points]
	smooth, rough []float64    // a and b
}

// place warps points, given as Axis.Position gives them [inputs, points].
func (k Kernel) place(axes []Axis, positions dense.Matrix) sites {
	n := positions.Cols
	s := sites{dense.New(len(axes), n), make([]float64, n), make([]float64, n)}
	for j, axis := range axes {
		rate, p := math.Exp(k.block(logRate)[j]), k.block(power)[j]
		a, b, z := k.block(amplitude)[j], k.block(roughness)[j], s.z.Row(j)
		for i, t := range positions.Row(j) {
			z[i] = rate * t * expm1Over(min(p*t*axis.Spread, maxExponent))
			s.smooth[i] += a * t
			s.rough[i] += (a + b) * t
		}
	}
	for i := range n {
		s.smooth[i], s.rough[i] = math.Exp(min(s.smooth[i], maxExponent)), math.Exp(min(s.rough[i], maxExponent))
	}
	return s
}

// maxExponent keeps points far outside the data from overflowing.
const maxExponent = 60

// expm1Over returns (exp(x) - 1) / x.
func expm1Over(x float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Expm1(x) / x
}

// row holds the terms of the kernel between one point and many.
type row struct {
	w5, w3, w1 float64
	// r is the distance; gauss and decay are exp(-r²/2) and exp(-r).
	r, gauss, decay []float64
}

func (k Kernel) newRow(points int) *row {
	w := k.singles()
	return &row{math.Exp(w[matern5]), math.Exp(w[matern3]), math.Exp(w[matern1]),
		make([]float64, points), make([]float64, points), make([]float64, points)}
}

// measure fills the terms between point i of from and the first n points of to.
func (w *row) measure(from sites, i int, to sites, n int) {
	r, gauss, decay := w.r[:n], w.gauss[:n], w.decay[:n]
	clear(r)
	for j := range from.z.Rows {
		dense.AddSquaredGaps(r, to.z.Row(j)[:n], from.z.Row(j)[i])
	}
	for p, square := range r {
		distance := math.Sqrt(square)
		r[p], gauss[p], decay[p] = distance, square/2, distance
	}
	dense.Decay(gauss)
	dense.Decay(decay)
}

// covariances writes the kernel between point i of from and the first len(out) points of to.
func (w *row) covariances(out []float64, from sites, i int, to sites) {
	n := len(out)
	w.measure(from, i, to, n)
	b := from.rough[i]
	a, c0, c1, c2 := from.smooth[i], b*(w.w5+w.w3+w.w1), b*(w.w5+w.w3), b*w.w5/3
	gauss, decay, smooth, rough := w.gauss[:n], w.decay[:n], to.smooth[:n], to.rough[:n]
	for p, r := range w.r[:n] {
		out[p] = 1 + a*smooth[p]*gauss[p] + rough[p]*decay[p]*(c0+r*(c1+r*c2))
	}
}

// noise returns the nugget at point i.
func (k Kernel) noise(s sites, i int) float64 {
	return math.Exp(k.singles()[nugget]) * s.rough[i] * s.rough[i]
}

// factor builds the kernel matrix of the sites in the given memory, and factors it.
func (k Kernel) factor(s sites, matrix dense.Matrix, jitter float64) (dense.Cholesky, bool) {
	terms := k.newRow(matrix.Rows)
	for i := range matrix.Rows {
		lower := matrix.Row(i)[:i+1]
		terms.covariances(lower, s, i, s)
		lower[i] += k.noise(s, i) + jitter*lower[i]
	}
	return dense.Factor(matrix)
}
