// Package shareddata finds the reference data that tests compare against.
package shareddata

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Path returns the path of a file under ../shared/data, and skips the test if it is absent.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	_, source, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(source), "../../../../shared/data", name)
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("the reference data ../shared/data/%s is absent", name)
	}
	return path
}
