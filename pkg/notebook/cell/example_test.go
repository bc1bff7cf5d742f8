package cell_test

import (
	"fmt"
	"reflect"

	"github.com/ersatz-lab/ersatz/pkg/notebook/cell"
)

func ExampleProbe() {
	seed := 7
	literal := func() {
		if cell.Probing() { // The build step inserts this.
			cell.Answer("train", seed)
		}
		fmt.Println("training")
	}
	fmt.Println(cell.Probe(reflect.ValueOf(literal)))
	// Output: train [7] true
}
