package dense

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func random(rows, cols int) Matrix {
	m, source := New(rows, cols), rand.New(rand.NewPCG(uint64(rows), uint64(cols)))
	for i := range m.Data {
		m.Data[i] = source.NormFloat64()
	}
	return m
}

func gonumOf(m Matrix) *mat.Dense { return mat.NewDense(m.Rows, m.Cols, slices.Clone(m.Data)) }

func TestAgreesWithGonum(t *testing.T) {
	defer func(kernel func(*[2][4]float64, []float64, []float64, []float64, []float64, []float64, []float64)) {
		dots = kernel
	}(dots)
	for _, plain := range []bool{false, true} {
		if plain {
			dots = dotsPlain
		}
		for _, n := range []int{1, 7, 8, 33, 131} {
			x, b := random(n, 2*n+515), random(3, n)
			a := Dots(x, x)
			var product, inverse, solution mat.Dense
			product.Mul(gonumOf(x), gonumOf(x).T())
			if err := inverse.Inverse(&product); err != nil {
				t.Fatal(err)
			}
			solution.Mul(gonumOf(b), &inverse)
			logDet, _ := mat.LogDet(&product)
			sameProduct := mat.EqualApprox(gonumOf(a), &product, 1e-10)

			factor, ok := Factor(a)
			got := New(n, n)
			factor.Inverse(got, New(n, n))
			factor.Solve(b)
			if !ok || !sameProduct || !mat.EqualApprox(gonumOf(got), &inverse, 1e-14) ||
				!mat.EqualApprox(gonumOf(b), &solution, 1e-14) || !(math.Abs(factor.LogDet()-logDet) < 1e-9) {
				t.Errorf("size %d, plain kernel %v: a result differs", n, plain)
			}
		}
	}
}

func TestFactorRefusesAnIndefiniteMatrix(t *testing.T) {
	if _, ok := Factor(Of(2, 2, []float64{1, 2, 2, 1})); ok {
		t.Error("it was factored")
	}
}

func TestDecayAndGaps(t *testing.T) {
	x := floats.LogSpan(make([]float64, 1003), 1e-12, 690)
	decayed, gaps := slices.Clone(x), make([]float64, len(x))
	Decay(decayed)
	AddSquaredGaps(gaps, x, 3)
	for i, v := range x {
		if !(math.Abs(decayed[i]/math.Exp(-v)-1) < 1e-15) || gaps[i] != (v-3)*(v-3) {
			t.Fatalf("at %g: exp(-x) = %g and (x-3)² = %g", v, decayed[i], gaps[i])
		}
	}
}

func BenchmarkInverse(b *testing.B) {
	x := random(1000, 1100)
	a, inverse, scratch := Dots(x, x), New(1000, 1000), New(1000, 1000)
	for b.Loop() {
		factor, _ := Factor(Of(1000, 1000, slices.Clone(a.Data)))
		factor.Inverse(inverse, scratch)
	}
}
