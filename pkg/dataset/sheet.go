package dataset

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
)

// sheet is a table as a file has it, before columns are chosen.
type sheet struct {
	*Table
	// flaws has the cells with text, by column. They hold NaN.
	flaws map[int]flaw
	// notes say what was passed over or decided.
	notes []string
	// emptyRows has, for each row of empty fields that was passed over, the number of rows above it.
	emptyRows []int
	// runIDs has the number of each run of the long layout.
	runIDs []float64
	// rowIndex is the index column that was left out, if there was one.
	rowIndex []float64
}

// flaw is the first cell of a column that is not a number, and how many there are.
type flaw struct {
	line  int
	text  string
	count int
}

func (f flaw) and(later flaw) flaw {
	if f.count == 0 {
		return later
	}
	f.count += later.count
	return f
}

func (s *sheet) notef(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

func (s *sheet) keep(columns []int) {
	flaws := map[int]flaw{}
	for k, j := range columns {
		if f, ok := s.flaws[j]; ok {
			flaws[k] = f
		}
	}
	s.flaws = flaws
	first, cols := 0, len(columns)
	if cols > 0 {
		first = columns[0]
	}
	if 2*cols <= s.Cols || !slices.Equal(columns, arith.Span(first, first+cols)) {
		s.Table = s.TakeColumns(columns)
		return
	}
	// Leaving out an index or a margin needs no second table.
	for i := range s.Rows {
		copy(s.Data[i*cols:], s.Row(i)[first:first+cols])
	}
	s.Cols, s.Data, s.Components = cols, s.Data[:s.Rows*cols], 0
	if s.Names != nil {
		s.Names = s.Names[first : first+cols]
	}
}

func (s *sheet) drop(unwanted func(column int) bool) {
	if columns := slices.DeleteFunc(arith.Span(0, s.Cols), unwanted); len(columns) < s.Cols {
		s.keep(columns)
	}
}

// withEmptyRows returns the sheet with the first n of its empty rows put back, as NaN.
func (s *sheet) withEmptyRows(n int) *sheet {
	if n == 0 {
		return s
	}
	restored := *s
	restored.Table, restored.emptyRows = s.Like(s.Rows+n), nil
	data, gap, from := restored.Data[:0], slices.Repeat([]float64{math.NaN()}, s.Cols), 0
	for _, above := range s.emptyRows[:n] {
		data, from = append(append(data, s.Data[from:above*s.Cols]...), gap...), above*s.Cols
	}
	restored.Data = append(data, s.Data[from:]...)
	return &restored
}

// finish makes the table that r asks for.
func (s *sheet) finish(r Reader) error {
	if err := s.chooseColumns(r); err != nil {
		return err
	}
	if err := s.firstFlaw(); err != nil {
		return err
	}
	if r.skipEmpty || r.Layout != RowPerRun {
		s.emptyRows = nil // They cannot be runs.
	}
	return s.arrange(r)
}

func (s *sheet) chooseColumns(r Reader) error {
	dropped, err := s.find(r.Drop)
	if err != nil {
		return err
	}
	columns, err := s.find(r.Columns)
	if err != nil || columns == nil && dropped == nil {
		return err
	}
	if columns == nil {
		columns = arith.Span(0, s.Cols)
	}
	slices.Sort(dropped)
	s.keep(slices.DeleteFunc(columns, func(j int) bool { _, found := slices.BinarySearch(dropped, j); return found }))
	return nil
}

// find returns the columns that names, positions from 1 and ranges of positions stand for.
func (t *Table) find(choices []string) (columns []int, err error) {
	for _, choice := range choices {
		j, nameErr := t.index(choice)
		if nameErr == nil {
			columns = append(columns, j)
			continue
		}
		from, to, isRange := strings.Cut(choice, "-")
		if !isRange {
			to = from
		}
		first, fromErr := strconv.Atoi(from)
		last, toErr := strconv.Atoi(to)
		if fromErr != nil || toErr != nil {
			return nil, nameErr
		}
		if first < 1 || last < first || last > t.Cols {
			return nil, fmt.Errorf("no column %s; expected positions from 1 to %d", choice, t.Cols)
		}
		for j := first; j <= last; j++ {
			columns = append(columns, j-1)
		}
	}
	return columns, nil
}

func (s *sheet) firstFlaw() error {
	if len(s.flaws) == 0 {
		return nil
	}
	j := slices.MinFunc(slices.Sorted(maps.Keys(s.flaws)), func(a, b int) int { return s.flaws[a].line - s.flaws[b].line })
	remedy := fmt.Sprintf("::drop=%d to the file name to leave the column out, or ::header=yes if this is the header", j+1)
	if s.Names != nil && s.Names[j] != "" {
		remedy = fmt.Sprintf("::drop=%.40s to the file name to leave the column out", strings.Join(strings.Fields(s.Names[j]), " "))
	}
	return fmt.Errorf("line %d, %s: found %.40q; expected a number (add %s)", s.flaws[j].line, s.Label(j), s.flaws[j].text, remedy)
}
