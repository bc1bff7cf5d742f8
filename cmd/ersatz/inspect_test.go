package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

func TestInspect(t *testing.T) {
	dir := t.TempDir()
	grid, err := mesh.RegularGrid(3, 2)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"run1.vtu", "run2.vtu"} {
		if err := mesh.Write(filepath.Join(dir, name), grid, mesh.Field{Name: "T", Values: make([]float64, 6)}); err != nil {
			t.Fatal(err)
		}
	}
	if err := dataset.Write(filepath.Join(dir, "x.csv"), dataset.New(2, 3)); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"x.csv":              `{"rows":2,"columns":3`,
		"x.csv::drop=1":      `{"rows":2,"columns":2`,
		"run1.vtu":           `{"points":6,"cells":2`,
		"*.vtu::field=T":     `{"rows":2,"columns":6`,
		"x.csv::cells=curve": `{"points":2,"cells":1`,
	} {
		summary, err := inspect(filepath.Join(dir, name))
		if got, _ := json.Marshal(summary); err != nil || !strings.HasPrefix(string(got), want) {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, want)
		}
	}
	runs, err := readRuns(filepath.Join(dir, "x.csv"), dir)
	if err != nil || runs.Len() != 2 || runs.Outputs.Cols != 6 {
		t.Errorf("a table with a folder of results gave %+v, %v", runs, err)
	}
}
