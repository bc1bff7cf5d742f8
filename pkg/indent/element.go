package indent

import (
	"math"

	"github.com/ersatz-lab/ersatz/pkg/internal/sparse"
)

type vector = [2]float64

func dot(a, b vector) float64   { return a[0]*b[0] + a[1]*b[1] }
func cross(a, b vector) float64 { return a[0]*b[1] - a[1]*b[0] }
func minus(a, b vector) vector  { return vector{a[0] - b[0], a[1] - b[1]} }

// addScaled computes to += scale v.
func addScaled(to *vector, scale float64, v vector) {
	to[0] += scale * v[0]
	to[1] += scale * v[1]
}

// element is a bilinear quadrilateral with one pressure p (Q1/P0) and 2 × 2 Gauss points.
// Per unit C10 its energy is the integral of F:F/J + p (J - 1), F being the plane deformation gradient.
type element struct {
	nodes  [4]int32
	gauss  [4]gaussPoint
	volume float64
	slots  [len(nodePairs)]sparse.Slot
}

type gaussPoint struct {
	weight float64
	grad   [4]vector // of each node's shape function
}

var (
	corners   = [4]vector{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}
	nodePairs = [...][2]uint8{{0, 0}, {1, 0}, {1, 1}, {2, 0}, {2, 1}, {2, 2}, {3, 0}, {3, 1}, {3, 2}, {3, 3}}
)

// init reports whether the element keeps one orientation, either one, at all its Gauss points.
func (e *element) init(nodes [4]int32, points []vector) bool {
	e.nodes = nodes
	orientation := cross(minus(points[nodes[2]], points[nodes[0]]), minus(points[nodes[3]], points[nodes[1]]))
	for g, at := range corners {
		var local [4]vector
		var dXi, dEta vector
		for a, c := range corners {
			local[a] = vector{c[0] * (1 + c[1]*at[1]/math.Sqrt(3)) / 4, c[1] * (1 + c[0]*at[0]/math.Sqrt(3)) / 4}
			addScaled(&dXi, local[a][0], points[nodes[a]])
			addScaled(&dEta, local[a][1], points[nodes[a]])
		}
		det := cross(dXi, dEta)
		if !(det*orientation > 0) {
			return false
		}
		e.gauss[g].weight = math.Abs(det)
		e.volume += math.Abs(det)
		for a, d := range local {
			e.gauss[g].grad[a] = vector{(d[0]*dEta[1] - d[1]*dXi[1]) / det, (d[1]*dXi[0] - d[0]*dEta[0]) / det}
		}
	}
	return true
}

func (e *element) gather(u []vector) [4]vector {
	return [4]vector{u[e.nodes[0]], u[e.nodes[1]], u[e.nodes[2]], u[e.nodes[3]]}
}

// tensor is a 2 × 2 matrix. Unlike an array, the compiler keeps it in registers.
type tensor struct{ xx, xy, yx, yy float64 }

func (t tensor) det() float64    { return t.xx*t.yy - t.xy*t.yx }
func (t tensor) square() float64 { return t.xx*t.xx + t.xy*t.xy + t.yx*t.yx + t.yy*t.yy }

// deformation returns F. The shape gradients sum to zero, so the first node's motion is subtracted from the rest.
func (g *gaussPoint) deformation(u *[4]vector) tensor {
	x1, x2, x3 := u[1][0]-u[0][0], u[2][0]-u[0][0], u[3][0]-u[0][0]
	y1, y2, y3 := u[1][1]-u[0][1], u[2][1]-u[0][1], u[3][1]-u[0][1]
	return tensor{
		1 + x1*g.grad[1][0] + x2*g.grad[2][0] + x3*g.grad[3][0], x1*g.grad[1][1] + x2*g.grad[2][1] + x3*g.grad[3][1],
		y1*g.grad[1][0] + y2*g.grad[2][0] + y3*g.grad[3][0], 1 + y1*g.grad[1][1] + y2*g.grad[2][1] + y3*g.grad[3][1],
	}
}

// addForces adds the internal forces to those of the nodes, and returns the element's gain in volume.
// It is not ok if the element is inverted.
func (e *element) addForces(forces, u []vector, pressure float64) (gain float64, ok bool) {
	moved := e.gather(u)
	var sum [4]vector
	for g := range e.gauss {
		point := &e.gauss[g]
		f := point.deformation(&moved)
		j := f.det()
		if !(j > 0) {
			return 0, false
		}
		gain += point.weight * (j - 1)
		// The first Piola stress is a F + b cof F.
		inverse := 1 / j
		a, b := point.weight*2*inverse, point.weight*(pressure-f.square()*inverse*inverse)
		piola := tensor{a*f.xx + b*f.yy, a*f.xy - b*f.yx, a*f.yx - b*f.xy, a*f.yy + b*f.xx}
		for n := range sum {
			gx, gy := point.grad[n][0], point.grad[n][1]
			sum[n][0] += piola.xx*gx + piola.xy*gy
			sum[n][1] += piola.yx*gx + piola.yy*gy
		}
	}
	for n := range sum {
		force := &forces[e.nodes[n]]
		force[0] += sum[n][0]
		force[1] += sum[n][1]
	}
	return gain, true
}

// stiffness gives the derivative of the forces, a block for each of nodePairs, and that of the volume.
func (e *element) stiffness(u []vector, pressure float64, blocks *[len(nodePairs)]tensor, dVolume *[4]vector) {
	moved := e.gather(u)
	*blocks, *dVolume = [len(nodePairs)]tensor{}, [4]vector{}
	for g := range e.gauss {
		point := &e.gauss[g]
		f := point.deformation(&moved)
		inverse := 1 / f.det()
		stretch := f.square() * inverse * inverse
		a, b := point.weight*2*inverse, point.weight*(pressure-stretch)
		ofJ, ofF := point.weight*stretch*inverse, a*inverse
		// For each node c is the derivative of J, and h pairs with it in the terms from the derivative of 1/J.
		var terms [4]struct{ gx, gy, cx, cy, hx, hy float64 }
		block := 0
		for n := range terms {
			gx, gy := point.grad[n][0], point.grad[n][1]
			cx, cy := f.yy*gx-f.yx*gy, f.xx*gy-f.xy*gx
			hx, hy := ofJ*cx-ofF*(f.xx*gx+f.xy*gy), ofJ*cy-ofF*(f.yx*gx+f.yy*gy)
			dVolume[n][0] += point.weight * cx
			dVolume[n][1] += point.weight * cy
			t := &terms[n]
			t.gx, t.gy, t.cx, t.cy, t.hx, t.hy = gx, gy, cx, cy, hx, hy
			for other := range n + 1 {
				o, k := &terms[other], &blocks[block]
				same, turn := a*(gx*o.gx+gy*o.gy), b*(gx*o.gy-gy*o.gx)
				k.xx += same + hx*o.cx + cx*o.hx
				k.xy += turn + hx*o.cy + cx*o.hy
				k.yx += hy*o.cx + cy*o.hx - turn
				k.yy += same + hy*o.cy + cy*o.hy
				block++
			}
		}
	}
}

// s22 returns the Cauchy stress per unit C10, extrapolated from the Gauss points to the nodes. At a Gauss
// point it is 2 dev diag(B/J, 1) + q I, with q such that the element's mean of (S11 + S22)/2 is its pressure.
func (e *element) s22(u []vector, pressure float64) (atNodes [4]float64) {
	moved := e.gather(u)
	var atGauss [4]float64
	meanTrace := 0.0
	for g := range e.gauss {
		f := e.gauss[g].deformation(&moved)
		trace, b22 := f.square()/f.det(), (f.yx*f.yx+f.yy*f.yy)/f.det()
		atGauss[g] = 2*b22 - trace + (trace-2)/3
		meanTrace += e.gauss[g].weight * (trace - 2) / e.volume
	}
	const halfRoot3 = 0.8660254037844386
	for n := range atNodes {
		atNodes[n] = (1+halfRoot3)*atGauss[n] - (atGauss[(n+1)%4]+atGauss[(n+3)%4])/2 + (1-halfRoot3)*atGauss[(n+2)%4] +
			pressure - meanTrace/3
	}
	return atNodes
}
