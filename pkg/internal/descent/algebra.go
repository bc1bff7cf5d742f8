package descent

import . "github.com/gomlx/gomlx/core/graph"

// dot returns the scalar product of each row of a with the same row of b.
func dot(a, b *Node) *Node { return ReduceSum(Mul(a, b), 1) }

// scale multiplies each row of a by its factor.
func scale(a, factor *Node) *Node { return Mul(a, InsertAxes(factor, -1)) }

// project returns M v for each problem's matrix M and vector v.
func project(matrix, v *Node) *Node { return Einsum("pij,pj->pi", matrix, v) }

// combine returns Mᵀ v. The Go backend has SIMD for this sum but not for a product with one row.
func combine(matrix, v *Node) *Node { return ReduceSum(scale(matrix, v), 1) }

// constant returns the value in the type of like.
func constant(like *Node, value float64) *Node { return Scalar(like.Graph(), like.DType(), value) }

// replace returns x with the value wherever the condition holds.
func replace(x, condition *Node, value float64) *Node {
	return Where(condition, constant(x, value), x)
}

func below(x *Node, limit float64) *Node { return LessThan(x, constant(x, limit)) }

func atLeast(x *Node, limit float64) *Node { return GreaterOrEqual(x, constant(x, limit)) }

func indicator(condition, like *Node) *Node { return ConvertDType(condition, like.DType()) }
