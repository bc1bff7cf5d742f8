package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

// checkDistinct refuses results that would overwrite a file that is read, or each other. It skips empty names.
func checkDistinct(read []string, written ...string) error {
	taken := map[string]bool{}
	for _, path := range slices.DeleteFunc(slices.Clone(written), func(path string) bool { return path == "" }) {
		for _, name := range read {
			if name != "" && (resolvedPath(dataset.FilePath(name)) == resolvedPath(path) || mesh.AmongResults(name, path)) {
				return fmt.Errorf("%s is an input, or among the result files that are read; write to another place", path)
			}
		}
		if taken[resolvedPath(path)] {
			return fmt.Errorf("%s is named twice; each result needs a file of its own", path)
		}
		taken[resolvedPath(path)] = true
	}
	return nil
}

// checkTables is checkDistinct for tables, whose formats it checks too, before the work is done.
func checkTables(read []string, written ...string) error {
	var err error
	for _, path := range written {
		if path != "" {
			err = cmp.Or(err, dataset.CheckWritable(path))
		}
	}
	return cmp.Or(err, checkDistinct(read, written...))
}

func resolvedPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
