package main

import (
	"fmt"
	"html"
	"os"
	"regexp"
	"strings"

	mathjax "github.com/d2lang/mathjax-go"
)

var equationTag = regexp.MustCompile(`\\tag\{([^}]*)\}`)

// formula draws TeX as SVG, which needs no font and no script.
func formula(tex string, displayed bool) string {
	var number string
	if tag := equationTag.FindStringSubmatch(tex); tag != nil {
		number = "<span>(" + html.EscapeString(tag[1]) + ")</span>"
	}
	options := mathjax.DefaultOptions()
	options.Display = displayed
	picture, err := mathjax.RenderWithOptions(respell(equationTag.ReplaceAllString(tex, "")), options)
	if err != nil || strings.Contains(picture, `"merror"`) {
		fmt.Fprintf(os.Stderr, "warning: this formula is shown as TeX, because it does not convert: %q\n", tex)
		picture = "<code>" + html.EscapeString(tex) + "</code>"
	}
	picture = `<span role="math" aria-label="` + html.EscapeString(tex) + `">` + picture + "</span>"
	if displayed {
		return `<span class="equation">` + picture + number + "</span>"
	}
	return picture
}

// argument is a command, a character, or braces nested up to three deep.
const argument = `(?:\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|\\[a-zA-Z]+|[a-zA-Z0-9])`

// respellings turn TeX that JupyterLab draws, and this port of MathJax does not, into an equivalent.
var respellings = []struct {
	pattern *regexp.Regexp
	with    string
}{
	// Unbraced, an accent takes the scripts that follow it as limits.
	{regexp.MustCompile(`\\(?:bar|hat|tilde|dot|ddot|vec|check|overline|widehat|widetilde)\b\s*(?:\\(?:math[a-z]+|boldsymbol)\s*)?` + argument), `{$0}`},
	{regexp.MustCompile(`\\underbrace\s*(` + argument + `)\s*_\s*(` + argument + `)`), `\underset{$2}{\underbrace{$1}}`},
	{regexp.MustCompile(`'\^\s*(` + argument + `)`), `^{\prime $1}`},
	{regexp.MustCompile(`''`), `^{\prime\prime}`},
	{regexp.MustCompile(`\\boldsymbol\b`), `\vb*`},
	{regexp.MustCompile(`\\dots\b`), `\ldots`},
	{regexp.MustCompile(`(\d), `), `$1 , `}, // Else the comma is read as part of the number.
}

func respell(tex string) string {
	for _, r := range respellings {
		tex = r.pattern.ReplaceAllString(tex, r.with)
	}
	return tex
}
