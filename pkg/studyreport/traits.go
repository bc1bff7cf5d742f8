package studyreport

import (
	"strconv"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/study"
)

// trait is one of the ways in which cells differ.
type trait struct {
	heading, noun string
	of            func(study.Cell) string
}

var (
	runs    = trait{"Training runs", "runs", func(c study.Cell) string { return strconv.Itoa(c.Size) }}
	neurons = trait{"Neurons", "neurons", func(c study.Cell) string { return c.Hidden.String() }}
	scaling = trait{"Scaling", "scaling", func(c study.Cell) string { return string(c.Scaling) }}
)

// splitTraits tells the traits that all the cells share from those in which they vary.
func splitTraits(results study.Results, traits ...trait) (shared, varied []trait) {
	for _, t := range traits {
		if len(groupBy(results, t)) > 1 {
			varied = append(varied, t)
		} else {
			shared = append(shared, t)
		}
	}
	return shared, varied
}

// groupBy gathers the cells that agree in the traits, in the order of their first appearance.
func groupBy(results study.Results, traits ...trait) []study.Results {
	var groups []study.Results
	places := map[string]int{}
	for _, r := range results {
		key := label(r.Cell, traits)
		if _, ok := places[key]; !ok {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], r)
	}
	return groups
}

// heading is like "Training runs, Neurons".
func heading(traits []trait) string {
	return join(traits, func(t trait) string { return t.heading })
}

// label is like "100, 5".
func label(cell study.Cell, traits []trait) string {
	return join(traits, func(t trait) string { return t.of(cell) })
}

// describe is like "100 runs, 5 neurons", for traits that the results share.
func describe(results study.Results, traits []trait) string {
	if len(results) == 0 {
		return ""
	}
	return join(traits, func(t trait) string {
		value := t.of(results[0].Cell)
		if value == "1" {
			return value + " " + strings.TrimSuffix(t.noun, "s")
		}
		return value + " " + t.noun
	})
}

func join(traits []trait, text func(trait) string) string {
	parts := make([]string, len(traits))
	for i, t := range traits {
		parts[i] = text(t)
	}
	return strings.Join(parts, ", ")
}
