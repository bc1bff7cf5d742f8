package metric

import (
	"errors"

	"github.com/gomlx/gomlx/core/tensors"
	"gonum.org/v1/gonum/floats"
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
	truth, pred Source
	rows        []int
	// origin and weight have a value per column; see tileSums.
	origin, weight []float64

	byBand  []columnSums
	byStrip [][]float64
}

// sum returns the sums of tileSums over the whole table: per column, and per run.
func (p *pass) sum(progress func(done, total int)) (columnSums, []float64, error) {
	p.tiling = newTiling(len(p.rows), len(p.origin), p.tileValues)
	for range p.bands {
		p.byBand = append(p.byBand, newColumnSums(len(p.origin)))
	}
	for range p.strips {
		p.byStrip = append(p.byStrip, make([]float64, len(p.rows)))
	}
	if err := spread(p.strips*p.bands, progress, p.newWorker); err != nil {
		return columnSums{}, nil, err
	}
	for _, band := range p.byBand[1:] {
		for output, values := range band {
			p.byBand[0].merge(output, 0, values)
		}
	}
	for _, strip := range p.byStrip[1:] {
		floats.Add(p.byStrip[0], strip)
	}
	return p.byBand[0], p.byStrip[0], nil
}

// tile holds one core's inputs to tileSums.
type tile struct{ truth, pred, origin, weight *tensors.Tensor }

func (p *pass) newWorker() (func(task int) error, error) {
	var t tile
	var errs [4]error
	t.truth, errs[0] = p.input(p.height, p.width)
	t.pred, errs[1] = p.input(p.height, p.width)
	t.origin, errs[2] = p.input(1, p.width)
	t.weight, errs[3] = p.input(1, p.width)
	return func(task int) error { return p.sumBand(t, task%p.strips, task/p.strips) }, errors.Join(errs[:]...)
}

func (p *pass) sumBand(t tile, strip, band int) error {
	first := strip * p.width
	cols := min(p.width, len(p.origin)-first)
	origin := p.origin[first:][:cols]
	if err := errors.Join(fill(t.origin, padded(origin)), fill(t.weight, padded(p.weight[first:][:cols]))); err != nil {
		return err
	}
	top := band * bandTiles * p.height
	for end := min(top+bandTiles*p.height, len(p.rows)); top < end; top += p.height {
		rows := p.rows[top:min(top+p.height, end)]
		if err := fill(t.truth, p.reader(p.truth, rows, first, origin)); err != nil {
			return err
		}
		if err := fill(t.pred, p.reader(p.pred, rows, first, origin)); err != nil {
			return err
		}
		err := call(p.sums, func(output int, values []float64) {
			if output == runSquared {
				copy(p.byStrip[strip][top:], values[:len(rows)])
			} else {
				p.byBand[band].merge(output, first, values[:cols])
			}
		}, t.truth, t.pred, t.origin, t.weight)
		if err != nil {
			return err
		}
	}
	return nil
}

// reader fills a tile from source. Past the table's edges it puts zeros to the right and the origin
// below, which add nothing to any sum.
func (p *pass) reader(source Source, rows []int, first int, origin []float64) func([]float64) error {
	return func(values []float64) error {
		for i := range p.height {
			line := values[i*p.width:][:p.width]
			clear(line[len(origin):])
			if i >= len(rows) {
				copy(line, origin)
			} else if err := readRow(source, line[:len(origin)], rows[i], first); err != nil {
				return err
			}
		}
		return nil
	}
}

func padded(values []float64) func([]float64) error {
	return func(dst []float64) error {
		clear(dst[copy(dst, values):])
		return nil
	}
}
