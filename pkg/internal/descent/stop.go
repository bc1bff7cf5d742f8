// Package descent minimises many functions at once in GoMLX graphs. The first axis of every
// tensor counts the problems, and no value crosses that axis, so one problem cannot disturb another.
package descent

import . "github.com/gomlx/gomlx/core/graph"

// Objective builds the values [problems] and gradients [problems, size] at the points x.
type Objective func(x *Node) (value, gradient *Node)

// Stop says why a minimisation ended.
type Stop string

// The reasons to stop.
const (
	SmallGradient  Stop = "small-gradient"
	SmallDecrease  Stop = "small-decrease"
	IterationLimit Stop = "iteration-limit"
	Stalled        Stop = "stalled"
	Diverged       Stop = "diverged"
)

// stops gives each reason its number in the graph. A running problem has 0.
var stops = []Stop{1: SmallGradient, SmallDecrease, IterationLimit, Stalled, Diverged}

// Result is the end of one minimisation.
type Result struct {
	X          []float32
	Value      float64
	Iterations int
	Stop       Stop
}
