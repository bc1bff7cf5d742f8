package quadmesh

import (
	"cmp"
	"math"
	"slices"
)

type edge [2]int32

// triangulate returns the Delaunay triangles of distinct points, anticlockwise, by Bowyer and Watson's method.
func triangulate(points []point) [][]int32 {
	n, far := int32(len(points)), 0.0
	order := make([]int32, n)
	for i, p := range points {
		order[i], far = int32(i), max(far, 8*math.Abs(p[0]), 8*math.Abs(p[1]))
	}
	// Inserting along narrow strips keeps both the walks and the cavities short.
	strip := far / 4 / math.Sqrt(float64(n))
	slices.SortStableFunc(order, func(a, b int32) int {
		p, q := points[a], points[b]
		return cmp.Or(cmp.Compare(math.Floor(p[0]/strip), math.Floor(q[0]/strip)), cmp.Compare(p[1], q[1]))
	})
	t := triangulation{
		points: append(slices.Clip(points), point{-far, -far}, point{far, -far}, point{0, far}),
		apex:   make(map[edge]int32, 6*n),
	}
	t.add(n, n+1, n+2)
	for _, i := range order {
		a, b, c := t.locate(points[i])
		t.remove(a, b, c)
		t.dig(i, a, b)
		t.dig(i, b, c)
		t.dig(i, c, a)
	}
	var triangles [][]int32
	for e, c := range t.apex {
		if e[0] < min(e[1], c) && max(e[1], c) < n {
			triangles = append(triangles, []int32{e[0], e[1], c})
		}
	}
	slices.SortFunc(triangles, slices.Compare)
	return triangles
}

type triangulation struct {
	points []point
	apex   map[edge]int32 // the corner to the left of each directed edge
	last   edge
}

func (t *triangulation) add(a, b, c int32) {
	t.apex[edge{a, b}], t.apex[edge{b, c}], t.apex[edge{c, a}], t.last = c, a, b, edge{a, b}
}

func (t *triangulation) remove(a, b, c int32) {
	delete(t.apex, edge{a, b})
	delete(t.apex, edge{b, c})
	delete(t.apex, edge{c, a})
}

// locate walks from the newest triangle to one that holds p.
func (t *triangulation) locate(p point) (a, b, c int32) {
	beyond := func(a, b int32) bool { return turn(t.points[a], t.points[b], p) < -1e-12 }
	a, b = t.last[0], t.last[1]
	if beyond(a, b) {
		a, b = b, a
	}
	for {
		switch c = t.apex[edge{a, b}]; {
		case beyond(b, c):
			a = c
		case beyond(c, a):
			b = c
		default:
			return a, b, c
		}
	}
}

// dig widens the cavity around the new point i across its edge from a to b, or else closes it there.
func (t *triangulation) dig(i, a, b int32) {
	if c, ok := t.apex[edge{b, a}]; ok && inCircle(t.points[b], t.points[a], t.points[c], t.points[i]) {
		t.remove(b, a, c)
		t.dig(i, a, c)
		t.dig(i, c, b)
		return
	}
	t.add(i, a, b)
}

// inCircle reports whether p is inside the circle through an anticlockwise triangle, by more than rounding.
func inCircle(a, b, c, p point) bool {
	lift := func(q point) float64 { return (q[0]-p[0])*(q[0]-p[0]) + (q[1]-p[1])*(q[1]-p[1]) }
	x, y, z := lift(a)*turn(p, b, c), lift(b)*turn(p, c, a), lift(c)*turn(p, a, b)
	return x+y+z > 1e-10*(math.Abs(x)+math.Abs(y)+math.Abs(z))
}
