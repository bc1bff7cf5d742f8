package dataset

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
)

func (s *sheet) arrange(r Reader) (err error) {
	if s.Rows == 0 || s.Cols == 0 {
		return fmt.Errorf("the table has %d rows and %d columns; expected at least one number", s.Rows, s.Cols)
	}
	switch r.Layout {
	case ColumnPerRun:
		s.Table = s.Transpose()
	case Long:
		err = s.widen()
	}
	if err == nil && r.Components != 0 {
		s.Components = r.Components
		err = s.Validate()
	}
	return err
}

// widen turns rows of (value, run id) into a row per run, by rising id.
func (s *sheet) widen() error {
	if s.Cols != 2 {
		return fmt.Errorf("the table has %d columns; expected two for the long layout, value and run id (choose them with ::columns=)", s.Cols)
	}
	values := map[float64][]float64{}
	for i := range s.Rows {
		id := s.At(i, 1)
		if arith.NotFinite(id) {
			return fmt.Errorf("row %d has the run id %v; expected a number", i+1, id)
		}
		values[id] = append(values[id], s.At(i, 0))
	}
	if len(values) == s.Rows && s.Rows > 1 {
		return errors.New("no run id occurs twice; expected the value first and the run id second (::columns=2,1 swaps them)")
	}
	s.runIDs = slices.Sorted(maps.Keys(values))
	wide := &Table{Rows: len(values), Cols: len(values[s.runIDs[0]]), Data: make([]float64, 0, s.Rows)}
	for _, id := range s.runIDs {
		if len(values[id]) != wide.Cols {
			return fmt.Errorf("run %v has %d values; expected %d like run %v", id, len(values[id]), wide.Cols, s.runIDs[0])
		}
		wide.Data = append(wide.Data, values[id]...)
	}
	s.Table = wide
	return nil
}
