package metric

import (
	"cmp"

	"github.com/gomlx/gomlx/core/tensors"
	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
)

// columnSums holds the outputs of tileSums that have a value per column.
type columnSums [runSquared][]float64

func newColumnSums(cols int) (s columnSums) {
	for k := range s {
		s[k] = make([]float64, cols)
	}
	return s
}

// merge takes in one output over further runs, for the columns from first on.
func (s *columnSums) merge(output, first int, values []float64) {
	total := s[output][first:][:len(values)]
	if output != maxAbsolute {
		floats.Add(total, values)
		return
	}
	for j, v := range values {
		if v > total[j] {
			total[j] = v
		}
	}
}

// pass is one reading of the truth and the predictions, over the given rows.
type pass struct {
	*engine
	tiling
	truth, pred dataset.Source
	rows        []int
	// weight and origin have a value per column; see tileSums.
	weight, origin []float64
	progress       parallel.Progress

	// byColumn and byRun are the result, merged from the parts in byBand and byStrip.
	byColumn columnSums
	byRun    []float64
	byBand   []columnSums
	byStrip  [][]float64
}

func (p *pass) run(progress func(done, total int)) (err error) {
	if p.origin, err = readRow(p.truth, p.rows[0]); err != nil {
		return err
	}
	p.tiling = newTiling(len(p.rows), len(p.origin), p.tileValues)
	for range p.bands {
		p.byBand = append(p.byBand, newColumnSums(len(p.origin)))
	}
	for range p.strips {
		p.byStrip = append(p.byStrip, make([]float64, len(p.rows)))
	}
	p.progress = parallel.Progress{Report: progress, Total: p.strips * p.bands}
	if err := parallel.Workers(p.progress.Total, p.newWorker); err != nil {
		return err
	}
	p.byColumn, p.byRun = p.byBand[0], p.byStrip[0]
	for _, band := range p.byBand[1:] {
		for output, values := range band {
			p.byColumn.merge(output, 0, values)
		}
	}
	for _, strip := range p.byStrip[1:] {
		floats.Add(p.byRun, strip)
	}
	return nil
}

// tile holds one core's inputs to tileSums.
type tile struct{ truth, pred, origin, weight *tensors.Tensor }

func (p *pass) newWorker() func(task int) error {
	var t tile
	var errs [4]error
	t.truth, errs[0] = p.input(p.height, p.width)
	t.pred, errs[1] = p.input(p.height, p.width)
	t.origin, errs[2] = p.input(1, p.width)
	t.weight, errs[3] = p.input(1, p.width)
	return func(task int) error {
		if err := cmp.Or(errs[:]...); err != nil {
			return err
		}
		defer p.progress.Step()
		return p.sumBand(t, task%p.strips, task/p.strips)
	}
}

// sumBand sums one band of one strip. All tiles have one shape: the last strip reaches back over
// columns that it does not count, and the last rows are filled with the origin, which adds nothing.
func (p *pass) sumBand(t tile, strip, band int) error {
	first := min(strip*p.width, len(p.origin)-p.width)
	overlap := strip*p.width - first
	origin := p.origin[first:][:p.width]
	err := cmp.Or(
		fill(t.origin, func(values []float64) error {
			copy(values, origin)
			return nil
		}),
		fill(t.weight, func(values []float64) error {
			copy(values, p.weight[first:])
			clear(values[:overlap])
			return nil
		}))
	top := band * p.bandRows
	for end := min(top+p.bandRows, len(p.rows)); top < end && err == nil; top += p.height {
		rows := p.rows[top:min(top+p.height, end)]
		from := func(source dataset.Source) func([]float64) error {
			return func(values []float64) error {
				for i := len(rows); i < p.height; i++ {
					copy(values[i*p.width:], origin)
				}
				return readRows(source, values, rows, first, p.width)
			}
		}
		if err := cmp.Or(fill(t.truth, from(p.truth)), fill(t.pred, from(p.pred))); err != nil {
			return err
		}
		err = call(p.sums, func(output int, values []float64) {
			if output == runSquared {
				copy(p.byStrip[strip][top:], values[:len(rows)])
			} else {
				p.byBand[band].merge(output, first+overlap, values[overlap:])
			}
		}, t.truth, t.pred, t.origin, t.weight)
	}
	return err
}
