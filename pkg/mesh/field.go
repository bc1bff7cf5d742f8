package mesh

// Location says where the values of a field live.
type Location int

// A field has a value per point, per cell, or per entry of Mesh.Nodes.
const (
	OnPoints Location = iota
	OnCells
	OnElementNodes
)

// Field is a quantity on a mesh.
type Field struct {
	Name     string
	Location Location
	// Components is how many neighbouring values belong to one place. 0 means 1.
	Components int
	Values     []float64
}
