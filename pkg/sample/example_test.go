package sample_test

import (
	"errors"
	"fmt"
	"log"
	"math"

	"github.com/ersatz-lab/ersatz/pkg/sample"
)

func Example() {
	bounds := sample.Bounds{{Name: "length", Min: -1, Max: 9}, {Name: "g", Min: 1.6, Max: 9.8}}
	design, err := sample.LatinHypercube(bounds, 100, 1)
	if err != nil {
		log.Fatal(err)
	}
	pendulum := func(x []float64) ([]float64, error) {
		if x[0] < 0 {
			return nil, errors.New("the length is negative")
		}
		return []float64{2 * math.Pi * math.Sqrt(x[0]/x[1])}, nil
	}
	runs, err := sample.Run(design, pendulum, sample.Options{Names: []string{"period"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(runs.Len(), "kept,", len(runs.SetAside), "set aside:", runs.SetAside[0].Reason)
	// Output: 90 kept, 10 set aside: the length is negative
}
