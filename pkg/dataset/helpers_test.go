package dataset

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var nan = math.NaN()

func save(tb testing.TB, name, content string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func sameNumbers(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool {
		return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
	})
}

func table(names string, rows ...[]float64) *Table {
	t := must(FromRows(rows))
	if names != "" {
		t.Names = strings.Split(names, "|")
	}
	return t
}

func checkTable(t *testing.T, got *Table, err error, want *Table) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if got.Rows != want.Rows || got.Cols != want.Cols || got.Components != want.Components || !slices.Equal(got.Names, want.Names) || !sameNumbers(got.Data, want.Data) {
		t.Fatalf("got %.300s; want %.300s", fmt.Sprintf("%#v", *got), fmt.Sprintf("%#v", *want))
	}
}

func checkError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got the error %v; want one line with %q", err, want)
	}
}

func randomTable(seed uint64, rows, cols int) *Table {
	random, t := rand.New(rand.NewPCG(seed, 0)), New(rows, cols)
	for i := range t.Data {
		t.Data[i] = random.NormFloat64()
	}
	return t
}
