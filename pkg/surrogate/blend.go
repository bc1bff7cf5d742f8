package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/dense"
)

// runErrors returns the root mean square of each run's residuals.
func runErrors(residuals *dataset.Table) []float64 {
	errors := make([]float64, residuals.Rows)
	for i := range errors {
		errors[i] = floats.Norm(residuals.Row(i), 2) / math.Sqrt(float64(residuals.Cols))
	}
	return errors
}

// validationError is the mean of the runs' errors.
func validationError(residuals *dataset.Table) float64 { return stat.Mean(runErrors(residuals), nil) }

// sureGain is how much lower a challenger's mean error is than the holder's, less 1.5 standard errors
// of the difference. A gain that is owed to a run or two, often at the edge of the data, is not sure.
func sureGain(holder, challenger []float64) float64 {
	mean, deviation := stat.MeanStdDev(floats.SubTo(make([]float64, len(holder)), holder, challenger), nil)
	return mean - 1.5*stat.StdErr(deviation, float64(len(holder)))
}

// blendWeights returns the weights, in tenths, with the greatest sure gain over the first learner.
// Each learner in the blend costs time, so it must also gain 1%.
func blendWeights(residuals []*dataset.Table) []float64 {
	const tenths, price = 10, 0.01
	learners := len(residuals)
	products := make([]dense.Matrix, residuals[0].Rows)
	stacked := dense.New(learners, residuals[0].Cols)
	for i := range products {
		for l, r := range residuals {
			copy(stacked.Row(l), r.Row(i))
		}
		products[i] = dense.Dots(stacked, stacked)
	}
	errorsOf := func(weights []float64) []float64 {
		errors := make([]float64, len(products))
		for i, product := range products {
			square := 0.0
			for l, weight := range weights {
				square += weight * floats.Dot(weights, product.Row(l))
			}
			errors[i] = math.Sqrt(max(square, 0))
		}
		return errors
	}

	best, weights := make([]float64, learners), make([]float64, learners)
	best[0] = 1
	holder, most := errorsOf(best), 0.0
	var share func(learner, left int)
	share = func(learner, left int) {
		if learner < learners-1 {
			for given := range left + 1 {
				weights[learner] = float64(given) / tenths
				share(learner+1, left-given)
			}
			return
		}
		weights[learner] = float64(left) / tenths
		errors, others := errorsOf(weights), floats.Count(func(w float64) bool { return w > 0 }, weights)-1
		if gain := sureGain(holder, errors) - price*float64(others)*stat.Mean(errors, nil); gain > most {
			best, most = slices.Clone(weights), gain
		}
	}
	share(0, tenths)
	return best
}
