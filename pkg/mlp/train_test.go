package mlp_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ersatz-lab/ersatz/pkg/backend"
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/mlp"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// wave returns runs of smooth functions of two inputs.
func wave(rows, outputs int, seed uint64) dataset.Runs {
	random := rand.New(rand.NewPCG(seed, 0))
	runs := dataset.Runs{Inputs: dataset.New(rows, 2), Outputs: dataset.New(rows, outputs)}
	for i := range rows {
		x, y := 2*random.Float64()-1, 2*random.Float64()-1
		copy(runs.Inputs.Row(i), []float64{x, y})
		for j := range outputs {
			runs.Outputs.Row(i)[j] = math.Sin(2*x+float64(j)) + y*y
		}
	}
	return runs
}

func mse(network mlp.Network, runs dataset.Runs) float64 {
	sum := 0.0
	for k, v := range must(network.Predict(runs.Inputs)).Data {
		sum += math.Pow(v-runs.Outputs.Data[k], 2)
	}
	return sum / float64(len(runs.Outputs.Data))
}

func ExampleTrainer() {
	inputs, _ := dataset.FromRows([][]float64{{-2}, {-1}, {0}, {1}, {2}})
	outputs := inputs.Map(func(_ int, x float64) float64 { return math.Abs(x) })
	fits, err := mlp.Trainer{Hidden: []int{16}}.Train(dataset.Runs{Inputs: inputs, Outputs: outputs}, 1, 2, 3)
	if err != nil {
		panic(err)
	}
	for _, fit := range fits {
		predicted, _ := fit.Predict(inputs)
		fmt.Printf("seed %d: |-2| = %.1f\n", fit.Seed, predicted.At(0, 0))
	}
	// Output:
	// seed 1: |-2| = 2.0
	// seed 2: |-2| = 2.0
	// seed 3: |-2| = 2.0
}

func TestPredictMatchesTheFormula(t *testing.T) {
	weights := []float64{1, -2, 0.5, -1, 3, 0.25, 2, -3, 7}
	for act, f := range map[mlp.Activation]func(float64) float64{
		mlp.ReLU: func(z float64) float64 { return max(z, 0) },
		mlp.SiLU: func(z float64) float64 { return z / (1 + math.Exp(-z)) },
	} {
		for _, rows := range []int{0, 1, 17, 2500} {
			inputs := wave(rows, 1, 3).Inputs
			got := must(mlp.Network{Sizes: []int{2, 2, 1}, Activation: act, Weights: weights}.Predict(inputs))
			for i := range rows {
				x, y := inputs.At(i, 0), inputs.At(i, 1)
				if want := 2*f(x-2*y+0.5) - 3*f(-x+3*y+0.25) + 7; !(math.Abs(got.At(i, 0)-want) < 1e-12) {
					t.Fatalf("activation %d, row %d of %d: got %v, want %v", act, i, rows, got.At(i, 0), want)
				}
			}
		}
	}
}

func TestEveryOptimiserLearns(t *testing.T) {
	for optimiser, limit := range map[mlp.Optimiser]float64{mlp.LBFGS: 0.002, mlp.Adam: 0.05, mlp.SGD: 0.3} {
		for _, outputs := range []int{1, 3} {
			train, test := wave(700, outputs, 1), wave(100, outputs, 2)
			for _, fit := range must(mlp.Trainer{Hidden: []int{14, 14}, Optimiser: optimiser}.Train(train, 0, 1)) {
				if got := mse(fit.Network, test); !(got < limit) {
					t.Errorf("%s, %d outputs, seed %d: test MSE %g after %d iterations", optimiser, outputs, fit.Seed, got, fit.Iterations)
				}
			}
		}
	}
}

func TestASeedDoesNotDependOnItsCompanyOrTheCores(t *testing.T) {
	if !backend.OnGo() {
		t.Log("XLA rounds by the shape of the batch, so only the cores vary")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	runs := wave(300, 1, 1)
	seeds := make([]int, 70)
	for i := range seeds {
		seeds[i] = i
	}
	for _, hidden := range [][]int{{1}, {5}, {37}, {6, 3}} {
		trainer := mlp.Trainer{Hidden: hidden, Iterations: 25}
		runtime.GOMAXPROCS(1)
		want := must(trainer.Train(runs, seeds...))[69]
		runtime.GOMAXPROCS(5)
		others := []mlp.Fit{must(trainer.Train(runs, seeds...))[69]}
		if backend.OnGo() {
			others = append(others, must(trainer.Train(runs, 69))[0])
		}
		for _, got := range others {
			if !slices.Equal(got.Weights, want.Weights) {
				t.Errorf("%v: the losses are %g and %g", hidden, got.Loss, want.Loss)
			}
		}
	}
}

func TestOverflowIsRecordedAsDivergence(t *testing.T) {
	runs := wave(20, 1, 1)
	runs.Outputs.Data[3] = 1e30
	for _, optimiser := range []mlp.Optimiser{mlp.LBFGS, mlp.SGD} {
		if fit := must(mlp.Trainer{Hidden: []int{3}, Optimiser: optimiser}.Train(runs, 1))[0]; fit.Stop != mlp.Diverged {
			t.Errorf("%s stopped with %s", optimiser, fit.Stop)
		}
	}
}

func TestTrainerErrors(t *testing.T) {
	runs := wave(20, 1, 1)
	for want, trainer := range map[string]mlp.Trainer{
		"at least one neuron": {Hidden: []int{4, 0}},
		"unknown optimiser":   {Optimiser: "newton"},
		"must be positive":    {Iterations: -1},
		"memory limit":        {Hidden: []int{3000, 3000}},
		"limit of 1e+09":      {Hidden: []int{1 << 40, 1 << 40}},
	} {
		trainer.Memory = 1e9
		if _, err := trainer.Train(runs, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
	full := errors.New("disk full")
	if err := (mlp.Trainer{Hidden: []int{2}}).Each(runs, []int{1, 2}, func(int, mlp.Fit) error { return full }); !errors.Is(err, full) {
		t.Errorf("Each returned %v", err)
	}
}
