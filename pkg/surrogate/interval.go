package surrogate

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/dense"
)

// calibration gives cross-conformal intervals. The half-width at a column is a rank of that column's
// held-out errors, each divided by how large errors were expected to be at its inputs.
type calibration struct {
	// Size is the log of that expected size: a plane over the inputs, held within Least and Most.
	Size        *member
	Least, Most float64
	// Runs is the number of held-out runs. Ranks lists the ranks that are kept, rising, from 1.
	Runs  int
	Ranks []int
	// Scores is [ranks, columns].
	Scores []float64 `json:"-"`
}

// calibrate takes the residuals of the first runs, in the given units.
func calibrate(inputs *dataset.Table, scalings []Scaling, residuals *dataset.Table, unit []float64) (*calibration, error) {
	n := residuals.Rows
	sizes := dataset.Runs{Inputs: rowRange(inputs, 0, n), Outputs: logSizes(residuals)}
	c := &calibration{Runs: n, Ranks: keptRanks(n), Least: slices.Min(sizes.Outputs.Data), Most: slices.Max(sizes.Outputs.Data)}
	// No run's expected size may come from its own error.
	var expected []float64
	for k := range min(n, 10) {
		inner := folds{runs: n, parts: min(n, 10), count: min(n, 10)}
		if err := c.fitSize(inner.training(sizes, k), scalings); err != nil {
			return nil, err
		}
		some, err := c.sizes(inner.held(sizes.Inputs, k))
		if err != nil {
			return nil, err
		}
		expected = append(expected, some...)
	}
	c.Scores = make([]float64, len(c.Ranks)*residuals.Cols)
	scores := make([]float64, n)
	for j := range residuals.Cols {
		for i := range scores {
			scores[i] = math.Abs(residuals.Data[i*residuals.Cols+j]) * unit[j] / expected[i]
		}
		slices.Sort(scores)
		for r, rank := range c.Ranks {
			c.Scores[r*residuals.Cols+j] = scores[rank-1]
		}
	}
	return c, c.fitSize(sizes, scalings)
}

// logSizes returns the log of each run's error, raised a little so that a lucky run counts less.
func logSizes(residuals *dataset.Table) *dataset.Table {
	sizes := table(dense.Of(residuals.Rows, 1, runErrors(residuals)))
	floor := slices.Sorted(slices.Values(sizes.Data))[sizes.Rows/10] + 1e-100
	return sizes.Map(func(_ int, size float64) float64 { return math.Log(size + floor) })
}

// keptRanks returns every rank of few runs. Of many it keeps the hundredths, and halving shares of the top.
func keptRanks(runs int) []int {
	ranks := []int{runs}
	for percent := 50; percent < 100; percent++ {
		ranks = append(ranks, conformalRank(runs, float64(percent)/100))
	}
	for percent := 10; percent < 50; percent += 5 {
		ranks = append(ranks, conformalRank(runs, float64(percent)/100))
	}
	for miss := 0.005; miss > 1e-5; miss /= 2 {
		ranks = append(ranks, conformalRank(runs, 1-miss))
	}
	ranks = slices.DeleteFunc(ranks, func(rank int) bool { return rank > runs })
	slices.Sort(ranks)
	return slices.Compact(ranks)
}

// conformalRank is the rank among so many errors that a new one stays below with this probability.
func conformalRank(runs int, coverage float64) int {
	return int(math.Ceil(float64(runs+1)*coverage - 1e-9))
}

func (c *calibration) fitSize(sizes dataset.Runs, scalings []Scaling) error {
	const ridge = 10
	inputs := newFeatures(sizes.Inputs, scalings, false)
	plane, err := leastSquares(inputs.of(sizes.Inputs), sizes.Outputs, ridge)
	c.Size = &member{Learner: Plane, Weight: 1, Features: inputs, Network: newNetwork(plane)}
	return err
}

func (c *calibration) sizes(inputs *dataset.Table) ([]float64, error) {
	logs, err := c.Size.predict(inputs, 1)
	for i, log := range logs.Data {
		logs.Data[i] = math.Exp(min(max(log, c.Least), c.Most))
	}
	return logs.Data, err
}

// scores returns each column's half-width at the expected size 1.
func (c *calibration) scores(coverage float64) ([]float64, error) {
	if !(coverage > 0 && coverage < 1) {
		return nil, fmt.Errorf("the coverage must lie between 0 and 1, as 0.9 does, but is %g", coverage)
	}
	if c == nil {
		return nil, fmt.Errorf("the recipe %s holds out no runs, so it gives no intervals: fit with the recipe %s", PMSEPaper, Auto)
	}
	at, _ := slices.BinarySearch(c.Ranks, conformalRank(c.Runs, coverage))
	if at == len(c.Ranks) {
		return nil, fmt.Errorf("intervals that cover %g need at least %.0f runs to calibrate on, but the fit held out %d",
			coverage, math.Ceil(coverage/(1-coverage)-1e-9), c.Runs)
	}
	columns := len(c.Scores) / len(c.Ranks)
	return c.Scores[at*columns:][:columns], nil
}

// PredictWithin is Predict with an interval at every output, which holds the true value with about
// the given probability for inputs drawn as the training runs were.
func (m *Model) PredictWithin(inputs *dataset.Table, coverage float64) (Prediction, error) {
	p, used, err := m.predict(inputs)
	if err != nil {
		return Prediction{}, err
	}
	p.Lower, p.Upper = p.Outputs.Like(inputs.Rows), p.Outputs.Like(inputs.Rows)
	for first, part := range m.d.Parts {
		scores, err := part.Calibration.scores(coverage)
		if err != nil {
			return Prediction{}, err
		}
		sizes, err := part.Calibration.sizes(used)
		if err != nil {
			return Prediction{}, err
		}
		for i, size := range sizes {
			for j, score := range scores {
				centre := p.Outputs.At(i, first+j)
				p.Lower.Row(i)[first+j], p.Upper.Row(i)[first+j] = centre-size*score, centre+size*score
			}
		}
	}
	return p, nil
}

// Coverage compares intervals with the truth, column by column.
type Coverage struct {
	// Covered is the share of the runs whose interval holds the truth; Width is its mean width.
	Covered, Width []float64
	// Overall is the mean of Covered.
	Overall float64
}

// Coverage measures how often the intervals hold the true outputs.
func (p Prediction) Coverage(truth *dataset.Table) (Coverage, error) {
	if p.Lower == nil {
		return Coverage{}, fmt.Errorf("this prediction has no intervals: use PredictWithin")
	}
	truth, err := truth.Match(p.Lower.Cols, p.Lower.Names)
	if err != nil || truth.Rows != p.Lower.Rows || truth.Rows == 0 {
		return Coverage{}, fmt.Errorf("the truth needs the %d rows and %d columns of the prediction", p.Lower.Rows, p.Lower.Cols)
	}
	c := Coverage{Covered: make([]float64, truth.Cols), Width: make([]float64, truth.Cols)}
	for k, v := range truth.Data {
		if p.Lower.Data[k] <= v && v <= p.Upper.Data[k] {
			c.Covered[k%truth.Cols]++
		}
		c.Width[k%truth.Cols] += p.Upper.Data[k] - p.Lower.Data[k]
	}
	floats.Scale(1/float64(truth.Rows), c.Covered)
	floats.Scale(1/float64(truth.Rows), c.Width)
	c.Overall = floats.Sum(c.Covered) / float64(truth.Cols)
	return c, nil
}
