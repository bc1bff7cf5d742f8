package metric

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

func TestWorstPointsTellAHotSpotFromAnUnluckyRun(t *testing.T) {
	truth, pred := noisy(60, 12, 0, 1)
	truth.Components = 2
	for i := range truth.Rows {
		pred.Row(i)[9] += 3
	}
	pred.Row(17)[2] += 40
	e := must(Measure(truth, pred))
	grid := must(mesh.RegularGrid(3, 2))
	grid.PointLabels = []int64{10, 20, 30, 40, 50, 60}
	spots := must(must(e.WorstPoints(truth, pred, 2)).On(grid, must(grid.FieldOf(e.PMSE, 2))))

	unlucky, hot := spots[0], spots[1]
	if unlucky.Column != 2 || unlucky.Worst.Row != 17 || unlucky.Worst.Share < 0.95 || unlucky.Interval.Lower > 0.5 {
		t.Errorf("the unlucky run gives %+v in %v", unlucky, unlucky.Interval)
	}
	if hot.Column != 9 || hot.Worst.Share > 0.05 || hot.Interval.Lower < 9 {
		t.Errorf("the hot spot gives %+v in %v", hot, hot.Interval)
	}
	header, rows := spots.Tabulate()
	if !slices.Equal(header[:5], []string{"place", "x", "y", "column", "component"}) || !slices.Equal(rows[1][:5], []string{"node 50", "1", "1", "10", "2"}) {
		t.Errorf("the table is %q %q", header, rows)
	}
	if runs := e.WorstRuns(100); len(runs) != 60 || runs[0].Row != 17 || runs[0].SE != slices.Max(e.SE) {
		t.Errorf("the worst of %d runs is %+v", len(runs), runs[0])
	}
	if _, err := spots.On(must(mesh.RegularGrid(3)), mesh.Field{}); err == nil {
		t.Error("a mesh that is too small was accepted")
	}
}

func TestStandardiserLeavesOutBadRuns(t *testing.T) {
	train, _ := noisy(1100, 1000, 1e8, 2) // Two strips.
	train.Row(0)[999] = math.NaN()
	if !reflect.DeepEqual(must(Standardiser(train)), dataset.Standardiser(train.Take(arith.Span(0, 1100)[1:]))) {
		t.Error("the scaler differs from that of the finite runs")
	}
}
