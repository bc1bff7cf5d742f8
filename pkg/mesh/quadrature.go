package mesh

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"
)

// gaussPoint has the gradient of each node's shape function at one point of the reference cell.
type gaussPoint struct {
	weight    float64
	gradients [][3]float64
}

var quadratures = func() (lazy [Triangle7 + 1]func() []gaussPoint) {
	for kind := range Triangle7 + 1 {
		lazy[kind] = sync.OnceValue(func() []gaussPoint { return quadrature(kind) })
	}
	return lazy
}()

// referenceCell is a product of a simplex, over its first axes, and of unit intervals.
type referenceCell struct {
	simplexAxes int
	corners     [][3]float64
	// between lists, for each further node in VTK's order, two corners that it lies midway between.
	between [][2]int
}

var referenceCells = map[Kind]referenceCell{
	Line:     {1, [][3]float64{{}, {1}}, [][2]int{{0, 1}}},
	Triangle: {2, [][3]float64{{}, {1}, {0, 1}}, [][2]int{{0, 1}, {1, 2}, {2, 0}}},
	Quad:     {1, [][3]float64{{}, {1}, {1, 1}, {0, 1}}, [][2]int{{0, 1}, {1, 2}, {2, 3}, {3, 0}, {0, 2}}},
	Tetra:    {3, [][3]float64{{}, {1}, {0, 1}, {0, 0, 1}}, [][2]int{{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}}},
	Wedge: {2, [][3]float64{{}, {1}, {0, 1}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}},
		[][2]int{{0, 1}, {1, 2}, {2, 0}, {3, 4}, {4, 5}, {5, 3}, {0, 3}, {1, 4}, {2, 5}, {0, 4}, {1, 5}, {2, 3}}},
	Hexahedron: {1, [][3]float64{{}, {1}, {1, 1}, {0, 1}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}},
		[][2]int{{0, 1}, {1, 2}, {2, 3}, {3, 0}, {4, 5}, {5, 6}, {6, 7}, {7, 4}, {0, 4}, {1, 5}, {2, 6}, {3, 7},
			{0, 7}, {1, 6}, {0, 5}, {3, 6}, {0, 2}, {4, 6}, {0, 6}}},
}

func (r referenceCell) node(i int) [3]float64 {
	if i < len(r.corners) {
		return r.corners[i]
	}
	a, b := r.corners[r.between[i-len(r.corners)][0]], r.corners[r.between[i-len(r.corners)][1]]
	return [3]float64{(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2}
}

// monomials returns the exponents of the polynomials that a kind's shape functions span.
func (r referenceCell) monomials(kind Kind) (exponents [][3]int) {
	degree := 2
	if kind == kind.Linear() {
		degree = 1
	}
	serendipity := kind == Quad8 || kind == Hexahedron20 || kind == Wedge15
	for code := range 27 {
		e := [3]int{code % 3, code / 3 % 3, code / 9}
		degrees := e // By factor of the cell.
		for axis := 1; axis < r.simplexAxes; axis++ {
			degrees[0], degrees[axis] = degrees[0]+e[axis], 0
		}
		squares := degrees[0]/2 + degrees[1]/2 + degrees[2]/2
		inside := !slices.ContainsFunc(e[kind.Dimension():], func(power int) bool { return power > 0 })
		if inside && slices.Max(degrees[:]) <= degree && (!serendipity || squares < 2) {
			exponents = append(exponents, e)
		}
	}
	return exponents
}

func monomial(x [3]float64, e [3]int) float64 {
	return math.Pow(x[0], float64(e[0])) * math.Pow(x[1], float64(e[1])) * math.Pow(x[2], float64(e[2]))
}

// points returns a Gauss rule of n points per axis, the simplex being a collapsed square or cube.
func (r referenceCell) points(dimension, n int) (positions [][3]float64, weights []float64) {
	x, w := make([]float64, n), make([]float64, n)
	quad.Legendre{}.FixedLocations(x, w, 0, 1)
	for code := range int(math.Pow(float64(n), float64(dimension))) {
		var p [3]float64
		weight, left := 1.0, 1.0
		for axis := range dimension {
			if axis >= r.simplexAxes {
				left = 1
			}
			p[axis], weight = left*x[code%n], weight*left*w[code%n]
			left, code = left-p[axis], code/n
		}
		positions, weights = append(positions, p), append(weights, weight)
	}
	return positions, weights
}

func quadrature(kind Kind) []gaussPoint {
	switch kind {
	case Line:
		return []gaussPoint{{1, [][3]float64{{-1}, {1}}}}
	case Triangle:
		return []gaussPoint{{1.0 / 2, [][3]float64{{-1, -1}, {1}, {0, 1}}}}
	case Tetra:
		return []gaussPoint{{1.0 / 6, [][3]float64{{-1, -1, -1}, {1}, {0, 1}, {0, 0, 1}}}}
	case Triangle7:
		return quadrature(Triangle6)
	case Pyramid:
		return collapse(Hexahedron, kind, 0, 1, 2, 3, 4, 4, 4, 4)
	case Pyramid13:
		return collapse(Hexahedron20, kind, 0, 1, 2, 3, 4, 4, 4, 4, 5, 6, 7, 8, 4, 4, 4, 4, 9, 10, 11, 12)
	}
	r, n := referenceCells[kind.Linear()], kind.NumNodes()
	exponents, values := r.monomials(kind), mat.NewDense(n, n, nil)
	values.Apply(func(i, k int, _ float64) float64 { return monomial(r.node(i), exponents[k]) }, values)
	var coefficients mat.Dense
	_ = coefficients.Inverse(values) // The nodes of each kind determine its polynomials.
	perAxis := 3
	if kind == kind.Linear() {
		perAxis = 2
	}
	positions, weights := r.points(kind.Dimension(), perAxis)
	points := make([]gaussPoint, len(positions))
	for q, x := range positions {
		points[q] = gaussPoint{weights[q], make([][3]float64, n)}
		for k, e := range exponents {
			for axis, power := range e {
				lowered := e
				lowered[axis] = max(power-1, 0)
				slope := float64(power) * monomial(x, lowered)
				for i := range n {
					points[q].gradients[i][axis] += coefficients.At(k, i) * slope
				}
			}
		}
	}
	return points
}

// collapse returns the rule of a cell that is a larger one whose i-th node lies on its node merged[i].
func collapse(larger, kind Kind, merged ...int) []gaussPoint {
	points := quadrature(larger)
	for q, point := range points {
		points[q].gradients = make([][3]float64, kind.NumNodes())
		for i, g := range point.gradients {
			for axis := range g {
				points[q].gradients[merged[i]][axis] += g[axis]
			}
		}
	}
	return points
}
