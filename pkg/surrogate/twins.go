package surrogate

import (
	"math"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/gp"
	"github.com/ersatz-lab/ersatz/pkg/internal/npy"
)

// prepared are runs in random order, followed by their twins: runs at almost the same inputs, such as
// replicates or a rounded copy. A run that was validated against its twin would seem far too easy.
type prepared struct {
	dataset.Runs
	// twins has the row of each twin's original.
	twins []int
}

func (p prepared) distinct() int { return p.Len() - len(p.twins) }

func twinsLast(runs dataset.Runs) prepared {
	var originals, later, twins []int
	cells, seen := gridCells(runs.Inputs), map[string]int{}
	for i := range runs.Len() {
		cell := string(npy.Memory(cells.Row(i)))
		if original, ok := seen[cell]; ok {
			later, twins = append(later, i), append(twins, original)
		} else {
			seen[cell], originals = len(originals), append(originals, i)
		}
	}
	// Replicates of too few settings to validate between must validate each other.
	if twins == nil || len(originals) < MinRuns {
		return prepared{Runs: runs}
	}
	return prepared{runs.Take(append(originals, later...)), twins}
}

// gridCells places each run on a grid that is some thirty times finer than the spacing of the runs.
func gridCells(inputs *dataset.Table) *dataset.Table {
	const coarsest = 0.02 // in standard deviations
	step := min(0.1*math.Pow(float64(inputs.Rows), -1/float64(inputs.Cols)), coarsest)
	axes := make([]gp.Axis, inputs.Cols)
	for j := range axes {
		axes[j] = gp.NewAxis(inputs.Column(j), gp.UsualReach)
	}
	return inputs.Map(func(j int, x float64) float64 { return math.Floor(axes[j].Position(x)/step + 0.5) })
}
