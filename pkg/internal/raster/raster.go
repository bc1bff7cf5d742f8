// Package raster paints banded triangles, discs and thin lines into an image, nearest in front.
//
// Each pixel is the mean of 2 x 2 samples, and a sample belongs wholly to one triangle, so neighbours leave no seam.
package raster

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
	"runtime"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
)

// Vertex is a place in pixels from the top left corner. A larger Z is nearer.
type Vertex struct{ X, Y, Z float64 }

// Canvas holds the samples of a strip of an image.
type Canvas struct {
	width, top, bottom int      // in samples
	samples            []uint32 // with inverted bits, so that zero is white
	depth              []float32
}

// Paint returns the picture that paint makes on white. It calls paint for a strip on each core, and
// the strips do not show. Without depth, what is painted later is in front.
func Paint(width, height int, depth bool, paint func(*Canvas)) Picture {
	const lowestStrip = 64
	p := Picture{RGBA: image.NewRGBA(image.Rect(0, 0, width, height))}
	if depth {
		p.depth = slices.Repeat([]float32{-math.MaxFloat32}, 4*width*height)
	}
	_ = parallel.Blocks(height, max(lowestStrip, arith.CeilDiv(height, runtime.GOMAXPROCS(0))), func(top, bottom int) error {
		c := &Canvas{width: 2 * width, top: 2 * top, bottom: 2 * bottom, samples: make([]uint32, 4*width*(bottom-top))}
		if depth {
			c.depth = p.depth[4*width*top:]
		}
		paint(c)
		c.resolve(p.Pix[top*p.Stride:])
		return nil
	})
	return p
}

// Misses reports whether a triangle with corners at these heights lies wholly outside the strip.
func (c *Canvas) Misses(y0, y1, y2 float64) bool {
	top, bottom := float64(c.top)/2, float64(c.bottom)/2
	return y0 < top && y1 < top && y2 < top || y0 > bottom && y1 > bottom && y2 > bottom
}

// rows returns the strip's rows of samples between two heights.
func (c *Canvas) rows(from, to float64) (row, end int) {
	return max(c.top, first(from, c.bottom)), first(to, c.bottom)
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
	row, end := c.rows(top.Y, bottom.Y)
	x1, y1, x2, y2 := p[1].X-p[0].X, p[1].Y-p[0].Y, p[2].X-p[0].X, p[2].Y-p[0].Y
	area := x1*y2 - x2*y1
	if row >= end || area == 0 {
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
			c.span((row-c.top)*c.width+from, count, pack(shade, light), p[0].Z+zx*dx+zy*dy, zx/2)
			from += count
		}
	}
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
	for row, end := c.rows(p.Y-radius, p.Y+radius); row < end; row++ {
		dy := centre(row) - p.Y
		half := math.Sqrt(max(0, radius*radius-dy*dy))
		from, to := first(p.X-half, c.width), first(p.X+half, c.width)
		c.span((row-c.top)*c.width+from, to-from, packed, p.Z, 0)
	}
}

// resolve writes the strip's pixels.
func (c *Canvas) resolve(pixels []byte) {
	const alternate = 0x00ff00ff // two channels, with room for their sums
	for y := range (c.bottom - c.top) / 2 {
		upper, lower, out := c.samples[2*y*c.width:][:c.width], c.samples[(2*y+1)*c.width:][:c.width], pixels[2*y*c.width:]
		for x := 0; x+1 < len(upper); x += 2 {
			p, q, r, s := upper[x], upper[x+1], lower[x], lower[x+1]
			even := p&alternate + q&alternate + r&alternate + s&alternate
			odd := p>>8&alternate + q>>8&alternate + r>>8&alternate + s>>8&alternate
			binary.LittleEndian.PutUint32(out[2*x:], ^(even>>2&alternate | odd>>2&alternate<<8))
		}
	}
}
