package mesh

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

var pyramidCell = referenceCell{
	corners: [][3]float64{{}, {1}, {1, 1}, {0, 1}, {0, 0, 1}},
	between: [][2]int{{0, 1}, {1, 2}, {2, 3}, {3, 0}, {0, 4}, {1, 4}, {2, 4}, {3, 4}},
}

func referenceOf(kind Kind) referenceCell {
	if kind.Linear() == Pyramid {
		return pyramidCell
	}
	return referenceCells[kind.Linear()]
}

func oneCell(kind Kind, place func([3]float64) [3]float64) *Mesh {
	m := &Mesh{}
	var nodes []int32
	for i := range kind.NumNodes() {
		p := [3]float64{1.0 / 3, 1.0 / 3}
		if kind != Triangle7 || i < 6 {
			p = referenceOf(kind).node(i)
		}
		m.Points, nodes = append(m.Points, place(p)), append(nodes, int32(i))
	}
	m.AddCell(kind, nodes...)
	return m
}

func allKinds() (all []Kind) {
	for kind := range Triangle7 + 1 {
		if kind.Dimension() > 0 {
			all = append(all, kind)
		}
	}
	return all
}

func TestSizesOfEveryKind(t *testing.T) {
	// The size of the reference cell, and the integral of x over it.
	integrals := map[Kind][2]float64{Line: {1, 0.5}, Triangle: {0.5, 1.0 / 6}, Quad: {1, 0.5}, Tetra: {1.0 / 6, 1.0 / 24},
		Wedge: {0.5, 1.0 / 6}, Hexahedron: {1, 0.5}, Pyramid: {1.0 / 3, 1.0 / 8}}
	for _, kind := range allKinds() {
		size, moment := integrals[kind.Linear()][0], integrals[kind.Linear()][1]
		mirrored := oneCell(kind, func(p [3]float64) [3]float64 { return [3]float64{1e8 - 2*p[0] + p[1], 3 * p[1], 5 * p[2]} })
		checkSize(t, kind.String(), mirrored, size*[]float64{1: 2, 2: 6, 3: 30}[kind.Dimension()])
		if kind != kind.Linear() && kind != Pyramid13 {
			curved := oneCell(kind, func(p [3]float64) [3]float64 { return [3]float64{p[0] + p[0]*p[0], p[1], p[2]} })
			checkSize(t, fmt.Sprint("curved ", kind), curved, size+2*moment)
		}
	}
}

// twoCells is a unit square and, sharing its right side, a triangle of area 1, with one point in neither.
func twoCells() *Mesh {
	m := &Mesh{Points: [][3]float64{{}, {1}, {1, 1}, {0, 1}, {3}, {9, 9}}, PointLabels: []int64{10, 20, 30, 40, 50, 60}, CellLabels: []int64{7, 8},
		PointSets: map[string][]int32{"tip": {4}}, CellSets: map[string][]int32{"right": {1}}}
	m.AddCell(Quad, 0, 1, 2, 3)
	m.AddCell(Triangle, 1, 4, 2)
	return m
}

func TestWeights(t *testing.T) {
	m, q, r := twoCells(), 0.25, 1.0/3
	for i, want := range [][]float64{OnPoints: {q, q + r, q + r, q, r, 0}, OnCells: {1, 1}, OnElementNodes: {q, q, q, q, r, r, r}} {
		if got := must(m.Weights(Field{Location: Location(i)})); !floats.EqualApprox(got, want, 1e-14) {
			t.Errorf("on %v: got %v; want %v", Location(i), got, want)
		}
	}
	if got := must(m.Weights(Field{Components: 2})); !floats.EqualApprox(got[:4], []float64{q, q, q + r, q + r}, 1e-14) {
		t.Errorf("with two components: got %v", got)
	}
	equal(t, "a cloud", must((&Mesh{Points: m.Points[:2]}).Weights(Field{})), []float64{1, 1})
}

func TestOntoPoints(t *testing.T) {
	m := twoCells()
	f := Field{Location: OnElementNodes, Values: []float64{1, 2, 3, 4, 6, 7, 9}}
	averaged := must(m.Averaged(f)).Values
	equal(t, "averaged", averaged[:5], []float64{1, 4, 6, 4, 7})
	equal(t, "a point in no cell is NaN", math.IsNaN(averaged[5]), true)
	equal(t, "last cell", must(m.LastCellWins(f)).Values[:5], []float64{1, 6, 9, 4, 7})
	equal(t, "from cells", must(m.Averaged(Field{Location: OnCells, Components: 2, Values: []float64{1, 10, 3, 30}})).Values[:4], []float64{1, 10, 2, 20})
	_, err := m.Averaged(Field{Location: OnCells, Values: []float64{1}})
	checkError(t, err, "expected 1 for each of 2 cells")
}

func TestPlacesAndSets(t *testing.T) {
	m, onNodes := twoCells(), Field{Location: OnElementNodes}
	equal(t, "place", m.Place(Field{Location: OnElementNodes, Components: 2}, 9), Place{1, 1, 1, [3]float64{1}, 20, 8})
	equal(t, "name", m.Place(onNodes, 3).String(), "element 7 node 40")
	equal(t, "centre", m.Place(Field{Location: OnCells}, 0).Position, [3]float64{0.5, 0.5})
	equal(t, "points of a cell set", must(m.InSet(Field{}, "right")), []int{1, 2, 4})
	equal(t, "nodes of a cell set", must(m.InSet(onNodes, "right")), []int{4, 5, 6})
	equal(t, "nodes of a point set", must(m.InSet(onNodes, "tip")), []int{5})
	equal(t, "cells of a point set", must(m.InSet(Field{Location: OnCells, Components: 2}, "tip")), []int{2, 3})
	equal(t, "region", must(m.InRegion(onNodes, func(p [3]float64) bool { return p[1] > 0.5 })), []int{2, 3, 6})
	_, err := m.InSet(onNodes, "left")
	checkError(t, err, `the sets are ["right" "tip"]`)
}

func TestFieldOf(t *testing.T) {
	m := twoCells()
	for _, c := range []struct {
		values, given int
		at            Location
		components    int
	}{{6, 0, OnPoints, 1}, {2, 0, OnCells, 1}, {7, 0, OnElementNodes, 1}, {6, 3, OnCells, 3}, {21, 0, OnElementNodes, 3}} {
		f := must(m.FieldOf(make([]float64, c.values), c.given))
		equal(t, fmt.Sprint(c), [2]int{int(f.Location), f.Components}, [2]int{int(c.at), c.components})
	}
	_, err := m.FieldOf(make([]float64, 5), 0)
	checkError(t, err, "6 points, 2 cells or 7 element nodes")
	_, err = m.FieldOf(make([]float64, 12), 0)
	checkError(t, err, "2 on each of 6 points or 6 on each of 2 cells")
}

func TestValidate(t *testing.T) {
	for want, spoil := range map[string]func(*Mesh){
		"cell 8 names point 6":  func(m *Mesh) { m.Nodes[6] = 6 },
		"expected 4 for a quad": func(m *Mesh) { m.Kinds[1] = Quad },
		"expected dimension 2":  func(m *Mesh) { m.Kinds[1] = Line3 },
		"offsets":               func(m *Mesh) { m.Offsets = nil },
		"finite":                func(m *Mesh) { m.Points[0][2] = math.Inf(1) },
		`set "tip"`:             func(m *Mesh) { m.PointSets["tip"][0] = -1 },
		"cell labels":           func(m *Mesh) { m.CellLabels = slices.Delete(m.CellLabels, 0, 1) },
	} {
		m := twoCells()
		spoil(m)
		checkError(t, m.Validate(), want)
	}
}
