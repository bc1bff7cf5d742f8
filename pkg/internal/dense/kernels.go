package dense

import "math"

// kernels_simd.go replaces these where it can.
var (
	dots = dotsPlain
	// Decay replaces each x >= 0 by exp(-x).
	Decay = decayPlain
	// AddSquaredGaps adds (x - at)² to sums.
	AddSquaredGaps = addSquaredGapsPlain
)

// dotsPlain writes the scalar products of two vectors with four others.
func dotsPlain(sums *[2][4]float64, a0, a1, b0, b1, b2, b3 []float64) {
	var s0, s1, s2, s3, t0, t1, t2, t3 float64
	a1, b0, b1, b2, b3 = a1[:len(a0)], b0[:len(a0)], b1[:len(a0)], b2[:len(a0)], b3[:len(a0)]
	for k, x := range a0 {
		y := a1[k]
		s0, s1, s2, s3 = s0+x*b0[k], s1+x*b1[k], s2+x*b2[k], s3+x*b3[k]
		t0, t1, t2, t3 = t0+y*b0[k], t1+y*b1[k], t2+y*b2[k], t3+y*b3[k]
	}
	*sums = [2][4]float64{{s0, s1, s2, s3}, {t0, t1, t2, t3}}
}

func decayPlain(x []float64) {
	for i, v := range x {
		x[i] = math.Exp(-v)
	}
}

func addSquaredGapsPlain(sums, x []float64, at float64) {
	for i, v := range x {
		sums[i] += (v - at) * (v - at)
	}
}
