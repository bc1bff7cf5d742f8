package dataset

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// Split shuffles the runs by seed and holds out the given fraction of them, at least one.
func (r Runs) Split(fraction float64, seed uint64) (kept, heldOut Runs, err error) {
	held := max(1, int(math.Round(fraction*float64(r.Len()))))
	if !(fraction > 0 && fraction < 1) || held >= r.Len() {
		return Runs{}, Runs{}, fmt.Errorf("cannot hold out %v of %d runs; expected a fraction between 0 and 1 that leaves runs on both sides", fraction, r.Len())
	}
	order := rand.New(rand.NewPCG(seed, 0)).Perm(r.Len())
	return r.Take(order[held:]), r.Take(order[:held]), nil
}
