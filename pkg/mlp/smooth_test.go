package mlp_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/mlp"
)

func TestSmoothRecoversItsTeacher(t *testing.T) {
	teacher := mlp.Network{Sizes: []int{2, 2, 2}, Activation: mlp.SiLU, Weights: []float64{1, -2, 0.5, -1, 3, 0.25, 2, -3, 7, 1, 1, 0}}
	runs := func(seed uint64) dataset.Runs {
		inputs := wave(80, 1, seed).Inputs
		return dataset.Runs{Inputs: inputs, Outputs: must(teacher.Predict(inputs))}
	}
	if got := mse(must(mlp.Smooth{Hidden: 5}.Train(runs(1))), runs(2)); !(got < 1e-9) {
		t.Errorf("the test MSE is %g", got)
	}
}

func TestAverageAndUnscaled(t *testing.T) {
	runs := wave(40, 2, 1)
	a, b := must(mlp.Smooth{Hidden: 3, Iterations: 2}.Train(runs)), must(mlp.Smooth{Hidden: 5, Iterations: 2}.Train(runs))
	scaler := dataset.Scaler{Offset: []float64{5, -1}, Scale: []float64{2, math.Pi}}
	mean := must(a.Predict(runs.Inputs))
	floats.Add(mean.Data, must(b.Predict(runs.Inputs)).Data)
	floats.Scale(0.5, mean.Data)
	got := must(must(mlp.Average(a, b)).Unscaled(scaler).Predict(runs.Inputs))
	if want := scaler.Invert(mean); !floats.EqualApprox(got.Data, want.Data, 1e-10) {
		t.Errorf("got %v, want %v", got.Data, want.Data)
	}
	if _, err := a.Unscaled(dataset.Scaler{}).Predict(runs.Inputs); err == nil {
		t.Error("a scaler of other outputs was accepted")
	}
	b.Activation = mlp.ReLU
	if _, err := mlp.Average(a, b); err == nil {
		t.Error("networks of two activations were averaged")
	}
}
