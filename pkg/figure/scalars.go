package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

// scalars is one number for each point of a scene, or for each cell of its mesh. It is empty for a bare mesh.
type scalars struct {
	values  []float64
	onCells bool
}

// field returns the panel's values as a field that fits the mesh.
func (p Panel) field(m *mesh.Mesh) (mesh.Field, error) {
	f := p.Field
	if f.Values == nil {
		return m.FieldOf(p.Values, f.Components)
	}
	if f.Components = max(1, f.Components); len(f.Values) != f.Components*m.Count(f.Location) || len(f.Values) == 0 {
		return f, fmt.Errorf("the field has %d values; expected %d for each of %d %v", len(f.Values), f.Components, m.Count(f.Location), f.Location)
	}
	return f, nil
}

func (p Panel) scalars(sc *scene, lastElement, categorical bool) (scalars, error) {
	if p.Values == nil && p.Field.Values == nil {
		return scalars{}, nil
	}
	f, err := p.field(sc.mesh)
	if err != nil {
		return scalars{}, err
	}
	if p.Component < 0 || p.Component > f.Components {
		return scalars{}, fmt.Errorf("there is no component %d; the field has 1 to %d", p.Component, f.Components)
	}
	if f.Components > 1 {
		values := make([]float64, 0, len(f.Values)/f.Components)
		for vector := range slices.Chunk(f.Values, f.Components) {
			if p.Component == 0 {
				values = append(values, floats.Norm(vector, 2))
			} else {
				values = append(values, vector[p.Component-1])
			}
		}
		f.Values, f.Components = values, 1
	}
	switch {
	case f.Location == mesh.OnCells:
		return scalars{f.Values, true}, nil
	case categorical && sc.mesh.NumCells() > 0:
		return scalars{majority(sc.mesh, f), true}, nil
	case f.Location == mesh.OnElementNodes:
		ontoPoints := sc.mesh.Averaged
		if lastElement {
			ontoPoints = sc.mesh.LastCellWins
		}
		if f, err = ontoPoints(f); err != nil {
			return scalars{}, err
		}
	}
	return scalars{values: sc.Spread(f.Values)}, nil
}

// majority gives each cell the commonest category of its nodes, since categories cannot be interpolated.
func majority(m *mesh.Mesh, f mesh.Field) []float64 {
	cells := make([]float64, m.NumCells())
	var votes []float64
	for c := range cells {
		votes = votes[:0]
		for i, point := range m.Cell(c) {
			if f.Location == mesh.OnElementNodes {
				point = m.Offsets[c] + int32(i)
			}
			votes = append(votes, f.Values[point])
		}
		slices.Sort(votes)
		for i, run, longest := 0, 0, 0; i < len(votes); i++ {
			if run++; i > 0 && cmp.Compare(votes[i], votes[i-1]) != 0 {
				run = 1
			}
			if run >= longest {
				cells[c], longest = votes[i], run
			}
		}
	}
	return cells
}

// addTo adds the values to an extent. It includes the hidden inside of a solid, so that all views and cuts share a scale,
// but not the points that belong to no cell.
func (f scalars) addTo(e *extent, sc *scene) {
	if f.onCells {
		e.add(f.values)
		return
	}
	for _, r := range unbroken(len(sc.inCells), func(i int) bool { return sc.inCells[i] }) {
		e.add(f.values[r[0]:r[1]])
	}
}

// at returns the value at a point of triangle or segment i of the scene. What cannot be drawn is NaN.
func (f scalars) at(sc *scene, i int, point int32) float64 {
	if f.values == nil {
		return 0
	}
	if f.onCells {
		point = sc.Owners[i]
	}
	if v := f.values[point]; finite(v) {
		return v
	}
	return math.NaN()
}

func (f scalars) corners(sc *scene, triangle int) [3]float64 {
	t := sc.Triangles[triangle]
	return [3]float64{f.at(sc, triangle, t[0]), f.at(sc, triangle, t[1]), f.at(sc, triangle, t[2])}
}

// profile returns the values against one coordinate.
func (f scalars) profile(sc *scene, axis int) Series {
	var line Series
	add := func(i int, point int32) {
		line.X, line.Y = append(line.X, sc.Points[point][axis]), append(line.Y, f.at(sc, i, point))
	}
	if len(sc.Segments) == 0 {
		line.Style = Points
		for i := range sc.Points {
			add(i, int32(i))
		}
	}
	for i, segment := range sc.Segments {
		if i > 0 && sc.Segments[i-1][1] != segment[0] {
			line.X, line.Y = append(line.X, math.NaN()), append(line.Y, math.NaN())
		}
		add(i, segment[0])
		add(i, segment[1])
	}
	return line
}
