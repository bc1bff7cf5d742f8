//go:build goexperiment.simd && amd64

package dense

import (
	"math"
	"simd/archsimd"
)

func init() {
	if archsimd.X86.AVX2() && archsimd.X86.FMA() {
		Decay, AddSquaredGaps = decayAVX2, addSquaredGapsAVX2
	}
}

// Each kernel ends by clearing the upper halves of the registers, which would slow the scalar code after it.

const lanes = 4

func load(x []float64, k int) archsimd.Float64x4 { return archsimd.LoadFloat64x4(x[k : k+lanes]) }

// decayConstants holds each constant of decayAVX2 in every lane: those of the range reduction, then
// the Taylor series from its last term.
var decayConstants = func() (all [19 * lanes]float64) {
	const ln2High, ln2Low, rounder = 0x1.62e42feep-1, 0x1.a39ef35793c76p-33, 0x1.8p52 + 1023
	constants := []float64{700, -math.Log2E, rounder, ln2High, ln2Low}
	for term := 13; term >= 0; term-- {
		constants = append(constants, math.Pow(-1, float64(term))/math.Gamma(float64(term+1)))
	}
	for i := range all {
		all[i] = constants[i/lanes]
	}
	return all
}()

// decayAVX2 writes exp(-x) as 2ⁿ exp(-r) with |r| <= ln(2)/2.
func decayAVX2(x []float64) {
	c := decayConstants[:]
	for ; len(x) >= lanes; x = x[lanes:] {
		v := load(x, 0).Min(load(c, 0))
		shifted := v.MulAdd(load(c, 4), load(c, 8))
		n := shifted.Sub(load(c, 8))
		r := n.MulAdd(load(c, 16), n.MulAdd(load(c, 12), v))
		sum := load(c, 20).MulAdd(r, load(c, 24)).MulAdd(r, load(c, 28)).MulAdd(r, load(c, 32)).MulAdd(r, load(c, 36))
		sum = sum.MulAdd(r, load(c, 40)).MulAdd(r, load(c, 44)).MulAdd(r, load(c, 48)).MulAdd(r, load(c, 52))
		sum = sum.MulAdd(r, load(c, 56)).MulAdd(r, load(c, 60)).MulAdd(r, load(c, 64)).MulAdd(r, load(c, 68)).MulAdd(r, load(c, 72))
		sum.Mul(shifted.ToBits().ShiftAllLeft(52).BitsToFloat64()).Store(x)
	}
	archsimd.ClearAVXUpperBits()
	decayPlain(x)
}

func addSquaredGapsAVX2(sums, x []float64, at float64) {
	centre := archsimd.BroadcastFloat64x4(at)
	for ; len(x) >= lanes && len(sums) >= lanes; x, sums = x[lanes:], sums[lanes:] {
		gap := load(x, 0).Sub(centre)
		gap.MulAdd(gap, load(sums, 0)).Store(sums)
	}
	archsimd.ClearAVXUpperBits()
	addSquaredGapsPlain(sums, x, at)
}
