package mesh

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/internal/npy"
	"github.com/ersatz-lab/ersatz/pkg/internal/plaintext"
)

// legacyVTK is the state of reading a .vtk file.
type legacyVTK struct {
	cursor
	mesh    Mesh
	dataset string
	// cells has the lists of cells by keyword, and types the types of an unstructured grid's.
	cells map[string]cellList
	types []int32

	dimensions      []int
	origin, spacing [3]float64
	axes            [3][]float64

	// location and tuples belong to the current POINT_DATA or CELL_DATA; before the first, tuples is -1.
	location Location
	tuples   int
}

type cellList struct{ offsets, nodes []int32 }

func parseLegacyVTK(data string) (*Mesh, error) {
	f := &legacyVTK{cursor: cursor{data: data, bigEndian: true}, cells: map[string]cellList{}, spacing: [3]float64{1, 1, 1}, tuples: -1}
	if !strings.HasPrefix(strings.ToLower(f.line()), "# vtk datafile") {
		return nil, errors.New(`line 1: expected "# vtk DataFile Version"`)
	}
	f.restOfLine() // The title.
	format := strings.ToUpper(f.line())
	if f.binary = format == "BINARY"; !f.binary && format != "ASCII" {
		f.failf("found %.40q; expected ASCII or BINARY", format)
	}
	for words := f.words(); words != nil; words = f.words() {
		if keyword := strings.ToUpper(words[0]); !f.geometry(keyword, words[1:]) && !f.attribute(keyword, words[1:]) {
			f.failf("found %.40q; expected a keyword of VTK", words[0])
		}
	}
	if f.err != nil {
		return nil, f.err
	}
	return f.build()
}

// words returns the words of the next line, padded with empty ones, or nil at the end. It passes over metadata.
func (f *legacyVTK) words() []string {
	line := f.line()
	for strings.EqualFold(line, "METADATA") || strings.HasPrefix(line, "#") {
		for line[0] != '#' && f.restOfLine() != "" {
			continue
		}
		line = f.line()
	}
	if line == "" {
		return nil
	}
	return append(strings.Fields(line), "", "", "", "")
}

func (f *legacyVTK) peek(keyword string) bool {
	rest := f.data[skipSpace(f.data, f.at):]
	return len(rest) >= len(keyword) && strings.EqualFold(rest[:len(keyword)], keyword)
}

var legacyTypes = map[string]string{
	"float": "Float32", "double": "Float64", "char": "Int8", "signed_char": "Int8", "unsigned_char": "UInt8", "short": "Int16",
	"unsigned_short": "UInt16", "int": "Int32", "unsigned_int": "UInt32", "long": "Int64", "unsigned_long": "UInt64", "vtkidtype": "Int32",
}

func (f *legacyVTK) numberType(word string) npy.Type {
	word = strings.ToLower(word)
	t, ok := vtkType(legacyTypes[word])
	if !ok {
		t, ok = vtkType(strings.TrimPrefix(word, "vtktype"))
	}
	if !ok {
		f.failf("found %.40q; expected a type of number", word)
	}
	return t
}

func (f *legacyVTK) geometry(keyword string, words []string) bool {
	switch keyword {
	case "DATASET":
		f.dataset = strings.ToUpper(words[0])
	case "POINTS":
		f.mesh.Points = asPoints(readNumbers[float64](&f.cursor, 3*f.count(words[0]), f.numberType(words[1])))
	case "CELLS", "VERTICES", "LINES", "POLYGONS", "TRIANGLE_STRIPS":
		f.cells[keyword] = f.cellList(f.count(words[0]), f.count(words[1]))
	case "CELL_TYPES":
		f.types = readNumbers[int32](&f.cursor, f.count(words[0]), int32Type)
	case "DIMENSIONS":
		f.dimensions = []int{f.count(words[0]), f.count(words[1]), f.count(words[2])}
	case "ORIGIN":
		f.origin = f.triple(words)
	case "SPACING", "ASPECT_RATIO":
		f.spacing = f.triple(words)
	case "X_COORDINATES", "Y_COORDINATES", "Z_COORDINATES":
		f.axes[keyword[0]-'X'] = readNumbers[float64](&f.cursor, f.count(words[0]), f.numberType(words[1]))
	default:
		return false
	}
	return true
}

func (f *legacyVTK) triple(words []string) (v [3]float64) {
	for i := range v {
		var ok bool
		if v[i], ok = plaintext.Float(words[i]); !ok {
			f.failf("found %.40q; expected three numbers", words[i])
		}
	}
	return v
}

// cellList reads version 5's offsets and connectivity, or the earlier nodes behind their number.
func (f *legacyVTK) cellList(n, size int) cellList {
	if f.peek("OFFSETS") {
		array := func(keyword string, n int) []int32 {
			words := f.words()
			if words == nil || !strings.EqualFold(words[0], keyword) {
				f.failf("expected %s", keyword)
				return nil
			}
			return readNumbers[int32](&f.cursor, n, f.numberType(words[1]))
		}
		list := cellList{array("OFFSETS", n), array("CONNECTIVITY", size)}
		if len(list.offsets) == 0 {
			list.offsets = []int32{0}
		}
		return list
	}
	rest := readNumbers[int32](&f.cursor, size, int32Type)
	list := cellList{make([]int32, 1, min(n, len(rest))+1), rest[:0]}
	for c := range n {
		if len(rest) == 0 || rest[0] < 0 || int(rest[0]) >= len(rest) {
			f.failf("cell %d of %d runs past the %d numbers of the list", c, n, size)
			break
		}
		end := 1 + rest[0]
		list.nodes, rest = append(list.nodes, rest[1:end]...), rest[end:]
		list.offsets = append(list.offsets, int32(len(list.nodes)))
	}
	return list
}

func (f *legacyVTK) build() (m *Mesh, err error) {
	m = &f.mesh
	switch f.dataset {
	case "UNSTRUCTURED_GRID":
		if cells, ok := f.cells["CELLS"]; ok || f.types != nil {
			err = m.setVTKCells(f.types, cells.offsets, cells.nodes)
		}
	case "POLYDATA":
		err = f.buildPolyData()
	case "STRUCTURED_GRID", "STRUCTURED_POINTS", "RECTILINEAR_GRID":
		m, err = f.buildGrid()
	default:
		err = fmt.Errorf("the DATASET is %.40q; expected a grid or POLYDATA", f.dataset)
	}
	if err != nil {
		return nil, err
	}
	return m, m.checkFields()
}

func (f *legacyVTK) buildPolyData() error {
	all := cellList{offsets: []int32{0}}
	var types []int32
	for i, keyword := range []string{"VERTICES", "LINES", "POLYGONS", "TRIANGLE_STRIPS"} {
		if list, ok := f.cells[keyword]; ok {
			for _, end := range list.offsets[1:] {
				all.offsets = append(all.offsets, int32(len(all.nodes))+end)
			}
			types = append(types, slices.Repeat([]int32{[...]int32{int32(vertex), vtkPolyLine, vtkPolygon, vtkStrip}[i]}, len(list.offsets)-1)...)
			all.nodes = extend(all.nodes, list.nodes)
		}
	}
	return f.mesh.setVTKCells(types, all.offsets, all.nodes)
}

func (f *legacyVTK) buildGrid() (*Mesh, error) {
	size, err := gridSize(f.dimensions)
	if err != nil {
		return nil, err
	}
	if f.dataset == "STRUCTURED_GRID" {
		if len(f.mesh.Points) != size {
			return nil, fmt.Errorf("there are %d points; expected %d for the DIMENSIONS %v", len(f.mesh.Points), size, f.dimensions)
		}
		f.mesh.joinGrid(f.dimensions)
		return &f.mesh, nil
	}
	if size > maxBareGridPoints+8*len(f.data) {
		return nil, fmt.Errorf("the DIMENSIONS %v promise far more points than the file has values for", f.dimensions)
	}
	for a, n := range f.dimensions {
		if f.dataset == "STRUCTURED_POINTS" {
			f.axes[a] = evenAxis(n, f.origin[a], f.spacing[a]*float64(n-1))
		} else if len(f.axes[a]) != n {
			return nil, fmt.Errorf("there are %d %c_COORDINATES; expected %d", len(f.axes[a]), 'X'+a, n)
		}
	}
	m, err := Grid(f.axes[:]...)
	if err == nil {
		m.Fields = f.mesh.Fields
	}
	return m, err
}

// maxBareGridPoints is the size of the largest grid that a file may describe without values on it.
const maxBareGridPoints = 1 << 21
