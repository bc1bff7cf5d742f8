package figure_test

import (
	"bytes"
	"fmt"
	"image/png"
	"log"

	"github.com/ersatz-lab/ersatz/pkg/figure"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

func Example() {
	plate := &mesh.Mesh{Points: [][3]float64{{0, 0}, {2, 0}, {2, 1}, {0, 1}}}
	plate.AddCell(mesh.Quad, 0, 1, 2, 3)
	stress := figure.Contour{
		Mesh: plate, Unit: "mm",
		Panels: []figure.Panel{{Title: "Stress", Values: []float64{0, 10, 40, 20}}},
		Scale:  figure.Scale{Label: "σ₂₂ (MPa)"},
	}
	convergence := figure.Chart{
		X:      figure.Axis{Label: "Runs", Log: true},
		Y:      figure.Axis{Label: "Error", Log: true},
		Series: []figure.Series{{Label: "Test", X: []float64{10, 100, 1000}, Y: []float64{0.3, 0.1, 0.04}}},
	}
	both := figure.Grid{Figures: []figure.Figure{stress, convergence}, Size: figure.Size{Width: 7, Height: 2.5, DPI: 100}}

	var file bytes.Buffer
	if err := figure.Encode(&file, both, "png"); err != nil {
		log.Fatal(err)
	}
	size, _ := png.DecodeConfig(&file)
	fmt.Println(size.Width, "x", size.Height)
	// Output: 700 x 250
}
