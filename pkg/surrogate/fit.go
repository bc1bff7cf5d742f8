// Package surrogate fits a model to the runs of a simulation with no settings, says how far to
// trust it, and keeps it in a file.
//
// A model has a part for each output column, or a single part for a field. A part scales its
// outputs, reduces a field to POD modes, and blends the learners that cross-validation favours.
package surrogate

import (
	"fmt"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/option"
	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
	"github.com/ersatz-lab/ersatz/pkg/mlp"
)

// The limits of Fit.
const (
	MinRuns   = 4
	MaxInputs = 200
	MaxValues = 200_000_000
)

// Fit returns a model of the runs. It takes one Options or none.
func Fit(runs dataset.Runs, options ...Options) (*Model, error) {
	o, err := option.Only(options)
	if err != nil {
		return nil, err
	}
	if runs, err = usable(runs); err != nil {
		return nil, err
	}
	if err := o.check(runs.Inputs.Cols, len(partColumns(runs.Outputs))); err != nil {
		return nil, err
	}
	m := newModel(runs, o)
	if o.Recipe == PMSEPaper {
		err = m.fitPaper(runs, o)
	} else {
		err = m.fitAuto(runs, o)
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

// usable sets aside the runs that are not finite, and checks the limits.
func usable(runs dataset.Runs) (dataset.Runs, error) {
	if runs.Inputs == nil || runs.Outputs == nil || runs.Inputs.Cols == 0 || runs.Outputs.Cols == 0 {
		return runs, fmt.Errorf("the runs need inputs and outputs")
	}
	if runs.Inputs.Cols > MaxInputs || len(runs.Outputs.Data) > MaxValues {
		return runs, fmt.Errorf("a fit takes at most %d inputs and %d output values, but there are %d and %d",
			MaxInputs, MaxValues, runs.Inputs.Cols, len(runs.Outputs.Data))
	}
	finite, err := dataset.Pair(runs.Inputs, runs.Outputs)
	if err != nil {
		return runs, err
	}
	finite.SetAside = slices.Concat(runs.SetAside, finite.SetAside)
	if finite.Len() < MinRuns {
		return runs, fmt.Errorf("a fit needs at least %d usable runs, but there are %d", MinRuns, finite.Len())
	}
	return finite, nil
}

// partColumns returns the first column of each part, whose others run up to the next part's first.
func partColumns(outputs *dataset.Table) []int {
	if outputs.IsField() {
		return []int{0}
	}
	return arith.Span(0, outputs.Cols)
}

// partOutputs returns the columns of one part.
func partOutputs(outputs *dataset.Table, part int) *dataset.Table {
	if outputs.IsField() {
		return outputs
	}
	return outputs.TakeColumns([]int{part})
}

func (m *Model) fitPaper(runs dataset.Runs, o Options) error {
	const paperEpochs = 240
	m.d.Used = arith.Span(0, runs.Inputs.Cols)
	outputs, err := newEncoding(runs.Outputs, Linear, 0)
	if err != nil {
		return err
	}
	inputs := newFeatures(runs.Inputs, nil, false)
	scaled := dataset.Runs{Inputs: inputs.of(runs.Inputs), Outputs: outputs.encode(runs.Outputs)}
	training, err := mlp.Schedule{Snapshots: []int{paperEpochs}, Seed: o.Seed, Progress: o.Progress}.Train(scaled, dataset.Runs{})
	if err != nil {
		return err
	}
	last := training.Snapshots[0]
	m.d.Parts = []*part{{Encoding: outputs, Members: []*member{{Learner: Network, Weight: 1, Features: inputs, Network: newNetwork(last.Network)}}}}
	return nil
}

func (m *Model) fitAuto(given dataset.Runs, o Options) error {
	runs, err := m.chooseInputs(given)
	if err != nil {
		return err
	}
	selections := make([]*selection, len(partColumns(runs.Outputs)))
	progress := &parallel.Progress{Report: o.Progress}
	for p := range selections {
		if selections[p], err = m.newSelection(runs, p, len(selections), progress); err != nil {
			return err
		}
	}
	m.d.Parts = make([]*part, len(selections))
	return parallel.Each(len(selections), func(p int) (err error) {
		m.d.Parts[p], err = selections[p].run()
		return err
	})
}
