package surrogate

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/npy"
)

// chooseInputs decides which inputs the model uses, and prepares the runs.
func (m *Model) chooseInputs(runs dataset.Runs) (prepared, error) {
	if m.d.Used = informativeInputs(runs.Inputs); m.d.Used == nil {
		return prepared{}, fmt.Errorf("every input is constant, so there is nothing to fit")
	}
	for _, j := range m.d.Used {
		if scalingOf(m.d.Options.Inputs, j) == Log && commonSign(runs.Inputs.Column(j)) == 0 {
			return prepared{}, fmt.Errorf("log scaling needs values of one sign, but input %s reaches or crosses 0", runs.Inputs.Label(j))
		}
	}
	return m.prepare(runs)
}

// informativeInputs leaves out constant columns and copies of earlier ones.
func informativeInputs(inputs *dataset.Table) []int {
	var used []int
	for j := range inputs.Cols {
		column := inputs.Column(j)
		isCopy := slices.ContainsFunc(used, func(k int) bool { return slices.Equal(column, inputs.Column(k)) })
		if !isCopy && slices.Min(column) < slices.Max(column) {
			used = append(used, j)
		}
	}
	return used
}

// prepare keeps the inputs that the model uses, and returns the runs in random order and without
// repeats, since a run must not be validated against its own copy.
func (m *Model) prepare(runs dataset.Runs) (prepared, error) {
	runs.Inputs = runs.Inputs.TakeColumns(m.d.Used)
	var rows []int
	seen := map[[2][sha256.Size]byte]bool{}
	for i := range runs.Len() {
		key := [2][sha256.Size]byte{sha256.Sum256(npy.Memory(runs.Inputs.Row(i))), sha256.Sum256(npy.Memory(runs.Outputs.Row(i)))}
		if !seen[key] {
			seen[key], rows = true, append(rows, i)
		}
	}
	if len(rows) < MinRuns {
		return prepared{}, fmt.Errorf("a fit needs at least %d different runs, but there are %d", MinRuns, len(rows))
	}
	rand.New(rand.NewPCG(uint64(m.d.Options.Seed), 0)).Shuffle(len(rows), func(a, b int) { rows[a], rows[b] = rows[b], rows[a] })
	return twinsLast(runs.Take(rows)), nil
}
