package dataset

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/internal/atomicfile"
	"github.com/ersatz-lab/ersatz/pkg/internal/npy"
	"github.com/ersatz-lab/ersatz/pkg/internal/plaintext"
)

var writers = map[string]func(io.Writer, *Table) error{
	".csv": func(w io.Writer, t *Table) error { return writeText(w, t, ',') },
	".tsv": func(w io.Writer, t *Table) error { return writeText(w, t, '\t') },
	".txt": func(w io.Writer, t *Table) error { return writeText(w, t, ' ') },
	".dat": func(w io.Writer, t *Table) error { return writeText(w, t, ' ') },
	".npy": func(w io.Writer, t *Table) error { return npy.Write(w, t.array()) },
	".npz": writeNPZ,
}

// CheckWritable returns an error if Write does not know the extension of path. Call it before long work.
func CheckWritable(path string) error {
	if writers[strings.ToLower(filepath.Ext(path))] == nil {
		return fmt.Errorf("%s: unknown table format; expected .csv, .tsv, .txt, .dat, .npy or .npz", path)
	}
	return nil
}

// Write writes t, whole or not at all, in the format that the extension names. Read gives the same
// numbers back. Text keeps the names, in a header; .npy and .npz keep the components.
func Write(path string, t *Table) error {
	if err := CheckWritable(path); err != nil {
		return err
	}
	if err := t.Validate(); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return atomicfile.Write(path, func(w io.Writer) error { return writers[strings.ToLower(filepath.Ext(path))](w, t) })
}

func (t *Table) array() npy.Array {
	if t.Components > 1 {
		return npy.Array{Shape: []int{t.Rows, t.Cols / t.Components, t.Components}, Data: t.Data}
	}
	return npy.Array{Shape: []int{t.Rows, t.Cols}, Data: t.Data}
}

func writeNPZ(w io.Writer, t *Table) error {
	archive := npy.NewArchiveWriter(w)
	if err := archive.Array("arr_0", t.array()); err != nil {
		return err
	}
	return archive.Close()
}

// formulaStarts are the characters with which a spreadsheet starts a formula, and the one that prevents it.
const formulaStarts = "=+-@\t\r'"

// SpreadsheetText returns s so that a spreadsheet which finds it in a CSV file shows it and does not
// run it: with an apostrophe before a leading =, +, - or @. Read takes the apostrophe off again.
func SpreadsheetText(s string) string {
	if startsFormula(s) {
		return "'" + s
	}
	return s
}

func startsFormula(s string) bool {
	s = strings.TrimLeft(s, " ")
	return s != "" && strings.Contains(formulaStarts, s[:1])
}

func writeText(w io.Writer, t *Table, delimiter byte) error {
	ended := func(line []byte) []byte {
		if len(line) > 0 {
			line[len(line)-1] = '\n'
		}
		return line
	}
	var header []byte
	for _, name := range t.Names {
		header = append(appendName(header, name), delimiter)
	}
	if _, err := w.Write(ended(header)); err != nil {
		return err
	}
	return plaintext.WriteRows(w, t.Rows, t.Cols, func(text *bytes.Buffer, from, to int) {
		var line []byte
		for i := from; i < to; i++ {
			line = line[:0]
			for _, v := range t.Row(i) {
				start := len(line)
				if line = appendNumber(line, v); i == 0 && t.Names == nil && v == math.Trunc(v) && !bytes.ContainsAny(line[start:], "eI") {
					line = append(line, ".0"...) // A first row of 0,1,2 would read as a header.
				}
				line = append(line, delimiter)
			}
			text.Write(ended(line))
		}
	})
}

// needsApostrophe reports whether a name would be taken for a formula, a value, a comment or an index.
func needsApostrophe(name string) bool {
	name = strings.TrimSpace(name)
	return startsFormula(name) || classify(name) != textCell || isComment(name) || isIndexName(name) || strings.HasPrefix(name, "sep=")
}

func appendName(line []byte, name string) []byte {
	if needsApostrophe(name) {
		name = "'" + name
	}
	if strings.ContainsAny(name, " \t\r\n\",;|") {
		name = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return append(line, name...)
}

// appendNumber appends the shortest text that reads back as v.
func appendNumber(line []byte, v float64) []byte {
	if size := math.Abs(v); size >= 1e-4 && size < 1e15 {
		return strconv.AppendFloat(line, v, 'f', -1, 64)
	}
	return strconv.AppendFloat(line, v, 'g', -1, 64)
}
