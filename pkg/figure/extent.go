package figure

import "math"

// extent is the range of the finite values seen.
type extent struct {
	lo, hi, leastPositive float64
	// gaps is whether NaN or an infinity was seen.
	gaps bool
}

func extentOf(lists ...[]float64) extent {
	e := extent{lo: math.Inf(1), hi: math.Inf(-1), leastPositive: math.Inf(1)}
	e.add(lists...)
	return e
}

func (e *extent) add(lists ...[]float64) {
	for _, values := range lists {
		for _, v := range values {
			if !finite(v) {
				e.gaps = true
				continue
			}
			if v < e.lo {
				e.lo = v
			}
			if v > e.hi {
				e.hi = v
			}
			if v > 1/largest && v < e.leastPositive {
				e.leastPositive = v
			}
		}
	}
}
