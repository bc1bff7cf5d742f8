package dense

import "math"

// kernels_simd.go replaces these where it can.
var (
	// Decay replaces each x >= 0 by exp(-x).
	Decay = decayPlain
	// AddSquaredGaps adds (x - at)² to sums.
	AddSquaredGaps = addSquaredGapsPlain
)

// dotsPlain writes the scalar products of three vectors with four others, all of one length.
func dotsPlain(sums *[3][4]float64, a *[3][]float64, b *[4][]float64) {
	for r, row := range a {
		var s0, s1, s2, s3 float64
		b0, b1, b2, b3 := b[0][:len(row)], b[1][:len(row)], b[2][:len(row)], b[3][:len(row)]
		for k, x := range row {
			s0, s1, s2, s3 = s0+x*b0[k], s1+x*b1[k], s2+x*b2[k], s3+x*b3[k]
		}
		sums[r] = [4]float64{s0, s1, s2, s3}
	}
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
