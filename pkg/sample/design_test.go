package sample

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
)

var testBounds = Bounds{{"H", -2, 6}, {"h", 10, 11}}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestLatinHypercubeFillsEverySlice(t *testing.T) {
	const n = 97
	design := must(LatinHypercube(testBounds, n, 3))
	for j, b := range testBounds {
		for i, v := range slices.Sorted(slices.Values(design.Column(j))) {
			if int((v-b.Min)/(b.Max-b.Min)*n) != i {
				t.Fatalf("%s: %v is not in slice %d", b.Name, v, i)
			}
		}
	}
}

func TestDesignsAreUniformIndependentAndSeeded(t *testing.T) {
	for _, draw := range []func(Bounds, int, uint64) (*dataset.Table, error){Uniform, LatinHypercube} {
		design := must(draw(testBounds, 4000, 1))
		for j, b := range testBounds {
			for i, v := range slices.Sorted(slices.Values(design.Column(j))) {
				if v < b.Min || v > b.Max || math.Abs((v-b.Min)/(b.Max-b.Min)-float64(i)/4000) > 0.03 {
					t.Fatalf("%s: value %d in order is %v", b.Name, i, v)
				}
			}
		}
		if r := stat.Correlation(design.Column(0), design.Column(1), nil); math.Abs(r) > 0.05 {
			t.Errorf("the columns have correlation %v", r)
		}
		if !slices.Equal(design.Data, must(draw(testBounds, 4000, 1)).Data) || slices.Equal(design.Data, must(draw(testBounds, 4000, 2)).Data) {
			t.Error("the design is not a function of its seed")
		}
	}
}

func TestBadDesigns(t *testing.T) {
	for _, c := range []struct {
		bounds Bounds
		n      int
		want   string
	}{
		{nil, 5, "at least one"},
		{testBounds, 0, "0 points"},
		{testBounds, math.MaxInt, "expected 1 to"},
		{Bounds{{"a", 2, 1}}, 5, `"a" runs from 2 to 1`},
		{Bounds{{"a", 0, math.Inf(1)}}, 5, "finite"},
		{Bounds{{"a", 0, 1}, {"a", 0, 1}}, 5, "two bounds"},
		{Bounds{{"", 0, 1}}, 5, "no name"},
	} {
		if _, err := Uniform(c.bounds, c.n, 1); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v, %d: %v; want %q", c.bounds, c.n, err, c.want)
		}
	}
}

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		names []string
		row   []float64
		want  []float64 // nil if refused
	}{
		{[]string{"h", "id", "H"}, []float64{1, 2, 3}, []float64{3, 1}},
		{nil, []float64{1, 2}, []float64{1, 2}},
		{[]string{"tension", "rise"}, []float64{1, 2}, []float64{1, 2}},
		{[]string{"H (N)", "h (m)"}, []float64{1, 2}, []float64{1, 2}},
		{nil, []float64{0.5, 2, 7}, []float64{0.5, 2}},
		{nil, []float64{3, 10, 1}, []float64{3, 10}},
		{[]string{"h (m)", "H (N)"}, []float64{1, 2}, nil},
		{[]string{"h", "tension"}, []float64{1, 2}, nil},
		{nil, []float64{1}, nil},
		{nil, []float64{0.5, 2, 7.5}, nil},
		{nil, []float64{1, 2.5, 7}, nil}, // The run number could be first or last.
	} {
		got, _, err := testBounds.Match(must(dataset.FromRows([][]float64{c.row}, c.names...)))
		if (err != nil) != (c.want == nil) || err == nil && (!slices.Equal(got.Data, c.want) || !slices.Equal(got.Names, testBounds.Names())) {
			t.Errorf("%v %v: got %v, %v; want %v", c.names, c.row, got, err, c.want)
		}
	}
}
