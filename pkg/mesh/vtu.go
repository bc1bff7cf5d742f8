package mesh

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Names under which Write stores what VTK has no place for.
const (
	pointLabelsName   = "point_label"
	cellLabelsName    = "cell_label"
	elementNodeSuffix = " (element nodes)"
)

func parseVTU(data string) (*Mesh, error) {
	f := &vtuFile{data: data}
	if err := f.scan(); err != nil {
		return nil, err
	}
	if f.header["type"] != "UnstructuredGrid" || f.pieces == nil {
		return nil, fmt.Errorf("found a VTKFile of type %.40q with %d pieces; expected an UnstructuredGrid with at least one", f.header["type"], len(f.pieces))
	}
	m, cells := &Mesh{}, cellList{offsets: []int32{0}}
	var types []int32
	for _, piece := range f.pieces {
		pieceTypes, err := f.addPiece(m, &cells, piece)
		if err != nil {
			return nil, err
		}
		types = extend(types, pieceTypes)
	}
	if err := m.setVTKCells(types, cells.offsets, cells.nodes); err != nil {
		return nil, err
	}
	if err := m.checkFields(); err != nil {
		return nil, err
	}
	m.PointLabels, m.CellLabels = m.takeLabels(pointLabelsName, OnPoints), m.takeLabels(cellLabelsName, OnCells)
	return m, f.addElementNodeFields(m)
}

func (f *vtuFile) addPiece(m *Mesh, cells *cellList, piece vtuPiece) (types []int32, err error) {
	points, err := piece.count("NumberOfPoints", "")
	if err != nil || points == 0 {
		return nil, err
	}
	count, err := piece.count("NumberOfCells", "0")
	if err != nil {
		return nil, err
	}
	if len(m.Points)+points > maxCount {
		return nil, errTooLarge
	}
	if count > 0 {
		if types, err = f.addCells(cells, piece, count, len(m.Points), points); err != nil {
			return nil, err
		}
	}
	if piece.arrays["Points"] == nil {
		return nil, errors.New("the piece has no array of Points")
	}
	coordinates, err := f.field(piece.arrays["Points"][0], OnPoints, points, "3")
	if err != nil {
		return nil, err
	}
	if m.Points, err = appendPoints(m.Points, coordinates); err != nil {
		return nil, err
	}
	if err := f.addFields(m, piece.arrays["PointData"], OnPoints, points); err != nil {
		return nil, err
	}
	return types, f.addFields(m, piece.arrays["CellData"], OnCells, count)
}

func appendPoints(points [][3]float64, coordinates Field) ([][3]float64, error) {
	switch width := coordinates.width(); width {
	case 3:
		return extend(points, asPoints(coordinates.Values)), nil
	case 2:
		for xy := range slices.Chunk(coordinates.Values, width) {
			points = append(points, [3]float64{xy[0], xy[1]})
		}
		return points, nil
	}
	return nil, fmt.Errorf("the points have %d components; expected 3", coordinates.Components)
}

func (f *vtuFile) addCells(cells *cellList, piece vtuPiece, count, firstPoint, points int) (types []int32, err error) {
	read := func(name string, n int) (values []int32) {
		i := slices.IndexFunc(piece.arrays["Cells"], func(a *vtuArray) bool { return strings.EqualFold(a.attributes["Name"], name) })
		if err == nil && i < 0 {
			err = fmt.Errorf("the Cells have no array %q", name)
		}
		if err == nil {
			values, err = readArray[int32](f, piece.arrays["Cells"][i], n)
		}
		return values
	}
	types, ends := read("types", count), read("offsets", count)
	if err != nil {
		return nil, err
	}
	nodes := read("connectivity", int(ends[count-1]))
	if len(cells.nodes)+len(nodes) > maxCount {
		return nil, errTooLarge
	}
	for i := 0; i < len(nodes) && len(f.pieces) > 1; i++ {
		if nodes[i] < 0 || int(nodes[i]) >= points {
			return nil, fmt.Errorf("a cell names point %d; expected 0 to %d in its piece", nodes[i], points-1)
		}
		nodes[i] += int32(firstPoint)
	}
	for c := range ends {
		ends[c] += int32(len(cells.nodes))
	}
	cells.offsets, cells.nodes = append(cells.offsets, ends...), extend(cells.nodes, nodes)
	return types, err
}

func (f *vtuFile) field(a *vtuArray, at Location, tuples int, defaultComponents string) (Field, error) {
	components, err := a.count("NumberOfComponents", defaultComponents)
	if err != nil {
		return Field{}, err
	}
	field := Field{Name: a.attributes["Name"], Location: at, Components: max(components, 1)}
	field.Values, err = readArray[float64](f, a, tuples*field.Components)
	return field, err
}

// addFields adds the arrays of a piece to the fields of the pieces before it.
func (f *vtuFile) addFields(m *Mesh, arrays []*vtuArray, at Location, tuples int) error {
	earlier := len(m.Fields)
	for _, a := range arrays {
		if tuples == 0 {
			break
		}
		field, err := f.field(a, at, tuples, "1")
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(m.Fields[:earlier], func(g Field) bool { return g.Name == field.Name && g.Location == at }); i >= 0 {
			m.Fields[i].Values = append(m.Fields[i].Values, field.Values...)
		} else {
			m.Fields = append(m.Fields, field)
		}
	}
	return nil
}

func (m *Mesh) takeLabels(name string, at Location) []int64 {
	i := slices.IndexFunc(m.Fields, func(f Field) bool { return f.Name == name && f.Location == at && f.Components == 1 })
	if i < 0 {
		return nil
	}
	labels := make([]int64, len(m.Fields[i].Values))
	for k, v := range m.Fields[i].Values {
		labels[k] = int64(v)
	}
	m.Fields = slices.Delete(m.Fields, i, i+1)
	return labels
}

// addElementNodeFields puts the exact values that Write keeps in place of their averages.
func (f *vtuFile) addElementNodeFields(m *Mesh) (err error) {
	for _, a := range f.fieldData {
		name, ok := strings.CutSuffix(a.attributes["Name"], elementNodeSuffix)
		i := slices.IndexFunc(m.Fields, func(g Field) bool { return g.Name == name && g.Location == OnPoints })
		if !ok || i < 0 || a.attributes["NumberOfTuples"] != strconv.Itoa(len(m.Nodes)) {
			continue
		}
		if m.Fields[i], err = f.field(a, OnElementNodes, len(m.Nodes), "1"); err != nil {
			return err
		}
		m.Fields[i].Name = name
	}
	return nil
}
