package gp

import (
	"errors"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/dense"
)

// Process predicts a few outputs that share a kernel. It is safe for concurrent use.
type Process struct {
	Axes   []Axis
	Kernel Kernel
	Means  []float64
	// Variance is what the kernel is multiplied by, summed over the outputs.
	Variance float64
	// Positions is [inputs, runs] and Weights is [outputs, runs].
	Positions, Weights []float64 `json:"-"`

	place sync.Once
	sites sites
}

// Settings guides a fit.
type Settings struct {
	// Tuning is how many of the first runs choose the kernel, so the runs should be in random order.
	Tuning int
	// Powers, if set, fixes the power of each input; NaN leaves it free.
	Powers []float64
	// Logarithms says that the outputs are logarithms, which exact logarithms of the inputs suit.
	Logarithms bool
	// Start, if set, is a process of similar runs. Its kernel replaces the search among several
	// starts, and is kept as it is if Tuning is 0.
	Start *Process
	// Rivals are processes of similar runs, whose kernel is taken if it is much likelier than the search's.
	Rivals []*Process
}

// Fit returns the process through the runs.
func Fit(runs dataset.Runs, s Settings) (*Process, error) {
	p := &Process{}
	outputs := dense.Of(runs.Len(), runs.Outputs.Cols, runs.Outputs.Data).Transposed()
	for c := range outputs.Rows {
		p.Means = append(p.Means, stat.Mean(outputs.Row(c), nil))
		floats.AddConst(-p.Means[c], outputs.Row(c))
	}
	p.Axes, p.Kernel = tuner{s, runs.Inputs, outputs}.tune()
	p.Positions, p.Weights = positions(p.Axes, runs.Inputs).Data, outputs.Data
	factor, err := p.factor()
	if err != nil {
		return nil, err
	}
	centred := slices.Clone(outputs.Data)
	factor.Solve(outputs)
	p.Variance = floats.Dot(centred, outputs.Data) / float64(runs.Len())
	return p, nil
}

func (p *Process) runs() int { return len(p.Positions) / len(p.Axes) }

func (p *Process) trainingSites() sites {
	p.place.Do(func() { p.sites = p.Kernel.place(p.Axes, dense.Of(len(p.Axes), p.runs(), p.Positions)) })
	return p.sites
}

// factor raises the jitter until the matrix of all the runs can be factored.
func (p *Process) factor() (dense.Cholesky, error) {
	matrix := dense.New(p.runs(), p.runs())
	for extra := jitter; extra < 1; extra *= 10 {
		if factor, ok := p.Kernel.factor(p.trainingSites(), matrix, extra); ok {
			return factor, nil
		}
	}
	return dense.Cholesky{}, errors.New("the kernel matrix of a Gaussian process is not finite")
}

// Valid reports whether the parts of a process that was read from a file fit together.
func (p *Process) Valid(inputs int) bool {
	return inputs > 0 && len(p.Axes) == inputs && len(p.Kernel) == kernelSize(inputs) && len(p.Means) > 0 &&
		p.runs() > 0 && len(p.Positions) == inputs*p.runs() && len(p.Weights) == len(p.Means)*p.runs()
}

// Predict writes the outputs of each row of inputs into the same row of out.
func (p *Process) Predict(out dense.Matrix, inputs *dataset.Table) {
	const block = 8
	n := p.runs()
	from, to, terms := p.Kernel.place(p.Axes, positions(p.Axes, inputs)), p.trainingSites(), p.Kernel.newRow(n)
	covariances := dense.New(min(block, inputs.Rows), n)
	for top := 0; top < inputs.Rows; top += block {
		rows := min(block, inputs.Rows-top)
		for r := range rows {
			terms.covariances(covariances.Row(r), from, top+r, to)
			copy(out.Row(top+r), p.Means)
		}
		out.View(top, top+rows, 0, out.Cols).AddDots(1, covariances.View(0, rows, 0, n), dense.Of(len(p.Means), n, p.Weights))
	}
}

// Uncertainty returns the posterior covariance between the rows of inputs, summed over the outputs.
// Its diagonal includes the nugget.
func (p *Process) Uncertainty(inputs *dataset.Table) (dense.Matrix, error) {
	factor, err := p.factor()
	if err != nil {
		return dense.Matrix{}, err
	}
	n, m := p.runs(), inputs.Rows
	from, to, terms := p.Kernel.place(p.Axes, positions(p.Axes, inputs)), p.trainingSites(), p.Kernel.newRow(max(n, m))
	cross, posterior := dense.New(m, n), dense.New(m, m)
	for i := range m {
		terms.covariances(cross.Row(i), from, i, to)
		terms.covariances(posterior.Row(i), from, i, from)
		posterior.Row(i)[i] += p.Kernel.noise(from, i) + 10*jitter*posterior.Row(i)[i]
	}
	factor.Whiten(cross)
	posterior.AddDots(-1, cross, cross)
	floats.Scale(p.Variance, posterior.Data)
	return posterior, nil
}
