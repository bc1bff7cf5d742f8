package gp

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/dense"
)

// The first input spans three decades and acts through its logarithm; the third does nothing.
func runsOf(n int, seed uint64) dataset.Runs {
	random := rand.New(rand.NewPCG(seed, 0))
	runs := dataset.Runs{Inputs: dataset.New(n, 3), Outputs: dataset.New(n, 2)}
	for i := range n {
		u, v := 7*random.Float64(), 2*random.Float64()-1
		copy(runs.Inputs.Row(i), []float64{math.Exp(u), v, -1 - random.Float64()})
		copy(runs.Outputs.Row(i), []float64{math.Sin(u) + v*v, math.Cos(u) * v})
	}
	return runs
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	runs := runsOf(21, 1)
	axes := []Axis{NewAxis(runs.Inputs.Column(0), 8), NewAxis(runs.Inputs.Column(1), 8), NewAxis(runs.Inputs.Column(2), 8)}
	l := newLikelihood(axes, positions(axes, runs.Inputs), dense.Of(21, 2, runs.Outputs.Data).Transposed())
	kernel := Kernel{-0.5, 0.1, -1, 0, 1.2, -0.4, 0.1, -0.2, 0.3, 0.2, 0.1, -0.1, -1, -2, -3, -4}
	l.value(kernel)
	gradient, _ := l.derivatives()
	for i := range kernel {
		const h = 1e-5
		up, down := slices.Clone(kernel), slices.Clone(kernel)
		up[i], down[i] = up[i]+h, down[i]-h
		if want := (l.value(up) - l.value(down)) / (2 * h); !(math.Abs(gradient[i]-want) < 1e-6) {
			t.Errorf("parameter %d: got %g, want %g", i, gradient[i], want)
		}
	}
}

func TestFindsTheLogarithmAndKnowsItsError(t *testing.T) {
	p, err := Fit(runsOf(80, 1), Settings{Tuning: 80})
	if err != nil {
		t.Fatal(err)
	}
	if rates := p.Kernel.block(logRate); math.Abs(p.Kernel.Power(0)) > 0.05 || rates[2] > rates[0]-5 {
		t.Errorf("the kernel is %.2f", p.Kernel)
	}
	test, predicted := runsOf(200, 2), dense.New(200, 2)
	p.Predict(predicted, test.Inputs)
	uncertainty, err := p.Uncertainty(test.Inputs)
	if err != nil {
		t.Fatal(err)
	}
	var squares, expected float64
	for k, v := range predicted.Data {
		squares += math.Pow(v-test.Outputs.Data[k], 2)
	}
	for i := range 200 {
		expected += uncertainty.Row(i)[i]
	}
	if !(squares < 400*1e-6 && squares < 30*expected && expected < 30*squares) {
		t.Errorf("the squared errors sum to %g, and the process expects %g", squares, expected)
	}
}

// wavesOf has short waves along two of seven inputs, and noise of 0.1.
func wavesOf(n int, seed uint64) dataset.Runs {
	random := rand.New(rand.NewPCG(seed, 0))
	runs := dataset.Runs{Inputs: dataset.New(n, 7).Map(func(int, float64) float64 { return random.Float64() }), Outputs: dataset.New(n, 1)}
	for i := range n {
		x := runs.Inputs.Row(i)
		runs.Outputs.Data[i] = math.Sin(14*x[0])*math.Cos(9*x[1]) + x[2] + 0.1*random.NormFloat64()
	}
	return runs
}

func TestShortWavesAreNotTakenForNoise(t *testing.T) {
	test := wavesOf(400, 99)
	for seed := range uint64(10) {
		process, err := Fit(wavesOf(300, seed), Settings{Tuning: 300})
		if err != nil {
			t.Fatal(err)
		}
		predicted := dense.New(test.Len(), 1)
		process.Predict(predicted, test.Inputs)
		if rms := floats.Distance(predicted.Data, test.Outputs.Data, 2) / 20; rms > 0.2 {
			t.Errorf("seed %d: the error is %.2f, where the noise is 0.1 and the waves are 0.5", seed, rms)
		}
	}
}
