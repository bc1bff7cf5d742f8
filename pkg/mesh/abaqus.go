package mesh

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/internal/plaintext"
)

// maxIncludes bounds the files that one deck may pull in, which also ends a cycle.
const maxIncludes = 1000

// abaqusDeck is the state of reading an Abaqus or CalculiX input file.
type abaqusDeck struct {
	dir      string
	includes int
	// root holds what stands outside parts and instances: the assembly, or a whole flat deck.
	root, current *abaqusScope
	parts         map[string]*abaqusScope
	instances     []*abaqusScope
	// data takes the data lines of the last keyword, and is nil if they do not matter.
	data func(fields []string) error
	// pending holds the label and nodes of an element that goes on in the next line.
	pending []int64
}

func readAbaqus(path string) (*Mesh, error) {
	d := &abaqusDeck{dir: filepath.Dir(path), root: newAbaqusScope(""), parts: map[string]*abaqusScope{}}
	d.current = d.root
	if err := d.readFile(path); err != nil {
		return nil, err
	}
	if err := d.endBlock(); err != nil {
		return nil, err
	}
	if d.current != d.root {
		return nil, fmt.Errorf("the file ends inside %q; expected *End Part or *End Instance", d.current.name)
	}
	return d.assemble()
}

func (d *abaqusDeck) readFile(path string) error {
	text, err := plaintext.ReadFile(path)
	if err != nil {
		return err
	}
	var fields []string
	number, keywordLine := 0, ""
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "**") {
			continue
		}
		if keywordLine != "" && line[0] != '*' && strings.Contains(line, "=") {
			line = keywordLine + line
		} else if keywordLine != "" {
			if err := d.keyword(keywordLine); err != nil {
				return fmt.Errorf("line %d: %w", number-1, err)
			}
		}
		switch keywordLine = ""; {
		case line[0] == '*' && strings.HasSuffix(line, ","):
			keywordLine = line
		case line[0] == '*':
			err = d.keyword(line)
		case d.data != nil:
			fields = fields[:0]
			for field := range strings.SplitSeq(strings.TrimRight(line, ", \t"), ",") {
				fields = append(fields, strings.TrimSpace(field))
			}
			err = d.data(fields)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	return nil
}

func (d *abaqusDeck) include(name string) error {
	if d.includes++; d.includes > maxIncludes {
		return errTooManyIncludes
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(d.dir, name)
	}
	err := d.readFile(name)
	if errors.Is(err, errTooManyIncludes) {
		return errTooManyIncludes
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

var errTooManyIncludes = fmt.Errorf("more than %d included files; does a file include itself?", maxIncludes)

func (d *abaqusDeck) endBlock() error {
	if len(d.pending) > 0 {
		return fmt.Errorf("element %d ends after %d nodes; expected more for its type", d.pending[0], len(d.pending)-1)
	}
	d.data = nil
	return nil
}

func parseKeyword(line string) (keyword string, parameters map[string]string) {
	squeeze := func(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), "")) }
	keyword, rest, _ := strings.Cut(line[1:], ",")
	parameters = map[string]string{}
	for parameter := range strings.SplitSeq(rest, ",") {
		key, value, _ := strings.Cut(parameter, "=")
		parameters[squeeze(key)] = strings.Trim(value, " \t\"")
	}
	return squeeze(keyword), parameters
}

func (d *abaqusDeck) keyword(line string) (err error) {
	keyword, parameters := parseKeyword(line)
	if keyword == "include" {
		return d.include(parameters["input"])
	}
	if err := d.endBlock(); err != nil {
		return err
	}
	switch keyword {
	case "part":
		d.current = newAbaqusScope(parameters["name"])
		d.parts[strings.ToLower(parameters["name"])] = d.current
	case "instance":
		part := d.parts[strings.ToLower(parameters["part"])]
		if part == nil {
			return fmt.Errorf("instance %q is of the part %q, which is not defined", parameters["name"], parameters["part"])
		}
		d.current = part.instance(parameters["name"])
		d.instances = append(d.instances, d.current)
		d.data = d.current.place
	case "endpart", "endinstance":
		d.current = d.root
	case "node":
		d.data, err = d.nodeLines(parameters)
	case "element":
		d.data, err = d.elementLines(parameters)
	case "nset", "elset":
		d.data, err = d.setLines(keyword, parameters)
	case "system":
		d.data = func([]string) error { return errNeedsExpansion("*System") }
	case "ngen", "nfill", "ncopy", "nmap", "elgen", "elcopy":
		return errNeedsExpansion("*" + keyword)
	}
	if input := parameters["input"]; err == nil && d.data != nil && input != "" {
		return d.include(input)
	}
	return err
}

func errNeedsExpansion(keyword string) error {
	return fmt.Errorf("%s is not supported; expected every node and element listed, in global coordinates", keyword)
}

func parseLabel(field string) (int64, error) {
	label, err := strconv.ParseInt(field, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("found %.40q; expected a whole number", field)
	}
	return label, nil
}

// parseReals fills values from fields. As in Abaqus, a blank or absent field is 0.
func parseReals(values []float64, fields []string) error {
	for i, field := range fields[:min(len(fields), len(values))] {
		var ok bool
		if values[i], ok = plaintext.Float(field); !ok && field != "" {
			return fmt.Errorf("found %.40q; expected a number", field)
		}
	}
	return nil
}

func (d *abaqusDeck) nodeLines(parameters map[string]string) (func([]string) error, error) {
	system := strings.ToUpper(parameters["system"])
	if system != "" && system != "R" && system != "C" {
		return nil, errNeedsExpansion("*Node with system=" + system)
	}
	scope, set := d.current, d.current.set("nset", parameters["nset"])
	return func(fields []string) error {
		label, err := parseLabel(fields[0])
		if err != nil {
			return err
		}
		var p [3]float64
		if err := parseReals(p[:], fields[1:]); err != nil {
			return err
		}
		if system == "C" {
			sin, cos := math.Sincos(p[1] * math.Pi / 180)
			p[0], p[1] = p[0]*cos, p[0]*sin
		}
		scope.points, scope.pointLabels = append(scope.points, p), append(scope.pointLabels, label)
		set.add(labelRange{first: label, last: label, step: 1})
		return nil
	}, nil
}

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

func (d *abaqusDeck) findInstance(name string) *abaqusScope {
	if i := slices.IndexFunc(d.instances, func(s *abaqusScope) bool { return strings.EqualFold(s.name, name) }); i >= 0 {
		return d.instances[i]
	}
	return nil
}

func (d *abaqusDeck) setLines(keyword string, parameters map[string]string) (func([]string) error, error) {
	set := d.current.set(keyword, parameters[keyword])
	instance := d.findInstance(parameters["instance"])
	if instance == nil && parameters["instance"] != "" {
		return nil, fmt.Errorf("the instance %q is not defined", parameters["instance"])
	}
	if _, ok := parameters["generate"]; ok {
		return func(fields []string) (err error) {
			bounds := [3]int64{0, -1, 1}
			for i := 0; i < min(len(fields), 3) && err == nil; i++ {
				bounds[i], err = parseLabel(fields[i])
			}
			if err != nil || bounds[0] < 0 || bounds[1] < bounds[0] || bounds[2] < 1 {
				return fmt.Errorf("found %.40q; expected first, last, step", strings.Join(fields, ", "))
			}
			set.add(labelRange{instance, bounds[0], bounds[1], bounds[2]})
			return nil
		}, nil
	}
	source := keyword
	if _, ok := parameters["elset"]; ok {
		source = "elset"
	}
	if source != keyword { // The nodes of element sets.
		return func([]string) error { return nil }, nil
	}
	return func(fields []string) error {
		for _, field := range fields {
			if err := d.addMember(set, keyword, instance, strings.Trim(field, `"`)); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

// addMember adds a label or an earlier set, either of which may start with "instance.".
func (d *abaqusDeck) addMember(set *abaqusSet, keyword string, instance *abaqusScope, member string) error {
	if prefix, rest, ok := strings.Cut(member, "."); ok && d.findInstance(prefix) != nil {
		instance, member = d.findInstance(prefix), rest
	}
	if label, err := strconv.ParseInt(member, 10, 64); err == nil {
		set.add(labelRange{instance, label, label, 1})
		return nil
	}
	owner := d.current
	if instance != nil {
		owner = instance
	}
	other := owner.sets[setKey{keyword, strings.ToLower(member)}]
	if other == nil && member != "" {
		return fmt.Errorf("found %.40q; expected a label or the name of an earlier set", member)
	}
	set.include(other, instance)
	return nil
}
