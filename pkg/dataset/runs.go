package dataset

import (
	"fmt"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
)

// Runs pairs the inputs of a simulation with its outputs, row by row. Every value is finite.
type Runs struct {
	Inputs, Outputs *Table
	// SetAside lists the runs that were left out.
	SetAside []Failure
}

// Failure is a run that gave no usable result.
type Failure struct {
	// Row counts from 0 in the original design or file.
	Row    int
	Reason string
}

// String counts the row from 1, as a file does.
func (f Failure) String() string { return fmt.Sprintf("row %d: %s", f.Row+1, f.Reason) }

// Pair aligns inputs with outputs and sets aside the rows that hold a NaN or an infinity.
func Pair(inputs, outputs *Table) (Runs, error) {
	if inputs.Rows != outputs.Rows {
		return Runs{}, fmt.Errorf("the inputs have %d rows and the outputs %d; expected one row per run in both", inputs.Rows, outputs.Rows)
	}
	var kept []int
	var setAside []Failure
	for i := range inputs.Rows {
		if j := slices.IndexFunc(inputs.Row(i), arith.NotFinite); j >= 0 {
			setAside = append(setAside, Failure{i, fmt.Sprintf("input %s is %v", inputs.Label(j), inputs.At(i, j))})
		} else if j := slices.IndexFunc(outputs.Row(i), arith.NotFinite); j >= 0 {
			setAside = append(setAside, Failure{i, fmt.Sprintf("output %s is %v", outputs.Label(j), outputs.At(i, j))})
		} else {
			kept = append(kept, i)
		}
	}
	runs := Runs{Inputs: inputs, Outputs: outputs}
	if setAside != nil {
		runs = runs.Take(kept)
		runs.SetAside = setAside
	}
	return runs, nil
}

// Len returns the number of runs.
func (r Runs) Len() int {
	if r.Inputs == nil {
		return 0
	}
	return r.Inputs.Rows
}

// Take returns a copy of the given runs, in the given order.
func (r Runs) Take(rows []int) Runs {
	return Runs{Inputs: r.Inputs.Take(rows), Outputs: r.Outputs.Take(rows)}
}
