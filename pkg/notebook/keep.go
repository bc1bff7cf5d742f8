package notebook

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/ersatz-lab/ersatz/pkg/backend"
	"github.com/ersatz-lab/ersatz/pkg/notebook/cell"
	"github.com/ersatz-lab/ersatz/pkg/notebook/internal/keep"
	"github.com/ersatz-lab/ersatz/pkg/notebook/internal/trace"
)

// Keep returns what compute returns, from .ersatz/kept if it has run before and nothing that it
// depends on has changed: its code and all the code it can reach, the values of the variables and
// settings it uses, the files, folders and environment variables it read, and the backend.
//
// An error ends the cell, as does a function or result that cannot be kept safely. What compute
// prints or writes is not repeated when its result is loaded.
func Keep[T any](compute func() (T, error)) T {
	if !keeping() {
		return Must(compute())
	}
	return Must(keep.Do(store(), compute, func(string) (T, error) { return compute() }))
}

// KeepIn is Keep for long work that can resume. The folder holds what an interrupted or failed
// call left in it, and is empty whenever Keep would compute afresh.
func KeepIn[T any](compute func(folder string) (T, error)) T {
	if !keeping() {
		folder := Must(os.MkdirTemp("", "ersatz"))
		result, err := compute(folder)
		return Must(result, errors.Join(err, os.RemoveAll(folder)))
	}
	return Must(keep.Do(store(), compute, func(folder string) (T, error) {
		Check(os.MkdirAll(folder, 0o777))
		return compute(folder)
	}))
}

// Reads names the files, globs or folders that an outside program or C library is about to read,
// for the enclosing Keep and for Provenance. What Go code reads needs no such call.
func Reads(patterns ...string) {
	for _, pattern := range patterns {
		paths := Must(filepath.Glob(pattern))
		if _, err := os.Lstat(pattern); err == nil {
			paths = append(paths, pattern)
		}
		if paths == nil {
			Check(fmt.Errorf("notebook.Reads: no file matches %q", pattern))
		}
		for _, path := range paths {
			Check(openAll(path))
		}
	}
	trace.Vouch()
}

func openAll(path string) error {
	info, err := os.Stat(path)
	if err != nil || filepath.Base(path) == ".ersatz" {
		return err
	}
	if !info.IsDir() {
		trace.Observer{}.Open(path)
		return nil
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		err = cmp.Or(err, openAll(path+"/"+entry.Name()))
	}
	return err
}

func init() {
	working, _ := syscall.Getwd() // Without links, as the trace spells it.
	trace.Own = cmp.Or(os.Getenv("ERSATZ_KEPT"), filepath.Join(working, ".ersatz/kept"))
}

func keeping() bool { return cell.Running() != nil && cell.Running().Packages != nil }

func store() keep.Store {
	// A backend reads its options once, perhaps before the computation is watched.
	options := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return !strings.HasPrefix(variable, "GOMLX_") && !strings.HasPrefix(variable, "XLA_") ||
			strings.HasPrefix(variable, "GOMLX_BACKEND=")
	})
	slices.Sort(options)
	return keep.Store{
		Dir: trace.Own, Program: cell.Running(), Refuse: Check,
		Context: fmt.Sprintf("%q %q %q %q", runtime.Version(), backend.Name(), options, Must(syscall.Getwd())),
	}
}
