package figure

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/ersatz-lab/ersatz/pkg/internal/sheet"
)

// View is the direction from which a three-dimensional figure is seen, without perspective and with z up.
type View struct {
	// Azimuth is the viewer's angle from the x axis towards y, and Elevation the angle above the xy plane, in degrees.
	Azimuth, Elevation float64
}

// Plane cuts a solid mesh. The zero Plane halves the mesh across its thinnest direction.
type Plane struct {
	// Point is on the plane. It defaults to the centre of the mesh's bounding box.
	Point *[3]float64
	// Normal defaults to the axis along which the mesh is thinnest.
	Normal [3]float64
}

var (
	defaultView = View{Azimuth: -60, Elevation: 25}
	unitVectors = [3]r3.Vec{{X: 1}, {Y: 1}, {Z: 1}}
	axisNames   = [3]string{"x", "y", "z"}
)

// camera projects space onto the page.
type camera struct{ right, up, towards r3.Vec }

func (v *View) camera() (camera, error) {
	if v == nil {
		v = &defaultView
	}
	if !finite(v.Azimuth) || !finite(v.Elevation) {
		return camera{}, errors.New("the angles of a view must be finite")
	}
	sinA, cosA := math.Sincos(v.Azimuth * math.Pi / 180)
	sinE, cosE := math.Sincos(v.Elevation * math.Pi / 180)
	right, towards := r3.Vec{X: -sinA, Y: cosA}, r3.Vec{X: cosE * cosA, Y: cosE * sinA, Z: sinE}
	return camera{right, r3.Cross(towards, right), towards}, nil
}

// facing looks squarely at a plane with a unit normal. A coordinate plane has its first axis to the right and its second up.
func facing(normal r3.Vec) camera {
	right := unitVectors[0]
	up := r3.Sub(unitVectors[2], r3.Scale(normal.Z, normal))
	if r3.Norm(up) < 1e-9 {
		up = unitVectors[1]
	} else {
		up = r3.Unit(up)
		if right = r3.Cross(up, normal); right.X < 0 || right.X == 0 && right.Y < 0 {
			right = r3.Scale(-1, right)
		}
	}
	return camera{right, up, r3.Cross(right, up)}
}

func (c *camera) project(p [3]float64) [3]float64 {
	v := c.see(&p)
	return [3]float64{v.X, v.Y, v.Z}
}

// see is project for loops over a mesh: a struct stays in registers, and an array does not.
func (c *camera) see(p *[3]float64) r3.Vec {
	v := r3.Vec{X: p[0], Y: p[1], Z: p[2]}
	return r3.Vec{X: r3.Dot(v, c.right), Y: r3.Dot(v, c.up), Z: r3.Dot(v, c.towards)}
}

// paintTriad shows the directions of x, y and z.
func (c *camera) paintTriad(s *sheet.Sheet, origin sheet.Point) {
	const length = 13
	for i, unit := range unitVectors {
		dx, dy := r3.Dot(unit, c.right), r3.Dot(unit, c.up)
		if shown := math.Hypot(dx, dy); shown > 0.1 {
			s.Stroke(axisPen, []sheet.Point{origin, offset(origin, length*dx, length*dy)})
			reach := length + gap/shown
			s.Text(axisNames[i], offset(origin, reach*dx, reach*dy), sheet.Style{Size: smallSize, Color: black, AlignX: 0.5, AlignY: 0.4})
		}
	}
}
