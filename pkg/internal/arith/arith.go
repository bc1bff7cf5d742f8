// Package arith has the small arithmetic that the standard library lacks.
package arith

import "math"

// NotFinite reports whether v is a NaN or an infinity.
func NotFinite(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }

// CeilDiv returns a / b rounded up, for a >= 0 and b > 0.
func CeilDiv(a, b int) int { return (a + b - 1) / b }

// RoundUp returns the least multiple that is at least n.
func RoundUp(n, multiple int) int { return CeilDiv(n, multiple) * multiple }

// EvenPart returns the size that cuts n > 0 into as few parts as the size most does, but evenly.
func EvenPart(n, most int) int { return CeilDiv(n, CeilDiv(n, most)) }

// Span returns from, from + 1, ..., to - 1.
func Span(from, to int) []int {
	all := make([]int, to-from)
	for i := range all {
		all[i] = from + i
	}
	return all
}

// Quantile interpolates between order statistics as NumPy does by default, which none of gonum's
// rules does. The largest values may be infinite.
func Quantile(sorted []float64, p float64) float64 {
	whole, fraction := math.Modf(p * float64(len(sorted)-1))
	below := sorted[int(whole)]
	if fraction == 0 || math.IsInf(below, 1) {
		return below
	}
	return below + fraction*(sorted[int(whole)+1]-below)
}
