package mlp

import (
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/layers/activation"
)

// In the graphs a layer is [networks, neurons, inputs + 1] and signals are [networks, neurons, runs].
// The networks share their inputs, so the first layer of them all is one matrix product. The inputs
// end in a constant row, which that layer's biases multiply.

// unpack cuts weights [networks, size] into layers.
func (l layout) unpack(weights *Node) []*Node {
	networks := weights.Shape().Dim(0)
	layers := make([]*Node, l.layers())
	for k := range layers {
		layers[k] = Reshape(SliceAxis(weights, 1, AxisRange(l.offset(k), l.offset(k+1))), networks, l[k+1], l[k]+1)
	}
	return layers
}

// pack is the inverse of unpack.
func pack(layers []*Node) *Node {
	flat := make([]*Node, len(layers))
	for k, layer := range layers {
		flat[k] = Reshape(layer, layer.Shape().Dim(0), -1)
	}
	return Concatenate(flat, 1)
}

// pass is a forward pass through the networks.
type pass struct {
	// inputs has what each layer received.
	inputs []*Node
	// sums is what the last hidden layer's activation received.
	sums   *Node
	output *Node
}

// forward applies the networks to inputs [inputs + 1, runs] whose last row is unit. A ReLU network
// scales with its inputs, so for it the unit may be other than 1, and the output is in that unit.
func forward(layers []*Node, act Activation, inputs *Node, unit float64) pass {
	p := pass{inputs: []*Node{inputs}, output: multiply(layers[0], inputs)}
	for _, layer := range layers[1:] {
		weights, bias := splitBias(layer)
		signals := act.apply(p.output)
		p.inputs, p.sums = append(p.inputs, signals), p.output
		p.output = Add(multiply(weights, signals), MulScalar(bias, unit))
	}
	return p
}

func (a Activation) apply(z *Node) *Node {
	if a == SiLU {
		return activation.Swish(z)
	}
	return MaxScalar(z, 0)
}

// multiply returns each network's matrix times its signals, or times the shared ones.
func multiply(matrix, signals *Node) *Node {
	switch {
	case signals.Rank() == 2:
		return Einsum("noi,ir->nor", matrix, signals)
	case matrix.Shape().Dim(1) == 1:
		// The Go backend has SIMD for four rows but not for one.
		padded := Pad(matrix, ScalarZero(matrix.Graph(), matrix.DType()), PadAxis{}, PadAxis{End: kernelRows - 1}, PadAxis{})
		return SliceAxis(Einsum("noi,nir->nor", padded, signals), 1, AxisRange(0, 1))
	}
	return Einsum("noi,nir->nor", matrix, signals)
}

// correlate sums the products of two signals over the runs.
func correlate(a, b *Node) *Node {
	if b.Rank() == 2 {
		return Einsum("nor,ir->noi", a, b)
	}
	return Einsum("nor,nir->noi", a, b)
}

func splitBias(layer *Node) (weights, bias *Node) {
	inputs := layer.Shape().Dim(2) - 1
	return SliceAxis(layer, 2, AxisRange(0, inputs)), SliceAxis(layer, 2, AxisRange(inputs, inputs+1))
}
