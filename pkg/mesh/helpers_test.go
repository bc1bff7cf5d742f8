package mesh

import (
	"encoding/binary"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func saveIn(tb testing.TB, dir, name, content string) string {
	tb.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func save(tb testing.TB, name, content string) string { return saveIn(tb, tb.TempDir(), name, content) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v; want %v", what, got, want)
	}
}

func checkError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got the error %v; want one line with %q", err, want)
	}
}

func checkSize(t *testing.T, what string, m *Mesh, want float64) {
	t.Helper()
	if got := floats.Sum(must(m.Sizes())); !(math.Abs(got-want) <= 1e-6*want) {
		t.Errorf("%s: the size is %v; want %v", what, got, want)
	}
}

// checkEdits reads content with each "old→new" applied and expects the error that goes with it.
func checkEdits(t *testing.T, name, content string, edits map[string]string) {
	t.Helper()
	for edit, want := range edits {
		from, to, _ := strings.Cut(edit, "→")
		path := save(t, name, strings.Replace(content, from, to, 1))
		_, err := Read(path)
		checkError(t, err, want)
		checkError(t, err, path)
	}
}

// checkUsable expects of any input either an error of one line, or a mesh that can be measured and written.
func checkUsable(t *testing.T, m *Mesh, err error) {
	t.Helper()
	if err != nil {
		checkError(t, err, "")
		return
	}
	equal(t, "sizes", len(must(m.Sizes())), m.NumCells())
	equal(t, "writing", writeVTU(io.Discard, m, m.Fields), nil)
}

func fuzzParser(f *testing.F, parse func(string) (*Mesh, error), seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		m, err := finish(parse(data))
		checkUsable(t, m, err)
	})
}

// pack joins text with numbers in binary.
func pack(order binary.ByteOrder, parts ...any) string {
	var data []byte
	for _, part := range parts {
		if text, ok := part.(string); ok {
			data = append(data, text...)
		} else {
			data = must(binary.Append(data, order, part))
		}
	}
	return string(data)
}
