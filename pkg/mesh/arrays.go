package mesh

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
)

// Numbering says what a table of cells calls the first point.
type Numbering int

// By default the numbering is detected from whether point 0 or point N occurs.
const (
	DetectNumbering Numbering = iota
	FromZero
	FromOne
)

// Arrays is a mesh as plain tables. Either may be transposed, where its shape shows that.
type Arrays struct {
	// Points has a row of one to three coordinates per point. A fourth column, or a first one named
	// "id", "node" or "label", stands before them and holds the numbers by which Cells names the points.
	Points *dataset.Table
	// Cells has a row of points per cell in VTK's order, padded with -1 or NaN if kinds are mixed.
	// A first column named "id", "element" or "label" holds their numbers. Default: a point cloud.
	Cells *dataset.Table
	// Curve joins the points in order, in place of Cells.
	Curve bool
	// Kind is that of the cells. Default: told from their number of nodes and their geometry.
	Kind      Kind
	Numbering Numbering
}

// Mesh builds the mesh.
func (a Arrays) Mesh() (*Mesh, error) {
	m := &Mesh{}
	err := m.setPoints(a.Points)
	if err == nil && a.Curve {
		m.joinGrid([]int{len(m.Points)})
	} else if err == nil && a.Cells != nil {
		err = a.addCells(m)
	}
	if err == nil {
		err = m.Validate()
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

var labelColumn = regexp.MustCompile(`(?i)^((node|point|element|elem|cell)?[ _]?(id|label|number)|node|element)$`)

func startsWithLabels(t *dataset.Table) bool {
	return t.Cols > 1 && t.Names != nil && labelColumn.MatchString(t.Names[0])
}

func firstColumnAsLabels(t *dataset.Table) ([]int64, error) {
	labels := make([]int64, t.Rows)
	for i := range labels {
		if labels[i] = int64(t.At(i, 0)); float64(labels[i]) != t.At(i, 0) {
			return nil, fmt.Errorf("row %d of %d columns starts with %v; expected a whole number as its label, or only coordinates (choose them with ::columns=)", i+1, t.Cols, t.At(i, 0))
		}
	}
	return labels, nil
}

func (m *Mesh) setPoints(t *dataset.Table) (err error) {
	if err := t.Validate(); err != nil {
		return fmt.Errorf("the points: %w", err)
	}
	if t.Rows <= 3 && t.Cols > 3 && t.Names == nil {
		t = t.Transpose()
	}
	if t.Cols < 1 || t.Cols > 4 {
		return fmt.Errorf("the points have %d columns; expected one to three coordinates", t.Cols)
	}
	first := 0
	if t.Cols == 4 || startsWithLabels(t) {
		first = 1
		m.PointLabels, err = firstColumnAsLabels(t)
	}
	m.Points = make([][3]float64, t.Rows)
	for i := range m.Points {
		copy(m.Points[i][:], t.Row(i)[first:])
	}
	return err
}

func (a Arrays) addCells(m *Mesh) (err error) {
	t := a.Cells
	if err := t.Validate(); err != nil {
		return fmt.Errorf("the cells: %w", err)
	}
	if t.Names == nil && !isNodeCount(t.Cols) && isNodeCount(t.Rows) {
		t = t.Transpose()
	}
	first := 0
	if startsWithLabels(t) {
		first = 1
		if m.CellLabels, err = firstColumnAsLabels(t); err != nil {
			return err
		}
	}
	find, err := a.pointFinder(m, t, first)
	if err != nil {
		return err
	}
	m.reserve(t.Rows, len(t.Data))
	var cell []int32
	for c := range t.Rows {
		row := t.Row(c)[first:]
		for len(row) > 0 && (row[len(row)-1] == -1 || math.IsNaN(row[len(row)-1])) {
			row = row[:len(row)-1]
		}
		cell = cell[:0]
		for _, v := range row {
			p, ok := find(int64(v))
			if !ok || v != math.Trunc(v) {
				return fmt.Errorf("row %d of the cells names point %v, which is not among the %d points", c+1, v, len(m.Points))
			}
			cell = append(cell, p)
		}
		m.AddCell(a.Kind, cell...)
	}
	if a.Kind != 0 {
		return nil
	}
	return m.inferKinds()
}

func isNodeCount(n int) bool {
	return slices.ContainsFunc(kinds[:], func(k kindFacts) bool { return n > 0 && k.nodes == n })
}

func (a Arrays) pointFinder(m *Mesh, cells *dataset.Table, firstColumn int) (func(int64) (int32, bool), error) {
	if m.PointLabels != nil {
		index, err := newLabelIndex("point", m.PointLabels, 0)
		return index.find, err
	}
	count := int64(len(m.Points))
	names := func(point int64) bool {
		for c := range cells.Rows {
			if slices.Contains(cells.Row(c)[firstColumn:], float64(point)) {
				return true
			}
		}
		return false
	}
	var base int64
	switch {
	case a.Numbering == FromZero, a.Numbering == DetectNumbering && names(0):
	case a.Numbering == FromOne, names(count):
		base, m.PointLabels = 1, make([]int64, count)
		for i := range m.PointLabels {
			m.PointLabels[i] = int64(i + 1)
		}
	default:
		return nil, fmt.Errorf("the cells name neither point 0 nor point %d, so they could count from 0 or 1; add ::first=0 or ::first=1 to the file name", count)
	}
	return func(n int64) (int32, bool) { return int32(n - base), base <= n && n < count+base }, nil
}
