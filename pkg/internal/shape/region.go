package shape

// Region returns the closed outlines of the part of a flat shape where a field is at least level.
// place gives the position of a point, and values the field at the corners of a triangle; triangles with NaN are left out.
// Outer outlines run anticlockwise and holes clockwise, so regions filled from the lowest level up leave no seams.
func (s *Shape) Region(place func(int32) (x, y float64), values func(triangle int) [3]float64, level float64) [][][2]float64 {
	var points [][2]float64
	ids := map[[2]int32]int32{}
	// vertex names the point a fraction t from a to b.
	vertex := func(a, b int32, t float64) int32 {
		id, known := ids[[2]int32{a, b}]
		if !known {
			ax, ay := place(a)
			bx, by := place(b)
			id, points = int32(len(points)), append(points, [2]float64{ax + t*(bx-ax), ay + t*(by-ay)})
			ids[[2]int32{a, b}] = id
		}
		return id
	}

	// A side that two polygons share cancels.
	var sides [][2]int32
	balance := map[[2]int32]int{}
	for t, triangle := range s.Triangles {
		v := values(t)
		if !(max(v[0], v[1], v[2]) >= level) {
			continue
		}
		ax, ay := place(triangle[0])
		bx, by := place(triangle[1])
		cx, cy := place(triangle[2])
		if (bx-ax)*(cy-ay) < (cx-ax)*(by-ay) {
			triangle[1], triangle[2], v[1], v[2] = triangle[2], triangle[1], v[2], v[1]
		}
		polygon := make([]int32, 0, 4)
		for i, a := range triangle {
			j := (i + 1) % 3
			if v[i] >= level {
				polygon = append(polygon, vertex(a, a, 0))
			}
			if b := triangle[j]; v[i] >= level && v[j] < level {
				polygon = append(polygon, vertex(a, b, (level-v[i])/(v[j]-v[i])))
			} else if v[i] < level && v[j] >= level {
				polygon = append(polygon, vertex(b, a, (level-v[j])/(v[i]-v[j])))
			}
		}
		for i, a := range polygon {
			b := polygon[(i+1)%len(polygon)]
			if back := [2]int32{b, a}; balance[back] > 0 {
				balance[back]--
			} else {
				balance[[2]int32{a, b}]++
				sides = append(sides, [2]int32{a, b})
			}
		}
	}
	var outer [][2]int32
	for _, side := range sides {
		if balance[side] > 0 {
			balance[side]--
			outer = append(outer, side)
		}
	}

	var outlines [][][2]float64
	for _, line := range Chain(outer) {
		outline := make([][2]float64, len(line))
		for i, id := range line {
			outline[i] = points[id]
		}
		outlines = append(outlines, outline)
	}
	return outlines
}
