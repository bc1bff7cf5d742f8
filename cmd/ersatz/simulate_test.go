package main

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
)

// simulateText runs the command on a table given as text, in a fresh working folder.
func simulateText(t *testing.T, table string, args ...string) error {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("x.csv", []byte(table), 0o666); err != nil {
		t.Fatal(err)
	}
	return runArguments(slices.Concat([]string{"simulate"}, args, []string{"--inputs", "x.csv"}))
}

func simulatedTable(t *testing.T, path string) *dataset.Table {
	t.Helper()
	table, err := dataset.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestSimulateCableKeepsRowsAligned(t *testing.T) {
	const table = "job,h,H,m,d,EA,Lp,U,CD\n7,0,9810,1,0.03,1e15,200,0,1\n8,0,9810,1,0.03,-5,200,0,1\n9,0,9810,1,0.03,1e15,400,0,1\n"
	err := simulateText(t, table, "cable", "--out", "y.csv")
	if err == nil || !strings.Contains(err.Error(), "row 2: the axial stiffness EA is -5") {
		t.Errorf("error: %v", err)
	}
	sag := simulatedTable(t, "y.csv").Data
	if len(sag) != 3 || !math.IsNaN(sag[1]) ||
		!(math.Abs(sag[0]-1000*(math.Cosh(0.1)-1))+math.Abs(sag[2]-1000*(math.Cosh(0.2)-1)) < 1e-6) {
		t.Errorf("sag: %v", sag)
	}
}

func TestSimulateIndentWritesStressAndForce(t *testing.T) {
	err := simulateText(t, "1,-1,10,1\n1,-1,0,2\n1,-1,20,3\n", "indent", "--size", "2", "--out", "y.npy", "--force-out", "f.csv")
	if err == nil || !strings.Contains(err.Error(), "row 2: C10 is 0") {
		t.Errorf("error: %v", err)
	}
	for _, path := range []string{"y.npy", "f.csv"} {
		y := simulatedTable(t, path)
		if y.Rows != 3 || !math.IsNaN(y.At(1, 1)) || !(math.Abs(y.At(2, 1)/y.At(0, 1)-2) < 1e-6) {
			t.Errorf("%s: column 2 is %v; want a value, NaN and twice the value", path, y.Column(1))
		}
	}
}

func TestSimulateRefusesBeforeWriting(t *testing.T) {
	for _, c := range []struct{ table, args, want string }{
		{"1,-1\n", "indent --out y.csv", "expected the columns u1, u2, C10"},
		{"1,-1,5\n", "indent --out ./x.csv", "is an input"},
		{"1,-1,5\n", "indent --out y.csv --force-out y.csv", "named twice"},
		{"1,-1,5\n", "indent --out y.doc", "unknown table format"},
		{"1,-1,5\n", "indent --out y.csv --size 0.001", "element size"},
		{"1,-1,5\n", "indent --out y.csv --size 1 --mesh m.inp", "together"},
	} {
		err := simulateText(t, c.table, strings.Fields(c.args)...)
		if files, _ := filepath.Glob("*"); err == nil || !strings.Contains(err.Error(), c.want) || len(files) != 1 {
			t.Errorf("%s: error %v and files %v; want %q", c.args, err, files, c.want)
		}
	}
}
