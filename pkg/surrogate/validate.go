package surrogate

import "slices"

// complete reports whether the description has every piece that arrays visits.
func (d *description) complete() bool {
	hasPieces := func(m *member) bool {
		if m == nil || (m.Network == nil) != (m.Features == nil) {
			return false
		}
		for _, process := range m.Processes {
			if process == nil || len(process.Axes) == 0 {
				return false
			}
		}
		return true
	}
	for _, p := range d.Parts {
		if p == nil || p.Encoding == nil || len(p.Members) == 0 || !all(p.Members, hasPieces) || p.Calibration != nil && !hasPieces(p.Calibration.Size) {
			return false
		}
	}
	return d.Version > 0 && len(d.Parts) > 0
}

// consistent reports whether all the sizes agree, so that using the model cannot panic.
func (d *description) consistent() bool {
	inputs, used := len(d.Lowest), len(d.Used)
	return len(d.Highest) == inputs && (d.InputNames == nil || len(d.InputNames) == inputs) && used > 0 &&
		all(d.Used, func(j int) bool { return 0 <= j && j < inputs }) &&
		(d.OutputNames == nil || len(d.OutputNames) == (&Model{*d}).outputs()) &&
		all(d.Parts, func(p *part) bool { return p.consistent(used) && (len(d.Parts) == 1 || len(p.Encoding.Mean) == 1) })
}

func (p *part) consistent(inputs int) bool {
	e, c := p.Encoding, p.Calibration
	columns := len(e.Mean)
	encodes := columns > 0 && len(e.Sign) == columns && len(e.Scale) == columns && len(e.Basis)/columns == e.Modes &&
		(e.Scaling == Linear || e.Scaling == Log || e.Scaling == NormAndShape && e.Modes > 0)
	if !encodes || !all(p.Members, func(m *member) bool { return m.consistent(inputs, e.coefficients()) }) {
		return false
	}
	if c == nil {
		return p.Trials == nil
	}
	return len(c.Ranks) > 0 && len(c.Scores) == len(c.Ranks)*columns && c.Size.consistent(inputs, 1) && len(p.Inputs) == inputs &&
		slices.ContainsFunc(p.Trials, func(t Trial) bool { return t.Weight != 0 })
}

func (m *member) consistent(inputs, coefficients int) bool {
	if f, n := m.Features, m.Network; n != nil {
		return len(f.LogFloor) == inputs && len(f.Scaler.Offset) == inputs && len(f.Scaler.Scale) == inputs &&
			n.plain().Validate() == nil && n.Sizes[0] == f.count() && n.Sizes[len(n.Sizes)-1] == coefficients
	}
	for _, process := range m.Processes {
		if !process.Valid(inputs) {
			return false
		}
		coefficients -= len(process.Means)
	}
	return coefficients == 0
}

func all[T any](values []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(values, func(v T) bool { return !holds(v) })
}
