package mesh

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/spatial/r3"
)

// Skews returns, for each cell of a surface mesh, the furthest that an angle at its corners is from
// that of a rectangle or an equilateral triangle, in degrees. Cells are taken to be convex.
func (m *Mesh) Skews() ([]float64, error) {
	if err := m.Validate(); err != nil {
		return nil, err
	}
	if m.Dimension() != 2 {
		return nil, fmt.Errorf("skew is defined for triangles and quadrilaterals, but the mesh has dimension %d", m.Dimension())
	}
	skews := make([]float64, m.NumCells())
	for c, kind := range m.Kinds {
		n := kind.Corners()
		corner := func(i int) r3.Vec { return vec(m.Points[m.Cell(c)[i%n]]) }
		ideal := 180 - 360/float64(n)
		for i := range n {
			a, b := r3.Sub(corner(i), corner(i+1)), r3.Sub(corner(i+2), corner(i+1))
			angle := math.Atan2(r3.Norm(r3.Cross(a, b)), r3.Dot(a, b)) * 180 / math.Pi
			skews[c] = max(skews[c], math.Abs(angle-ideal))
		}
	}
	return skews, nil
}
