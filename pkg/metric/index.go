package metric

import (
	"cmp"
	"iter"
	"math"
	"slices"
)

// largest returns the indices of the n largest values, largest first and equal ones in order.
func largest(values []float64, n int) []int {
	n = max(0, min(n, len(values)))
	if n == 0 {
		return nil
	}
	kept, threshold := make([]int, 0, 2*n), math.NaN()
	trim := func() {
		slices.SortFunc(kept, func(a, b int) int { return cmp.Or(cmp.Compare(values[b], values[a]), a-b) })
		kept = kept[:n]
		threshold = values[kept[n-1]]
	}
	for i, v := range values {
		if v <= threshold {
			continue
		}
		if kept = append(kept, i); len(kept) == 2*n {
			trim()
		}
	}
	trim()
	return kept
}

func pick(values []float64, indices []int) []float64 {
	picked := make([]float64, len(indices))
	for k, index := range indices {
		picked[k] = values[index]
	}
	return picked
}

func stride(first, end, step int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for j := first; j < end; j += step {
			if !yield(j) {
				return
			}
		}
	}
}
