package surrogate

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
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
func (m *Model) Diagnose(runs dataset.Runs, options ...DiagnoseOptions) (*Diagnosis, error) {
	o, err := only(options)
	if err != nil {
		return nil, err
	}
	if runs, err = m.adopt(runs); err != nil {
		return nil, err
	}
	if runs.Len() < minDiagnosisRuns {
		return nil, fmt.Errorf("a diagnosis needs at least %d different runs, but there are %d", minDiagnosisRuns, runs.Len())
	}
	regions := append([]Region{{"overall", span(0, runs.Outputs.Cols)}}, o.Regions...)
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
	f := folds{runs.Len(), diagnosisFolds, min(diagnosisFolds, newFolds(runs.Len()).count)}
	refits := make([]refit, f.count*len(curveShares))
	progress := &counter{report: o.Progress, total: len(refits)}
	err = inParallel(len(refits), func(i int) (err error) {
		defer progress.step()
		k, share := i%f.count, curveShares[i/f.count]
		train := f.training(runs, k)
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
func (m *Model) adopt(runs dataset.Runs) (dataset.Runs, error) {
	runs, err := usable(runs)
	if err != nil {
		return runs, err
	}
	if runs.Inputs, err = m.match(runs.Inputs); err != nil {
		return runs, err
	}
	if m.d.Parts[0].Trials == nil {
		return runs, fmt.Errorf("this needs a model of the recipe %s", Auto)
	}
	if runs.Outputs, err = runs.Outputs.Match(m.outputs(), m.d.OutputNames); err != nil {
		return runs, fmt.Errorf("the outputs differ from the model's: %w", err)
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
		encoded, members, err := m.train(p, dataset.Runs{Inputs: train.Inputs, Outputs: partOutputs(train.Outputs, index)}, work)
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
	fitted, err := again.evaluate(own.Inputs)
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

// judge sums squared errors over regions, relative to the variance of the outputs there.
type judge struct {
	regions []Region
	// weights is by region, then by entry of its Columns.
	weights [][]float64
}

func newJudge(outputs *dataset.Table, regions []Region) judge {
	j, varies, deviations := judge{regions: regions}, varyingColumns(outputs), dataset.Standardiser(outputs).Scale
	for _, region := range regions {
		weights, variance := make([]float64, len(region.Columns)), 0.0
		for k, column := range region.Columns {
			if square := deviations[column] * deviations[column]; varies[column] {
				// Separate quantities count equally; the columns of a field count in their common unit.
				if weights[k] = 1 / square; outputs.IsField() {
					weights[k] = 1
				}
				variance += weights[k] * square
			}
		}
		if variance > 0 {
			floats.Scale(1/variance, weights)
		}
		j.weights = append(j.weights, weights)
	}
	return j
}

func (j judge) sum(region int, squares []float64) float64 {
	sum := 0.0
	for k, column := range j.regions[region].Columns {
		sum += j.weights[region][k] * squares[column]
	}
	return sum
}

// squares returns the relative squared error by region and run.
func (j judge) squares(truth, predicted *dataset.Table) [][]float64 {
	byRegion, row := make([][]float64, len(j.regions)), make([]float64, truth.Cols)
	for i := range truth.Rows {
		floats.Mul(floats.SubTo(row, predicted.Row(i), truth.Row(i)), row)
		for region := range byRegion {
			byRegion[region] = append(byRegion[region], j.sum(region, row))
		}
	}
	return byRegion
}

// diagnose takes the refits by size, then by fold.
func (j judge) diagnose(refits [][]refit) *Diagnosis {
	largest := refits[len(refits)-1]
	mean := func(of func(refit) *metric.Errors) []float64 {
		sum := make([]float64, len(j.weights[0]))
		for _, r := range largest {
			floats.AddScaled(sum, 1/float64(len(largest)), of(r).PMSE)
		}
		return sum
	}
	d := &Diagnosis{
		Total:      mean(func(r refit) *metric.Errors { return r.held }),
		Truncation: mean(func(r refit) *metric.Errors { return r.heldLost }),
		Bias:       mean(func(r refit) *metric.Errors { return r.own }),
		Variance:   make([]float64, len(j.weights[0])),
	}
	// What the basis loses of the very runs that it was made from, only more modes can cure.
	floor := mean(func(r refit) *metric.Errors { return r.ownLost })
	for column, total := range d.Total {
		// At one column the parts are not orthogonal, and may overshoot the total.
		d.Truncation[column] = min(d.Truncation[column], total)
		d.Bias[column] = min(d.Bias[column], total-d.Truncation[column])
		d.Variance[column] = total - d.Truncation[column] - d.Bias[column]
		floor[column] = min(floor[column], d.Truncation[column]) + d.Bias[column]
	}
	for region, named := range j.regions {
		v := newVerdict(named.Name, j.sum(region, d.Total), j.sum(region, d.Truncation), j.sum(region, d.Bias), j.sum(region, floor))
		for _, sameSize := range refits {
			point := CurvePoint{Runs: sameSize[0].size}
			for _, r := range sameSize {
				point.Squares = append(point.Squares, r.squares[region]...)
			}
			v.Curve = append(v.Curve, point)
		}
		d.Verdicts = append(d.Verdicts, v)
	}
	return d
}

// Tabulate gives the verdicts.
func (d *Diagnosis) Tabulate() (header []string, rows [][]string) { return d.Verdicts.Tabulate() }
