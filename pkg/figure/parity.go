package figure

import (
	"fmt"
	"image/color"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/internal/sheet"
)

// Parity draws predictions against the truth, with the diagonal on which they agree. Beyond 3000 values it
// colours their density, in constant memory. A note says how many pairs had no place on the axes.
type Parity struct {
	Title             string
	Truth, Prediction []float64
	// Axis applies to both directions. Its label follows the words "True" and "Predicted".
	Axis Axis
	// Note is written in the upper left corner, for example a score.
	Note string
	Size Size
}

const (
	maxParityPoints = 3000
	parityBins      = 150
)

func (p Parity) prepare() (*drawing, error) {
	if len(p.Truth) != len(p.Prediction) {
		return nil, fmt.Errorf("the truth has %d values and the prediction %d", len(p.Truth), len(p.Prediction))
	}
	axis, err := p.Axis.ruler(extentOf(p.Truth, p.Prediction), chartMargin)
	if err != nil {
		return nil, err
	}
	unplaced := frame{title: p.Title, x: axis, y: axis, aspect: 1}
	unplaced.x.label, unplaced.y.label = strings.TrimSpace("True "+axis.label), strings.TrimSpace("Predicted "+axis.label)

	counts, left := make([][]float64, parityBins), 0
	for i := range counts {
		counts[i] = make([]float64, parityBins)
	}
	for i, truth := range p.Truth {
		column, okX := axis.bin(truth, parityBins)
		if row, okY := axis.bin(p.Prediction[i], parityBins); okX && okY {
			counts[row][column]++
		} else {
			left++
		}
	}
	note := p.Note
	if left > 0 {
		note = strings.TrimSpace(fmt.Sprintf("%s\n%d of %d not shown", note, left, len(p.Truth)))
	}
	var k *key
	if len(p.Truth) > maxParityPoints {
		if k, err = (Scale{Label: "Count", Log: true, Min: 1}).key(extent{lo: 1, hi: max(10, extentOf(counts...).hi), leastPositive: 1}, smoothBands); err != nil {
			return nil, err
		}
	}
	height := func(width float64) float64 { return unplaced.height(width - k.barRoom()) }
	return &drawing{p.Size, 250 + k.barRoom(), height, func(s *sheet.Sheet, r sheet.Rect) {
		f := unplaced.fit(r.Inset(0, 0, k.barRoom(), 0))
		if k == nil {
			f.paintGrid(s, true)
			paintTraces(s, f.box, f.traces([]Series{{X: p.Truth, Y: p.Prediction, Style: Points, Color: translucent(seriesColor(0), 0.8)}}))
		} else {
			paintCells(s, f.box, counts, func(count float64) color.NRGBA {
				if count == 0 {
					return white
				}
				return k.Color(count)
			})
		}
		s.Stroke(sheet.Pen{Color: grey, Width: 0.5, Dashes: markPen.Dashes}, []sheet.Point{f.box.At(0, 0), f.box.At(1, 1)})
		s.Text(note, offset(f.box.At(0, 1), 1.5*gap, -1.5*gap), sheet.Style{Size: smallSize, Color: black, AlignY: 1, MaxWidth: f.box.Width() - 3*gap})
		f.paint(s)
		k.paintBar(s, f.box)
	}}, nil
}
