package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/notebook/cell"
)

// description is a cell.Program in the making.
type description struct {
	cell.Program
	*source
	addresses map[string]string // An expression for each variable.
	imported  []string          // Import specs that those expressions need.
	probes    map[int]string    // Code to insert, by offset.
}

// describe returns the files to build the cell from: its source with a probe at the start of each
// function literal, and one that registers the program. With no digests, nothing can be kept.
func describe(s *source, packageNames, digests map[string]string) map[string][]byte {
	d := description{
		Program: cell.Program{Decls: map[string]cell.Decl{}, Packages: digests},
		source:  s, addresses: map[string]string{}, probes: map[int]string{},
	}
	if digests != nil {
		d.addImports(packageNames)
		for _, decl := range s.file.Decls {
			d.addDeclaration(decl)
			d.addLiterals(decl)
		}
	}
	// Files are initialised in the order of their names.
	return map[string][]byte{"0ersatz.go": d.registration(), "main.go": d.probed()}
}

// add extends a declaration with more code.
func (d *description) add(name string, code ...ast.Node) {
	decl := d.Decls[name]
	decl.Code += d.digest(code...)
	decl.Uses = append(decl.Uses, d.uses(code...)...)
	d.Decls[name] = decl
}

func (d *description) addImports(packageNames map[string]string) {
	d.Always = []string{"init"}
	for _, spec := range d.file.Imports {
		path := importPath(spec)
		name := packageNames[path]
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if name == "." || name == "_" {
			name = "import " + path
			d.Always = append(d.Always, name)
		}
		d.Decls[name] = cell.Decl{Import: path}
		if path == "C" { // The comment above it is code.
			d.Decls["C"] = cell.Decl{Code: fmt.Sprintf("%x", sha256.Sum256(d.text))}
		}
	}
	for _, variable := range d.assigned() {
		qualifier := variable.X.(*ast.Ident).Name
		if path := d.Decls[qualifier].Import; path != "" {
			name := qualifier + "." + variable.Sel.Name
			d.Decls[name], d.addresses[name] = cell.Decl{}, "&"+name
			d.Always = append(d.Always, name)
			d.imported = append(d.imported, fmt.Sprintf("%s %q", qualifier, path))
		}
	}
}

func (d *description) addDeclaration(decl ast.Decl) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		name, _ := receiver(decl)
		d.add(cmp.Or(name, decl.Name.Name), decl)
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				d.add(spec.Name.Name, spec)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					switch {
					case name.Name == "_":
					case decl.Tok == token.CONST:
						d.add(name.Name, d.definition(spec))
					default:
						d.Decls[name.Name], d.addresses[name.Name] = cell.Decl{}, "&"+name.Name
					}
				}
			}
		}
	}
}

func (d *description) addLiterals(decl ast.Decl) {
	for node := range ast.Preorder(decl) {
		literal, ok := node.(*ast.FuncLit)
		if !ok {
			continue
		}
		code, captured := d.closure(literal)
		for _, parameter := range typeParameters(decl) {
			captured = append(captured, "(*"+parameter+")(nil)")
		}
		described := cell.Decl{Code: d.digest(code...), Uses: d.uses(code...), Captures: captured}
		name := fmt.Sprintf("func %x", sha256.Sum256(fmt.Append(nil, described)))
		d.Decls[name] = described
		d.probes[d.lines.Offset(literal.Body.Lbrace)+1] = fmt.Sprintf("if _ersatzProbing() { _ersatzAnswer(%q, %s) };", name, strings.Join(captured, ", "))
		for line := d.lines.Line(literal.Pos()); line <= d.lines.Line(literal.Body.Lbrace); line++ {
			d.Literals = append(d.Literals, line)
		}
	}
}

// probed returns the source with its probes, every line where it was.
func (d *description) probed() []byte {
	var text []byte
	from := 0
	for _, offset := range slices.Sorted(maps.Keys(d.probes)) {
		text = append(append(text, d.text[from:offset]...), d.probes[offset]...)
		from = offset
	}
	return append(text, d.text[from:]...)
}

const registration = `package main

import (
	_ersatzRuntime "runtime"
	_ "unsafe"
	_ersatzCell %q
	%s
)

var _ = _ersatzCell.Start(_ersatzProgram(), _ersatzObserve)

func _ersatzProgram() *_ersatzCell.Program {
	program := %s
	_, file, _, _ := _ersatzRuntime.Caller(0)
	program.File, program.Variables = file[:len(file)-len("0ersatz.go")]+"main.go", _ersatzVariables{}
	return &program
}

//go:linkname _ersatzObserve internal/testlog.SetLogger
func _ersatzObserve(_ersatzCell.Observer)

func _ersatzProbing() bool { return _ersatzCell.Probing() }

func _ersatzAnswer(name string, captured ...interface{}) { _ersatzCell.Answer(name, captured...) }

type _ersatzVariables struct{}

func (_ersatzVariables) Address(_ersatzName string) interface{} {
	switch _ersatzName {
%s
	}
	return nil
}
`

func (d *description) registration() []byte {
	var cases bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(d.addresses)) {
		fmt.Fprintf(&cases, "case %q: return %s\n", name, d.addresses[name])
	}
	slices.Sort(d.imported)
	program := goSyntaxType.Replace(fmt.Sprintf("%#v", d.Program))
	return fmt.Appendf(nil, registration, notebookPackage+"/cell", strings.Join(slices.Compact(d.imported), "\n"), program, &cases)
}

var goSyntaxType = strings.NewReplacer("cell.Program{", "_ersatzCell.Program{", "cell.Decl{", "_ersatzCell.Decl{")
