package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// runScore scores two runs of four values in a new working folder.
func runScore(t *testing.T, arguments string) error {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"truth.csv": "1.5,2,3,4\n5,6,7,8\n", "pred.csv": "1.5,2,3,6\n5,6,7,10\n", "narrow.csv": "1.5,2,3\n5,6,7\n", "short.csv": "1.5,2,3,4\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return runLine("score --truth truth.csv --out out " + arguments)
}

func TestScoreWritesItsFiles(t *testing.T) {
	if err := runScore(t, "--pred pred.csv --mesh grid:2x2 --region corner=1:1,1:1 --unit K"); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"summary.json": `"mse": 1,`, "pointwise.csv": "4,3,1,1,0,4,", "samples.csv": "row,se\n1,1\n2,1\n",
		"report.html": "region corner", "errors.vtu": `"pmse"`,
	} {
		if text, err := os.ReadFile(filepath.Join("out", name)); !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q (%v)", name, want, err)
		}
	}
}

func TestScoreRefusesBadInputInOneLine(t *testing.T) {
	for arguments, want := range map[string]string{
		"--pred narrow.csv":                                "narrow.csv against truth.csv: the predictions have 2 runs of 3 values, expected 2 of 4",
		"--pred short.csv":                                 "short.csv has 1",
		"--pred absent.csv":                                "absent.csv",
		"--pred pred.csv --mesh grid:4x4":                  "on grid:4x4: 4 values do not fit the mesh",
		"--pred pred.csv --mesh grid:4 --on cells":         "each of its 3 cells",
		"--pred pred.csv --weighted":                       "needs a mesh",
		"--pred pred.csv --train narrow.csv":               "the training outputs have 3 values",
		"--pred pred.csv --baseline narrow.csv":            "baseline",
		"--pred pred.csv --region a=2:1":                   "no box",
		"--pred pred.csv --mesh grid:2x2 --region far=5:6": "region far holds no point",
		"--pred pred.csv --view 1":                         "--view",
		"--pred pred.csv --cut 1,2":                        "--cut",
	} {
		err := runScore(t, arguments)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: got %v, want one line with %q", arguments, err, want)
		}
		if _, err := os.Stat("out"); err == nil {
			t.Errorf("%s: a failure left a folder behind", arguments)
		}
	}
}
