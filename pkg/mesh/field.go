package mesh

import (
	"fmt"
	"slices"
	"strings"
)

// Location says where the values of a field live.
type Location int

// A field has a value per point, per cell, or per entry of Mesh.Nodes.
const (
	OnPoints Location = iota
	OnCells
	OnElementNodes
)

func (l Location) String() string {
	switch l {
	case OnPoints:
		return "points"
	case OnCells:
		return "cells"
	case OnElementNodes:
		return "element nodes"
	}
	return fmt.Sprintf("location %d", int(l))
}

// Field is a quantity on a mesh.
type Field struct {
	Name     string
	Location Location
	// Components is how many neighbouring values belong to one place. 0 means 1.
	Components int
	Values     []float64
}

func (f Field) width() int { return max(f.Components, 1) }

// Count returns the number of places at a location: points, cells or element nodes.
func (m *Mesh) Count(at Location) int {
	switch at {
	case OnPoints:
		return len(m.Points)
	case OnCells:
		return m.NumCells()
	case OnElementNodes:
		return len(m.Nodes)
	}
	return 0
}

// FieldOf returns the field that values make on m, sharing their memory. The location follows from
// their number. If components is 0, a scalar field is taken where one fits, and else the only
// field of 2, 3, 4, 6 or 9 components that does.
func (m *Mesh) FieldOf(values []float64, components int) (Field, error) {
	fits := m.fits(values, max(components, 1))
	if components <= 0 && fits == nil {
		fits = m.fits(values, 2, 3, 4, 6, 9)
	}
	if len(fits) == 1 {
		return fits[0], nil
	}
	if fits == nil {
		grouped := ""
		if components > 1 {
			grouped = fmt.Sprintf(" in groups of %d components", components)
		}
		return Field{}, fmt.Errorf("%d values%s do not fit the mesh; expected one for each of its %d points, %d cells or %d element nodes",
			len(values), grouped, len(m.Points), m.NumCells(), len(m.Nodes))
	}
	readings := make([]string, len(fits))
	for i, f := range fits {
		readings[i] = fmt.Sprintf("%d on each of %d %v", f.Components, m.Count(f.Location), f.Location)
	}
	return Field{}, fmt.Errorf("%d values could be %s; state the components or the location", len(values), strings.Join(readings, " or "))
}

func (m *Mesh) fits(values []float64, components ...int) (fits []Field) {
	for _, at := range []Location{OnPoints, OnCells, OnElementNodes} {
		if at == OnElementNodes && len(m.Nodes) == len(m.Points) && slices.IsSorted(m.Nodes) {
			continue // Each point is one element node, so the two readings are the same.
		}
		if n := m.Count(at); n > 0 && len(values)%n == 0 && slices.Contains(components, len(values)/n) {
			fits = append(fits, Field{Location: at, Components: len(values) / n, Values: values})
		}
	}
	return fits
}

// FieldNames returns the names of the fields in the file's order.
func (m *Mesh) FieldNames() []string {
	names := make([]string, len(m.Fields))
	for i, f := range m.Fields {
		names[i] = f.Name
	}
	return names
}

// Field returns the field of the given name.
func (m *Mesh) Field(name string) (Field, error) {
	found := slices.DeleteFunc(slices.Clone(m.Fields), func(f Field) bool { return f.Name != name })
	switch len(found) {
	case 0:
		return Field{}, fmt.Errorf("no field %q; the fields are %q", name, m.FieldNames())
	case 1:
		return found[0], nil
	}
	return Field{}, fmt.Errorf("one field on the %v and one on the %v are named %q; expected only one", found[0].Location, found[1].Location, name)
}

func (m *Mesh) checkFields() error {
	for _, f := range m.Fields {
		if err := m.checkField(f); err != nil {
			return err
		}
	}
	return nil
}

func (m *Mesh) checkField(f Field) error {
	if f.Location < OnPoints || f.Location > OnElementNodes {
		return fmt.Errorf("field %q is at the unknown %v", f.Name, f.Location)
	}
	if n := m.Count(f.Location); f.Components < 0 || len(f.Values)%f.width() != 0 || len(f.Values)/f.width() != n {
		return fmt.Errorf("field %q has %d values; expected %d for each of %d %v", f.Name, len(f.Values), f.width(), n, f.Location)
	}
	return nil
}
