package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// kernel does what GoNB does with a cell, by way of this command.
type kernel struct {
	*testing.T
	folder, work, shim string
	environment        []string
}

func (k *kernel) must(err error) {
	k.Helper()
	if err != nil {
		k.Fatal(err)
	}
}

func (k *kernel) write(path, text string) {
	k.Helper()
	k.must(os.MkdirAll(filepath.Dir(path), 0o777))
	k.must(os.WriteFile(path, []byte(text), 0o666))
}

func (k *kernel) command(dir, program string, arguments ...string) (string, error) {
	command := exec.Command(program, arguments...)
	command.Dir = dir
	command.Env = append(command.Environ(), k.environment...)
	output, err := command.CombinedOutput()
	return string(output), err
}

func (k *kernel) goCommand(arguments ...string) {
	k.Helper()
	if output, err := k.command(k.folder, k.shim, arguments...); err != nil {
		k.Fatal(output)
	}
}

// edit replaces pairs of texts in a file of the kernel's, and builds the cell.
func (k *kernel) edit(name string, pairs ...string) {
	k.Helper()
	path := filepath.Join(k.folder, name)
	text, err := os.ReadFile(path)
	k.must(err)
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(string(text), pairs[i]) {
			k.Fatalf("%s has no %q", name, pairs[i])
		}
	}
	k.write(path, strings.NewReplacer(pairs...).Replace(string(text)))
	k.goCommand("build", "-o", "cell")
}

func (k *kernel) run(arguments ...string) (string, error) {
	return k.command(k.work, filepath.Join(k.folder, "cell"), arguments...)
}

// expect runs the cell, checks which results it computes, and checks its values against those
// of a run that has nothing stored.
func (k *kernel) expect(after string, want ...string) {
	k.Helper()
	split := func() (computed, values []string) {
		output, err := k.run()
		if err != nil {
			k.Fatal(output)
		}
		for line := range strings.Lines(output) {
			if name, ok := strings.CutPrefix(line, "computed "); ok {
				computed = append(computed, strings.TrimSpace(name))
			} else {
				values = append(values, line)
			}
		}
		return slices.Sorted(slices.Values(computed)), values
	}
	computed, values := split()
	if slices.Sort(want); !slices.Equal(computed, want) {
		k.Errorf("after %s: computed %q, want %q", after, computed, want)
	}
	k.environment = append(k.environment, "ERSATZ_KEPT="+k.TempDir())
	_, fresh := split()
	k.environment = k.environment[:len(k.environment)-1]
	if !slices.Equal(values, fresh) {
		k.Errorf("after %s: got %q, but computing afresh gives %q", after, values, fresh)
	}
}

func newKernel(t *testing.T) *kernel {
	k := &kernel{T: t, folder: t.TempDir(), work: t.TempDir(), shim: filepath.Join(t.TempDir(), "go")}
	goPath, err := exec.LookPath("go")
	k.must(err)
	checkout, err := filepath.Abs("../..")
	k.must(err)
	if output, err := k.command(".", goPath, "build", "-o", k.shim); err != nil {
		t.Fatal(output)
	}
	k.environment = []string{"ERSATZ_GO=" + goPath, "ERSATZ_PROJECT=" + checkout, "GONB_TMP_DIR=" + k.folder, "GOWORK=", "GOMLX_BACKEND=go"}
	k.goCommand("mod", "init", "gonb_test")
	k.write(k.folder+"/physics/go.mod", "module example.org/physics\n")
	k.write(k.folder+"/physics/answer.go", "package physics\nimport \"example.org/physics/deep\"\nvar Scale = 1\nfunc Answer() int { return Scale * deep.Answer() }\n")
	k.write(k.folder+"/physics/deep/deep.go", "package deep\nfunc Answer() int { return 42 }\n")
	k.goCommand("work", "use", "physics")
	source, err := os.ReadFile("testdata/cell.go")
	k.must(err)
	k.write(k.folder+"/main.go", string(source))
	k.write(k.work+"/deck.inp", "deck")
	k.write(k.work+"/written.txt", "")
	k.edit("main.go")
	return k
}

func TestKeepComputesExactlyWhatChanged(t *testing.T) {
	k := newKernel(t)
	all := []string{
		"initialiser", "transitive", "generic", "file", "iota", "local", "method", "interface", "assigned", "recursive",
		"library", "inner setting", "nested", "glob", "program", "writer", "closure", "loop", "loop",
	}
	k.expect("nothing", all...)
	k.expect("a first run")

	k.write(k.work+"/input.txt", "one")
	k.expect("making a missing file", "file", "nested", "glob")
	before, err := os.Stat(k.work + "/input.txt")
	k.must(err)
	k.write(k.work+"/input.txt", "two")
	k.must(os.Chtimes(k.work+"/input.txt", before.ModTime(), before.ModTime()))
	k.expect("an edit that keeps a file's size and time", "file", "nested")
	k.write(k.work+"/input.txt", "two")
	k.expect("saving a file unchanged")
	k.write(k.work+"/run1/a.csv", "")
	k.expect("adding a folder", "glob")
	k.write(k.work+"/run1/b.csv", "")
	k.expect("adding a file to it", "glob")
	k.write(k.work+"/deck.inp", "other")
	k.expect("editing a program's input", "program")
	k.environment = append(k.environment, "ERSATZ_SET_seed=2", "ERSATZ_SET_epochs=4")
	k.expect("overriding settings", "initialiser", "inner setting")

	k.edit("main.go", `"a plot"`, `"another plot"`, "{ return mass * gravity }", "{\n// Newton.\n\treturn mass*gravity\n}",
		"func plot()", "var unused = func() int { return 1 }\nfunc plot()")
	k.expect("unrelated edits")
	k.edit("main.go", "9.81", "1.62", "iota + 10", "iota + 20", "local = 7", "local = 8", `"spring "`, `"coil "`, "return 210", "return 70",
		"weights[0] = 5", "weights[0] = 6", "100.0", "200.0", "zero[int]", "zero[bool]", "n * factorial", "n + factorial")
	k.expect("edits of code", "transitive", "iota", "local", "method", "interface", "assigned", "closure", "generic", "recursive")
	k.edit("physics/deep/deep.go", "42", "43")
	k.expect("editing a library", "library")
	k.edit("main.go", "offset :=", "physics.Scale = 2\noffset :=")
	k.expect("assigning to a library's variable", all...)
	k.environment = append(k.environment, "GOMLX_BACKEND=xla:cpu")
	k.expect("changing the backend", all...)

	results, err := filepath.Glob(k.work + "/.ersatz/kept/*/result")
	k.must(err)
	for _, path := range results {
		k.must(os.Truncate(path, 4))
	}
	k.expect("damaging the results", all...)
}

func TestKeepRefusesResumesAndWaits(t *testing.T) {
	k := newKernel(t)
	if output, _ := k.run("together"); output != "computed initialiser\ncomputed together\n" {
		t.Errorf("eight calls at once: got %q", output)
	}

	for name, reason := range map[string]string{
		"change": "changes random", "hidden": "a change in lazy", "bound": "a change in describe",
		"open": "an open file", "program": "notebook.Reads", "result": "main.spring in an interface",
	} {
		for range 2 { // A refusal stores nothing.
			if output, err := k.run(name); err == nil || !strings.Contains(output, reason) || strings.Count(output, "\n") != 1 {
				t.Errorf("%s: got %q, %v; want one line with %q", name, output, err, reason)
			}
		}
	}

	for i, step := range []struct{ deck, want string }{{"a", ""}, {"b", ""}, {"b", "resumed b\n"}, {"b", "resumed b\n"}, {"c", ""}} {
		k.write(k.work+"/deck.inp", step.deck)
		if output, _ := k.run("resume"); output != step.want {
			t.Errorf("resuming, step %d: got %q, want %q", i, output, step.want)
		}
	}
}

func TestLinkerFlagsAreAddedToTheUsers(t *testing.T) {
	for given, want := range map[string]string{"-race": "-ldflags=-s|-race", "-ldflags=-w": "-ldflags=-w -s", "-ldflags|-w": "-ldflags|-w -s"} {
		if got := strings.Join(withLinkerFlags(strings.Split(given, "|"), "-s"), "|"); got != want {
			t.Errorf("%s: got %s, want %s", given, got, want)
		}
	}
}
