package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/dense"
	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
)

// selection chooses and fits one part by cross-validation. Each fold scales, reduces and tunes on
// its own runs alone, so the residuals are those of runs that were never seen.
type selection struct {
	model    *Model
	runs     dataset.Runs
	folds    folds
	scalings []Scaling
	learners []Learner
	// screeners is how many of the learners try every scaling. The others try the one that wins.
	screeners int
	// unit is what each column's residual is divided by: its standard deviation.
	unit         []float64
	trial, final effort
	progress     *parallel.Progress
}

func (m *Model) newSelection(all dataset.Runs, index, parts int, progress *parallel.Progress) (*selection, error) {
	runs := dataset.Runs{Inputs: all.Inputs, Outputs: partOutputs(all.Outputs, index)}
	s := &selection{model: m, runs: runs, folds: newFolds(runs.Len()), progress: progress, unit: dataset.Standardiser(runs.Outputs).Scale}
	label := func(j int) string { return all.Outputs.Label(index + j) }
	if fixed := scalingOf(m.d.Options.Outputs, index); fixed != "" {
		if err := checkScaling(runs.Outputs, fixed, label); err != nil {
			return nil, err
		}
		s.scalings = []Scaling{fixed}
	} else {
		s.scalings = slices.DeleteFunc([]Scaling{Linear, Log, NormAndShape}, func(scaling Scaling) bool {
			return checkScaling(runs.Outputs, scaling, label) != nil
		})
	}
	s.learners = slices.Clone(m.d.Options.learners())
	const maxQuadraticInputs = 40
	if len(m.d.Options.Learners) == 0 && runs.Inputs.Cols > maxQuadraticInputs {
		s.learners = slices.DeleteFunc(s.learners, func(l Learner) bool { return l == Quadratic })
	}
	s.trial, s.final = efforts(runs, parts, s.folds.count, len(s.scalings))
	if s.folds.count == 1 {
		s.trial = s.final
	}
	const fewRuns = 400
	if s.screeners = 1; runs.Len() <= fewRuns {
		s.screeners = len(s.learners)
	}
	progress.Total += s.folds.count*(len(s.scalings)*s.screeners+len(s.learners)-s.screeners) + 1
	return s, nil
}

// efforts shares out the work. It grows with the runs, and a field gets more than a column.
func efforts(runs dataset.Runs, parts, folds, scalings int) (trial, final effort) {
	share := min(max(math.Sqrt(float64(runs.Len())/1000), 1), 3) / math.Sqrt(float64(parts))
	processes := 3.5 * share
	if runs.Outputs.IsField() {
		processes *= 3
	}
	return effort{processes / float64(folds*scalings), 3.5 * share / float64(folds), 2}, effort{processes / 2, 2.4 * share, 4}
}

// contest holds the folds' lessons under one scaling, and what each learner made of them.
type contest struct {
	scaling Scaling
	inputs  []Scaling
	lessons []lesson
	// predictions has the coefficients of the held-out runs, by learner and fold.
	predictions [][]dense.Matrix
	// members has the first fold's fits, and residuals the errors of all folds, by learner.
	members   []*member
	residuals []*dataset.Table
}

func (s *selection) run() (*part, error) {
	p := &part{}
	// try enters learners, and returns the weights and the residuals of the best blend so far.
	try := func(c *contest, learners []Learner) ([]float64, *dataset.Table, error) {
		for _, learner := range learners {
			if err := s.enter(c, learner); err != nil {
				return nil, nil, err
			}
			p.Trials = append(p.Trials, Trial{Scaling: c.scaling, Learner: learner, Error: validationError(c.residuals[len(c.residuals)-1])})
		}
		weights := blendWeights(c.residuals)
		return weights, s.residuals(c, c.predictions, weights), nil
	}
	var best *contest
	var bestErrors []float64
	for _, scaling := range s.scalings {
		c, err := s.newContest(scaling)
		if err != nil {
			return nil, err
		}
		_, residuals, err := try(c, s.learners[:s.screeners])
		if err != nil {
			return nil, err
		}
		if errors := runErrors(residuals); best == nil || sureGain(bestErrors, errors) > 0 {
			best, bestErrors = c, errors
		}
	}
	weights, residuals, err := try(best, s.learners[s.screeners:])
	if err != nil {
		return nil, err
	}
	for i := range p.Trials {
		if tried := &p.Trials[i]; tried.Scaling == best.scaling {
			tried.Weight = weights[slices.Index(s.learners, tried.Learner)]
		}
	}
	p.Inputs, p.Error = best.inputs, validationError(residuals)
	if p.Calibration, err = calibrate(s.runs.Inputs, p.Inputs, residuals, s.unit); err != nil {
		return nil, err
	}
	defer s.progress.Step()
	if s.folds.count == 1 {
		// The learners would gain little from the last tenth of so many runs, so the validated fits stand.
		for learner, fitted := range best.members {
			if fitted.Weight = weights[learner]; fitted.Weight > 0 {
				p.Members = append(p.Members, fitted)
			}
		}
		p.Encoding = best.lessons[0].encoding
		return p, nil
	}
	p.Encoding, p.Members, err = s.model.train(p, s.runs, s.final)
	return p, err
}

func (s *selection) newContest(scaling Scaling) (*contest, error) {
	c := &contest{scaling: scaling, lessons: make([]lesson, s.folds.count)}
	err := parallel.Each(s.folds.count, func(k int) (err error) {
		c.lessons[k], err = s.model.newLesson(s.folds.training(s.runs, k), scaling, nil, s.trial)
		c.lessons[k].seed += 1 + k
		return err
	})
	if err != nil {
		return nil, err
	}
	if c.inputs, err = c.lessons[0].chooseScalings(s.runs.Inputs); err != nil {
		return nil, err
	}
	for k := range c.lessons {
		c.lessons[k].scalings = c.inputs
	}
	return c, nil
}

// enter fits a learner in every fold.
func (s *selection) enter(c *contest, learner Learner) error {
	predictions, fits := make([]dense.Matrix, s.folds.count), make([]*member, s.folds.count)
	err := parallel.Each(s.folds.count, func(k int) (err error) {
		defer s.progress.Step()
		if fits[k], err = c.lessons[k].learn(learner); err != nil {
			return err
		}
		predictions[k], err = fits[k].predict(s.folds.held(s.runs.Inputs, k), c.lessons[k].encoding.coefficients())
		return err
	})
	if err != nil {
		return err
	}
	c.predictions, c.members = append(c.predictions, predictions), append(c.members, fits[0])
	c.residuals = append(c.residuals, s.residuals(c, [][]dense.Matrix{predictions}, []float64{1}))
	return nil
}

// residuals returns the standardised errors of a blend on the held-out runs.
func (s *selection) residuals(c *contest, predictions [][]dense.Matrix, weights []float64) *dataset.Table {
	residuals := dataset.New(s.folds.heldOut(), s.runs.Outputs.Cols)
	for k, l := range c.lessons {
		sum := dense.New(predictions[0][k].Rows, predictions[0][k].Cols)
		for learner, weight := range weights {
			if weight > 0 {
				floats.AddScaled(sum.Data, weight, predictions[learner][k].Data)
			}
		}
		l.encoding.decode(matrix(s.folds.held(residuals, k)), sum)
	}
	// A prediction that overflowed counts as wrong beyond all others, and leaves the sums finite.
	const hopeless = 1e100
	for i := range residuals.Rows {
		row := residuals.Row(i)
		for j, truth := range s.runs.Outputs.Row(i) {
			if row[j] = (row[j] - truth) / s.unit[j]; !(math.Abs(row[j]) < hopeless) {
				row[j] = hopeless
			}
		}
	}
	return residuals
}

// train fits the scaling and the learners that a part has chosen.
func (m *Model) train(p *part, runs dataset.Runs, e effort) (*encoding, []*member, error) {
	chosen := slices.DeleteFunc(slices.Clone(p.Trials), func(t Trial) bool { return t.Weight == 0 })
	l, err := m.newLesson(runs, chosen[0].Scaling, p.Inputs, e)
	if err != nil {
		return nil, nil, err
	}
	members := make([]*member, len(chosen))
	return l.encoding, members, parallel.Each(len(chosen), func(k int) (err error) {
		members[k], err = l.learn(chosen[k].Learner)
		members[k].Weight = chosen[k].Weight
		return err
	})
}
