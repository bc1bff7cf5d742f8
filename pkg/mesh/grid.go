package mesh

import (
	"fmt"
	"slices"
)

// RegularGrid returns a grid of points one apart, with so many along x and, if given, y and z.
// x varies fastest, so a NumPy array of shape (ny, nx) flattens onto RegularGrid(nx, ny).
func RegularGrid(counts ...int) (*Mesh, error) {
	if _, err := gridSize(counts); err != nil {
		return nil, err
	}
	axes := make([][]float64, len(counts))
	for a, n := range counts {
		axes[a] = evenAxis(n, 0, float64(n-1))
	}
	return Grid(axes...)
}

func evenAxis(n int, origin, length float64) []float64 {
	axis := make([]float64, n)
	for i := range axis {
		axis[i] = origin + length*float64(i)/float64(max(n-1, 1))
	}
	return axis
}

// Grid returns the grid with the given coordinates along x and, if given, y and z. x varies fastest.
// One axis gives a curve of lines, two give quadrilaterals and three hexahedra.
func Grid(axes ...[]float64) (*Mesh, error) {
	counts := make([]int, len(axes))
	for a, axis := range axes {
		counts[a] = len(axis)
	}
	size, err := gridSize(counts)
	if err != nil {
		return nil, err
	}
	m := &Mesh{Points: make([][3]float64, size)}
	for i := range m.Points {
		rest := i
		for a, axis := range axes {
			m.Points[i][a], rest = axis[rest%len(axis)], rest/len(axis)
		}
	}
	m.joinGrid(counts)
	if err := m.Validate(); err != nil {
		return nil, err
	}
	return m, nil
}

func gridSize(counts []int) (int, error) {
	if len(counts) < 1 || len(counts) > 3 || slices.Min(counts) < 1 {
		return 0, fmt.Errorf("the grid has %v points along its axes; expected one to three counts of at least 1", counts)
	}
	size := 1
	for _, n := range counts {
		if n > maxGridPoints/size {
			return 0, fmt.Errorf("a grid of %v points is past the limit of %d", counts, maxGridPoints)
		}
		size *= n
	}
	return size, nil
}

// joinGrid adds the cells between points that are ordered as a grid.
func (m *Mesh) joinGrid(counts []int) {
	var strides, steps [3]int
	dimension, stride, cells := 0, 1, 1
	for _, n := range counts {
		if n > 1 {
			strides[dimension], steps[dimension] = stride, n-1
			dimension, cells = dimension+1, cells*(n-1)
		}
		stride *= n
	}
	if dimension == 0 {
		return
	}
	kind := [...]Kind{1: Line, 2: Quad, 3: Hexahedron}[dimension]
	corners, cell := make([]int32, kind.NumNodes()), make([]int32, kind.NumNodes())
	for i, c := range referenceCells[kind].corners {
		corners[i] = int32(int(c[0])*strides[0] + int(c[1])*strides[1] + int(c[2])*strides[2])
	}
	m.reserve(cells, cells*len(cell))
	for k := range max(steps[2], 1) {
		for j := range max(steps[1], 1) {
			for i := range steps[0] {
				for n, corner := range corners {
					cell[n] = corner + int32(i*strides[0]+j*strides[1]+k*strides[2])
				}
				m.AddCell(kind, cell...)
			}
		}
	}
}
