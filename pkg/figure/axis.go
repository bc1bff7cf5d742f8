package figure

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/internal/sheet"
)

// Axis describes one direction of a chart.
type Axis struct {
	// Label names the quantity and its unit.
	Label string
	// Log spaces the axis by ratios. Values <= 0 are left out, as NaN always is.
	Log bool
	// Min and Max fix the range. If both are 0 it follows the data. One end follows the data
	// if it is NaN, or if it is 0 and cannot be meant: Max below a positive Min, or Min on a log axis.
	Min, Max float64
	// Ticks are the labelled values. By default they are round numbers.
	Ticks []float64
	// Marks are reference lines across the chart.
	Marks []Mark
}

// Mark is a dashed reference line at a value of an axis.
type Mark struct {
	Value float64
	Label string
}

// limits settles a range from the ends asked for and the data. It reports which ends came from the data.
func limits(askedMin, askedMax float64, log bool, data extent) (lo, hi float64, freeLo, freeHi bool, err error) {
	lo, hi = askedMin, askedMax
	freeLo = math.IsNaN(lo) || lo == 0 && (hi == 0 || log)
	freeHi = math.IsNaN(hi) || hi == 0 && (lo >= 0 || log)
	if !freeLo && (!finite(lo) || log && lo < 1/largest) || !freeHi && (!finite(hi) || log && hi < 1/largest) {
		return 0, 0, false, false, fmt.Errorf("the range %g to %g must be finite, and positive on a log scale", lo, hi)
	}
	if log {
		data.lo = data.leastPositive
	}
	if data.lo > data.hi {
		data.lo, data.hi = 1, 1
	}
	if freeLo {
		lo = data.lo
	}
	if freeHi {
		hi = data.hi
	}
	if hi-lo > max(1e-12*math.Abs(hi), 1/largest) {
		return lo, hi, freeLo, freeHi, nil
	}
	if !freeLo && !freeHi {
		return 0, 0, false, false, fmt.Errorf("the range %g to %g is empty", lo, hi)
	}
	// Constant data, or data wholly beyond the fixed end.
	middle := lo
	if !freeHi {
		middle = hi
	}
	half := math.Abs(middle) / 2
	if half < 1/largest {
		half = 1
	}
	if freeLo {
		lo = middle - half
	}
	if freeHi {
		hi = middle + half
	}
	return lo, hi, freeLo, freeHi, nil
}

// ruler is an axis with a settled range.
type ruler struct {
	label  string
	lo, hi float64
	log    bool
	marks  []Mark
	// fixed replaces the automatic ticks if it is not nil.
	fixed []tick
	// named says that the fixed ticks are categories.
	named bool
}

// tick is a minor one if it has no label.
type tick struct {
	value float64
	label string
}

// ruler settles the axis, with a margin, as a fraction of the range, at each end that follows the data.
func (a Axis) ruler(data extent, margin float64) (ruler, error) {
	for _, mark := range a.Marks {
		data.add([]float64{mark.Value})
	}
	lo, hi, freeLo, freeHi, err := limits(a.Min, a.Max, a.Log, data)
	if err != nil {
		return ruler{}, fmt.Errorf("axis %q: %w", a.Label, err)
	}
	tight := ruler{label: a.Label, lo: lo, hi: hi, log: a.Log, marks: a.Marks}
	r := tight
	if freeLo {
		r.lo = tight.value(-margin)
	}
	if freeHi {
		r.hi = tight.value(1 + margin)
	}
	if a.Ticks != nil {
		r.fixed = labelled(slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(a.Ticks), r.hides))))
	}
	return r, nil
}

// fraction returns how far along the axis v lies, or NaN if it has no place.
func (r ruler) fraction(v float64) float64 {
	switch {
	case !finite(v) || r.log && v <= 0:
		return math.NaN()
	case r.log:
		return (math.Log(v) - math.Log(r.lo)) / r.length()
	}
	return (v - r.lo) / (r.hi - r.lo)
}

// value is the inverse of fraction.
func (r ruler) value(t float64) float64 {
	if r.log {
		return min(largest, max(1/largest, math.Exp(math.Log(r.lo)+t*r.length())))
	}
	return r.lo + t*(r.hi-r.lo)
}

// length returns the size of the range: a difference of values, or of their logarithms.
func (r ruler) length() float64 {
	if r.log {
		return math.Log(r.hi) - math.Log(r.lo)
	}
	return r.hi - r.lo
}

// widen adds a length at each end.
func (r *ruler) widen(by float64) {
	if r.log {
		r.lo, r.hi = r.value(-by/r.length()), r.value(1+by/r.length())
	} else {
		r.lo, r.hi = r.lo-by, r.hi+by
	}
}

func (r ruler) hides(v float64) bool { return !(math.Abs(r.fraction(v)-0.5) <= 0.5+1e-6) }

func labelled(values []float64) []tick {
	ticks := make([]tick, len(values))
	for i, label := range numbers(values) {
		ticks[i] = tick{values[i], label}
	}
	return ticks
}

// categories returns an axis on which name i stands at i.
func categories(label string, names []string) ruler {
	r := ruler{label: label, lo: -0.5, hi: float64(len(names)) - 0.5, fixed: []tick{}, named: len(names) > 0}
	for i, name := range names {
		r.fixed = append(r.fixed, tick{float64(i), name})
	}
	return r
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
