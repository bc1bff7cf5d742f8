package mlp

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gomlx/compute"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/ersatz-lab/ersatz/pkg/backend"
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/descent"
	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
)

// Optimiser names a way to minimise the loss.
type Optimiser string

// The optimisers, set as scikit-learn's MLPRegressor sets them.
const (
	// LBFGS has 10 pairs and a Wolfe line search, and takes all the runs at each step.
	LBFGS Optimiser = "lbfgs"
	// Adam takes batches of 200 runs at the rate 0.001.
	Adam Optimiser = "adam"
	// SGD takes batches of 200 runs at the rate 0.001, with Nesterov's momentum of 0.9.
	SGD Optimiser = "sgd"
)

// Stop says why training ended.
type Stop = descent.Stop

// The reasons to stop.
const (
	SmallGradient  = descent.SmallGradient
	SmallDecrease  = descent.SmallDecrease
	IterationLimit = descent.IterationLimit
	// Stalled means that no step lowered the loss, not even along the gradient.
	Stalled = descent.Stalled
	// Diverged means that the loss is not finite. The network is of no use.
	Diverged = descent.Diverged
)

// Trainer fits ReLU networks from many seeds at once, in float32, to runs that are already scaled.
// It minimises MSE/2 + Penalty |W|²/(2N) from weights and biases uniform in ±sqrt(6/(fan in + fan out)).
// The zero value is scikit-learn's MLPRegressor with the solver lbfgs.
type Trainer struct {
	// Hidden counts the neurons of each hidden layer. The default is one layer of 100.
	Hidden []int
	// Optimiser defaults to LBFGS.
	Optimiser Optimiser
	// Iterations limits the steps of L-BFGS, or the epochs of the others. The default is 200.
	Iterations int
	// Penalty defaults to 1e-4.
	Penalty float64
	// Tolerance ends L-BFGS when no component of the gradient is larger, and the others when the loss
	// has not fallen by as much for more than 10 epochs. The default is 1e-4.
	Tolerance float64
	// Memory limits the bytes that training uses. The default is DefaultMemory.
	Memory int64
}

// Fit is a trained network.
type Fit struct {
	Network
	Seed       int
	Loss       float64
	Iterations int
	Stop       Stop
}

// Train returns a fit for each seed.
func (t Trainer) Train(runs dataset.Runs, seeds ...int) ([]Fit, error) {
	fits := make([]Fit, len(seeds))
	err := t.Each(runs, seeds, func(i int, fit Fit) error {
		fits[i] = fit
		return nil
	})
	return fits, err
}

// Each trains a network for each seed and hands it to use, with the seed's position, as soon as it
// is ready. It may call use from several goroutines, and stops at its first error.
func (t Trainer) Each(runs dataset.Runs, seeds []int, use func(i int, fit Fit) error) error {
	job, err := t.newJob(runs, seeds, use)
	if err != nil || len(seeds) == 0 {
		return err
	}
	var work func()
	switch job.Optimiser {
	case LBFGS:
		var batch *descent.Batch
		if err := backend.Try(func() { batch = job.compileLBFGS() }); err != nil {
			return err
		}
		defer batch.Close()
		work = func() { batch.Run(job.next, job.done) }
	case Adam, SGD:
		step := job.compileMinibatch()
		defer step.Finalize()
		work = func() { job.runMinibatches(step) }
	default:
		return fmt.Errorf("unknown optimiser %q: use %s, %s or %s", job.Optimiser, LBFGS, Adam, SGD)
	}
	return cmp.Or(parallel.Each(job.plan.workers, func(int) error { return backend.Try(work) }), job.err)
}

// job is one call of Each.
type job struct {
	Trainer
	backend compute.Backend
	runs    dataset.Runs
	sizes   layout
	plan    plan
	seeds   []int
	use     func(int, Fit) error

	started atomic.Int64
	failure sync.Once
	err     error
}

func (t Trainer) newJob(runs dataset.Runs, seeds []int, use func(int, Fit) error) (*job, error) {
	if t.Hidden == nil {
		t.Hidden = []int{100}
	}
	t.Optimiser = cmp.Or(t.Optimiser, LBFGS)
	t.Iterations = cmp.Or(t.Iterations, 200)
	t.Penalty = cmp.Or(t.Penalty, 1e-4)
	t.Tolerance = cmp.Or(t.Tolerance, 1e-4)
	if t.Iterations < 0 || !(t.Penalty > 0) || !(t.Tolerance > 0) {
		return nil, fmt.Errorf("iterations, penalty and tolerance must be positive, but are %d, %g and %g", t.Iterations, t.Penalty, t.Tolerance)
	}
	j := &job{Trainer: t, runs: runs, seeds: seeds, use: use}
	var err error
	if j.sizes, err = layoutFor(runs, t.Hidden); err != nil {
		return nil, err
	}
	if j.plan, err = newPlan(j.sizes, runs.Len(), len(seeds), t.Memory); err != nil {
		return nil, err
	}
	j.backend, err = backend.Serial()
	return j, err
}

func (j *job) compileLBFGS() *descent.Batch {
	var tiles []*tensors.Tensor
	for rows := range slices.Chunk(arith.Span(0, j.runs.Len()), j.plan.tile) {
		tiles = append(tiles, tile(j.backend, j.runs, rows, arith.RoundUp(len(rows), kernelColumns))...)
	}
	const decreaseTolerance = 2.220446049250313e-9
	optimiser := descent.LBFGS{MaxIterations: j.Iterations, GradientTolerance: j.Tolerance, DecreaseTolerance: decreaseTolerance}
	return optimiser.Batch(j.backend, j.plan.slots, j.plan.padded.weights(), tiles, func(tiles []*Node) descent.Objective {
		return j.plan.padded.loss(tiles, j.runs.Len(), j.Penalty)
	})
}

// next writes the initial weights of the next seed.
func (j *job) next(start []float32) (i int, ok bool) {
	if i = int(j.started.Add(1)) - 1; i >= len(j.seeds) {
		return 0, false
	}
	resize(j.plan.padded, start, j.sizes, j.sizes.glorot(newRandom(j.seeds[i])))
	return i, true
}

func (j *job) done(i int, result descent.Result) {
	network := Network{Sizes: slices.Clone(j.sizes), Weights: make([]float64, j.sizes.weights())}
	resize(j.sizes, network.Weights, j.plan.padded, result.X)
	if err := j.use(i, Fit{network, j.seeds[i], result.Value, result.Iterations, result.Stop}); err != nil {
		j.failure.Do(func() { j.err = err })
		j.started.Store(int64(len(j.seeds)))
	}
}

func newRandom(seed int) *rand.Rand {
	const stream = 0x6d6c70
	return rand.New(rand.NewPCG(uint64(seed), stream))
}
