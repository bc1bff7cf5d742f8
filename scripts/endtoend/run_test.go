package endtoend

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var runScript = filepath.Join(checkout, "scripts/run")

const study = imports + `
var scale = notebook.Setting("scale", 2)
var data = notebook.PathSetting("data", "data.txt")

func power(n int) int { return n * n }

func size() int {
	return notebook.Keep(func() (int, error) {
		log := notebook.Must(os.Create("computed"))
		defer log.Close()
		progress := notebook.Progress("reading")
		progress(0, 2)
		time.Sleep(300 * time.Millisecond)
		progress(1, 2)
		text, err := os.ReadFile(data)
		return scale * power(len(text)), err
	})
}

// report says the size, and whether this call computed it.
func report(when string) {
	n := size()
	notebook.Say("%s: %d, computed %t", when, n, os.Remove("computed") == nil)
}`

func TestResultsCarryBetweenCellsAndRuns(t *testing.T) {
	needJupyter(t, "jupyter-nbconvert")
	dir := t.TempDir()
	book, page := filepath.Join(dir, "my notebooks/study.ipynb"), filepath.Join(dir, "out/study.html")
	write(t, dir+"/my notebooks/data.txt", "abc")
	write(t, dir+"/other.txt", "abcde")
	writeNotebook(t, book, "# A study\n$$x^2$$", study+"\n%%\nreport(`first`)",
		"func unrelated() {}\n%%\nreport(`second`)\nnotebook.Show(figure.Chart{Series: []figure.Series{{X: []float64{0, 1}, Y: []float64{0, 1}}}})",
		"func power(n int) int { return n * n * n }\n%%\nreport(`redefined`)\nfmt.Println(notebook.Must(filepath.Abs(data)))")
	original := read(t, book)

	run(t, dir, nil, runScript, book, "--out", "out")
	contains(t, read(t, page), "first: 18, computed true", "second: 18, computed false", "redefined: 54, computed true",
		"power(n int)", ">Backend<", "Setting scale", fmt.Sprintf("%x", sha256.Sum256([]byte("abc"))))
	contains(t, read(t, dir+"/out/index.html"), `href="./study.html">A study`)
	if read(t, book) != original {
		t.Error("the notebook was changed")
	}

	run(t, dir, nil, runScript, book, "--out", "out", "--no-code", "--set", "scale=10", "--set", "data=other.txt")
	contains(t, read(t, page), "first: 250, computed true", "SHA-256 of …/other.txt")
	if strings.Contains(read(t, page), "power(n int)") {
		t.Error("--no-code left the code in")
	}

	run(t, dir, []string{"GOMAXPROCS=1"}, runScript, book, "--out", "out", "--save", "--fresh")
	saved := read(t, book)
	contains(t, saved, "first: 18, computed true", "image/png")
	run(t, dir, []string{"GOMAXPROCS=3"}, runScript, book, "--out", "out", "--save", "--fresh")
	if again := read(t, book); again != saved || strings.Contains(saved, dir) || strings.Contains(saved, "<progress") {
		t.Errorf("the saved outputs differ between runs, or hold a path or a progress bar:\n%s", again)
	}

	t.Run("with no network", func(t *testing.T) {
		browser := openBrowser(t).MustNavigate("file://" + page).MustWaitLoad()
		if !browser.MustEval(`() => document.images[0].naturalWidth > 100 && performance.getEntriesByType("resource").length == 0 &&
			document.querySelector("[role=math] svg path").getBoundingClientRect().width > 3`).Bool() {
			t.Error("the figure or the formula is not drawn")
		}
	})
}

func TestFailuresAreNamed(t *testing.T) {
	needJupyter(t, "jupyter-nbconvert")
	dir := t.TempDir()
	const provenance = "%%\n_ = `notebook.Provenance()`" // Saves building a cell.
	writeNotebook(t, dir+"/library.ipynb", "# Title", imports+"%%\nnotebook.Must(os.Open(`absent.csv`))")
	writeNotebook(t, dir+"/compiler.ipynb", "%%\nundefined()", provenance)
	writeNotebook(t, dir+"/shell.ipynb", "!echo broken >&2; false", provenance)
	output, err := try(dir, nil, runScript, "library.ipynb", "compiler.ipynb", "shell.ipynb", "--out", "out", "--save")
	if err == nil || strings.Contains(read(t, dir+"/library.ipynb"), "output_type") {
		t.Error("failed notebooks were passed or saved")
	}
	contains(t, output, "library.ipynb: cell 2 (import () failed: open absent.csv: no such file or directory\n",
		"compiler.ipynb: cell 1 (undefined()) failed: undefined: undefined\n", "shell.ipynb: cell 1 (!echo broken >&2; false) failed: broken\n")
	contains(t, read(t, dir+"/out/index.html"), ">failed<")

	output, err = try(dir, nil, runScript, "library.ipynb", "--set", "sede=1", "--out", "none")
	if _, made := os.Stat(dir + "/none"); err == nil || made == nil {
		t.Error("an unknown setting was accepted")
	}
	contains(t, output, "--set sede: no such setting")
}

func TestAMissingPrerequisiteGetsOneLine(t *testing.T) {
	bin := t.TempDir()
	for _, program := range []string{"bash", "dirname", "sed"} {
		must(t, os.Symlink(need(t, program), filepath.Join(bin, program)))
	}
	output, err := try(bin, []string{"PATH=" + bin}, runScript)
	if err == nil || !strings.HasPrefix(output, "Go is missing: install") || strings.Count(output, "\n") != 1 {
		t.Errorf("got %q, %v", output, err)
	}
}
