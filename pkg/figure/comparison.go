package figure

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

// Comparison draws truth and prediction on one scale, and beside them the prediction minus the truth.
// For vectors it shows magnitudes: of each, and of their difference.
type Comparison struct {
	Title string
	Mesh  *mesh.Mesh
	// Truth and Prediction are laid out as the Values of a [Panel].
	Truth, Prediction []float64
	// Field, if its Components is not 0, gives the location and components of both. Its Values are not used.
	Field mesh.Field
	// Component picks one component of a vector, counting from 1.
	Component int
	// Scale is that of the truth and the prediction. The error takes its label.
	Scale Scale
	// The rest are as in [Contour].
	Columns   int
	Unit      string
	MeshLines MeshLines
	Overlays  []Series
	View      *View
	Cut       *Plane
	Size      Size
}

func (c Comparison) prepare() (*drawing, error) {
	if c.Mesh == nil {
		return nil, errors.New("a comparison needs a mesh")
	}
	if len(c.Truth) != len(c.Prediction) || len(c.Truth) == 0 {
		return nil, fmt.Errorf("the truth has %d values and the prediction %d; expected as many, and at least one", len(c.Truth), len(c.Prediction))
	}
	layout := c.Field
	if layout.Components == 0 {
		var err error
		if layout, err = c.Mesh.FieldOf(c.Truth, 0); err != nil {
			return nil, err
		}
	}
	panel := func(title string, values []float64) Panel {
		layout.Values = values
		return Panel{Title: title, Field: layout, Component: c.Component}
	}
	difference := panel("Prediction − truth", floats.SubTo(make([]float64, len(c.Truth)), c.Prediction, c.Truth))
	difference.Scale = &Scale{Label: c.Scale.Label, Map: Diverging}
	if layout.Components > 1 && c.Component == 0 {
		difference.Title, difference.Scale.Map = "|Prediction − truth|", Sequential
	}
	return Contour{
		Title: c.Title, Mesh: c.Mesh, Panels: []Panel{panel("Truth", c.Truth), panel("Prediction", c.Prediction), difference},
		Scale: c.Scale, Columns: c.Columns, Unit: c.Unit, MeshLines: c.MeshLines, Overlays: c.Overlays, View: c.View, Cut: c.Cut, Size: c.Size,
	}.prepare()
}
