package sparse

// The dense kernels work down a column of tiles that lie stride apart. kernels_simd.go replaces them where it can.
var (
	scaleRows       = scaleRowsPlain
	subtractProduct = subtractProductPlain
	divide          = dividePlain
	subtractColumns = subtractColumnsPlain
	subtractDots    = subtractDotsPlain
)

// scaleRowsPlain packs tileCols rows of a panel, each column times its pivot.
func scaleRowsPlain(scaled, rows, pivots []float64) {
	for k, pivot := range pivots {
		row := (*[tileCols]float64)(rows[k*panelRows:])
		*(*[tileCols]float64)(scaled[k*tileCols:]) = [tileCols]float64{row[0] * pivot, row[1] * pivot, row[2] * pivot, row[3] * pivot}
	}
}

// subtractProductPlain subtracts from each tile its panel of left times the packed rows.
func subtractProductPlain(tiles []float64, stride int, left []float64, leftStride int, scaled []float64, count int) {
	for p := range count {
		tile, panel := (*[tileSize]float64)(tiles[p*stride:]), left[p*leftStride:]
		for i := 0; i < panelRows; i += 2 {
			var a0, a1, a2, a3, b0, b1, b2, b3 float64
			for k := range len(scaled) / tileCols {
				l, w := (*[2]float64)(panel[k*panelRows+i:]), (*[tileCols]float64)(scaled[k*tileCols:])
				a0, a1, a2, a3 = a0+l[0]*w[0], a1+l[0]*w[1], a2+l[0]*w[2], a3+l[0]*w[3]
				b0, b1, b2, b3 = b0+l[1]*w[0], b1+l[1]*w[1], b2+l[1]*w[2], b3+l[1]*w[3]
			}
			for j, sums := range [tileCols][2]float64{{a0, b0}, {a1, b1}, {a2, b2}, {a3, b3}} {
				tile[j*panelRows+i] -= sums[0]
				tile[j*panelRows+i+1] -= sums[1]
			}
		}
	}
}

// dividePlain multiplies each tile by the inverse of the triangle's D Lᵀ.
func dividePlain(tiles []float64, stride, count int, t *triangle) {
	for p := range count {
		tile := (*[tileSize]float64)(tiles[p*stride:])
		for i := range panelRows {
			a := tile[i] * t.inverse[0]
			b := (tile[panelRows+i] - a*t.times[1][0]) * t.inverse[1]
			c := (tile[2*panelRows+i] - a*t.times[2][0] - b*t.times[2][1]) * t.inverse[2]
			d := (tile[3*panelRows+i] - a*t.times[3][0] - b*t.times[3][1] - c*t.times[3][2]) * t.inverse[3]
			tile[i], tile[panelRows+i], tile[2*panelRows+i], tile[3*panelRows+i] = a, b, c, d
		}
	}
}

// subtractColumnsPlain computes x -= tiles y.
func subtractColumnsPlain(x, tiles []float64, stride int, y *[tileCols]float64) {
	for p := range len(x) / panelRows {
		tile, rows := (*[tileSize]float64)(tiles[p*stride:]), (*[panelRows]float64)(x[p*panelRows:])
		for i := range rows {
			rows[i] -= tile[i]*y[0] + tile[panelRows+i]*y[1] + tile[2*panelRows+i]*y[2] + tile[3*panelRows+i]*y[3]
		}
	}
}

// subtractDotsPlain computes y -= tilesᵀ x.
func subtractDotsPlain(y *[tileCols]float64, tiles []float64, stride int, x []float64) {
	a, b, c, d := y[0], y[1], y[2], y[3]
	for p := range len(x) / panelRows {
		tile := (*[tileSize]float64)(tiles[p*stride:])
		for i, v := range (*[panelRows]float64)(x[p*panelRows:]) {
			a, b, c, d = a-tile[i]*v, b-tile[panelRows+i]*v, c-tile[2*panelRows+i]*v, d-tile[3*panelRows+i]*v
		}
	}
	*y = [tileCols]float64{a, b, c, d}
}
