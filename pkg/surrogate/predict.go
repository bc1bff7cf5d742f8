package surrogate

import (
	"fmt"
	"math"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
)

// Prediction is a model's answer, in physical units, with a row per row of inputs.
type Prediction struct {
	Outputs *dataset.Table
	// Lower and Upper are the intervals of PredictWithin.
	Lower, Upper *dataset.Table
	// Outside lists the rows with an input outside the training range, where neither the outputs nor
	// the intervals can be trusted. A row with a NaN is among them, and its outputs are NaN.
	Outside []Extrapolation
}

// Extrapolation is the first input of a row that lies outside the training range.
type Extrapolation struct {
	// Row counts from 0.
	Row int
	// Input names the column.
	Input                  string
	Value, Lowest, Highest float64
}

func (e Extrapolation) String() string {
	if math.IsNaN(e.Value) {
		return fmt.Sprintf("row %d: %s has no value", e.Row+1, e.Input)
	}
	return fmt.Sprintf("row %d: %s is %.6g, outside the training range %.6g to %.6g", e.Row+1, e.Input, e.Value, e.Lowest, e.Highest)
}

// Predict returns the outputs at each row of inputs. Columns are matched by name if the model and the
// table both have names, and else by position.
func (m *Model) Predict(inputs *dataset.Table) (Prediction, error) {
	p, _, err := m.predict(inputs)
	return p, err
}

// predict also returns the inputs that the parts saw.
func (m *Model) predict(inputs *dataset.Table) (Prediction, *dataset.Table, error) {
	inputs, err := m.match(inputs)
	if err != nil {
		return Prediction{}, nil, err
	}
	p, used := Prediction{Outside: m.outside(inputs)}, inputs
	if !slices.Equal(m.d.Used, arith.Span(0, inputs.Cols)) {
		used = inputs.TakeColumns(m.d.Used)
	}
	if p.Outputs, err = m.evaluate(used); err != nil {
		return Prediction{}, nil, err
	}
	for _, outside := range p.Outside {
		if slices.ContainsFunc(inputs.Row(outside.Row), arith.NotFinite) {
			for j := range p.Outputs.Cols {
				p.Outputs.Row(outside.Row)[j] = math.NaN()
			}
		}
	}
	return p, used, nil
}

// evaluate takes the inputs that the parts use.
func (m *Model) evaluate(used *dataset.Table) (*dataset.Table, error) {
	const block = 1296 // A multiple of the tiles that networks predict.
	outputs := dataset.New(used.Rows, m.outputs())
	outputs.Names, outputs.Components = slices.Clone(m.d.OutputNames), m.d.Components
	return outputs, parallel.Blocks(used.Rows, block, func(from, to int) error {
		for first, part := range m.d.Parts {
			coefficients, err := blend(part.Members, rowRange(used, from, to), part.Encoding.coefficients())
			if err != nil {
				return err
			}
			part.Encoding.decode(matrix(outputs).View(from, to, first, first+len(part.Encoding.Mean)), coefficients)
		}
		return nil
	})
}

func (m *Model) match(inputs *dataset.Table) (*dataset.Table, error) {
	if inputs == nil || len(m.d.Parts) == 0 {
		return nil, fmt.Errorf("a prediction needs a fitted model and inputs")
	}
	matched, err := inputs.Match(len(m.d.Lowest), m.d.InputNames)
	if err != nil {
		return nil, fmt.Errorf("the inputs differ from the model's: %w", err)
	}
	return matched, nil
}

func (m *Model) outside(inputs *dataset.Table) []Extrapolation {
	var found []Extrapolation
	named := dataset.Table{Names: m.d.InputNames}
	labels := make([]string, inputs.Cols)
	for i := range inputs.Rows {
		for j, v := range inputs.Row(i) {
			if !(m.d.Lowest[j] <= v && v <= m.d.Highest[j]) {
				if labels[j] == "" {
					labels[j] = named.Label(j)
				}
				found = append(found, Extrapolation{i, labels[j], v, m.d.Lowest[j], m.d.Highest[j]})
				break
			}
		}
	}
	return found
}
