package dataset

import (
	"errors"
	"fmt"
	"os"

	"github.com/ersatz-lab/ersatz/pkg/internal/npy"
)

// maxComponents is the largest last extent that counts as components: a full tensor.
const maxComponents = 9

func openSized(path string) (*os.File, int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, info.Size(), nil
}

func (r Reader) loadNPY(path string) (*sheet, error) {
	file, size, err := openSized(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	a, err := npy.Read(file, size)
	if err != nil {
		return nil, err
	}
	return r.sheetOf(a)
}

func (r Reader) loadNPZ(path string) (*sheet, error) {
	file, size, err := openSized(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	archive, err := npy.OpenArchive(file, size)
	if err != nil {
		return nil, err
	}
	names := archive.Names()
	if r.Array != "" {
		names = []string{r.Array}
	}
	if len(names) != 1 {
		return columnsOf(archive)
	}
	a, err := archive.Array(names[0])
	if err != nil {
		return nil, err
	}
	return r.sheetOf(a)
}

// columnsOf reads an archive of vectors of one length as named columns.
func columnsOf(archive *npy.Archive) (*sheet, error) {
	names := archive.Names()
	columns := &Table{Rows: len(names)}
	for i, name := range names {
		a, err := archive.Array(name)
		if err != nil || len(a.Shape) != 1 || i > 0 && len(a.Data) != columns.Cols {
			return nil, fmt.Errorf("the archive holds the arrays %q; add ::array=NAME to the file name", names)
		}
		columns.Cols, columns.Data = len(a.Data), append(columns.Data, a.Data...)
	}
	t := columns.Transpose()
	t.Names = names
	return &sheet{Table: t}, nil
}

// shapeOf takes the first axis for the runs and flattens the others.
func shapeOf(extents []int) Shape {
	if len(extents) == 0 {
		return Shape{Rows: 1, Cols: 1}
	}
	s := Shape{Rows: extents[0], Cols: npy.Header{Shape: extents[1:]}.Len()}
	if len(extents) > 2 {
		if s.Components = extents[len(extents)-1]; s.Components > maxComponents {
			s.Components = 1
		}
	}
	return s
}

func (r Reader) sheetOf(a npy.Array) (*sheet, error) {
	shape := shapeOf(a.Shape)
	if len(a.Data) == 0 || r.Layout == ComponentsFirst && len(a.Shape) < 3 {
		return nil, fmt.Errorf("the array has the shape %v; expected values by run, and three axes if the components come first", a.Shape)
	}
	t := &Table{Rows: shape.Rows, Cols: shape.Cols, Data: a.Data, Components: shape.Components}
	if r.Layout == ComponentsFirst {
		t.Components = a.Shape[1]
		for i := range t.Rows {
			run := Table{Rows: t.Components, Cols: t.Cols / t.Components, Data: t.Row(i)}
			copy(run.Data, run.Transpose().Data)
		}
	}
	return &sheet{Table: t}, nil
}
