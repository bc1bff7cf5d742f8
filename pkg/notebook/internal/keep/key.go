package keep

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/notebook/cell"
	"github.com/ersatz-lab/ersatz/pkg/notebook/internal/codec"
)

// dependencies has a digest, by name, of each piece of code and each value that a function can reach.
type dependencies map[string]string

// survey collects dependencies.
type survey struct {
	program *cell.Program
	found   dependencies
	types   map[reflect.Type]bool
	pending []string
	probing []reflect.Value // The literals whose captured values are being written.
}

// dependenciesOf follows a function through the notebook's declarations, the values of the
// variables that they use, and the code that those values lead to in turn.
func dependenciesOf(program *cell.Program, function any) (dependencies, error) {
	s := survey{program: program, found: dependencies{}, types: map[reflect.Type]bool{}, pending: slices.Clone(program.Always)}
	if err := s.root(reflect.ValueOf(function)); err != nil {
		return nil, err
	}
	for len(s.pending) > 0 {
		name := s.pending[0]
		s.pending = s.pending[1:]
		if err := s.declaration(name); err != nil {
			return nil, err
		}
	}
	return s.found, nil
}

// root records each captured variable under its own name, for messages to use.
func (s *survey) root(function reflect.Value) error {
	s.visitType(function.Type())
	name, captured, err := s.identify(function)
	if err != nil {
		return fmt.Errorf("it was given %w: pass it a func written in the notebook", err)
	}
	s.found["func"] = name
	for i, value := range captured {
		variable := s.program.Decls[name].Captures[i]
		if err := s.value("local "+variable, variable, reflect.ValueOf(&value).Elem()); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) declaration(name string) error {
	decl, declared := s.program.Decls[name]
	if _, done := s.found["decl "+name]; done || !declared {
		return nil
	}
	s.found["decl "+name] = decl.Code + decl.Import
	s.pending = append(s.pending, decl.Uses...)
	s.visitPackage(decl.Import)
	if address := s.program.Variables.Address(name); address != nil {
		return s.value("var "+name, name, reflect.ValueOf(&address).Elem())
	}
	return nil
}

func (s *survey) value(key, name string, v reflect.Value) error {
	hash := sha256.New()
	if err := codec.NewEncoder(hash, s.opaque).Encode(v); err != nil {
		return fmt.Errorf("a change in %s could go unseen, because it holds %w: make it inside the function, or in a func that this calls", name, err)
	}
	s.found[key] = fmt.Sprintf("%x", hash.Sum(nil))
	return nil
}

// gomlxBackend is the part of a GoMLX backend that tells it from another.
type gomlxBackend interface {
	Name() string
	Description() string
	Finalize()
}

func (s *survey) opaque(e *codec.Encoder, v reflect.Value) error {
	if v.Kind() == reflect.Interface {
		s.visitType(v.Elem().Type())
		e.Text(v.Elem().Type().String())
		if backend, ok := v.Interface().(gomlxBackend); ok {
			e.Text(backend.Name() + backend.Description())
			return nil
		}
		return e.Encode(v.Elem())
	}
	// Values are equal if they hold the same closure, once they are not addressable.
	closure := reflect.ValueOf(v.Interface())
	if i := slices.Index(s.probing, closure); i >= 0 {
		e.Text(fmt.Sprint("recursion ", i))
		return nil
	}
	name, captured, err := s.identify(v)
	if err != nil {
		return err
	}
	s.probing = append(s.probing, closure)
	defer func() { s.probing = s.probing[:len(s.probing)-1] }()
	e.Text(name)
	return e.Encode(reflect.ValueOf(captured))
}

// plainFunction matches the symbol of a function or method, and gives its package and first name.
// Closures (f.func1, or f.1 once inlined), bound methods and
// instances of generic functions carry values that cannot be seen.
var (
	plainFunction = regexp.MustCompile(`^((?:[^\[]*/)?[^./]+)\.(?:\(\*)?([\pL\pN_]+)\)?(?:\.[\pL_][\pL\pN_]*)?$`)
	closureSuffix = regexp.MustCompile(`\.func\d+$`)
	progressBar   = regexp.MustCompile(`/pkg/notebook\.\(\*bar\)\.`)
)

// identify names a function value, returns what it has captured, and queues its code.
func (s *survey) identify(function reflect.Value) (string, []any, error) {
	if function.IsNil() {
		return "", nil, errors.New("a nil function")
	}
	code := runtime.FuncForPC(function.Pointer())
	symbol := code.Name()
	if progressBar.MatchString(symbol) {
		return "progress", nil, nil
	}
	if parts := plainFunction.FindStringSubmatch(symbol); parts != nil && parts[1] != "reflect" && !closureSuffix.MatchString(symbol) {
		if parts[1] == "main" {
			s.pending = append(s.pending, parts[2])
		}
		s.visitPackage(strings.ReplaceAll(parts[1], "%2e", "."))
		return symbol, nil, nil
	}
	if file, line := code.FileLine(code.Entry()); file == s.program.File && slices.Contains(s.program.Literals, line) {
		if name, captured, ok := cell.Probe(function); ok {
			s.pending = append(s.pending, name)
			return name, captured, nil
		}
	}
	return "", nil, fmt.Errorf("a function with hidden values (%s)", symbol[strings.LastIndex(symbol, "/")+1:])
}

func (s *survey) visitPackage(path string) {
	if digest, ok := s.program.Packages[path]; ok {
		s.found["package "+path] = digest
	}
}

var qualifiedName = regexp.MustCompile(`([\w./-]+)\.([\pL\pN_]+)`)

// visitType records the layout of t and queues the code of its methods, and likewise for its parts.
func (s *survey) visitType(t reflect.Type) {
	if s.types[t] {
		return
	}
	s.types[t] = true
	for _, name := range qualifiedName.FindAllStringSubmatch(t.PkgPath()+"."+t.Name(), -1) { // Type arguments too.
		if s.visitPackage(name[1]); name[1] == "main" {
			s.pending = append(s.pending, name[2])
		}
	}
	var parts []reflect.Type
	layout := fmt.Sprint("type ", t, t.Kind(), t.Size())
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type)
			layout += field.Name + string(field.Tag)
		}
	case reflect.Map:
		parts = append(parts, t.Key(), t.Elem())
	case reflect.Array, reflect.Slice, reflect.Pointer:
		parts = append(parts, t.Elem())
	case reflect.Func:
		parts = slices.Collect(t.Outs())
	}
	s.found[fmt.Sprint(layout, parts)] = ""
	for _, part := range parts {
		s.visitType(part)
	}
}
