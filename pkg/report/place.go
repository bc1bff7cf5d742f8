package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

// withComponents is a source whose file did not say how its columns group into points.
type withComponents struct {
	dataset.Source
	components int
}

func (s withComponents) Shape() dataset.Shape {
	shape := s.Source.Shape()
	shape.Components = s.components
	return shape
}

// locate settles the components of the values and where on the mesh they lie, and puts the columns
// of the other tables in the truth's order.
func (s *scoring) locate() error {
	shape := s.truth.Shape()
	components := cmp.Or(shape.Components, s.pred.Shape().Components)
	if s.Mesh != nil {
		if err := s.Mesh.Validate(); err != nil {
			return err
		}
		field, err := fit(s.Mesh, s.o.Location, shape.Cols, components)
		if err != nil {
			return err
		}
		s.Location, components = field.Location, field.Components
	}
	if components > 1 && shape.Cols%components == 0 {
		s.truth = withComponents{s.truth, components}
	}
	for _, source := range []*dataset.Source{&s.pred, &s.o.Baseline, &s.o.Train} {
		if *source == nil || !reordered((*source).Shape().Names, shape.Names) {
			continue
		}
		t, err := dataset.Load(*source)
		if err != nil {
			return err
		}
		if *source, err = t.Select(shape.Names...); err != nil {
			return err
		}
	}
	return nil
}

func fit(m *mesh.Mesh, at *mesh.Location, values, components int) (mesh.Field, error) {
	if at == nil && values == len(m.Points)*max(1, components) && len(m.Points) != m.NumCells() {
		at = new(mesh.OnPoints) // Even where, as in a single cell, there are as many element nodes.
	}
	if at == nil {
		field, err := m.FieldOf(make([]float64, values), components)
		if err != nil && (values%max(1, len(m.Points)) == 0 || m.NumCells() > 0 && values%m.NumCells() == 0) {
			err = fmt.Errorf("%w (::components=N after the truth's name, or --on)", err)
		}
		return field, err
	}
	places := m.Count(*at)
	if places == 0 || values%places != 0 || components > 1 && values != places*components {
		return mesh.Field{}, fmt.Errorf("%d values do not fit the mesh; expected %d for each of its %d %v", values, max(1, components), places, *at)
	}
	return mesh.Field{Location: *at, Components: values / places}, nil
}

// reordered reports whether names are those of the truth in another order.
func reordered(names, truth []string) bool {
	return !slices.Equal(names, truth) && slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(truth)))
}

// layout is the field of the scored values, without them.
func (s *Score) layout() mesh.Field { return s.field("", nil, s.Components) }

func (s *Score) field(name string, values []float64, components int) mesh.Field {
	return mesh.Field{Name: name, Location: s.Location, Components: components, Values: values}
}

// weights returns the length, area or volume of each value.
func (s *scoring) weights() ([]float64, error) {
	if s.Mesh == nil || s.Mesh.NumCells() == 0 {
		return nil, errors.New("weighing by size needs a mesh with cells")
	}
	return s.Mesh.Weights(mesh.Field{Location: s.Location})
}

func (s *Score) weighting() string {
	return "weighted by " + [...]string{"count", "length", "area", "volume"}[s.Mesh.Dimension()]
}

// placeColumns gives the file's labels and the coordinates of each value.
func (s *Score) placeColumns() (columns []column) {
	if s.Mesh == nil {
		return nil
	}
	place := func(j int) mesh.Place { return s.Mesh.Place(s.layout(), j) }
	if s.Location != mesh.OnPoints {
		columns = append(columns, column{"element", func(j int) string { return strconv.FormatInt(place(j).CellLabel, 10) }})
	}
	if s.Location != mesh.OnCells {
		columns = append(columns, column{"node", func(j int) string { return strconv.FormatInt(place(j).PointLabel, 10) }})
	}
	for axis, name := range []string{"x", "y", "z"} {
		columns = append(columns, column{name, func(j int) string { return exact(place(j).Position[axis]) }})
	}
	return columns
}
