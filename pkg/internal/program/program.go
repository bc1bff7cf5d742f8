// Package program identifies the running executable, so that work is resumed only by the code that began it.
package program

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"runtime/debug"
	"sync"
)

var fingerprint = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	sum := crc32.NewIEEE()
	size, err := io.Copy(sum, file)
	return fmt.Sprintf("%d-%x", size, sum.Sum32()), err
})

// Fingerprint returns a text that changes whenever the executable does.
func Fingerprint() (string, error) { return fingerprint() }

// Version returns the version of ersatz in the executable, as Go recorded it.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "github.com/ersatz-lab/ersatz" && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}
