package dataset

import (
	"fmt"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/internal/npy"
	"github.com/ersatz-lab/ersatz/pkg/internal/plaintext"
)

// Read reads a table in the format that the extension names.
func Read(path string) (*Table, error) {
	text, err := plaintext.ReadRaw(path)
	if err != nil {
		return nil, plaintext.InFile(path, err)
	}
	if extension(path) == ".npy" {
		a, err := npy.Read(strings.NewReader(text), int64(len(text)))
		if err != nil || len(a.Data) == 0 || len(a.Shape) == 0 {
			return nil, fmt.Errorf("%s: no table: %w", path, err)
		}
		t := &Table{Rows: a.Shape[0], Cols: len(a.Data) / a.Shape[0], Data: a.Data}
		if len(a.Shape) == 3 {
			t.Components = a.Shape[2]
		}
		return t, nil
	}
	var names []string
	var rows [][]float64
	for line := range strings.Lines(text) {
		fields := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(",\t\r\n", r) })
		if rows == nil && strings.HasPrefix(line, "0,1") {
			rows = [][]float64{}
			continue
		}
		if _, ok := plaintext.Float(strings.Join(fields[:min(1, len(fields))], "")); !ok && rows == nil {
			names, rows = fields, [][]float64{}
			continue
		}
		row := make([]float64, len(fields))
		for j, field := range fields {
			var ok bool
			if row[j], ok = plaintext.Float(field); !ok {
				return nil, fmt.Errorf("%s: found %q; expected a number", path, field)
			}
		}
		rows = append(rows, row)
	}
	return FromRows(rows, names...)
}
