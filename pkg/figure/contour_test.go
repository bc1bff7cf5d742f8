package figure

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"os/exec"
	"testing"

	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

var formats = []string{"png", "svg", "pdf"}

func encoded(t *testing.T, f Figure, format string) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := Encode(&file, f, format); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// through pipes a file through a program, and skips the test if that is not installed.
func through(t *testing.T, file []byte, program string, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("%s is not installed", program)
	}
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stdin = bytes.NewReader(file)
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v", program, err)
	}
	return out
}

// picture is a rendered figure, and the first box of axes that can be seen in it.
type picture struct {
	image.Image
	box image.Rectangle
}

// render draws SVG and PDF with independent programs.
func render(t *testing.T, f Figure, format string) picture {
	t.Helper()
	file := encoded(t, f, format)
	switch format {
	case "svg":
		file = through(t, file, "rsvg-convert", "--dpi-x=160", "--dpi-y=160")
	case "pdf":
		file = through(t, file, "pdftoppm", "-png", "-r", "160", "-")
	}
	img, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	p := picture{Image: img}
	run := func(x, y, dx, dy int) (n int) {
		for ; image.Pt(x, y).In(img.Bounds()) && p.pixel(x, y).G < 170; x, y = x+dx, y+dy {
			n++
		}
		return n
	}
	// The box starts at the first pixel with long dark lines to its right and below it.
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if width := run(x, y, 1, 0); width > 100 && run(x, y, 0, 1) > 100 {
				height := run(x+width-1, y, 0, 1)
				for run(x+width/2-20, y+height-1, 1, 0) < 40 && height > 1 { // Leave out a tick.
					height--
				}
				p.box = image.Rect(x, y, x+width, y+height)
				return p
			}
		}
	}
	return p
}

func (p picture) pixel(x, y int) color.NRGBA {
	return color.NRGBAModel.Convert(p.At(x, y)).(color.NRGBA)
}

// at returns the colour at fractions of the box.
func (p picture) at(x, y float64) color.NRGBA {
	return p.pixel(p.box.Min.X+int(x*float64(p.box.Dx())), p.box.Min.Y+int((1-y)*float64(p.box.Dy())))
}

func (p picture) expect(t *testing.T, x, y float64, want color.NRGBA) {
	t.Helper()
	if got := p.at(x, y); !alike(got, want) {
		t.Fatalf("the colour at %.3f, %.3f of the box %v is %v, want %v", x, y, p.box, got, want)
	}
}

func alike(a, b color.NRGBA) bool {
	return math.Abs(float64(a.R)-float64(b.R))+math.Abs(float64(a.G)-float64(b.G))+math.Abs(float64(a.B)-float64(b.B)) <= 4
}

func plain(m *mesh.Mesh, values []float64, scale Scale) Contour {
	return Contour{Mesh: m, Panels: []Panel{{Values: values}}, Scale: scale, MeshLines: HideLines, Size: Size{Width: 4}}
}

// expectBands checks five bands at each pixel that is clear of a level, so it finds seams too.
func expectBands(t *testing.T, p picture, f func(x, y float64) float64) {
	t.Helper()
	const bands = 5
	colors := make([]color.NRGBA, bands)
	for i := range colors {
		colors[i] = Sequential.band(i, bands)
	}
	for y := 0.03; y < 0.97; y += 1 / float64(p.box.Dy()) {
		for x := 0.03; x < 0.97; x += 1 / float64(p.box.Dx()) {
			if band, rest := math.Modf(f(x, y) * float64(bands)); rest > 0.1 && rest < 0.9 && !alike(p.at(x, y), colors[int(band)]) {
				p.expect(t, x, y, colors[int(band)])
			}
		}
	}
}

func TestBandsLieWhereTheFieldSaysInEveryFormat(t *testing.T) {
	f := func(x, y float64) float64 { return (x*x + y) / 2 }
	for name, m := range map[string]*mesh.Mesh{
		"triangles": rectangle(mesh.Triangle, 14, 5), "quads": rectangle(mesh.Quad, 14, 5), "as an image": rectangle(mesh.Quad, 340, 170),
	} {
		for _, format := range formats {
			t.Run(name+" "+format, func(t *testing.T) {
				p := render(t, plain(m, sampled(m, func(x, y, _ float64) float64 { return f(x/2, y) }), Scale{Max: 1, Bands: 5}), format)
				if aspect := float64(p.box.Dx()) / float64(p.box.Dy()); math.Abs(aspect-2) > 0.03 {
					t.Errorf("a 2 x 1 mesh has the box %v", p.box)
				}
				expectBands(t, p, f)
			})
		}
	}
}

func TestHolesGapsAndValuesOutOfRange(t *testing.T) {
	full, m := rectangle(mesh.Quad, 8, 4), &mesh.Mesh{}
	m.Points = append(full.Points, [3]float64{50, 50, 50}) // A point of no cell is not shown.
	cells := []float64{0, 1e-3, 0.5, 10, 11, math.NaN(), math.Inf(1), -1}
	var values []float64
	for c := range full.NumCells() {
		if c != 19 {
			m.AddCell(mesh.Quad, full.Cell(c)...)
			values = append(values, cells[c%8])
		}
	}
	under, over := Sequential.beyond()
	for _, format := range formats {
		t.Run(format, func(t *testing.T) {
			p := render(t, plain(m, values, Scale{Log: true, Min: 1e-3, Max: 10, Bands: 4}), format)
			for i, want := range []color.NRGBA{under, Sequential.band(0, 4), Sequential.band(2, 4), Sequential.band(3, 4), over, missing, missing, under} {
				p.expect(t, (float64(i)+0.5)/8, 0.1, want)
			}
			p.expect(t, 3.5/8, 2.5/4, white)
		})
	}
}

func TestElementNodesAndVectors(t *testing.T) {
	m := rectangle(mesh.Quad, 2, 1)
	f := plain(m, []float64{0, 0, 0, 0, 1, 1, 1, 1}, Scale{Max: 1, Bands: 5})
	expectBands(t, render(t, f, "png"), func(x, _ float64) float64 { return x })
	f.LastElement = true
	expectBands(t, render(t, f, "png"), func(x, _ float64) float64 { return min(0.99, 2*x) })

	f.Panels = []Panel{{Field: mesh.Field{Location: mesh.OnCells, Components: 2, Values: []float64{0.3, -0.4, 0, 0.9}}}}
	render(t, f, "png").expect(t, 0.25, 0.5, Sequential.band(2, 5))
	f.Panels[0].Component = 1
	render(t, f, "png").expect(t, 0.25, 0.5, Sequential.band(1, 5))
}

func TestAConstantFieldHasOneColourWithinTheRange(t *testing.T) {
	m := rectangle(mesh.Triangle, 5, 3)
	for _, v := range []float64{0, 3, -0.1, 1e8 + 1, 1e-30} {
		p := render(t, plain(m, sampled(m, func(_, _, _ float64) float64 { return v }), Scale{}), "png")
		first := p.at(0.5, 0.5)
		if under, over := Sequential.beyond(); first == white || first == missing || first == under || first == over {
			t.Errorf("%g has the colour %v", v, first)
		}
		for x := 0.05; x < 0.96; x += 0.01 {
			p.expect(t, x, x, first)
		}
	}
}

func TestFlatMeshesInOtherPlanesAndCuts(t *testing.T) {
	want := func(x, y float64) float64 { return (x + 3*y) / 4 }
	flat := rectangle(mesh.Triangle, 4, 2)
	values := sampled(flat, func(x, y, _ float64) float64 { return want(x/2, y) })
	for _, turn := range []func(x, y float64) [3]float64{
		func(x, y float64) [3]float64 { return [3]float64{x, 7, y} },
		func(x, y float64) [3]float64 { return [3]float64{-2, x + 1e6, y} },
	} {
		m := rectangle(mesh.Triangle, 4, 2)
		for i, p := range m.Points {
			m.Points[i] = turn(p[0], p[1])
		}
		expectBands(t, render(t, plain(m, values, Scale{Max: 1, Bands: 5}), "png"), want)
	}

	solid := cube(3)
	f := plain(solid, sampled(solid, func(x, y, z float64) float64 { return (x + 2*y + z) / 4 }), Scale{Max: 1, Bands: 5})
	f.Cut = &Plane{}
	expectBands(t, render(t, f, "png"), func(x, y float64) float64 { return (x + 2*y + 0.5) / 4 })
	f.Cut = &Plane{Point: &[3]float64{0, 0.1, 0}, Normal: [3]float64{0, 5, 0}}
	expectBands(t, render(t, f, "png"), func(x, z float64) float64 { return (x + 0.2 + z) / 4 })
}

func TestASolidShowsTheSideThatFacesTheViewer(t *testing.T) {
	m := cube(3)
	f := plain(m, sampled(m, func(_, _, z float64) float64 { return z }), Scale{Map: Rainbow})
	for elevation, top := range map[float64]bool{80: true, -80: false} {
		f.View = &View{Azimuth: 20, Elevation: elevation}
		p := render(t, f, "png")
		if c := p.pixel(p.Bounds().Dx()/2, p.Bounds().Dy()/2); (c.R > 100) != top || (c.B > 100) == top {
			t.Errorf("from elevation %g the middle is %v; the top is red and the bottom blue", elevation, c)
		}
	}
}

func TestMeshLinesAreDroppedWhenTooDense(t *testing.T) {
	lined := func(nx, ny int, lines MeshLines) bool {
		f := Contour{Mesh: rectangle(mesh.Quad, nx, ny), MeshLines: lines, Size: Size{Width: 3}}
		with := encoded(t, f, "png")
		f.MeshLines = HideLines
		return !bytes.Equal(with, encoded(t, f, "png"))
	}
	coarse, fine, thin, asked := lined(20, 10, AutoLines), lined(200, 100, AutoLines), lined(4, 300, AutoLines), lined(200, 100, ShowLines)
	if !coarse || fine || thin || !asked {
		t.Errorf("lines on coarse cells %v, on fine %v, on long thin %v, on fine on request %v", coarse, fine, thin, asked)
	}
}

func TestComparisonShowsTheSignedError(t *testing.T) {
	m := rectangle(mesh.Quad, 2, 1)
	p := render(t, Comparison{Mesh: m, Truth: []float64{5, 5}, Prediction: []float64{4, 6}, Columns: 1, Size: Size{Width: 4}}, "png")
	y := p.Bounds().Dy() * 4 / 5
	if low, high := p.pixel(p.box.Min.X+20, y), p.pixel(p.box.Max.X-20, y); low != Diverging.at(0) || high != Diverging.at(1) {
		t.Errorf("too low is %v and too high %v", low, high)
	}
}

func TestLargeAndNoisyFieldsMakeSmallFiles(t *testing.T) {
	noisy := waves(rectangle(mesh.Triangle, 180, 90))
	for i := range noisy.Panels[0].Values {
		noisy.Panels[0].Values[i] = math.Sin(float64(i * i))
	}
	for _, format := range formats {
		if n := len(encoded(t, waves(rectangle(mesh.Triangle, 600, 300)), format)); n > 150e3 {
			t.Errorf("a large mesh takes %d bytes of %s", n, format)
		}
		if n := len(encoded(t, noisy, format)); n > 2e6 {
			t.Errorf("noise takes %d bytes of %s", n, format)
		}
	}
}
