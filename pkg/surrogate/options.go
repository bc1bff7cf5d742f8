package surrogate

import (
	"cmp"
	"fmt"
	"slices"
)

// Recipe is a way to fit a model.
type Recipe string

// The recipes.
const (
	// Auto chooses scalings and learners by cross-validation.
	Auto Recipe = "auto"
	// PMSEPaper is the network and schedule of the PMSE paper, on all the runs, for 240 epochs.
	PMSEPaper Recipe = "pmse-paper"
)

// Scaling is how a learner sees a column.
type Scaling string

// The scalings.
const (
	// Chosen leaves the choice to Fit, as the zero value does.
	Chosen Scaling = "auto"
	Linear Scaling = "linear"
	// Log takes the logarithm of the magnitude. The values must all be positive, or all negative.
	Log Scaling = "log"
	// NormAndShape models the logarithm of a field's norm apart from its shape.
	NormAndShape Scaling = "norm-shape"
)

// Learner is a family of functions to fit.
type Learner string

// The learners.
const (
	// GaussianProcess has a length scale and a power per input.
	GaussianProcess Learner = "gp"
	// Network is an ensemble of smooth MLPs.
	Network Learner = "mlp"
	// Quadratic and Plane are polynomials of degree 2 and 1.
	Quadratic Learner = "quadratic"
	Plane     Learner = "plane"
)

var allLearners = []Learner{GaussianProcess, Network, Quadratic, Plane}

// Options fixes by hand what Fit would choose. The zero value chooses everything.
type Options struct {
	// Recipe defaults to Auto, the only one that the next five fields apply to.
	Recipe Recipe `json:",omitempty"`
	// Learners lists those to try and to blend. The others must beat the first by more than chance.
	// The default is all four.
	Learners []Learner `json:",omitempty"`
	// Inputs has a scaling per input column, or one for all.
	Inputs []Scaling `json:",omitempty"`
	// Outputs has a scaling per output column, or one for all; a field has one.
	Outputs []Scaling `json:",omitempty"`
	// Modes limits the reduced basis of a field. The default is 128.
	Modes int `json:",omitempty"`
	// Hidden is the width of each network. By default it grows with the runs, up to 40.
	Hidden int `json:",omitempty"`
	// Seed fixes the folds and the networks' starts.
	Seed int
	// Progress, if set, is told how much of the work is done.
	Progress func(done, total int) `json:"-"`
}

func (o Options) check(inputs, parts int) error {
	switch cmp.Or(o.Recipe, Auto) {
	case Auto:
	case PMSEPaper:
		if o.Learners != nil || o.Inputs != nil || o.Outputs != nil || o.Modes != 0 || o.Hidden != 0 {
			return fmt.Errorf("the recipe %s fixes the learner, the scalings and the width", PMSEPaper)
		}
	default:
		return fmt.Errorf("unknown recipe %q: use %s or %s", o.Recipe, Auto, PMSEPaper)
	}
	for _, learner := range o.Learners {
		if !slices.Contains(allLearners, learner) {
			return fmt.Errorf("unknown learner %q: use some of %v", learner, allLearners)
		}
	}
	if o.Modes < 0 || o.Hidden < 0 {
		return fmt.Errorf("modes and hidden cannot be negative, but are %d and %d", o.Modes, o.Hidden)
	}
	return cmp.Or(checkScalings("input", o.Inputs, inputs, Linear, Log), checkScalings("output", o.Outputs, parts, Linear, Log, NormAndShape))
}

func checkScalings(of string, scalings []Scaling, count int, allowed ...Scaling) error {
	if len(scalings) > 1 && len(scalings) != count {
		return fmt.Errorf("expected one %s scaling for all, or %d, but got %d", of, count, len(scalings))
	}
	for _, scaling := range scalings {
		if scaling != "" && scaling != Chosen && !slices.Contains(allowed, scaling) {
			return fmt.Errorf("unknown %s scaling %q: use one of %v", of, scaling, allowed)
		}
	}
	return nil
}

// scalingOf returns the scaling that was fixed for a column, or "".
func scalingOf(fixed []Scaling, column int) Scaling {
	if len(fixed) == 0 || fixed[min(column, len(fixed)-1)] == Chosen {
		return ""
	}
	return fixed[min(column, len(fixed)-1)]
}

func (o Options) learners() []Learner {
	if len(o.Learners) == 0 {
		return allLearners
	}
	var distinct []Learner
	for _, learner := range o.Learners {
		if !slices.Contains(distinct, learner) {
			distinct = append(distinct, learner)
		}
	}
	return distinct
}
