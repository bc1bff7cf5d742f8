package gp

import (
	"cmp"
	"math"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/dense"
)

// scouting is the number of runs on which every start is tried.
const scouting = 150

// Afford returns how many runs Fit can tune on, and how many it can use, in about so many seconds.
func Afford(seconds float64, inputs int) (tuning, runs int) {
	const fewest, mostTuning, mostRuns = 60, 1200, 4000
	step := func(n int) float64 { return float64(n*n) * (float64(n)/14 + 30 + 3*float64(inputs)) / 1e9 }
	cost := func(n int) float64 {
		if n <= scouting {
			return 90 * step(n)
		}
		return 90*step(scouting) + 15*step(n)
	}
	for tuning = fewest; tuning < mostTuning && cost(tuning+10) < seconds; {
		tuning += 10
	}
	return tuning, max(tuning, min(int(math.Cbrt(seconds*20e9)), mostRuns))
}

// tune returns the axes and the kernel: it follows the best start to all the tuning runs.
func tune(inputs *dataset.Table, outputs dense.Matrix, s Settings) (axes []Axis, kernel Kernel) {
	const steps = 15
	on := func(axes []Axis, runs int) *likelihood {
		runs = min(runs, inputs.Rows)
		return newLikelihood(axes, positions(axes, inputs).View(0, len(axes), 0, runs), outputs.View(0, outputs.Rows, 0, runs))
	}
	if s.Start != nil && s.Start.reaches(inputs) {
		axes, kernel = s.Start.Axes, s.Start.Kernel
	} else {
		s.Tuning = cmp.Or(s.Tuning, scouting)
		axes, kernel = scout(inputs, s, func(axes []Axis) *likelihood { return on(axes, min(scouting, s.Tuning)) })
	}
	if min(s.Tuning, inputs.Rows) > scouting {
		kernel, _ = descend(on(axes, s.Tuning), newPrior(axes, s.Powers), kernel, steps)
	}
	return axes, kernel
}

// reaches reports whether every input lies where the axes are logarithms.
func (p *Process) reaches(inputs *dataset.Table) bool {
	for k, x := range inputs.Data {
		if a := p.Axes[k%inputs.Cols]; a.Sign*x+a.Shift < a.Floor {
			return false
		}
	}
	return true
}

// scout tries several starts on a few runs.
func scout(inputs *dataset.Table, s Settings, on func([]Axis) *likelihood) ([]Axis, Kernel) {
	const scoutingSteps = 40
	var usual, exact []Axis
	for j := range inputs.Cols {
		// An exact logarithm finds power laws, but one that reaches too far blows up at the edge.
		near, far := 8.0, 500.0
		if s.Powers != nil && s.Powers[j] == 0 {
			near, far = math.Inf(1), math.Inf(1)
		} else if s.Logarithms {
			near = far
		}
		usual, exact = append(usual, NewAxis(inputs.Column(j), near)), append(exact, NewAxis(inputs.Column(j), far))
	}
	few, belief := on(usual), newPrior(usual, s.Powers)
	plain, best, saved := belief.plain()
	if slices.ContainsFunc(few.shares, math.IsNaN) {
		return usual, best // The outputs are constant.
	}
	best, least := descend(few, plain, best, scoutingSteps)
	least -= float64(saved) // Akaike's criterion: each further parameter must raise the log likelihood by 1.
	axes := usual
	try := func(l *likelihood, belief prior, start Kernel) {
		if kernel, value := descend(l, belief, start, scoutingSteps); value < least {
			axes, best, least = l.axes, kernel, value
		}
	}
	try(few, belief, belief.smoothStart())
	try(few, belief, belief.roughStart())
	if !slices.Equal(exact, usual) {
		belief := newPrior(exact, s.Powers)
		try(on(exact), belief, belief.smoothStart())
	}
	return axes, best
}
