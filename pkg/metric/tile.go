package metric

import "github.com/ersatz-lab/ersatz/pkg/internal/arith"

const (
	// cacheTile is the values per call on the Go backend: a tile and its temporaries stay in a core's cache.
	cacheTile = 1 << 16
	// xlaTile is larger because XLA fuses the operations and pays more per call.
	xlaTile = 1 << 19
	// blockValues bounds each matrix that a core holds in work that needs all runs at once.
	blockValues = 1 << 20
	// tileRows is the height that a tile of a wide table aims for.
	tileRows = 16
	// bandTiles is the most tiles, one under another, that a core takes at a time. It takes fewer
	// if there would be less than fewestBands in all.
	bandTiles, fewestBands = 64, 8
	// vector is a multiple of every processor's SIMD width.
	vector = 16
)

// tiling cuts a table into strips of columns, each strip into bands, and each band into tiles of
// one shape. It depends on the table's shape alone, so the order of every sum does too.
type tiling struct {
	width, height int
	strips, bands int
	bandRows      int
}

func newTiling(rows, cols, tileValues int) tiling {
	var t tiling
	t.strips = arith.CeilDiv(cols, tileValues/min(rows, tileRows))
	t.width = arith.CeilDiv(cols, t.strips)
	if t.strips > 1 {
		t.width = arith.RoundUp(t.width, vector)
		t.strips = arith.CeilDiv(cols, t.width)
	}
	t.height = arith.EvenPart(rows, max(1, tileValues/t.width))
	t.bandRows = t.height * min(bandTiles, arith.CeilDiv(arith.CeilDiv(rows, t.height)*t.strips, fewestBands))
	t.bands = arith.CeilDiv(rows, t.bandRows)
	return t
}
