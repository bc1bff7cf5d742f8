package surrogate

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/dense"
)

// encoding turns outputs into the few well-scaled coefficients that learners fit, and back.
type encoding struct {
	Scaling Scaling
	// Modes is the size of the reduced basis, or 0 if every column is a coefficient.
	Modes int
	// An output is Scale (Mean + Basis coefficients), times the norm or, under Log, as Sign exp(that).
	// A constant column has Scale 0, and its value in Mean.
	Sign, Scale, Mean []float64 `json:"-"`
	// Basis is [columns, Modes].
	Basis []float64 `json:"-"`
}

// newEncoding needs a scaling that checkScaling accepts. With maxModes 0 it makes no basis.
func newEncoding(outputs *dataset.Table, scaling Scaling, maxModes int) (*encoding, error) {
	e := &encoding{Scaling: scaling, Sign: make([]float64, outputs.Cols), Mean: make([]float64, outputs.Cols)}
	varies, logs := varyingColumns(outputs), outputs
	if scaling == Log {
		for j, v := range outputs.Row(0) {
			e.Sign[j] = math.Copysign(1, v)
		}
		logs = outputs.Map(func(_ int, v float64) float64 { return math.Log(math.Abs(v)) })
	}
	e.Scale = dataset.Standardiser(logs).Scale
	for j := range e.Scale {
		if !varies[j] {
			e.Scale[j] = 0
		}
	}
	if maxModes > 0 && scaling != Log {
		favourLargeColumns(e.Scale, max(outputs.Components, 1))
	}
	centred, _ := e.normalise(outputs)
	centre := dataset.Standardiser(centred).Offset
	for i := range centred.Rows {
		floats.Sub(centred.Row(i), centre)
	}
	for j := range e.Mean {
		if e.Mean[j] = centre[j]; !varies[j] {
			e.Mean[j] = outputs.At(0, j)
		}
	}
	if maxModes == 0 {
		return e, nil
	}
	basis, err := principalModes(centred, maxModes)
	e.Modes, e.Basis = basis.Rows, basis.Transposed().Data
	return e, err
}

// favourLargeColumns moves each standard deviation halfway, in logs, to the typical one of its
// component. Modes then serve both the physical error, which the large columns make, and the
// standardised one. Columns that span many orders can hardly share a unit, and stay as they are.
func favourLargeColumns(deviations []float64, components int) {
	const fieldLike = 1e3
	for c := range components {
		var varying []float64
		for j := c; j < len(deviations); j += components {
			if deviations[j] > 0 {
				varying = append(varying, deviations[j])
			}
		}
		slices.Sort(varying)
		if n := len(varying); n > 0 && varying[n-1] < fieldLike*varying[n/4] {
			typical := floats.Norm(varying, 2) / math.Sqrt(float64(n))
			for j := c; j < len(deviations); j += components {
				deviations[j] = math.Sqrt(deviations[j]) * math.Sqrt(typical)
			}
		}
	}
}

// varyingColumns tells the columns that vary from those that hold a constant or, beside the rest of
// a field, mere rounding.
func varyingColumns(t *dataset.Table) []bool {
	const rounding = 1e-14
	lo, hi := slices.Clone(t.Row(0)), slices.Clone(t.Row(0))
	for i := range t.Rows {
		for j, v := range t.Row(i) {
			lo[j], hi[j] = min(lo[j], v), max(hi[j], v)
		}
	}
	ranges, level := floats.SubTo(make([]float64, t.Cols), hi, lo), 0.0
	if t.IsField() {
		level = slices.Max(ranges)
	}
	varies := make([]bool, t.Cols)
	for j, spread := range ranges {
		varies[j] = spread > rounding*max(level, math.Abs(lo[j]))
	}
	return varies
}

// checkScaling says why outputs cannot take a scaling.
func checkScaling(outputs *dataset.Table, scaling Scaling, label func(column int) string) error {
	switch varies := varyingColumns(outputs); scaling {
	case Log:
		for k, v := range outputs.Data {
			if j := k % outputs.Cols; varies[j] && (v == 0 || v > 0 != (outputs.Data[j] > 0)) {
				return fmt.Errorf("log scaling needs values of one sign, but output %s reaches or crosses 0", label(j))
			}
		}
	case NormAndShape:
		if !outputs.IsField() {
			return fmt.Errorf("the scaling %s is for fields, which have more than 16 columns", scaling)
		}
		for i := range outputs.Rows {
			if zero := !slices.ContainsFunc(arith.Span(0, outputs.Cols), func(j int) bool { return varies[j] && outputs.At(i, j) != 0 }); zero {
				return fmt.Errorf("the scaling %s cannot take a run whose field is 0", scaling)
			}
		}
	}
	return nil
}

// normalise returns the outputs in the unit of Mean, and under NormAndShape the log of each norm.
func (e *encoding) normalise(outputs *dataset.Table) (scaled *dataset.Table, logNorms []float64) {
	scaled = outputs.Map(func(j int, v float64) float64 {
		switch {
		case e.Scale[j] == 0:
			return 0
		case e.Scaling == Log:
			v = math.Log(math.Abs(v))
		}
		return v / e.Scale[j]
	})
	if e.Scaling == NormAndShape {
		for i := range scaled.Rows {
			norm := max(floats.Norm(scaled.Row(i), 2), math.SmallestNonzeroFloat64)
			logNorms = append(logNorms, math.Log(norm))
			for j := range scaled.Row(i) {
				scaled.Row(i)[j] /= norm
			}
		}
	}
	return scaled, logNorms
}

// normColumns is 1 if the first coefficient is the log of the norm, else 0.
func (e *encoding) normColumns() int {
	if e.Scaling == NormAndShape {
		return 1
	}
	return 0
}

func (e *encoding) coefficients() int {
	if e.Modes == 0 {
		return len(e.Mean)
	}
	return e.normColumns() + e.Modes
}

// groups returns where each run of coefficients that are about equally smooth begins, and the end.
func (e *encoding) groups() []int {
	if e.Modes == 0 {
		return arith.Span(0, len(e.Mean)+1)
	}
	bounds := arith.Span(0, e.normColumns()+1)
	for mode := 1; mode < min(e.Modes, 64); mode *= 2 {
		bounds = append(bounds, e.normColumns()+mode)
	}
	return append(bounds, e.coefficients())
}

func (e *encoding) encode(outputs *dataset.Table) *dataset.Table {
	centred, logNorms := e.normalise(outputs)
	for i := range centred.Rows {
		for j, scale := range e.Scale {
			if scale != 0 {
				centred.Row(i)[j] -= e.Mean[j]
			}
		}
	}
	if e.Modes == 0 {
		return centred
	}
	coefficients := dense.New(outputs.Rows, e.coefficients())
	for i, logNorm := range logNorms {
		coefficients.Row(i)[0] = logNorm
	}
	coefficients.View(0, outputs.Rows, e.normColumns(), coefficients.Cols).AddDots(1, matrix(centred), e.basis().Transposed())
	return table(coefficients)
}

func (e *encoding) basis() dense.Matrix { return dense.Of(len(e.Mean), e.Modes, e.Basis) }

// decode writes the outputs of the coefficients into out, which holds zeros.
func (e *encoding) decode(out, coefficients dense.Matrix) {
	if e.Modes > 0 {
		out.AddDots(1, coefficients.View(0, out.Rows, e.normColumns(), coefficients.Cols), e.basis())
	}
	for i := range out.Rows {
		row, norm := out.Row(i), 1.0
		if e.Modes == 0 {
			copy(row, coefficients.Row(i))
		} else if e.Scaling == NormAndShape {
			norm = math.Exp(coefficients.Row(i)[0])
		}
		for j, scale := range e.Scale {
			if row[j] = (row[j] + e.Mean[j]) * scale * norm; scale == 0 {
				row[j] = e.Mean[j]
			} else if e.Scaling == Log {
				row[j] = e.Sign[j] * math.Exp(row[j])
			}
		}
	}
}

func (e *encoding) decoded(coefficients dense.Matrix) *dataset.Table {
	out := dense.New(coefficients.Rows, len(e.Mean))
	e.decode(out, coefficients)
	return table(out)
}
