package indent

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestElementTangent(t *testing.T) {
	var e element
	e.init([4]int32{0, 1, 2, 3}, []vector{{0, 0}, {1.2, 0.1}, {1, 0.9}, {-0.2, 1.1}})
	const pressure, h = -0.7, 1e-6
	u := []vector{{0.1, 0}, {0.2, -0.15}, {0.3, -0.1}, {-0.05, 0.2}}
	var blocks [len(nodePairs)]tensor
	var dVolume [4]vector
	e.stiffness(u, pressure, &blocks, &dVolume)
	for i, pair := range nodePairs {
		row, col, k := pair[0], pair[1], blocks[i]
		for axis, want := range []vector{{k.xx, k.yx}, {k.xy, k.yy}} {
			above, below := make([]vector, 4), make([]vector, 4)
			u[col][axis] += h
			more, _ := e.addForces(above, u, pressure)
			u[col][axis] -= 2 * h
			less, _ := e.addForces(below, u, pressure)
			u[col][axis] += h
			got := minus(above[row], below[row])
			if math.Hypot(got[0]/(2*h)-want[0], got[1]/(2*h)-want[1]) > 1e-7 || math.Abs((more-less)/(2*h)-dVolume[col][axis]) > 1e-8 {
				t.Errorf("nodes %v, axis %d: the tangent %v differs from finite differences", pair, axis, want)
			}
		}
	}
}

// If the whole tangent is right, contact included, a step from near the solution leaves the square of the error.
func TestNewtonStepIsQuadratic(t *testing.T) {
	s := newSolver(modelOfSize(2))
	if err := s.solve(Input{1, -2.5, 1}); err != nil {
		t.Fatal(err)
	}
	s.saved.set(&s.state)
	after := func(size float64) float64 {
		s.set(&s.saved)
		random := rand.New(rand.NewPCG(1, 2))
		for i := range s.u {
			if !s.isFixed(int32(i)) {
				addScaled(&s.u[i], size, vector{random.NormFloat64(), random.NormFloat64()})
			}
		}
		must(s.residual(true))
		if err := s.linearise(); err != nil {
			t.Fatal(err)
		}
		s.step()
		return must(s.residual(true))
	}
	if large, small := after(1e-3), after(1e-4); !(small < large/80) {
		t.Errorf("a tenth of the error takes the residual from %g to %g, want a hundredth", large, small)
	}
}

// A uniform deformation must load no inner node of an irregular mesh, and give the closed-form stress.
func TestPatch(t *testing.T) {
	model := modelOfSize(2)
	const stretch, shear, pressure = 0.7, 0.3, -1.3
	u, forces := make([]vector, len(model.points)), make([]vector, len(model.points))
	for i, p := range model.points {
		u[i] = vector{(1/stretch-1)*p[0] + shear*p[1], (stretch - 1) * p[1]}
	}
	want := pressure + stretch*stretch - (1/(stretch*stretch) + shear*shear) // p + B22 - B11
	for c := range model.elements {
		e := &model.elements[c]
		if gain, ok := e.addForces(forces, u, pressure); !ok || math.Abs(gain) > 1e-12 {
			t.Fatalf("element %d gains volume %v", c, gain)
		}
		for _, got := range e.s22(u, pressure) {
			if math.Abs(got-want) > 1e-11 {
				t.Fatalf("element %d has S22 %v, want %v", c, got, want)
			}
		}
	}
	for i, p := range model.points {
		if inner := min(p[0], p[1], Width-p[0], Height-p[1], fromHole(p)) > onEdge; inner && dot(forces[i], forces[i]) > 1e-22 {
			t.Fatalf("the node at %v has the force %v", p, forces[i])
		}
	}
}
