package surrogate

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/option"
	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
	"github.com/ersatz-lab/ersatz/pkg/metric"
)

// Region names some output columns.
type Region struct {
	Name    string
	Columns []int
}

// DiagnoseOptions says where to look. The zero value gives the overall verdict alone.
type DiagnoseOptions struct {
	Regions []Region
	// Progress, if set, is told how much of the work is done.
	Progress func(done, total int)
}

// Diagnosis splits a model's error by its cause, as the cable paper does, at every output column.
// The four lists hold mean squares in physical units.
type Diagnosis struct {
	// Total is the error on held-out runs: the PMSE.
	Total []float64
	// Truncation is the part that the reduced basis cannot express. It is 0 without a basis.
	Truncation []float64
	// Bias is what the learner misses even on the runs that it was fitted to, for lack of freedom.
	Bias []float64
	// Variance is the rest, which comes from having seen few runs.
	Variance []float64
	// Verdicts has the one for all the outputs, then one per region.
	Verdicts Verdicts
}

// The training sets of a learning curve are these shares of a fold's.
var curveShares = []float64{0.35, 0.6, 1}

const (
	diagnosisFolds   = 5
	minDiagnosisRuns = 15
)

// refit is the model's choices fitted again to some runs, and measured.
type refit struct {
	size int
	// held is the error on the fold's held-out runs. Only the largest fit of a fold has the others:
	// the error on its own runs, and what the basis loses of its own and of the held-out ones.
	held, own, ownLost, heldLost *metric.Errors
	// squares has each held-out run's squared error in each region.
	squares [][]float64
}

// Diagnose refits the model's choices to parts of the runs, which should be those it was fitted to,
// and says whether more runs or a bigger model would lower its error. It takes one DiagnoseOptions or none.
func (m *Model) Diagnose(given dataset.Runs, options ...DiagnoseOptions) (*Diagnosis, error) {
	o, err := option.Only(options)
	if err != nil {
		return nil, err
	}
	runs, err := m.adopt(given)
	if err != nil {
		return nil, err
	}
	if runs.distinct() < minDiagnosisRuns {
		return nil, fmt.Errorf("a diagnosis needs at least %d different runs, but there are %d", minDiagnosisRuns, runs.distinct())
	}
	regions := append([]Region{{"overall", arith.Span(0, runs.Outputs.Cols)}}, o.Regions...)
	for _, region := range regions {
		if err := checkColumns(region.Columns, runs.Outputs.Cols); err != nil {
			return nil, fmt.Errorf("region %q: %w", region.Name, err)
		}
	}
	for index, p := range m.d.Parts {
		label := func(j int) string { return runs.Outputs.Label(index + j) }
		if err := checkScaling(partOutputs(runs.Outputs, index), p.Encoding.Scaling, label); err != nil {
			return nil, err
		}
	}

	j := newJudge(runs.Outputs, regions)
	f := newFolds(runs)
	f.parts, f.count = diagnosisFolds, min(diagnosisFolds, f.count)
	refits := make([]refit, f.count*len(curveShares))
	progress := &parallel.Progress{Report: o.Progress, Total: len(refits)}
	err = parallel.Each(len(refits), func(i int) (err error) {
		defer progress.Step()
		k, share := i%f.count, curveShares[i/f.count]
		train := f.training(runs.Runs, k)
		held := dataset.Runs{Inputs: f.held(runs.Inputs, k), Outputs: f.held(runs.Outputs, k)}
		refits[i], err = m.refit(head(train, int(share*float64(train.Len()))), held, j, share == 1)
		return err
	})
	if err != nil {
		return nil, err
	}
	return j.diagnose(slices.Collect(slices.Chunk(refits, f.count))), nil
}

// adopt brings runs into the form that the model's parts were fitted to.
func (m *Model) adopt(runs dataset.Runs) (prepared, error) {
	runs, err := usable(runs)
	if err != nil {
		return prepared{}, err
	}
	if runs.Inputs, err = m.match(runs.Inputs); err != nil {
		return prepared{}, err
	}
	if m.d.Parts[0].Trials == nil {
		return prepared{}, fmt.Errorf("this needs a model of the recipe %s", Auto)
	}
	if runs.Outputs, err = runs.Outputs.Match(m.outputs(), m.d.OutputNames); err != nil {
		return prepared{}, fmt.Errorf("the outputs differ from the model's: %w", err)
	}
	return m.prepare(runs)
}

func checkColumns(columns []int, of int) error {
	if len(columns) == 0 || slices.Min(columns) < 0 || slices.Max(columns) >= of {
		return fmt.Errorf("expected at least one column, each from 0 to %d", of-1)
	}
	return nil
}

func (m *Model) refit(train, held dataset.Runs, j judge, largest bool) (refit, error) {
	_, work := efforts(train, len(m.d.Parts), 1, 1)
	work = effort{work.process / 3, work.ensemble / 3, 2}
	again := &Model{m.d}
	again.d.Parts = nil
	for index, p := range m.d.Parts {
		encoded, members, err := m.train(p, dataset.Runs{Inputs: train.Inputs, Outputs: partOutputs(train.Outputs, index)}, work, hints{})
		if err != nil {
			return refit{}, err
		}
		again.d.Parts = append(again.d.Parts, &part{Encoding: encoded, Members: members})
	}
	r := refit{size: train.Len()}
	predicted, err := again.evaluate(held.Inputs)
	if err != nil {
		return r, err
	}
	if r.squares = j.squares(held.Outputs, predicted); !largest {
		return r, nil
	}
	own := head(train, 2000)
	fitted, err := again.closestFit(own)
	if err != nil {
		return r, err
	}
	projected := func(outputs *dataset.Table) *dataset.Table {
		if e := again.d.Parts[0].Encoding; e.Modes > 0 {
			return e.decoded(matrix(e.encode(outputs)))
		}
		return outputs
	}
	for result, pair := range map[**metric.Errors][2]*dataset.Table{
		&r.held: {held.Outputs, predicted}, &r.heldLost: {held.Outputs, projected(held.Outputs)},
		&r.own: {projected(own.Outputs), fitted}, &r.ownLost: {own.Outputs, projected(own.Outputs)},
	} {
		if *result, err = metric.Measure(pair[0], pair[1]); err != nil {
			return r, err
		}
	}
	return r, nil
}

// closestFit returns how near the model can come to its own runs. A Gaussian process can pass through
// them all: what it sets aside as noise, it does for lack of runs and not of freedom.
func (m *Model) closestFit(own dataset.Runs) (*dataset.Table, error) {
	fitted := own.Outputs.Like(own.Len())
	for first, p := range m.d.Parts {
		limited := slices.DeleteFunc(slices.Clone(p.Members), func(m *member) bool { return m.Learner == GaussianProcess })
		coefficients, err := blend(limited, own.Inputs, p.Encoding.coefficients())
		if err != nil {
			return nil, err
		}
		exact := 1.0
		for _, member := range limited {
			exact -= member.Weight
		}
		floats.AddScaled(coefficients.Data, exact, p.Encoding.encode(partOutputs(own.Outputs, first)).Data)
		p.Encoding.decode(matrix(fitted).View(0, fitted.Rows, first, first+len(p.Encoding.Mean)), coefficients)
	}
	return fitted, nil
}
