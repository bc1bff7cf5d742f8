package surrogate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Advice is what would lower the error most.
type Advice string

// The advice. Neither lowers the part of the error that is noise in the outputs.
const (
	MoreRuns    Advice = "more runs"
	BiggerModel Advice = "a bigger model"
)

// Verdict is the diagnosis of one region. Its errors are the norm of the residual over the norm of the
// outputs about their means; separate quantities are first divided by their standard deviations.
type Verdict struct {
	Region string
	// Error is that on held-out runs, and Floor the part of it that more runs would not remove.
	Error, Floor float64
	// Truncation, Bias and Variance are shares of the squared error, with the sum 1.
	Truncation, Bias, Variance float64
	// Advice is BiggerModel if the floor is more than half of the squared error.
	Advice Advice
	// Curve is the learning curve, by rising size.
	Curve []CurvePoint
}

// CurvePoint has the squared error of each held-out run after training on so many runs.
type CurvePoint struct {
	Runs    int
	Squares []float64
}

// RootMeanSquare returns the error at this point of the curve.
func (p CurvePoint) RootMeanSquare() float64 { return math.Sqrt(stat.Mean(p.Squares, nil)) }

func newVerdict(region string, total, truncation, bias, floor float64) Verdict {
	v := Verdict{Region: region, Error: math.Sqrt(total), Floor: math.Sqrt(floor), Variance: 1, Advice: MoreRuns}
	if total > 0 {
		v.Truncation, v.Bias = truncation/total, bias/total
		v.Variance = max(1-v.Truncation-v.Bias, 0)
	}
	if floor > total/2 {
		v.Advice = BiggerModel
	}
	return v
}

// Estimate is a number of runs with its range. Infinity means that runs alone will not do.
type Estimate struct{ Runs, Low, High float64 }

func (e Estimate) String() string {
	switch {
	case math.IsInf(e.Runs, 1):
		return "no number of runs"
	case math.IsInf(e.High, 1):
		return fmt.Sprintf("about %.0f runs (at least %.0f, with no upper bound)", e.Runs, e.Low)
	}
	return fmt.Sprintf("about %.0f runs (%.0f to %.0f)", e.Runs, e.Low, e.High)
}

// RunsFor estimates how many runs in all would bring the error down to the target. It continues the
// learning curve as floor² + c / runsᵖ, with p at most 3, since a curve that starts steeply flattens.
// The range is from resampling the held-out runs; its upper end also lets p fall by a third.
func (v Verdict) RunsFor(target float64) Estimate {
	if len(v.Curve) < 2 {
		return Estimate{math.NaN(), math.NaN(), math.NaN()}
	}
	const resamples = 400
	held, random := len(v.Curve[0].Squares), rand.New(rand.NewPCG(0, 0))
	lows, highs := make([]float64, resamples), make([]float64, resamples)
	for r := range resamples {
		counts := make([]float64, held)
		for range held {
			counts[random.IntN(held)]++
		}
		lows[r], highs[r] = v.runsFor(target, counts, 1), v.runsFor(target, counts, 2.0/3)
	}
	slices.Sort(lows)
	slices.Sort(highs)
	runs := v.runsFor(target, nil, 1)
	return Estimate{runs, min(runs, lows[resamples/10]), max(runs, highs[resamples*9/10])}
}

// runsFor counts each held-out run so many times, and keeps that share of the slope.
func (v Verdict) runsFor(target float64, counts []float64, kept float64) float64 {
	var logRuns, logExcess []float64
	for _, point := range v.Curve {
		square := stat.Mean(point.Squares, counts)
		logRuns = append(logRuns, math.Log(float64(point.Runs)))
		logExcess = append(logExcess, math.Log(max(square-v.Floor*v.Floor, square/100, math.SmallestNonzeroFloat64)))
	}
	last := len(v.Curve) - 1
	_, slope := stat.LinearRegression(logRuns, logExcess, nil, false)
	const steepest = -3
	slope = kept * max(slope, steepest)
	runs := math.Ceil(math.Exp(logRuns[last] + (math.Log(target*target-v.Floor*v.Floor)-logExcess[last])/slope))
	if !(slope < 0 && target > v.Floor) {
		runs = math.Inf(1)
	}
	if stat.Mean(v.Curve[last].Squares, counts) <= target*target {
		runs = min(runs, float64(v.Curve[last].Runs))
	}
	return runs
}

// Verdicts is a list that shows as one table.
type Verdicts []Verdict

// Tabulate gives a row per region.
func (vs Verdicts) Tabulate() (header []string, rows [][]string) {
	percent := func(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
	for _, v := range vs {
		rows = append(rows, []string{v.Region, fmt.Sprintf("%.3g", v.Error), percent(v.Truncation), percent(v.Bias), percent(v.Variance),
			string(v.Advice), v.RunsFor(v.Error / 2).String()})
	}
	return []string{"region", "error", "truncation", "bias", "variance", "needs", "to halve the error"}, rows
}
