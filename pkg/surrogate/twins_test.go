package surrogate_test

import (
	"math"
	"testing"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/sample"
	"github.com/ersatz-lab/ersatz/pkg/surrogate"
)

func TestRoundedCopiesLeaveIntervalsHonest(t *testing.T) {
	kink := func(load, place float64) []float64 { return []float64{math.Abs(load/5-1) + math.Sin(3*place)} }
	design := must(sample.LatinHypercube(bounds, 50, 1))
	merged := &dataset.Table{Rows: 150, Cols: 2, Names: design.Names}
	for _, scale := range []float64{1e5, 1e6, 1e7} {
		merged.Data = append(merged.Data, design.Map(func(_ int, x float64) float64 { return math.Round(x*scale) / scale }).Data...)
	}
	runs, test := simulateAt(merged, kink), simulate(1000, 2, kink)
	model := must(surrogate.Fit(runs, onlyProcess))
	if covered := must(must(model.PredictWithin(test.Inputs, 0.9)).Coverage(test.Outputs)).Overall; covered < 0.8 {
		t.Errorf("90%% intervals cover %.3f", covered)
	}
	if diagnosed, measured := must(model.Diagnose(runs)).Verdicts[0].Error, testError(model, test); diagnosed < measured/2 {
		t.Errorf("the diagnosis finds an error of %.3g, and new runs %.3g", diagnosed, measured)
	}
}
