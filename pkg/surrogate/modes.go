package surrogate

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/dense"
)

// principalModes returns the POD modes of the first rows as rows, by the method of snapshots.
func principalModes(centred *dataset.Table, maxModes int) (dense.Matrix, error) {
	const maxSnapshots, resolvable = 300, 1e-15
	snapshots := matrix(rowRange(centred, 0, min(centred.Rows, max(maxSnapshots, 2*maxModes))))
	n := snapshots.Rows
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(n, dense.Dots(snapshots, snapshots).Data), true) {
		return dense.Matrix{}, errors.New("the outputs have no reduced basis: their sums of squares are not finite")
	}
	values, vectors := eigen.RawValues(), eigen.RawQ()
	modes := 1
	for modes < min(maxModes, n-1, snapshots.Cols) && values[n-1-modes] > resolvable*values[n-1] {
		modes++
	}
	mixes := dense.New(modes, n)
	for k := range modes {
		mat.Col(mixes.Row(k), n-1-k, vectors)
	}
	basis := dense.Dots(mixes, snapshots.Transposed())
	// The weakest modes come out slightly skew.
	for k := range modes {
		mode := basis.Row(k)
		for earlier := range k {
			floats.AddScaled(mode, -floats.Dot(mode, basis.Row(earlier)), basis.Row(earlier))
		}
		if norm := floats.Norm(mode, 2); norm > 0 {
			floats.Scale(math.Copysign(1/norm, mode[floats.MaxIdx(mode)]+slices.Min(mode)), mode)
		}
	}
	return basis, nil
}
