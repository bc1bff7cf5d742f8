package mlp

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/ersatz-lab/ersatz/pkg/backend"
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/descent"
)

// Schedule trains the network of the PMSE paper on runs that are already standardised: batch norm,
// a ReLU layer, batch norm and a linear layer, by Adam on the MSE, with Keras's defaults. The zero
// value is the paper's schedule.
type Schedule struct {
	// Hidden is the number of neurons. The default is a hundredth of the outputs, and at least 1.
	Hidden int
	// Snapshots lists the epochs after which the network is kept, in rising order. Training ends
	// with the last. The default is 40, 80, ..., 240.
	Snapshots []int
	// Rate defaults to 1e-4.
	Rate float64
	// Batch is the number of runs per step. The default is 32.
	Batch int
	Seed  int
	// Progress, if set, is told of each finished epoch.
	Progress func(done, total int)
}

// Training is the record of a schedule.
type Training struct {
	Snapshots []Snapshot
	// Loss is the mean MSE over the batches of each epoch.
	Loss []float64
	// ValidationLoss is the MSE on the validation runs after each epoch, if there were any.
	ValidationLoss []float64
}

// Snapshot is the network after an epoch, with its batch norms folded into the weights.
type Snapshot struct {
	Epoch int
	Network
}

// Train follows the schedule. The validation runs may be empty; they never change the weights.
func (s Schedule) Train(train, validation dataset.Runs) (Training, error) {
	if s.Snapshots == nil {
		s.Snapshots = []int{40, 80, 120, 160, 200, 240}
	}
	s.Rate, s.Batch = cmp.Or(s.Rate, 1e-4), cmp.Or(s.Batch, 32)
	if len(s.Snapshots) == 0 || s.Snapshots[0] < 1 || !slices.IsSorted(s.Snapshots) || s.Batch < 1 || !(s.Rate > 0) {
		return Training{}, fmt.Errorf("a schedule needs rising epochs from 1 on and a positive rate and batch, but has %v, %g and %d", s.Snapshots, s.Rate, s.Batch)
	}
	if s.Hidden == 0 && train.Outputs != nil {
		s.Hidden = max(1, train.Outputs.Cols/100)
	}
	sizes, err := layoutFor(train, []int{s.Hidden})
	if err != nil {
		return Training{}, err
	}
	if validation.Len() > 0 {
		if other, err := layoutFor(validation, []int{s.Hidden}); err != nil || !slices.Equal(other, sizes) {
			return Training{}, fmt.Errorf("the validation runs need %d inputs and %d outputs, as the training runs have", sizes[0], sizes[2])
		}
	}
	chosen, err := backend.Get()
	if err != nil {
		return Training{}, err
	}
	var record Training
	if err := backend.Try(func() { record = s.run(chosen, sizes, train, validation) }); err != nil {
		return Training{}, err
	}
	if last := record.Loss[len(record.Loss)-1]; math.IsNaN(last) || math.IsInf(last, 0) {
		return Training{}, fmt.Errorf("training diverged: the loss is %v", last)
	}
	return record, nil
}

func (s Schedule) run(on compute.Backend, sizes layout, train, validation dataset.Runs) Training {
	random := newRandom(s.Seed)
	adam := descent.Adam{Rate: s.Rate, Epsilon: 1e-7}
	state := newNormedNetwork(sizes, random)
	for range 2 {
		for _, variable := range state[:trainable] {
			state = append(state, tensors.FromShape(variable.Shape()))
		}
	}
	step := MustNewExec(on, func(args []*Node) []*Node { return adamStep(adam, args) })
	defer step.Finalize()
	validate := MustNewExec(on, func(args []*Node) []*Node {
		return []*Node{meanSquare(Sub(normedForward(args[2:], args[0], false), args[1]))}
	})
	defer validate.Finalize()
	trainArgs, validationArgs := rowTensors(train), rowTensors(validation)

	var record Training
	epochs, steps := s.Snapshots[len(s.Snapshots)-1], 0
	for epoch := 1; epoch <= epochs; epoch++ {
		loss := 0.0
		for rows := range slices.Chunk(random.Perm(train.Len()), s.Batch) {
			steps++
			results := step.MustCall(slices.Concat(trainArgs, []any{rows, adam.RateAt(steps)}, descent.Donate(on, state))...)
			loss += float64(tensors.ToScalar[float32](results[0])) * float64(len(rows)) / float64(train.Len())
			state = results[1:]
		}
		record.Loss = append(record.Loss, loss)
		if validationArgs != nil {
			args := slices.Clone(validationArgs)
			for _, variable := range state[:variables] {
				args = append(args, variable)
			}
			record.ValidationLoss = append(record.ValidationLoss, float64(tensors.ToScalar[float32](validate.MustCall1(args...))))
		}
		if slices.Contains(s.Snapshots, epoch) {
			record.Snapshots = append(record.Snapshots, Snapshot{epoch, fold(sizes, state)})
		}
		if s.Progress != nil {
			s.Progress(epoch, epochs)
		}
	}
	return record
}

// adamStep takes all inputs and outputs, the batch's rows, the rate, the variables and Adam's two
// moments. It returns the loss and the new variables and moments.
func adamStep(adam descent.Adam, args []*Node) []*Node {
	rows, rate, state := InsertAxes(args[2], -1), args[3], slices.Clone(args[4:])
	loss := meanSquare(Sub(normedForward(state, Gather(args[0], rows), true), Gather(args[1], rows)))
	first, second := state[variables:], state[variables+trainable:]
	for i, gradient := range autodiff.Gradient(loss, state[:trainable]...) {
		state[i], first[i], second[i] = adam.Update(state[i], first[i], second[i], gradient, rate)
	}
	return append([]*Node{loss}, state...)
}

func meanSquare(x *Node) *Node { return ReduceAllMean(Square(x)) }

// rowTensors returns the inputs and outputs as tensors [runs, columns], or nil if there are no runs.
func rowTensors(runs dataset.Runs) []any {
	if runs.Len() == 0 {
		return nil
	}
	var both []any
	for _, table := range []*dataset.Table{runs.Inputs, runs.Outputs} {
		both = append(both, tensors.FromFlatDataAndDimensions(convert[float32](table.Data), table.Rows, table.Cols))
	}
	return both
}

func convert[To, From float32 | float64](values []From) []To {
	converted := make([]To, len(values))
	for i, v := range values {
		converted[i] = To(v)
	}
	return converted
}
