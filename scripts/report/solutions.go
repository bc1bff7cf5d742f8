package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var foldedSolution = regexp.MustCompile("(?s)<summary>[^\n]*Solution.*?\n```go\n(.*?)\n```")

func (c cell) isCheck() bool { return strings.Contains(c.code(), "notebook.Verify") }

func (c cell) shows(class string) bool {
	return slices.ContainsFunc(c.Outputs, func(o output) bool { return strings.Contains(o.content("text/html"), `class="`+class) })
}

// addSolutions follows each folded solution with its code and the checking cell above it.
func (n *notebook) addSolutions() {
	var cells []cell
	var check lines
	for _, c := range n.Cells {
		cells = append(cells, c)
		if c.isCheck() {
			check = c.Source
		} else if code := foldedSolution.FindStringSubmatch(string(c.Source)); code != nil && !c.isCode() {
			cells = append(cells, n.added(solution, c.number, lines(code[1])), n.added(recheck, c.number, check))
			check = ""
		}
	}
	n.Cells = cells
}

// checkSolutions requires each check to fail as the exercise is set, and to pass with its solution.
func (n *notebook) checkSolutions() error {
	var waiting *cell
	for _, c := range n.Cells {
		switch {
		case c.role == recheck && waiting == nil:
			return fmt.Errorf("%v has no checking cell above it", c)
		case c.role == recheck && (c.shows("ersatz-unsolved") || !c.shows("ersatz-solved")):
			return fmt.Errorf("%v does not pass its check", c)
		case c.role == recheck:
			waiting = nil
		case c.role != written || !c.isCheck():
		case waiting != nil:
			return fmt.Errorf("%v has no folded solution below it", waiting)
		case !c.shows("ersatz-unsolved"):
			return fmt.Errorf("%v passes before its exercise is solved", c)
		default:
			waiting = &c
		}
	}
	if waiting != nil {
		return fmt.Errorf("%v has no folded solution below it", waiting)
	}
	return nil
}
