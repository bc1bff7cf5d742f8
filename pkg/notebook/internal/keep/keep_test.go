package keep

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/ersatz-lab/ersatz/pkg/notebook/cell"
	"github.com/ersatz-lab/ersatz/pkg/notebook/internal/trace"
)

// The tests of scripts/cellgo cover keys, which need a cell built by it.

func floats() ([]float64, error) { return make([]float64, 30e6/8), nil }

func TestAnInputEditedMeanwhileIsNotStored(t *testing.T) {
	store, input := Store{Dir: t.TempDir(), Program: &cell.Program{}}, filepath.Join(t.TempDir(), "input")
	calls := 0
	for range 2 {
		_, err := Do(store, floats, func(string) (int, error) {
			calls++
			trace.Observer{}.Open(input)
			return calls, os.WriteFile(input, nil, 0o666)
		})
		if err := errors.Join(err, os.RemoveAll(input)); err != nil { // The edit is undone.
			t.Fatal(err)
		}
	}
	if calls != 2 {
		t.Errorf("computed %d times, want 2", calls)
	}
}

func TestPruneSparesWhatIsRecentOrInUse(t *testing.T) {
	store := t.TempDir()
	entries := []struct {
		key          string
		age          time.Duration
		inUse, stays bool
	}{
		{"newest", 0, false, true},
		{"fits", 2 * minAge, false, true},
		{"over budget", 3 * minAge, false, false},
		{"in use", 2 * maxAge, true, true},
		{"old", 2 * maxAge, false, false},
	}
	for _, want := range entries {
		e, err := openEntry(store, want.key)
		if err != nil {
			t.Fatal(err)
		}
		used := time.Now().Add(-want.age)
		if err := errors.Join(e.finish(make([]byte, 100_000)), os.Chtimes(e.lock.Path(), used, used)); err != nil {
			t.Fatal(err)
		}
		if t.Cleanup(e.close); !want.inUse {
			e.close()
		}
	}
	prune(store, 250_000)
	for _, want := range entries {
		if left, _ := filepath.Glob(filepath.Join(store, want.key+"*")); (len(left) > 0) != want.stays {
			t.Errorf("%s: %q is left", want.key, left)
		}
	}
}

func BenchmarkLoad30MB(b *testing.B) {
	store := Store{Dir: b.TempDir(), Program: &cell.Program{}}
	load := func() {
		if _, err := Do(store, floats, func(string) ([]float64, error) { return floats() }); err != nil {
			b.Fatal(err)
		}
	}
	load()
	for b.Loop() {
		load()
	}
}
