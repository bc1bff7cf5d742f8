package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMarkdown(t *testing.T) {
	for _, c := range []struct {
		text, want string
		formulas   int
	}{
		{"$a_1 * b_2$ and $c_3 * d$", `aria-label="a_1 * b_2"`, 2},
		{"`$HOME/$x` costs \\$5 or \\$6", "<code>$HOME/$x</code> costs $5 or $6", 0},
		{"$$\n\\begin{aligned} a &= 1 \\\\\n- b &= 2 \\end{aligned} \\tag{3}\n$$", "<span>(3)</span>", 1},
		{`$\bar{x}^2 \hat{\boldsymbol\sigma}_i w'^2 w'' \underbrace{a}_{b} \dots$`, "<svg", 1},
		{`$\unknown<b>$`, `<code>\unknown&lt;b&gt;</code>`, 0},
		{"[next](02-fit.ipynb#top)", `href="02-fit.html#top"`, 0},
		{"```go\nif a < 1 {}\n```", `<span class="keyword">if</span> a &lt; `, 0},
	} {
		page := markdown(c.text)
		if !strings.Contains(page, c.want) || strings.Count(page, `"><svg`) != c.formulas {
			t.Errorf("%q: got %.300s, want %q and %d formulas", c.text, page, c.want, c.formulas)
		}
	}
}

func TestTidyJoinsStreamsAndHidesFolders(t *testing.T) {
	folder := t.TempDir()
	got := tidy([]output{
		{Stream: "stdout", Text: lines("read " + folder[:5])},
		{Data: map[string]json.RawMessage{"text/html": json.RawMessage(`""`)}},
		{Stream: "stdout", Text: lines(folder[5:] + "/x.csv in /var/gonb_0123abcd/main.go")},
	}, scrubber(folder))
	if len(got) != 1 || got[0].Text != "read x.csv in main.go" {
		t.Errorf("got %+v", got)
	}
}

func TestSolutionsMustMakeTheDifference(t *testing.T) {
	shows := func(class string) []output {
		page, _ := json.Marshal(`<p class="ersatz-` + class + `">`)
		return []output{{Data: map[string]json.RawMessage{"text/html": page}}}
	}
	check := cell{Type: "code", Source: `notebook.Verify("it", done())`}
	folded := cell{Type: "markdown", Source: "<details><summary>Solution</summary>\n\n```go\nfunc done() bool { return true }\n```\n</details>"}
	for _, c := range []struct {
		cells               []cell
		before, after, want string
	}{
		{[]cell{check, folded}, "unsolved", "solved", ""},
		{[]cell{check, folded}, "unsolved", "unsolved", "does not pass"},
		{[]cell{check, folded}, "solved", "solved", "passes before"},
		{[]cell{check}, "unsolved", "", "no folded solution"},
		{[]cell{folded}, "", "solved", "no checking cell"},
	} {
		book := notebook{Cells: c.cells}
		book.addSolutions()
		for i := range book.Cells {
			book.Cells[i].Outputs = shows(map[role]string{written: c.before, recheck: c.after}[book.Cells[i].role])
		}
		if err := book.checkSolutions(); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestOtherPeoplesFilesAreNotOverwritten(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "index.html")
	if err := os.WriteFile(path, []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	if prepareFolder(folder, nil) == nil {
		t.Error("a foreign index would be replaced")
	}
	if book := (notebook{path: path, original: []byte("as it was read")}); book.save() == nil {
		t.Error("a notebook edited during the run was replaced")
	}
}
