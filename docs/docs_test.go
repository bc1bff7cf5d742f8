package docs

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// context declares what a snippet may take for granted.
const context = `
var (
	err                             error
	runs, train, test               dataset.Runs
	inputs                          *dataset.Table
	plate, undeformed               *mesh.Mesh
	model                           *surrogate.Model
	bounds                          sample.Bounds
	columns                         []int
	early, late, sizes, widths      []float64
	median, first, ninth            []float64
	deciles                         [][]float64
	bySize                          []figure.Group
)
`

func pages(t *testing.T) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, pattern := range []string{"*.md", "../*.md"} {
		names, _ := filepath.Glob(pattern)
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			texts[name] = string(text)
		}
	}
	return texts
}

// library returns the compiled form of each package that a snippet may use, by import path.
func library(t *testing.T) map[string]string {
	t.Helper()
	listed, err := exec.Command("go", "list", "-export", "-f", "{{.ImportPath}} {{.Export}}", "fmt", "math", "../pkg/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	exports := map[string]string{}
	for line := range strings.Lines(string(listed)) {
		if name, file, _ := strings.Cut(strings.TrimSpace(line), " "); !strings.Contains(name, "/internal/") {
			exports[name] = file
		}
	}
	return exports
}

// compile returns the errors of statements or declarations, but for names that are not used.
func compile(snippet string, exports map[string]string) (errs []error) {
	header, files := "package snippet\n", token.NewFileSet()
	for name := range exports {
		header += fmt.Sprintf("import %q\n", name)
	}
	file, err := parser.ParseFile(files, "", header+context+snippet, 0)
	if err != nil {
		if file, err = parser.ParseFile(files, "", header+context+"func _() {\n"+snippet+"\n}", 0); err != nil {
			return []error{err}
		}
	}
	config := types.Config{
		Importer: importer.ForCompiler(files, "gc", func(name string) (io.ReadCloser, error) { return os.Open(exports[name]) }),
		Error: func(err error) {
			if !strings.Contains(err.Error(), "and not used") {
				errs = append(errs, err)
			}
		},
	}
	_, _ = config.Check("snippet", files, []*ast.File{file}, nil)
	return errs
}

func TestSnippetsCompile(t *testing.T) {
	exports, count := library(t), 0
	if compile("surrogate.Fit(plate)", exports) == nil {
		t.Fatal("a wrong call compiled")
	}
	for name, text := range pages(t) {
		for _, match := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(text, -1) {
			count++
			if errs := compile(match[1], exports); errs != nil {
				t.Errorf("%s: %v in\n%s", name, errs, match[1])
			}
		}
	}
	if count == 0 {
		t.Error("no snippet was found")
	}
}

func TestLinksLeadToFiles(t *testing.T) {
	for name, text := range pages(t) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)[#)]`).FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(name), link[1])); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestEveryPackageHasAnExample(t *testing.T) {
	for name := range library(t) {
		if path.Base(path.Dir(name)) != "pkg" {
			continue
		}
		tests, _ := filepath.Glob(filepath.Join("../pkg", path.Base(name), "*_test.go"))
		found := false
		for _, test := range tests {
			text, _ := os.ReadFile(test)
			found = found || regexp.MustCompile(`(?s)\nfunc Example.*// Output:`).Match(text)
		}
		if !found {
			t.Errorf("%s has no runnable example", name)
		}
	}
}
