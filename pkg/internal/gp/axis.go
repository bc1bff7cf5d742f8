package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/dense"
)

// Axis makes an input positive and takes its standardised logarithm, which is free of its unit.
type Axis struct {
	// The positive value is Sign x + Shift.
	Sign, Shift float64
	// Below Floor, outside the data, the logarithm continues as a straight line.
	Floor          float64
	Centre, Spread float64
}

// UsualReach suits NewAxis unless there is reason to expect a power law.
const UsualReach = 8.0

// NewAxis returns the axis of an input with these values. Values that are spread evenly down to almost 0
// are shifted if their median is more than reach times the lowest, which would lie far from the others.
func NewAxis(values []float64, reach float64) Axis {
	sorted := slices.Sorted(slices.Values(values))
	a, lo, median, hi := Axis{Sign: 1, Spread: 1}, sorted[0], math.Abs(sorted[len(sorted)/2]), sorted[len(sorted)-1]
	if hi <= 0 {
		a.Sign, lo, hi = -1, -hi, -lo
	}
	switch {
	case lo > 0 && (lo > median/reach || median < hi/5):
		a.Floor = lo / 1000
	case lo == hi:
		a.Shift, a.Floor = 1, 1
	case lo == 0:
		a.Shift, a.Floor = hi/50, hi/100
	case lo > 0:
		a.Shift, a.Floor = median/4, median/8
	default:
		a.Shift, a.Floor = hi-2*lo, (hi-lo)/2
	}
	logs := make([]float64, len(values))
	for i, v := range values {
		logs[i] = a.Position(v)
	}
	centre, spread := stat.PopMeanStdDev(logs, nil)
	if a.Centre = centre; lo < hi && spread > 0 {
		a.Spread = spread
	}
	return a
}

// Position returns the standardised logarithm of a value.
func (a Axis) Position(x float64) float64 {
	positive := a.Sign*x + a.Shift
	log := math.Log(max(positive, a.Floor)) + max(min(positive/a.Floor-1, 0), -3)
	return (log - a.Centre) / a.Spread
}

// positions returns those of a table's rows as [inputs, rows].
func positions(axes []Axis, inputs *dataset.Table) dense.Matrix {
	all := dense.New(len(axes), inputs.Rows)
	for j, axis := range axes {
		for i := range inputs.Rows {
			all.Row(j)[i] = axis.Position(inputs.At(i, j))
		}
	}
	return all
}
