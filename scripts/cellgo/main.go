// Command cellgo stands in for the go command on the kernel's PATH, so that a notebook needs no
// preamble. It joins the kernel's module to the project's, and builds each cell with the
// description of its own code that notebook.Keep needs. All else goes to the real go command.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

var (
	realGo       = os.Getenv("ERSATZ_GO")
	project      = os.Getenv("ERSATZ_PROJECT")
	kernelFolder = os.Getenv("GONB_TMP_DIR")
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "go:", err)
		os.Exit(1)
	}
}

func run(arguments []string) error {
	here, _ := os.Stat(".")
	kernel, _ := os.Stat(kernelFolder)
	if os.SameFile(here, kernel) && len(arguments) > 0 {
		if os.Getenv("CGO_ENABLED") == "" && !needsCgo() {
			if err := os.Setenv("CGO_ENABLED", "0"); err != nil {
				return err
			}
		}
		switch {
		case slices.Equal(arguments, []string{"get"}):
			return nil // GoNB's, before every cell. It would use the network and move pinned versions.
		case len(arguments) == 3 && arguments[0] == "mod" && arguments[1] == "init":
			return startModule(arguments)
		case arguments[0] == "build":
			flags := withLinkerFlags(arguments[1:], "-s") // Symbols take most of the time of linking.
			if buildDescribed(flags) == nil {
				return nil
			}
			arguments = append([]string{"build"}, flags...)
		}
	}
	// A cell that does not compile comes here too, for its errors to point at the user's own text.
	return syscall.Exec(realGo, append([]string{realGo}, arguments...), os.Environ())
}

func goOutput(arguments ...string) ([]byte, error) {
	var messages bytes.Buffer
	command := exec.Command(realGo, arguments...)
	command.Stderr = &messages
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %s", arguments[0], err, &messages)
	}
	return output, nil
}

func startModule(arguments []string) error {
	if err := os.RemoveAll("go.work"); err != nil {
		return err
	}
	if _, err := goOutput(arguments...); err != nil {
		return err
	}
	_, err := goOutput("work", "init", ".", project)
	return err
}

// buildDescribed builds the cell from an overlay, which leaves GoNB's own files as they are.
func buildDescribed(flags []string) error {
	source, err := parseCell(filepath.Join(kernelFolder, "main.go"))
	if err != nil {
		return err
	}
	if !source.imports(notebookPackage) {
		return errors.New("nothing to describe")
	}
	var linked packages
	// Code in any other file would go undescribed, so then nothing is kept.
	if files, _ := fs.Glob(os.DirFS(kernelFolder), "*.go"); len(files) == 1 && source.mentions("Keep", "KeepIn") {
		if linked, err = listPackages(); err != nil {
			return err
		}
	}
	for {
		digests := linked.digests()
		overlay, err := writeOverlay(describe(source, linked.names(), digests))
		if err != nil {
			return err
		}
		// The hook in package os is reached by its link name.
		if _, err := goOutput(slices.Concat([]string{"build", "-overlay", overlay}, withLinkerFlags(flags, "-checklinkname=0"))...); err != nil {
			return err
		}
		if maps.Equal(digests, linked.digests()) { // Else the library was edited during the build.
			return nil
		}
	}
}

// withLinkerFlags adds to the -ldflags that the notebook may have set with %goflags.
func withLinkerFlags(flags []string, more string) []string {
	for i, flag := range slices.Backward(flags) {
		if strings.HasPrefix(flag, "-ldflags=") || i > 0 && flags[i-1] == "-ldflags" {
			flags = slices.Clone(flags)
			flags[i] += " " + more
			return flags
		}
	}
	return append([]string{"-ldflags=" + more}, flags...)
}

func writeOverlay(files map[string][]byte) (string, error) {
	replace := map[string]string{}
	for name, content := range files {
		replace[name] = filepath.Join(kernelFolder, name+".overlay")
		if err := os.WriteFile(replace[name], content, 0o666); err != nil {
			return "", err
		}
	}
	index, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return "", err
	}
	path := filepath.Join(kernelFolder, "overlay.json")
	return path, os.WriteFile(path, index, 0o666)
}
