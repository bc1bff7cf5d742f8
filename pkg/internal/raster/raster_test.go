package raster

import (
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
)

var (
	black  = color.NRGBA{A: 255}
	red    = color.NRGBA{R: 255, A: 255}
	halves = &Bands{Levels: []float64{0.5}, Colors: []color.NRGBA{black, red}}
)

func Example() {
	p := Paint(10, 10, false, func(c *Canvas) {
		c.Triangle([3]Vertex{{0, 0, 0}, {10, 0, 0}, {0, 10, 0}}, [3]float64{0, 1, 0}, halves, 1)
	})
	fmt.Println(p.At(1, 1), p.At(7, 0), p.At(9, 9))
	// Output: {0 0 0 255} {255 0 0 255} {255 255 255 255}
}

func TestFansLeaveNoSeamAndSplitAtTheLevel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	corners := []Vertex{{-3, -3, 0}, {43, -3, 0}, {43, 43, 0}, {-3, 43, 0}}
	for trial := range 200 {
		// Quarter pixels put edges exactly through samples.
		hub := Vertex{X: float64(random.IntN(160)) / 4, Y: float64(random.IntN(160)) / 4}
		p := Paint(40, 40, trial%2 == 0, func(c *Canvas) {
			for i, a := range corners {
				b := corners[(i+1)%4]
				c.Triangle([3]Vertex{hub, a, b}, [3]float64{hub.X / 40, a.X / 40, b.X / 40}, halves, 1)
			}
		})
		for i := range 1600 {
			if x, y := i%40, i/40; p.RGBAAt(x, y) != color.RGBA(halves.Colors[x/20]) {
				t.Fatalf("hub %v: pixel %d, %d is %v", hub, x, y, p.RGBAAt(x, y))
			}
		}
	}
}

func TestTheNearestWins(t *testing.T) {
	p := Paint(40, 40, true, func(c *Canvas) {
		c.Disc(Vertex{20, 20, 10}, 10, red)
		c.Disc(Vertex{20, 20, 0}, 100, color.NRGBA{G: 255, A: 255})
	})
	p.Line(Vertex{0, 20.5, 0}, Vertex{40, 20.5, 0}, 1)
	area := 0.0
	for i := 0; i < len(p.Pix); i += 4 {
		area += float64(p.Pix[i]) / 255
	}
	if math.Abs(area-100*math.Pi) > 3 || p.RGBAAt(3, 20) != color.RGBA(black) {
		t.Errorf("the near disc has area %g, and the line beside it the colour %v", area, p.RGBAAt(3, 20))
	}
}

func TestStripsDoNotShow(t *testing.T) {
	paintOn := func(cores int) Picture {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		return Paint(50, 333, true, func(c *Canvas) {
			random := rand.New(rand.NewPCG(1, 2))
			vertex := func() Vertex { return Vertex{50 * random.Float64(), 333 * random.Float64(), random.Float64()} }
			for range 60 {
				p, v := [3]Vertex{vertex(), vertex(), vertex()}, [3]float64{random.Float64(), random.Float64(), 0.5}
				if !c.Misses(p[0].Y, p[1].Y, p[2].Y) {
					c.Triangle(p, v, halves, 1)
				}
				c.Disc(vertex(), 4, red)
			}
		})
	}
	if one, five := paintOn(1), paintOn(5); !slices.Equal(one.Pix, five.Pix) || !slices.Equal(one.depth, five.depth) {
		t.Error("five cores paint another picture than one")
	}
}
