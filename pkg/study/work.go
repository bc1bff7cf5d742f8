package study

import (
	"sync"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
)

// work reports progress in estimated time rather than in fits, whose costs differ a thousandfold.
type work struct {
	report          func(done, total int)
	inputs, outputs int
	lock            sync.Mutex
	done, total     float64
	reported        int
}

func newWork(results Results, train dataset.Runs, report func(done, total int)) *work {
	w := &work{report: report, inputs: train.Inputs.Cols, outputs: train.Outputs.Cols}
	for _, r := range results {
		w.total += float64(len(r.Fits)) * w.cost(r.Cell)
	}
	return w
}

// cost is a fit's: L-BFGS spends on each weight about what 200 runs do, and a fit has a fixed part.
func (w *work) cost(c Cell) float64 {
	return float64(c.Hidden.Weights(w.inputs, w.outputs))*float64(c.Size+200) + 30_000
}

// skip leaves out the fits that a checkpoint held, so that the time left is not underestimated.
func (w *work) skip(r Result) {
	for _, fit := range r.Fits {
		if fit.Stop != "" {
			w.total -= w.cost(r.Cell)
		}
	}
}

func (w *work) add(c Cell) {
	const steps = 1000
	w.lock.Lock()
	defer w.lock.Unlock()
	w.done += w.cost(c)
	if step := int(steps * w.done / w.total); step > w.reported && w.report != nil {
		w.reported = step
		w.report(step, steps)
	}
}
