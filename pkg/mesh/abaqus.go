package mesh

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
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

func (d *abaqusDeck) findInstance(name string) *abaqusScope {
	if i := slices.IndexFunc(d.instances, func(s *abaqusScope) bool { return strings.EqualFold(s.name, name) }); i >= 0 {
		return d.instances[i]
	}
	return nil
}
