package indent_test

import (
	"fmt"
	"log"

	"github.com/ersatz-lab/ersatz/pkg/indent"
)

func Example() {
	plate, err := indent.NewMesh(1)
	if err != nil {
		log.Fatal(err)
	}
	model, err := indent.New(plate)
	if err != nil {
		log.Fatal(err)
	}
	solution, err := model.Solve(indent.Input{U1: 2.32019, U2: -2.36164, C10: 963.489})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("the indenter presses with %.1f kN/mm\n", -solution.Force[1]/1000)
	// Output: the indenter presses with 13.6 kN/mm
}
