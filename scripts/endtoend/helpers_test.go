package endtoend

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
)

var checkout, _ = filepath.Abs("../..")

const imports = `import (
	"github.com/ersatz-lab/ersatz/pkg/figure"
	"github.com/ersatz-lab/ersatz/pkg/notebook"
)
`

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func write(tb testing.TB, path, text string) {
	tb.Helper()
	must(tb, os.MkdirAll(filepath.Dir(path), 0o777))
	must(tb, os.WriteFile(path, []byte(text), 0o666))
}

func read(tb testing.TB, path string) string {
	tb.Helper()
	text, err := os.ReadFile(path)
	must(tb, err)
	return string(text)
}

func contains(tb testing.TB, text string, wants ...string) {
	tb.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			tb.Errorf("no %q in:\n%s", want, text[max(0, len(text)-3000):])
		}
	}
}

func try(dir string, environment []string, program string, arguments ...string) (string, error) {
	command := exec.Command(program, arguments...)
	command.Dir = dir
	command.Env = append(command.Environ(), environment...)
	output, err := command.CombinedOutput()
	return string(output), err
}

func run(tb testing.TB, dir string, environment []string, program string, arguments ...string) {
	tb.Helper()
	if output, err := try(dir, environment, program, arguments...); err != nil {
		tb.Fatalf("%s %q: %v\n%s", program, arguments, err, output)
	}
}

func need(tb testing.TB, programs ...string) string {
	tb.Helper()
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil {
			return path
		}
	}
	tb.Skipf("%s is not installed", programs[0])
	return ""
}

// needJupyter returns the folder of a Jupyter program.
func needJupyter(tb testing.TB, program string) string {
	tb.Helper()
	return filepath.Dir(need(tb, program, filepath.Join(checkout, ".tools/python/bin", program)))
}

// writeNotebook takes a cell that starts with a heading for Markdown.
func writeNotebook(tb testing.TB, path string, sources ...string) {
	tb.Helper()
	var cells []map[string]any
	for i, source := range sources {
		cell := map[string]any{"cell_type": "markdown", "id": "c" + strconv.Itoa(i), "metadata": struct{}{}, "source": source}
		if !strings.HasPrefix(source, "# ") {
			cell["cell_type"], cell["outputs"], cell["execution_count"] = "code", []any{}, nil
		}
		cells = append(cells, cell)
	}
	text, err := json.Marshal(map[string]any{
		"cells": cells, "nbformat": 4, "nbformat_minor": 5,
		"metadata": map[string]any{"kernelspec": map[string]string{"name": "gonb", "display_name": "Go (gonb)"}},
	})
	must(tb, err)
	write(tb, path, string(text))
}

// openBrowser returns an empty page of a browser that can resolve no name.
func openBrowser(tb testing.TB) *rod.Page {
	tb.Helper()
	start := launcher.New().Bin(need(tb, "chromium", "chromium-browser", "google-chrome")).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update").
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	address, err := start.Launch()
	must(tb, err)
	tb.Cleanup(func() {
		start.Kill()
		start.Cleanup()
	})
	page := rod.New().ControlURL(address).MustConnect().MustPage().MustSetViewport(1300, 2400, 1, false)
	return page.Timeout(8 * time.Minute).WithPanic(func(failure any) {
		tb.Fatalf("%v; the page reads:\n%s", failure, page.MustEval(`() => document.body.innerText`).Str())
	})
}
