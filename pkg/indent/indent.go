// Package indent simulates the PMSE paper's problem: a rigid cylinder pressed without friction into an
// incompressible neo-Hookean plate with a hole, in plane strain and at finite strain.
//
// The plate's bottom edge is fixed. Lengths are in mm, stresses in MPa and forces in N per mm of thickness.
package indent

import (
	"fmt"
	"math"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/sparse"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

// The plate spans x from 0 to Width and y from 0 to Height, with the hole at its centre.
// At rest the indenter touches the middle of the top edge.
const (
	Width          = 50.0
	Height         = 20.0
	HoleRadius     = 2.5
	IndenterRadius = 10.077822185373186 // hypot(10, 1.25)
)

// Input is one load case.
type Input struct {
	// U1 and U2 are the indenter's displacement. A negative U2 presses it into the plate.
	U1, U2 float64
	// C10 is the modulus in W = C10 (I1 - 3). Stress and force are proportional to it.
	C10 float64
}

func (in Input) check() error {
	switch {
	case arith.NotFinite(in.U1):
		return fmt.Errorf("u1 is %g; expected a finite displacement in mm", in.U1)
	case !(in.U2 > -IndenterRadius) || math.IsInf(in.U2, 0):
		return fmt.Errorf("u2 is %g; expected a finite displacement above %.2f mm, where the indenter is half buried", in.U2, -IndenterRadius)
	case !(in.C10 > 0) || math.IsInf(in.C10, 0):
		return fmt.Errorf("C10 is %g; expected a positive, finite modulus in MPa", in.C10)
	}
	return nil
}

// Circle is the indenter's outline.
type Circle struct{ X, Y, Radius float64 }

func indenterAt(move vector) Circle {
	return Circle{Width/2 + move[0], Height + IndenterRadius + move[1], IndenterRadius}
}

// Solution is the plate in equilibrium.
type Solution struct {
	// Displacements has an entry per point of the mesh.
	Displacements [][2]float64
	// S22 is the vertical Cauchy stress at the four nodes of each element, in the order of Mesh.Nodes.
	S22 []float64
	// Force is what the indenter exerts on the plate.
	Force [2]float64
	// Deformed is the mesh with its points displaced. It shares the cells, labels and sets of the original.
	Deformed *mesh.Mesh
	Indenter Circle
}

// Model is the problem on one mesh, analysed once for any number of solutions. It is safe for concurrent use.
type Model struct {
	mesh     *mesh.Mesh
	points   []vector
	fixed    []int32
	elements []element
	top      []topNode
	rim      [][2]int32 // the edges of holes
	pattern  *sparse.Pattern
}

// New prepares the problem on a mesh of four-node quadrilaterals that spans the plate, from NewMesh or from
// a file. Elements may run clockwise. Points that no element uses stay where they are.
// The mesh must not change while the model is in use.
func New(m *mesh.Mesh) (*Model, error) {
	model := &Model{mesh: m}
	for _, step := range []func() error{m.Validate, model.readCells, model.checkExtent, model.findBoundary, model.checkSupport} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	model.analyse()
	return model, nil
}

// Mesh returns the undeformed mesh.
func (m *Model) Mesh() *mesh.Mesh { return m.mesh }

// Solve finds the equilibrium for one input. An indenter that does not reach the plate leaves it at rest.
func (m *Model) Solve(in Input) (*Solution, error) {
	s := newSolver(m)
	if err := s.solve(in); err != nil {
		return nil, err
	}
	deformed := *m.mesh
	deformed.Points, deformed.Fields = slices.Clone(deformed.Points), nil
	for i, u := range s.u {
		deformed.Points[i][0] += u[0]
		deformed.Points[i][1] += u[1]
	}
	return &Solution{
		Displacements: s.u,
		S22:           s.appendS22(nil, in.C10),
		Force:         s.force(in.C10),
		Deformed:      &deformed,
		Indenter:      indenterAt(vector{in.U1, in.U2}),
	}, nil
}
