package mesh

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/internal/plaintext"
)

// maxCount is the most points, element nodes or values of one field that a file may hold.
const maxCount = 1 << 30

var errTooLarge = fmt.Errorf("the mesh is past the limit of %d points, element nodes or values of a field", maxCount)

// readers return a mesh that may still mix dimensions.
var readers = map[string]func(path string) (*Mesh, error){
	".inp": readAbaqus,
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// IsFile reports whether path has the extension of a format that Read knows.
func IsFile(path string) bool { return readers[extension(path)] != nil }

// Read reads a mesh in the format that the extension names: .vtu, .vtk, .msh or .inp.
// It keeps the points in the file's order and only the cells of the highest dimension.
func Read(path string) (*Mesh, error) {
	if !IsFile(path) {
		return nil, fmt.Errorf("%s: unknown mesh format; expected one of %s", path, strings.Join(slices.Sorted(maps.Keys(readers)), ", "))
	}
	m, err := readers[extension(path)](path)
	if err == nil {
		m.keepHighestDimension()
		err = m.Validate()
	}
	if err != nil {
		return nil, plaintext.InFile(path, err)
	}
	return m, nil
}
