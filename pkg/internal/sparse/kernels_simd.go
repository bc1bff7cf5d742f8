//go:build goexperiment.simd && amd64

package sparse

import "simd/archsimd"

func init() {
	if archsimd.X86.AVX2() && archsimd.X86.FMA() {
		scaleRows, subtractProduct, divide = scaleRowsAVX2, subtractProductAVX2, divideAVX2
		subtractColumns, subtractDots = subtractColumnsAVX2, subtractDotsAVX2
	}
}

// Each kernel ends by clearing the upper halves of the registers, which would slow the scalar code after it.

func load(values []float64) archsimd.Float64x4 { return archsimd.LoadFloat64x4(values) }
func all(value float64) archsimd.Float64x4     { return archsimd.BroadcastFloat64x4(value) }

func scaleRowsAVX2(scaled, rows, pivots []float64) {
	for k := 0; k < len(pivots); k += tileCols {
		to, from := (*[tileCols * tileCols]float64)(scaled[k*tileCols:]), (*[tileSize - tileCols]float64)(rows[k*panelRows:])
		d := (*[tileCols]float64)(pivots[k:])
		load(from[0:]).Mul(all(d[0])).Store(to[0:])
		load(from[8:]).Mul(all(d[1])).Store(to[4:])
		load(from[16:]).Mul(all(d[2])).Store(to[8:])
		load(from[24:]).Mul(all(d[3])).Store(to[12:])
	}
	archsimd.ClearAVXUpperBits()
}

func subtractProductAVX2(tiles []float64, stride int, left []float64, leftStride int, scaled []float64, count int) {
	for p := range count {
		panel := left[p*leftStride:]
		var a0, a1, a2, a3, b0, b1, b2, b3 archsimd.Float64x4
		// Unrolling this loop spills registers, and the compiler does that with SSE moves, which stall AVX code.
		for w := scaled; len(w) >= tileCols && len(panel) >= panelRows; w, panel = w[tileCols:], panel[panelRows:] {
			a, b, w0, w1, w2, w3 := load(panel[0:4]), load(panel[4:8]), all(w[0]), all(w[1]), all(w[2]), all(w[3])
			a0, b0, a1, b1 = a.MulAdd(w0, a0), w0.MulAdd(b, b0), a.MulAdd(w1, a1), w1.MulAdd(b, b1)
			a2, b2, a3, b3 = a.MulAdd(w2, a2), w2.MulAdd(b, b2), a.MulAdd(w3, a3), w3.MulAdd(b, b3)
		}
		tile := (*[tileSize]float64)(tiles[p*stride:])
		load(tile[0:]).Sub(a0).Store(tile[0:])
		load(tile[4:]).Sub(b0).Store(tile[4:])
		load(tile[8:]).Sub(a1).Store(tile[8:])
		load(tile[12:]).Sub(b1).Store(tile[12:])
		load(tile[16:]).Sub(a2).Store(tile[16:])
		load(tile[20:]).Sub(b2).Store(tile[20:])
		load(tile[24:]).Sub(a3).Store(tile[24:])
		load(tile[28:]).Sub(b3).Store(tile[28:])
	}
	archsimd.ClearAVXUpperBits()
}

func divideAVX2(tiles []float64, stride, count int, t *triangle) {
	for p := range 2 * count {
		half := (*[tileSize - 4]float64)(tiles[p>>1*stride+p&1*4:])
		a := load(half[0:]).Mul(all(t.inverse[0]))
		b := load(half[8:]).Sub(a.Mul(all(t.times[1][0]))).Mul(all(t.inverse[1]))
		c := load(half[16:]).Sub(b.MulAdd(all(t.times[2][1]), a.Mul(all(t.times[2][0])))).Mul(all(t.inverse[2]))
		d := c.MulAdd(all(t.times[3][2]), b.MulAdd(all(t.times[3][1]), a.Mul(all(t.times[3][0]))))
		a.Store(half[0:])
		b.Store(half[8:])
		c.Store(half[16:])
		load(half[24:]).Sub(d).Mul(all(t.inverse[3])).Store(half[24:])
	}
	archsimd.ClearAVXUpperBits()
}

func subtractColumnsAVX2(x, tiles []float64, stride int, y *[tileCols]float64) {
	y0, y1, y2, y3 := all(y[0]), all(y[1]), all(y[2]), all(y[3])
	for p := range len(x) / panelRows {
		tile, rows := (*[tileSize]float64)(tiles[p*stride:]), (*[panelRows]float64)(x[p*panelRows:])
		a := load(tile[24:]).MulAdd(y3, load(tile[16:]).MulAdd(y2, load(tile[8:]).MulAdd(y1, load(tile[0:]).Mul(y0))))
		b := load(tile[28:]).MulAdd(y3, load(tile[20:]).MulAdd(y2, load(tile[12:]).MulAdd(y1, load(tile[4:]).Mul(y0))))
		load(rows[0:]).Sub(a).Store(rows[0:])
		load(rows[4:]).Sub(b).Store(rows[4:])
	}
	archsimd.ClearAVXUpperBits()
}

func subtractDotsAVX2(y *[tileCols]float64, tiles []float64, stride int, x []float64) {
	var s0, s1, s2, s3 archsimd.Float64x4
	for p := len(x)/panelRows - 1; p >= 0; p-- {
		tile, rows := (*[tileSize]float64)(tiles[p*stride:]), (*[panelRows]float64)(x[p*panelRows:])
		a, b := load(rows[0:]), load(rows[4:])
		s0 = load(tile[0:]).MulAdd(a, load(tile[4:]).MulAdd(b, s0))
		s1 = load(tile[8:]).MulAdd(a, load(tile[12:]).MulAdd(b, s1))
		s2 = load(tile[16:]).MulAdd(a, load(tile[20:]).MulAdd(b, s2))
		s3 = load(tile[24:]).MulAdd(a, load(tile[28:]).MulAdd(b, s3))
	}
	first, second := s0.ConcatAddPairsGrouped(s1), s2.ConcatAddPairsGrouped(s3)
	archsimd.LoadFloat64x2(y[0:]).Sub(first.GetLo().Add(first.GetHi())).Store(y[0:])
	archsimd.LoadFloat64x2(y[2:]).Sub(second.GetLo().Add(second.GetHi())).Store(y[2:])
	archsimd.ClearAVXUpperBits()
}
