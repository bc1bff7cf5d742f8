package main

import (
	"os"
	"strings"
	"testing"

	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

func TestFilesThatDoNotBelongTogetherAreRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, text := range map[string]string{
		"y.csv": "sag,force\n1.5,7.5\n2.5,8.5\n3.5,9.5\n", "swapped.csv": "Force_pred,SAG (predicted)\n7.5,1.5\n8.5,2.5\n9.5,3.5\n",
		"all.csv": "x,sag\n0.5,1.5\n0.25,2.5\n0.75,3.5\n", "one.csv": "x\n0.5\n",
		"indexed.csv": ",sag\n0,1.5\n1,2.5\n2,3.5\n", "shuffled.csv": ",sag\n2,3.5\n0,1.5\n1,2.5\n",
		"id.csv": "id,a\n1,1.5\n2,2.5\n3,3.5\n", "id2.csv": "id,b\n3,3.5\n1,1.5\n2,2.5\n",
		"six.csv": "1.5,2,3,4,5,6\n",
	} {
		check(os.WriteFile(name, []byte(text), 0o600))
	}
	for folder, corners := range map[string][]int32{"runs": {0, 1, 2}, "renumbered": {1, 2, 0}} {
		m := &mesh.Mesh{Points: [][3]float64{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, Fields: []mesh.Field{{Name: "T", Values: []float64{1, 2, 3}}}}
		m.AddCell(mesh.Triangle, corners...)
		check(mesh.Write(folder+"/run1.vtu", m))
	}
	for line, want := range map[string]string{
		"score --out s --truth y.csv --pred swapped.csv":                           "expected the same order",
		"score --out s --truth indexed.csv --pred shuffled.csv":                    "different orders",
		"score --out s --truth runs --pred renumbered":                             "numbered alike",
		"score --out s --truth runs --pred runs --mesh renumbered/run1.vtu":        "numbered alike",
		"score --out s --truth six.csv::components=3 --pred six.csv::components=1": "components-first",
		"score --out runs --truth runs --pred runs":                                "among the result files",
		"score --out y.csv --truth y.csv --pred y.csv":                             "expected a folder",
		"fit --out m.npz --inputs id.csv --outputs id2.csv":                        "different orders",
		"fit --out m.npz --inputs all.csv --outputs y.csv":                         "both an input and an output",
		"fit --out runs/run1.vtu --inputs one.csv --outputs runs/*.vtu":            "among the result files",
	} {
		if err := runLine(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", line, err, want)
		}
	}
}
