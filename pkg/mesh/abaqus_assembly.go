package mesh

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"
)

// abaqusScope is a part, an instance or the assembly. Each numbers its own nodes and elements.
type abaqusScope struct {
	name                    string
	points                  [][3]float64
	pointLabels, cellLabels []int64
	kinds                   []Kind
	nodes                   []int64
	sets                    map[setKey]*abaqusSet

	moves []func(r3.Vec) r3.Vec
	// pointIndex and cellIndex lead into the mesh, once the scope is part of it.
	pointIndex, cellIndex *labelIndex
}

func newAbaqusScope(name string) *abaqusScope {
	return &abaqusScope{name: name, sets: map[setKey]*abaqusSet{}}
}

// instance returns a scope that starts as the part s and can grow without changing it.
func (s *abaqusScope) instance(name string) *abaqusScope {
	instance := &abaqusScope{name: name, points: slices.Clip(s.points), pointLabels: slices.Clip(s.pointLabels),
		cellLabels: slices.Clip(s.cellLabels), kinds: slices.Clip(s.kinds), nodes: slices.Clip(s.nodes),
		sets: map[setKey]*abaqusSet{}}
	for key, set := range s.sets {
		instance.sets[key] = &abaqusSet{set.name, slices.Clone(set.ranges)}
	}
	return instance
}

// place takes a data line of *Instance: a translation, or a rotation in degrees about the line through two points.
func (s *abaqusScope) place(fields []string) error {
	var v [7]float64
	if err := parseReals(v[:], fields); err != nil {
		return err
	}
	a, b := r3.Vec{X: v[0], Y: v[1], Z: v[2]}, r3.Vec{X: v[3], Y: v[4], Z: v[5]}
	switch {
	case len(fields) <= 3:
		s.moves = append(s.moves, func(p r3.Vec) r3.Vec { return r3.Add(p, a) })
	case v[6] == 0:
	case a == b:
		return errors.New("the axis of rotation has no length; expected two different points")
	default:
		rotation := r3.NewRotation(v[6]*math.Pi/180, r3.Sub(b, a))
		s.moves = append(s.moves, func(p r3.Vec) r3.Vec { return r3.Add(a, rotation.Rotate(r3.Sub(p, a))) })
	}
	return nil
}

// assemble joins the scopes that have cells of the highest dimension. The others, such as
// rigid tools and their reference nodes, carry no results and are left out.
func (d *abaqusDeck) assemble() (*Mesh, error) {
	if d.instances == nil {
		d.instances = slices.SortedFunc(maps.Values(d.parts), func(a, b *abaqusScope) int { return strings.Compare(a.name, b.name) })
	}
	scopes := slices.Concat(d.instances, []*abaqusScope{d.root})
	dimension := func(s *abaqusScope) int { return (&Mesh{Kinds: s.kinds}).highestDimension() }
	highest := 0
	for _, s := range scopes {
		highest = max(highest, dimension(s))
	}
	if highest == 0 {
		return nil, errors.New("the deck has no lines, surfaces or solids; expected *Node and *Element")
	}
	scopes = slices.DeleteFunc(scopes, func(s *abaqusScope) bool { return dimension(s) < highest })
	m := &Mesh{}
	for _, s := range scopes {
		if err := s.appendTo(m); err != nil {
			if s.name != "" {
				err = fmt.Errorf("in %q: %w", s.name, err)
			}
			return nil, err
		}
	}
	d.root.addSets(m, func(_ setKey, name string) string { return name })
	for _, s := range scopes {
		if s == d.root {
			continue
		}
		s.addSets(m, func(key setKey, name string) string {
			if len(scopes) > 1 || d.root.sets[key] != nil {
				return s.name + "." + name
			}
			return name
		})
	}
	return m, nil
}

func (s *abaqusScope) appendTo(m *Mesh) (err error) {
	if len(m.Points)+len(s.points) > maxCount || len(m.Nodes)+len(s.nodes) > maxCount {
		return errTooLarge
	}
	if s.pointIndex, err = newLabelIndex("node", s.pointLabels, len(m.Points)); err != nil {
		return err
	}
	if s.cellIndex, err = newLabelIndex("element", s.cellLabels, m.NumCells()); err != nil {
		return err
	}
	for _, p := range s.points {
		v := vec(p)
		for _, move := range s.moves {
			v = move(v)
		}
		m.Points = append(m.Points, [3]float64{v.X, v.Y, v.Z})
	}
	m.PointLabels, m.CellLabels = append(m.PointLabels, s.pointLabels...), append(m.CellLabels, s.cellLabels...)
	labels := s.nodes
	var cell []int32
	for c, kind := range s.kinds {
		cell = cell[:0]
		for _, label := range labels[:kind.NumNodes()] {
			p, ok := s.pointIndex.find(label)
			if !ok {
				return errMissingNode(s.cellLabels[c], label)
			}
			cell = append(cell, p)
		}
		m.AddCell(kind, cell...)
		labels = labels[len(cell):]
	}
	return nil
}
