package metric

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/ersatz-lab/ersatz/pkg/backend"
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
)

// noisy returns a truth about level, and predictions that are off by up to 1.
func noisy(rows, cols int, level float64, seed uint64) (truth, pred *dataset.Table) {
	random := rand.New(rand.NewPCG(seed, 0))
	truth, pred = dataset.New(rows, cols), dataset.New(rows, cols)
	for k := range truth.Data {
		truth.Data[k] = level + 4*random.Float64()
		pred.Data[k] = truth.Data[k] + 1.5*random.Float64() - 0.5
	}
	return truth, pred
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func table(rows ...[]float64) *dataset.Table { return must(dataset.FromRows(rows)) }

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if got != want && !(math.Abs(got-want) <= 1e-10*max(math.Abs(want), 1e-2)) {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

// checkByDefinition compares e with the textbook two-pass formulas. level is near the truth's mean.
func checkByDefinition(t *testing.T, e *Errors, truth, pred *dataset.Table, weights []float64, level float64) {
	t.Helper()
	diff := truth.Like(truth.Rows)
	floats.SubTo(diff.Data, pred.Data, truth.Data)
	squared := diff.Map(func(_ int, v float64) float64 { return v * v })
	var pmse, mae, bias, variance, power []float64
	for j := range truth.Cols {
		column, y := diff.Column(j), truth.Column(j)
		power = append(power, floats.Dot(y, y)/float64(truth.Rows))
		floats.AddConst(-level, y)
		pmse = append(pmse, stat.Mean(squared.Column(j), nil))
		mae = append(mae, floats.Norm(column, 1)/float64(truth.Rows))
		bias = append(bias, stat.Mean(column, nil))
		variance = append(variance, stat.Moment(2, y, nil))
		near(t, "PMSE", e.PMSE[j], pmse[j])
		near(t, "pointwise RMSE", e.Point.RMSE[j], math.Sqrt(pmse[j]))
		near(t, "pointwise MAE", e.Point.MAE[j], mae[j])
		near(t, "pointwise Max", e.Point.Max[j], floats.Norm(column, math.Inf(1)))
		near(t, "pointwise Bias", e.Point.Bias[j], bias[j])
		near(t, "Mean", e.Point.Mean[j], level+stat.Mean(y, nil))
		if truth.Rows > 1 {
			near(t, "pointwise R2", e.Point.R2[j], 1-pmse[j]/variance[j])
		}
	}
	for i := range truth.Rows {
		near(t, "SE", e.SE[i], stat.Mean(squared.Row(i), weights))
	}
	mse := stat.Mean(pmse, weights)
	near(t, "MSE", e.MSE, mse)
	near(t, "MSE as the mean of SE", e.MSE, stat.Mean(e.SE, nil))
	near(t, "MAE", e.MAE, stat.Mean(mae, weights))
	near(t, "Bias", e.Bias, stat.Mean(bias, weights))
	near(t, "Max", e.Max, floats.Norm(diff.Data, math.Inf(1)))
	near(t, "Relative", e.Relative/math.Sqrt(mse/stat.Mean(power, weights)), 1)
	near(t, "Unexplained", e.Unexplained, math.Sqrt(mse/stat.Mean(variance, weights)))
}

func TestMeasureMatchesTheDefinitions(t *testing.T) {
	// One tile; ragged strips; ragged tiles; several bands; one run; one column.
	for _, shape := range [][2]int{{3, 4}, {5, 9001}, {67, 1100}, {2100, 520}, {1, 7}, {40_001, 1}} {
		for _, level := range []float64{0, 1e8} {
			truth, pred := noisy(shape[0], shape[1], level, 1)
			checkByDefinition(t, must(Measure(truth, pred)), truth, pred, nil, level)
		}
	}
}

func TestStandardisedAndWeighted(t *testing.T) {
	truth, pred := noisy(40, 1200, 5, 2)
	train, _ := noisy(9, 1200, 5, 3)
	truth.Components = 3
	var perPoint, perColumn []float64
	for point := range 400 {
		w := 1 + float64(point%7)
		perPoint, perColumn = append(perPoint, w), append(perColumn, w, w, w)
	}
	scaler := dataset.Standardiser(train)
	e := must(Measure(truth, pred, Options{Scaler: scaler, Weights: perPoint}))
	checkByDefinition(t, e, scaler.Apply(truth), scaler.Apply(pred), perColumn, 0)

	absolute := must(AbsoluteError(truth, pred, 7, Options{Scaler: scaler}))
	for j, got := range absolute {
		near(t, "absolute error", got, math.Abs(pred.At(7, j)-truth.At(7, j))/scaler.Scale[j])
	}
}

func TestConstantColumnsNeverGiveNaN(t *testing.T) {
	truth := table([]float64{0.1, 0.1, 0}, []float64{0.1, 0.1, 0}, []float64{0.1, 0.1, 0})
	pred := table([]float64{0.1, 1.1, 0}, []float64{0.1, 0.1, 0}, []float64{0.1, 0.1, 0})
	e := must(Measure(truth, pred, Options{Scaler: dataset.Standardiser(truth)}))
	if !slices.Equal(e.Point.R2, []float64{1, 0, 1}) || e.R2 != 0 {
		t.Errorf("R2 = %v, overall %v", e.Point.R2, e.R2)
	}
	near(t, "MSE", e.MSE, 1.0/9)
	if s := e.ByColumn()[2]; s.Relative != 0 || s.Unexplained != 0 || s.R2 != 1 || s.Share != 0 {
		t.Errorf("an exact column of zeros gives %+v", s)
	}
}

func TestBadTruthIsSetAside(t *testing.T) {
	truth, pred := noisy(70, 600, 0, 4)
	truth.Row(0)[599], truth.Row(41)[3], pred.Row(41)[5] = math.NaN(), math.Inf(-1), math.NaN()
	e := must(Measure(truth, pred, Options{Skip: []int{9}}))
	want := []dataset.Failure{{Row: 0, Reason: "column 600 is NaN"}, {Row: 41, Reason: "column 4 is -Inf"}}
	if !slices.Equal(e.SetAside, want) || e.Failed != nil || len(e.Rows) != 67 || slices.Contains(e.Rows, 9) {
		t.Fatalf("set aside %v, failed %v, rows %v", e.SetAside, e.Failed, e.Rows)
	}
	checkByDefinition(t, e, truth.Take(e.Rows), pred.Take(e.Rows), nil, 0)
}

func TestFailedPredictionsNeverImproveTheScore(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
		for _, weights := range [][]float64{nil, {1, 0, 1}} {
			truth, pred := noisy(5, 3, 0, 5)
			sound := must(Measure(truth, pred))
			pred.Row(2)[1] = bad
			e := must(Measure(truth, pred, Options{Weights: weights}))
			absolute := must(AbsoluteError(truth, pred, 2))
			for k, v := range []float64{e.MSE, e.MAE, e.Max, e.Relative, e.Unexplained, -e.R2, e.SE[2], e.PMSE[1], e.Point.Max[1], -e.Point.R2[1], absolute[1]} {
				if !math.IsInf(v, 1) {
					t.Errorf("prediction %v: metric %d is %v, want infinity", bad, k, v)
				}
			}
			if len(e.Failed) != 1 || e.Failed[0].Row != 2 || e.PMSE[0] != sound.PMSE[0] || arith.NotFinite(e.SE[1]) {
				t.Errorf("prediction %v: failed %v, PMSE %v, SE %v", bad, e.Failed, e.PMSE, e.SE)
			}
		}
	}
}

func TestGroups(t *testing.T) {
	truth := dataset.New(1, 6)
	truth.Components = 2
	e := must(Measure(truth, table([]float64{3, 4, 0, 1, -2, 0}), Options{Weights: []float64{1, 2, 1}}))
	if got := e.VectorPMSE(); !slices.Equal(got, []float64{25, 1, 4}) {
		t.Errorf("VectorPMSE = %v", got)
	}
	near(t, "second component", e.ByComponent()[1].MSE, 18.0/4)
	region := must(e.Over("right", []int{2, 3, 4, 5}))
	near(t, "region's MSE", region.MSE, 6.0/6)
	near(t, "region's share", region.Share, 6.0/31)
	near(t, "region's Max", region.Max, 2)
	if _, err := e.Over("outside", []int{6}); err == nil {
		t.Error("a column past the end was accepted")
	}
}

func TestMagnitudeAndFilesOnDisk(t *testing.T) {
	truth, pred := noisy(40, 3*1100, 0, 8)
	truth.Components, pred.Components = 3, 3
	path := filepath.Join(t.TempDir(), "truth.npy")
	if err := dataset.Write(path, truth); err != nil {
		t.Fatal(err)
	}
	file := must(dataset.Open(path))
	defer file.Close()
	if !reflect.DeepEqual(must(Measure(file, pred)), must(Measure(truth, pred))) {
		t.Error("a file and its table give different errors")
	}
	lengths := func(field *dataset.Table) *dataset.Table {
		l := dataset.New(field.Rows, field.Cols/3)
		for k := range l.Data {
			l.Data[k] = floats.Norm(field.Data[3*k:][:3], 2)
		}
		return l
	}
	checkByDefinition(t, must(Measure(Magnitude(file), Magnitude(pred))), lengths(truth), lengths(pred), nil, 0)
}

func TestResultsDoNotDependOnCores(t *testing.T) {
	truth, pred := noisy(2100, 1100, 3, 6)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := must(Measure(truth, pred))
	runtime.GOMAXPROCS(5)
	if !reflect.DeepEqual(one, must(Measure(truth, pred))) {
		t.Error("1 and 5 cores give different bits")
	}
}

func TestBackendsAgree(t *testing.T) {
	for _, name := range backend.Available() {
		t.Run(name, func(t *testing.T) {
			engine := newEngine(must(backend.Open(name)))
			truth, pred := noisy(67, 17_000, 1e8, 7)
			checkByDefinition(t, must(engine.measure(truth, pred, Options{})), truth, pred, nil, 1e8)
			near(t, "absolute error", must(engine.absoluteError(truth, pred, 1, Options{}))[2], math.Abs(pred.At(1, 2)-truth.At(1, 2)))

			truth.Row(3)[0], pred.Row(4)[1] = math.NaN(), math.NaN()
			e := must(engine.measure(truth, pred, Options{}))
			if len(e.SetAside) != 1 || len(e.Failed) != 1 || !math.IsInf(e.Point.Max[1], 1) {
				t.Errorf("set aside %v, failed %v, largest error %v", e.SetAside, e.Failed, e.Point.Max[1])
			}
		})
	}
}

func TestBadInputIsExplained(t *testing.T) {
	good := dataset.New(2, 3)
	named := func(names ...string) *dataset.Table { return must(dataset.FromRows([][]float64{{1, 2}}, names...)) }
	for want, c := range map[string]struct {
		truth, pred *dataset.Table
		Options
	}{
		"missing":                       {truth: good},
		"at least one":                  {truth: dataset.New(0, 3), pred: dataset.New(0, 3)},
		"2 runs of 4 values, expected":  {truth: good, pred: dataset.New(2, 4)},
		"transposed":                    {truth: good, pred: dataset.New(3, 2)},
		`"b" is column 1`:               {truth: named("a", "b"), pred: named("b", "a")},
		"no run is left":                {truth: table([]float64{math.NaN()}), pred: dataset.New(1, 1)},
		"2 weights":                     {good, good, Options{Weights: []float64{1, 1}}},
		"weight 2 is -1":                {good, good, Options{Weights: []float64{1, -1, 1}}},
		"every weight is 0":             {good, good, Options{Weights: make([]float64, 3)}},
		"no row 2":                      {good, good, Options{Skip: []int{2}}},
		"every run is skipped":          {good, good, Options{Skip: []int{1, 0}}},
		"2 scales":                      {good, good, Options{Scaler: dataset.Standardiser(dataset.New(2, 2))}},
		"scale 0 and offset 0 in colum": {good, good, Options{Scaler: dataset.Scaler{Offset: make([]float64, 3), Scale: make([]float64, 3)}}},
	} {
		if _, err := Measure(c.truth, c.pred, c.Options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
