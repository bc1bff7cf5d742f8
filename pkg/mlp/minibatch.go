package mlp

import (
	"math"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/descent"
)

// scikit-learn's settings for Adam and SGD.
const (
	minibatchRuns = 200
	minibatchRate = 1e-3
	patience      = 10
)

var minibatchAdam = descent.Adam{Rate: minibatchRate, Epsilon: 1e-8}

// compileMinibatch returns the graph of one step. It takes a tile and the rate, then the
// weights and two moments, and returns the loss and the last three.
func (j *job) compileMinibatch() *Exec {
	return MustNewExec(j.backend, func(args []*Node) []*Node {
		batch, args := args[:tileParts], args[tileParts:]
		rate, weights, first, second := args[0], args[1], args[2], args[3]
		loss, gradient := j.plan.padded.loss(batch, batch[0].Shape().Dim(1), j.Penalty)(weights)
		if j.Optimiser == Adam {
			weights, first, second = minibatchAdam.Update(weights, first, second, gradient, rate)
		} else {
			weights, first = descent.Nesterov(weights, first, gradient, rate)
		}
		return []*Node{loss, weights, first, second}
	})
}

// learner follows the loss of one seed over the epochs.
type learner struct {
	position  int
	best      float64
	stagnated int
	finished  bool
}

// runMinibatches trains one group of seeds after another.
func (j *job) runMinibatches(step *Exec) {
	size := j.plan.padded.weights()
	for {
		starts := make([]float32, j.plan.slots*size)
		var learners []learner
		for start := range slices.Chunk(starts, size) {
			if i, ok := j.next(start); ok {
				learners = append(learners, learner{position: i, best: math.Inf(1)})
			}
		}
		if learners == nil {
			return
		}
		j.runEpochs(step, learners, starts)
	}
}

// runEpochs shows every seed the runs in the same order, so seeds differ in their start alone.
func (j *job) runEpochs(step *Exec, learners []learner, starts []float32) {
	slots, size := j.plan.slots, j.plan.padded.weights()
	zeros := func() *tensors.Tensor { return tensors.FromScalarAndDimensions(float32(0), slots, size) }
	state := []*tensors.Tensor{tensors.FromFlatDataAndDimensions(starts, slots, size), zeros(), zeros()}
	shuffler := newRandom(0)
	for epoch, steps, running := 1, 0, len(learners); running > 0; epoch++ {
		losses := make([]float64, slots)
		for rows := range slices.Chunk(shuffler.Perm(j.runs.Len()), minibatchRuns) {
			steps++
			rate := float32(minibatchRate)
			if j.Optimiser == Adam {
				rate = minibatchAdam.RateAt(steps)
			}
			batch := tile(j.backend, j.runs, rows, len(rows))
			results := step.MustCall(append([]any{batch[0], batch[1], batch[2], rate}, descent.Donate(j.backend, state)...)...)
			for _, part := range batch {
				part.MustFinalizeAll()
			}
			state = results[1:]
			for slot, loss := range tensors.MustCopyFlatData[float32](results[0]) {
				losses[slot] += float64(loss) * float64(len(rows)) / float64(j.runs.Len())
			}
		}
		for slot := range learners {
			if stop := j.judge(&learners[slot], losses[slot], epoch); stop != "" {
				running--
				weights := tensors.MustCopyFlatData[float32](state[0])[slot*size:][:size]
				j.done(learners[slot].position, descent.Result{X: weights, Value: losses[slot], Iterations: epoch, Stop: stop})
			}
		}
	}
}

// judge returns why a learner stops at this epoch, or "" if it does not.
func (j *job) judge(l *learner, loss float64, epoch int) (stop Stop) {
	if l.stagnated++; loss <= l.best-j.Tolerance {
		l.stagnated = 0
	}
	l.best = min(l.best, loss)
	switch {
	case l.finished:
		return ""
	case arith.NotFinite(loss):
		stop = Diverged
	case l.stagnated > patience:
		stop = SmallDecrease
	case epoch == j.Iterations:
		stop = IterationLimit
	}
	l.finished = stop != ""
	return stop
}
