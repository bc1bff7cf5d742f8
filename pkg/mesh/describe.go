package mesh

// Summary says what a mesh holds.
type Summary struct {
	Points       int `json:"points"`
	Cells        int `json:"cells"`
	ElementNodes int `json:"element_nodes"`
	Dimension    int `json:"dimension"`
	// Kinds counts the cells by the name of their kind.
	Kinds map[string]int `json:"kinds,omitempty"`
	// Min and Max are the corners of the box around the points.
	Min    [3]float64     `json:"min"`
	Max    [3]float64     `json:"max"`
	Fields []FieldSummary `json:"fields,omitempty"`
	Sets   []string       `json:"sets,omitempty"`
}

// FieldSummary is a Field without its values.
type FieldSummary struct {
	Name       string `json:"name"`
	Location   string `json:"location"`
	Components int    `json:"components"`
}

// Describe returns the summary of m.
func (m *Mesh) Describe() Summary {
	s := Summary{Points: len(m.Points), Cells: m.NumCells(), ElementNodes: len(m.Nodes), Dimension: m.Dimension(), Kinds: map[string]int{}, Sets: m.SetNames()}
	var counts [len(kinds)]int
	for _, kind := range m.Kinds {
		counts[kind]++
	}
	for kind, n := range counts {
		if n > 0 {
			s.Kinds[Kind(kind).String()] = n
		}
	}
	for i, p := range m.Points {
		if i == 0 {
			s.Min, s.Max = p, p
		}
		for a, x := range p {
			s.Min[a], s.Max[a] = min(s.Min[a], x), max(s.Max[a], x)
		}
	}
	for _, f := range m.Fields {
		s.Fields = append(s.Fields, FieldSummary{f.Name, f.Location.String(), f.width()})
	}
	return s
}
