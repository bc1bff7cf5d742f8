package endtoend

import (
	"regexp"
	"strings"
	"testing"
)

// pipeline prints a hash of every number that each part of the library gives.
const pipeline = `import (
	"github.com/ersatz-lab/ersatz/pkg/cable"
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/indent"
	"github.com/ersatz-lab/ersatz/pkg/metric"
	"github.com/ersatz-lab/ersatz/pkg/notebook"
	"github.com/ersatz-lab/ersatz/pkg/sample"
	"github.com/ersatz-lab/ersatz/pkg/study"
	"github.com/ersatz-lab/ersatz/pkg/surrogate"
)

func hash(value any) { fmt.Printf("hash %x\n", sha256.Sum256(fmt.Append(nil, value))) }

func cables(n int) dataset.Runs {
	return notebook.Must(cable.Simulate(notebook.Must(sample.LatinHypercube(cable.Bounds(), n, 1)), cable.Options{}))
}

func seeds() study.Results {
	return notebook.KeepIn(func(folder string) (study.Results, error) {
		fmt.Println("the study", "trains")
		return study.Study{Networks: []study.Hidden{{5}, {6, 6}}, Seeds: 70, Iterations: 30, Checkpoint: folder}.Run(cables(300), cables(50))
	})
}

%%
hash(seeds())
solver := notebook.Must(indent.New(notebook.Must(indent.NewMesh(2))))
runs := notebook.Must(solver.Simulate(notebook.Must(sample.LatinHypercube(indent.Bounds(), 12, 1)), indent.Options{})).Runs
hash(runs.Outputs.Data)
for _, recipe := range []surrogate.Recipe{surrogate.PMSEPaper, surrogate.Auto} {
	model := notebook.Must(surrogate.Fit(runs, surrogate.Options{Recipe: recipe}))
	errors := notebook.Must(metric.Measure(runs.Outputs, notebook.Must(model.Predict(runs.Inputs)).Outputs))
	hash([][]float64{errors.PMSE, errors.SE})
}`

func TestAReportHasTheSameNumbersOnAnyCores(t *testing.T) {
	needJupyter(t, "jupyter-nbconvert")
	dir := t.TempDir()
	writeNotebook(t, dir+"/all.ipynb", pipeline, "%%\nhash(len(seeds()))")
	var hashes []string
	for _, cores := range []string{"1", "5"} {
		run(t, dir, []string{"GOMAXPROCS=" + cores}, runScript, "all.ipynb", "--out", "out", "--fresh")
		page := read(t, dir+"/out/all.html")
		found := regexp.MustCompile(`hash [0-9a-f]{64}`).FindAllString(page, -1)
		if trained := strings.Count(page, "the study trains"); len(found) != 5 || trained != 1 {
			t.Fatalf("%d hashes of 5, and the study was trained %d times", len(found), trained)
		}
		hashes = append(hashes, strings.Join(found, "\n"))
	}
	if hashes[0] != hashes[1] {
		t.Errorf("on 1 core:\n%s\non 5:\n%s", hashes[0], hashes[1])
	}
}
