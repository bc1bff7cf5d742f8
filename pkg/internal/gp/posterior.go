package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/internal/dense"
)

// prior is an independent normal belief about each hyperparameter, within hard limits.
type prior struct {
	mean, precision, lo, hi Kernel
}

func newPrior(axes []Axis, powers []float64) prior {
	var p prior
	add := func(mean, precision, lo, hi float64) {
		p.mean, p.precision, p.lo, p.hi = append(p.mean, mean), append(p.precision, precision), append(p.lo, lo), append(p.hi, hi)
	}
	for range axes {
		add(-1, 0.05, -16, 4)
	}
	for j, axis := range axes {
		switch {
		case powers != nil && !math.IsNaN(powers[j]):
			add(powers[j], 1, powers[j], powers[j])
		case axis.Shift == 0:
			add(0.5, 2, -2, 4)
		default:
			add(1, 2, -2, 4)
		}
	}
	for range axes {
		add(0, 6, -4, 4)
	}
	for range axes {
		add(0, 6, -4, 4)
	}
	for range singles {
		add(0, 0, -40, 10)
	}
	return p
}

func (p prior) value(k Kernel) float64 {
	sum := 0.0
	for i, v := range k {
		sum += p.precision[i] * (v - p.mean[i]) * (v - p.mean[i]) / 2
	}
	return sum
}

func (p prior) smoothStart() Kernel {
	start := slices.Clone(p.mean)
	copy(start.singles(), []float64{matern5: -3, matern3: -7, matern1: -10, nugget: -12})
	return start
}

func (p prior) roughStart() Kernel {
	start := slices.Clone(p.mean)
	copy(start.singles(), []float64{matern5: 0, matern3: 0, matern1: -2, nugget: -4})
	start.shareRate(0.5)
	return start
}

// shortened returns a start with short length scales and some noise.
func (k Kernel) shortened() Kernel {
	start := slices.Clone(k)
	start.shareRate(1.5)
	start.singles()[nugget] = -3
	return start
}

// shareRate gives every input one length scale, such that their rates together have this logarithm.
func (k Kernel) shareRate(log float64) {
	for j := range k.block(logRate) {
		k[j] = log - math.Log(float64(k.inputs()))/2
	}
}

// plain returns the belief in which the amplitudes are constant and no input is warped, unless its
// power is fixed; a start for it; and the number of parameters that it saves.
func (p prior) plain() (belief prior, start Kernel, saved int) {
	belief, start = prior{p.mean, p.precision, slices.Clone(p.lo), slices.Clone(p.hi)}, slices.Clone(p.mean)
	copy(start.singles(), []float64{matern5: -12, matern3: -16, matern1: -19, nugget: -8})
	for i := power * start.inputs(); i < blocks*start.inputs(); i++ {
		if p.lo[i] < p.hi[i] {
			if saved++; i < amplitude*start.inputs() {
				start[i] = 1
			}
			belief.lo[i], belief.hi[i] = start[i], start[i]
		}
	}
	return belief, start, saved
}

// descend returns a kernel of locally greatest posterior, and the negative logarithm of that, by
// damped Newton steps.
func descend(l *likelihood, p prior, k Kernel, steps int) (Kernel, float64) {
	const maxDamping, worthwhile = 1e3, 0.02
	value, damping, idle := l.value(k)+p.value(k), 1.0, 0
	for step := 0; step < steps && idle < 2 && damping < maxDamping && value < math.Inf(1); step++ {
		gradient, information := l.derivatives()
		for ; damping < maxDamping; damping *= 5 {
			next := p.step(k, gradient, information, damping)
			if nextValue := l.value(next) + p.value(next); nextValue < value {
				if idle++; value-nextValue > worthwhile {
					idle = 0
				}
				k, value, damping = next, nextValue, max(damping/3, 1e-3)
				break
			}
		}
	}
	return k, value
}

// step takes one Newton step, in which a parameter that presses against its limit stays there.
func (p prior) step(k, gradient Kernel, information dense.Matrix, damping float64) Kernel {
	// The information understates the curvature for outputs that are smoother than the kernel expects.
	const understated, held, longest = 1.5, 1e30, 2
	system := dense.Of(len(k), len(k), slices.Clone(information.Data))
	move := make(Kernel, len(k))
	for i, v := range k {
		move[i] = -gradient[i] - p.precision[i]*(v-p.mean[i])
		floats.Scale(understated+damping, system.Row(i))
		system.Row(i)[i] += p.precision[i] + damping*2
		if v <= p.lo[i] && move[i] <= 0 || v >= p.hi[i] && move[i] >= 0 {
			system.Row(i)[i] = held
		}
	}
	factor, ok := dense.Factor(system)
	if !ok {
		return k
	}
	factor.Solve(dense.Of(1, len(k), move))
	for i, v := range k {
		move[i] = min(max(v+min(max(move[i], -longest), longest), p.lo[i]), p.hi[i])
	}
	return move
}
