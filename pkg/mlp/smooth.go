package mlp

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/backend"
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/dense"
)

// Smooth trains one layer of SiLU neurons by variable projection, in float64, on runs that are
// already scaled: least squares gives the output weights, and Levenberg-Marquardt steps move the
// hidden ones. A step costs runs × (Hidden × inputs)², whatever the number of outputs.
type Smooth struct {
	// Hidden is the number of neurons. The default is 30.
	Hidden int
	// Iterations limits the steps. The default is 150.
	Iterations int
	Seed       int
}

// Train returns the trained network.
func (s Smooth) Train(runs dataset.Runs) (Network, error) {
	sizes, err := layoutFor(runs, []int{cmp.Or(s.Hidden, 30)})
	if err != nil {
		return Network{}, err
	}
	const maxWeights = 5000
	if sizes.offset(1) > maxWeights {
		return Network{}, fmt.Errorf("%d neurons on %d inputs have more than the %d weights that a smooth network may have", sizes[1], sizes[0], maxWeights)
	}
	graphs, err := smoothGraphs()
	if err != nil {
		return Network{}, err
	}
	var best *candidate
	if err := backend.Try(func() { best = s.descend(newProjection(graphs, sizes, runs)) }); err != nil {
		return Network{}, err
	}
	if best == nil {
		return Network{}, errors.New("a smooth network cannot be fitted: its sums are not finite")
	}
	return Network{Sizes: sizes, Activation: SiLU, Weights: slices.Concat(best.hidden, best.output.Data)}, nil
}

// descend lowers squares + penalty |weights|². The penalty follows the mean square, as a normal
// prior on the weights would have it: strong while the fit is poor or the data noisy, then fading.
func (s Smooth) descend(p *projection) *candidate {
	const priorPrecision, leastPenalty, maxDamping = 0.1, 1e-13, 1e6
	random := newRandom(s.Seed)
	hidden := make([]float64, p.sizes.offset(1))
	for i := range hidden {
		hidden[i] = random.NormFloat64() / math.Sqrt(float64(p.sizes[0]))
		if (i+1)%(p.sizes[0]+1) == 0 {
			hidden[i] = random.NormFloat64()
		}
	}
	penalty, damping := 1e-2, 1e-2
	best := p.evaluate(hidden, penalty)
	for step := 0; best != nil && step < cmp.Or(s.Iterations, 150) && damping < maxDamping; step++ {
		curvature, downhill := p.linearise(best)
		wanted := max(priorPrecision*best.squares/p.runs, leastPenalty*p.runs)
		penalty = max(min(wanted, 2*penalty), penalty/1.3)
		for ; damping < maxDamping; damping *= 3 {
			next := p.evaluate(dampedStep(best.hidden, curvature, downhill, penalty, damping*p.runs), penalty)
			if next != nil && next.loss(penalty) < best.loss(penalty) {
				best, damping = next, max(damping/2, 1e-16)
				break
			}
		}
	}
	return best
}

// dampedStep returns the weights after one step, or nil if the damping is too weak for one.
func dampedStep(weights []float64, curvature dense.Matrix, downhill []float64, penalty, damping float64) []float64 {
	n := len(weights)
	system, move := dense.Of(n, n, slices.Clone(curvature.Data)), slices.Clone(downhill)
	for i := range n {
		system.Row(i)[i] += penalty + damping
	}
	factor, ok := dense.Factor(system)
	if !ok {
		return nil
	}
	floats.AddScaled(move, -penalty, weights)
	factor.Solve(dense.Of(1, n, move))
	floats.Add(move, weights)
	return move
}
