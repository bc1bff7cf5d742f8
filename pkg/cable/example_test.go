package cable_test

import (
	"fmt"
	"log"

	"github.com/ersatz-lab/ersatz/pkg/cable"
)

func Example() {
	span := cable.Input{Mass: 1.6, Diameter: 0.03, Stiffness: 4e7, Tension: 25e3, Span: 400, Rise: 30, Wind: 20, Drag: 1.1}
	solution, err := cable.Solve(span)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("sag %.2f m, blown %.2f m sideways\n", solution.Sag, solution.SagPoint[1])
	// Output: sag 12.77 m, blown 5.84 m sideways
}
