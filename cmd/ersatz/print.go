package main

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
)

// warn prints the first few of a list on standard error, under a heading and their number.
func warn[T fmt.Stringer](heading string, list []T) {
	const shown = 5
	if len(list) == 0 {
		return
	}
	fmt.Fprintf(os.Stderr, "%s: %d\n", heading, len(list))
	for _, item := range list[:min(shown, len(list))] {
		fmt.Fprintln(os.Stderr, " ", item)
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
