package metric

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
)

// check reports whether the predictions and the scaler fit the truth.
func check(truth, pred dataset.Source, scaler dataset.Scaler) error {
	if missing(truth) || missing(pred) {
		return errors.New("the truth or the predictions are missing (nil)")
	}
	for _, source := range []dataset.Source{truth, pred} {
		if table, ok := source.(*dataset.Table); ok && table.Validate() != nil {
			return table.Validate()
		}
	}
	t, p := truth.Shape(), pred.Shape()
	if t.Rows < 1 || t.Cols < 1 {
		return fmt.Errorf("the truth has %d runs of %d values; expected at least one of each", t.Rows, t.Cols)
	}
	if t.Rows != p.Rows || t.Cols != p.Cols {
		hint := ""
		if t.Rows == p.Cols && t.Cols == p.Rows {
			hint = " (one is transposed; a row is a run)"
		}
		return fmt.Errorf("the predictions have %d runs of %d values, expected %d of %d as in the truth%s", p.Rows, p.Cols, t.Rows, t.Cols, hint)
	}
	if t.Components > 0 && p.Components > 0 && t.Components != p.Components {
		return fmt.Errorf("the predictions have %d components per point, expected %d as in the truth (if a file has the components before the points, add ::layout=components-first)", p.Components, t.Components)
	}
	if err := checkOrder(t.Names, p.Names); err != nil {
		return err
	}
	return checkScaler(scaler, t.Cols)
}

// checkMeasured reports whether truth and pred can be those that gave e.
func (e *Errors) checkMeasured(truth, pred dataset.Source) error {
	if err := check(truth, pred, dataset.Scaler{}); err != nil {
		return err
	}
	if t := truth.Shape(); t.Cols != len(e.PMSE) || len(e.Rows) == 0 || t.Rows <= e.Rows[len(e.Rows)-1] {
		return fmt.Errorf("the truth has %d runs of %d values; expected the one that was measured, with %d values", t.Rows, t.Cols, len(e.PMSE))
	}
	return nil
}

// checkOrder refuses a quantity that stands in different columns of the two sides.
func checkOrder(truth, pred []string) error {
	if pred == nil || slices.Equal(truth, pred) {
		return nil
	}
	for _, key := range []func(string) string{strings.TrimSpace, quantity} {
		columns := make(map[string]int, len(truth))
		for j, name := range truth {
			columns[key(name)] = j
		}
		for j, name := range pred {
			if k, found := columns[key(name)]; found && key(truth[j]) != key(name) {
				return fmt.Errorf("%q is column %d of the predictions and column %d of the truth; expected the same order (::columns= reorders a file)", name, j+1, k+1)
			}
		}
	}
	return nil
}

var sideWords = regexp.MustCompile(`predict(ed|ions?)?|pred|truth|true|[^\pL\pN]`)

// quantity reduces a column's name to what it measures: "Sag (predicted)" and "sag_true" are both "sag".
func quantity(name string) string { return sideWords.ReplaceAllString(strings.ToLower(name), "") }

// otherNames describes the first column whose two names are of different quantities, or returns "".
func otherNames(truth, pred []string) string {
	if slices.Equal(truth, pred) {
		return ""
	}
	for j := range min(len(truth), len(pred)) {
		if a, b := quantity(truth[j]), quantity(pred[j]); !strings.Contains(a, b) && !strings.Contains(b, a) {
			return fmt.Sprintf("columns are compared by position, though column %d is %q in the truth and %q in the predictions", j+1, truth[j], pred[j])
		}
	}
	return ""
}

func checkScaler(scaler dataset.Scaler, cols int) error {
	if scaler.Scale == nil && scaler.Offset == nil {
		return nil
	}
	if len(scaler.Scale) != cols || len(scaler.Offset) != cols {
		return fmt.Errorf("the scaler has %d scales and %d offsets, expected %d as the truth has columns", len(scaler.Scale), len(scaler.Offset), cols)
	}
	for j, scale := range scaler.Scale {
		if scale <= 0 || arith.NotFinite(scale) || arith.NotFinite(scaler.Offset[j]) {
			return fmt.Errorf("the scaler has scale %v and offset %v in column %d; expected finite values and a scale > 0", scale, scaler.Offset[j], j+1)
		}
	}
	return nil
}

// columnWeights returns a weight per column, with the mean 1, from a weight per point or per column.
func columnWeights(weights []float64, cols, components int) ([]float64, error) {
	if weights == nil {
		return nil, nil
	}
	if len(weights) != cols && len(weights)*components != cols {
		return nil, fmt.Errorf("there are %d weights, expected one for each of the %d points", len(weights), cols/components)
	}
	if j := slices.IndexFunc(weights, func(w float64) bool { return !(w >= 0) || math.IsInf(w, 1) }); j >= 0 {
		return nil, fmt.Errorf("weight %d is %v, expected a finite value >= 0", j+1, weights[j])
	}
	if slices.Max(weights) == 0 {
		return nil, errors.New("every weight is 0, expected some > 0")
	}
	perColumn, repeat := make([]float64, cols), cols/len(weights)
	for j := range perColumn {
		perColumn[j] = weights[j/repeat]
	}
	floats.Scale(float64(cols)/floats.Sum(perColumn), perColumn)
	return perColumn, nil
}

// rowsWithout lists the rows 0 to n-1 that are not in skip.
func rowsWithout(n int, skip []int) ([]int, error) {
	if err := checkIndices("row", skip, n); err != nil {
		return nil, err
	}
	skipped := make([]bool, n)
	for _, row := range skip {
		skipped[row] = true
	}
	rows := slices.DeleteFunc(arith.Span(0, n), func(row int) bool { return skipped[row] })
	if len(rows) == 0 {
		return nil, errors.New("every run is skipped, expected at least one to score")
	}
	return rows, nil
}

func checkIndices(what string, indices []int, n int) error {
	for _, index := range indices {
		if index < 0 || index >= n {
			return fmt.Errorf("there is no %s %d, expected 0 to %d", what, index, n-1)
		}
	}
	return nil
}
