package study

import (
	"fmt"
	"math"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/metric"
	"github.com/ersatz-lab/ersatz/pkg/mlp"
)

// Recipe says how the data is scaled for training, and when training stops.
type Recipe string

// The recipes.
const (
	// Standard maps the inputs onto [-1/2, 1/2] and standardises the outputs, so their units do not matter.
	Standard Recipe = "standard"
	// CablePaper maps the inputs onto [0, 1] and leaves the outputs as they are, with
	// scikit-learn's defaults for all the rest.
	CablePaper Recipe = "cable-paper"
)

// Scaling says whether the network sees values or their logarithms.
type Scaling string

// The scalings. Log applies to inputs and outputs alike; errors are always in physical units.
const (
	Linear Scaling = "linear"
	Log    Scaling = "log"
)

func (r Recipe) trainer() mlp.Trainer {
	if r == CablePaper {
		return mlp.Trainer{}
	}
	// On a standardised output, scikit-learn's values would end a fit while it still gains, and overfit few runs.
	return mlp.Trainer{Tolerance: 1e-6, Penalty: 1e-3}
}

// problem is the data under one scaling, logarithms taken.
type problem struct {
	recipe     Recipe
	scaling    Scaling
	train      dataset.Runs
	testInputs *dataset.Table
	truth      *dataset.Table // in physical units
}

func newProblem(recipe Recipe, scaling Scaling, train, test dataset.Runs) (problem, error) {
	p := problem{recipe, scaling, train, test.Inputs, test.Outputs}
	if recipe != Standard && recipe != CablePaper {
		return p, fmt.Errorf("unknown recipe %q: use %s or %s", recipe, Standard, CablePaper)
	}
	switch scaling {
	case Linear:
		return p, nil
	case Log:
		var err error
		if p.train.Inputs, err = train.Inputs.Log(); err != nil {
			return p, fmt.Errorf("training inputs: %w", err)
		}
		if p.train.Outputs, err = train.Outputs.Log(); err != nil {
			return p, fmt.Errorf("training outputs: %w", err)
		}
		if p.testInputs, err = test.Inputs.Log(); err != nil {
			return p, fmt.Errorf("test inputs: %w", err)
		}
		return p, nil
	}
	return p, fmt.Errorf("unknown scaling %q: use %s or %s", scaling, Linear, Log)
}

// scaledProblem is a problem as the networks of one cell see it.
type scaledProblem struct {
	problem
	outputs dataset.Scaler
}

// scale keeps the given training rows, and scales by them alone.
func (p problem) scale(rows []int) scaledProblem {
	train := p.train.Take(rows)
	inputs, outputs := dataset.RangeScaler(train.Inputs), dataset.Standardiser(train.Outputs)
	if p.recipe == CablePaper {
		for j := range outputs.Scale {
			outputs.Offset[j], outputs.Scale[j] = 0, 1
		}
	} else {
		// Fewer neurons start dead on centred inputs.
		for j, width := range inputs.Scale {
			inputs.Offset[j] += width / 2
		}
	}
	p.train = dataset.Runs{Inputs: inputs.Apply(train.Inputs), Outputs: outputs.Apply(train.Outputs)}
	p.testInputs = inputs.Apply(p.testInputs)
	return scaledProblem{p, outputs}
}

// testError is equation 2 of the cable paper. Separate quantities each get their own, and the
// result is the root of their mean square.
func (p scaledProblem) testError(fit mlp.Fit) (float64, error) {
	if fit.Stop == mlp.Diverged {
		return math.Inf(1), nil
	}
	predicted, err := fit.Unscaled(p.outputs).Predict(p.testInputs)
	if err != nil {
		return 0, err
	}
	if p.scaling == Log {
		for k, v := range predicted.Data {
			predicted.Data[k] = math.Exp(v)
		}
	}
	errors, err := metric.Measure(p.truth, predicted)
	if err != nil {
		return 0, err
	}
	if p.truth.IsField() {
		return errors.Relative, nil
	}
	sum, columns := 0.0, 0
	for j, column := range errors.ByColumn() {
		if allZero := errors.Point.Mean[j] == 0 && errors.Point.Variance[j] == 0; !allZero {
			sum += column.Relative * column.Relative
			columns++
		}
	}
	if columns == 0 {
		return errors.Relative, nil
	}
	return math.Sqrt(sum / float64(columns)), nil
}
