package gp

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/internal/dense"
)

// likelihood is the negative log marginal likelihood of outputs that share a kernel. Each has its
// own variance, at the best value, and counts by its share of the total sum of squares.
type likelihood struct {
	axes      []Axis
	positions dense.Matrix // [inputs, runs]
	outputs   dense.Matrix // [outputs, runs], centred
	shares    []float64

	// What value leaves for derivatives.
	kernel    Kernel
	sites     sites
	factor    dense.Cholesky
	alpha     dense.Matrix // K⁻¹ outputs
	quadratic []float64    // outputs K⁻¹ outputs

	matrix, residual, slope, smooth, rough dense.Matrix // [runs, runs]
}

func newLikelihood(axes []Axis, positions, outputs dense.Matrix) *likelihood {
	n := positions.Cols
	l := &likelihood{axes: axes, positions: positions, outputs: outputs,
		alpha: dense.New(outputs.Rows, n), quadratic: make([]float64, outputs.Rows), shares: make([]float64, outputs.Rows),
		matrix: dense.New(n, n), residual: dense.New(n, n), slope: dense.New(n, n), smooth: dense.New(n, n), rough: dense.New(n, n)}
	for c := range l.shares {
		l.shares[c] = floats.Dot(outputs.Row(c), outputs.Row(c))
	}
	floats.Scale(1/floats.Sum(l.shares), l.shares)
	return l
}

// value is +Inf where the kernel matrix cannot be factored.
func (l *likelihood) value(k Kernel) float64 {
	l.kernel, l.sites = k, k.place(l.axes, l.positions)
	var ok bool
	if l.factor, ok = k.factor(l.sites, l.matrix, jitter); !ok {
		return math.Inf(1)
	}
	for c := range l.shares {
		copy(l.alpha.Row(c), l.outputs.Row(c))
	}
	l.factor.Solve(l.alpha)
	value := l.factor.LogDet()
	for c, share := range l.shares {
		if l.quadratic[c] = floats.Dot(l.alpha.Row(c), l.outputs.Row(c)); share > 0 {
			value += share * float64(l.matrix.Rows) * math.Log(l.quadratic[c])
		}
	}
	return value / 2
}

// derivatives returns the gradient at the kernel that value last saw, and the average information
// matrix (Gilmour, Thompson and Cullis, 1995), which stands in for the Hessian.
//
// With K' the derivative of the kernel matrix by a parameter, the gradient is the sum of K' times
// the residual matrix, and the information is built from K' α of the largest output.
func (l *likelihood) derivatives() (gradient Kernel, information dense.Matrix) {
	n, lead := l.matrix.Rows, floats.MaxIdx(l.shares)
	l.fillResidual()
	gradient = make(Kernel, len(l.kernel))
	changes := dense.New(len(l.kernel), n) // K' α
	alpha := l.alpha.Row(lead)
	l.differentiateSingles(gradient, changes, alpha)
	l.differentiateAmplitudes(gradient, changes, alpha)
	l.differentiateWarps(gradient, changes, alpha)

	along := dense.Dots(changes, dense.Of(1, n, alpha))
	l.factor.Whiten(changes)
	information = dense.Dots(changes, changes)
	information.AddDots(-1/l.quadratic[lead], along, along)
	floats.Scale(float64(n)/l.quadratic[lead]/2, information.Data)
	return gradient, information
}

// fillResidual computes (K⁻¹ - Σ share n α αᵀ / quadratic) / 2.
func (l *likelihood) fillResidual() {
	l.factor.Inverse(l.residual, l.slope)
	scaled := dense.New(l.matrix.Rows, len(l.shares))
	for c, share := range l.shares {
		if share > 0 {
			scale := math.Sqrt(share * float64(scaled.Rows) / l.quadratic[c])
			for i, a := range l.alpha.Row(c) {
				scaled.Row(i)[c] = scale * a
			}
		}
	}
	l.residual.AddDots(-1, scaled, scaled)
	floats.Scale(0.5, l.residual.Data)
}

// differentiateSingles also fills the smooth and rough parts of the matrix, and its slope by r².
func (l *likelihood) differentiateSingles(gradient Kernel, changes dense.Matrix, alpha []float64) {
	n, s, first := len(alpha), l.sites, len(l.kernel)-singles
	w := l.kernel.newRow(n)
	parts := dense.New(singles, n)
	five, three, one, noise := parts.Row(matern5), parts.Row(matern3), parts.Row(matern1), parts.Row(nugget)
	against := dense.New(2, n)
	copy(against.Row(0), alpha)
	for i := range n {
		w.measure(s, i, s, n)
		smooth, rough, slope := l.smooth.Row(i), l.rough.Row(i), l.slope.Row(i)
		for p, r := range w.r {
			decay := s.rough[i] * s.rough[p] * w.decay[p]
			five[p], three[p], one[p] = w.w5*(1+r+r*r/3)*decay, w.w3*(1+r)*decay, w.w1*decay
			smooth[p], rough[p], slope[p] = s.smooth[i]*s.smooth[p]*w.gauss[p], five[p]+three[p]+one[p], 0
			if r > 1e-9 {
				slope[p] = -(smooth[p] + (w.w5*(1+r)*(1.0/3)+w.w3)*decay + one[p]/r) / 2
			}
		}
		noise[i] = l.kernel.noise(s, i)
		rough[i] += noise[i]
		copy(against.Row(1), l.residual.Row(i))
		sums := dense.Dots(parts, against)
		for part := range singles {
			changes.Row(first + part)[i] = sums.Row(part)[0]
			gradient[first+part] += sums.Row(part)[1]
		}
		noise[i] = 0
	}
}

// differentiateAmplitudes uses K'ᵢₚ = (tᵢ + tₚ) Kᵢₚ for the part that an exponent scales.
func (l *likelihood) differentiateAmplitudes(gradient Kernel, changes dense.Matrix, alpha []float64) {
	n, d := len(alpha), len(l.axes)
	weighted := dense.New(d+1, n)
	for j := range d {
		floats.MulTo(weighted.Row(j), l.positions.Row(j), alpha)
	}
	copy(weighted.Row(d), alpha)
	add := func(part dense.Matrix, scaledBy ...int) {
		products := dense.Dots(weighted, part)
		for i := range n {
			sum := floats.Dot(l.residual.Row(i), part.Row(i))
			for _, block := range scaledBy {
				for j := range d {
					t := l.positions.Row(j)[i]
					gradient[block*d+j] += 2 * t * sum
					changes.Row(block*d + j)[i] += t*products.Row(d)[i] + products.Row(j)[i]
				}
			}
		}
	}
	add(l.smooth, amplitude)
	add(l.rough, amplitude, roughness)
}

// differentiateWarps uses K'ᵢₚ = 2 slopeᵢₚ (zᵢ - zₚ)(z'ᵢ - z'ₚ).
func (l *likelihood) differentiateWarps(gradient Kernel, changes dense.Matrix, alpha []float64) {
	n := len(alpha)
	floats.Mul(l.residual.Data, l.slope.Data)
	pulls := dense.Dots(l.sites.z, l.residual)
	totals := make([]float64, n)
	for i := range totals {
		totals[i] = floats.Sum(l.residual.Row(i))
	}
	weighted := dense.New(6, n)
	byPower := make([]float64, n)
	for j, axis := range l.axes {
		z := l.sites.z.Row(j)
		rate, p := math.Exp(l.kernel.block(logRate)[j]), l.kernel.Power(j)
		for i, t := range l.positions.Row(j) {
			byPower[i] = rate * t * t * axis.Spread * expm1OverSlope(p*t*axis.Spread)
			for row, v := range [6]float64{1, z[i], z[i], z[i] * z[i], byPower[i], z[i] * byPower[i]} {
				weighted.Row(row)[i] = v * alpha[i]
			}
		}
		products := dense.Dots(weighted, l.slope)
		for block, move := range [][]float64{logRate: z, power: byPower} {
			at := block*len(l.axes) + j
			for i := range n {
				gradient[at] += 4 * move[i] * (z[i]*totals[i] - pulls.Row(j)[i])
				changes.Row(at)[i] = 2 * (move[i]*(z[i]*products.Row(0)[i]-products.Row(1)[i]) -
					z[i]*products.Row(2 + 2*block)[i] + products.Row(3 + 2*block)[i])
			}
		}
	}
}

// expm1OverSlope is the derivative of expm1Over.
func expm1OverSlope(x float64) float64 {
	if math.Abs(x) < 1e-4 {
		return 0.5 + x/3
	}
	return (math.Exp(x) - expm1Over(x)) / x
}
