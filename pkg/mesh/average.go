package mesh

import "math"

// Averaged returns f on the points: at each, the mean over the cells that meet there, or NaN if none does.
func (m *Mesh) Averaged(f Field) (Field, error) { return m.ontoPoints(f, false) }

// LastCellWins returns f on the points: at each, the value from the last cell that has it, as results
// look that were stored node by node without averaging.
func (m *Mesh) LastCellWins(f Field) (Field, error) { return m.ontoPoints(f, true) }

func (m *Mesh) ontoPoints(f Field, lastWins bool) (Field, error) {
	if err := m.Validate(); err != nil {
		return Field{}, err
	}
	if err := m.checkField(f); err != nil || f.Location == OnPoints {
		return f, err
	}
	width := f.width()
	sums, counts := make([]float64, len(m.Points)*width), make([]int32, len(m.Points))
	m.eachElementNode(func(cell, node int) {
		p := int(m.Nodes[node])
		if lastWins {
			clear(sums[p*width:][:width])
			counts[p] = 0
		}
		counts[p]++
		for k, v := range f.Values[m.placeOf(f.Location, cell, node)*width:][:width] {
			sums[p*width+k] += v
		}
	})
	for p, count := range counts {
		for i := p * width; i < (p+1)*width; i++ {
			if sums[i] /= float64(count); count == 0 {
				sums[i] = math.NaN()
			}
		}
	}
	return Field{Name: f.Name, Location: OnPoints, Components: f.Components, Values: sums}, nil
}
