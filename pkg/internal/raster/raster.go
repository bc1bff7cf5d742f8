// Package raster paints banded triangles, discs and thin lines into an image, nearest in front.
//
// Each pixel is the mean of 2 x 2 samples, and a sample belongs wholly to one triangle, so neighbours leave no seam.
package raster

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
	"sort"
)

// Vertex is a place in pixels from the top left corner. A larger Z is nearer.
type Vertex struct{ X, Y, Z float64 }

// Bands colours numbers.
type Bands struct {
	// Levels ascend. A value at or above exactly k of them takes Colors[k].
	Levels []float64
	Colors []color.NRGBA
	// Missing is the colour of NaN and infinities.
	Missing color.NRGBA
}

// Index returns how many levels are at or below v.
func (b *Bands) Index(v float64) int {
	return sort.Search(len(b.Levels), func(i int) bool { return b.Levels[i] > v })
}

// Color returns the colour of v.
func (b *Bands) Color(v float64) color.NRGBA {
	if math.IsNaN(v - v) {
		return b.Missing
	}
	return b.Colors[b.Index(v)]
}

// Canvas holds the samples of an image.
type Canvas struct {
	width, height int      // in samples
	samples       []uint32 // with inverted bits, so that zero is white
	depth         []float32
}

// New returns a white canvas. Without depth, what is painted later is in front.
func New(width, height int, depth bool) *Canvas {
	c := &Canvas{width: 2 * width, height: 2 * height, samples: make([]uint32, 4*width*height)}
	if depth {
		c.depth = make([]float32, len(c.samples))
		for i := range c.depth {
			c.depth[i] = -math.MaxFloat32
		}
	}
	return c
}

func pack(c color.NRGBA, light float64) uint32 {
	return ^(uint32(float64(c.R)*light) | uint32(float64(c.G)*light)<<8 | uint32(float64(c.B)*light)<<16 | 255<<24)
}

// first returns the first sample at or after a coordinate, between 0 and limit.
func first(pixels float64, limit int) int {
	sample := 2*pixels - 0.5
	switch {
	case sample >= float64(limit):
		return limit
	case sample > 0:
		return int(math.Ceil(sample))
	}
	return 0
}

func centre(sample int) float64 { return (float64(sample) + 0.5) / 2 }

// crossing returns where the edge from a down to b passes y. Both triangles of an edge get the same number.
func crossing(a, b Vertex, y float64) float64 { return a.X + (y-a.Y)*(b.X-a.X)/(b.Y-a.Y) }

// Triangle paints the bands of the linear function that has values v at the corners, dimmed by light in (0, 1].
func (c *Canvas) Triangle(p [3]Vertex, v [3]float64, bands *Bands, light float64) {
	top, middle, bottom := p[0], p[1], p[2]
	if middle.Y < top.Y {
		top, middle = middle, top
	}
	if bottom.Y < middle.Y {
		middle, bottom = bottom, middle
	}
	if middle.Y < top.Y {
		top, middle = middle, top
	}
	row, end := first(top.Y, c.height), first(bottom.Y, c.height)
	x1, y1, x2, y2 := p[1].X-p[0].X, p[1].Y-p[0].Y, p[2].X-p[0].X, p[2].Y-p[0].Y
	area := x1*y2 - x2*y1
	if row == end || area == 0 {
		return
	}
	gradient := func(a, b, c float64) (dx, dy float64) {
		return ((b-a)*y2 - (c-a)*y1) / area, ((c-a)*x1 - (b-a)*x2) / area
	}
	vx, vy := gradient(v[0], v[1], v[2])
	zx, zy := gradient(p[0].Z, p[1].Z, p[2].Z)
	for ; row < end; row++ {
		y := centre(row)
		a, b := top, middle
		if y >= middle.Y {
			a, b = middle, bottom
		}
		from, to := first(crossing(top, bottom, y), c.width), first(crossing(a, b, y), c.width)
		from, to = min(from, to), max(from, to)
		// Paint a band at a time.
		for from < to {
			dx, dy := centre(from)-p[0].X, y-p[0].Y
			shade, count := bands.run(v[0]+vx*dx+vy*dy, vx/2, to-from)
			c.span(row*c.width+from, count, pack(shade, light), p[0].Z+zx*dx+zy*dy, zx/2)
			from += count
		}
	}
}

// run returns the colour of v and for how many steps, at most limit, it holds.
func (b *Bands) run(v, step float64, limit int) (color.NRGBA, int) {
	if math.IsNaN(v - v) {
		return b.Missing, limit
	}
	k, steps := b.Index(v), float64(limit)
	if step > 0 && k < len(b.Levels) {
		steps = math.Ceil((b.Levels[k] - v) / step)
	} else if step < 0 && k > 0 {
		steps = math.Floor((b.Levels[k-1]-v)/step) + 1
	}
	if steps < float64(limit) {
		limit = max(1, int(steps))
	}
	return b.Colors[k], limit
}

func (c *Canvas) span(start, count int, shade uint32, z, dz float64) {
	samples := c.samples[start : start+count]
	if c.depth == nil {
		for i := range samples {
			samples[i] = shade
		}
		return
	}
	depth := c.depth[start : start+count]
	for i := range samples {
		if here := float32(z + dz*float64(i)); here >= depth[i] {
			samples[i], depth[i] = shade, here
		}
	}
}

// Disc paints a filled circle.
func (c *Canvas) Disc(p Vertex, radius float64, shade color.NRGBA) {
	packed := pack(shade, 1)
	for row, end := first(p.Y-radius, c.height), first(p.Y+radius, c.height); row < end; row++ {
		dy := centre(row) - p.Y
		half := math.Sqrt(max(0, radius*radius-dy*dy))
		from, to := first(p.X-half, c.width), first(p.X+half, c.width)
		c.span(row*c.width+from, to-from, packed, p.Z, 0)
	}
}

// Resolve returns the picture of what has been painted.
func (c *Canvas) Resolve() Picture {
	img := image.NewRGBA(image.Rect(0, 0, c.width/2, c.height/2))
	const alternate = 0x00ff00ff // two channels, with room for their sums
	for y := range c.height / 2 {
		upper, lower, out := c.samples[2*y*c.width:][:c.width], c.samples[(2*y+1)*c.width:][:c.width], img.Pix[y*img.Stride:]
		for x := 0; x+1 < len(upper); x += 2 {
			p, q, r, s := upper[x], upper[x+1], lower[x], lower[x+1]
			even := p&alternate + q&alternate + r&alternate + s&alternate
			odd := p>>8&alternate + q>>8&alternate + r>>8&alternate + s>>8&alternate
			binary.LittleEndian.PutUint32(out[2*x:], ^(even>>2&alternate | odd>>2&alternate<<8))
		}
	}
	return Picture{img, c.depth}
}

// Picture is a resolved canvas, on which lines can still be drawn.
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
