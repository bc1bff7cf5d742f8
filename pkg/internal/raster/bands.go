package raster

import (
	"image/color"
	"math"
	"sort"
)

// Bands colours numbers.
type Bands struct {
	// Levels ascend. A value at or above exactly k of them takes Colors[k].
	Levels []float64
	Colors []color.NRGBA
	// Missing is the colour of NaN and infinities.
	Missing color.NRGBA
}

// Index returns how many levels are at or below v.
func (b *Bands) Index(v float64) int {
	return sort.Search(len(b.Levels), func(i int) bool { return b.Levels[i] > v })
}

// Color returns the colour of v.
func (b *Bands) Color(v float64) color.NRGBA {
	if math.IsNaN(v - v) {
		return b.Missing
	}
	return b.Colors[b.Index(v)]
}

// run returns the colour of v and for how many steps, at most limit, it holds.
func (b *Bands) run(v, step float64, limit int) (color.NRGBA, int) {
	if math.IsNaN(v - v) {
		return b.Missing, limit
	}
	k, steps := b.Index(v), float64(limit)
	if step > 0 && k < len(b.Levels) {
		steps = math.Ceil((b.Levels[k] - v) / step)
	} else if step < 0 && k > 0 {
		steps = math.Floor((b.Levels[k-1]-v)/step) + 1
	}
	if steps < float64(limit) {
		limit = max(1, int(steps))
	}
	return b.Colors[k], limit
}
