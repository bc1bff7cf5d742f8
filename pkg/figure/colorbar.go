package figure

import (
	"math"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/internal/sheet"
)

const (
	barGap      = 10
	barWidth    = 9
	barArrow    = 8
	barShortest = 75
	barLongest  = 230
	noValue     = "NaN"
)

// barTicks returns the ticks of a bar of a length. Zero and powers of ten are the last to lose their labels.
func (k *key) barTicks(length float64) []tick {
	if k.fixed == nil || k.categories != nil {
		return k.ticks(length, false)
	}
	n := len(k.fixed) - 1
	stride := 1 + int(float64(n)*(smallSize+3)/max(1, length))
	round := func(t tick) bool {
		return t.value == 0 || k.log && math.Abs(math.Remainder(math.Log10(t.value), 1)) < 1e-9
	}
	anchor := max(0, slices.IndexFunc(k.fixed, round))
	if decade := 1 + slices.IndexFunc(k.fixed[anchor+1:], round); k.log && decade > 0 {
		for decade%stride != 0 && stride%decade != 0 {
			stride++
		}
	} else if anchor == 0 && n%stride != 0 && n%(stride+1) == 0 {
		stride++
	}
	ticks := slices.Clone(k.fixed)
	for i := range ticks {
		if (i-anchor)%stride != 0 {
			ticks[i].label = ""
		}
	}
	return ticks
}

// barRoom returns the width of the colour bar with its labels. A nil key has no bar.
func (k *key) barRoom() float64 {
	if k == nil {
		return 0
	}
	return barGap + barWidth + k.barTickRoom() + labelRoom(k.label)
}

func (k *key) barTickRoom() float64 {
	return tickLength + 2 + max(14, tickWidth(k.barTicks(barShortest)), tickWidth(k.barTicks(2*barLongest)))
}

// paintBar draws the colour bar to the right of a box.
func (k *key) paintBar(s *sheet.Sheet, beside sheet.Rect) {
	if k == nil {
		return
	}
	length := min(beside.Height(), barLongest)
	if k.categories != nil {
		length = min(length, 22*float64(len(k.categories)+1))
	}
	whole := around(offset(beside.At(1, 0.5), barGap+barWidth/2.0, 0), barWidth/2.0, length/2)
	bar, text := whole, sheet.Style{Size: smallSize, Color: black, AlignY: 0.5}
	if k.gaps {
		patch := around(offset(bar.At(0.5, 0), 0, 3), barWidth/2.0, 3)
		s.Fill(missing, patch.Corners())
		s.Stroke(axisPen, patch.Corners())
		s.Text(noValue, offset(patch.At(1, 0.5), tickLength+2, 0), text)
		bar.Bottom += 13
	}
	outline := bar.Corners()
	if k.over {
		tip := bar.At(0.5, 1)
		bar.Top -= barArrow
		s.Fill(k.Colors[len(k.Colors)-1], []sheet.Point{bar.At(0, 1), bar.At(1, 1), tip})
		outline = slices.Insert(bar.Corners(), 3, tip)
	}
	if k.under {
		tip := bar.At(0.5, 0)
		bar.Bottom += barArrow
		s.Fill(k.Colors[0], []sheet.Point{bar.At(0, 0), bar.At(1, 0), tip})
		outline = slices.Concat([]sheet.Point{bar.At(0, 0), tip, bar.At(1, 0)}, outline[2:len(outline)-1], []sheet.Point{bar.At(0, 0)})
	}
	// Each band runs on under the next, which leaves no seam.
	for i, level := range k.Levels[:len(k.Levels)-1] {
		band := bar
		band.Bottom = bar.At(0, k.fraction(level)).Y
		band.Top = min(bar.Top, bar.At(0, k.fraction(k.Levels[i+1])).Y+1)
		s.Fill(k.Colors[i+1], band.Corners())
	}
	lines := [][]sheet.Point{outline}
	for _, t := range k.barTicks(bar.Height()) {
		p, reach := bar.At(1, k.fraction(t.value)), tickLength/2.0
		if t.label != "" {
			reach = tickLength
			s.Text(t.label, offset(p, tickLength+2, 0), text)
		}
		lines = append(lines, []sheet.Point{p, offset(p, reach, 0)})
	}
	s.Stroke(axisPen, lines...)
	s.Text(k.label, offset(whole.At(1, 0.5), k.barTickRoom()+gap+1, 0),
		sheet.Style{Size: labelSize, Color: black, AlignX: 0.5, AlignY: 1, Upwards: true, MaxWidth: beside.Height() + 4*gap})
}
