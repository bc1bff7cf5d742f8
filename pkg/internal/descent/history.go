package descent

import (
	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"
)

const (
	// pairs is how many steps L-BFGS remembers.
	pairs = 10
	// ring has spare rows: every step writes one, and only an accepted step puts it to use.
	// A multiple of 4 suits the Go backend's matrix kernels.
	ring = 12
)

// history is the inverse Hessian of L-BFGS in the compact form of Byrd, Nocedal and Schnabel
// (1994). Keeping the inverse of their triangular matrix R = [sᵢ·yⱼ] turns the two-loop recursion
// into a few matrix products. A row that is not in use has zeros in inverseR.
type history struct {
	s, y      *Node // [problems, ring, size]: changes of the point and of the gradient
	inverseR  *Node // [problems, ring, ring]: R⁻¹ transposed, so that a new pair adds a row
	curvature *Node // [problems, ring]: s·y
	gamma     *Node // the scale of the initial Hessian, 0 while there is no pair
	next      *Node // the row to write
}

// push remembers the pair (s, y) of each problem that has enough curvature, and drops its oldest.
func (h *history) push(s, y, minCurvature *Node) {
	curvature := dot(s, y)
	useful := GreaterThan(curvature, minCurvature)
	rows := Iota(s.Graph(), h.curvature.Shape(), 1)
	isNext := Equal(rows, InsertAxes(h.next, -1))
	isOldest := Equal(rows, InsertAxes(advance(h.next, constant(s, ring-pairs)), -1))
	at := ConvertDType(Stack([]*Node{IotaLike(h.next, 0), h.next}, 1), dtypes.Int32)
	h.s, h.y = writeRow(h.s, at, s), writeRow(h.y, at, y)

	pushed := indicator(useful, s)
	h.inverseR = Mul(h.inverseR, InsertAxes(OneMinus(scale(indicator(isOldest, s), pushed)), 1))
	row := Sub(indicator(isNext, s), combine(h.inverseR, project(h.s, y)))
	h.inverseR = ScatterSum(h.inverseR, at, scale(row, Where(useful, Reciprocal(curvature), constant(s, 0))), true, true)
	h.curvature = Where(isNext, InsertAxes(curvature, -1), h.curvature)
	h.gamma = Where(useful, Div(curvature, dot(y, y)), h.gamma)
	h.next = advance(h.next, pushed)
}

// writeRow replaces one row of each matrix. Sums do it in place; ScatterUpdate would visit every row.
func writeRow(matrix, at, values *Node) *Node {
	cleared := ScatterSum(matrix, at, Neg(Gather(matrix, at, true)), true, true)
	return ScatterSum(cleared, at, values, true, true)
}

func advance(row, by *Node) *Node {
	row = Add(row, by)
	return Where(below(row, ring), row, AddScalar(row, -ring))
}

// forget drops every pair of the chosen problems.
func (h *history) forget(chosen *Node) {
	h.inverseR, h.gamma = replace(h.inverseR, chosen, 0), replace(h.gamma, chosen, 0)
}

func (h *history) empty() *Node { return IsZero(h.gamma) }

// direction returns -H g.
func (h *history) direction(g *Node) *Node {
	gamma := replace(h.gamma, h.empty(), 1)
	a := combine(h.inverseR, project(h.s, g))
	q := scale(Sub(combine(h.y, a), g), gamma)
	b := project(h.inverseR, Add(Mul(h.curvature, a), project(h.y, q)))
	return Sub(q, combine(h.s, b))
}
