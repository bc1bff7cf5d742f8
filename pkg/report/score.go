// Package report shows where a model is wrong: it scores predictions on a mesh, draws the errors,
// and writes them as a web page, tables and a VTU file.
package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/backend"
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/figure"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
	"github.com/ersatz-lab/ersatz/pkg/metric"
)

// listed is how many of the worst points and runs a score keeps.
const listed = 10

// Options says what a score holds beyond the errors in physical units. The zero value works.
type Options struct {
	// Mesh places the values. By default up to 16 columns are separate quantities, and more are a curve.
	Mesh *mesh.Mesh
	// Location says where on the mesh the values lie. By default their number tells.
	Location *mesh.Location
	// Weighted weighs every mean over the mesh by length, area or volume. The default is equal
	// weights, as in the PMSE paper, with the weighted result as one more group.
	Weighted bool
	// Regions are summarised beside the mesh's own sets. The default is none.
	Regions []Region
	// Train has the training outputs, and adds the errors in their standardised units. The default is none.
	Train dataset.Source
	// Baseline has another model's predictions to compare with. The default is none.
	Baseline dataset.Source
	// Intervals adds a bootstrap interval for every value. The default is for the worst points only.
	Intervals bool
	// Seed fixes the bootstrap's draws. The default is 0.
	Seed uint64
	// Drawing says how the figures look.
	Drawing Drawing
	// Progress is told how much of each stage is done. The default is silence.
	Progress func(done, total int)
}

// Drawing says how a score's figures look.
type Drawing struct {
	// Unit is that of the values, such as "MPa". The default is none.
	Unit string
	// View and Cut are as in figure.Contour. The report always shows a cut through a solid.
	View *figure.View
	Cut  figure.Plane
}

// Score is everything that a report shows. A notebook can keep it between cells.
type Score struct {
	// Errors are in physical units, over all runs with a usable truth.
	metric.Errors
	// Interval is the 95% bootstrap interval of the MSE. It is nil with one run.
	Interval *metric.Interval
	// Groups has the errors by column or component, of the magnitude, weighted, and by set and region.
	Groups metric.Summaries
	// WorstRuns has the runs with the largest SE.
	WorstRuns metric.Runs
	// Standardised has the errors in the units of Options.Train, or is nil.
	Standardised *metric.Errors
	// Comparison has Options.Baseline first and this model second, or is nil.
	Comparison *metric.Comparison
	// Intervals has the 95% bootstrap interval of each PMSE if Options.Intervals is set.
	Intervals []metric.Interval

	// Finished has the errors over the runs that the model finished, if it failed some but not all.
	// It is no score, but WorstPoints and the figures then use it, because infinities draw nothing.
	Finished *metric.Errors
	// WorstPoints has the values with the largest PMSE.
	WorstPoints metric.Spots
	// Worst is the run with the largest SE, and Sample all the values, or two million of them.
	Worst, Sample Values
	// WorstRow is the row of Worst, counted from 0.
	WorstRow int

	// Mesh is Options.Mesh, and Location says where on it the values lie.
	Mesh     *mesh.Mesh
	Location mesh.Location
	Drawing  Drawing
	// Seed is Options.Seed, and Backend names what computed the sums.
	Seed    uint64
	Backend string
	// Inputs describes the files that were scored, if it was files.
	Inputs []Input
}

// Values pairs some of the truth with its predictions.
type Values struct{ Truth, Prediction []float64 }

// New scores predictions against the truth.
func New(truth, pred dataset.Source, o Options) (*Score, error) {
	s := &Score{Mesh: o.Mesh, Drawing: o.Drawing, Seed: o.Seed, Backend: backend.Name()}
	if truth == nil || pred == nil || truth == (*dataset.Table)(nil) || pred == (*dataset.Table)(nil) {
		return nil, errors.New("a score needs the truth and the predictions")
	}
	job := scoring{Score: s, o: o, truth: truth, pred: pred, measure: metric.Options{Progress: o.Progress}}
	for _, step := range []func() error{job.locate, job.errors, job.groups, job.standardise, job.bootstrap, job.compare, job.worst} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// scoring is a Score in the making.
type scoring struct {
	*Score
	o           Options
	truth, pred dataset.Source
	measure     metric.Options
}

func (s *scoring) errors() (err error) {
	if s.o.Weighted {
		if s.measure.Weights, err = s.weights(); err != nil {
			return err
		}
	}
	e, err := metric.Measure(s.truth, s.pred, s.measure)
	if err != nil {
		return err
	}
	s.Errors, s.WorstRuns = *e, e.WorstRuns(listed)
	if len(e.Failed) == 0 || len(e.Failed) == len(e.Rows) {
		return nil
	}
	finished := s.measure
	for _, run := range slices.Concat(e.SetAside, e.Failed) {
		finished.Skip = append(finished.Skip, run.Row)
	}
	s.Finished, err = metric.Measure(s.truth, s.pred, finished)
	return err
}

// shown returns the errors that the figures show.
func (s *Score) shown() *metric.Errors { return cmp.Or(s.Finished, &s.Errors) }

func (s *scoring) standardise() (err error) {
	if s.o.Train == nil {
		return nil
	}
	if cols := s.o.Train.Shape().Cols; cols != len(s.PMSE) {
		return fmt.Errorf("the training outputs have %d values per run, expected %d as in the truth", cols, len(s.PMSE))
	}
	standardised := s.measure
	if standardised.Scaler, err = metric.Standardiser(s.o.Train); err != nil {
		return fmt.Errorf("the training outputs: %w", err)
	}
	s.Standardised, err = metric.Measure(s.truth, s.pred, standardised)
	return err
}

func (s *scoring) bootstrap() error {
	if len(s.Rows) < 2 && !s.o.Intervals {
		return nil
	}
	interval, err := s.Errors.Interval(metric.Bootstrap{Seed: s.Seed})
	if s.Interval = &interval; err == nil && s.o.Intervals {
		s.Intervals, err = s.Errors.Intervals(s.truth, s.pred, nil, metric.Bootstrap{Seed: s.Seed, Progress: s.o.Progress})
	}
	return err
}

func (s *scoring) compare() (err error) {
	if s.o.Baseline == nil {
		return nil
	}
	s.Comparison, err = metric.Compare(s.truth, s.o.Baseline, s.pred,
		metric.CompareOptions{Measure: s.measure, Bootstrap: metric.Bootstrap{Seed: s.Seed, Progress: s.o.Progress}})
	if err != nil {
		return fmt.Errorf("comparing with the baseline: %w", err)
	}
	return nil
}

func (s *scoring) worst() (err error) {
	e := s.shown()
	if s.WorstPoints, err = e.WorstPoints(s.truth, s.pred, listed, metric.Bootstrap{Seed: s.Seed}); err != nil {
		return err
	}
	if s.Mesh != nil {
		if s.WorstPoints, err = s.WorstPoints.On(s.Mesh, s.layout()); err != nil {
			return err
		}
	}
	s.WorstRow = e.WorstRuns(1)[0].Row
	if s.Worst, err = s.read([]dataset.Window{{Row: s.WorstRow, Rows: 1, Cols: len(e.PMSE)}}); err != nil {
		return err
	}
	s.Sample, err = s.read(sampleWindows(e.Rows, len(e.PMSE), e.Components))
	return err
}

// read returns the values in the windows, one after another.
func (s *scoring) read(windows []dataset.Window) (Values, error) {
	n := 0
	for _, w := range windows {
		n += w.Rows * w.Cols
	}
	v := Values{make([]float64, 0, n), make([]float64, 0, n)}
	for _, w := range windows {
		start, end := len(v.Truth), len(v.Truth)+w.Rows*w.Cols
		v.Truth, v.Prediction = v.Truth[:end], v.Prediction[:end]
		if err := cmp.Or(s.truth.ReadWindow(v.Truth[start:], w), s.pred.ReadWindow(v.Prediction[start:], w)); err != nil {
			return Values{}, err
		}
	}
	return v, nil
}

// sampleWindows cuts each row into pieces of whole points and takes pieces at even steps, shifted
// from row to row, for about two million values.
func sampleWindows(rows []int, cols, components int) (windows []dataset.Window) {
	const values, piecePoints = 1 << 21, 64
	step := arith.CeilDiv(len(rows)*cols, values)
	piece := piecePoints * components
	if step == 1 {
		piece = cols
	}
	for i, row := range rows {
		for col := i % step * piece; col < cols; col += step * piece {
			windows = append(windows, dataset.Window{Row: row, Rows: 1, Col: col, Cols: min(piece, cols-col)})
		}
	}
	return windows
}
