// Package study measures how the error of a neural surrogate depends on the number of runs, the
// network, the scaling and the seed, as the cable paper does, on any data.
package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/ersatz-lab/ersatz/pkg/backend"
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/mlp"
)

// MaxFits limits the number of networks in one study.
const MaxFits = 5_000_000

// Study is a grid of sizes x networks x scalings, each trained from many seeds.
type Study struct {
	// Sizes lists the numbers of training runs. Smaller sets are seeded random parts of the larger
	// ones. The default is all the runs.
	Sizes []int
	// Networks defaults to one hidden layer of 10 neurons.
	Networks []Hidden
	// Scalings defaults to Linear.
	Scalings []Scaling
	// Seeds is how many seeds, counted from 0, each cell trains. The default is 100.
	Seeds int
	// SeedsFor, if set, gives each cell its own number of seeds instead.
	SeedsFor func(Cell) int
	// Recipe defaults to Standard.
	Recipe Recipe
	// Optimiser defaults to mlp.LBFGS.
	Optimiser mlp.Optimiser
	// Iterations limits each fit. The default is 200.
	Iterations int
	// Memory limits the bytes that training uses. The default is mlp.DefaultMemory.
	Memory int64
	// Checkpoint is a folder that keeps finished fits. The same program resumes from them if the data,
	// the settings and the backend are the same too. By default nothing is kept.
	Checkpoint string
	// Progress, if set, is told how much of the estimated work is done.
	Progress func(done, total int)
}

// Cell is one combination of the grid.
type Cell struct {
	Size    int
	Hidden  Hidden
	Scaling Scaling
}

// Run trains every cell on runs from train, and measures its errors on test.
func (s Study) Run(train, test dataset.Runs) (Results, error) {
	test, err := matchColumns(train, test)
	if err != nil {
		return nil, err
	}
	s.Recipe = cmp.Or(s.Recipe, Standard)
	results, err := s.grid(train.Len())
	if err != nil {
		return nil, err
	}
	problems := map[Scaling]problem{}
	for _, r := range results {
		if _, ok := problems[r.Scaling]; !ok {
			if problems[r.Scaling], err = newProblem(s.Recipe, r.Scaling, train, test); err != nil {
				return nil, err
			}
		}
	}
	store, err := s.openCheckpoint(train, test)
	if err != nil {
		return nil, err
	}

	// XLA takes seconds to compile a cell and far less to run it on a GPU, so cells overlap there.
	atOnce := 1
	if backend.OnGPU() {
		atOnce = min(runtime.GOMAXPROCS(0), 8)
	}
	s.Memory = cmp.Or(s.Memory, mlp.DefaultMemory()) / int64(atOnce)
	work := newWork(results, train, s.Progress)
	for i := range results {
		store.load(&results[i])
		work.skip(results[i])
	}
	group, failure := errgroup.WithContext(context.Background())
	group.SetLimit(atOnce)
	for i := range results {
		group.Go(func() error {
			if err := failure.Err(); err != nil {
				return err
			}
			return s.runCell(&results[i], problems[results[i].Scaling], store, work)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return results, nil
}

// grid returns every cell, with room for its fits.
func (s Study) grid(runs int) (Results, error) {
	var results Results
	total := 0
	for _, scaling := range distinct(s.Scalings, Linear) {
		for _, size := range distinct(s.Sizes, runs) {
			if size < 2 || size > runs {
				return nil, fmt.Errorf("a training size must lie between 2 and the %d usable runs, but one is %d", runs, size)
			}
			for _, hidden := range distinct(s.Networks, Hidden{10}) {
				cell, seeds := Cell{size, hidden, scaling}, cmp.Or(s.Seeds, 100)
				if len(hidden) == 0 || slices.Min(hidden) < 1 {
					return nil, fmt.Errorf("the network %q needs at least one neuron in each layer", hidden)
				}
				if s.SeedsFor != nil {
					seeds = s.SeedsFor(cell)
				}
				if seeds < 1 || seeds > MaxFits-total {
					return nil, fmt.Errorf("a study needs at least 1 seed per cell and at most %d fits in all, but a cell asks for %d", MaxFits, seeds)
				}
				total += seeds
				results = append(results, Result{cell, make([]Fit, seeds)})
			}
		}
	}
	return results, nil
}

// distinct returns the values without repeats, or the default if there are none.
func distinct[T any](values []T, byDefault T) []T {
	if len(values) == 0 {
		return []T{byDefault}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(values), func(v T) bool {
		key := fmt.Sprint(v)
		defer func() { seen[key] = true }()
		return seen[key]
	})
}

func matchColumns(train, test dataset.Runs) (dataset.Runs, error) {
	if train.Len() == 0 || test.Len() == 0 {
		return test, errors.New("a study needs training runs and test runs")
	}
	inputs, err := test.Inputs.Match(train.Inputs.Cols, train.Inputs.Names)
	if err != nil {
		return test, fmt.Errorf("the test inputs differ from the training inputs: %w", err)
	}
	outputs, err := test.Outputs.Match(train.Outputs.Cols, train.Outputs.Names)
	if err != nil {
		return test, fmt.Errorf("the test outputs differ from the training outputs: %w", err)
	}
	return dataset.Runs{Inputs: inputs, Outputs: outputs}, nil
}

// runCell trains the seeds that have no fit yet.
func (s Study) runCell(result *Result, p problem, store checkpoint, work *work) error {
	var seeds []int
	for seed, fit := range result.Fits {
		if fit.Stop == "" {
			seeds = append(seeds, seed)
		}
	}
	if seeds == nil {
		return nil
	}
	scaled := p.scale(subset(p.train.Len(), result.Size))
	trainer := s.Recipe.trainer()
	trainer.Hidden, trainer.Optimiser, trainer.Iterations, trainer.Memory = result.Hidden, s.Optimiser, s.Iterations, s.Memory
	var lock sync.Mutex
	saver := store.saver(result)
	err := trainer.Each(scaled.train, seeds, func(_ int, fit mlp.Fit) error {
		testError, err := scaled.testError(fit)
		if err != nil {
			return err
		}
		lock.Lock()
		defer lock.Unlock()
		result.Fits[fit.Seed] = Fit{testError, fit.Iterations, fit.Stop}
		work.add(result.Cell)
		return saver.saveIfDue()
	})
	return cmp.Or(err, saver.save())
}

// subset returns the rows of a training set, in their order in the data.
func subset(runs, size int) []int {
	rows := rand.New(rand.NewPCG(0, 0)).Perm(runs)[:size]
	slices.Sort(rows)
	return rows
}
