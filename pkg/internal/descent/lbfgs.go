package descent

import (
	"slices"

	. "github.com/gomlx/gomlx/core/graph"
)

// LBFGS is limited-memory BFGS with 10 pairs and a strong Wolfe line search. Its tests for
// stopping are those of SciPy's L-BFGS-B.
type LBFGS struct {
	MaxIterations int
	// GradientTolerance bounds the largest component of the gradient.
	GradientTolerance float64
	// DecreaseTolerance bounds an iteration's decrease over max(|value|, 1).
	DecreaseTolerance float64
}

// state is everything that L-BFGS carries from one evaluation to the next. A problem starts with
// its point in x and zeros elsewhere.
type state struct {
	x, gradient, direction *Node // [problems, size]
	value                  *Node
	points                 *Node // accepted so far, the starting point included
	stop                   *Node // an index into stops
	history                history
	search                 lineSearch
}

// The positions in state.fields of what the host reads.
const (
	fieldX = iota
	fieldValue
	fieldPoints
	fieldStop
)

// field is a tensor of the state, with its dimensions after the first.
type field struct {
	node **Node
	dims []int
}

func (s *state) fields(size int) []field {
	h, l := &s.history, &s.search
	vector, memory := []int{size}, []int{ring, size}
	return []field{
		fieldX: {&s.x, vector}, fieldValue: {&s.value, nil}, fieldPoints: {&s.points, nil}, fieldStop: {&s.stop, nil},
		{&s.gradient, vector}, {&s.direction, vector},
		{&h.s, memory}, {&h.y, memory}, {&h.inverseR, []int{ring, ring}}, {&h.curvature, []int{ring}}, {&h.gamma, nil}, {&h.next, nil},
		{&l.slope, nil}, {&l.step, nil}, {&l.trials, nil},
		{&l.best.step, nil}, {&l.best.change, nil}, {&l.best.slope, nil},
		{&l.bound.step, nil}, {&l.bound.change, nil}, {&l.bound.slope, nil},
	}
}

func stateOf(nodes []*Node) *state {
	s := &state{}
	for i, f := range s.fields(0) {
		*f.node = nodes[i]
	}
	return s
}

func (s *state) nodes() []*Node {
	var nodes []*Node
	for _, f := range s.fields(0) {
		nodes = append(nodes, *f.node)
	}
	return nodes
}

// step evaluates the objective once. Each problem then moves on or tries another step length.
func (o LBFGS) step(s *state, objective Objective) {
	x := Add(s.x, scale(s.direction, s.search.step))
	value, gradient := objective(x)
	trial := s.search.measure(s.value, value, dot(gradient, s.direction))
	accepted, failed := s.search.judge(trial)

	running, starting := IsZero(s.stop), IsZero(s.points)
	finite := IsFinite(Add(value, trial.slope))
	moved := And(running, Or(And(starting, finite), And(Not(starting), accepted)))
	failed = And(failed, Not(starting))
	s.points = Add(s.points, indicator(moved, value))
	x, gradient = Where(moved, x, s.x), Where(moved, gradient, s.gradient)

	valueScale := MaxScalar(Abs(s.value), 1)
	smallDecrease := And(Not(starting), LessOrEqual(Neg(trial.change), MulScalar(valueScale, o.DecreaseTolerance)))
	excess := ReduceSum(MaxScalar(AddScalar(Square(gradient), -o.GradientTolerance*o.GradientTolerance), 0), 1)
	s.end(And(moved, atLeast(s.points, float64(o.MaxIterations+1))), IterationLimit)
	s.end(And(moved, IsZero(excess)), SmallGradient)
	s.end(And(moved, smallDecrease), SmallDecrease)
	s.end(And(failed, s.history.empty()), Stalled)
	s.end(And(starting, Not(finite)), Diverged)

	const epsilon = 1.2e-7
	s.history.push(Sub(x, s.x), Sub(gradient, s.gradient), MulScalar(Abs(Mul(trial.step, s.search.slope)), epsilon))
	s.history.forget(failed)
	s.x, s.gradient, s.value = x, gradient, Where(Or(moved, starting), value, s.value)
	s.direction = s.history.direction(gradient)
	slope := dot(gradient, s.direction)
	// With no history the direction is the gradient's, and the first trial has length 1.
	firstStep := Where(s.history.empty(), Rsqrt(Neg(slope)), constant(value, 1))
	s.search.begin(Or(moved, failed), slope, firstStep)
}

// end stops the chosen problems, unless they have stopped already.
func (s *state) end(chosen *Node, reason Stop) {
	s.stop = replace(s.stop, And(chosen, IsZero(s.stop)), float64(slices.Index(stops, reason)))
}
