package mesh

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/filespec"
	"github.com/ersatz-lab/ersatz/pkg/internal/plaintext"
)

const (
	// maxCount is the most points, element nodes or values of one field that a file may hold.
	maxCount = 1 << 30
	// maxGridPoints is lower, because a few bytes can ask for a grid.
	maxGridPoints = 1 << 25
	gridPrefix    = "grid:"
)

var errTooLarge = fmt.Errorf("the mesh is past the limit of %d points, element nodes or values of a field", maxCount)

// readers return a mesh that may still mix dimensions.
var readers = map[string]func(path string) (*Mesh, error){
	".inp": readAbaqus,
	".msh": fromFile(parseGmsh),
	".vtk": fromFile(parseLegacyVTK),
	".vtu": fromFile(parseVTU),
}

func fromFile(parse func(data string) (*Mesh, error)) func(path string) (*Mesh, error) {
	return func(path string) (*Mesh, error) {
		data, err := plaintext.Decode(path)
		if err != nil {
			return nil, err
		}
		return parse(data)
	}
}

// IsMesh reports whether path can only stand for a mesh: one mesh file, a grid, or points with cells.
func IsMesh(path string) bool {
	bare, options := filespec.Split(path)
	return readers[filespec.Extension(path)] != nil && options == nil && !strings.ContainsAny(bare, "*?") || strings.HasPrefix(path, gridPrefix) ||
		slices.ContainsFunc(options, func(o filespec.Option) bool { return o.Name == "cells" })
}

// Read reads a mesh. It keeps the points in the file's order and only the cells of the highest dimension.
//
//	plate.vtu, .vtk, .msh or .inp    VTK, Gmsh or Abaqus
//	points.npy::cells=cells.npy      any two tables; see Arrays, and ::kind= and ::first= for its choices
//	points.csv::cells=curve          the points joined in order
//	points.csv                       a point cloud
//	grid:50x40                       see RegularGrid; ::size=2x1 gives its lengths
func Read(path string) (m *Mesh, err error) {
	bare, options := filespec.Split(path)
	read := readers[filespec.Extension(path)]
	switch {
	case strings.HasPrefix(bare, gridPrefix):
		m, err = readGrid(strings.TrimPrefix(bare, gridPrefix), options)
	case read == nil:
		return readArrays(bare, options)
	case options != nil:
		err = fmt.Errorf("option %s: a mesh file takes none", options[0].Name)
	default:
		m, err = finish(read(bare))
	}
	if err != nil {
		return nil, plaintext.InFile(bare, err)
	}
	return m, nil
}

func finish(m *Mesh, err error) (*Mesh, error) {
	if err != nil {
		return nil, err
	}
	if m.keepHighestDimension(); m.NumCells() == 0 {
		m.Kinds, m.Nodes, m.Offsets, m.CellLabels = nil, nil, nil, nil
	}
	return m, m.Validate()
}

func readGrid(shape string, options []filespec.Option) (*Mesh, error) {
	var counts []int
	for field := range strings.SplitSeq(shape, "x") {
		n, err := strconv.Atoi(field)
		if err != nil {
			return nil, errors.New("expected the numbers of points along each axis, like grid:50x40")
		}
		counts = append(counts, n)
	}
	if options == nil {
		return RegularGrid(counts...)
	}
	if _, err := gridSize(counts); err != nil {
		return nil, err
	}
	lengths := strings.Split(options[0].Value, "x")
	axes := make([][]float64, len(counts))
	for a, n := range counts {
		length, _ := plaintext.Float(lengths[min(a, len(lengths)-1)])
		if len(options) > 1 || options[0].Name != "size" || len(lengths) != len(counts) || !(length > 0) {
			return nil, errors.New("expected only a length for each axis, like ::size=2x1")
		}
		axes[a] = evenAxis(n, 0, length)
	}
	return Grid(axes...)
}

// readArrays gives the options before "cells" to the table of points, and those after it to the table of cells.
func readArrays(path string, options []filespec.Option) (m *Mesh, err error) {
	var a Arrays
	tables := []string{path}
	for _, o := range options {
		switch {
		case o == filespec.Option{Name: "cells", Value: "curve"}:
			a.Curve = true
		case o.Name == "cells":
			tables = append(tables, o.Value)
		case o.Name == "first":
			if a.Numbering = Numbering(slices.Index([]string{"0", "1"}, o.Value) + 1); a.Numbering == DetectNumbering {
				return nil, fmt.Errorf("%s: option first=%s: expected 0 or 1", path, o.Value)
			}
		case o.Name == "kind":
			if a.Kind, err = parseKind(o.Value); err != nil {
				return nil, fmt.Errorf("%s: option kind=%s: %w", path, o.Value, err)
			}
		default:
			tables[len(tables)-1] += o.String()
		}
	}
	if a.Points, err = dataset.Read(tables[0]); err != nil {
		return nil, err
	}
	if len(tables) > 1 {
		path += " with " + tables[len(tables)-1]
		if a.Cells, err = dataset.Read(tables[len(tables)-1]); err != nil {
			return nil, err
		}
	}
	if m, err = a.Mesh(); err != nil {
		return nil, plaintext.InFile(path, err)
	}
	return m, nil
}
