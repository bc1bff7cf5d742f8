package figure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

// Contour draws fields on any mesh, as panels with one colour bar and one length scale.
//
// A mesh in a coordinate plane is drawn flat, between axes. A solid or a curved shell is drawn as a shaded surface.
// Curves and point clouds are coloured strokes and dots, except that those along one axis become line charts.
type Contour struct {
	Title  string
	Mesh   *mesh.Mesh
	Panels []Panel
	// Scale is shared by the panels that have none of their own.
	Scale Scale
	// Columns defaults to the number that best fills a page.
	Columns int
	// Unit is the unit of length, for the labels of the axes.
	Unit string
	// MeshLines defaults to showing them unless they would darken the picture.
	MeshLines MeshLines
	// LastElement gives a point the value of the last element that has it, for fields on element nodes.
	// The default is the mean over its elements.
	LastElement bool
	// Overlays are drawn over every panel, in the mesh's coordinates.
	Overlays []Series
	// View defaults to azimuth -60 and elevation 25 for what is not flat.
	View *View
	// Cut shows a plane through a solid mesh in place of its surface. Other meshes ignore it.
	Cut  *Plane
	Size Size
}

// Panel is one field of a [Contour]. With no values it shows the bare mesh.
type Panel struct {
	// Title stands above the panel, and Note in smaller type under the title.
	Title, Note string
	// Values holds a number or a vector for each point, cell or element node; their count tells which.
	// Values on cells fill their cells evenly.
	Values []float64
	// Field replaces Values where the count does not tell, or for a field read with the mesh.
	Field mesh.Field
	// Component picks one component of a vector, counting from 1. The default is the magnitude.
	Component int
	// Mesh replaces the figure's mesh, for example by a deformed one.
	Mesh *mesh.Mesh
	// Scale, if not nil, gives the panel a colour bar of its own.
	Scale *Scale
	// Overlays are drawn over this panel only.
	Overlays []Series
}

// MeshLines says whether the edges of cells are drawn.
type MeshLines int

// The choices of MeshLines.
const (
	AutoLines MeshLines = iota
	ShowLines
	HideLines
)

// panel is a Panel ready to paint.
type panel struct {
	title, note string
	scene       *scene
	field       scalars
	scale       *Scale
	key         *key // nil for a bare mesh
	overlays    []Series
}

func (c Contour) prepare() (*drawing, error) {
	if c.Columns < 0 {
		return nil, errors.New("the number of columns is negative")
	}
	asked := c.Panels
	if len(asked) == 0 {
		asked = []Panel{{}}
	}
	scenes, extents := map[*mesh.Mesh]*scene{}, map[*Scale]*extent{}
	panels := make([]*panel, len(asked))
	for i, p := range asked {
		var err error
		if panels[i], err = c.panel(p, scenes); err != nil {
			if len(asked) > 1 {
				err = fmt.Errorf("panel %d: %w", i+1, err)
			}
			return nil, err
		}
		if scale := panels[i].scale; panels[i].field.values != nil {
			extents[scale] = cmp.Or(extents[scale], new(extentOf()))
			panels[i].field.addTo(extents[scale], panels[i].scene)
		}
	}
	keys := map[*Scale]*key{}
	for _, p := range panels {
		if p.field.values == nil {
			continue
		}
		if keys[p.scale] == nil {
			var err error
			if keys[p.scale], err = p.scale.key(*extents[p.scale], contourBands); err != nil {
				return nil, err
			}
		}
		p.key = keys[p.scale]
	}
	if !slices.ContainsFunc(panels, func(p *panel) bool { return !p.isProfile() }) {
		return c.profiles(panels, extents).prepare()
	}
	var overlays []Series
	for _, p := range panels {
		overlays = append(overlays, p.overlays...)
	}
	return headed(c.Title, withLegend(overlays, c.layout(panels, len(keys) > 1))), nil
}

func (c *Contour) panel(p Panel, scenes map[*mesh.Mesh]*scene) (*panel, error) {
	m := cmp.Or(p.Mesh, c.Mesh)
	if m == nil || len(m.Points) == 0 {
		return nil, errors.New("a contour needs a mesh with points")
	}
	var err error
	if scenes[m] == nil {
		if scenes[m], err = newScene(m, c.Cut, c.MeshLines); err != nil {
			return nil, err
		}
	}
	out := &panel{title: p.Title, note: p.Note, scene: scenes[m], scale: cmp.Or(p.Scale, &c.Scale)}
	if _, err = c.View.camera(); err != nil {
		return nil, err
	}
	if out.overlays, err = completed(slices.Concat(c.Overlays, p.Overlays), alwaysBlack); err != nil {
		return nil, err
	}
	out.field, err = p.scalars(out.scene, c.LastElement, len(out.scale.Categories) > 0)
	return out, err
}

func (c *Contour) lengthLabel(name string) string {
	if c.Unit == "" {
		return name
	}
	return name + " (" + c.Unit + ")"
}

// isProfile reports whether the panel is a quantity along one axis.
func (p *panel) isProfile() bool {
	return p.key != nil && p.key.categories == nil && len(p.scene.Triangles) == 0 && len(p.scene.bounds.spanned()) == 1
}

// profiles draws fields along one axis as line charts.
func (c *Contour) profiles(panels []*panel, extents map[*Scale]*extent) Grid {
	grid := Grid{Title: c.Title, Columns: c.Columns, Size: c.Size}
	for _, p := range panels {
		axis, shared := p.scene.bounds.spanned()[0], extents[p.scale]
		y := Axis{Label: p.scale.Label, Log: p.scale.Log, Min: p.scale.Min, Max: p.scale.Max}
		r, _ := y.ruler(*shared, chartMargin) // The key has already checked this range.
		y.Min, y.Max = max(-largest, r.lo), min(largest, r.hi)
		title := p.title
		if p.note != "" {
			title += "\n" + p.note
		}
		grid.Figures = append(grid.Figures, Chart{Title: title, X: Axis{Label: c.lengthLabel(axisNames[axis])}, Y: y,
			Series: append([]Series{p.field.profile(p.scene, axis)}, p.overlays...)})
	}
	return grid
}
