package dataset

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/internal/npy"
	"github.com/ersatz-lab/ersatz/pkg/internal/plaintext"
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

// arrayFile is an .npy file read window by window.
type arrayFile struct {
	file   *os.File
	header npy.Header
	shape  Shape
}

func openArrayFile(path string, components int) (*arrayFile, error) {
	file, size, err := openSized(path)
	if err != nil {
		return nil, err
	}
	f := &arrayFile{file: file}
	if f.header, err = npy.ReadHeader(file, size); err == nil {
		f.shape = shapeOf(f.header.Shape)
		if components != 0 {
			f.shape.Components = components
		}
		if f.header.Len() == 0 {
			err = fmt.Errorf("the array has the shape %v; expected at least one number", f.header.Shape)
		} else {
			err = f.shape.check()
		}
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return f, nil
}

func (f *arrayFile) Shape() Shape { return f.shape }

func (f *arrayFile) Close() error { return f.file.Close() }

func (f *arrayFile) ReadWindow(dst []float64, w Window) error {
	err := w.Check(f.shape, dst)
	switch {
	case err != nil || len(dst) == 0:
	case f.header.Fortran && len(f.header.Shape) > 1:
		err = f.readFortran(dst, w)
	case w.Cols == f.shape.Cols:
		err = f.readAt(dst, w.Row*w.Cols)
	default:
		for i := 0; i < w.Rows && err == nil; i++ {
			err = f.readAt(dst[i*w.Cols:][:w.Cols], (w.Row+i)*f.shape.Cols+w.Col)
		}
	}
	if err != nil {
		return plaintext.InFile(f.file.Name(), err)
	}
	return nil
}

func (f *arrayFile) readAt(dst []float64, index int) error {
	size := int64(f.header.Type.Size)
	return npy.ReadValues(io.NewSectionReader(f.file, f.header.Offset+int64(index)*size, int64(len(dst))*size), f.header.Type, dst)
}

// readFortran reads the window's columns, which the file stores one after another, many in one call where they lie close.
func (f *arrayFile) readFortran(dst []float64, w Window) error {
	const bufferSize, maxGap = 1 << 15, 1 << 10
	type column struct{ start, j int }
	columns := make([]column, w.Cols)
	for j := range columns {
		columns[j] = column{npy.FortranIndex(w.Col+j, f.header.Shape[1:])*f.shape.Rows + w.Row, j}
	}
	slices.SortFunc(columns, func(a, b column) int { return a.start - b.start })
	buffer := make([]float64, max(bufferSize, w.Rows))
	for len(columns) > 0 {
		start, n := columns[0].start, 1
		for n < len(columns) && columns[n].start+w.Rows-start <= len(buffer) && columns[n].start-columns[n-1].start <= w.Rows+maxGap {
			n++
		}
		if err := f.readAt(buffer[:columns[n-1].start+w.Rows-start], start); err != nil {
			return err
		}
		for i := range w.Rows {
			for _, c := range columns[:n] {
				dst[i*w.Cols+c.j] = buffer[c.start-start+i]
			}
		}
		columns = columns[n:]
	}
	return nil
}
