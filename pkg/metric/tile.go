package metric

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const (
	// cacheTile is the values per call on the Go backend: a tile and its temporaries stay in a core's cache.
	cacheTile = 1 << 16
	// xlaTile is larger because XLA fuses the operations and pays more per call.
	xlaTile = 1 << 19
	// blockValues bounds each matrix that a core holds in work that needs all runs at once.
	blockValues = 1 << 20
	// tileRows is the height that a tile of a wide table aims for.
	tileRows = 16
	// bandTiles is how many tiles, one under another, a core takes at a time.
	bandTiles = 64
)

// tiling cuts a table into strips of columns, each strip into bands, and each band into tiles of
// one shape. It depends on the table's shape alone, so the order of every sum does too.
type tiling struct {
	width, height int
	strips, bands int
}

func newTiling(rows, cols, tileValues int) tiling {
	var t tiling
	t.strips = ceilDiv(cols, tileValues/min(rows, tileRows))
	t.width = ceilDiv(cols, t.strips)
	if t.strips > 1 {
		const vector = 16
		t.width = ceilDiv(t.width, vector) * vector
		t.strips = ceilDiv(cols, t.width)
	}
	t.height = ceilDiv(rows, ceilDiv(rows, max(1, tileValues/t.width)))
	t.bands = ceilDiv(rows, t.height*bandTiles)
	return t
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// spread does tasks 0 to n-1 on all cores. Each core calls newWorker once, for its own buffers.
func spread(n int, progress func(done, total int), newWorker func() (func(task int) error, error)) error {
	var next atomic.Int64
	var mu sync.Mutex
	done := 0
	group, ctx := errgroup.WithContext(context.Background())
	for range min(n, runtime.GOMAXPROCS(0)) {
		group.Go(func() error {
			work, err := newWorker()
			for err == nil && ctx.Err() == nil {
				task := int(next.Add(1)) - 1
				if task >= n {
					break
				}
				if err = work(task); err == nil && progress != nil {
					mu.Lock()
					done++
					progress(done, n)
					mu.Unlock()
				}
			}
			return err
		})
	}
	return group.Wait()
}
