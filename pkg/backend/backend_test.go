package backend

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/graph"
)

func Example() {
	chosen, err := Get()
	if err != nil {
		panic(err)
	}
	fmt.Println(graph.MustExecOnce(chosen, graph.Square, []float32{1, 2, 3}).Value())
	// Output: [1 4 9]
}

func TestTheEnvironmentDecides(t *testing.T) {
	t.Setenv(compute.ConfigEnvVar, "")
	if want := map[bool]string{false: goBackend, true: xlaGPU}[slices.Contains(Available(), xlaGPU)]; Name() != want {
		t.Errorf("the default is %s, want %s", Name(), want)
	}
	for _, missing := range []string{"abacus", "xla:abacus"} {
		t.Setenv(compute.ConfigEnvVar, missing)
		if _, err := Open(Name()); err == nil || !strings.Contains(err.Error(), missing) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s gave %v", missing, err)
		}
	}
}

// TF32 keeps 10 bits of a factor, and would lose the 2⁻¹⁵ here.
func TestEveryBackendMultipliesInFullFloat32(t *testing.T) {
	const size, factor = 128, 1 + 1.0/(1<<15)
	matrix := func(v float32) [][]float32 {
		return slices.Repeat([][]float32{slices.Repeat([]float32{v}, size)}, size)
	}
	for _, name := range Available() {
		opened, err := Open(name)
		if err != nil {
			t.Fatal(err)
		}
		if got := graph.MustExecOnce(opened, graph.MatMul, matrix(factor), matrix(1)).Value().([][]float32)[0][0]; got != size*factor {
			t.Errorf("%s: got %v, want %v", name, got, size*factor)
		}
	}
	for name, want := range map[string]string{"xla:cuda": "xla:cuda,notf32", "xla:cuda,tf32": "xla:cuda,tf32", "go": "go"} {
		if got := withoutTF32(name); got != want {
			t.Errorf("%s is opened as %s", name, got)
		}
	}
}

func TestTryGivesOneLine(t *testing.T) {
	if err := Try(func() { panic(fmt.Errorf("shapes differ\nat a long\nstack")) }); err == nil || err.Error() != "shapes differ" {
		t.Errorf("got %v", err)
	}
}
