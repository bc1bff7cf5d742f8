package report

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/figure"
	"github.com/ersatz-lab/ersatz/pkg/internal/shareddata"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-9*math.Abs(want)) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

// ramp returns a truth that rises by 1 per run, and predictions that are off by the column's index.
func ramp(rows, cols int) (truth, pred *dataset.Table) {
	truth = dataset.New(rows, cols)
	for k := range truth.Data {
		truth.Data[k] = float64(k / cols)
	}
	return truth, truth.Map(func(j int, v float64) float64 { return v + float64(j) })
}

// output is a score's folder.
type output string

func write(t *testing.T, s *Score) output {
	t.Helper()
	dir := t.TempDir()
	check(t, s.Write(dir))
	return output(dir)
}

func (o output) text(name string) string {
	return string(must(os.ReadFile(filepath.Join(string(o), name))))
}

func (o output) column(file, name string) (cells []string) {
	records := must(csv.NewReader(strings.NewReader(o.text(file))).ReadAll())
	for _, record := range records[1:] {
		cells = append(cells, record[slices.Index(records[0], name)])
	}
	return cells
}

func (o output) summary(t *testing.T) (summary map[string]any) {
	t.Helper()
	check(t, json.Unmarshal([]byte(o.text(summaryFile)), &summary))
	return summary
}

func TestFilesHoldTheErrors(t *testing.T) {
	grid := must(mesh.Grid([]float64{0, 1, 4}, []float64{0, 1}))
	grid.PointLabels, grid.PointSets = []int64{11, 12, 13, 21, 22, 23}, map[string][]int32{"top": {3, 4, 5}, "empty": {}}
	truth, pred := ramp(3, 6)
	var right Region
	check(t, right.UnmarshalText([]byte("right=2:inf")))
	s := must(New(truth, pred, Options{Mesh: grid, Regions: []Region{right}, Train: truth, Baseline: truth, Intervals: true}))
	out := write(t, s)

	near(t, "mse", out.summary(t)["mse"].(float64), 55.0/6)
	squares := []string{"0", "1", "4", "9", "16", "25"}
	for name, want := range map[string][]string{"pmse": squares, "pmse_lower": squares, "difference": squares, "node": {"11", "12", "13", "21", "22", "23"}} {
		if got := out.column(pointwiseFile, name); !slices.Equal(got, want) {
			t.Errorf("%s = %v, want %v", name, got, want)
		}
	}
	near(t, "standardised PMSE", must(strconv.ParseFloat(out.column(pointwiseFile, "pmse_standardised")[2], 64)), 4/(2.0/3))
	near(t, "se", must(strconv.ParseFloat(out.column(samplesFile, "se")[2], 64)), 55.0/6)
	if got := must(must(mesh.Read(filepath.Join(string(out), meshFile))).Field("pmse")); !slices.Equal(got.Values, s.PMSE) {
		t.Errorf("errors.vtu has the PMSE %v", got.Values)
	}

	const byArea = (0*1 + 1*4 + 4*3 + 9*1 + 16*4 + 25*3) / 16.0
	want := map[string]float64{"all, weighted by area": byArea, "region right": 29.0 / 2, "set top": 50.0 / 3}
	if len(s.Groups) != len(want) {
		t.Errorf("the groups are %+v", s.Groups)
	}
	for _, group := range s.Groups {
		near(t, group.Name, group.MSE, want[group.Name])
	}
	near(t, "weighted SE", must(New(truth, pred, Options{Mesh: grid, Weighted: true})).SE[0], byArea)
}

func TestComponentsComeFromTheMesh(t *testing.T) {
	truth, pred := ramp(1, 27*3)
	s := must(New(truth, pred, Options{Mesh: must(mesh.RegularGrid(3, 3, 3))}))
	if s.Components != 3 || s.Groups[3].Name != "magnitude" || s.WorstPoints[0].Place.Position != [3]float64{2, 2, 2} {
		t.Fatalf("%d components, groups %+v", s.Components, s.Groups)
	}
	near(t, "largest error in magnitude", s.Groups[3].Max, math.Sqrt(78*78+79*79+80*80))
	if page := write(t, s).text(pageFile); !strings.Contains(page, "The PMSE in a cut") {
		t.Error("the report of a solid has no cut")
	}
}

func TestBadRunsAreReported(t *testing.T) {
	truth, pred := ramp(4, 20)
	truth.Row(0)[1], pred.Row(2)[3] = math.NaN(), math.NaN()
	s := must(New(truth, pred, Options{}))
	out := write(t, s)
	summary := out.summary(t)
	if summary["mse"] != "Infinity" || len(summary["set_aside"].([]any)) != 1 || len(summary["failed"].([]any)) != 1 {
		t.Errorf("the summary is %v", summary)
	}
	if se := out.column(samplesFile, "se"); len(se) != 4 || se[0] != "NaN" || se[2] != "Inf" {
		t.Errorf("se = %v", se)
	}
	if pmse := out.column(pointwiseFile, "pmse"); pmse[2] != "4" || pmse[3] != "Inf" || s.Finished.PMSE[3] != 9 {
		t.Errorf("pmse = %v, and over the finished runs %v", pmse, s.Finished.PMSE)
	}
	if !strings.Contains(out.text(pageFile), "1 of 3 predictions hold a NaN") {
		t.Error("the report does not say that the model failed")
	}
}

func TestNamesStayTextAndMatchColumns(t *testing.T) {
	const markup, formula = `<script>alert("x")</script>`, "=SUM(A1,B1)"
	truth := must(dataset.FromRows([][]float64{{1, 10}, {2, 20}}, markup, formula))
	pred := must(dataset.FromRows([][]float64{{13, 1}, {23, 2}}, formula, markup))
	s := must(New(truth, pred, Options{Drawing: Drawing{Unit: markup}}))
	if !slices.Equal(s.PMSE, []float64{0, 9}) {
		t.Errorf("PMSE = %v", s.PMSE)
	}
	out := write(t, s)
	if page := out.text(pageFile); strings.Contains(page, "<script") || !strings.Contains(page, "&lt;script&gt;") {
		t.Error("a name became markup, or is missing")
	}
	if names := out.column(pointwiseFile, "name"); names[1] != "'"+formula {
		t.Errorf("the names are %q", names)
	}
}

func TestWriteLosesNothingAndLeavesNothingStale(t *testing.T) {
	truth, pred := ramp(2, 8)
	onMesh := must(New(truth, pred, Options{Mesh: must(mesh.RegularGrid(2, 2, 2))}))
	out := write(t, onMesh)
	before, dir := out.text(summaryFile), string(out)

	broken := must(New(truth, truth, Options{Mesh: onMesh.Mesh, Drawing: Drawing{View: &figure.View{Azimuth: math.NaN()}}}))
	if err := broken.Write(dir); err == nil || out.text(summaryFile) != before || len(must(os.ReadDir(dir))) != len(written) {
		t.Errorf("a failed write (%v) changed the folder", err)
	}
	check(t, must(New(truth, pred, Options{})).Write(dir))
	if _, err := os.Stat(filepath.Join(dir, meshFile)); err == nil {
		t.Error("an earlier errors.vtu outlived its score")
	}

	own := output(t.TempDir())
	check(t, os.WriteFile(filepath.Join(string(own), samplesFile), []byte("mine"), 0o666))
	if err := onMesh.Write(string(own)); err == nil || own.text(samplesFile) != "mine" {
		t.Errorf("the user's own samples.csv was not protected: %v", err)
	}
}

func TestAResultFilePerRunBringsItsMesh(t *testing.T) {
	dir, grid := t.TempDir(), must(mesh.RegularGrid(4, 2))
	truth, pred := ramp(11, 3)
	for run := range truth.Rows {
		check(t, mesh.Write(filepath.Join(dir, fmt.Sprintf("run%d.vtu", run)), grid, mesh.Field{Name: "T", Location: mesh.OnCells, Values: truth.Row(run)}))
	}
	check(t, dataset.Write(filepath.Join(dir, "pred.csv"), pred))
	s := must(Files{Truth: dir + "::field=T", Pred: filepath.Join(dir, "pred.csv")}.Score())
	if !slices.Equal(s.PMSE, []float64{0, 1, 4}) || s.WorstPoints[0].Place.String() != "element 2" {
		t.Errorf("PMSE = %v, worst at %v", s.PMSE, s.WorstPoints[0].Place)
	}
	if out := write(t, s); strings.Contains(out.text(pageFile)+out.text(summaryFile), dir) {
		t.Error("the report gives away a folder")
	}
}

func TestSampleCoversEveryRunAndColumn(t *testing.T) {
	const cols = 300_000
	rows := make([]int, 200)
	for i := range rows {
		rows[i] = i
	}
	seenRow, seenColumn, values := make([]bool, len(rows)), make([]bool, cols), 0
	for _, w := range sampleWindows(rows, cols, 3) {
		seenRow[w.Row], values = true, values+w.Cols
		copy(seenColumn[w.Col:], slices.Repeat([]bool{true}, w.Cols))
	}
	if slices.Contains(seenRow, false) || slices.Contains(seenColumn, false) || values > 2_200_000 {
		t.Errorf("a sample of %d values misses a run or a column, or is too large", values)
	}
}

func TestSharedSimulationsScoreAndDraw(t *testing.T) {
	data := shareddata.Path(t, "") + "/"
	for outputs, geometry := range map[string]string{
		"beam3d/displacement.npy":                data + "beam3d/reference-coords.npy::cells=" + data + "beam3d/elements.npy",
		"cylinder-flow-2d/snapshots_vx.npy":      data + "cylinder-flow-2d/pts.npy::cells=" + data + "cylinder-flow-2d/cells.npy",
		"thermal-block-2d/snapshots.npy":         data + "thermal-block-2d/coords.npy::cells=" + data + "thermal-block-2d/triangles.npy",
		"indent-reference/s22_element_nodal.npy": data + "pmse-paper/Job.inp",
		"reaction-diffusion-grid/outputs.csv":    "grid:50x50",
		"truss-table/outputs.csv":                "",
	} {
		pred := filepath.Join(t.TempDir(), "pred.npy")
		check(t, dataset.Write(pred, must(dataset.Read(data+outputs)).Map(func(_ int, v float64) float64 { return 1.02 * v })))
		out := write(t, must(Files{Truth: data + outputs, Pred: pred, Mesh: geometry}.Score()))
		near(t, outputs, out.summary(t)["relative"].(float64), 0.02)
		if strings.Contains(out.text(pointwiseFile), "NaN") || strings.Count(out.text(pageFile), `src="data:image/png`) < 3 {
			t.Errorf("%s: a NaN among the errors, or figures are missing", outputs)
		}
	}
}
