package metric

import (
	"cmp"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
)

// plainBootstrap is the percentile interval of a mean, one draw at a time.
func plainBootstrap(values []float64, resamples, tail int, seed uint64) Interval {
	random := rand.New(rand.NewPCG(seed, 0))
	means := make([]float64, resamples)
	for b := range means {
		for range values {
			means[b] += values[random.IntN(len(values))] / float64(len(values))
		}
	}
	slices.Sort(means)
	return Interval{means[tail-1], means[resamples-tail]}
}

func TestIntervalsMatchAPlainBootstrap(t *testing.T) {
	for _, shape := range [][2]int{{12, 300}, {6000, 2}} { // Two strips; two batches of draws.
		truth, pred := noisy(shape[0], shape[1], 1e8, 1)
		truth.Row(1)[0] = math.NaN()
		scaler := dataset.Standardiser(pred)
		e := must(Measure(truth, pred, Options{Scaler: scaler}))
		settings := Bootstrap{Level: 0.9, Resamples: 199, Seed: 5}
		all := must(e.Intervals(truth, pred, nil, settings))
		columns := []int{truth.Cols - 1, 0, 1}
		for k, got := range must(e.Intervals(truth, pred, columns, settings)) {
			j := columns[k]
			var squared []float64
			for _, row := range e.Rows {
				squared = append(squared, math.Pow((pred.At(row, j)-truth.At(row, j))/scaler.Scale[j], 2))
			}
			want := plainBootstrap(squared, 199, 10, 5)
			near(t, "lower", got.Lower, want.Lower)
			near(t, "upper", got.Upper, want.Upper)
			near(t, "upper among all columns", all[j].Upper, want.Upper)
		}
		near(t, "lower end of the MSE", must(e.Interval(settings)).Lower, plainBootstrap(e.SE, 199, 10, 5).Lower)
	}
}

func TestIntervalsCoverTheTruePMSE(t *testing.T) {
	truth, pred := noisy(100, 1000, 0, 2)
	const truePMSE = 1.5*1.5/12 + 0.25*0.25 // The error is uniform from -0.5 to 1.
	e := must(Measure(truth, pred))
	intervals := must(e.Intervals(truth, pred, nil))
	covered := 0
	for _, interval := range intervals {
		if interval.Lower <= truePMSE && truePMSE <= interval.Upper {
			covered++
		}
	}
	if covered < 920 || covered > 970 {
		t.Errorf("%d of 1000 intervals at 95%% hold the true PMSE", covered)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	if !reflect.DeepEqual(intervals, must(e.Intervals(truth, pred, nil))) {
		t.Error("the intervals depend on the number of cores")
	}
}

func TestCompare(t *testing.T) {
	truth, first := noisy(50, 4, 0, 3)
	second := first.Map(func(_ int, v float64) float64 { return v })
	for i := range truth.Rows {
		second.Row(i)[0], second.Row(i)[1] = truth.At(i, 0), truth.At(i, 1)+3
	}
	second.Row(7)[2] += 20 // One unlucky run is no proof.
	c := must(Compare(truth, first, second))
	near(t, "difference where the second is exact", c.Difference[0], -c.First.PMSE[0])
	if c.Better != 1 || c.Worse != 1 || c.Difference[2] < 5 || c.Intervals[3] != (Interval{}) {
		t.Errorf("better at %d, worse at %d, differences %v in %v", c.Better, c.Worse, c.Difference, c.Intervals)
	}
	if d := c.Second.MSE - c.First.MSE; c.Overall.Lower <= 0 || c.Overall.Lower > d || c.Overall.Upper < d {
		t.Errorf("the MSE differs by %v, in %v", d, c.Overall)
	}

	second.Row(0)[0] = math.NaN()
	if c = must(Compare(truth, first, second)); c.Better != 0 || c.Worse != 2 || !math.IsInf(c.Overall.Lower, 1) {
		t.Errorf("after a failed prediction: better at %d, worse at %d, overall %v", c.Better, c.Worse, c.Overall)
	}
}

func TestBadBootstrapIsExplained(t *testing.T) {
	truth, pred := noisy(3, 2, 0, 4)
	e := must(Measure(truth, pred))
	failure := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"between 0 and 1": failure(e.Interval(Bootstrap{Level: 95})),
		"needs 39 to":     failure(e.Interval(Bootstrap{Resamples: 38})),
		"2 scored runs":   failure(must(Measure(truth, pred, Options{Skip: []int{0, 1}})).Interval()),
		"no column 2":     failure(e.Intervals(truth, pred, []int{2})),
		"was measured":    failure(e.Intervals(dataset.New(2, 2), dataset.New(2, 2), nil)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestLargestMatchesASort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 200 {
		values := make([]float64, 1+random.IntN(60))
		for i := range values {
			values[i] = float64(random.IntN(20))
		}
		want, n := arith.Span(0, len(values)), random.IntN(70)
		slices.SortStableFunc(want, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
		if got := largest(values, n); !slices.Equal(got, want[:min(n, len(want))]) {
			t.Fatalf("the %d largest of %v are at %v", n, values, got)
		}
	}
}
