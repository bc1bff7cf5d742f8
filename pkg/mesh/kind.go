package mesh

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
