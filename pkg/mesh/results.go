package mesh

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/filespec"
	"github.com/ersatz-lab/ersatz/pkg/internal/npy"
	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
	"github.com/ersatz-lab/ersatz/pkg/internal/plaintext"
)

// Results is one field from a mesh file per run.
type Results struct {
	// Values has a row per file.
	Values *dataset.Table
	Files  []string
	// Mesh is that of the first run, and Field the field on it.
	Mesh  *Mesh
	Field Field
}

// ResultReader reads a field from one .vtu, .vtk or .msh file per run.
type ResultReader struct {
	// Field names the field, unless "::field=NAME" follows the pattern. Default: the only one.
	Field string
	// Progress is told of each file read. Default: none.
	Progress func(done, total int)
}

var resultExtensions = []string{".vtu", ".vtk", ".msh"}

// IsResults reports whether pattern stands for mesh files with results rather than for a table.
func IsResults(pattern string) bool {
	path, _ := filespec.Split(pattern)
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || slices.Contains(resultExtensions, filespec.Extension(pattern))
}

// ReadResults reads a field from the files of a folder or a pattern, such as "runs/*.vtu::field=T".
func ReadResults(pattern string) (Results, error) { return ResultReader{}.Read(pattern) }

// Read takes the files in natural order: run2 before run10. Their points may differ, their cells may not.
func (r ResultReader) Read(pattern string) (Results, error) {
	pattern, options := filespec.Split(pattern)
	for _, o := range options {
		if r.Field = o.Value; o.Name != "field" {
			return Results{}, fmt.Errorf("%s: option %s: unknown; expected field", pattern, o.Name)
		}
	}
	files, err := resultFiles(pattern)
	if err != nil {
		return Results{}, plaintext.InFile(pattern, err)
	}
	results := Results{Files: files}
	if results.Mesh, results.Field, err = r.readRun(files[0]); err != nil {
		return Results{}, err
	}
	r.Field = results.Field.Name
	cols := len(results.Field.Values)
	if len(files)*cols > npy.MaxValues {
		return Results{}, fmt.Errorf("%s: %d runs of %d values are past the limit in memory of %d", pattern, len(files), cols, npy.MaxValues)
	}
	results.Values = dataset.New(len(files), cols)
	results.Values.Components = results.Field.Components
	progress := parallel.Progress{Report: r.Progress, Total: len(files)}
	if err := parallel.Each(len(files), func(i int) error {
		defer progress.Step()
		return r.fill(results, i)
	}); err != nil {
		return Results{}, err
	}
	return results, nil
}

func (r ResultReader) fill(results Results, i int) (err error) {
	first, m, f := results.Mesh, results.Mesh, results.Field
	if i > 0 {
		if m, f, err = r.readRun(results.Files[i]); err != nil {
			return err
		}
	}
	if err := m.CheckNumbering(first); err != nil {
		return fmt.Errorf("%s against %s: %w", results.Files[i], results.Files[0], err)
	}
	if f.Location != results.Field.Location || f.Components != results.Field.Components {
		return fmt.Errorf("%s: field %q has %d components on the %v; expected %d on the %v as in %s",
			results.Files[i], f.Name, f.Components, f.Location, results.Field.Components, results.Field.Location, results.Files[0])
	}
	copy(results.Values.Row(i), f.Values)
	return nil
}

// CheckNumbering returns an error unless a value's index means the same place on both meshes.
func (m *Mesh) CheckNumbering(other *Mesh) error {
	if len(m.Points) != len(other.Points) || !slices.Equal(m.Nodes, other.Nodes) || !slices.Equal(m.Kinds, other.Kinds) {
		return fmt.Errorf("its %d points and %d cells differ from the %d and %d of the other mesh; expected the same mesh, numbered alike",
			len(m.Points), m.NumCells(), len(other.Points), other.NumCells())
	}
	return nil
}

func (r ResultReader) readRun(path string) (*Mesh, Field, error) {
	m, err := Read(path)
	if err != nil {
		return nil, Field{}, err
	}
	if r.Field == "" && len(m.Fields) == 1 {
		return m, m.Fields[0], nil
	}
	if r.Field == "" {
		return nil, Field{}, fmt.Errorf("%s: the fields are %q; add ::field=NAME to the file name", path, m.FieldNames())
	}
	f, err := m.Field(r.Field)
	if err != nil {
		return nil, Field{}, plaintext.InFile(path, err)
	}
	return m, f, nil
}

// resultFiles returns the matches of a pattern, or a folder's files of the first of resultExtensions that it has.
func resultFiles(pattern string) (files []string, err error) {
	info, statErr := os.Stat(pattern)
	switch {
	case statErr != nil:
		files, err = filepath.Glob(pattern)
	case !info.IsDir():
		return []string{pattern}, nil
	default:
		var entries []os.DirEntry
		entries, err = os.ReadDir(pattern)
		for i := 0; i < len(resultExtensions) && files == nil; i++ {
			for _, entry := range entries {
				if filespec.Extension(entry.Name()) == resultExtensions[i] {
					files = append(files, filepath.Join(pattern, entry.Name()))
				}
			}
		}
	}
	files = slices.DeleteFunc(files, func(file string) bool { return strings.HasPrefix(filepath.Base(file), ".") })
	if err == nil && len(files) == 0 {
		err = errors.New("found no file; expected a .vtu, .vtk or .msh file per run")
	}
	sortNaturally(files)
	return files, err
}

// AmongResults reports whether a file at path would be read as one of the runs of a pattern.
func AmongResults(pattern, path string) bool {
	pattern, _ = filespec.Split(pattern)
	pattern, _ = filepath.Abs(pattern)
	path, _ = filepath.Abs(path)
	matches, _ := filepath.Match(pattern, path)
	return (matches || filepath.Dir(path) == pattern) && slices.Contains(resultExtensions, filespec.Extension(path))
}

// ReadTable reads a table as dataset.Read does, or a field from a mesh file per run.
func ReadTable(path string) (*dataset.Table, error) {
	if !IsResults(path) {
		return dataset.Read(path)
	}
	results, err := ReadResults(path)
	return results.Values, err
}

// ReadRuns is dataset.ReadRuns for outputs that may be a mesh file per run.
func ReadRuns(inputs, outputs string) (dataset.Runs, error) {
	if !IsResults(outputs) {
		return dataset.ReadRuns(inputs, outputs)
	}
	x, err := dataset.Read(inputs)
	if err != nil {
		return dataset.Runs{}, err
	}
	y, err := ReadTable(outputs)
	if err != nil {
		return dataset.Runs{}, err
	}
	runs, err := dataset.Pair(x, y)
	if err != nil {
		return dataset.Runs{}, fmt.Errorf("%s and %s: %w", inputs, outputs, err)
	}
	return runs, nil
}
