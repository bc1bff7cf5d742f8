package indent

import (
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/mathext/prng"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/sample"
)

const paperRuns = 200

// Bounds returns the paper's ranges of u1, u2 (mm) and C10 (MPa).
func Bounds() sample.Bounds {
	return sample.Bounds{{Name: "u1", Min: -3, Max: 3}, {Name: "u2", Min: -3, Max: -0.1}, {Name: "C10", Min: 0.001, Max: 1000}}
}

// PaperInputs regenerates the authors' 200 inputs exactly, from their seeds and NumPy's Mersenne Twister.
func PaperInputs() *dataset.Table {
	bounds := Bounds()
	inputs := dataset.New(paperRuns, len(bounds))
	inputs.Names = bounds.Names()
	for j, bound := range bounds {
		from, to := bound.Min, bound.Max
		if bound.Name == "u2" {
			from, to = to, from
		}
		random := twister(41 + uint64(j))
		for i := range paperRuns {
			high, low := random.Uint32()>>5, random.Uint32()>>6
			uniform := (float64(high)*(1<<26) + float64(low)) / (1 << 53)
			inputs.Row(i)[j] = float64(float32(from + float64((to-from)*uniform)))
		}
	}
	return inputs
}

// PaperSplit returns the rows of PaperInputs on which the authors train (75), validate (25) and test (100),
// each in their order.
func PaperSplit() (train, valid, test []int) {
	rows := arith.Span(0, paperRuns)
	shuffle(rows)
	shuffle(rows[100:])
	return rows[125:], slices.Clip(rows[100:125]), slices.Clip(rows[:100])
}

// shuffle permutes as NumPy's RandomState does from the authors' seed.
func shuffle(rows []int) {
	random := twister(43)
	for i := len(rows) - 1; i > 0; i-- {
		j := i + 1
		for j > i {
			j = int(random.Uint32()) & (1<<bits.Len(uint(i)) - 1)
		}
		rows[i], rows[j] = rows[j], rows[i]
	}
}

func twister(seed uint64) *prng.MT19937 {
	random := prng.NewMT19937()
	random.Seed(seed)
	return random
}
