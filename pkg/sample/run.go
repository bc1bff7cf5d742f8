package sample

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
)

var errNoFunction = errors.New("the function to run is nil")

// Func is a simulation: the outputs of one run from its inputs. It is called from several goroutines at once.
type Func func(inputs []float64) ([]float64, error)

// Options configures Run. The zero value works.
type Options struct {
	// Names has a name per output, and so fixes their number. Default: no names, and the number that most runs return.
	Names []string
	// Workers is how many runs go on at once. Default: one per core.
	Workers int
	// Progress is called after each run, from one goroutine at a time. Default: none.
	Progress func(done, total int)
	// Checkpoint is a folder that keeps each finished run until all are done. If the process dies, the same
	// design and Version resume from there; failed runs are tried again. Default: nothing is kept.
	Checkpoint string
	// Version identifies the simulation in the checkpoint. Set it to resume across edits that leave the
	// results as they were. Default: the program's executable and arguments, so any edit starts afresh.
	Version string
}

// Run calls f on every row of the design, in parallel. A run that returns an error, panics, or gives NaN,
// an infinity or the wrong number of outputs is set aside with its reason; the others keep their order.
func Run(design *dataset.Table, f Func, options Options) (dataset.Runs, error) {
	if f == nil {
		return dataset.Runs{}, errNoFunction
	}
	if err := design.Validate(); err != nil {
		return dataset.Runs{}, err
	}
	chains := make([][]int, design.Rows)
	for row := range chains {
		chains[row] = []int{row}
	}
	step := func(_, row int) ([]float64, error) { return f(slices.Clone(design.Row(row))) }
	return RunChains(design, chains, func() Step { return step }, options)
}

// Step gives the outputs of one row of the design, which belongs to the given chain.
type Step func(chain, row int) ([]float64, error)

// RunChains is Run for a simulation that starts from its last result or keeps a workspace.
// Every row stands in exactly one chain. Each worker calls newWorker once, then takes whole chains, row
// by row. A Step that starts afresh with each new chain gives the same results on any number of cores.
func RunChains(design *dataset.Table, chains [][]int, newWorker func() Step, options Options) (dataset.Runs, error) {
	if newWorker == nil {
		return dataset.Runs{}, errNoFunction
	}
	if err := design.Validate(); err != nil {
		return dataset.Runs{}, err
	}
	if !coversOnce(chains, design.Rows) {
		return dataset.Runs{}, fmt.Errorf("the chains must hold each of the design's %d rows once", design.Rows)
	}
	b := &batch{design: design, options: options, outputs: make([][]float64, design.Rows), errs: make([]error, design.Rows)}
	if options.Checkpoint != "" {
		var err error
		if b.checkpoint, err = openCheckpoint(options, design, b.outputs); err != nil {
			return dataset.Runs{}, fmt.Errorf("opening the checkpoint: %w", err)
		}
	}
	for _, outputs := range b.outputs {
		if outputs != nil {
			b.done++
		}
	}
	b.report()
	workers := options.Workers
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	var group sync.WaitGroup
	for range min(workers, len(chains)) {
		step := newWorker()
		group.Go(func() { b.work(chains, step) })
	}
	group.Wait()
	if b.checkpoint != nil {
		b.checkpoint.close(b.err == nil)
	}
	if b.err != nil {
		return dataset.Runs{}, fmt.Errorf("writing the checkpoint: %w", b.err)
	}
	return b.collect(), nil
}

func coversOnce(chains [][]int, rows int) bool {
	all := slices.Concat(chains...)
	slices.Sort(all)
	for i, row := range all {
		if row != i {
			return false
		}
	}
	return len(all) == rows
}

// batch is a design being run.
type batch struct {
	design  *dataset.Table
	options Options
	outputs [][]float64
	errs    []error
	taken   atomic.Int64 // chains handed out

	mutex      sync.Mutex
	checkpoint *checkpoint
	done       int
	err        error // from the checkpoint; it stops the batch
}

func (b *batch) work(chains [][]int, step Step) {
	for {
		chain := int(b.taken.Add(1)) - 1
		if chain >= len(chains) {
			return
		}
		for _, row := range chains[chain] {
			if b.outputs[row] != nil {
				continue
			}
			b.outputs[row], b.errs[row] = b.try(step, chain, row)
			if b.record(row) != nil {
				return
			}
		}
	}
}

func (b *batch) try(step Step, chain, row int) (outputs []float64, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			outputs, err = nil, fmt.Errorf("panic: %v", cause)
		}
	}()
	inputs := b.design.Row(row)
	if j := slices.IndexFunc(inputs, arith.NotFinite); j >= 0 {
		return nil, fmt.Errorf("input %s is %v", b.design.Label(j), inputs[j])
	}
	if outputs, err = step(chain, row); err != nil {
		return nil, err
	}
	if len(outputs) == 0 {
		return nil, errors.New("the run gave no outputs")
	}
	if j := slices.IndexFunc(outputs, arith.NotFinite); j >= 0 {
		return nil, fmt.Errorf("output %d is %v", j+1, outputs[j])
	}
	return slices.Clone(outputs), nil // The simulation may reuse its slice.
}

func (b *batch) record(row int) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.checkpoint != nil && b.err == nil && b.errs[row] == nil {
		b.err = b.checkpoint.add(row, b.outputs[row])
	}
	b.done++
	b.report()
	return b.err
}

func (b *batch) report() {
	if b.options.Progress != nil && b.design.Rows > 0 {
		b.options.Progress(b.done, b.design.Rows)
	}
}

func (b *batch) collect() dataset.Runs {
	width := len(b.options.Names)
	if width == 0 {
		width = commonestLength(b.outputs)
	}
	var runs dataset.Runs
	var kept []int
	for row, outputs := range b.outputs {
		err := b.errs[row]
		if err == nil && len(outputs) != width {
			err = fmt.Errorf("the run gave %d outputs, expected %d", len(outputs), width)
		}
		if err != nil {
			runs.SetAside = append(runs.SetAside, dataset.Failure{Row: row, Reason: err.Error()})
		} else {
			kept = append(kept, row)
		}
	}
	runs.Inputs, runs.Outputs = b.design.Take(kept), dataset.New(len(kept), width)
	if len(b.options.Names) > 0 {
		runs.Outputs.Names = slices.Clone(b.options.Names)
	}
	for i, row := range kept {
		copy(runs.Outputs.Row(i), b.outputs[row])
	}
	return runs
}

func commonestLength(rows [][]float64) int {
	counts, commonest := map[int]int{}, 0
	for _, row := range rows {
		if row != nil {
			if counts[len(row)]++; counts[len(row)] > counts[commonest] {
				commonest = len(row)
			}
		}
	}
	return commonest
}
