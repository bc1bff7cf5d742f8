package notebook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/ersatz-lab/ersatz/pkg/backend"
	"github.com/ersatz-lab/ersatz/pkg/notebook/internal/trace"
)

// Provenance shows what is needed to repeat the notebook: versions, commit, backend, settings,
// and the SHA-256 of each file that a cell has read since the kernel started.
func Provenance() {
	table := NewTable("To repeat this", "Value")
	table.Add("ersatz", libraryVersion())
	table.Add("Go", runtime.Version()+" "+runtime.GOOS+"/"+runtime.GOARCH)
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range build.Deps {
			if strings.Contains(module.Path, "gomlx") || strings.Contains(module.Path, "gonum") || strings.HasSuffix(module.Path, "/gonb") {
				table.Add(module.Path, module.Version)
			}
		}
	}
	table.Add("Backend", backend.Name())
	settings, files := facts()
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		table.Add("Setting "+name, settings[name])
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			table.Add("SHA-256 of "+portable(path), trace.Observe(trace.Opened, path).State)
		}
	}
	Show(whole{table})
}

// libraryVersion is the commit of the checkout, or the version that `ersatz init` wrote down.
func libraryVersion() string {
	_, source, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(source), "../..")
	if version, err := os.ReadFile(filepath.Join(root, "VERSION")); err == nil {
		return strings.TrimSpace(string(version))
	}
	git := func(arguments ...string) string {
		output, _ := exec.Command("git", append([]string{"--no-optional-locks", "-C", root}, arguments...)...).Output()
		return strings.TrimSpace(string(output))
	}
	commit := git("rev-parse", "--verify", "--short=12", "HEAD")
	switch {
	case commit == "":
		return "unknown commit"
	case git("status", "--porcelain", "--", "pkg", "go.mod") != "":
		return "commit " + commit + " with changes"
	}
	return "commit " + commit
}

// portable names a file without giving away the folders of this machine.
func portable(path string) string {
	working, _ := os.Getwd()
	working, _ = filepath.EvalSymlinks(working)
	if relative, err := filepath.Rel(working, path); err == nil {
		path = relative
	}
	if path == "" || filepath.IsLocal(path) {
		return path
	}
	return "…/" + filepath.Base(path)
}

// fact is a setting with its value, or a file that was read.
type fact struct {
	Setting, Value, File string
}

var (
	kernelFolder = os.Getenv(protocol.GONB_TMP_DIR_ENV)
	noted        sync.Map
	// journal carries facts from cell to cell. It is nil outside a notebook.
	journal *os.File
)

func init() {
	if kernelFolder == "" {
		return
	}
	journal, _ = os.OpenFile(filepath.Join(kernelFolder, "ersatz-facts"), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	trace.OnFile = func(path string) {
		if !strings.HasPrefix(path, kernelFolder) && !strings.HasPrefix(path, "/etc/") {
			note(fact{File: filepath.Clean(path)})
		}
	}
}

func note(f fact) {
	if _, known := noted.LoadOrStore(f, true); !known && journal != nil {
		Check(json.NewEncoder(journal).Encode(f))
	}
}

func facts() (settings map[string]string, files map[string]bool) {
	settings, files = map[string]string{}, map[string]bool{}
	add := func(f fact) {
		if f.Setting != "" {
			settings[f.Setting] = cmp.Or(f.Value, `""`)
		} else {
			files[f.File] = true
		}
	}
	if journal == nil {
		for f := range noted.Range {
			add(f.(fact))
		}
		return settings, files
	}
	for line := range bytes.Lines(Must(os.ReadFile(journal.Name()))) {
		var f fact
		if json.Unmarshal(line, &f) == nil {
			add(f)
		}
	}
	return settings, files
}
