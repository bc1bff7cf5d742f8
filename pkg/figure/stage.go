package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/ersatz-lab/ersatz/pkg/internal/raster"
	"github.com/ersatz-lab/ersatz/pkg/internal/shape"
	"github.com/ersatz-lab/ersatz/pkg/internal/sheet"
)

// SVG and PDF hold a flat contour as outlines up to these sizes, and as an image beyond them.
const (
	maxVectorTriangles = 40_000
	maxVectorPoints    = 40_000
)

var bareBands = &raster.Bands{Colors: []color.NRGBA{{222, 226, 232, 255}}}

// stage paints the inside of one panel of a contour.
type stage struct {
	sheet  *sheet.Sheet
	frame  *frame
	camera *camera
	flat   bool
	*panel
}

func (st stage) place(p [3]float64) sheet.Point {
	p = st.camera.project(p)
	return st.frame.at(p[0], p[1])
}

func (st stage) bands() *raster.Bands {
	if st.key == nil {
		return bareBands
	}
	return &st.key.Bands
}

func (st stage) paint() {
	if ink := st.lineInk(); !st.paintOutlines(ink) {
		st.paintImage(ink)
	}
	if st.flat {
		st.sheet.Stroke(sheet.Pen{Color: black, Width: 0.45}, st.chained(st.scene.outline)...)
	}
	traces := make([]trace, len(st.overlays))
	for i, overlay := range st.overlays {
		traces[i] = overlay.trace(st.place)
		traces[i].halo = true
	}
	paintTraces(st.sheet, st.frame.box, traces)
}

func (st stage) chained(edges [][2]int32) [][]sheet.Point {
	var lines [][]sheet.Point
	for _, chain := range shape.Chain(edges) {
		line := make([]sheet.Point, len(chain))
		for i, point := range chain {
			line[i] = st.place(st.scene.Points[point])
		}
		lines = append(lines, line)
	}
	return lines
}

// lineInk returns the width of black, in points, that mesh lines amount to: less as they get denser, and 0 for none.
func (st stage) lineInk() float64 {
	sc, length, area := st.scene, 0.0, 0.0
	if len(sc.edges) == 0 || sc.lines == HideLines {
		return 0
	}
	at := make([]sheet.Point, len(sc.Points))
	for i, p := range sc.Points {
		at[i] = st.place(p)
	}
	for _, e := range sc.edges {
		length += math.Hypot(at[e[0]].X-at[e[1]].X, at[e[0]].Y-at[e[1]].Y)
	}
	for _, t := range sc.Triangles {
		a, b, c := at[t[0]], at[t[1]], at[t[2]]
		area += math.Abs((b.X-a.X)*(c.Y-a.Y)-(b.Y-a.Y)*(c.X-a.X)) / 2
	}
	// The side of the squares that have as much line in an area.
	spacing := 2 * area / length
	if sc.lines == AutoLines && !(spacing >= 2) {
		return 0
	}
	return max(0.08, min(0.2, 0.045*spacing))
}

// paintOutlines draws a flat contour as vectors if the format has them and they are few enough.
func (st stage) paintOutlines(ink float64) bool {
	sc, bands := st.scene, st.bands()
	if !st.sheet.Vector || !st.flat || len(sc.Triangles) == 0 || len(sc.Triangles) > maxVectorTriangles ||
		len(sc.Triangles)*len(bands.Levels) > 2*contourBands*maxVectorTriangles {
		return false
	}
	position := func(i int32) (x, y float64) {
		p := st.place(sc.Points[i])
		return p.X, p.Y
	}
	points := 0
	region := func(values func(int) [3]float64, level float64) (polygons [][]sheet.Point) {
		for _, outline := range sc.Region(position, values, level) {
			polygon := make([]sheet.Point, len(outline))
			for i, p := range outline {
				polygon[i] = sheet.Point{X: p[0], Y: p[1]}
			}
			polygons, points = append(polygons, polygon), points+len(polygon)
		}
		return polygons
	}
	values := func(t int) [3]float64 { return st.field.corners(sc, t) }
	layers := [][][]sheet.Point{region(values, math.Inf(-1))}
	for _, level := range bands.Levels {
		if layers = append(layers, region(values, level)); points > maxVectorPoints {
			return false
		}
	}
	if st.key != nil && st.key.gaps {
		st.sheet.Fill(missing, region(func(int) [3]float64 { return [3]float64{} }, 0)...)
	}
	for i, layer := range layers {
		st.sheet.Fill(bands.Colors[i], layer...)
	}
	if ink > 0 {
		const width = 0.3
		st.sheet.Stroke(sheet.Pen{Color: color.NRGBA{A: uint8(255 * ink / width)}, Width: width}, st.chained(sc.edges)...)
	}
	return true
}

func (st stage) paintImage(ink float64) {
	sc, f, resolution := st.scene, st.frame, st.sheet.Resolution
	box, width, height := st.sheet.Pixels(f.box)
	scale := resolution * f.box.Width() / (f.x.hi - f.x.lo)
	left, top, middle := (f.box.Left-box.Left)*resolution, (box.Top-f.box.Top)*resolution, st.camera.project(sc.bounds.centre())[2]
	vertices := make([]raster.Vertex, len(sc.Points))
	for i := range vertices {
		p := st.camera.see(&sc.Points[i])
		vertices[i] = raster.Vertex{X: left + (p.X-f.x.lo)*scale, Y: top + (f.y.hi-p.Y)*scale, Z: (p.Z - middle) * scale}
	}

	// The dots of a point cloud are about as wide as their spacing.
	dotRadius := max(0.6, min(3*resolution, 0.45*math.Sqrt(float64(width*height)/float64(len(vertices)))))
	picture := raster.Paint(width, height, !st.flat, func(canvas *raster.Canvas) { st.paintMesh(canvas, vertices, dotRadius) })
	if ink > 0 {
		for _, e := range sc.edges {
			picture.Line(vertices[e[0]], vertices[e[1]], ink*resolution)
		}
	}
	st.sheet.Image(box, picture.RGBA)
}

func (st stage) paintMesh(canvas *raster.Canvas, vertices []raster.Vertex, dotRadius float64) {
	sc, bands, resolution := st.scene, st.bands(), st.sheet.Resolution
	for i, t := range sc.Triangles {
		if canvas.Misses(vertices[t[0]].Y, vertices[t[1]].Y, vertices[t[2]].Y) {
			continue
		}
		corners, light := [3]raster.Vertex{vertices[t[0]], vertices[t[1]], vertices[t[2]]}, 1.0
		if !st.flat {
			light = lighting(corners)
		}
		canvas.Triangle(corners, st.field.corners(sc, i), bands, light)
	}
	if st.key == nil {
		bands = &raster.Bands{Colors: []color.NRGBA{grey}}
	}
	for i, segment := range sc.Segments {
		a, b := vertices[segment[0]], vertices[segment[1]]
		from, to := st.field.at(sc, i, segment[0]), st.field.at(sc, i, segment[1])
		steps := math.Ceil(min(1e5, math.Hypot(b.X-a.X, b.Y-a.Y))) + 1
		for step := 0.0; step <= steps; step++ {
			t := step / steps
			canvas.Disc(raster.Vertex{X: a.X + t*(b.X-a.X), Y: a.Y + t*(b.Y-a.Y), Z: a.Z + t*(b.Z-a.Z)}, 1.6*resolution, bands.Color(from+t*(to-from)))
		}
	}
	if sc.mesh.NumCells() == 0 {
		for i, v := range vertices {
			canvas.Disc(v, dotRadius, bands.Color(st.field.at(sc, i, int32(i))))
		}
	}
}

// lamp shines from above the viewer's left shoulder. Pixels count downwards.
var lamp = r3.Unit(r3.Vec{X: -0.35, Y: -0.65, Z: 0.7})

// lighting returns how bright a triangle is, from either side. The range is narrow, so that colours can still be read.
func lighting(p [3]raster.Vertex) float64 {
	normal := r3.Cross(r3.Sub(r3.Vec(p[1]), r3.Vec(p[0])), r3.Sub(r3.Vec(p[2]), r3.Vec(p[0])))
	cosine := r3.Dot(normal, lamp) / math.Copysign(r3.Norm(normal), normal.Z)
	if !(cosine > 0) {
		cosine = 0
	}
	return min(1, math.Round(64*(0.62+0.42*cosine))/64)
}
