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

// explainsLittle reports whether a kernel of this value predicts less than three times as closely as the mean does.
func (l *likelihood) explainsLittle(value float64) bool {
	noise := 0.0
	for c, share := range l.shares {
		if share > 0 {
			noise += share * math.Log(floats.Dot(l.outputs.Row(c), l.outputs.Row(c))) / 2
		}
	}
	return noise-value/float64(l.matrix.Rows) < math.Log(3)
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
// It works on the lower triangle, where the diagonal counts half.
func (l *likelihood) differentiateSingles(gradient Kernel, changes dense.Matrix, alpha []float64) {
	n, s, first := len(alpha), l.sites, len(l.kernel)-singles
	w := l.kernel.newRow(n)
	parts := dense.New(nugget, n)
	for i := range n {
		w.measure(s, i, s, i+1)
		five, three, one := parts.Row(matern5)[:i+1], parts.Row(matern3)[:i+1], parts.Row(matern1)[:i+1]
		smooth, rough, slope := l.smooth.Row(i)[:i+1], l.rough.Row(i)[:i+1], l.slope.Row(i)[:i+1]
		a, b := s.smooth[i], s.rough[i]
		for p, r := range w.r[:i+1] {
			gauss, decay := a*s.smooth[p]*w.gauss[p], b*s.rough[p]*w.decay[p]
			t5, t3, t1 := w.w5*(1+r+r*r*(1.0/3))*decay, w.w3*(1+r)*decay, w.w1*decay
			five[p], three[p], one[p], smooth[p], rough[p], slope[p] = t5, t3, t1, gauss, t5+t3+t1, 0
			if r > 1e-9 {
				slope[p] = -(gauss + (w.w5*(1+r)*(1.0/3)+w.w3)*decay + t1/r) / 2
			}
		}
		for part, terms := range [][]float64{matern5: five, matern3: three, matern1: one} {
			terms[i] /= 2
			change := changes.Row(first + part)
			floats.AddScaled(change[:i+1], alpha[i], terms)
			change[i] += floats.Dot(terms, alpha[:i+1])
			gradient[first+part] += 2 * floats.Dot(terms, l.residual.Row(i)[:i+1])
		}
		noise := l.kernel.noise(s, i)
		rough[i] += noise
		changes.Row(first + nugget)[i] = noise * alpha[i]
		gradient[first+nugget] += noise * l.residual.Row(i)[i]
	}
	for _, part := range []dense.Matrix{l.smooth, l.rough, l.slope} {
		part.Mirror()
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
	// The slope multiplies α, then for each input α z, α z², α z' and α z z', with z' by the power.
	d := len(l.axes)
	weighted, byPower := dense.New(1+4*d, n), dense.New(d, n)
	copy(weighted.Row(0), alpha)
	for j, axis := range l.axes {
		rate, p, z := math.Exp(l.kernel.block(logRate)[j]), l.kernel.Power(j), l.sites.z.Row(j)
		for i, t := range l.positions.Row(j) {
			byPower.Row(j)[i] = rate * t * t * axis.Spread * expm1OverSlope(p*t*axis.Spread)
		}
		for block, move := range [][]float64{logRate: z, power: byPower.Row(j)} {
			row := 1 + 4*j + 2*block
			floats.MulTo(weighted.Row(row+1), floats.MulTo(weighted.Row(row), move, alpha), z)
		}
	}
	products := dense.Dots(weighted, l.slope)
	for j := range d {
		z, plain, byZ := l.sites.z.Row(j), products.Row(0), products.Row(1+4*j)
		for block, move := range [][]float64{logRate: z, power: byPower.Row(j)} {
			at, byMove, byBoth := block*d+j, products.Row(1+4*j+2*block), products.Row(2+4*j+2*block)
			for i := range n {
				gradient[at] += 4 * move[i] * (z[i]*totals[i] - pulls.Row(j)[i])
				changes.Row(at)[i] = 2 * (move[i]*(z[i]*plain[i]-byZ[i]) - z[i]*byMove[i] + byBoth[i])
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
