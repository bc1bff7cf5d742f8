package metric

import (
	"cmp"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

// Run is a run and its error.
type Run struct {
	// Row counts from 0.
	Row int
	SE  float64
	// Share is the run's part of the squared error of all runs, from 0 to 1.
	Share float64
}

// Runs is a list of runs that shows as one table.
type Runs []Run

// WorstRuns returns the n runs with the largest SE, the worst first.
func (e *Errors) WorstRuns(n int) Runs {
	var runs Runs
	total := floats.Sum(e.SE)
	for _, i := range largest(e.SE, n) {
		runs = append(runs, Run{e.Rows[i], e.SE[i], ratio(e.SE[i], total)})
	}
	return runs
}

// Spot is a column and what is known of its error.
type Spot struct {
	// Column counts from 0. Name is its name, if it has one.
	Column int
	Name   string
	// Component counts from 1, and is 0 in a scalar field.
	Component int
	// Place has the coordinates and the file's own labels, after Spots.On.
	Place *mesh.Place
	PMSE  float64
	// Interval is the bootstrap interval of the PMSE. It is nil with one run.
	Interval *Interval
	// Worst is the run with the largest error here; its SE and Share are for this column alone.
	Worst Run
}

// Spots is a list of columns that shows as one table.
type Spots []Spot

// WorstPoints returns the n columns with the largest PMSE, the worst first. truth and pred are
// those that were measured. It takes one Bootstrap or none.
func (e *Errors) WorstPoints(truth, pred dataset.Source, n int, bootstrap ...Bootstrap) (Spots, error) {
	g, err := sharedEngine()
	if err := cmp.Or(err, e.checkMeasured(truth, pred)); err != nil || n < 1 {
		return nil, err
	}
	columns := largest(e.PMSE, n)
	squared, err := e.extraSquaredErrors(g, truth, pred, truth, columns)
	if err != nil {
		return nil, err
	}
	byRun := dataset.Table{Rows: len(e.Rows), Cols: len(columns), Data: squared}
	for k, v := range squared {
		if math.IsNaN(v) {
			squared[k] = math.Inf(1)
		}
	}
	spots := make(Spots, len(columns))
	for k, j := range columns {
		alone := Errors{Rows: e.Rows, SE: byRun.Column(k)}
		spots[k] = Spot{Column: j, PMSE: e.PMSE[j], Worst: alone.WorstRuns(1)[0]}
		if e.Names != nil {
			spots[k].Name = e.Names[j]
		}
		if e.Components > 1 {
			spots[k].Component = j%e.Components + 1
		}
	}
	if len(e.Rows) == 1 {
		return spots, nil
	}
	intervals, err := e.Intervals(truth, pred, columns, bootstrap...)
	if err != nil {
		return nil, err
	}
	for k := range spots {
		spots[k].Interval = &intervals[k]
	}
	return spots, nil
}

// On returns the spots with their places on a mesh. field gives the location and the components of
// the columns, as Mesh.FieldOf finds them for the PMSE.
func (s Spots) On(m *mesh.Mesh, field mesh.Field) (Spots, error) {
	if m == nil {
		return nil, errors.New("there is no mesh to place the points on")
	}
	if err := m.Validate(); err != nil {
		return nil, err
	}
	placed := make(Spots, len(s))
	for k, spot := range s {
		if err := checkIndices("value on the mesh", []int{spot.Column}, m.Count(field.Location)*max(1, field.Components)); err != nil {
			return nil, err
		}
		spot.Place = new(m.Place(field, spot.Column))
		placed[k] = spot
	}
	return placed, nil
}
