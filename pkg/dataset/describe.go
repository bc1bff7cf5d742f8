package dataset

import (
	"maps"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/plaintext"
)

// Summary says how a file is read.
type Summary struct {
	Rows       int      `json:"rows"`
	Columns    int      `json:"columns"`
	Names      []string `json:"names,omitempty"`
	Components int      `json:"components,omitempty"`
	// TextColumns counts from 1 the columns of labels or remarks. They must be dropped before the table can be used.
	TextColumns []int `json:"text_columns,omitempty"`
	// Notes say what was passed over or decided.
	Notes []string `json:"notes,omitempty"`
}

// Describe reads a table as Read does, except that it takes columns of text. Of an .npy file it reads only the header.
func Describe(path string) (Summary, error) {
	bare, r, err := Reader{}.with(path)
	if err != nil {
		return Summary{}, err
	}
	summary, err := r.describe(bare)
	if err != nil {
		return Summary{}, plaintext.InFile(bare, err)
	}
	return summary, nil
}

func (r Reader) describe(path string) (Summary, error) {
	if r.streams(path) {
		f, err := openArrayFile(path, r.Components)
		if err != nil {
			return Summary{}, err
		}
		return Summary{Rows: f.shape.Rows, Columns: f.shape.Cols, Components: f.shape.Components}, f.Close()
	}
	s, err := r.load(path)
	if err != nil {
		return Summary{}, err
	}
	if err := s.chooseColumns(r); err != nil {
		return Summary{}, err
	}
	var text []int
	for _, j := range slices.Sorted(maps.Keys(s.flaws)) {
		if s.Names != nil && r.Layout == RowPerRun && s.isText(j) {
			text = append(text, j+1)
			delete(s.flaws, j)
		}
	}
	if err := s.firstFlaw(); err != nil {
		return Summary{}, err
	}
	if err := s.arrange(r); err != nil {
		return Summary{}, err
	}
	return Summary{s.Rows, s.Cols, s.Names, s.Components, text, s.notes}, nil
}

// isText tells a column of labels from a column of numbers with a slip in it.
func (s *sheet) isText(j int) bool {
	numbers := len(slices.DeleteFunc(s.Column(j), arith.NotFinite))
	return numbers == 0 || s.flaws[j].count > 1 && 10*s.flaws[j].count >= numbers
}
