package figure

import "math"

// bounds is a box along the axes.
type bounds struct{ lo, hi [3]float64 }

func noBounds() bounds {
	inf := math.Inf(1)
	return bounds{[3]float64{inf, inf, inf}, [3]float64{-inf, -inf, -inf}}
}

func (b *bounds) add(p [3]float64) { b.include(p[0], p[1], p[2]) }

func (b *bounds) include(x, y, z float64) {
	if finite(x + y + z) {
		b.reach(0, x)
		b.reach(1, y)
		b.reach(2, z)
	}
}

func (b *bounds) reach(axis int, v float64) {
	if v < b.lo[axis] {
		b.lo[axis] = v
	}
	if v > b.hi[axis] {
		b.hi[axis] = v
	}
}

// join adds another box with a margin round it.
func (b *bounds) join(other bounds, margin float64) {
	b.add([3]float64{other.lo[0] - margin, other.lo[1] - margin, other.lo[2] - margin})
	b.add([3]float64{other.hi[0] + margin, other.hi[1] + margin, other.hi[2] + margin})
}

func (b *bounds) size(axis int) float64 { return b.hi[axis] - b.lo[axis] }

func (b *bounds) centre() [3]float64 {
	return [3]float64{b.lo[0] + b.size(0)/2, b.lo[1] + b.size(1)/2, b.lo[2] + b.size(2)/2}
}

// thinnest returns the axis of least extent, the last of equal ones.
func (b *bounds) thinnest() int {
	thinnest := 2
	for _, axis := range []int{1, 0} {
		if b.size(axis) < b.size(thinnest)*(1-1e-9) {
			thinnest = axis
		}
	}
	return thinnest
}

// spanned returns the axes along which the box has an extent beyond the rounding of single precision.
func (b *bounds) spanned() []int {
	var axes []int
	for axis := range 3 {
		if b.size(axis) > 1e-6*max(b.size(0), b.size(1), b.size(2)) {
			axes = append(axes, axis)
		}
	}
	return axes
}

// boundsOf returns the box of the chosen points, as a camera sees them if one is given.
func boundsOf(points [][3]float64, chosen []bool, cam *camera) bounds {
	b := noBounds()
	for i, ok := range chosen {
		if p := &points[i]; ok && cam != nil {
			v := cam.see(p)
			b.include(v.X, v.Y, v.Z)
		} else if ok {
			b.include(p[0], p[1], p[2])
		}
	}
	return b
}
