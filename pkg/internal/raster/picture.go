package raster

import (
	"image"
	"math"
)

// Picture is what has been painted, on which lines can still be drawn.
type Picture struct {
	*image.RGBA
	depth []float32
}

// Line darkens a smooth line, weight pixels of black wide (at most 1), where no surface hides it.
func (p Picture) Line(a, b Vertex, weight float64) {
	steep := math.Abs(b.Y-a.Y) > math.Abs(b.X-a.X)
	along, across := p.Rect.Dx(), p.Rect.Dy()
	if steep {
		a.X, a.Y, b.X, b.Y, along, across = a.Y, a.X, b.Y, b.X, across, along
	}
	if a.X > b.X {
		a, b = b, a
	}
	slope, dz := (b.Y-a.Y)/(b.X-a.X), (b.Z-a.Z)/(b.X-a.X)
	weight = min(1, weight*math.Hypot(1, slope))
	for i := int(math.Ceil(min(float64(along), max(0, a.X-0.5)))); i < along && float64(i)+0.5 < b.X; i++ {
		t := float64(i) + 0.5 - a.X
		middle := a.Y + slope*t - 0.5
		if !(middle > -1 && middle < float64(across)) {
			continue
		}
		below := math.Floor(middle)
		for side, cover := range [2]float64{1 - (middle - below), middle - below} {
			x, y := i, int(below)+side
			if y < 0 || y >= across {
				continue
			}
			if steep {
				x, y = y, x
			}
			p.darken(x, y, a.Z+dz*t, weight*cover)
		}
	}
}

func (p Picture) darken(x, y int, z, amount float64) {
	const bias = 3 // pixels by which a line may lie behind its own surface
	if p.depth != nil && z+bias < float64(p.depth[4*y*p.Rect.Dx()+2*x]) {
		return
	}
	// Sixteen strengths are enough to look smooth, and they keep the number of colours low.
	keep := uint32(16.5 - 16*amount)
	pixel := p.Pix[y*p.Stride+4*x:][:3]
	for i, channel := range pixel {
		pixel[i] = uint8(uint32(channel) * keep / 16)
	}
}
