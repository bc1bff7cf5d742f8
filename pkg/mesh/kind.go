package mesh

import (
	"fmt"
	"strings"
)

// Kind is the shape of a cell. Its value is VTK's cell type.
type Kind uint8

// The linear cells.
const (
	Line       Kind = 3
	Triangle   Kind = 5
	Quad       Kind = 9
	Tetra      Kind = 10
	Hexahedron Kind = 12
	Wedge      Kind = 13
	Pyramid    Kind = 14
)

// The quadratic cells, named by their number of nodes: corners, then edges, faces and the centre.
const (
	Line3        Kind = 21
	Triangle6    Kind = 22
	Quad8        Kind = 23
	Tetra10      Kind = 24
	Hexahedron20 Kind = 25
	Wedge15      Kind = 26
	Pyramid13    Kind = 27
	Quad9        Kind = 28
	Hexahedron27 Kind = 29
	Wedge18      Kind = 32
	Triangle7    Kind = 34
)

// vertex stands for a cell with no extent while a file is read. No finished mesh has one.
const vertex Kind = 1

type kindFacts struct {
	name             string
	linear           Kind
	dimension, nodes int
}

var kinds = [256]kindFacts{
	Line:         {"line", Line, 1, 2},
	Triangle:     {"triangle", Triangle, 2, 3},
	Quad:         {"quad", Quad, 2, 4},
	Tetra:        {"tetra", Tetra, 3, 4},
	Hexahedron:   {"hexahedron", Hexahedron, 3, 8},
	Wedge:        {"wedge", Wedge, 3, 6},
	Pyramid:      {"pyramid", Pyramid, 3, 5},
	Line3:        {"line3", Line, 1, 3},
	Triangle6:    {"triangle6", Triangle, 2, 6},
	Triangle7:    {"triangle7", Triangle, 2, 7},
	Quad8:        {"quad8", Quad, 2, 8},
	Quad9:        {"quad9", Quad, 2, 9},
	Tetra10:      {"tetra10", Tetra, 3, 10},
	Hexahedron20: {"hexahedron20", Hexahedron, 3, 20},
	Hexahedron27: {"hexahedron27", Hexahedron, 3, 27},
	Wedge15:      {"wedge15", Wedge, 3, 15},
	Wedge18:      {"wedge18", Wedge, 3, 18},
	Pyramid13:    {"pyramid13", Pyramid, 3, 13},
}

// Dimension returns 1 for lines, 2 for surfaces, 3 for solids and 0 for an unknown kind.
func (k Kind) Dimension() int { return kinds[k].dimension }

// Linear returns the kind that the corners of k make.
func (k Kind) Linear() Kind { return kinds[k].linear }

// Corners returns how many of a cell's first nodes are its corners.
func (k Kind) Corners() int { return k.Linear().NumNodes() }

// NumNodes returns the number of nodes of a cell.
func (k Kind) NumNodes() int { return kinds[k].nodes }

func (k Kind) String() string {
	if kinds[k].name == "" {
		return fmt.Sprintf("kind %d", uint8(k))
	}
	return kinds[k].name
}

// kindWith returns the kind of the given dimension that has so many nodes.
func kindWith(dimension, nodes int) (Kind, bool) {
	for k := range Triangle7 + 1 {
		if dimension > 0 && k.Dimension() == dimension && k.NumNodes() == nodes {
			return k, true
		}
	}
	return 0, false
}

func parseKind(name string) (Kind, error) {
	var names []string
	for k, facts := range kinds {
		if facts.name == "" {
			continue
		}
		if facts.name == name {
			return Kind(k), nil
		}
		names = append(names, facts.name)
	}
	return 0, fmt.Errorf("expected one of %s", strings.Join(names, ", "))
}
