package dataset

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func TestSelectAndTakeCopy(t *testing.T) {
	whole := table("a|b|b|c", []float64{1, 2, 3, 4}, []float64{5, 6, 7, 8})
	got, err := whole.Select("c", "a")
	checkTable(t, got, err, table("c|a", []float64{4, 1}, []float64{8, 5}))
	_, err = whole.Select("b")
	checkError(t, err, "several columns")
	_, err = New(1, 1).Select("a")
	checkError(t, err, "no header")
	taken := whole.Take([]int{1, 1})
	taken.Data[0] = -1
	if whole.At(1, 0) != 5 || taken.At(1, 0) != 5 {
		t.Errorf("Take shares memory: %v and %v", whole.Data, taken.Data)
	}
	_, err = FromRows([][]float64{{1, 2}, {3}})
	checkError(t, err, "row 2 has 1 values")
}

func TestPairSetsAsideWithReasons(t *testing.T) {
	runs, err := Pair(table("x", []float64{nan}, []float64{2}, []float64{3}), table("", []float64{1}, []float64{4}, []float64{math.Inf(1)}))
	checkTable(t, runs.Outputs, err, table("", []float64{4}))
	if want := []Failure{{0, `input column "x" is NaN`}, {2, "output column 1 is +Inf"}}; !slices.Equal(runs.SetAside, want) {
		t.Errorf("got %v; want %v", runs.SetAside, want)
	}
	_, err = Pair(New(1, 1), New(2, 1))
	checkError(t, err, "one row per run")
}

func TestSplit(t *testing.T) {
	x := randomTable(1, 50, 1)
	runs := Runs{Inputs: x, Outputs: x}
	kept, held, err := runs.Split(0.2, 7)
	checkTable(t, kept.Outputs, err, kept.Inputs)
	if both := slices.Concat(kept.Inputs.Data, held.Inputs.Data); held.Len() != 10 || !slices.Equal(slices.Sorted(slices.Values(both)), slices.Sorted(slices.Values(x.Data))) {
		t.Errorf("%d and %d runs are no partition", kept.Len(), held.Len())
	}
	_, again, _ := runs.Split(0.2, 7)
	_, other, _ := runs.Split(0.2, 8)
	if !slices.Equal(again.Inputs.Data, held.Inputs.Data) || slices.Equal(other.Inputs.Data, held.Inputs.Data) {
		t.Error("the split does not follow the seed")
	}
	for _, fraction := range []float64{0, 0.999, nan} {
		_, _, err = runs.Split(fraction, 1)
		checkError(t, err, "cannot hold out")
	}
}

func TestScalers(t *testing.T) {
	x := randomTable(2, 100, 3).Map(func(j int, v float64) float64 { return []float64{5 * v, 1e8 + v, 0.1}[j] })
	standard, ranged := Standardiser(x), RangeScaler(x)
	for j := range 2 {
		if mean, deviation := stat.PopMeanStdDev(standard.Apply(x).Column(j), nil); math.Abs(mean) > 1e-6 || math.Abs(deviation-1) > 1e-6 {
			t.Errorf("column %d has mean %v and deviation %v", j, mean, deviation)
		}
		if column := ranged.Apply(x).Column(j); slices.Min(column) != 0 || slices.Max(column) != 1 {
			t.Errorf("column %d does not span 0 to 1", j)
		}
	}
	for _, s := range []Scaler{standard, ranged} {
		if s.Scale[2] != 1 || !floats.EqualApprox(s.Invert(s.Apply(x)).Data, x.Data, 1e-14) {
			t.Errorf("%v scales a constant or does not invert", s)
		}
	}
	got, err := table("", []float64{1, math.E}).Log()
	checkTable(t, got, err, table("", []float64{0, 1}))
	_, err = table("a|b", []float64{1, 0}).Log()
	checkError(t, err, `column "b" has 0 in row 1`)
}
