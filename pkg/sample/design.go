// Package sample chooses where to run a simulation, and runs it there on all cores.
package sample

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
)

// maxDesignValues is the largest design, 8 GiB.
const maxDesignValues = 1 << 30

// Uniform draws n points independently and uniformly within the bounds.
// With one seed, a larger design begins with the smaller one.
func Uniform(bounds Bounds, n int, seed uint64) (*dataset.Table, error) {
	design, err := newDesign(bounds, n)
	if err != nil {
		return nil, err
	}
	random := newRandom(seed, "uniform")
	for i := range n {
		for j, bound := range bounds {
			design.Row(i)[j] = bound.at(random.Float64())
		}
	}
	return design, nil
}

// LatinHypercube draws n points so that, for every input, each of n equal slices of its range holds one.
func LatinHypercube(bounds Bounds, n int, seed uint64) (*dataset.Table, error) {
	design, err := newDesign(bounds, n)
	if err != nil {
		return nil, err
	}
	random := newRandom(seed, "latin")
	for j, bound := range bounds {
		for i, slice := range random.Perm(n) {
			design.Row(i)[j] = bound.at((float64(slice) + random.Float64()) / float64(n))
		}
	}
	return design, nil
}

// newRandom gives each kind of design its own stream, so that two kinds with one seed are independent.
func newRandom(seed uint64, kind string) *rand.Rand {
	var key [32]byte
	copy(key[:], fmt.Sprint(kind, seed))
	return rand.New(rand.NewChaCha8(key))
}

func newDesign(bounds Bounds, n int) (*dataset.Table, error) {
	if len(bounds) == 0 {
		return nil, errors.New("a design needs the bounds of at least one input")
	}
	seen := map[string]bool{}
	for j, b := range bounds {
		switch width := b.Max - b.Min; {
		case b.Name == "":
			return nil, fmt.Errorf("bound %d has no name", j+1)
		case seen[b.Name]:
			return nil, fmt.Errorf("two bounds are named %q", b.Name)
		case !(width >= 0) || math.IsInf(width, 0):
			return nil, fmt.Errorf("%q runs from %g to %g; expected finite bounds with Min <= Max", b.Name, b.Min, b.Max)
		}
		seen[b.Name] = true
	}
	if limit := maxDesignValues / len(bounds); n < 1 || n > limit {
		return nil, fmt.Errorf("a design of %d points was asked for; expected 1 to %d", n, limit)
	}
	design := dataset.New(n, len(bounds))
	design.Names = bounds.Names()
	return design, nil
}
