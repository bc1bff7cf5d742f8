package figure

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/sheet"
)

// panelLayout sets the panels of a contour in rows, all seen through one frame.
type panelLayout struct {
	panels        []*panel
	columns, rows int
	camera        camera
	frame         frame
	flat          bool
	// ownBars gives each panel a colour bar. Otherwise they share one.
	ownBars            bool
	titleRoom, barRoom float64
}

const (
	triadRoom = 34
	// The most height of one panel and of all together, unless a Size asks for more.
	tallestPanel, tallestPanels = 230, 520
)

func (c *Contour) layout(panels []*panel, ownBars bool) *drawing {
	l := &panelLayout{panels: panels, ownBars: ownBars}
	normal := panels[0].scene.normal
	l.flat = c.View == nil && normal != r3.Vec{} && !slices.ContainsFunc(panels, func(p *panel) bool { return p.scene.normal != normal })
	l.camera, _ = c.View.camera() // Contour.panel has checked the view.
	if l.flat {
		l.camera = facing(normal)
	}
	l.frame = l.window()
	for i, direction := range []r3.Vec{l.camera.right, l.camera.up} {
		name := []string{"across the cut", "up the cut"}[i]
		if axis := slices.Index(unitVectors[:], direction); axis >= 0 {
			name = axisNames[axis]
		}
		[]*ruler{&l.frame.x, &l.frame.y}[i].label = c.lengthLabel(name)
	}
	for _, p := range panels {
		l.titleRoom = max(l.titleRoom, titleRoom(p.title)+noteRoom(p.note))
		l.barRoom = max(l.barRoom, p.key.barRoom())
	}
	l.columns = min(len(panels), cmp.Or(c.Columns, l.bestColumns()))
	l.rows = arith.CeilDiv(len(panels), l.columns)

	width := float64(fullWidth)
	if ownBars {
		width = max(width, 205*float64(l.columns))
	}
	natural := l.measure(width, math.Inf(1))
	if tallest := min(tallestPanel, max(barShortest, tallestPanels/float64(l.rows))); natural.boxHeight > tallest {
		width -= float64(l.columns) * (natural.boxWidth - max(60, tallest/l.frame.aspect))
	}
	return &drawing{c.Size, width, func(width float64) float64 {
		return l.measure(width, float64(l.rows)*(max(2*tallestPanel, 0.8*width))).height
	}, l.paint}
}

func noteRoom(note string) float64 {
	if note == "" {
		return 0
	}
	return sheet.TextHeight(smallSize, note) + gap + 1
}

// window returns the frame, in the camera's coordinates, that holds every mesh and overlay.
func (l *panelLayout) window() frame {
	all, loose, seen := noBounds(), noBounds(), map[*scene]bool{} // Strokes and dots, unlike surfaces, need a margin.
	for _, p := range l.panels {
		if sc := p.scene; !seen[sc] {
			seen[sc] = true
			b := boundsOf(sc.Points, sc.shown, &l.camera)
			if all.join(b, 0); len(sc.Triangles) == 0 || !l.flat {
				loose.join(b, 0)
			}
		}
		for _, overlay := range p.overlays {
			for i := range overlay.Y {
				loose.add(l.camera.project(overlay.point(i)))
			}
		}
	}
	all.join(loose, 0)
	size := max(all.size(0), all.size(1))
	all.join(loose, 0.025*size)
	if magnitude := max(math.Abs(all.hi[0]), math.Abs(all.hi[1])); size <= max(1e-12*magnitude, 1/largest) {
		all.join(all, max(1, magnitude/10)) // Everything is at one place.
	}
	f := frame{x: ruler{lo: all.lo[0], hi: all.hi[0]}, y: ruler{lo: all.lo[1], hi: all.hi[1]}}
	f.equalise(0.08, 6)
	return f
}

// bestColumns prefers full rows and a whole that is somewhat wider than high.
func (l *panelLayout) bestColumns() int {
	best, least := 1, math.Inf(1)
	for columns := 1; columns <= min(len(l.panels), 8); columns++ {
		rows := arith.CeilDiv(len(l.panels), columns)
		cost := math.Abs(math.Log(l.frame.aspect*float64(rows)/float64(columns)/0.65)) +
			4*float64(rows*columns-len(l.panels))/float64(rows*columns)
		if cost < least {
			best, least = columns, cost
		}
	}
	return best
}

// panelMeasures are the lengths of a layout at one size. A slot is a box with the room above and to the right of it.
type panelMeasures struct {
	width, height, left, bottom                           float64
	boxWidth, boxHeight, rowHeight, slotWidth, slotHeight float64
}

func (l *panelLayout) measure(width, height float64) panelMeasures {
	columns, rows := float64(l.columns), float64(l.rows)
	m := panelMeasures{left: triadRoom, bottom: gap}
	between, right, shortest := 3.0*gap, max(l.barRoom, 2*gap), 0.0
	if l.barRoom > 0 {
		shortest = barShortest / rows
	}
	if l.ownBars {
		between, shortest = l.barRoom+2*gap, 0.75*barShortest
	}
	f := l.frame
	for range 2 { // The labels of the ticks are known only once the box is.
		m.boxWidth = max(1, min((width-m.left-right+between)/columns-between, ((height-m.bottom+gap)/rows-l.titleRoom-gap)/f.aspect))
		m.boxHeight = m.boxWidth * f.aspect
		if l.flat {
			f.setBox(sheet.Rect{Right: m.boxWidth, Top: m.boxHeight})
			m.left, m.bottom = max(m.left, f.leftRoom()+labelRoom(f.y.label)), f.bottomRoom()+labelRoom(f.x.label)
		}
	}
	m.rowHeight = max(m.boxHeight, min(shortest, (height-m.bottom+gap)/rows-l.titleRoom-gap))
	m.slotWidth, m.slotHeight = m.boxWidth+between, m.rowHeight+l.titleRoom+gap
	m.width, m.height = m.left+columns*m.slotWidth-between+right, m.bottom+rows*m.slotHeight-gap
	return m
}

func (l *panelLayout) paint(s *sheet.Sheet, r sheet.Rect) {
	m := l.measure(r.Width(), r.Height())
	whole := around(r.At(0.5, 0.5), m.width/2, m.height/2).Inset(m.left, m.bottom, 0, l.titleRoom)
	var shared *key
	for i, p := range l.panels {
		column, row := i%l.columns, i/l.columns
		centre := offset(whole.At(0, 1), float64(column)*m.slotWidth+m.boxWidth/2, -float64(row)*m.slotHeight-m.rowHeight/2)
		f := l.frame
		f.hideX, f.hideY = i+l.columns < len(l.panels), column > 0
		f.setBox(around(centre, m.boxWidth/2, m.boxHeight/2))
		stage{s, &f, &l.camera, l.flat, p}.paint()
		if l.flat {
			f.paint(s)
		}
		s.Text(p.note, offset(f.box.At(0.5, 1), 0, 1.25*gap), sheet.Style{Size: smallSize, Color: grey, AlignX: 0.5, MaxWidth: m.slotWidth - gap})
		paintTitle(s, p.title, f.box.Inset(0, 0, 0, -noteRoom(p.note)))
		if l.ownBars {
			p.key.paintBar(s, around(centre, m.boxWidth/2, m.rowHeight/2))
		} else {
			shared = cmp.Or(shared, p.key)
		}
	}
	whole.Right = whole.Left + float64(l.columns-1)*m.slotWidth + m.boxWidth
	shared.paintBar(s, whole)
	if !l.flat {
		l.camera.paintTriad(s, offset(whole.At(0, 0), -triadRoom+13, 11))
	}
}
