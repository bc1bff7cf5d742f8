package main

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"slices"
	"strconv"
	"strings"
)

// source is the file that GoNB composes from the cell and the declarations of earlier cells.
// Its names are resolved by the parser, which unlike go/types needs no imports loaded, and which
// errs only by taking a struct literal's key for a variable.
type source struct {
	text  []byte
	lines *token.File
	file  *ast.File
}

func parseCell(path string) (*source, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, text, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	return &source{text, files.File(file.Pos()), file}, nil
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value)
	return path
}

func (s *source) imports(path string) bool {
	return slices.ContainsFunc(s.file.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == path })
}

func (s *source) mentions(names ...string) bool {
	for node := range ast.Preorder(s.file) {
		if name, ok := node.(*ast.Ident); ok && slices.Contains(names, name.Name) {
			return true
		}
	}
	return false
}

// digest identifies the code of nodes, whatever its comments and layout.
func (s *source) digest(nodes ...ast.Node) string {
	var words []string
	for _, node := range nodes {
		text := s.text[s.lines.Offset(node.Pos()):s.lines.Offset(node.End())]
		var tokens scanner.Scanner
		tokens.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
		for _, kind, literal := tokens.Scan(); kind != token.EOF; _, kind, literal = tokens.Scan() {
			if last := len(words) - 1; (kind == token.RBRACE || kind == token.RPAREN) && (words[last] == ";" || words[last] == ",") {
				words = words[:last]
			}
			if !kind.IsLiteral() {
				literal = kind.String()
			}
			words = append(words, literal)
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(words, "\x00"))))[:32]
}

// names lists the identifiers in a node that may stand for a declaration, which x's field x.f does not.
func names(node ast.Node) (found []*ast.Ident) {
	ast.Inspect(node, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			found = append(found, names(node.X)...)
			return false
		case *ast.Ident:
			found = append(found, node)
		}
		return true
	})
	return found
}

// local reports whether a name is declared inside a function.
func (s *source) local(name *ast.Ident) bool {
	return name.Obj != nil && s.file.Scope.Lookup(name.Name) != name.Obj
}

// uses lists the package-level names in nodes.
func (s *source) uses(nodes ...ast.Node) []string {
	var used []string
	for _, node := range nodes {
		for _, name := range names(node) {
			if !s.local(name) {
				used = append(used, name.Name)
			}
		}
	}
	slices.Sort(used)
	return slices.Compact(used)
}

// definition returns the code that gives a constant or type its meaning: for a constant that
// counts or repeats, the whole block.
func (s *source) definition(spec ast.Node) ast.Node {
	constant, ok := spec.(*ast.ValueSpec)
	if ok && (constant.Values == nil || slices.Contains(s.uses(constant), "iota")) {
		for node := range ast.Preorder(s.file) {
			if block, ok := node.(*ast.GenDecl); ok && slices.Contains(block.Specs, ast.Spec(constant)) {
				return block
			}
		}
	}
	return spec
}

// closure returns a function literal with the local types and constants that it needs, and
// the local variables that it captures.
func (s *source) closure(literal *ast.FuncLit) (code []ast.Node, captured []string) {
	code = []ast.Node{literal}
	for i := 0; i < len(code); i++ {
		for _, name := range names(code[i]) {
			if !s.local(name) || within(name.Obj.Pos(), code[i]) {
				continue
			}
			switch spec := name.Obj.Decl.(type) {
			case *ast.TypeSpec, *ast.ValueSpec:
				if name.Obj.Kind != ast.Var {
					if definition := s.definition(spec.(ast.Node)); !slices.Contains(code, definition) {
						code = append(code, definition)
					}
				}
			}
			if name.Obj.Kind == ast.Var && within(name.Pos(), literal.Body) && !slices.Contains(captured, name.Name) {
				captured = append(captured, name.Name)
			}
		}
	}
	return code, captured
}

func within(position token.Pos, node ast.Node) bool {
	return node.Pos() <= position && position < node.End()
}

// receiver returns the name of a method's type and of that type's parameters.
func receiver(function *ast.FuncDecl) (name string, parameters []string) {
	if function.Recv == nil || len(function.Recv.List) == 0 {
		return "", nil
	}
	for _, ident := range names(function.Recv.List[0].Type) {
		parameters = append(parameters, ident.Name)
	}
	return parameters[0], parameters[1:]
}

// typeParameters lists those that are in scope in a declaration.
func typeParameters(decl ast.Decl) []string {
	function, ok := decl.(*ast.FuncDecl)
	if !ok {
		return nil
	}
	_, parameters := receiver(function)
	if function.Type.TypeParams != nil {
		for _, field := range function.Type.TypeParams.List {
			for _, name := range field.Names {
				parameters = append(parameters, name.Name)
			}
		}
	}
	return slices.DeleteFunc(parameters, func(name string) bool { return name == "_" })
}

// assigned lists the package.Variable that the notebook assigns to, or to a part of.
func (s *source) assigned() (variables []*ast.SelectorExpr) {
	for node := range ast.Preorder(s.file) {
		var targets []ast.Expr
		switch statement := node.(type) {
		case *ast.AssignStmt:
			targets = statement.Lhs
		case *ast.IncDecStmt:
			targets = []ast.Expr{statement.X}
		}
		for _, target := range targets {
			if variable := rootSelector(target); variable != nil && variable.X.(*ast.Ident).Obj == nil {
				variables = append(variables, variable)
			}
		}
	}
	return variables
}

// rootSelector returns a.b of a.b.c[i], or nil.
func rootSelector(target ast.Expr) *ast.SelectorExpr {
	switch target := ast.Unparen(target).(type) {
	case *ast.SelectorExpr:
		if _, ok := target.X.(*ast.Ident); ok {
			return target
		}
		return rootSelector(target.X)
	case *ast.IndexExpr:
		return rootSelector(target.X)
	case *ast.StarExpr:
		return rootSelector(target.X)
	}
	return nil
}
