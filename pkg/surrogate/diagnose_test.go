package surrogate_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/surrogate"
)

// ripple is smooth in its first 20 points and wavy in the other 20.
func ripple(load, place float64) []float64 {
	field := make([]float64, 40)
	for j := range 20 {
		field[j] = load*place*float64(j) - place
		field[20+j] = math.Sin(load + 4*place + float64(j)*place/5)
	}
	return field
}

func learners(chosen ...surrogate.Learner) surrogate.Options {
	return surrogate.Options{Learners: chosen, Outputs: []surrogate.Scaling{surrogate.Linear}, Inputs: []surrogate.Scaling{surrogate.Linear}}
}

func TestVerdicts(t *testing.T) {
	narrow, truncated := learners(surrogate.Network), learners(surrogate.GaussianProcess)
	narrow.Hidden, truncated.Modes = 2, 2
	for name, c := range map[string]struct {
		runs    int
		options surrogate.Options
		want    surrogate.Advice
		cause   func(surrogate.Verdict) float64
	}{
		"few runs":    {25, learners(surrogate.GaussianProcess), surrogate.MoreRuns, func(v surrogate.Verdict) float64 { return v.Variance }},
		"two neurons": {200, narrow, surrogate.BiggerModel, func(v surrogate.Verdict) float64 { return v.Bias }},
		"two modes":   {80, truncated, surrogate.BiggerModel, func(v surrogate.Verdict) float64 { return v.Truncation }},
	} {
		runs := simulate(c.runs, 1, bump)
		if name == "few runs" {
			runs = simulate(c.runs, 1, ripple)
		}
		d := must(must(surrogate.Fit(runs, c.options)).Diagnose(runs))
		v := d.Verdicts[0]
		if v.Advice != c.want || c.cause(v) < 0.6 || c.want == surrogate.BiggerModel && !math.IsInf(v.RunsFor(v.Error/2).Runs, 1) {
			t.Errorf("%s: got %v with shares %.2f, %.2f and %.2f", name, v.Advice, v.Truncation, v.Bias, v.Variance)
		}
		if parts := slices.Concat(d.Truncation, d.Bias, d.Variance); slices.Min(parts) < 0 || math.Abs(floats.Sum(parts)/floats.Sum(d.Total)-1) > 1e-9 {
			t.Errorf("%s: the parts do not add up to the total", name)
		}
	}
}

func TestRegionsHaveTheirOwnErrors(t *testing.T) {
	runs := simulate(100, 1, ripple)
	regions := []surrogate.Region{{Name: "smooth", Columns: []int{3, 4, 5}}, {Name: "wavy", Columns: []int{30, 31}}}
	model := must(surrogate.Fit(runs, learners(surrogate.Quadratic)))
	verdicts := must(model.Diagnose(runs, surrogate.DiagnoseOptions{Regions: regions})).Verdicts
	if smooth, wavy := verdicts[1], verdicts[2]; !(smooth.Error < 1e-4 && wavy.Error > 0.8) || wavy.Advice != surrogate.BiggerModel {
		t.Errorf("the errors are %g and %g, and the wavy region needs %s", smooth.Error, wavy.Error, wavy.Advice)
	}
	if _, err := model.Diagnose(runs, surrogate.DiagnoseOptions{Regions: []surrogate.Region{{Columns: []int{40}}}}); err == nil {
		t.Error("a column beyond the outputs was accepted")
	}
}

func TestRunsForContinuesAPowerLaw(t *testing.T) {
	v := surrogate.Verdict{Floor: 0.01}
	for _, runs := range []int{25, 50, 100} {
		square := 0.01*0.01 + 1/float64(runs*runs)
		v.Curve = append(v.Curve, surrogate.CurvePoint{Runs: runs, Squares: slices.Repeat([]float64{0.5 * square, 1.5 * square}, 20)})
	}
	if got := v.RunsFor(math.Hypot(0.01, 1/399.5)); got.Runs != 400 || !(got.Low < 400 && got.High > 400) {
		t.Errorf("got %v, want 400 runs", got)
	}
	if got := v.RunsFor(0.009); !math.IsInf(got.Low, 1) {
		t.Errorf("below the floor: %v", got)
	}
}

func TestSuggestionsGoWhereRunsAreMissing(t *testing.T) {
	all := simulate(40, 1, ripple)
	var left []int
	for i := range all.Len() {
		if all.Inputs.At(i, 1) < 0.2 {
			left = append(left, i)
		}
	}
	runs := all.Take(left)
	for _, columns := range [][]int{nil, {25, 26}} {
		next := must(surrogate.Suggest(runs, 6, surrogate.SuggestOptions{Bounds: bounds, Columns: columns}))
		inGap := floats.Count(func(place float64) bool { return place > 0.2 }, next.Column(1))
		if loads := next.Column(0); inGap < 4 || slices.Max(loads)-slices.Min(loads) < 4 {
			t.Errorf("columns %v: the suggestions are %.2f", columns, next.Data)
		}
	}
	runs.Inputs = must(dataset.FromRows(slices.Repeat([][]float64{{1, 2}}, runs.Len())))
	if _, err := surrogate.Suggest(runs, 3); err == nil {
		t.Error("constant inputs were accepted")
	}
}
