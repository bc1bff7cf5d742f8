package mlp

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/backend"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
)

const (
	// cachedSignals is how many signals of one layer stay in a core's cache.
	cachedSignals = 1 << 17
	// The Go backend multiplies kernelRows by kernelColumns at a time, and with other kernels from
	// largeProduct multiplications on. Keeping to one kernel also rounds a seed alike in any batch.
	kernelRows, kernelColumns = 4, 8
	largeProduct              = 4 << 20
	// copiesOfWeights bounds what L-BFGS holds per seed: its history and what a step makes of it.
	copiesOfWeights = 80
)

// DefaultMemory returns the bytes that training may use: 2 GB on a CPU and 16 GB on a GPU.
func DefaultMemory() int64 {
	if backend.OnGPU() {
		return 16e9
	}
	return 2e9
}

// plan cuts the training of many seeds into pieces that suit the machine.
type plan struct {
	// padded may have extra neurons with zero weights, which get no gradient and stay zero.
	padded layout
	// Each worker trains slots seeds at a time, on tile runs at a time.
	workers, slots, tile int
}

func newPlan(sizes layout, runs, seeds int, memory int64) (plan, error) {
	p := plan{padded: slices.Clone(sizes), workers: 1, slots: seeds, tile: runs}
	multiple := 1
	memory = cmp.Or(memory, DefaultMemory())
	if backend.OnGo() {
		multiple, p.workers = p.fitCache(runs), runtime.GOMAXPROCS(0)
	} else if !backend.OnGPU() {
		// XLA fuses operations and spreads them over the cores itself, but compiles every tile.
		const signals, maxSlots = 1 << 21, 64
		p.tile = min(runs, max(signals/slices.Max(sizes), 256))
		p.slots = min(max(signals/(p.tile*slices.Max(sizes)), 1), maxSlots)
	}

	signals := 0
	for _, size := range p.padded[1:] {
		signals += 4 * size * p.tile
	}
	const bytesPerValue, collectorSlack = 4, 2
	perSeed := int64(collectorSlack * bytesPerValue * (copiesOfWeights*p.padded.weights() + signals))
	data := int64(collectorSlack * bytesPerValue * runs * (sizes[0] + sizes[len(sizes)-1]))
	groups := int((memory - data) / perSeed / int64(multiple))
	if groups < 1 {
		return p, fmt.Errorf("a network of sizes %v needs about %d MB to train, more than the memory limit of %d MB",
			[]int(sizes), (data+perSeed*int64(multiple))/1e6+1, memory/1e6)
	}
	p.workers = max(1, min(p.workers, groups, arith.CeilDiv(seeds, multiple)))
	share := arith.CeilDiv(max(seeds, 1), p.workers)
	if backend.OnGo() {
		p.slots = min(p.slots, p.thriftySlots(runs, share))
	}
	// Equal rounds leave no last one half empty.
	most := multiple * max(1, min(p.slots/multiple, groups/p.workers))
	p.slots = arith.RoundUp(arith.EvenPart(share, most), multiple)
	return p, nil
}

// fitCache sizes the plan for the Go backend, and returns what slots must be a multiple of.
func (p *plan) fitCache(runs int) (multiple int) {
	hidden := p.padded[1 : len(p.padded)-1]
	multiple = 1
	if len(hidden) == 1 && hidden[0] < 8*kernelRows {
		// The seeds' layers are stacked into one matrix, so only their total height matters.
		for multiple*hidden[0]%kernelRows != 0 {
			multiple *= 2
		}
	} else {
		p.padded = p.padded.padded()
	}
	widest, largest := max(slices.Max(p.padded[1:]), kernelRows), 0
	for layer := range p.padded.layers() {
		largest = max(largest, max(p.padded[layer+1], kernelRows)*(p.padded[layer]+1))
	}
	// Rows that lie a large power of two apart evict each other, so the widest tile stays below 512.
	const lanes, minTile, maxTile, maxTiles, maxSlots = 16, 64, 416, 256, 64
	p.tile = max(min(max(cachedSignals/widest, minTile), maxTile), runs/maxTiles)
	p.tile = min(runs, arith.RoundUp(arith.EvenPart(runs, p.tile), lanes))
	slots := min(maxSlots, cachedSignals/(widest*p.tile), cachedSignals/(lanes*p.padded.weights())+1, (largeProduct-1)/(largest*p.tile))
	p.slots = max(multiple, slots/multiple*multiple)
	return multiple
}

// thriftySlots weighs the fixed cost of a step, which slots share, against the slots that stand idle
// while a worker's last seeds finish. The costs are rough nanoseconds.
func (p *plan) thriftySlots(runs, seeds int) int {
	fixed, perSeed := 70e3+4e3*float64(p.padded.layers()*arith.CeilDiv(runs, p.tile)), float64(p.padded.weights())*(12+float64(runs)/7)
	return int(math.Sqrt(2*float64(seeds)*fixed/perSeed)) + 1
}

// padded widens the hidden layers to suit the Go backend's kernels.
func (l layout) padded() layout {
	l = slices.Clone(l)
	for k := 1; k < l.layers(); k++ {
		l[k] = arith.RoundUp(l[k], kernelRows)
	}
	return l
}
