package sample

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
)

func counting(n int) *dataset.Table {
	design := dataset.New(n, 1)
	for i := range design.Data {
		design.Data[i] = float64(i)
	}
	return design
}

func TestFailuresAreSetAside(t *testing.T) {
	design := counting(9)
	design.Data[7] = math.NaN()
	var reports []int
	runs := must(Run(design, func(x []float64) ([]float64, error) {
		switch x[0] {
		case 0:
			return []float64{1}, nil
		case 2:
			return nil, errors.New("diverged")
		case 3:
			panic("boom")
		case 5:
			return []float64{1, math.Inf(1)}, nil
		case 6:
			return nil, nil
		}
		x[0] *= 10 // must not reach the design
		return []float64{x[0], -x[0]}, nil
	}, Options{Workers: 4, Progress: func(done, total int) { reports = append(reports, total-done) }}))

	if !slices.Equal(runs.Inputs.Data, []float64{1, 4, 8}) || !slices.Equal(runs.Outputs.Data, []float64{10, -10, 40, -40, 80, -80}) {
		t.Errorf("kept %v and %v", runs.Inputs.Data, runs.Outputs.Data)
	}
	want := map[int]string{0: "1 outputs, expected 2", 2: "diverged", 3: "panic: boom", 5: "output 2 is +Inf", 6: "no outputs", 7: "is NaN"}
	for _, failure := range runs.SetAside {
		if reason, ok := want[failure.Row]; !ok || !strings.Contains(failure.Reason, reason) {
			t.Errorf("set aside %v, want %q", failure, reason)
		}
	}
	if len(runs.SetAside) != len(want) || !slices.Equal(reports, []int{9, 8, 7, 6, 5, 4, 3, 2, 1, 0}) {
		t.Errorf("%d set aside; progress left %v", len(runs.SetAside), reports)
	}
	for i, v := range Align(runs.Outputs, runs.SetAside).Column(0) {
		if _, failed := want[i]; failed != math.IsNaN(v) || !failed && v != 10*float64(i) {
			t.Errorf("aligned row %d is %v", i, v)
		}
	}
}

func TestChainsMustCoverTheDesign(t *testing.T) {
	for _, chains := range [][][]int{{{0}}, {{0, 0}}, {{0}, {2}}} {
		if _, err := RunChains(counting(2), chains, func() Step { return nil }, Options{}); err == nil {
			t.Errorf("%v was accepted", chains)
		}
	}
}

func TestCheckpoint(t *testing.T) {
	// What a kill would leave: the log as it stands when run 6 starts, run 1 having failed.
	options := Options{Workers: 1, Checkpoint: filepath.Join(t.TempDir(), "runs")}
	var path string
	var log []byte
	must(Run(counting(10), func(x []float64) ([]float64, error) {
		if x[0] == 1 {
			return nil, errors.New("no licence")
		}
		if x[0] == 6 {
			path = must(filepath.Glob(filepath.Join(options.Checkpoint, "*")))[0]
			log = must(os.ReadFile(path))
		}
		return x, nil
	}, options))
	if left := must(os.ReadDir(options.Checkpoint)); len(left) != 0 {
		t.Errorf("a finished batch left %v", left)
	}

	otherDesign, flipped := counting(10), slices.Clone(log)
	otherDesign.Data[9], flipped[len(log)-6] = 99, ^flipped[len(log)-6]
	for name, c := range map[string]struct {
		log     []byte
		design  *dataset.Table
		version string
		calls   int
	}{
		"whole":         {log, counting(10), "", 5},
		"torn":          {log[:len(log)-3], counting(10), "", 6},
		"damaged":       {flipped, counting(10), "", 6},
		"garbage":       {slices.Repeat([]byte{0xff}, 64), counting(10), "", 10},
		"other design":  {log, otherDesign, "", 10},
		"other version": {log, counting(10), "2", 10},
	} {
		if err := os.WriteFile(path, c.log, 0o666); err != nil {
			t.Fatal(err)
		}
		calls := 0
		options.Version = c.version
		runs := must(Run(c.design, func(x []float64) ([]float64, error) { calls++; return x, nil }, options))
		if calls != c.calls || !slices.Equal(runs.Outputs.Data, c.design.Data) {
			t.Errorf("%s: %d calls, want %d; outputs %v", name, calls, c.calls, runs.Outputs.Data)
		}
	}
}
