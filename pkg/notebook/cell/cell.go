// Package cell describes a running notebook cell to notebook.Keep. The kernel's build step,
// scripts/cellgo, writes the calls to it; a notebook has no need to import it.
package cell

import (
	"reflect"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ersatz-lab/ersatz/pkg/notebook/internal/trace"
)

// Program is the code that a cell was built from.
type Program struct {
	// Decls holds the notebook's declarations, imports and function literals by name.
	Decls map[string]Decl
	// Always names what every result depends on: init functions, unnamed imports, and the
	// variables of other packages that the notebook assigns to.
	Always []string
	// Packages has a digest, by import path, of each package with all that it imports.
	Packages map[string]string
	// File is the path of the cell's source, and Literals the lines where function literals start.
	File     string
	Literals []int
	// Variables finds package-level variables. It is an interface so that the compiler does not
	// see them used, which would change the order of their initialisation.
	Variables interface{ Address(name string) any }
}

// Decl is one declaration. A variable has no code, because its value says everything.
type Decl struct {
	// Code is a digest of the source without comments and layout; a type's includes its methods.
	Code string
	// Uses names the declarations that the source mentions.
	Uses []string
	// Captures names the local variables that a function literal answers a probe with.
	Captures []string
	// Import is the path of an imported package.
	Import string
}

// Observer is told by package os of every file and environment variable that the process reads.
type Observer interface {
	Getenv(key string)
	Stat(file string)
	Open(file string)
	Chdir(dir string)
}

var running *Program

// Start records the program, before any of the notebook's variables is initialised. It passes
// observe the Observer to install.
func Start(program *Program, observe func(Observer)) bool {
	running = program
	observe(trace.Observer{})
	return true
}

// Running returns the program given to Start, or nil outside a notebook.
func Running() *Program { return running }

var probes atomic.Int32

// Probing reports whether some goroutine is in Probe. Every function literal of a notebook
// starts by asking, and if so calls Answer.
func Probing() bool { return probes.Load() > 0 }

type answer struct {
	name     string
	captured []any
}

// Answer hands the literal's name and captured values to Probe, and does not return.
// On any other goroutine than the probing one it does nothing.
func Answer(name string, captured ...any) {
	var callers [16]uintptr
	if slices.ContainsFunc(callers[:runtime.Callers(2, callers[:])], inProbe) {
		panic(answer{name, captured})
	}
}

var probeEntry = sync.OnceValue(func() uintptr { return reflect.ValueOf(Probe).Pointer() })

func inProbe(pc uintptr) bool { return runtime.FuncForPC(pc).Entry() == probeEntry() }

// Probe asks one of the notebook's function literals for its name in Program.Decls and the values
// it has captured, which Go offers no other way to see. The literal's body does not run.
func Probe(literal reflect.Value) (name string, captured []any, ok bool) {
	probes.Add(1)
	defer func() {
		probes.Add(-1)
		var given answer
		given, ok = recover().(answer)
		name, captured = given.name, given.captured
	}()
	arguments := make([]reflect.Value, literal.Type().NumIn())
	for i := range arguments {
		arguments[i] = reflect.Zero(literal.Type().In(i))
	}
	if literal.Type().IsVariadic() {
		literal.CallSlice(arguments)
	} else {
		literal.Call(arguments)
	}
	return "", nil, false
}
