package surrogate_test

import (
	"math"
	"testing"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/indent"
	"github.com/ersatz-lab/ersatz/pkg/internal/shareddata"
	"github.com/ersatz-lab/ersatz/pkg/metric"
	"github.com/ersatz-lab/ersatz/pkg/surrogate"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// task is a reference data set, with the test error of the best of five Python peers.
type task struct {
	name        string
	train, test dataset.Runs
	bestPeer    float64
	// covers says that its 90% intervals must cover 85% to 97% of the test values.
	covers bool
}

func tasks(tb testing.TB) []task {
	read := func(name string) *dataset.Table { return must(dataset.Read(shareddata.Path(tb, name))) }
	cable := func(name string) dataset.Runs {
		all := read("cable-reference/" + name + ".csv")
		return dataset.Runs{Inputs: must(all.Select(all.Names[:8]...)), Outputs: must(all.Select("sag"))}
	}
	everyKth := func(name, inputs, outputs string, k int, bestPeer float64) task {
		runs := dataset.Runs{Inputs: read(name + "/" + inputs), Outputs: read(name + "/" + outputs)}
		var train, test []int
		for i := range runs.Len() {
			if i%k == k/2 {
				test = append(test, i)
			} else {
				train = append(train, i)
			}
		}
		return task{name, runs.Take(train), runs.Take(test), bestPeer, name == "truss-table"}
	}
	plate := dataset.Runs{Inputs: indent.PaperInputs(), Outputs: read("indent-reference/s22_element_nodal.npy")}
	train, _, test := indent.PaperSplit()
	return []task{
		{"cable-100", cable("train_100"), cable("test_5000"), 0.0323, true},
		{"cable-1000", cable("train_1000"), cable("test_5000"), 0.00264, true},
		{"plate", plate.Take(train), plate.Take(test), 0.0189, true},
		everyKth("truss-table", "parameters.csv", "outputs.csv", 5, 0.00172),
		everyKth("reaction-diffusion-grid", "parameters.csv", "outputs.csv", 5, 0.0702),
		everyKth("beam3d", "theta.npy", "displacement.npy", 4, 6.2e-5),
		everyKth("cylinder-flow-2d", "time.npy", "snapshots_vx.npy", 4, 0.0273),
	}
}

// unexplained is the norm of the residual over that of the truth about its means. Separate
// quantities are first divided by their standard deviations.
func unexplained(truth, predicted *dataset.Table) float64 {
	var options metric.Options
	if !truth.IsField() {
		options.Scaler = dataset.Standardiser(truth)
	}
	return must(metric.Measure(truth, predicted, options)).Unexplained
}

func TestHalvesTheBestPeersError(t *testing.T) {
	logSum, all := 0.0, tasks(t)
	for _, task := range all {
		model := must(surrogate.Fit(task.train))
		predicted := must(model.PredictWithin(task.test.Inputs, 0.9))
		ratio := unexplained(task.test.Outputs, predicted.Outputs) / task.bestPeer
		covered := must(predicted.Coverage(task.test.Outputs)).Overall
		t.Logf("%s: error %.3g, %.3f times the best peer's, coverage %.3f\n%v", task.name, ratio*task.bestPeer, ratio, covered, model)
		if logSum += math.Log(ratio); !(ratio <= 1.25) || task.covers && (covered < 0.85 || covered > 0.97) {
			t.Errorf("%s misses its targets", task.name)
		}
		if task.name == "plate" {
			standardised := metric.Options{Scaler: dataset.Standardiser(task.train.Outputs)}
			mse := must(metric.Measure(task.test.Outputs, predicted.Outputs, standardised)).MSE
			if t.Logf("standardised MSE %.3g", mse); !(mse <= 1e-3) {
				t.Error("the plate's standardised MSE is above 1e-3")
			}
		}
	}
	mean := math.Exp(logSum / float64(len(all)))
	if t.Logf("geometric mean %.3f", mean); !(mean <= 0.5) {
		t.Error("the geometric mean is above 0.5")
	}
}

func BenchmarkFit(b *testing.B) {
	for _, task := range tasks(b) {
		b.Run(task.name, func(b *testing.B) {
			for b.Loop() {
				must(surrogate.Fit(task.train))
			}
		})
	}
}

func BenchmarkPredictOne(b *testing.B) {
	for _, task := range tasks(b)[:3] {
		model, one := must(surrogate.Fit(task.train)), task.test.Inputs.Take([]int{0})
		b.Run(task.name, func(b *testing.B) {
			for b.Loop() {
				must(model.Predict(one))
			}
		})
	}
}
