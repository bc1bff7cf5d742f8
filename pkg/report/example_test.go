package report_test

import (
	"fmt"
	"log"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
	"github.com/ersatz-lab/ersatz/pkg/report"
)

func Example() {
	grid, err := mesh.RegularGrid(3, 2)
	if err != nil {
		log.Fatal(err)
	}
	truth, pred := dataset.New(4, 6), dataset.New(4, 6)
	for run := range 4 {
		pred.Row(run)[5] = 3
	}
	score, err := report.New(truth, pred, report.Options{Mesh: grid})
	if err != nil {
		log.Fatal(err)
	}
	worst := score.WorstPoints[0]
	fmt.Println(score.MSE, worst.PMSE, worst.Place, worst.Place.Position)
	// Output: 1.5 9 node 5 [2 1 0]
}
