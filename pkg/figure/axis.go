package figure

import (
	"fmt"
	"math"
	"slices"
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

// categories returns an axis on which name i stands at i.
func categories(label string, names []string) ruler {
	r := ruler{label: label, lo: -0.5, hi: float64(len(names)) - 0.5, fixed: []tick{}, named: len(names) > 0}
	for i, name := range names {
		r.fixed = append(r.fixed, tick{float64(i), name})
	}
	return r
}
