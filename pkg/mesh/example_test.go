package mesh_test

import (
	"fmt"

	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

func Example() {
	m, _ := mesh.Grid([]float64{0, 1, 3}, []float64{0, 1})
	pressure, _ := m.FieldOf([]float64{10, 20}, 0)
	areas, _ := m.Weights(pressure)
	smooth, _ := m.Averaged(pressure)
	fmt.Printf("on %v of area %.3g; at the points %v\n", pressure.Location, areas, smooth.Values)
	// Output: on cells of area [1 2]; at the points [10 15 20 10 15 20]
}
