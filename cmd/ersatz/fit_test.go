package main

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
)

func TestFitAndPredict(t *testing.T) {
	t.Chdir(t.TempDir())
	runs := "a,b,y\n1,1,NaN\n"
	for i := range 25 {
		a, b := float64(1+i%5), float64(1+i/5)
		runs += fmt.Sprintf("%g,%g,%g\n", a, b, a*a/b)
	}
	for name, text := range map[string]string{"runs.csv": runs, "new.csv": "b,a\n2.5,3.5\n"} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const fit, predict = "fit --inputs runs.csv::columns=a,b --outputs runs.csv::columns=y ", "predict --inputs new.csv "
	for _, line := range []string{
		fit + "--out m.npz --learners gp,plane --input-scaling log,auto",
		fit + "--out paper.npz --recipe pmse-paper",
		predict + "--model m.npz --out y.csv --coverage 0.8 --lower lo.npy --upper hi.csv",
	} {
		if err := runLine(line); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"y.csv", "lo.npy", "hi.csv"} {
		if got, err := dataset.Read(name); err != nil || !(math.Abs(got.At(0, 0)-4.9) < 1e-3) {
			t.Errorf("%s holds %v, %v; want 4.9", name, got, err)
		}
	}
	for line, want := range map[string]string{
		fit + "--out runs.csv":                                                "is an input",
		predict + "--model m.npz --out m.npz":                                 "m.npz",
		predict + "--model runs.csv --out z.csv":                              "not a model file",
		predict + "--model m.npz --out z.csv --coverage 0.9":                  "needs --lower",
		predict + "--model m.npz --out z.csv --coverage 0.99 --lower low.csv": "at least 99 runs",
		predict + "--model paper.npz --out z.csv --lower low.csv":             "no intervals",
	} {
		if err := runLine(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", line, err, want)
		}
	}
	if _, err := os.Stat("z.csv"); err == nil {
		t.Error("a failed prediction left a file")
	}
}
