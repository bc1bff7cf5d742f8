package surrogate

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/dense"
	"github.com/ersatz-lab/ersatz/pkg/internal/gp"
	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
	"github.com/ersatz-lab/ersatz/pkg/mlp"
)

// lesson is what a learner is given: inputs and coefficients, in random order.
type lesson struct {
	runs     dataset.Runs
	encoding *encoding
	// powers and scalings are those of the inputs, for Gaussian processes and for the others.
	powers   []float64
	scalings []Scaling
	// hidden is the networks' width, or 0 to choose it.
	hidden, seed int
	effort       effort
	// tuning, if not nil, limits how many of the first runs may tune a kernel.
	tuning *int
	hints
}

// hints are processes of similar runs, one per group of coefficients, as gp.Settings takes them.
type hints struct {
	starts []*gp.Process
	rivals [][]*gp.Process
}

// effort bounds the work of one fit. It is in estimated seconds of one core, not in measured ones,
// so that a fit does not depend on the machine or its load.
type effort struct {
	process, ensemble float64
	networks          int
}

func (l lesson) tunedOn(runs int, starts []*gp.Process) lesson {
	l.tuning, l.starts = &runs, starts
	return l
}

func (l lesson) learn(learner Learner) (*member, error) {
	m := &member{Learner: learner, Weight: 1}
	var err error
	if learner == GaussianProcess {
		m.Processes, err = l.learnProcesses()
		return m, err
	}
	m.Features = newFeatures(l.runs.Inputs, l.scalings, learner == Quadratic)
	var fitted mlp.Network
	if learner == Network {
		fitted, err = l.learnEnsemble(m.Features)
	} else {
		const ridge, maxValues = 1e-10, 2e7
		runs := head(l.runs, maxValues/m.Features.count())
		fitted, err = leastSquares(m.Features.of(runs.Inputs), runs.Outputs, ridge*float64(runs.Len()))
	}
	m.Network = newNetwork(fitted)
	return m, err
}

func (l lesson) learnProcesses() ([]*gp.Process, error) {
	bounds := l.encoding.groups()
	processes := make([]*gp.Process, len(bounds)-1)
	tuning, used := gp.Afford(l.effort.process/float64(len(processes)), l.runs.Inputs.Cols)
	if l.tuning != nil {
		tuning = min(tuning, *l.tuning)
	}
	runs := head(l.runs, used)
	return processes, parallel.Each(len(processes), func(g int) (err error) {
		group := dataset.Runs{Inputs: runs.Inputs, Outputs: runs.Outputs.TakeColumns(arith.Span(bounds[g], bounds[g+1]))}
		settings := gp.Settings{Tuning: tuning, Powers: l.powers, Logarithms: l.encoding.Scaling == Log || g < l.encoding.normColumns()}
		if g < len(l.starts) {
			settings.Start = l.starts[g]
		}
		for _, rivals := range l.rivals {
			if g < len(rivals) {
				settings.Rivals = append(settings.Rivals, rivals[g])
			}
		}
		processes[g], err = gp.Fit(group, settings)
		return err
	})
}

func (l lesson) learnEnsemble(inputs *features) (mlp.Network, error) {
	trainer, used := l.affordNetwork()
	targets := targetScaler(l.runs.Outputs)
	networks := make([]mlp.Network, l.effort.networks)
	err := parallel.Each(len(networks), func(k int) (err error) {
		// Where the effort does not reach all the runs, each network takes others.
		from := k * (l.runs.Len() - used) / len(networks)
		trainer := trainer
		trainer.Seed = l.seed*len(networks) + k
		networks[k], err = trainer.Train(dataset.Runs{
			Inputs:  inputs.of(rowRange(l.runs.Inputs, from, from+used)),
			Outputs: targets.Apply(rowRange(l.runs.Outputs, from, from+used)),
		})
		return err
	})
	if err != nil {
		return mlp.Network{}, err
	}
	ensemble, err := mlp.Average(networks...)
	if err != nil {
		return mlp.Network{}, err
	}
	return ensemble.Unscaled(targets), nil
}

// affordNetwork returns the trainer, and the number of runs, that suit the data and the effort.
func (l lesson) affordNetwork() (trainer mlp.Smooth, runs int) {
	const narrowest, widest, fewestSteps, mostSteps, runsPerWeight = 3, 40, 100, 300, 20
	n, d, outputs := l.runs.Len(), l.runs.Inputs.Cols, l.runs.Outputs.Cols
	steps := func(hidden int) int {
		weights := float64(hidden * (d + 1))
		runs = min(n, max(1000, runsPerWeight*hidden*(d+1)))
		seconds := float64(runs)*weights*(weights+float64(hidden+2*outputs)+60)/12e9 + weights*weights*weights/20e9
		return int(l.effort.ensemble / float64(l.effort.networks) / seconds)
	}
	hidden := cmp.Or(l.hidden, max(narrowest, min(widest, n*min(outputs, 4)/(2*(d+2)), n/2)))
	for l.hidden == 0 && hidden > narrowest && steps(hidden) < fewestSteps {
		hidden--
	}
	trainer = mlp.Smooth{Hidden: hidden, Iterations: max(fewestSteps/2, min(steps(hidden), mostSteps))}
	return trainer, runs
}

// targetScaler centres coefficients and gives them a total variance of 1, keeping their proportions.
func targetScaler(coefficients *dataset.Table) dataset.Scaler {
	scaler := dataset.Standardiser(coefficients)
	scaler.Scale = slices.Repeat([]float64{floats.Norm(scaler.Scale, 2)}, coefficients.Cols)
	return scaler
}

// leastSquares returns the affine map from x to y, as a network with no hidden layer.
func leastSquares(x, y *dataset.Table, ridge float64) (mlp.Network, error) {
	design := dense.New(x.Cols+1, x.Rows)
	copy(design.Data, matrix(x).Transposed().Data)
	floats.AddConst(1, design.Row(x.Cols))
	gram, weights := dense.Dots(design, design), dense.Dots(matrix(y).Transposed(), design)
	for j := range x.Cols {
		gram.Row(j)[j] += ridge
	}
	factor, ok := dense.Factor(gram)
	if !ok {
		return mlp.Network{}, errors.New("a polynomial cannot be fitted: its sums are not finite")
	}
	factor.Solve(weights)
	return mlp.Network{Sizes: []int{x.Cols, y.Cols}, Weights: weights.Data}, nil
}

// fixedPowers returns the power of each input whose scaling was fixed, and NaN for the others.
func fixedPowers(scalings []Scaling) []float64 {
	powers := make([]float64, len(scalings))
	for j, scaling := range scalings {
		powers[j] = map[Scaling]float64{"": math.NaN(), Linear: 1, Log: 0}[scaling]
	}
	return powers
}

// chooseScalings takes an input's logarithm where a Gaussian process of the leading coefficient
// finds a power nearer to 0 than to 1, and all the runs allow it.
func (l lesson) chooseScalings(all *dataset.Table) ([]Scaling, error) {
	const enough = 150
	runs := head(l.runs, enough)
	process, err := gp.Fit(dataset.Runs{Inputs: runs.Inputs, Outputs: runs.Outputs.TakeColumns([]int{0})}, gp.Settings{Tuning: enough, Powers: l.powers, Logarithms: true})
	if err != nil {
		return nil, err
	}
	scalings := slices.Repeat([]Scaling{Linear}, runs.Inputs.Cols)
	for j := range scalings {
		if process.Kernel.Power(j) < 0.5 && commonSign(all.Column(j)) != 0 {
			scalings[j] = Log
		}
	}
	return scalings, nil
}

// newLesson encodes the runs of one part.
func (m *Model) newLesson(runs dataset.Runs, scaling Scaling, inputs []Scaling, e effort) (lesson, error) {
	o, modes := m.d.Options, 0
	if runs.Outputs.IsField() {
		modes = cmp.Or(o.Modes, 128)
	}
	encoded, err := newEncoding(runs.Outputs, scaling, modes)
	if err != nil {
		return lesson{}, err
	}
	fixed := make([]Scaling, len(m.d.Used))
	for k, j := range m.d.Used {
		fixed[k] = scalingOf(o.Inputs, j)
	}
	runs.Outputs = encoded.encode(runs.Outputs)
	return lesson{runs: runs, encoding: encoded, powers: fixedPowers(fixed), scalings: inputs, hidden: o.Hidden, seed: o.Seed, effort: e}, nil
}
