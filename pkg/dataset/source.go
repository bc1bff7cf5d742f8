package dataset

import (
	"fmt"
	"io"

	"github.com/ersatz-lab/ersatz/pkg/internal/filespec"
	"github.com/ersatz-lab/ersatz/pkg/internal/npy"
	"github.com/ersatz-lab/ersatz/pkg/internal/plaintext"
)

// Source is a table that need not fit in memory. A *Table is one.
type Source interface {
	Shape() Shape
	// ReadWindow fills dst, of length w.Rows × w.Cols, row after row. It may be called from several goroutines.
	ReadWindow(dst []float64, w Window) error
}

// File is a Source to close after use.
type File interface {
	Source
	io.Closer
}

// Shape is a Table without its data.
type Shape struct {
	Rows, Cols int
	Names      []string
	Components int
}

func (s Shape) check() error {
	if s.Names != nil && len(s.Names) != s.Cols {
		return fmt.Errorf("the table has %d names; expected one for each of %d columns", len(s.Names), s.Cols)
	}
	if s.Components < 0 || s.Cols%max(s.Components, 1) != 0 {
		return fmt.Errorf("%d columns do not divide into points of %d components", s.Cols, s.Components)
	}
	return nil
}

// Window is the rectangle of Rows × Cols values that starts at Row and Col, counted from 0.
type Window struct{ Row, Rows, Col, Cols int }

// Check returns an error unless w lies within s and has as many values as dst.
func (w Window) Check(s Shape, dst []float64) error {
	if min(w.Row, w.Rows, w.Col, w.Cols) < 0 || w.Rows > s.Rows-w.Row || w.Cols > s.Cols-w.Col || len(dst) != w.Rows*w.Cols {
		return fmt.Errorf("the window %+v does not fit a table of %d × %d and a buffer of %d", w, s.Rows, s.Cols, len(dst))
	}
	return nil
}

// Shape returns the dimensions, names and components of t.
func (t *Table) Shape() Shape { return Shape{t.Rows, t.Cols, t.Names, t.Components} }

// ReadWindow copies a window of t into dst.
func (t *Table) ReadWindow(dst []float64, w Window) error {
	if err := t.Validate(); err != nil {
		return err
	}
	if err := w.Check(t.Shape(), dst); err != nil {
		return err
	}
	if w.Cols == t.Cols {
		copy(dst, t.Data[w.Row*t.Cols:])
		return nil
	}
	for i := range w.Rows {
		copy(dst[i*w.Cols:], t.Row(w.Row + i)[w.Col:w.Col+w.Cols])
	}
	return nil
}

// Load reads all of a source into a new table.
func Load(source Source) (*Table, error) {
	s := source.Shape()
	if float64(s.Rows)*float64(s.Cols) > npy.MaxValues {
		return nil, fmt.Errorf("the table has %d × %d values; the limit in memory is %d", s.Rows, s.Cols, npy.MaxValues)
	}
	t := (&Table{Cols: s.Cols, Names: s.Names, Components: s.Components}).Like(s.Rows)
	if err := source.ReadWindow(t.Data, Window{Rows: s.Rows, Cols: s.Cols}); err != nil {
		return nil, err
	}
	return t, nil
}

// Open opens a table as a Source. See Reader.Open.
func Open(path string) (File, error) { return Reader{}.Open(path) }

// Open opens a table as a Source. An .npy file stays on disk, unless columns are chosen or its layout
// is changed; other formats are read into memory.
func (r Reader) Open(path string) (File, error) {
	bare, full, err := r.with(path)
	if err != nil {
		return nil, err
	}
	if !full.streams(bare) {
		s, err := r.read(path)
		if err != nil {
			return nil, err
		}
		return loadedFile{s}, nil
	}
	f, err := openArrayFile(bare, full.Components)
	if err != nil {
		return nil, plaintext.InFile(bare, err)
	}
	return f, nil
}

func (r Reader) streams(path string) bool {
	return filespec.Extension(path) == ".npy" && r.Columns == nil && r.Drop == nil && r.Layout == RowPerRun
}

type loadedFile struct{ *sheet }

func (loadedFile) Close() error { return nil }
