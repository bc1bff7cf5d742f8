package surrogate

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/dense"
	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
)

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
	// hints pass the folds' kernels on to the final fit.
	hints hints
}

func (s *selection) newContest(scaling Scaling) (*contest, error) {
	c := &contest{scaling: scaling, lessons: make([]lesson, s.folds.count)}
	return c, parallel.Each(s.folds.count, func(k int) (err error) {
		c.lessons[k], err = s.model.newLesson(s.folds.training(s.runs, k), scaling, nil, s.trial)
		c.lessons[k].seed += 1 + k
		return err
	})
}

// enter fits some learners in every fold.
func (s *selection) enter(c *contest, learners []Learner) (err error) {
	if c.inputs == nil {
		if c.inputs, err = c.lessons[0].chooseScalings(s.runs.Inputs); err != nil {
			return err
		}
	}
	for _, learner := range learners {
		fits, predictions := make([]*member, s.folds.count), make([]dense.Matrix, s.folds.count)
		fit := func(k int, l lesson) (err error) {
			defer s.progress.Step()
			l.scalings = c.inputs
			if fits[k], err = l.learn(learner); err == nil {
				predictions[k], err = fits[k].predict(s.folds.held(s.runs.Inputs, k), l.encoding.coefficients())
			}
			return err
		}
		if learner == GaussianProcess && s.folds.shared() > 0 {
			// The first fold tunes on runs that no fold holds out, so its kernels serve them all.
			if err = fit(0, c.lessons[0].tunedOn(s.folds.shared(), nil)); err == nil {
				c.hints.starts = fits[0].Processes
				err = parallel.Each(s.folds.count-1, func(k int) error { return fit(k+1, c.lessons[k+1].tunedOn(0, c.hints.starts)) })
			}
		} else {
			err = parallel.Each(s.folds.count, func(k int) error { return fit(k, c.lessons[k]) })
		}
		if err != nil {
			return err
		}
		if learner == GaussianProcess {
			for _, fitted := range fits {
				c.hints.rivals = append(c.hints.rivals, fitted.Processes)
			}
		}
		c.predictions, c.members = append(c.predictions, predictions), append(c.members, fits[0])
		c.residuals = append(c.residuals, s.residuals(c, [][]dense.Matrix{predictions}, []float64{1}))
	}
	return nil
}

func (c *contest) trials() (trials []Trial) {
	for k, m := range c.members {
		trials = append(trials, Trial{Scaling: c.scaling, Learner: m.Learner, Error: validationError(c.residuals[k])})
	}
	return trials
}

// bestBlend returns the weights of the learners that have entered, and the residuals of their blend.
func (s *selection) bestBlend(c *contest) ([]float64, *dataset.Table) {
	weights := blendWeights(c.residuals)
	return weights, s.residuals(c, c.predictions, weights)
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
