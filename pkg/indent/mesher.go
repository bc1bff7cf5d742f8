package indent

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/internal/quadmesh"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

const (
	smallestSize, largestSize = 0.1, 2.5
	// regularWidth is how far the grid of rectangles reaches in from each side, in mm.
	regularWidth = 8.0
	// Elements are holeScale times the size at the hole. They grow to the full size over gradedWidth mm,
	// and faster within edgeWidth mm of the middle part's outline.
	holeScale, gradedWidth, edgeWidth = 0.4, 15.0, 5.0
)

// NewMesh meshes the plate with quadrilaterals about size mm wide, and 0.4 times that at the hole.
// The size may be 0.1 to 2.5; 0 means 1, which is about the paper's mesh.
//
// The cell sets "regular" and "irregular" are the rectangles at the sides and the unstructured middle.
// The point sets "top", "bottom" and "hole" are those edges.
func NewMesh(size float64) (*mesh.Mesh, error) {
	size = cmp.Or(size, 1)
	if !(size >= smallestSize && size <= largestSize) {
		return nil, fmt.Errorf("the element size is %g; expected %g to %g mm", size, smallestSize, largestSize)
	}
	// The coarse mesh has twice the size, as each of its cells is then split into quadrilaterals.
	coarse := 2 * size
	columns, rows := math.Round(Width/coarse), math.Round(Height/coarse)
	regular := math.Round(regularWidth/Width*columns) * Width / columns
	inSides := func(p vector) bool { return math.Abs(p[0]-Width/2) >= Width/2-regular-onEdge }
	fromOutline := func(p vector) float64 { return min(p[1], Height-p[1], Width/2-regular-math.Abs(p[0]-Width/2)) }
	region := quadmesh.Region{
		Size: func(p vector) float64 {
			grown := min(1, max(fromHole(p)/gradedWidth, 1-fromOutline(p)/edgeWidth))
			return coarse * (holeScale + (1-holeScale)*grown)
		},
		Depth: func(p vector) float64 { return min(fromHole(p), fromOutline(p)) },
		Solid: func(p vector) bool { return fromHole(p) > 0 },
		Snap:  ontoHole,
	}
	for i := range int(columns) + 1 {
		for j := range int(rows) + 1 {
			if p := (vector{Width * float64(i) / columns, Height * float64(j) / rows}); inSides(p) || j == 0 || j == int(rows) {
				region.Seeds = append(region.Seeds, quadmesh.Seed{At: p, Along: vector{1, 0}, Layers: 1})
			}
		}
	}
	around := math.Round(2 * math.Pi * HoleRadius / (holeScale * coarse))
	for i := range int(around) {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / around)
		region.Seeds = append(region.Seeds, quadmesh.Seed{
			At: vector{Width/2 + HoleRadius*cos, Height/2 + HoleRadius*sin}, Along: vector{cos, sin}, Layers: math.MaxInt,
		})
	}
	points, quads := region.Mesh()
	return labelled(points, quads, inSides), nil
}

func fromHole(p vector) float64 { return math.Hypot(p[0]-Width/2, p[1]-Height/2) - HoleRadius }

// ontoHole moves a point that is inside the hole out to its rim.
func ontoHole(p vector) vector {
	if distance := fromHole(p); distance < 0 {
		addScaled(&p, -distance/(distance+HoleRadius), minus(p, vector{Width / 2, Height / 2}))
	}
	return p
}

func labelled(points []vector, quads [][4]int32, inSides func(vector) bool) *mesh.Mesh {
	m := &mesh.Mesh{PointSets: map[string][]int32{}, CellSets: map[string][]int32{}}
	for i, p := range points {
		m.Points = append(m.Points, [3]float64{p[0], p[1]})
		for name, distance := range map[string]float64{"top": Height - p[1], "bottom": p[1], "hole": fromHole(p)} {
			if distance < onEdge {
				m.PointSets[name] = append(m.PointSets[name], int32(i))
			}
		}
	}
	for c, quad := range quads {
		m.AddCell(mesh.Quad, quad[:]...)
		name := "regular"
		if slices.ContainsFunc(quad[:], func(node int32) bool { return !inSides(points[node]) }) {
			name = "irregular"
		}
		m.CellSets[name] = append(m.CellSets[name], int32(c))
	}
	return m
}
