package cable

import (
	"math"

	"gonum.org/v1/gonum/integrate/quad"
)

type vector = [3]float64

func dot(a, b vector) float64           { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
func scaled(s float64, v vector) vector { return vector{s * v[0], s * v[1], s * v[2]} }

// addScaled computes to += s v.
func addScaled(to *vector, s float64, v *vector) {
	to[0] += s * v[0]
	to[1] += s * v[1]
	to[2] += s * v[2]
}

// degree is that of an element's polynomials, and the number of its Gauss points.
const degree = 6

// basis holds an element's shape functions at one ξ in [-1, 1]. The first and last are the linear ones of its
// ends. Function k between them is the integral of the Legendre polynomial k, and vanishes at both ends.
type basis struct{ value, slope [degree + 1]float64 }

func basisAt(xi float64) (b basis) {
	b.value[0], b.value[degree], b.slope[0], b.slope[degree] = (1-xi)/2, (1+xi)/2, -0.5, 0.5
	before, legendre := 1.0, xi
	for k := 1; k < degree; k++ {
		n := float64(k)
		after := ((2*n+1)*xi*legendre - n*before) / (n + 1)
		b.value[k], b.slope[k] = (after-before)/(2*n+1), legendre
		before, legendre = legendre, after
	}
	return b
}

type gaussPoint struct {
	xi, weight float64
	basis
}

var gauss = func() (points [degree]gaussPoint) {
	var xi, weight [degree]float64
	quad.Legendre{}.FixedLocations(xi[:], weight[:], -1, 1)
	for g := range points {
		points[g] = gaussPoint{xi[g], weight[g], basisAt(xi[g])}
	}
	return points
}()

// curve is the cable's position: the chord, plus an offset from it on elements of equal unstretched length.
// Keeping the chord apart preserves the digits of a small sag.
type curve struct {
	chord vector
	// offsets has the coefficients of the shape functions. Element e has those from e*degree to (e+1)*degree.
	offsets []vector
}

func (c curve) elements() int { return len(c.offsets) / degree }

// combine sums the coefficients of element e, of a curve or of a change to it, with the given weights.
func combine(coefficients []vector, e int, weights *[degree + 1]float64) (sum vector) {
	element := coefficients[e*degree:][:degree+1]
	for k, weight := range weights {
		addScaled(&sum, weight, &element[k])
	}
	return sum
}

// offset returns the offset at a fraction of the unstretched length, and its derivative with respect to ξ.
func (c curve) offset(fraction float64) (value, slope vector) {
	along := fraction * float64(c.elements())
	e := min(int(along), c.elements()-1)
	b := basisAt(2*(along-float64(e)) - 1)
	return combine(c.offsets, e, &b.value), combine(c.offsets, e, &b.slope)
}

func (c curve) point(fraction float64) vector {
	point, _ := c.offset(fraction)
	addScaled(&point, fraction, &c.chord)
	return point
}

// sag returns the largest distance from the chord, and its place as a fraction of the length.
// The distance has one maximum, which bisection finds from the sign of its derivative.
func (c curve) sag() (sag, fraction float64) {
	across := func(v vector) vector {
		return vector{0, v[1] * math.Sqrt(dot(c.chord, c.chord)), v[2] - c.chord[2]*v[0]}
	}
	fraction = 0.5
	for step := 0.25; ; step /= 2 {
		value, slope := c.offset(fraction)
		if value = across(value); step < 1e-6 {
			return math.Sqrt(dot(value, value)), fraction
		}
		fraction += math.Copysign(step, dot(value, across(slope)))
	}
}

// roughness estimates the error of the curve from how its highest coefficients fall off.
func (c curve) roughness() float64 {
	worst := 0.0
	for e := range c.elements() {
		size := func(k int) float64 { return math.Sqrt(dot(c.offsets[e*degree+k], c.offsets[e*degree+k])) }
		last := size(degree - 1)
		worst = max(worst, last*min(1, math.Sqrt(last/(size(degree-3)+math.SmallestNonzeroFloat64))))
	}
	return worst / (2*degree + 1)
}
