package report

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/figure"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
	"github.com/ersatz-lab/ersatz/pkg/metric"
)

// Map draws the PMSE; for vectors, that of the error's length. Change the result's View, Cut or Scale at will.
func (s *Score) Map() figure.Contour {
	e := s.shown()
	return s.contour(s.titled("Pointwise mean squared error"), figure.Scale{Label: s.label("PMSE", true)},
		figure.Panel{Field: s.field("", e.VectorPMSE(), 1), Note: fmt.Sprintf("MSE %.4g over %d runs", e.MSE, len(e.Rows))})
}

// ComponentMap draws any values with one per column, such as Point.Bias, in a panel per component,
// each on its own scale.
func (s *Score) ComponentMap(title string, values []float64, scale figure.Scale) figure.Contour {
	panels := make([]figure.Panel, s.Components)
	for c := range panels {
		panels[c].Field = s.field("", values, s.Components)
		if s.Components > 1 {
			panels[c].Title, panels[c].Component = fmt.Sprintf("Component %d", c+1), c+1
			panels[c].Scale = new(scale)
		}
	}
	return s.contour(title, scale, panels...)
}

// WorstRun draws the truth, the prediction and the error of the run with the largest SE.
func (s *Score) WorstRun() figure.Comparison {
	return figure.Comparison{
		Title: s.titled(fmt.Sprintf("The worst run, row %d", s.WorstRow+1)), Mesh: s.canvas(), View: s.Drawing.View,
		Truth: s.Worst.Truth, Prediction: s.Worst.Prediction, Field: s.layout(),
		Scale: figure.Scale{Label: s.Drawing.Unit},
	}
}

// Parity draws the predictions against the truth: in one panel for a field, else in one per column.
func (s *Score) Parity() figure.Figure {
	return s.perQuantity(func(name string, v Values, summary metric.Summary) figure.Figure {
		return figure.Parity{
			Truth: v.Truth, Prediction: v.Prediction, Axis: figure.Axis{Label: s.label(name, false)},
			Note: fmt.Sprintf("RMSE %.3g", summary.RMSE),
		}
	})
}

// Distribution draws how prediction - truth is distributed, in the panels of Parity.
func (s *Score) Distribution() figure.Figure {
	return s.perQuantity(func(name string, v Values, _ metric.Summary) figure.Figure {
		errors := make([]float64, len(v.Truth))
		for k := range errors {
			errors[k] = v.Prediction[k] - v.Truth[k]
		}
		return figure.Histogram{X: figure.Axis{Label: s.label("Error in "+name, false)}, Groups: []figure.Group{{Values: errors}}, LogCount: true}
	})
}

// RunErrors draws the SE of each run.
func (s *Score) RunErrors() figure.Chart {
	rows := make([]float64, len(s.Rows))
	positive := true
	for i, row := range s.Rows {
		rows[i], positive = float64(row+1), positive && s.SE[i] > 0
	}
	y := figure.Axis{Label: s.label("SE", true), Log: positive}
	if mse := s.shown().MSE; !math.IsInf(mse, 1) {
		y.Marks = []figure.Mark{{Value: mse, Label: "mean"}}
	}
	return figure.Chart{X: figure.Axis{Label: "Row"}, Y: y, Series: []figure.Series{{X: rows, Y: s.SE, Style: figure.Points}}}
}

func (s *Score) perQuantity(draw func(name string, v Values, summary metric.Summary) figure.Figure) figure.Figure {
	e := s.shown()
	if s.isField() {
		return draw("value", s.Sample, e.Summary)
	}
	column := func(values []float64, j int) []float64 {
		return (&dataset.Table{Rows: len(values) / e.Values, Cols: e.Values, Data: values}).Column(j)
	}
	var grid figure.Grid
	for j, summary := range e.ByColumn() {
		grid.Figures = append(grid.Figures, draw(summary.Name, Values{column(s.Sample.Truth, j), column(s.Sample.Prediction, j)}, summary))
	}
	return grid
}

// isField tells one quantity at many points from a few separate quantities.
func (s *Score) isField() bool { return s.Mesh != nil || (&dataset.Table{Cols: s.Values}).IsField() }

func (s *Score) contour(title string, scale figure.Scale, panels ...figure.Panel) figure.Contour {
	return figure.Contour{Title: title, Mesh: s.canvas(), Panels: panels, Scale: scale, View: s.Drawing.View}
}

// canvas returns the mesh, or else a curve with the points at 0, 1, 2 and so on.
func (s *Score) canvas() *mesh.Mesh {
	if s.Mesh != nil {
		return s.Mesh
	}
	curve, _ := mesh.RegularGrid(s.Values / s.Components) // Past a grid's limit, the figure reports that it has no mesh.
	return curve
}

func (s *Score) titled(title string) string {
	if s.Finished != nil {
		return title + " (finished runs only)"
	}
	return title
}

// label adds the unit, or its square, to the name of a quantity.
func (s *Score) label(quantity string, squared bool) string {
	switch unit := s.Drawing.Unit; {
	case unit == "":
		return quantity
	case squared && !strings.ContainsFunc(unit, func(r rune) bool { return !unicode.IsLetter(r) }):
		return quantity + ", " + unit + "²"
	case squared:
		return fmt.Sprintf("%s, (%s)²", quantity, unit)
	default:
		return quantity + ", " + unit
	}
}

// justInside moves a point a little towards the mesh's middle, so that a plane through it cuts some
// cells even where it lies on the surface.
func justInside(m *mesh.Mesh, point [3]float64) *[3]float64 {
	const share = 1e-3
	moved := point
	for _, other := range m.Points {
		for axis := range moved {
			moved[axis] += share * (other[axis] - point[axis]) / float64(len(m.Points))
		}
	}
	return &moved
}
