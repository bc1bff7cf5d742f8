package surrogate

import (
	"math"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
)

// selection chooses and fits one part by cross-validation. Each fold scales, reduces and tunes
// without the runs that it holds out, so the residuals are those of runs that were never seen.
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

func (m *Model) newSelection(all prepared, index, parts int, progress *parallel.Progress) (*selection, error) {
	runs := dataset.Runs{Inputs: all.Inputs, Outputs: partOutputs(all.Outputs, index)}
	s := &selection{model: m, runs: runs, folds: newFolds(all), progress: progress, unit: dataset.Standardiser(runs.Outputs).Scale}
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

const triedNetworks = 2

// efforts shares out the work. It grows with the runs, and a field gets more than a column.
func efforts(runs dataset.Runs, parts, folds, scalings int) (trial, final effort) {
	share := min(max(math.Sqrt(float64(runs.Len())/1000), 1), 3) / math.Sqrt(float64(parts))
	processes := 3.5 * share
	if runs.Outputs.IsField() {
		processes *= 3
	}
	return effort{processes / float64(folds*scalings), 3.5 * share / float64(folds), triedNetworks}, effort{processes / 2, 2.4 * share, 4}
}

func (s *selection) run() (*part, error) {
	contests, err := s.screen()
	if err != nil {
		return nil, err
	}
	p := &part{}
	var best *contest
	var bestErrors []float64
	for _, c := range contests {
		p.Trials = append(p.Trials, c.trials()...)
		_, residuals := s.bestBlend(c)
		if errors := runErrors(residuals); best == nil || sureGain(bestErrors, errors) > 0 {
			best, bestErrors = c, errors
		}
	}
	if err := s.enter(best, s.learners[s.screeners:]); err != nil {
		return nil, err
	}
	p.Trials = append(p.Trials, best.trials()[s.screeners:]...)
	weights, residuals := s.bestBlend(best)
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
	p.Encoding, p.Members, err = s.model.train(p, s.runs, s.final, best.hints)
	return p, err
}

// screen lets the screeners try every scaling.
func (s *selection) screen() ([]*contest, error) {
	contests := make([]*contest, len(s.scalings))
	for i, scaling := range s.scalings { // One by one, as each copies the outputs.
		var err error
		if contests[i], err = s.newContest(scaling); err != nil {
			return nil, err
		}
	}
	return contests, parallel.Each(len(contests), func(i int) error { return s.enter(contests[i], s.learners[:s.screeners]) })
}

// train fits the scaling and the learners that a part has chosen.
func (m *Model) train(p *part, runs dataset.Runs, e effort, h hints) (*encoding, []*member, error) {
	chosen := slices.DeleteFunc(slices.Clone(p.Trials), func(t Trial) bool { return t.Weight == 0 })
	l, err := m.newLesson(runs, chosen[0].Scaling, p.Inputs, e)
	if err != nil {
		return nil, nil, err
	}
	l.hints = h
	members := make([]*member, len(chosen))
	return l.encoding, members, parallel.Each(len(chosen), func(k int) (err error) {
		l := l
		if chosen[k].Weight < 0.5 { // A small share of the blend does not repay a larger ensemble than was tried.
			l.effort.ensemble, l.effort.networks = e.ensemble*triedNetworks/float64(e.networks), triedNetworks
		}
		members[k], err = l.learn(chosen[k].Learner)
		members[k].Weight = chosen[k].Weight
		return err
	})
}
