package dataset

import (
	"fmt"
	"math"
)

// Scaler maps each column by (v - Offset) / Scale.
type Scaler struct {
	Offset, Scale []float64
}

// Standardiser returns the scaler that gives each column of t mean 0 and standard deviation 1.
// A column that is constant to rounding keeps the scale 1.
func Standardiser(t *Table) Scaler {
	s := Scaler{make([]float64, t.Cols), make([]float64, t.Cols)}
	n := float64(t.Rows)
	for i := range t.Rows {
		for j, v := range t.Row(i) {
			s.Offset[j] += (v - s.Offset[j]) / float64(i+1)
		}
	}
	for i := range t.Rows {
		for j, v := range t.Row(i) {
			s.Scale[j] += (v - s.Offset[j]) * (v - s.Offset[j])
		}
	}
	for j := range s.Scale {
		s.Scale[j] = usableScale(math.Sqrt(s.Scale[j]/n), s.Offset[j])
	}
	return s
}

// RangeScaler returns the scaler that maps each column of t onto [0, 1].
// A column that is constant to rounding keeps the scale 1.
func RangeScaler(t *Table) Scaler {
	s := Scaler{make([]float64, t.Cols), make([]float64, t.Cols)}
	for j := range t.Cols {
		lo, hi := math.Inf(1), math.Inf(-1)
		for i := range t.Rows {
			lo, hi = min(lo, t.At(i, j)), max(hi, t.At(i, j))
		}
		s.Offset[j], s.Scale[j] = lo, usableScale(hi-lo, lo)
	}
	return s
}

func usableScale(spread, level float64) float64 {
	const rounding = 1e-14
	if spread <= rounding*math.Abs(level) {
		return 1
	}
	return spread
}

// Apply returns t in scaled units.
func (s Scaler) Apply(t *Table) *Table {
	scaled, offset, scale := t.Like(t.Rows), s.Offset[:t.Cols], s.Scale[:t.Cols]
	for i := range t.Rows { // Not by Map, whose calls would take a third of a network's prediction.
		to := scaled.Row(i)
		for j, v := range t.Row(i) {
			to[j] = (v - offset[j]) / scale[j]
		}
	}
	return scaled
}

// Invert returns the scaled table t in its original units.
func (s Scaler) Invert(t *Table) *Table {
	return t.Map(func(j int, v float64) float64 { return v*s.Scale[j] + s.Offset[j] })
}

// Log returns the natural logarithm of t. A value <= 0 is an error that names its column.
func (t *Table) Log() (*Table, error) {
	for k, v := range t.Data {
		if v <= 0 {
			return nil, fmt.Errorf("log scaling needs values > 0, but %s has %v in row %d", t.Label(k%t.Cols), v, k/t.Cols+1)
		}
	}
	return t.Map(func(_ int, v float64) float64 { return math.Log(v) }), nil
}
