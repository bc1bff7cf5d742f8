package descent

import (
	"math"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/optimize/functions"

	"github.com/ersatz-lab/ersatz/pkg/backend"
)

func minimise(t *testing.T, name string, optimiser LBFGS, slots int, f func(x *Node) *Node, starts ...[]float32) []Result {
	on, err := backend.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	batch := optimiser.Batch(on, slots, len(starts[0]), nil, func([]*Node) Objective {
		return func(x *Node) (value, gradient *Node) {
			value = f(x)
			return value, autodiff.Gradient(ReduceAllSum(value), x)[0]
		}
	})
	defer batch.Close()
	results, started := make([]Result, len(starts)), 0
	batch.Run(func(start []float32) (int, bool) {
		if started == len(starts) {
			return 0, false
		}
		copy(start, starts[started])
		started++
		return started - 1, true
	}, func(i int, result Result) { results[i] = result })
	return results
}

func rosenbrock(x *Node) *Node {
	size := x.Shape().Dim(1)
	head, tail := SliceAxis(x, 1, AxisRange(0, size-1)), SliceAxis(x, 1, AxisRange(1, size))
	return ReduceSum(Add(Square(OneMinus(head)), MulScalar(Square(Sub(tail, Square(head))), 100)), 1)
}

func beale(x *Node) *Node {
	a, b := ReduceSum(SliceAxis(x, 1, AxisElem(0)), 1), ReduceSum(SliceAxis(x, 1, AxisElem(1)), 1)
	sum, power := ZerosLike(a), b
	for _, y := range []float64{1.5, 2.25, 2.625} {
		sum, power = Add(sum, Square(AddScalar(Mul(a, AddScalar(power, -1)), y))), Mul(power, b)
	}
	return sum
}

func widen(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, v := range values {
		wide[i] = float64(v)
	}
	return wide
}

func TestAgreesWithGonum(t *testing.T) {
	chained := optimize.Problem{Func: functions.ExtendedRosenbrock{}.Func, Grad: functions.ExtendedRosenbrock{}.Grad}
	for _, c := range []struct {
		graph   func(*Node) *Node
		problem optimize.Problem
		start   []float32
	}{
		{rosenbrock, chained, []float32{-1.2, 1}},
		{rosenbrock, chained, slices.Repeat([]float32{0.2, 0.5}, 10)},
		{beale, optimize.Problem{Func: functions.Beale{}.Func, Grad: functions.Beale{}.Grad}, []float32{1, 1}},
	} {
		want, err := optimize.Minimize(c.problem, widen(c.start), &optimize.Settings{GradientThreshold: 1e-3}, &optimize.LBFGS{Store: pairs})
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range backend.Available() {
			got := minimise(t, name, LBFGS{MaxIterations: 500, GradientTolerance: 1e-3}, 1, c.graph, c.start)[0]
			if got.Stop != SmallGradient || !floats.EqualApprox(widen(got.X), want.X, 5e-3) || got.Iterations > 5+want.MajorIterations*3/2 {
				t.Errorf("%s: got %+v; gonum reaches %v in %d iterations", name, got, want.X, want.MajorIterations)
			}
		}
	}
}

func TestADivergingProblemLeavesTheOthersAlone(t *testing.T) {
	optimiser := LBFGS{MaxIterations: 20, GradientTolerance: 1e-9}
	sound, overflowing := []float32{-1.2, 1}, []float32{1e30, 0}
	for _, name := range backend.Available() {
		want := minimise(t, name, optimiser, 2, rosenbrock, sound)[0]
		got := minimise(t, name, optimiser, 2, rosenbrock, overflowing, sound, []float32{float32(math.NaN()), 0}, sound, []float32{1, 1})
		if got[0].Stop != Diverged || got[2].Stop != Diverged || got[4].Stop != SmallGradient || got[4].Iterations != 0 {
			t.Errorf("%s: got %+v", name, got)
		}
		for _, result := range []Result{got[1], got[3]} {
			if !slices.Equal(result.X, want.X) || result.Stop != IterationLimit || result.Iterations != 20 {
				t.Errorf("%s: got %+v in company and %+v alone", name, result, want)
			}
		}
	}
}

// x - log x is NaN below 0, where long trial steps land.
func TestRetreatsFromWhereTheObjectiveIsNaN(t *testing.T) {
	f := func(x *Node) *Node { return ReduceSum(Sub(x, Log(x)), 1) }
	got := minimise(t, "go", LBFGS{MaxIterations: 100, GradientTolerance: 1e-4}, 1, f, []float32{40, 0.01})[0]
	if !floats.EqualApprox(widen(got.X), []float64{1, 1}, 1e-3) {
		t.Errorf("got %+v", got)
	}
}

func TestStallsWhereEveryStepIsWorse(t *testing.T) {
	pit := func(x *Node) *Node { return ReduceSum(Add(x, MulScalar(StopGradient(Abs(Sign(x))), 1000)), 1) }
	if got := minimise(t, "go", LBFGS{MaxIterations: 100}, 1, pit, []float32{0, 0})[0]; got.Stop != Stalled || got.Value != 0 {
		t.Errorf("got %+v", got)
	}
}
