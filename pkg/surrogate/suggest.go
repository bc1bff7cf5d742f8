package surrogate

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/dense"
	"github.com/ersatz-lab/ersatz/pkg/internal/option"
	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
	"github.com/ersatz-lab/ersatz/pkg/sample"
)

// MaxSuggestions limits how many runs Suggest chooses at once.
const MaxSuggestions = 250

// SuggestOptions says where new runs may lie and what they should improve.
type SuggestOptions struct {
	// Bounds defaults to the range of the runs' inputs.
	Bounds sample.Bounds
	// Columns lists the outputs that matter, such as those of a region. The default is all.
	Columns []int
	Seed    int
}

// Suggest returns the inputs of the runs to simulate next. From a Latin hypercube of candidates it
// picks, one by one, the run that most lowers the variance of a Gaussian process over the bounds,
// given the runs picked before. It takes one SuggestOptions or none.
func Suggest(runs dataset.Runs, count int, options ...SuggestOptions) (*dataset.Table, error) {
	o, err := option.Only(options)
	if err != nil {
		return nil, err
	}
	if count < 1 || count > MaxSuggestions {
		return nil, fmt.Errorf("from 1 to %d runs can be suggested at once, not %d", MaxSuggestions, count)
	}
	if runs, err = usable(runs); err != nil {
		return nil, err
	}
	if o.Columns != nil {
		if err := checkColumns(o.Columns, runs.Outputs.Cols); err != nil {
			return nil, err
		}
		runs.Outputs = runs.Outputs.TakeColumns(o.Columns)
	}
	m := newModel(runs, Options{Seed: o.Seed})
	candidates, err := m.candidates(o)
	if err != nil {
		return nil, err
	}
	uncertainties, err := m.uncertainties(runs, candidates)
	if err != nil {
		return nil, err
	}
	return candidates.Take(mostInformative(uncertainties, count)), nil
}

func (m *Model) candidates(o SuggestOptions) (*dataset.Table, error) {
	const count = 4 * MaxSuggestions
	if o.Bounds != nil {
		design, err := sample.LatinHypercube(o.Bounds, count, uint64(o.Seed))
		if err != nil {
			return nil, err
		}
		if design, err = design.Match(len(m.d.Lowest), m.d.InputNames); err != nil {
			return nil, fmt.Errorf("the bounds differ from the inputs: %w", err)
		}
		return design, nil
	}
	bounds := make(sample.Bounds, len(m.d.Lowest))
	for j := range bounds {
		bounds[j] = sample.Bound{Name: fmt.Sprint(j), Min: m.d.Lowest[j], Max: m.d.Highest[j]}
	}
	design, err := sample.LatinHypercube(bounds, count, uint64(o.Seed))
	if err != nil {
		return nil, err
	}
	design.Names = m.d.InputNames
	return design, nil
}

// uncertainties returns the posterior covariance between the candidates for each group of coefficients.
func (m *Model) uncertainties(given dataset.Runs, candidates *dataset.Table) ([]dense.Matrix, error) {
	runs, err := m.chooseInputs(given)
	if err != nil {
		return nil, err
	}
	_, work := efforts(runs.Runs, 1, 1, 1)
	l, err := m.newLesson(runs.Runs, Linear, nil, work)
	if err != nil {
		return nil, err
	}
	processes, err := l.learnProcesses()
	if err != nil {
		return nil, err
	}
	covariances := make([]dense.Matrix, len(processes))
	return covariances, parallel.Each(len(processes), func(g int) (err error) {
		covariances[g], err = processes[g].Uncertainty(candidates.TakeColumns(m.d.Used))
		return err
	})
}

// mostInformative picks candidates greedily. Observing c lowers the variance at r by C[r,c]² / C[c,c].
func mostInformative(covariances []dense.Matrix, count int) []int {
	var picked []int
	for range count {
		gains := make([]float64, covariances[0].Rows)
		for _, covariance := range covariances {
			for c := range gains {
				if row := covariance.Row(c); row[c] > 0 {
					gains[c] += floats.Dot(row, row) / row[c]
				}
			}
		}
		for _, c := range picked {
			gains[c] = -1
		}
		best := floats.MaxIdx(gains)
		picked = append(picked, best)
		for _, covariance := range covariances {
			if observed := slices.Clone(covariance.Row(best)); observed[best] > 0 {
				for r, v := range observed {
					floats.AddScaled(covariance.Row(r), -v/observed[best], observed)
				}
			}
		}
	}
	return picked
}
