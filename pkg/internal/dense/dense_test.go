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
	for _, n := range []int{1, 7, 8, 33, 131, 405} {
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
			t.Errorf("size %d: a result differs", n)
		}
	}
}

// The vectors are cut from longer ones, so a kernel that read past their end would give other sums.
func TestKernelsAtEveryLength(t *testing.T) {
	all := random(7, 20)
	for n := 1; n < 14; n++ {
		m := all.View(0, 7, 0, n)
		a, b := [3][]float64{m.Row(0), m.Row(1), m.Row(2)}, [4][]float64{m.Row(3), m.Row(4), m.Row(5), m.Row(6)}
		for _, kernel := range []func(*[3][4]float64, *[3][]float64, *[4][]float64){dots, dotsPlain} {
			var sums [3][4]float64
			kernel(&sums, &a, &b)
			for k := range 12 {
				if got, want := sums[k/4][k%4], floats.Dot(a[k/4], b[k%4]); !(math.Abs(got-want) < 1e-14) {
					t.Fatalf("length %d, product %d: got %v, want %v", n, k, got, want)
				}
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
