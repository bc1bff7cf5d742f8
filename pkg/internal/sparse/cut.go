package sparse

import (
	"cmp"
	"slices"
)

// cutter finds small sets of nodes that split a part of the graph in two. It sorts the part along an axis
// and takes the fewest nodes that separate its two ends, by a maximum flow with unit capacity at each node.
type cutter struct {
	points     [][2]float64
	neighbours [][]int32
	role       []role
	from       []int32 // the node before this one on its path of flow, or none
	seen       []int   // when each gate was last visited
	clock      int
}

type role uint8

const (
	outside role = iota
	source
	middle
	sink
)

const none = -1

// Flow enters a node by one gate and leaves by the other.
func entry(node int32) int32 { return 2 * node }
func exit(node int32) int32  { return 2*node + 1 }

func newCutter(points [][2]float64, neighbours [][]int32) *cutter {
	n := len(points)
	return &cutter{points: points, neighbours: neighbours, role: make([]role, n), from: make([]int32, n), seen: make([]int, 2*n)}
}

// cut returns two halves with no edge between them, and the separator.
func (c *cutter) cut(nodes []int32) (left, separator, right []int32) {
	best := 0.0
	for axis := range 2 {
		l, s, r := c.cutAcross(nodes, axis)
		if score := float64(len(l)+1) * float64(len(r)+1) / float64(len(s)+1); score > best {
			left, separator, right, best = l, s, r, score
		}
	}
	return left, separator, right
}

func (c *cutter) cutAcross(nodes []int32, axis int) (left, separator, right []int32) {
	slices.SortFunc(nodes, func(a, b int32) int {
		if order := cmp.Compare(c.points[a][axis], c.points[b][axis]); order != 0 {
			return order
		}
		return cmp.Compare(a, b)
	})
	end := len(nodes) * 2 / 5
	for i, node := range nodes {
		c.from[node], c.role[node] = none, middle
		if i < end {
			c.role[node] = source
		} else if i >= len(nodes)-end {
			c.role[node] = sink
		}
	}
	var starts []int32
	for _, node := range nodes[:end] {
		if slices.ContainsFunc(c.neighbours[node], func(next int32) bool { return c.role[next] > source }) {
			starts = append(starts, node)
		}
	}
	// Paths found in one sweep share their marks; the sweep that finds none leaves the source's side marked.
	for grew := true; grew; {
		grew = false
		c.clock++
		for _, start := range starts {
			grew = c.leave(start) || grew
		}
	}
	for _, node := range nodes {
		switch {
		case c.role[node] == source || c.seen[exit(node)] == c.clock:
			left = append(left, node)
		case c.seen[entry(node)] == c.clock:
			separator = append(separator, node)
		default:
			right = append(right, node)
		}
		c.role[node] = outside
	}
	return left, separator, right
}

// leave looks for a way to a sink from a node's exit, and sends flow along it.
func (c *cutter) leave(node int32) bool {
	if c.seen[exit(node)] == c.clock {
		return false
	}
	c.seen[exit(node)] = c.clock
	for _, next := range c.neighbours[node] {
		if next != node && c.role[next] > source && c.enter(next) {
			c.from[next] = node
			return true
		}
	}
	if c.role[node] != source && c.from[node] != none && c.enter(node) {
		c.from[node] = none
		return true
	}
	return false
}

// enter makes room for flow into a node: onwards if it is unused, else by diverting the flow that it has.
func (c *cutter) enter(node int32) bool {
	if c.seen[entry(node)] == c.clock {
		return false
	}
	c.seen[entry(node)] = c.clock
	if before := c.from[node]; before != none {
		return c.leave(before)
	}
	return c.role[node] == sink || c.leave(node)
}
