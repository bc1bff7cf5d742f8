// Package trace records the files, folders and environment variables that a computation reads.
// It listens on the hook in package os by which `go test` decides whether a cached test still holds.
package trace

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// Watch is a computation under observation. What any goroutine reads counts for every open Watch.
type Watch struct {
	// Record receives each input once, before it is read.
	Record func(Input)
	// Refuse is called if the computation starts a program without a call to Vouch.
	Refuse func(error)

	seen      map[access]bool
	temporary []string // What the folder for temporary files held at the start.
	vouched   bool
}

type access struct {
	kind Access
	name string
}

var (
	// OnFile is told of every file that is opened for reading. Set it before the cell starts.
	OnFile func(path string)
	// Own is a folder whose files are not inputs. Set it before the cell starts.
	Own string

	temporary = filepath.Clean(os.TempDir()) + "/"
	lock      sync.Mutex
	watches   []*Watch
)

// Start opens the watch.
func (w *Watch) Start() {
	w.seen, w.temporary = map[access]bool{}, list(temporary)
	lock.Lock()
	defer lock.Unlock()
	watches = append(watches, w)
}

// Stop closes the watch.
func (w *Watch) Stop() {
	lock.Lock()
	defer lock.Unlock()
	watches = slices.DeleteFunc(watches, func(open *Watch) bool { return open == w })
}

// Vouch says that the files read by the programs of the open watches have been opened here too.
func Vouch() {
	lock.Lock()
	defer lock.Unlock()
	for _, w := range watches {
		w.vouched = true
	}
}

// Replay passes on the inputs of a stored result, as if it had just been computed.
func Replay(inputs []Input) {
	for _, in := range inputs {
		if in.Access == Opened && OnFile != nil {
			OnFile(string(in.Name))
		}
		notify(access{in.Access, string(in.Name)}, func() Input { return in })
	}
}

func notify(a access, observe func() Input) {
	observe = sync.OnceValue(observe)
	lock.Lock()
	defer lock.Unlock()
	for _, w := range watches {
		if !w.seen[a] && !w.madeItself(a.name) {
			w.seen[a] = true
			w.Record(observe())
		}
	}
}

// madeItself reports whether path is in a temporary file or folder that is newer than the watch.
func (w *Watch) madeItself(path string) bool {
	inside, ok := strings.CutPrefix(path, temporary)
	top, _, _ := strings.Cut(inside, "/")
	return ok && !slices.Contains(w.temporary, top) && unix.Access(temporary+top, unix.F_OK) == nil
}

// Observer has the methods that package os calls.
type Observer struct{}

// Chdir needs no record, because paths are made absolute when they are used.
func (Observer) Chdir(string) {}

// Open records a file or folder.
func (Observer) Open(name string) { observePath(Opened, name) }

// Stat records a file's presence.
func (Observer) Stat(name string) { observePath(Statted, name) }

// Getenv records a variable, unless it is one of GoNB's, which differ from cell to cell.
func (Observer) Getenv(name string) {
	if !strings.HasPrefix(name, "GONB_") && purposeOfCall() == reading {
		notify(access{Environment, name}, func() Input { return Observe(Environment, name) })
	}
}

func observePath(kind Access, path string) {
	purpose := purposeOfCall()
	if purpose == incidental {
		return
	}
	if !filepath.IsAbs(path) {
		folder, _ := unix.Getwd()
		path = folder + "/" + path // Not cleaned: "link/.." is not where it seems.
	}
	if hasPrefix(path, "/proc/", "/sys/", "/dev/", filepath.Join(temporary, "gonb_pipe_")) ||
		Own != "" && strings.HasPrefix(path+"/", Own+"/") {
		return
	}
	switch {
	case purpose == overwriting:
		lock.Lock()
		defer lock.Unlock()
		for _, w := range watches {
			w.seen[access{Opened, path}], w.seen[access{Statted, path}] = true, true
		}
		return
	case purpose == starting:
		checkVouched(path)
	case kind == Opened && OnFile != nil:
		OnFile(path)
	}
	notify(access{kind, path}, func() Input { return Observe(kind, path) })
}

func checkVouched(program string) {
	lock.Lock()
	var refuse func(error)
	if i := slices.IndexFunc(watches, func(w *Watch) bool { return !w.vouched }); i >= 0 {
		refuse = watches[i].Refuse
	}
	lock.Unlock()
	if refuse != nil {
		refuse(fmt.Errorf("the files that the program %q reads cannot be seen from here: name them first, "+
			"inside the function, with notebook.Reads(...), or call notebook.Reads() if it reads none", filepath.Base(program)))
	}
}

type purpose int

const (
	reading purpose = iota
	overwriting
	starting
	incidental
)

// purposeOfCall tells from the stack why os was called, which the hook does not say.
func purposeOfCall() purpose {
	var callers [24]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])])
	found := reading
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		switch name := frame.Function; {
		case strings.HasPrefix(name, "main."):
			return found
		case name == "os.Create" || name == "os.WriteFile":
			found = overwriting
		case name == "os.StartProcess":
			found = starting
		case hasPrefix(name, "os.Getwd", "os.CreateTemp", "os.Mkdir", "os.RemoveAll", "os.Rename", "github.com/google/renameio",
			"github.com/gomlx/go-xla/", "github.com/gomlx/compute"): // A backend looking at the machine.
			return incidental
		case strings.HasPrefix(name, "github.com/ersatz-lab/ersatz/pkg/internal/program."):
			return incidental // The executable differs from cell to cell, and the key already covers the code.
		}
	}
	return found
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
