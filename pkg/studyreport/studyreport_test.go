package studyreport_test

import (
	"fmt"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ersatz-lab/ersatz/pkg/mlp"
	"github.com/ersatz-lab/ersatz/pkg/study"
	"github.com/ersatz-lab/ersatz/pkg/studyreport"
)

// made returns results whose three seeds all have the error that law gives.
func made(sizes []int, networks []study.Hidden, law func(size, width float64) float64) (results study.Results) {
	for _, size := range sizes {
		for _, hidden := range networks {
			fit := study.Fit{Error: law(float64(size), float64(hidden[0])), Stop: mlp.IterationLimit}
			results = append(results, study.Result{Cell: study.Cell{Size: size, Hidden: hidden, Scaling: study.Linear}, Fits: []study.Fit{fit, fit, fit}})
		}
	}
	return results
}

// tenPerNeuron has a variance that equals its bias at ten runs per neuron.
func tenPerNeuron(size, width float64) float64 { return math.Sqrt(1/width + 10/size) }

func Example() {
	results := made([]int{10, 100, 1_000_000}, study.Widths(2, 30), tenPerNeuron)
	fmt.Println(studyreport.Distributions(results[:2]).Title)
	fmt.Printf("%.2f\n", studyreport.BiasShare(results, study.Cell{Size: 100, Hidden: study.Hidden{30}, Scaling: study.Linear}))
	// Output:
	// 10 runs, linear scaling
	// 0.25
}

func TestDomainsFindAKnownBoundary(t *testing.T) {
	got := studyreport.Domains(made([]int{300, 1e9, 30, 3}, study.Widths(100, 1, 10), tenPerNeuron), study.Linear)
	if want := [][]float64{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}}; !slices.EqualFunc(got.Values, want, slices.Equal) {
		t.Errorf("bias rules at %v, want %v", got.Values, want)
	}
	if got.Notes[1][0] != "75%\n(3)" {
		t.Errorf("30 runs and one neuron: %q", got.Notes[1][0])
	}
}

func TestFiguresOrderAndLabelCells(t *testing.T) {
	results := made([]int{100, 10}, []study.Hidden{{4, 4}, {5}}, func(size, width float64) float64 { return width / size })
	deciles := studyreport.Deciles(results[:3], study.Linear)
	if got := fmt.Sprint(deciles.Columns.Names, deciles.Rows.Names, deciles.Values); got != "[5 4x4] [10 100] [[NaN 0.4] [0.05 0.04]]" {
		t.Errorf("map: %s", got)
	}
	curve := studyreport.Convergence(results).Series[1]
	if got := fmt.Sprintf("%s %v %v", curve.Label, curve.X, curve.Y); got != "5 neurons [10 100] [0.5 0.05]" {
		t.Errorf("curve: %s", got)
	}
	if ridges := studyreport.Distributions(results); ridges.Groups[2].Label != "10, 4x4" || ridges.Groups[2].Values[0] != 0.4 {
		t.Errorf("row: %v", ridges.Groups[2])
	}
}

func TestWriteLeavesNoStaleFigure(t *testing.T) {
	dir := t.TempDir()
	for _, step := range []struct {
		results study.Results
		want    string
	}{
		{made([]int{10, 100}, study.Widths(1, 2), tenPerNeuron), "convergence deciles distributions domains"},
		{made([]int{10}, study.Widths(1), tenPerNeuron), "distributions"},
		{made([]int{10, 100}, study.Widths(1, 2), func(_, _ float64) float64 { return math.Inf(1) }), "convergence deciles distributions domains"},
		{made([]int{10, 100}, study.Widths(1), func(_, _ float64) float64 { return 0 }), "convergence distributions"},
	} {
		if err := studyreport.Write(dir, step.results); err != nil {
			t.Fatal(err)
		}
		paths, _ := filepath.Glob(filepath.Join(dir, "*.png"))
		for i, path := range paths {
			content, _ := os.ReadFile(path)
			if _, err := png.DecodeConfig(strings.NewReader(string(content))); err != nil {
				t.Errorf("%s: %v", path, err)
			}
			paths[i] = strings.TrimSuffix(filepath.Base(path), ".png")
		}
		if got := strings.Join(paths, " "); got != step.want {
			t.Errorf("figures: %s, want %s", got, step.want)
		}
	}
}

func TestWriteSparesOtherPeoplesFiles(t *testing.T) {
	for _, name := range []string{"fits.csv", "convergence.png"} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte("mine"), 0o666); err != nil {
			t.Fatal(err)
		}
		err := studyreport.Write(filepath.Dir(path), made([]int{10}, study.Widths(1), tenPerNeuron))
		if content, _ := os.ReadFile(path); err == nil || string(content) != "mine" {
			t.Errorf("%s holds %q after the error %v", name, content, err)
		}
	}
}
