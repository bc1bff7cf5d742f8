//go:build !amd64

package dense

func dots(sums *[3][4]float64, a *[3][]float64, b *[4][]float64) { dotsPlain(sums, a, b) }
