// Package filespec parses file names that carry reading options: "runs.xlsx::sheet=Trial 2::columns=a,b".
package filespec

import (
	"os"
	"path/filepath"
	"strings"
)

// Separator stands before each option.
const Separator = "::"

// Option is one "name=value", or a bare name.
type Option struct{ Name, Value string }

// Split returns the path and the options of spec. The name of a file that exists has no options.
func Split(spec string) (path string, options []Option) {
	path, rest, found := strings.Cut(spec, Separator)
	if !found {
		return spec, nil
	}
	if _, err := os.Stat(spec); err == nil {
		return spec, nil
	}
	for option := range strings.SplitSeq(rest, Separator) {
		name, value, _ := strings.Cut(option, "=")
		options = append(options, Option{name, value})
	}
	return path, options
}

// Join is the inverse of Split.
func Join(path string, options []Option) string {
	parts := []string{path}
	for _, o := range options {
		parts = append(parts, o.Name+"="+o.Value)
	}
	return strings.Join(parts, Separator)
}

// Extension returns the extension of spec's path in lower case.
func Extension(spec string) string {
	path, _ := Split(spec)
	return strings.ToLower(filepath.Ext(path))
}
