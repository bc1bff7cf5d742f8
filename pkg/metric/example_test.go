package metric_test

import (
	"fmt"
	"log"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/metric"
)

func Example() {
	truth := &dataset.Table{Rows: 2, Cols: 3, Data: []float64{1, 2, 3, 5, 6, 7}}
	pred := &dataset.Table{Rows: 2, Cols: 3, Data: []float64{1, 3, 6, 5, 5, 7}}
	physical, err := metric.Measure(truth, pred)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("SE %.3g, MSE %.3g, PMSE %.3g\n", physical.SE, physical.MSE, physical.PMSE)

	standardised, err := metric.Measure(truth, pred, metric.Options{Scaler: dataset.Standardiser(truth)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(standardised.PMSE)
	// Output:
	// SE [3.33 0.333], MSE 1.83, PMSE [0 1 4.5]
	// [0 0.25 1.125]
}
