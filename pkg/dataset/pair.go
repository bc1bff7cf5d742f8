package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/internal/filespec"
)

// ReadRuns reads the inputs and outputs of runs, and sets aside the rows with a NaN or an infinity.
// They may be columns of one file: ReadRuns("runs.csv::drop=sag", "runs.csv::columns=sag").
// Where one file can be read in several ways, the number of runs in the other decides.
func ReadRuns(inputs, outputs string) (Runs, error) {
	x, y, err := readAligned(inputs, outputs)
	if err != nil {
		return Runs{}, err
	}
	if y.runIDs != nil {
		x.orderByID(y.runIDs)
	}
	if err := cmp.Or(checkRunOrder(x, y), checkNoneShared(x, y)); err != nil {
		return Runs{}, fmt.Errorf("%s and %s: %w", inputs, outputs, err)
	}
	return Pair(x.Table, y.Table)
}

// OpenPair opens two tables with a row for each of the same runs, such as truth and prediction.
// Where one file can be read in several ways, the number of runs in the other decides.
func OpenPair(first, second string) (File, File, error) {
	a, b, err := openAligned(first, second)
	x, xLoaded := a.(loadedFile)
	if y, yLoaded := b.(loadedFile); xLoaded && yLoaded {
		if err := checkRunOrder(x.sheet, y.sheet); err != nil {
			return nil, nil, fmt.Errorf("%s and %s: %w", first, second, err)
		}
	}
	return a, b, err
}

func openAligned(first, second string) (File, File, error) {
	a, errA := Open(first)
	b, errB := Open(second)
	closeBoth := func() {
		for _, f := range []File{a, b} {
			if f != nil {
				_ = f.Close()
			}
		}
	}
	x, y, err := align(attemptOf(first, a, errA), attemptOf(second, b, errB))
	if err != nil {
		closeBoth()
		return nil, nil, err
	}
	return replace(a, x), replace(b, y), nil
}

func replace(f File, with *sheet) File {
	if with == nil {
		return f
	}
	if f != nil {
		_ = f.Close()
	}
	return loadedFile{with}
}

func readAligned(first, second string) (a, b *sheet, err error) {
	read := func(path string) (*sheet, attempt) {
		s, err := Reader{}.read(path)
		return s, attemptOf(path, loadedFile{s}, err)
	}
	a, triedA := read(first)
	b, triedB := read(second)
	x, y, err := align(triedA, triedB)
	if x != nil {
		a = x
	}
	if y != nil {
		b = y
	}
	return a, b, err
}

// attempt is the outcome of reading a file by the default rules.
type attempt struct {
	path string
	rows int
	// loaded is nil unless the file is in memory.
	loaded *sheet
	err    error
}

func attemptOf(path string, f File, err error) attempt {
	if err != nil {
		return attempt{path: path, err: err}
	}
	loaded, _ := f.(loadedFile)
	return attempt{path, f.Shape().Rows, loaded.sheet, nil}
}

func (a attempt) emptyRows() []int {
	if a.loaded == nil {
		return nil
	}
	return a.loaded.emptyRows
}

// align returns another reading of each file that needs one to match the other.
func align(a, b attempt) (newA, newB *sheet, err error) {
	// Rows that only space a table out would stand at the same places in both. These are failed runs.
	if x, y := a.emptyRows(), b.emptyRows(); x != nil && y != nil && a.rows+len(x) == b.rows+len(y) && !slices.Equal(x, y) {
		return a.loaded.withEmptyRows(len(x)), b.loaded.withEmptyRows(len(y)), nil
	}
	if a.err == nil && b.err == nil && a.rows == b.rows {
		return nil, nil, nil
	}
	if a.err == nil {
		newB = b.reread(a.rows)
	}
	if b.err == nil && newB == nil {
		newA = a.reread(b.rows)
	}
	switch {
	case newA != nil || newB != nil:
		return newA, newB, nil
	case a.err != nil:
		return nil, nil, a.err
	case b.err != nil:
		return nil, nil, b.err
	}
	return nil, nil, fmt.Errorf("%s has %d rows and %s has %d; expected one row per run in both", a.path, a.rows, b.path, b.rows)
}

// reread returns the reading of a file that has the given number of rows, or nil.
func (a attempt) reread(rows int) *sheet {
	var readers []Reader
	switch extension := filespec.Extension(a.path); {
	case errors.Is(a.err, errHeaderInDoubt):
		readers = []Reader{{Header: WithHeader}, {Header: NoHeader}}
	case a.err != nil || extension == ".npy" || extension == ".npz":
	case a.rows < rows:
		if a.rows+len(a.emptyRows()) == rows {
			return a.loaded.withEmptyRows(rows - a.rows)
		}
	case a.rows%rows == 0:
		readers = []Reader{{Layout: Long}}
	}
	for _, r := range readers {
		if s, err := r.read(a.path); err == nil && s.Rows == rows && (r.Layout != Long || consecutive(s.runIDs)) {
			return s
		}
	}
	return nil
}

func consecutive(ids []float64) bool {
	for i, id := range ids {
		if id != float64(i) && id != float64(i+1) || id != ids[0]+float64(i) {
			return false
		}
	}
	return len(ids) > 1
}

// orderByID sorts the rows by the last column and drops it, if it holds exactly the given rising ids.
func (s *sheet) orderByID(ids []float64) {
	last := s.Cols - 1
	own := s.Column(last)
	if last == 0 || !slices.Equal(slices.Sorted(slices.Values(own)), ids) {
		return
	}
	rows := make([]int, s.Rows)
	for i, id := range own {
		position, _ := slices.BinarySearch(ids, id)
		rows[position] = i
	}
	s.Table = s.Take(rows)
	s.drop(func(j int) bool { return j == last })
}
