package study_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/ersatz-lab/ersatz/pkg/backend"
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/shareddata"
	"github.com/ersatz-lab/ersatz/pkg/mlp"
	"github.com/ersatz-lab/ersatz/pkg/sample"
	"github.com/ersatz-lab/ersatz/pkg/study"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// pendulums returns the period and the weight of n pendulums.
func pendulums(n int, seed uint64) dataset.Runs {
	bounds := sample.Bounds{{Name: "length", Min: 0.1, Max: 10}, {Name: "gravity", Min: 1, Max: 25}}
	return must(sample.Run(must(sample.Uniform(bounds, n, seed)), func(x []float64) ([]float64, error) {
		return []float64{2 * math.Pi * math.Sqrt(x[0]/x[1]), 1000 * x[1]}, nil
	}, sample.Options{Names: []string{"period", "weight"}}))
}

func Example() {
	grid := study.Study{Networks: study.Widths(4), Scalings: []study.Scaling{study.Linear, study.Log}, Seeds: 20}
	results, err := grid.Run(pendulums(100, 1), pendulums(500, 2))
	if err != nil {
		panic(err)
	}
	linear, log := results.At(study.Linear, 100, 4), results.At(study.Log, 100, 4)
	fmt.Println("logarithms gain a factor of 10:", 10*log.Quantile(0.5) < linear.Quantile(0.5))
	// Output: logarithms gain a factor of 10: true
}

func TestDecilesMatchScikitLearn(t *testing.T) {
	load := func(name string) dataset.Runs {
		all := must(dataset.Read(shareddata.Path(t, "cable-reference/"+name+".csv")))
		return dataset.Runs{Inputs: must(all.Select(all.Names[:8]...)), Outputs: must(all.Select("sag"))}
	}
	test := load("test_5000")
	reference := must(os.ReadFile(shareddata.Path(t, "cable-reference/sklearn_errors.csv")))
	for _, row := range must(csv.NewReader(strings.NewReader(string(reference))).ReadAll())[1:] {
		if !backend.OnGo() && row[0] == "5000" {
			continue
		}
		grid := study.Study{Recipe: study.CablePaper, Networks: []study.Hidden{must(study.ParseHidden(row[1]))},
			Scalings: []study.Scaling{study.Scaling(row[2])}, Seeds: must(strconv.Atoi(row[3]))}
		result := must(grid.Run(load("train_"+row[0]), test))[0]
		first, ninth := result.Quantile(0.1)/must(strconv.ParseFloat(row[4], 64)), result.Quantile(0.9)/must(strconv.ParseFloat(row[6], 64))
		t.Logf("%v: the deciles are %.2f and %.2f times scikit-learn's", result.Cell, first, ninth)
		if !(first <= 1.2 && ninth <= 1.2) {
			t.Errorf("%v: a decile is above 1.2 times scikit-learn's", result.Cell)
		}
	}
}

func TestTheStandardRecipeIgnoresUnitsAndColumnOrder(t *testing.T) {
	grid := study.Study{Sizes: []int{30}, Scalings: []study.Scaling{study.Linear, study.Log}, Seeds: 3, Iterations: 30}
	train, test := pendulums(40, 1), pendulums(50, 2)
	want := must(grid.Run(train, test))
	convert := func(j int, v float64) float64 { return v * []float64{1e6, 3e-5}[j] }
	for _, runs := range []*dataset.Runs{&train, &test} {
		runs.Inputs, runs.Outputs = runs.Inputs.Map(convert), runs.Outputs.Map(convert)
	}
	test.Inputs = must(test.Inputs.Select("gravity", "length"))
	for i, result := range must(grid.Run(train, test)) {
		for seed, got := range result.Errors() {
			if want := want[i].Fits[seed].Error; !(math.Abs(got/want-1) < 1e-6) {
				t.Errorf("%v, seed %d: %g in other units, %g before", result.Cell, seed, got, want)
			}
		}
	}
}

func TestResumesOnlyTheSameWork(t *testing.T) {
	train, test := pendulums(40, 1), pendulums(50, 2)
	trained := false
	grid := study.Study{Sizes: []int{20, 40}, Seeds: 4, Iterations: 10, Checkpoint: t.TempDir(), Progress: func(_, _ int) { trained = true }}
	run := func(wantTraining bool) study.Results {
		t.Helper()
		trained = false
		results := must(grid.Run(train, test))
		if trained != wantTraining {
			t.Errorf("trained: %v, want %v", trained, wantTraining)
		}
		return results
	}
	want := run(true)
	if got := run(false); !reflect.DeepEqual(got, want) {
		t.Errorf("resumed %v, want %v", got, want)
	}
	files := must(filepath.Glob(filepath.Join(grid.Checkpoint, "*")))
	finished := must(os.Stat(files[0]))
	if err := os.Truncate(files[1], 30); err != nil {
		t.Fatal(err)
	}
	if got := run(true); !reflect.DeepEqual(got, want) || !os.SameFile(finished, must(os.Stat(files[0]))) {
		t.Errorf("after damage to one cell: got %v, want %v and the other cell untouched", got, want)
	}
	grid.Iterations++
	run(true)
	test.Outputs.Data[7]++
	run(true)
	grid.Seeds++
	run(true)
}

func TestErrorsNameTheCause(t *testing.T) {
	train, test := pendulums(40, 1), pendulums(50, 2)
	train.Inputs.Row(3)[1] = 0
	for want, grid := range map[string]study.Study{
		`column "gravity" has 0 in row 4`: {Scalings: []study.Scaling{study.Linear, study.Log}},
		"40 usable runs":                  {Sizes: []int{41}},
		"unknown scaling":                 {Scalings: []study.Scaling{"cubic"}},
		"unknown recipe":                  {Recipe: "mine"},
		"at most 5000000 fits":            {Seeds: 1 << 50},
		"at least one neuron":             {Networks: study.Widths(0)},
		"memory limit":                    {Memory: 1000},
	} {
		if _, err := grid.Run(train, test); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestQuantilesCountDivergedSeedsAsWorst(t *testing.T) {
	result := study.Result{Fits: []study.Fit{{Error: math.Inf(1), Stop: mlp.Diverged}, {Error: 4}, {Error: 1}, {Error: 2}, {Error: 8}}}
	for p, want := range map[float64]float64{0: 1, 0.125: 1.5, 0.5: 4, 0.75: 8, 0.9: math.Inf(1), 1: math.Inf(1)} {
		if got := result.Quantile(p); got != want {
			t.Errorf("quantile %g is %g, want %g", p, got, want)
		}
	}
}
