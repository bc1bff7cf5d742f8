package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// execute fills in the outputs, with the notebook's folder as the working one, and returns the
// first failure.
func (n *notebook) execute(environment []string) error {
	input, err := encode(n)
	if err != nil {
		return err
	}
	command := exec.Command(filepath.Join(project, "scripts/jupyter"), "nbconvert", "--stdin", "--stdout",
		"--to=notebook", "--execute", "--allow-errors", "--ExecutePreprocessor.kernel_name=gonb",
		"--ExecutePreprocessor.timeout=-1", "--ExecutePreprocessor.startup_timeout=300", "--ExecutePreprocessor.record_timing=False",
		"--ExecutePreprocessor.iopub_timeout=120", "--ExecutePreprocessor.raise_on_iopub_timeout=True")
	var log bytes.Buffer
	command.Dir, command.Stdin, command.Stderr = filepath.Dir(n.path), bytes.NewReader(input), &log
	command.Env = slices.Concat(command.Environ(), environment, []string{"ERSATZ_HEADLESS=1", "PYTHONUTF8=1"})
	result, err := command.Output()
	if err != nil {
		return fmt.Errorf("running Jupyter: %s", cmp.Or(lastLine(log.String()), err.Error()))
	}
	var executed notebook
	if err := json.Unmarshal(result, &executed); err != nil || len(executed.Cells) != len(n.Cells) {
		return fmt.Errorf("running Jupyter: it returned something other than the notebook: %.60q", result)
	}
	var failure error
	scrub := scrubber(filepath.Dir(n.path))
	for i := range n.Cells {
		c := &n.Cells[i]
		c.Count, c.Outputs = executed.Cells[i].Count, tidy(executed.Cells[i].Outputs, scrub)
		if reason := c.failure(); reason != "" && failure == nil && !c.tagged("raises-exception") {
			failure = fmt.Errorf("%v failed: %s", c, reason)
		}
	}
	return failure
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndex(text, "\n")+1:]
}

var (
	colours      = regexp.MustCompile(`\x1b\[[0-9;]*m`)
	kernelFolder = regexp.MustCompile(`[^\s"'(>]*/gonb_[0-9a-f]{8}/`)
	// GoNB ends a failed program's errors with this. For a shell command it is the only sign.
	exitStatus   = regexp.MustCompile(`(?m)(exit status \d+|^signal: .*)\n\z`)
	runtimeError = regexp.MustCompile(`(?m)^(?:error: |(panic: |fatal error: ))(.*)`)
	compileError = regexp.MustCompile(`main(?:_test)?\.go:\d+:\d+: (.*)`)
)

// scrubber returns a function that takes this machine's folders and terminal colours out of text.
func scrubber(notebookFolder string) func(string) string {
	var pairs []string
	home, _ := os.UserHomeDir()
	for _, folder := range [][2]string{{notebookFolder, ""}, {project, ""}, {home, "~/"}} {
		if real, err := filepath.EvalSymlinks(folder[0]); err == nil && real != "/" {
			pairs = append(pairs, real+"/", folder[1], folder[0]+"/", folder[1])
		}
	}
	folders := strings.NewReplacer(pairs...)
	return func(text string) string {
		return folders.Replace(kernelFolder.ReplaceAllString(colours.ReplaceAllString(text, ""), ""))
	}
}

// tidy joins the pieces in which a stream happened to arrive, drops what was erased, and scrubs text.
func tidy(outputs []output, scrub func(string) string) []output {
	tidied := outputs[:0]
	for _, o := range outputs {
		if last := len(tidied) - 1; o.Stream != "" && last >= 0 && tidied[last].Stream == o.Stream {
			tidied[last].Text += o.Text
		} else if len(o.Data) != 1 || o.Data["text/html"] == nil || o.content("text/html") != "" {
			tidied = append(tidied, o)
		}
	}
	for i := range tidied {
		o := &tidied[i]
		o.Text = lines(scrub(string(o.Text)))
		for j, line := range o.Traceback {
			o.Traceback[j] = scrub(line)
		}
		if o.Error != nil {
			*o.Error = scrub(*o.Error)
		}
		for kind := range o.Data {
			if text := o.content(kind); strings.HasPrefix(kind, "text/") && !strings.Contains(text, ";base64,") {
				o.Data[kind], _ = lines(scrub(text)).MarshalJSON() // Strings always encode.
			}
		}
	}
	return tidied
}

// failure returns one line on why the cell failed, or nothing if it did not.
func (c cell) failure() string {
	var stderr, raised string
	for _, o := range c.Outputs {
		if o.Stream == "stderr" {
			stderr += string(o.Text)
		} else if o.Error != nil {
			raised = cmp.Or(*o.Error, "error")
		}
	}
	if raised == "" && (!exitStatus.MatchString(stderr) || !shellCommand.MatchString(string(c.Source))) {
		return ""
	}
	if found := compileError.FindStringSubmatch(raised); found != nil {
		return found[1]
	}
	if found := runtimeError.FindStringSubmatch(stderr); found != nil {
		return found[1] + found[2]
	}
	return cmp.Or(lastLine(exitStatus.ReplaceAllString(stderr, "")), lastLine(raised), lastLine(stderr))
}

var shellCommand = regexp.MustCompile(`(?m)^(!|%%(bash|sh|script))`)
