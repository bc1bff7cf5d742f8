// Command report is scripts/run: it executes notebooks with Jupyter and writes each as a page
// that needs no network.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

var project = os.Getenv("ERSATZ_PROJECT")

type options struct {
	Notebooks []string `arg:"" optional:"" help:"Files, or the start of a name in notebooks/, such as 01. Default: all there."`
	Set       []string `placeholder:"NAME=VALUE" sep:"none" help:"Override a setting. Repeat for more."`
	Out       string   `placeholder:"DIR" help:"Where the reports go. Default: reports/ in the project."`
	NoCode    bool     `help:"Leave the code out of the reports."`
	Save      bool     `xor:"save" help:"Store the outputs in the notebooks themselves."`
	Solutions bool     `xor:"save" help:"Run each folded solution too, and require that it solves its exercise."`
	Fresh     bool     `help:"Compute everything again, and leave the kept results as they are."`
}

func main() {
	parsed := kong.Parse(&options{}, kong.Name("scripts/run"), kong.Description("Executes notebooks and writes their HTML reports."))
	if err := parsed.Run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func (o *options) Run() error {
	if o.Out == "" {
		o.Out = filepath.Join(project, "reports")
	}
	books, err := find(o.Notebooks)
	if err != nil {
		return err
	}
	settings, err := parseSettings(o.Set, books)
	if err != nil {
		return err
	}
	if err := prepareFolder(o.Out, books); err != nil {
		return err
	}
	var failures []error
	for _, book := range books {
		fmt.Fprintln(os.Stderr, "Running", book.name())
		if err := o.run(book, settings); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", filepath.Base(book.path), err))
		}
	}
	index, err := writeIndex(o.Out)
	fmt.Println(index)
	return errors.Join(append(failures, err)...)
}

// run leaves a report whether or not the notebook fails, so that an older one is not taken for it.
func (o *options) run(book *notebook, settings map[string]string) error {
	environment, err := settingsEnvironment(settings, book)
	if err != nil {
		return err
	}
	if o.Fresh {
		store, err := os.MkdirTemp("", "ersatz-kept")
		if err != nil {
			return err
		}
		defer os.RemoveAll(store)
		environment = append(environment, "ERSATZ_KEPT="+store)
	}
	if o.Solutions {
		book.addSolutions()
	}
	book.addProvenance()
	failure := book.execute(environment)
	if failure == nil && o.Solutions {
		failure = book.checkSolutions()
	}
	if err := writeReport(o.Out, book, failure, !o.NoCode); err != nil || failure != nil || !o.Save {
		return errors.Join(failure, err)
	}
	return book.save()
}

func find(arguments []string) ([]*notebook, error) {
	folder := filepath.Join(project, "notebooks")
	entries, _ := os.ReadDir(folder)
	if arguments == nil {
		arguments = []string{""}
	}
	var paths []string
	for _, argument := range arguments {
		before := len(paths)
		if info, err := os.Stat(argument); err == nil && !info.IsDir() {
			paths = append(paths, argument)
			continue
		}
		for _, entry := range entries {
			if name := entry.Name(); strings.HasPrefix(name, argument) && filepath.Ext(name) == ".ipynb" && name[0] != '.' {
				paths = append(paths, filepath.Join(folder, name))
			}
		}
		if len(paths) == before {
			return nil, fmt.Errorf("%q is neither a file nor the start of a notebook's name in %s", argument, folder)
		}
	}
	var books []*notebook
	for _, path := range paths {
		book, err := read(path)
		if err != nil {
			return nil, err
		}
		if book.name() == "index" || slices.ContainsFunc(books, func(other *notebook) bool { return other.name() == book.name() }) {
			return nil, fmt.Errorf("two pages would be named %s.html: run %s once, or rename it", book.name(), path)
		}
		books = append(books, book)
	}
	return books, nil
}
