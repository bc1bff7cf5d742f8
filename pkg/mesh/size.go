package mesh

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
)

// Sizes returns the length, area or volume of each cell, by Gauss quadrature of its isoparametric map.
// Curved edges count, and the direction in which a cell is numbered does not.
func (m *Mesh) Sizes() ([]float64, error) {
	if err := m.Validate(); err != nil {
		return nil, err
	}
	sizes := make([]float64, m.NumCells())
	return sizes, parallel.Blocks(len(sizes), 1<<12, func(start, end int) error {
		for c := start; c < end; c++ {
			sizes[c] = m.size(m.Kinds[c], m.Cell(c))
		}
		return nil
	})
}

func vec(p [3]float64) r3.Vec { return r3.Vec{X: p[0], Y: p[1], Z: p[2]} }

func (m *Mesh) size(kind Kind, cell []int32) (size float64) {
	var nodes [27]r3.Vec
	for i, p := range cell {
		nodes[i] = r3.Sub(vec(m.Points[p]), vec(m.Points[cell[0]]))
	}
	for _, q := range quadratures[kind]() {
		var u, v, w r3.Vec
		for i, g := range q.gradients {
			u, v, w = r3.Add(u, r3.Scale(g[0], nodes[i])), r3.Add(v, r3.Scale(g[1], nodes[i])), r3.Add(w, r3.Scale(g[2], nodes[i]))
		}
		switch kind.Dimension() {
		case 1:
			size += q.weight * math.Sqrt(r3.Norm2(u))
		case 2:
			size += q.weight * math.Sqrt(r3.Norm2(r3.Cross(u, v)))
		default:
			size += q.weight * r3.Dot(r3.Cross(u, v), w)
		}
	}
	return math.Abs(size)
}

// Weights returns the length, area or volume that each value of f stands for. A cell's size is shared
// equally among its nodes, so each component's weights add up to the size of the mesh. In a point cloud they are 1.
func (m *Mesh) Weights(f Field) ([]float64, error) {
	sizes, err := m.Sizes()
	if err != nil {
		return nil, err
	}
	if len(sizes) == 0 {
		return slices.Repeat([]float64{1}, m.Count(f.Location)*f.width()), nil
	}
	weights := sizes
	if f.Location != OnCells {
		weights = make([]float64, m.Count(f.Location))
		m.eachElementNode(func(cell, node int) {
			weights[m.placeOf(f.Location, cell, node)] += sizes[cell] / float64(m.Kinds[cell].NumNodes())
		})
	}
	if f.width() == 1 {
		return weights, nil
	}
	perValue := make([]float64, len(weights)*f.width())
	for i := range perValue {
		perValue[i] = weights[i/f.width()]
	}
	return perValue, nil
}
