// Package filespec parses file names that carry reading options: "runs.xlsx::sheet=Trial 2::columns=a,b".
package filespec

import (
	"os"
	"path/filepath"
	"strings"
)

// separator stands before each option.
const separator = "::"

// Option is one "name=value", or a bare name.
type Option struct{ Name, Value string }

// Split returns the path and the options of spec. The name of a file that exists has no options.
func Split(spec string) (path string, options []Option) {
	path, rest, found := strings.Cut(spec, separator)
	if !found {
		return spec, nil
	}
	if _, err := os.Stat(spec); err == nil {
		return spec, nil
	}
	for option := range strings.SplitSeq(rest, separator) {
		name, value, _ := strings.Cut(option, "=")
		options = append(options, Option{name, value})
	}
	return path, options
}

// String returns the option as it follows a path.
func (o Option) String() string { return separator + o.Name + "=" + o.Value }

// Extension returns the extension of spec's path in lower case.
func Extension(spec string) string {
	path, _ := Split(spec)
	return strings.ToLower(filepath.Ext(path))
}
