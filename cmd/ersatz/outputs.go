package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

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

// warn prints the first few of a list on standard error, under a heading and their number.
func warn[T any](heading string, list []T, line func(T) string) {
	const shown = 5
	if len(list) == 0 {
		return
	}
	fmt.Fprintf(os.Stderr, "%s: %d\n", heading, len(list))
	for _, item := range list[:min(shown, len(list))] {
		fmt.Fprintln(os.Stderr, " ", line(item))
	}
	if len(list) > shown {
		fmt.Fprintf(os.Stderr, "  and %d more\n", len(list)-shown)
	}
}

// printTable writes aligned columns to standard output.
func printTable(t interface{ Tabulate() ([]string, [][]string) }) error {
	header, rows := t.Tabulate()
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{header}, rows...) {
		_, _ = fmt.Fprintln(table, strings.Join(row, "\t")) // Flush reports a failure.
	}
	return table.Flush()
}
