package study

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/atomicfile"
	"github.com/ersatz-lab/ersatz/pkg/mlp"
)

// Fit is the outcome of one seed.
type Fit struct {
	// Error is ‖prediction - truth‖ / ‖truth‖ on the test runs, in physical units: equation 2 of the
	// cable paper. It is infinite if training diverged.
	Error      float64
	Iterations int
	Stop       mlp.Stop
}

// Result holds the fits of one cell, by seed.
type Result struct {
	Cell
	Fits []Fit
}

// Errors returns the error of each seed.
func (r Result) Errors() []float64 {
	errors := make([]float64, len(r.Fits))
	for seed, fit := range r.Fits {
		errors[seed] = fit.Error
	}
	return errors
}

// Quantile returns the error that the fraction p of the seeds stay below, interpolated as NumPy does.
// It is NaN without fits or with p outside [0, 1].
func (r Result) Quantile(p float64) float64 {
	if len(r.Fits) == 0 || !(p >= 0 && p <= 1) {
		return math.NaN()
	}
	return arith.Quantile(slices.Sorted(slices.Values(r.Errors())), p)
}

// Results lists cells by scaling, then size, then network. Those of several studies can be joined.
type Results []Result

// At returns the result of one cell. It has no fits if the cell was not studied.
func (rs Results) At(scaling Scaling, size int, hidden ...int) Result {
	for _, r := range rs {
		if r.Scaling == scaling && r.Size == size && slices.Equal(r.Hidden, hidden) {
			return r
		}
	}
	return Result{Cell: Cell{size, hidden, scaling}}
}

// Where returns the results of the cells that keep accepts.
func (rs Results) Where(keep func(Cell) bool) Results {
	return slices.DeleteFunc(slices.Clone(rs), func(r Result) bool { return !keep(r.Cell) })
}

// Tabulate gives a row per cell with the deciles of its errors.
func (rs Results) Tabulate() (header []string, rows [][]string) {
	for _, r := range rs {
		diverged := 0
		for _, fit := range r.Fits {
			if fit.Stop == mlp.Diverged {
				diverged++
			}
		}
		row := []string{strconv.Itoa(r.Size), r.Hidden.String(), string(r.Scaling), strconv.Itoa(len(r.Fits))}
		for _, p := range []float64{0.1, 0.5, 0.9} {
			row = append(row, fmt.Sprintf("%#.3g", r.Quantile(p)))
		}
		rows = append(rows, append(row, strconv.Itoa(diverged)))
	}
	return []string{"size", "hidden", "scaling", "seeds", "first decile", "median", "ninth decile", "diverged"}, rows
}

// WriteCSV writes a row per fit: size, hidden, scaling, seed, error, iterations and status.
func (rs Results) WriteCSV(path string) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		out := csv.NewWriter(w)
		_ = out.Write([]string{"size", "hidden", "scaling", "seed", "error", "iterations", "status"}) // Error reports a failure.
		for _, r := range rs {
			for seed, fit := range r.Fits {
				_ = out.Write([]string{strconv.Itoa(r.Size), r.Hidden.String(), string(r.Scaling), strconv.Itoa(seed),
					strconv.FormatFloat(fit.Error, 'g', -1, 64), strconv.Itoa(fit.Iterations), string(fit.Stop)})
			}
		}
		out.Flush()
		return out.Error()
	})
}
