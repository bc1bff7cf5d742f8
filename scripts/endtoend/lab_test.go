package endtoend

import (
	"bufio"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
)

// lab is a notebook open in JupyterLab.
type lab struct {
	*rod.Page
	server string
}

var labAddress = regexp.MustCompile(`(http://127\.0\.0\.1:\d+)/\S*(token=\w+)`)

func openLab(tb testing.TB, cells ...string) lab {
	needJupyter(tb, "jupyter-lab")
	dir := tb.TempDir()
	writeNotebook(tb, dir+"/live.ipynb", cells...)
	server := exec.Command(filepath.Join(checkout, "scripts/lab"), "--no-browser", "--ServerApp.root_dir="+dir,
		"--LabApp.expose_app_in_browser=True", "--LabApp.workspaces_dir="+tb.TempDir())
	log, err := server.StderrPipe()
	must(tb, err)
	must(tb, server.Start())
	tb.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})
	var found []string
	var said string
	lines := bufio.NewScanner(log)
	for found == nil && lines.Scan() {
		found, said = labAddress.FindStringSubmatch(lines.Text()), lines.Text()
	}
	if found == nil {
		tb.Fatal("JupyterLab did not start on loopback with a token:", said)
	}
	go func() {
		for lines.Scan() { // The server stops if its log is not read.
		}
	}()
	page := openBrowser(tb)
	page.MustNavigate(found[1] + "/lab/tree/live.ipynb?" + found[2])
	page.MustWait(`() => window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.connectionStatus == "connected"`)
	return lab{page, found[1]}
}

// start runs a cell and does not wait for it.
func (l lab) start(cell int) {
	l.MustEval(`(cell) => {
		jupyterapp.shell.currentWidget.content.activeCellIndex = cell;
		window.running = jupyterapp.commands.execute("notebook:run-cell");
	}`, cell)
}

// finish waits for the cell last started, and returns its output.
func (l lab) finish() string {
	return l.MustEval(`async () => {
		await running;
		return jupyterapp.shell.currentWidget.content.activeCell.outputArea.node.innerText;
	}`).Str()
}

const live = `%%
notebook.Explore([]notebook.Slider{{Name: "load", Min: 0, Max: 10, Start: 2, Step: 1}},
	func(at []float64) any { return fmt.Sprint("square ", at[0]*at[0]) },
	func(at []float64) any {
		for _, err := os.Stat("go on"); at[0] != 2 && err != nil; _, err = os.Stat("go on") {
			time.Sleep(10 * time.Millisecond)
		}
		return fmt.Sprint("slow ", at[0])
	},
	func(at []float64) any { return figure.Chart{Series: []figure.Series{{X: []float64{0, 1}, Y: []float64{0, at[0]}}}} })`

func TestJupyterLab(t *testing.T) {
	l := openLab(t, imports+live,
		"%%\nprogress := notebook.Progress(`forever`)\nnotebook.Keep(func() (int, error) { for { progress(1, 2) } })",
		"%%\nnotebook.Check(errors.New(`no such\nmesh`))")

	response, err := http.Get(l.server + "/api/contents")
	must(t, err)
	if response.Body.Close(); response.StatusCode != http.StatusForbidden {
		t.Errorf("without the token: %s", response.Status)
	}

	t.Log("sliders")
	l.start(0)
	slider := l.MustElement(".ersatz-sliders input")
	picture := l.MustElement(".ersatz-views img").MustAttribute("src")
	slider.MustClick() // In the middle.
	l.MustElementR(".ersatz-views", `/square 25\s+slow 2/`)
	slider.MustType(input.ArrowRight, input.ArrowRight)
	l.MustElementR(".ersatz-views", `/square 49\s+slow 2/`) // The slow view holds up no other.
	l.MustWait(`(old) => document.querySelector(".ersatz-views img").src != old`, *picture)
	l.MustEval(`() => jupyterapp.serviceManager.contents.save("go on", {type: "file", format: "text", content: ""})`)
	l.MustElementR(".ersatz-views", `/square 49\s+slow 7/`)
	l.MustElement(".ersatz-sliders button").MustClick()
	contains(t, l.finish(), "load = 7", "square 49")

	t.Log("interrupting")
	l.start(1)
	l.MustElement(".jp-OutputArea progress")
	l.MustEval(`() => jupyterapp.commands.execute("notebook:interrupt-kernel")`)
	contains(t, l.finish(), "signal: interrupt") // Not "killed", as after GoNB's patience runs out.

	l.start(2)
	contains(t, l.finish(), "error: no such; mesh\n")

	t.Log("completion and help")
	// The first requests time out while gopls indexes the library.
	for answer := ""; !strings.Contains(answer, `"matches":["Provenance"]`) || !strings.Contains(answer, "needed to repeat"); time.Sleep(time.Second) {
		answer = l.MustEval(`async () => {
			const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
			const imports = 'import "github.com/ersatz-lab/ersatz/pkg/notebook"\n%%\n';
			const ask = (code, back) => ({code: imports + code, cursor_pos: imports.length + code.length - back, detail_level: 0});
			const completion = await kernel.requestComplete(ask("notebook.Prov", 0));
			const help = await kernel.requestInspect(ask("notebook.Provenance()", 4));
			return JSON.stringify([completion.content, help.content]);
		}`).Str()
		t.Logf("%.300s", answer)
	}
}

// BenchmarkEditedCell times running a cell again after an edit, from the browser.
func BenchmarkEditedCell(b *testing.B) {
	const kept = `func heights() []float64 { return notebook.Keep(func() ([]float64, error) { return make([]float64, 30e6/8), nil }) }`
	l := openLab(b, "")
	for _, cell := range [][2]string{
		{"empty", "%%\n"},
		{"load and plot", imports + kept + "\n%%\nnotebook.Show(figure.Chart{Series: []figure.Series{{X: []float64{0, 1}, Y: heights()[:2]}}})\n"},
	} {
		again := func() {
			l.MustEval(`(code) => jupyterapp.shell.currentWidget.content.widgets[0].model.sharedModel.setSource(code + "println(" + Date.now() + ")")`, cell[1])
			l.start(0)
			l.finish()
		}
		again()
		b.Run(cell[0], func(b *testing.B) {
			for b.Loop() {
				again()
			}
		})
	}
}

// BenchmarkSliderMove times a move until the browser has the surrogate's new stress field, while the
// solver redraws its own beside it.
func BenchmarkSliderMove(b *testing.B) {
	l := openLab(b, imports+`import (
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/indent"
	"github.com/ersatz-lab/ersatz/pkg/surrogate"
)
%%
solver := notebook.Must(indent.New(notebook.Must(indent.NewMesh(1))))
runs := notebook.Must(solver.Simulate(indent.PaperInputs(), indent.Options{})).Runs
model := notebook.Must(surrogate.Fit(runs, surrogate.Options{Recipe: surrogate.PMSEPaper}))
draw := func(s22 []float64) any { return figure.Contour{Mesh: solver.Mesh(), Panels: []figure.Panel{{Values: s22}}} }
notebook.Explore([]notebook.Slider{{Name: "u1", Min: -3, Max: 3, Start: -3, Step: 0.1}},
	func(at []float64) any {
		return draw(notebook.Must(model.Predict(notebook.Must(dataset.FromRows([][]float64{{at[0], -2, 500}})))).Outputs.Data)
	},
	func(at []float64) any { return draw(notebook.Must(solver.Solve(indent.Input{U1: at[0], U2: -2, C10: 500})).S22) })`)
	l.start(0)
	l.MustElement(".ersatz-views img")
	for b.Loop() {
		l.MustEval(`async () => {
			const picture = () => document.querySelector(".ersatz-views img").src, old = picture();
			const slider = document.querySelector(".ersatz-sliders input");
			slider.value = slider.valueAsNumber < 2.5 ? slider.valueAsNumber + 0.3 : -3;
			slider.dispatchEvent(new Event("input", {bubbles: true}));
			while (picture() == old) await new Promise(resolve => setTimeout(resolve, 1));
		}`)
	}
}
