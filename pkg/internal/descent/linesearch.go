package descent

import . "github.com/gomlx/gomlx/core/graph"

// The constants of the strong Wolfe conditions and the limit on trials are those of L-BFGS-B.
const (
	sufficientDecrease = 1e-3
	sufficientFlatness = 0.9
	maxTrials          = 20
	// patientTrials is when a decrease alone will do: at a ReLU's kink the slope never flattens.
	patientTrials = 6
	expansion     = 5
	// valueNoise is the relative change of a float32 value that may be mere rounding.
	valueNoise = 1e-6
)

// probe is what is known at one step length along the search direction.
type probe struct {
	step, change, slope *Node
}

func choose(condition *Node, a, b probe) probe {
	return probe{Where(condition, a.step, b.step), Where(condition, a.change, b.change), Where(condition, a.slope, b.slope)}
}

// lineSearch brackets a step that meets the strong Wolfe conditions, one trial at a time
// (Nocedal and Wright, algorithms 3.5 and 3.6).
type lineSearch struct {
	slope  *Node // at step 0
	step   *Node // the next trial
	trials *Node
	// A minimum lies between best and bound. bound.step is negative until one is bracketed.
	best, bound probe
}

// measure describes the trial. Where rounding hides the change of value, the slopes give it.
func (l *lineSearch) measure(oldValue, value, slope *Node) probe {
	change := Sub(value, oldValue)
	hidden := LessOrEqual(Abs(change), MulScalar(Abs(oldValue), valueNoise))
	return probe{l.step, Where(hidden, Mul(MulScalar(l.step, 0.5), Add(l.slope, slope)), change), slope}
}

// judge says whether the trial is accepted or the search has failed, and else picks the next trial.
func (l *lineSearch) judge(trial probe) (accepted, failed *Node) {
	l.trials = OnePlus(l.trials)
	decreased := And(IsFinite(Add(trial.change, trial.slope)),
		LessThan(trial.change, MulScalar(Mul(trial.step, l.slope), sufficientDecrease)))
	improved := And(decreased, LessThan(trial.change, l.best.change))
	flat := LessOrEqual(Abs(trial.slope), MulScalar(l.slope, -sufficientFlatness))
	downhill := below(l.slope, 0)
	accepted = And(downhill, Or(And(improved, flat), And(decreased, atLeast(l.trials, patientTrials))))
	failed = And(Not(accepted), Or(Not(downhill), atLeast(l.trials, maxTrials)))

	ahead := replace(Sub(l.bound.step, l.best.step), below(l.bound.step, 0), 1)
	passed := atLeast(Mul(trial.slope, ahead), 0)
	l.bound = choose(improved, choose(passed, l.best, l.bound), trial)
	l.best = choose(improved, trial, l.best)
	l.step = Where(below(l.bound.step, 0), MulScalar(l.step, expansion), cubicMinimum(l.best, l.bound))
	return accepted, failed
}

// cubicMinimum interpolates between two probes, keeping away from both.
func cubicMinimum(from, to probe) *Node {
	width := Sub(to.step, from.step)
	a, b := Mul(from.slope, width), Mul(to.slope, width)
	cubic := Sub(Add(a, b), MulScalar(Sub(to.change, from.change), 2))
	square := MulScalar(Sub(Sub(b, a), MulScalar(cubic, 3)), 0.5)
	fraction := Div(Neg(a), Add(square, Sqrt(Sub(Square(square), MulScalar(Mul(a, cubic), 3)))))
	fraction = Where(IsFinite(fraction), ClipScalar(fraction, 0.01, 0.9), constant(a, 0.1))
	return Add(from.step, Mul(fraction, width))
}

// begin starts a new search for the chosen problems.
func (l *lineSearch) begin(chosen, slope, step *Node) {
	zero := constant(step, 0)
	l.slope = slope
	l.step = Where(chosen, step, l.step)
	l.trials = replace(l.trials, chosen, 0)
	l.best = choose(chosen, probe{zero, zero, slope}, l.best)
	l.bound.step = replace(l.bound.step, chosen, -1)
}
