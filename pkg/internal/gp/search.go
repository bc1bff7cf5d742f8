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

// tuningSteps bounds a descent on more than the scouting runs.
const tuningSteps = 15

// tuner chooses the axes and the kernel for some runs.
type tuner struct {
	Settings
	inputs  *dataset.Table
	outputs dense.Matrix
}

// on returns the likelihood of the first runs, at most those that may tune.
func (t tuner) on(axes []Axis, runs int) *likelihood {
	runs = min(runs, t.Tuning, t.inputs.Rows)
	return newLikelihood(axes, positions(axes, t.inputs).View(0, len(axes), 0, runs), t.outputs.View(0, t.outputs.Rows, 0, runs))
}

func (t tuner) tune() ([]Axis, Kernel) {
	if t.Start != nil && t.Start.reaches(t.inputs) {
		return t.follow(t.Start.Axes, t.Start.Kernel)
	}
	t.Tuning = cmp.Or(t.Tuning, scouting)
	axes, kernel := t.follow(t.scout())
	if rival := t.challenge(axes, kernel); rival != nil {
		return t.follow(rival.Axes, rival.Kernel)
	}
	return axes, kernel
}

// follow takes a kernel on to all the tuning runs.
func (t tuner) follow(axes []Axis, kernel Kernel) ([]Axis, Kernel) {
	if min(t.Tuning, t.inputs.Rows) > scouting {
		kernel, _ = descend(t.on(axes, t.Tuning), newPrior(axes, t.Powers), kernel, tuningSteps)
	}
	return axes, kernel
}

// challenge returns a process with a clearly likelier kernel, or nil. The search may have taken short waves for noise.
func (t tuner) challenge(axes []Axis, kernel Kernel) (best *Process) {
	const judging = 3 * scouting
	judge := t.on(axes, judging)
	value, rivals := judge.value(kernel), slices.Clone(t.Rivals)
	if judge.explainsLittle(value) {
		belief, start, _ := newPrior(axes, t.Powers).plain()
		short, _ := descend(t.on(axes, 2*scouting), belief, start.shortened(), tuningSteps)
		rivals = append(rivals, &Process{Axes: axes, Kernel: short})
	}
	bar := value - float64(len(kernel))
	for _, rival := range rivals {
		if value := t.on(rival.Axes, judging).value(rival.Kernel); value < bar && rival.reaches(t.inputs) {
			best, bar = rival, value
		}
	}
	return best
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
func (t tuner) scout() ([]Axis, Kernel) {
	const scoutingSteps = 40
	var usual, exact []Axis
	for j := range t.inputs.Cols {
		// An exact logarithm finds power laws, but one that reaches too far blows up at the edge.
		near, far := UsualReach, 500.0
		if t.Powers != nil && t.Powers[j] == 0 {
			near, far = math.Inf(1), math.Inf(1)
		} else if t.Logarithms {
			near = far
		}
		usual, exact = append(usual, NewAxis(t.inputs.Column(j), near)), append(exact, NewAxis(t.inputs.Column(j), far))
	}
	few, belief := t.on(usual, scouting), newPrior(usual, t.Powers)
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
		belief := newPrior(exact, t.Powers)
		try(t.on(exact, scouting), belief, belief.smoothStart())
	}
	return axes, best
}
