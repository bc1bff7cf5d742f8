// Package keep stores the results of a notebook's functions under a key made of all that they
// depend on: code and values, known beforehand, and inputs, recorded while they run.
package keep

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/notebook/cell"
	"github.com/ersatz-lab/ersatz/pkg/notebook/internal/codec"
	"github.com/ersatz-lab/ersatz/pkg/notebook/internal/trace"
)

// Store is a folder of results.
type Store struct {
	Dir     string
	Program *cell.Program
	// Context is whatever else all results depend on, such as the backend.
	Context string
	// Refuse ends a running computation that turns out to be unsafe to keep.
	Refuse func(error)
}

// Refusal is the error for a function or result that cannot be kept safely.
func Refusal(reason error) error { return fmt.Errorf("notebook.Keep refuses: %w", reason) }

// Do returns the stored result of function, or calls run, which calls function, and stores that.
// The folder given to run holds what earlier, unfinished calls with the same dependencies left in it.
func Do[T any](s Store, function any, run func(folder string) (T, error)) (result T, err error) {
	before, err := dependenciesOf(s.Program, function)
	if err != nil {
		return result, Refusal(err)
	}
	e, err := openEntry(s.Dir, fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q", s.Context, before))))
	if err != nil {
		return result, err
	}
	defer e.close()
	trace.Replay(e.inputs)
	var stored T
	if data, ok := e.result(); ok && codec.Decode(data, &stored) == nil {
		return stored, nil
	}

	computed, err := watch(s, e, run)
	if err != nil {
		return result, err
	}
	if err := checkUntouched(s.Program, function, before); err != nil {
		return result, Refusal(err)
	}
	// The caller gets the decoded value now too, so that the first call and later ones cannot differ.
	var data bytes.Buffer
	if err := codec.NewEncoder(&data, nil).Encode(reflect.ValueOf(&computed).Elem()); err != nil {
		return result, Refusal(fmt.Errorf("the result holds %w, which cannot be stored: return plain data, or give its type MarshalBinary and UnmarshalBinary", err))
	}
	if err := codec.Decode(data.Bytes(), &result); err != nil {
		return result, Refusal(err)
	}
	defer prune(s.Dir, maxBytes)
	return result, e.finish(data.Bytes())
}

func watch[T any](s Store, e *entry, run func(string) (T, error)) (T, error) {
	w := trace.Watch{Record: e.record, Refuse: func(err error) { s.Refuse(Refusal(err)) }}
	w.Start()
	defer w.Stop()
	return run(e.path(workFolder))
}

// checkUntouched refuses a function that changed a variable, as loading its result would not.
func checkUntouched(program *cell.Program, function any, before dependencies) error {
	after, err := dependenciesOf(program, function)
	if err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(before)) {
		if kind, name, _ := strings.Cut(key, " "); (kind == "var" || kind == "local") && after[key] != before[key] {
			return fmt.Errorf("the function changes %s, which loading its result would not: make it inside the function, or change a copy", name)
		}
	}
	return nil
}
