package mesh

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// The names of element types, by dimension. The number in each is that of the nodes.
var (
	abaqusSolid   = regexp.MustCompile(`^(?:[A-Z]*3D|SC|CSS)(\d+)`)
	abaqusSurface = regexp.MustCompile(`^(?:C(?:PEG|PE|PS|GAX|AX)|WARP2D|D?C2D|DCC2D|DC+AX|AC(?:2D|AX)|COH(?:2D|AX)|EMC2D|S?F?M3D|R3D|STRI|D?S)(\d)`)
	abaqusLine    = regexp.MustCompile(`^(?:T[23]D|RB?2D|RB3D|RAX|DC+1D|AC1D)(\d)`)
	abaqusBeam    = regexp.MustCompile(`^(?:B[23]|PIPE[23]|ELBOW3|D?SAX|MG?AX)(\d)`)
	abaqusPoint   = regexp.MustCompile(`^(?:MASS|ROTARYI|HEATCAP|SPRING|DASHPOT|CONN|D?GAP|DCOUP|JOINT|IT[ST])`)
)

// abaqusKind returns the kind of an element type: vertex for masses, springs and connectors.
func abaqusKind(elementType string) (Kind, error) {
	if abaqusPoint.MatchString(elementType) {
		return vertex, nil
	}
	if match := abaqusBeam.FindStringSubmatch(elementType); match != nil {
		if match[1] == "2" {
			return Line3, nil
		}
		return Line, nil
	}
	for i, pattern := range []*regexp.Regexp{abaqusLine, abaqusSurface, abaqusSolid} {
		if match := pattern.FindStringSubmatch(elementType); match != nil {
			nodes, _ := strconv.Atoi(match[1])
			if kind, ok := kindWith(i+1, nodes); ok && kind != Hexahedron27 {
				return kind, nil
			}
			break
		}
	}
	return 0, fmt.Errorf("the element type %.40q is not supported", elementType)
}

func (d *abaqusDeck) elementLines(parameters map[string]string) (func([]string) error, error) {
	kind, err := abaqusKind(strings.ToUpper(parameters["type"]))
	if err != nil {
		return nil, err
	}
	scope, set := d.current, d.current.set("elset", parameters["elset"])
	return func(fields []string) error {
		if kind == vertex {
			fields = fields[:1]
		}
		for _, field := range fields {
			label, err := parseLabel(field)
			if err != nil {
				return err
			}
			d.pending = append(d.pending, label)
		}
		label, nodes := d.pending[0], d.pending[1:]
		if len(nodes) < kind.NumNodes() {
			return nil
		}
		if len(nodes) > kind.NumNodes() && kind.Dimension() > 1 { // A beam may add a node to orient it.
			return fmt.Errorf("element %d has %d nodes; expected %d for %s", label, len(nodes), kind.NumNodes(), parameters["type"])
		}
		if kind == Line3 { // Abaqus lists end, middle, end.
			nodes[1], nodes[2] = nodes[2], nodes[1]
		}
		scope.kinds, scope.cellLabels = append(scope.kinds, kind), append(scope.cellLabels, label)
		scope.nodes = append(scope.nodes, nodes[:kind.NumNodes()]...)
		set.add(labelRange{first: label, last: label, step: 1})
		d.pending = d.pending[:0]
		return nil
	}, nil
}
