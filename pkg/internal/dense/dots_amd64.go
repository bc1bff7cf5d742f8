package dense

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// dotsAVX2 is in assembly because the compiler cannot keep twelve sums in registers.
//
//go:noescape
func dotsAVX2(sums *[3][4]float64, n int, a0, a1, a2, b0, b1, b2, b3 *float64)

func dots(sums *[3][4]float64, a *[3][]float64, b *[4][]float64) {
	if hasAVX2 {
		dotsAVX2(sums, len(a[0]), &a[0][0], &a[1][0], &a[2][0], &b[0][0], &b[1][0], &b[2][0], &b[3][0])
	} else {
		dotsPlain(sums, a, b)
	}
}
