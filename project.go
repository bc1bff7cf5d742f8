// Package ersatz starts a project of notebooks outside the checkout. The library is under pkg.
package ersatz

import (
	"bytes"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
)

// The library travels with the command, so a project works however the command was installed.
//
//go:embed LICENSE go.mod go.sum internal pkg notebooks/[0-9]*.ipynb
//go:embed scripts/common.sh scripts/jupyter scripts/kernel* scripts/lab scripts/run scripts/setup
//go:embed scripts/cellgo scripts/report scripts/xla
var source embed.FS

const (
	module        = "github.com/ersatz-lab/ersatz"
	libraryFolder = "library"
)

// Init writes the notebooks, a go.mod, the scripts and a copy of the library into dir, and builds
// the kernel there, with messages to log. It replaces no file: notebooks that exist are left as
// they are, and any other file that differs is an error before anything is written.
func Init(dir string, log io.Writer) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if err := writeProject(dir); err != nil {
		return err
	}
	setup := exec.Command(filepath.Join(dir, "scripts/setup"), "kernel")
	setup.Stdout, setup.Stderr = log, log
	if err := setup.Run(); err != nil {
		return fmt.Errorf("the files are written, but building the kernel failed: %w", err)
	}
	return nil
}

func writeProject(dir string) error {
	files, err := projectFiles()
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		existing, err := os.ReadFile(filepath.Join(dir, name))
		switch {
		case os.IsNotExist(err):
		case err != nil:
			return err
		case bytes.Equal(existing, files[name]) || strings.HasPrefix(name, "notebooks/") || name == ".gitignore":
			delete(files, name)
		default:
			return fmt.Errorf("%s exists and would be replaced: choose another folder", filepath.Join(dir, name))
		}
	}
	for name, content := range files {
		if err := writeFile(filepath.Join(dir, name), content); err != nil {
			return err
		}
	}
	return nil
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if bytes.HasPrefix(content, []byte("#!")) {
		mode = 0o777
	}
	return renameio.WriteFile(path, content, mode)
}

// projectFiles returns the contents of a new project by path.
func projectFiles() (map[string][]byte, error) {
	files := map[string][]byte{
		".gitignore":               []byte("/.tools/\n/reports/\n.ersatz/\n.ipynb_checkpoints/\n"),
		libraryFolder + "/VERSION": []byte(version() + "\n"),
	}
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/") {
			return err
		}
		content, err := source.ReadFile(name)
		if folder := filepath.Dir(name); folder != "notebooks" && folder != "scripts" {
			name = libraryFolder + "/" + name
		}
		files[name] = content
		return err
	})
	// The project starts with the library's own requirements, so that no version moves.
	files["go.sum"] = files[libraryFolder+"/go.sum"]
	files["go.mod"] = fmt.Appendf(bytes.Replace(files[libraryFolder+"/go.mod"], []byte(module), []byte("notebooks"), 1),
		"\nrequire %s v0.0.0\n\nreplace %[1]s => ./%s\n", module, libraryFolder)
	return files, err
}

// version is the module's version, which for a build in a checkout names the commit.
func version() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Path == module && build.Main.Version != "(devel)" {
		return build.Main.Version
	}
	return "unknown version"
}
