package surrogate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
)

// Trial is a learner that Fit tried on one output column, or on the field.
type Trial struct {
	Scaling Scaling
	Learner Learner
	// Error is the mean, over the held-out runs, of each one's root mean square error in standard
	// deviations of the outputs.
	Error float64
	// Weight is the learner's share of the model.
	Weight float64
}

// Trials returns what Fit tried, for each output column or for the one field.
func (m *Model) Trials() [][]Trial {
	trials := make([][]Trial, len(m.d.Parts))
	for i, p := range m.d.Parts {
		trials[i] = append(trials[i], p.Trials...)
	}
	return trials
}

func (m *Model) partName(i int) string {
	switch e := m.d.Parts[i].Encoding; {
	case len(e.Mean) > 1:
		return fmt.Sprintf("%d values", len(e.Mean))
	case m.d.OutputNames != nil:
		return m.d.OutputNames[i]
	}
	return fmt.Sprintf("output %d", i+1)
}

// Tabulate gives a row per trial, and one for the blend that the model is.
func (m *Model) Tabulate() (header []string, rows [][]string) {
	for i, p := range m.d.Parts {
		for _, t := range p.Trials {
			weight := ""
			if t.Weight > 0 {
				weight = fmt.Sprintf("%.1f", t.Weight)
			}
			rows = append(rows, []string{m.partName(i), string(t.Scaling), string(t.Learner), fmt.Sprintf("%.3g", t.Error), weight})
		}
		if p.Trials == nil {
			rows = append(rows, []string{m.partName(i), string(Linear), string(PMSEPaper), "", "1.0"})
		} else if len(p.Members) > 1 {
			rows = append(rows, []string{m.partName(i), string(p.Encoding.Scaling), "the blend", fmt.Sprintf("%.3g", p.Error), ""})
		}
	}
	return []string{"output", "scaling", "learner", "validation error", "weight"}, rows
}

// logInputs names the inputs whose logarithms a part's networks and polynomials see.
func (m *Model) logInputs(p *part) (names []string) {
	for k, scaling := range p.Inputs {
		if scaling == Log && slices.ContainsFunc(p.Members, func(m *member) bool { return m.Features != nil }) {
			names = append(names, (&dataset.Table{Names: m.d.InputNames}).Label(m.d.Used[k]))
		}
	}
	return names
}

// String says, in a line per output, what was chosen and why.
func (m *Model) String() string {
	var lines []string
	for i, p := range m.d.Parts {
		if p.Trials == nil {
			return fmt.Sprintf("%s: the PMSE paper's network, fitted to %d runs", m.partName(i), m.d.Provenance.Runs)
		}
		var shares []string
		for _, member := range p.Members {
			shares = append(shares, fmt.Sprintf("%.0f%% %s", 100*member.Weight, member.Learner))
		}
		basis := ""
		if p.Encoding.Modes > 0 {
			basis = fmt.Sprintf(" on %d POD modes", p.Encoding.Modes)
		}
		if logs := m.logInputs(p); logs != nil {
			basis += " and logarithms of " + strings.Join(logs, ", ")
		}
		lines = append(lines, fmt.Sprintf("%s: %s with %s scaling%s errs by %.3g standard deviations on %d held-out runs; no other trial did better by more than chance",
			m.partName(i), strings.Join(shares, " + "), p.Encoding.Scaling, basis, p.Error, p.Calibration.Runs))
	}
	return strings.Join(lines, "\n")
}
