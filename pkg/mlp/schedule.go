package mlp

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gomlx/compute"

	"github.com/ersatz-lab/ersatz/pkg/backend"
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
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
	chosen, err := backend.Serial()
	if err != nil {
		return Training{}, err
	}
	var record Training
	if err := backend.Try(func() { record = s.run(chosen, sizes, train, validation) }); err != nil {
		return Training{}, err
	}
	if last := record.Loss[len(record.Loss)-1]; arith.NotFinite(last) {
		return Training{}, fmt.Errorf("training diverged: the loss is %v", last)
	}
	return record, nil
}

func (s Schedule) run(on compute.Backend, sizes layout, train, validation dataset.Runs) Training {
	random := newRandom(s.Seed)
	d := newAdamDescent(on, sizes, descent.Adam{Rate: s.Rate, Epsilon: 1e-7}, random)
	defer d.close()
	trainData, validationData := d.load(train), d.load(validation)
	var record Training
	for epoch, epochs := 1, s.Snapshots[len(s.Snapshots)-1]; epoch <= epochs; epoch++ {
		loss := 0.0
		for rows := range slices.Chunk(random.Perm(train.Len()), s.Batch) {
			loss += d.step(trainData, rows) * float64(len(rows)) / float64(train.Len())
		}
		record.Loss = append(record.Loss, loss)
		if validation.Len() > 0 {
			record.ValidationLoss = append(record.ValidationLoss, d.loss(validationData, arith.Span(0, validation.Len())))
		}
		if slices.Contains(s.Snapshots, epoch) {
			record.Snapshots = append(record.Snapshots, Snapshot{epoch, d.network()})
		}
		if s.Progress != nil {
			s.Progress(epoch, epochs)
		}
	}
	return record
}
