package surrogate_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/sample"
	"github.com/ersatz-lab/ersatz/pkg/surrogate"
)

var bounds = sample.Bounds{{Name: "load", Min: 1, Max: 10}, {Name: "place", Min: -1, Max: 1}}

func simulate(n int, seed uint64, f func(load, place float64) []float64) dataset.Runs {
	return simulateAt(must(sample.LatinHypercube(bounds, n, seed)), f)
}

func simulateAt(design *dataset.Table, f func(load, place float64) []float64) dataset.Runs {
	return must(sample.Run(design, func(x []float64) ([]float64, error) { return f(x[0], x[1]), nil }, sample.Options{}))
}

// bump is a field of 30 points, with a peak under the load.
func bump(load, place float64) []float64 {
	field := floats.Span(make([]float64, 30), -1, 1)
	for j, x := range field {
		field[j] = load * math.Exp(-2*(x-place)*(x-place))
	}
	return field
}

func pair(load, place float64) []float64 {
	return []float64{math.Sqrt(load) * math.Exp(place), math.Sin(2*place) + load/5}
}

var onlyProcess = surrogate.Options{Learners: []surrogate.Learner{surrogate.GaussianProcess}}

func testError(model *surrogate.Model, test dataset.Runs) float64 {
	return unexplained(test.Outputs, must(model.Predict(test.Inputs)).Outputs)
}

func Example() {
	design, _ := sample.LatinHypercube(sample.Bounds{{Name: "length", Min: 0.1, Max: 10}, {Name: "gravity", Min: 1, Max: 25}}, 30, 1)
	period := func(x []float64) ([]float64, error) { return []float64{2 * math.Pi * math.Sqrt(x[0]/x[1])}, nil }
	runs, _ := sample.Run(design, period, sample.Options{})
	model, err := surrogate.Fit(runs)
	if err != nil {
		panic(err)
	}
	pendulums, _ := dataset.FromRows([][]float64{{9.81, 1}, {9.81, 67}}, "gravity", "length")
	predicted, _ := model.Predict(pendulums)
	fmt.Printf("%.3f s; %s of row %d is out of range\n", predicted.Outputs.At(0, 0), predicted.Outside[0].Input, predicted.Outside[0].Row)
	// Output: 2.006 s; column "length" of row 1 is out of range
}

func TestEachLearnerAndScalingByHand(t *testing.T) {
	train, test := simulate(60, 1, bump), simulate(100, 2, bump)
	for _, c := range []struct {
		learner  surrogate.Learner
		outputs  surrogate.Scaling
		from, to float64
	}{
		{surrogate.GaussianProcess, surrogate.NormAndShape, 0, 1e-3},
		{surrogate.Network, surrogate.Linear, 0, 0.02},
		// The log of the bump is quadratic in the place and in the log of the load.
		{surrogate.Quadratic, surrogate.Log, 0, 1e-7},
		{surrogate.Plane, surrogate.Linear, 0.3, 1},
	} {
		model := must(surrogate.Fit(train, surrogate.Options{Learners: []surrogate.Learner{c.learner},
			Outputs: []surrogate.Scaling{c.outputs}, Inputs: []surrogate.Scaling{surrogate.Log, surrogate.Linear}}))
		if got, trials := testError(model, test), model.Trials()[0]; !(got >= c.from && got <= c.to) || len(trials) != 1 || trials[0].Learner != c.learner {
			t.Errorf("%s on %s: the error is %g after the trials %v", c.learner, c.outputs, got, trials)
		}
	}
}

func TestAwkwardColumnsAndRowsChangeNothing(t *testing.T) {
	train, test := simulate(30, 1, pair), simulate(50, 2, pair)
	want := must(must(surrogate.Fit(train, onlyProcess)).Predict(test.Inputs)).Outputs
	widen := func(runs dataset.Runs) dataset.Runs {
		var inputs, outputs [][]float64
		for i := range runs.Len() {
			x, y := runs.Inputs.Row(i), runs.Outputs.Row(i)
			inputs, outputs = append(inputs, []float64{7, x[0] * 1e-6, x[1] * 3e4, x[0] * 1e-6}), append(outputs, []float64{y[0] * 1e-4, y[1] * 1e5, 0.1, 0})
		}
		return dataset.Runs{Inputs: must(dataset.FromRows(inputs)), Outputs: must(dataset.FromRows(outputs))}
	}
	rows := make([]int, 36)
	for i := range rows {
		rows[i] = i % 30
	}
	awkward := widen(train.Take(rows))
	awkward.Outputs.Row(35)[0] = math.NaN()
	model := must(surrogate.Fit(awkward, onlyProcess))
	got := must(model.PredictWithin(widen(test).Inputs, 0.9))
	for i := range test.Len() {
		y := got.Outputs.Row(i)
		if !floats.EqualApprox([]float64{y[0] * 1e4, y[1] * 1e-5}, want.Row(i), 1e-4) || y[2] != 0.1 || y[3] != 0 || got.Upper.At(i, 3) != 0 {
			t.Fatalf("row %d: got %v, want %v in other units", i, y, want.Row(i))
		}
	}
	if provenance := model.Provenance(); provenance.Runs != 35 || provenance.SetAside != 1 {
		t.Errorf("the provenance is %+v", provenance)
	}
}

func TestAFieldsColumnsMayBeNineOrdersApart(t *testing.T) {
	scale := func(runs dataset.Runs) dataset.Runs {
		runs.Outputs = runs.Outputs.Map(func(j int, v float64) float64 { return (v - 0.3) * math.Pow(10, float64(j%10-5)) })
		return runs
	}
	train, test := scale(simulate(50, 1, bump)), scale(simulate(50, 2, bump))
	predicted := must(must(surrogate.Fit(train, onlyProcess)).Predict(test.Inputs)).Outputs
	for j := range predicted.Cols {
		if truth := test.Outputs.Column(j); !(floats.Distance(truth, predicted.Column(j), 2) < 2e-3*floats.Norm(truth, 2)) {
			t.Errorf("column %d is not fitted", j)
		}
	}
}

func TestEightRunsFitButDoNotCalibrate(t *testing.T) {
	for _, f := range []func(_, _ float64) []float64{pair, bump} {
		model, test := must(surrogate.Fit(simulate(8, 1, f))), simulate(50, 2, f)
		if got := testError(model, test); !(got < 0.6) {
			t.Errorf("the error is %g", got)
		}
		if _, err := model.PredictWithin(test.Inputs, 0.9); err == nil || !strings.Contains(err.Error(), "at least 9 runs") {
			t.Errorf("got %v", err)
		}
		must(model.PredictWithin(test.Inputs, 0.8))
	}
}

func TestIntervalsCoverNoise(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	noisy := func(n int, seed uint64) dataset.Runs {
		runs := simulate(n, seed, func(load, place float64) []float64 { return []float64{place * place} })
		for i := range n {
			runs.Outputs.Data[i] += 0.01 * runs.Inputs.At(i, 0) * random.NormFloat64()
		}
		return runs
	}
	model, test := must(surrogate.Fit(noisy(2000, 1), surrogate.Options{Learners: []surrogate.Learner{surrogate.Quadratic}})), noisy(5000, 2)
	for _, level := range []float64{0.5, 0.9, 0.99} {
		if got := must(must(model.PredictWithin(test.Inputs, level)).Coverage(test.Outputs)).Overall; math.Abs(got-level) > 0.07*math.Sqrt(level*(1-level)) {
			t.Errorf("intervals for %g cover %g", level, got)
		}
	}
	ends := must(model.PredictWithin(must(dataset.FromRows([][]float64{{2, 0}, {9, 0}})), 0.9))
	if width := floats.SubTo(make([]float64, 2), ends.Upper.Data, ends.Lower.Data); !(width[1] > 2*width[0]) {
		t.Errorf("the widths %v do not follow the noise", width)
	}
}

func TestTheSameOnAnyCoresAndFromManyGoroutines(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	train, test := simulate(20, 1, bump), simulate(1500, 2, bump)
	options := surrogate.Options{Learners: []surrogate.Learner{surrogate.Network, surrogate.GaussianProcess}, Outputs: []surrogate.Scaling{surrogate.Linear}}
	want := must(must(surrogate.Fit(train, options)).PredictWithin(test.Inputs, 0.9))
	runtime.GOMAXPROCS(5)
	model := must(surrogate.Fit(train, options))
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if got := must(model.PredictWithin(test.Inputs, 0.9)); !slices.Equal(got.Upper.Data, want.Upper.Data) {
				t.Error("the predictions differ")
			}
		})
	}
	group.Wait()
}

func TestOddInputsAreFlagged(t *testing.T) {
	model := must(surrogate.Fit(simulate(20, 1, pair), onlyProcess))
	got := must(model.Predict(must(dataset.FromRows([][]float64{{5, 0}, {math.NaN(), 0}, {-3, 0}, {5, 1e9}}))))
	if len(got.Outside) != 3 || got.Outside[2].Input != `column "place"` || !math.IsNaN(got.Outputs.At(1, 1)) || math.IsNaN(got.Outputs.At(2, 1)) {
		t.Errorf("got %v with %v", got.Outputs.Data, got.Outside)
	}
	if _, err := model.Predict(must(dataset.FromRows([][]float64{{1, 2}}, "load", "plaice"))); err == nil || !strings.Contains(err.Error(), "place") {
		t.Errorf("a missing column gave %v", err)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	runs := simulate(10, 1, pair)
	for want, options := range map[string]surrogate.Options{
		`input column "place" reaches`: {Inputs: []surrogate.Scaling{surrogate.Log}},
		"output column 2 reaches":      {Outputs: []surrogate.Scaling{surrogate.Log}},
		"is for fields":                {Outputs: []surrogate.Scaling{surrogate.NormAndShape}},
		"unknown learner":              {Learners: []surrogate.Learner{"forest"}},
		"unknown recipe":               {Recipe: "mine"},
		"but got 3":                    {Inputs: make([]surrogate.Scaling, 3)},
		"fixes the learner":            {Recipe: surrogate.PMSEPaper, Hidden: 3},
	} {
		if _, err := surrogate.Fit(runs, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if _, err := surrogate.Fit(runs.Take([]int{0, 1, 2, 2, 2})); err == nil || !strings.Contains(err.Error(), "4 different runs") {
		t.Errorf("three runs gave %v", err)
	}
}
