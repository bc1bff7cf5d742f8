package report

import (
	"fmt"
	"math"
	"strconv"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/figure"
	"github.com/ersatz-lab/ersatz/pkg/internal/program"
	"github.com/ersatz-lab/ersatz/pkg/metric"
)

// page collects sections in order.
type page []*section

func (p *page) add(title, text string, values ...any) *section {
	*p = append(*p, &section{Title: title, Text: fmt.Sprintf(text, values...)})
	return (*p)[len(*p)-1]
}

func (s *Score) sections() page {
	var p page
	s.addOverall(&p)
	if s.isField() {
		s.addMaps(&p)
	}
	if len(s.Groups) > 0 {
		p.add("By part", "Share is the part of the whole squared error.").table(s.Groups.Tabulate())
	}
	runs := p.add("The worst runs", "SE is a run's squared error, averaged over its values. Rows count from 1.").
		table(s.WorstRuns.Tabulate()).draw("The squared error of each run", s.RunErrors())
	if s.isField() {
		runs.draw("Truth, prediction and error of the worst run", s.WorstRun())
	}
	sampled := ""
	if all := len(s.shown().Rows) * s.Values; len(s.Sample.Truth) < all {
		sampled = fmt.Sprintf(" These two figures show an evenly spaced %d of the %d values.", len(s.Sample.Truth), all)
	}
	p.add(s.titled("Predictions against the truth"), "A perfect model lies on the diagonal. Counts are on a log axis, to show rare large errors.%s", sampled).
		draw("Predictions against the truth", s.Parity()).draw("The distribution of the error", s.Distribution())
	if s.Comparison != nil {
		s.addComparison(&p)
	}
	s.addProvenance(&p)
	return p
}

func (s *Score) addOverall(p *page) {
	text := fmt.Sprintf("The MSE is %.4g", s.MSE)
	if s.Interval != nil && !math.IsInf(s.MSE, 1) {
		text += fmt.Sprintf(" (95%% bootstrap interval over the runs: %v)", s.Interval)
	}
	if s.Weights != nil {
		text += ", " + s.weighting()
	}
	text += ". Relative is the norm of the error over the norm of the truth."
	if !s.isField() && s.Values > 1 {
		text += " These figures pool all columns; if their units differ, read them by part below."
	}
	overall := p.add("Overall", "%s", text).table(s.Tabulate())
	if s.Standardised != nil {
		_, rows := s.Standardised.Tabulate()
		overall.Tables[0].Rows = append(overall.Tables[0].Rows, rows...)
	}
	if s.Failed != nil {
		failed := p.add("The model failed", "%d of %d predictions hold a NaN or an infinity. Such a value counts as an infinite error, "+
			"and so does every mean that includes it.", len(s.Failed), len(s.Rows)).table(failures(s.Failed))
		failed.Alert = true
		if s.Finished != nil {
			p.add("The runs that it finished", "This is not the model's score: it leaves out the failures. The figures and the worst points below use these runs.").
				table(s.Finished.Tabulate())
		}
	}
	if s.SetAside != nil {
		p.add("Runs set aside", "Their truth holds a NaN or an infinity, so they are not scored.").table(failures(s.SetAside))
	}
}

func failures(runs []dataset.Failure) (header []string, rows [][]string) {
	for _, run := range runs {
		rows = append(rows, []string{strconv.Itoa(run.Row + 1), run.Reason})
	}
	return []string{"row", "reason"}, rows
}

func (s *Score) addMaps(p *page) {
	e := s.shown()
	text := "The PMSE is the squared error at a point, averaged over the runs."
	if s.Components > 1 {
		text += " The first map adds up the components."
	}
	if s.Warning != "" {
		text += " Note that " + s.Warning + "."
	}
	if s.Mesh == nil {
		text += " With no mesh, the points stand in the order of the columns."
	} else {
		text += fmt.Sprintf(" The values lie on the mesh's %d %v.", s.Mesh.Count(s.Location), s.Location)
	}
	maps := p.add("Where the model is wrong", "%s", text).draw("The PMSE", s.Map())
	if s.Mesh != nil && s.Mesh.Dimension() == 3 {
		cut, plane := s.Map(), s.Drawing.Cut
		if plane.Point == nil && len(s.WorstPoints) > 0 && s.WorstPoints[0].Place != nil {
			plane.Point = justInside(s.Mesh, s.WorstPoints[0].Place.Position)
		}
		cut.Title, cut.Cut = s.titled("The PMSE in a cut"), &plane
		maps.draw(cut.Title, cut)
	}
	if s.Components > 1 {
		maps.draw("The PMSE of each component", s.ComponentMap(s.titled("PMSE by component"), e.PMSE, figure.Scale{Label: s.label("PMSE", true)}))
	}
	if s.Standardised != nil {
		pmse := make([]float64, s.Values)
		for j, scale := range s.Standardised.Scale {
			pmse[j] = e.PMSE[j] / (scale * scale)
		}
		maps.draw("The standardised PMSE", s.ComponentMap(s.titled("PMSE over the variance of the training outputs"), pmse, figure.Scale{Label: "PMSE, standardised"}))
	}
	p.add(s.titled("The worst points"), "A real hot spot has its whole 95%% interval far above the MSE. "+
		"If the interval reaches down to it, or one run has most of the error, look at that run.").table(s.WorstPoints.Tabulate())
	p.add("Bias", "The mean of prediction − truth shows where the model errs the same way in every run.").
		draw("The bias", s.ComponentMap(s.titled("Mean signed error"), e.Point.Bias, figure.Scale{Label: s.label("Bias", false), Map: figure.Diverging}))
}

func (s *Score) addComparison(p *page) {
	c := p.add("Against the baseline", "The baseline is first and this model second, so a negative difference favours this model. "+
		"Better and worse count the values whose 95%% paired bootstrap interval excludes 0; between equally good models, about 5%% do by chance.").
		table(s.Comparison.Tabulate())
	if s.isField() {
		c.draw("The difference in PMSE", s.ComponentMap("PMSE less the baseline's (blue: better)", s.Comparison.Difference,
			figure.Scale{Label: s.label("Difference", true), Map: figure.Diverging}))
	} else {
		c.table(differences(s.Comparison))
	}
}

func differences(c *metric.Comparison) (header []string, rows [][]string) {
	for j, column := range c.First.ByColumn() {
		rows = append(rows, []string{column.Name, fmt.Sprintf("%.4g", c.Difference[j]), c.Intervals[j].String()})
	}
	return []string{"", "difference in MSE", "interval"}, rows
}

func (s *Score) addProvenance(p *page) {
	c := p.add("To repeat this", "Computed by ersatz %s on the backend %s, with the bootstrap seed %d.", program.Version(), s.Backend, s.Seed)
	var rows [][]string
	for _, input := range s.Inputs {
		rows = append(rows, []string{input.Role, input.Name})
	}
	if rows != nil {
		c.table([]string{"input", "file"}, rows)
	}
}
