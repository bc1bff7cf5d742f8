package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/internal/filespec"
	"github.com/ersatz-lab/ersatz/pkg/internal/plaintext"
)

// Header says whether a text file or a sheet starts with a row of names.
type Header int

// By default the header is detected, and a file that leaves doubt is refused.
const (
	DetectHeader Header = iota
	WithHeader
	NoHeader
)

// Layout says how a file arranges the runs.
type Layout int

const (
	// RowPerRun is the usual table.
	RowPerRun Layout = iota
	// ColumnPerRun is its transpose.
	ColumnPerRun
	// Long has two columns: a value, and the number of the run that it belongs to.
	Long
	// ComponentsFirst is an array of runs × components × points.
	ComponentsFirst
)

// Reader reads tables. Its zero value reads every file that has only one meaning. Each field can also
// follow a file's name, as in "runs.csv::decimal=comma::columns=a,b", and then overrides the Reader's.
type Reader struct {
	// Header is "header=yes" or "header=no". Default: detected.
	Header Header
	// Skip is the number of lines to pass over first. Default: titles and comments are detected.
	Skip int
	// Delimiter stands between fields; ' ' is any run of blanks. In a name: comma, semicolon, tab, space or pipe. Default: detected.
	Delimiter byte
	// Decimal is '.' or ','. In a name: point or comma. Default: detected.
	Decimal byte
	// KeepEmpty, or "empty=keep", reads a row of empty fields as a run of NaN. Default: it is passed over.
	KeepEmpty bool
	// Sheet names the sheet of an .xlsx file, and Array the array of an .npz file. Default: the only one.
	Sheet, Array string
	// Columns chooses columns, and Drop leaves some out: each a name, a position from 1 or a range like "2-5". Default: all.
	Columns, Drop []string
	// Layout is "layout=rows", "columns", "long" or "components-first". Default: RowPerRun.
	Layout Layout
	// Components sets Table.Components. Default: the last extent of an array of three or more axes, if at most 9.
	Components int

	// skipEmpty is "empty=skip", which leaves no doubt about rows of empty fields.
	skipEmpty bool
}

// Read reads a table in the format that the extension names: .npy, .npz, .xlsx, or else text.
// Options may follow the name; see Reader.
func Read(path string) (*Table, error) { return Reader{}.Read(path) }

// ReadQueries reads inputs that will be answered row by row. Unlike Read, it keeps the rows of empty fields
// above the last run, as NaN, so that each answer stays level with its inputs.
func ReadQueries(path string) (*Table, error) {
	s, err := Reader{}.read(path)
	if err != nil {
		return nil, err
	}
	aboveLastRun, _ := slices.BinarySearch(s.emptyRows, s.Rows)
	return s.withEmptyRows(aboveLastRun).Table, nil
}

// FilePath returns a file's name without the options that follow it.
func FilePath(name string) string {
	path, _ := filespec.Split(name)
	return path
}

// Read reads a table. Missing values become NaN, and text in a chosen column is an error.
func (r Reader) Read(path string) (*Table, error) {
	s, err := r.read(path)
	if err != nil {
		return nil, err
	}
	return s.Table, nil
}

func (r Reader) read(spec string) (*sheet, error) {
	path, r, err := r.with(spec)
	if err != nil {
		return nil, err
	}
	s, err := r.load(path)
	if err == nil {
		err = s.finish(r)
	}
	if err != nil {
		return nil, plaintext.InFile(path, err)
	}
	return s, nil
}

// load returns all columns of a file, with text or not.
func (r Reader) load(path string) (*sheet, error) {
	switch extension := filespec.Extension(path); extension {
	case ".npy":
		return r.loadNPY(path)
	case ".npz":
		return r.loadNPZ(path)
	case ".xlsx", ".xlsm":
		return r.loadXLSX(path)
	case ".xls", ".ods", ".parquet", ".h5", ".hdf5", ".mat", ".pt", ".pkl", ".json", ".gz", ".zip", ".vtu", ".vtk", ".msh", ".inp":
		return nil, fmt.Errorf("%s is not a table format; expected text (.csv, .tsv, .txt, .dat), .xlsx, .npy or .npz", extension)
	}
	text, err := plaintext.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return r.parseText(text)
}

// with returns the path in spec, and r changed by the options that follow it.
func (r Reader) with(spec string) (string, Reader, error) {
	path, options := filespec.Split(spec)
	for _, o := range options {
		if err := r.set(o.Name, o.Value); err != nil {
			return "", r, fmt.Errorf("%s: option %s=%s: %w", path, o.Name, o.Value, err)
		}
	}
	return path, r, nil
}

func (r *Reader) set(name, value string) (err error) {
	switch name {
	case "header":
		r.Header, err = choose(value, "yes no", WithHeader, NoHeader)
	case "skip":
		r.Skip, err = parseCount(value)
	case "delimiter":
		r.Delimiter, err = choose[byte](value, "comma semicolon tab space pipe", ',', ';', '\t', ' ', '|')
	case "decimal":
		r.Decimal, err = choose[byte](value, "point comma", '.', ',')
	case "empty":
		r.KeepEmpty, err = choose(value, "keep skip", true, false)
		r.skipEmpty = !r.KeepEmpty
	case "sheet":
		r.Sheet = value
	case "array":
		r.Array = value
	case "columns":
		r.Columns = strings.Split(value, ",")
	case "drop":
		r.Drop = strings.Split(value, ",")
	case "layout":
		r.Layout, err = choose(value, "rows columns long components-first", RowPerRun, ColumnPerRun, Long, ComponentsFirst)
	case "components":
		r.Components, err = parseCount(value)
	default:
		err = errors.New("unknown; expected header, skip, delimiter, decimal, empty, sheet, array, columns, drop, layout or components")
	}
	return err
}

func choose[T any](word, words string, values ...T) (none T, err error) {
	for i, w := range strings.Fields(words) {
		if w == word {
			return values[i], nil
		}
	}
	return none, fmt.Errorf("expected one of %s", strings.ReplaceAll(words, " ", ", "))
}

func parseCount(value string) (int, error) {
	n, err := strconv.ParseUint(value, 10, 31)
	if err != nil {
		return 0, errors.New("expected a whole number")
	}
	return int(n), nil
}
