package figure

import (
	"math"
	"slices"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/internal/sheet"
)

// tick is a minor one if it has no label.
type tick struct {
	value float64
	label string
}

func labelled(values []float64) []tick {
	ticks := make([]tick, len(values))
	for i, label := range numbers(values) {
		ticks[i] = tick{values[i], label}
	}
	return ticks
}

// crowded reports whether labels on one line collide on an axis of a length.
func (r ruler) crowded(ticks []tick, length float64, horizontal bool) bool {
	ends := map[int]float64{} // by line
	for _, t := range ticks {
		if t.label == "" {
			continue
		}
		size := sheet.TextHeight(smallSize, t.label) + 2
		if horizontal {
			size = sheet.TextWidth(smallSize, t.label) + 2
		}
		middle, line := length*r.fraction(t.value), len(t.label)-len(strings.TrimLeft(t.label, "\n"))
		if end, ok := ends[line]; ok && middle-size/2 < end {
			return true
		}
		ends[line] = middle + size/2
	}
	return false
}

// ticks returns ticks whose labels do not collide on an axis of a length.
func (r ruler) ticks(length float64, horizontal bool) []tick {
	if r.fixed == nil {
		for most := min(10, max(4, length/24)); ; most *= 0.8 {
			if ticks := r.roundTicks(most); most < 2 || !r.crowded(ticks, length, horizontal) {
				return ticks
			}
		}
	}
	// Names cannot be guessed from their neighbours, so they take up to four lines before any is dropped.
	for lines := 1; horizontal && r.named && lines <= 4; lines++ {
		ticks := slices.Clone(r.fixed)
		for i := range ticks {
			ticks[i].label = strings.Repeat("\n", i%lines) + ticks[i].label
		}
		if !r.crowded(ticks, length, horizontal) {
			return ticks
		}
	}
	ticks := r.fixed
	for stride := 2; r.crowded(ticks, length, horizontal); stride += 1 + stride/8 {
		ticks = slices.Clone(r.fixed)
		for i := range ticks {
			if i%stride != 0 {
				ticks[i].label = ""
			}
		}
	}
	return ticks
}

// roundTicks returns about most labelled ticks or fewer, then the minor ones.
func (r ruler) roundTicks(most float64) []tick {
	if !r.log || r.hi < 6*r.lo {
		values := multiples(r.lo, r.hi, roundStep((r.hi-r.lo)/most, 1, 2, 5))
		if len(values) < 2 && most < 6 {
			return r.roundTicks(1.2 * most)
		}
		return labelled(values)
	}
	span := math.Log10(r.hi) - math.Log10(r.lo)
	major := decades(r.lo, r.hi, int(math.Ceil(span/most)), 1)
	if 3*span <= most && span < 2.7 {
		major = decades(r.lo, r.hi, 1, 1, 2, 5)
	} else if len(major) < 2 && span < 2 {
		major = decades(r.lo, r.hi, 1, 1, 3)
	}
	ticks := labelled(major)
	if span < 8 {
		for _, v := range decades(r.lo, r.hi, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9) {
			ticks = append(ticks, tick{value: v})
		}
	}
	return ticks
}

func tickWidth(ticks []tick) float64 {
	width := 0.0
	for _, t := range ticks {
		width = max(width, sheet.TextWidth(smallSize, t.label))
	}
	return width
}
