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
