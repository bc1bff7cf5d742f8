package indent

import (
	"math"
	"slices"
)

// topNode carries one contact constraint: the gap to the indenter, averaged with the node's hat function.
type topNode struct {
	node   int32
	length float64 // the integral of its hat function
}

// gap is a constraint's value and its gradient at the nodes that around lists.
type gap struct {
	value float64
	grad  [3]vector
}

// around returns a top node between its neighbours. At the ends it stands in for the missing one.
func (m *Model) around(i int) [3]int32 {
	return [3]int32{m.top[max(i-1, 0)].node, m.top[i].node, m.top[min(i+1, len(m.top)-1)].node}
}

// edgePoint is a Gauss point of the top edge between top[i] and top[i+1].
type edgePoint struct {
	shape    [2]float64 // of the two ends
	share    [2]float64 // its weight in the two ends' gaps
	distance float64    // from the indenter's centre
	normal   vector     // away from it
}

func (s *solver) edgePoints(i int) (points [3]edgePoint) {
	const outer = 0.3872983346207417 // sqrt(3/5) / 2
	circle, ends := indenterAt(s.move), s.top[i:i+2]
	length := s.points[ends[1].node][0] - s.points[ends[0].node][0]
	for q, rule := range [3]struct{ at, weight float64 }{{0.5 - outer, 5.0 / 18}, {0.5, 8.0 / 18}, {0.5 + outer, 5.0 / 18}} {
		p := &points[q]
		p.shape = [2]float64{1 - rule.at, rule.at}
		radial := vector{-circle.X, -circle.Y}
		for a, end := range ends {
			p.share[a] = p.shape[a] * rule.weight * length / end.length
			addScaled(&radial, p.shape[a], s.points[end.node])
			addScaled(&radial, p.shape[a], s.u[end.node])
		}
		p.distance = math.Sqrt(dot(radial, radial))
		addScaled(&p.normal, 1/p.distance, radial)
	}
	return points
}

func (s *solver) measureGaps() {
	clear(s.gaps)
	for i := range len(s.top) - 1 {
		for _, p := range s.edgePoints(i) {
			for a, share := range p.share {
				gap := &s.gaps[i+a]
				gap.value += share * (p.distance - IndenterRadius)
				addScaled(&gap.grad[1-a], share*p.shape[0], p.normal)
				addScaled(&gap.grad[2-a], share*p.shape[1], p.normal)
			}
		}
	}
}

// addContactStiffness adds the indenter's curvature and the penalty on each closed gap to the matrix.
func (s *solver) addContactStiffness() {
	add := func(a, b int32, scale float64, x, y vector) {
		s.matrix.Add(s.pattern.Slot(a, b), scale*x[0]*y[0], scale*x[0]*y[1], scale*x[1]*y[0], scale*x[1]*y[1])
	}
	for i, closed := range s.closed {
		if closed {
			nodes := s.around(i)
			for a := range nodes {
				for b := range nodes {
					if nodes[a] >= nodes[b] {
						add(nodes[a], nodes[b], penalty, s.gaps[i].grad[a], s.gaps[i].grad[b])
					}
				}
			}
		}
		if i+1 == len(s.top) || !closed && !s.closed[i+1] {
			continue
		}
		for _, p := range s.edgePoints(i) {
			bend := -(s.contact[i]*p.share[0] + s.contact[i+1]*p.share[1]) / p.distance
			tangent := vector{-p.normal[1], p.normal[0]}
			for _, pair := range nodePairs[:3] {
				a, b := int(pair[0]), int(pair[1])
				add(s.top[i+a].node, s.top[i+b].node, bend*p.shape[a]*p.shape[b], tangent, tangent)
			}
		}
	}
}

// force returns the indenter's force on the plate.
func (s *solver) force(c10 float64) (total vector) {
	for i, size := range s.contact {
		for _, grad := range s.gaps[i].grad {
			addScaled(&total, c10*size, grad)
		}
	}
	return total
}

// holeClosed reports whether the rim of a hole crosses itself, which no constraint prevents.
func (s *solver) holeClosed() bool {
	segments := make([][2]vector, len(s.rim))
	for i, edge := range s.rim {
		for end, node := range edge {
			segments[i][end] = s.points[node]
			addScaled(&segments[i][end], 1, s.u[node])
		}
	}
	straddles := func(a, b [2]vector) bool {
		along := minus(a[1], a[0])
		return cross(along, minus(b[0], a[0]))*cross(along, minus(b[1], a[0])) < -1e-18
	}
	for i, a := range segments {
		if slices.ContainsFunc(segments[:i], func(b [2]vector) bool { return straddles(a, b) && straddles(b, a) }) {
			return true
		}
	}
	return false
}
