package figure

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/internal/raster"
)

// Scale turns numbers into colours. NaN and infinities are grey. Values outside the range, and those <= 0
// on a log scale, get colours of their own, shown as arrowheads on the colour bar.
type Scale struct {
	// Label names the quantity and its unit.
	Label string
	// Min and Max fix the range, by the rules of [Axis]. Ends that follow the data are rounded outwards,
	// and an automatic log scale spans at most eight decades.
	Min, Max float64
	Log      bool
	// Bands is the number of colours, at most 256. By default contours have about twelve, at round levels, and heat maps are smooth.
	Bands int
	// Map defaults to Sequential.
	Map ColorMap
	// Categories, if given, name the values 0, 1, 2 and so on, each with its own colour. Only Label applies with them.
	Categories []string
}

const (
	contourBands = 12
	smoothBands  = 96
	maxBands     = 256
	maxDecades   = 8
)

// Covering returns the scale with its range fixed to hold the values, so that several figures can share it.
func (s Scale) Covering(values ...[]float64) Scale {
	if k, err := s.key(extentOf(values...), smoothBands); err == nil {
		s.Min, s.Max = k.lo, k.hi
	}
	return s
}

// key is a scale with settled levels.
type key struct {
	ruler
	raster.Bands
	// under, over and gaps say which kinds of value the data hold beside those in range.
	under, over, gaps bool
	categories        []string
}

func (s Scale) key(data extent, defaultBands int) (*key, error) {
	if s.Bands < 0 || s.Bands > maxBands || s.Map < Sequential || s.Map > Cyclic {
		return nil, fmt.Errorf("scale %q needs 0 to %d bands and a known colour map", s.Label, maxBands)
	}
	if len(s.Categories) > 0 {
		return s.categoryKey(data)
	}
	levels, err := s.levels(data, defaultBands)
	if err != nil {
		return nil, fmt.Errorf("scale %q: %w", s.Label, err)
	}
	n := len(levels) - 1
	k := &key{
		ruler: ruler{label: s.Label, lo: levels[0], hi: levels[n], log: s.Log},
		Bands: raster.Bands{Levels: levels, Colors: make([]color.NRGBA, n+2), Missing: missing},
		gaps:  data.gaps,
	}
	if n <= 2*contourBands {
		k.fixed = labelled(levels)
	}
	for i := range n {
		k.Colors[i+1] = s.Map.band(i, n)
	}
	// The ends belong to the range, and so does what misses them by rounding.
	levels[0] -= 1e-6 * (levels[1] - levels[0])
	levels[n] += 1e-6 * (levels[n] - levels[n-1])
	k.under, k.over = data.lo < levels[0], data.hi > levels[n]
	k.Colors[0], k.Colors[n+1] = s.Map.beyond()
	if !k.under {
		k.Colors[0] = k.Colors[1]
	}
	if !k.over {
		k.Colors[n+1] = k.Colors[n]
	}
	return k, nil
}

func (s Scale) categoryKey(data extent) (*key, error) {
	n := len(s.Categories)
	if data.lo < 0 || data.hi > float64(n-1) {
		return nil, fmt.Errorf("scale %q has categories 0 to %d, but the values run from %g to %g", s.Label, n-1, data.lo, data.hi)
	}
	k := &key{ruler: categories(s.Label, s.Categories), gaps: data.gaps, categories: s.Categories}
	k.Missing = missing
	for i := range n + 1 {
		k.Levels = append(k.Levels, float64(i)-0.5)
		k.Colors = append(k.Colors, seriesColor(max(0, i-1)))
	}
	k.Colors = append(k.Colors, k.Colors[n])
	return k, nil
}

// levels returns the borders of the bands.
func (s Scale) levels(data extent, defaultBands int) ([]float64, error) {
	centred := s.Map == Diverging && !s.Log && s.Min == 0 && s.Max == 0
	if centred && data.lo <= data.hi {
		data.hi = max(data.hi, -data.lo)
		data.lo = -data.hi
	} else if data.lo == 0 && data.hi == 0 && !s.Log {
		data.hi = 1 // An error that is zero everywhere lies at the bottom of its scale.
	}
	lo, hi, freeLo, freeHi, err := limits(s.Min, s.Max, s.Log, data)
	if err != nil {
		return nil, err
	}
	if s.Log && freeLo {
		lo = max(lo, hi/math.Pow10(maxDecades))
	}
	if s.Bands == 0 && defaultBands == contourBands {
		for _, levels := range roundLevels(lo, hi, s.Log) {
			n := len(levels) - 1
			meets := func(level, end, band float64) bool { return math.Abs(level-end) <= 1e-6*band }
			if n >= 4 && n <= contourBands+2 &&
				(freeLo || meets(levels[0], lo, levels[1]-levels[0])) && (freeHi || meets(levels[n], hi, levels[n]-levels[n-1])) {
				return levels, nil
			}
		}
	}
	n := defaultBands
	if s.Bands > 0 {
		n = s.Bands
	}
	r, levels := ruler{lo: lo, hi: hi, log: s.Log}, make([]float64, n+1)
	for i := range levels {
		if levels[i] = r.value(float64(i) / float64(n)); !s.Log && math.Abs(levels[i]) < 1e-9*(hi-lo) {
			levels[i] = 0
		}
	}
	levels[0], levels[n] = lo, hi
	return levels, nil
}

// roundLevels returns sequences of round numbers that just cover lo to hi, the finest first.
func roundLevels(lo, hi float64, log bool) [][]float64 {
	var choices [][]float64
	if !log {
		for step := (hi - lo) / (contourBands + 2); len(choices) < 4; step *= 1.01 {
			step = roundStep(step, 1, 2, 2.5, 5)
			choices = append(choices, multiples(step*math.Floor(lo/step+1e-7), step*math.Ceil(hi/step-1e-7), step))
		}
		return choices
	}
	for _, mantissas := range [][]float64{{1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8}, {1, 1.5, 2, 3, 5, 7}, {1, 2, 5}, {1, 3}, {1}} {
		levels := decades(lo/10, hi*10, 1, mantissas...)
		first := slices.IndexFunc(levels, func(v float64) bool { return v > lo*(1+1e-9) })
		last := slices.IndexFunc(levels, func(v float64) bool { return v >= hi*(1-1e-9) })
		if first > 0 && last >= first {
			choices = append(choices, levels[first-1:last+1])
		}
	}
	return choices
}
