// Package backend chooses, in one place, the GoMLX backend that runs every graph.
package backend

import (
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/gomlx/compute"
	_ "github.com/gomlx/compute/gobackend" // The backend that needs no plugin.
	"github.com/gomlx/gomlx/support/exceptions"
)

const (
	goBackend = "go"
	xlaGPU    = "xla:cuda"
)

// Name returns the backend that Get opens: the one in GOMLX_BACKEND if that is set, else
// "xla:cuda" if there is a GPU with its plugin, else "go", the faster one on a CPU.
func Name() string {
	if name := os.Getenv(compute.ConfigEnvVar); name != "" {
		return name
	}
	if hasGPU() {
		return xlaGPU
	}
	return goBackend
}

// Available lists the backends of this machine. It downloads nothing.
func Available() []string { return append([]string{goBackend}, xlaBackends()...) }

var shared = sync.OnceValues(func() (compute.Backend, error) { return Open(Name()) })

// Get returns the backend that Name gives, opened once for the whole process.
func Get() (compute.Backend, error) { return shared() }

var serial = sync.OnceValues(func() (compute.Backend, error) {
	if Name() == goBackend {
		return Open(goBackend + ":intra_call_parallelism=1,ops_sequential,creation_order,no_probe,activation_arena=false")
	}
	return Get()
})

// Serial is Get for callers that spread many small calls over the cores themselves: on the Go
// backend each call stays on one core, runs its operations in the order they were written, and
// returns its results without copying them out of an arena.
func Serial() (compute.Backend, error) { return serial() }

// OnGo reports whether Get is GoMLX's Go backend.
func OnGo() bool { return Name() == goBackend || strings.HasPrefix(Name(), goBackend+":") }

// OnGPU reports whether Get runs on a GPU, where few large calls beat many small ones.
func OnGPU() bool {
	name := Name()
	return strings.HasPrefix(name, xlaGPU) || name == "xla" && hasGPU()
}

// Open opens a backend by name. XLA multiplies in full float32 unless the name has the option tf32.
func Open(name string) (compute.Backend, error) {
	var opened compute.Backend
	err := Try(func() {
		var err error
		if opened, err = compute.NewWithConfig(withoutTF32(name)); err != nil {
			panic(err)
		}
	})
	if err != nil {
		return nil, fmt.Errorf("backend %q is not usable (this machine has %s; see environment.md): %w",
			name, strings.Join(Available(), ", "), err)
	}
	return opened, nil
}

func withoutTF32(name string) string {
	switch {
	case name == "xla":
		return "xla:,notf32"
	case strings.HasPrefix(name, "xla:") && !strings.Contains(name, "tf32"):
		return name + ",notf32"
	}
	return name
}

// Try runs GoMLX code, which reports errors by panicking, and returns the first line of the error.
func Try(f func()) error {
	err := exceptions.TryCatch[error](f)
	if err == nil {
		return nil
	}
	line, _, _ := strings.Cut(err.Error(), "\n")
	return fmt.Errorf("%s", line)
}
