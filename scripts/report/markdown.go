package main

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"go/scanner"
	"go/token"
	"html"
	"mime"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	rawhtml "github.com/yuin/goldmark/renderer/html"
)

var (
	converter = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList),
		goldmark.WithParserOptions(parser.WithAutoHeadingID()), goldmark.WithRendererOptions(rawhtml.WithUnsafe()))

	// Code and escaped dollars come first, to be passed over. The groups are displayed maths,
	// an environment, and inline maths.
	mathsOrCode = regexp.MustCompile("(?s)```.*?```|``.*?``|`[^`]*`|" + `\\\$|\$\$(.+?)\$\$|` +
		`(\\begin\{(?:equation|align|gather)\*?\}.*?\\end\{(?:equation|align|gather)\*?\})|\$((?:\\.|[^$\\\n]|\n[^$\n])+)\$`)
	goBlock      = regexp.MustCompile(`(?s)<code class="language-go">(.*?)</code>`)
	notebookLink = regexp.MustCompile(`href="([^":/]*)\.ipynb(#[^"]*)?"`)
	imageSource  = regexp.MustCompile(`(<img [^>]*?src=")([^"]*)"`)
)

// markdown converts Jupyter's Markdown, with its TeX drawn as SVG.
func markdown(text string) string {
	var formulas []string
	text = mathsOrCode.ReplaceAllStringFunc(text, func(match string) string {
		parts := mathsOrCode.FindStringSubmatch(match)
		tex := parts[1] + parts[2] + parts[3]
		if tex == "" {
			return match
		}
		mark := fmt.Sprintf("\uE000%d\uE001", len(formulas))
		formulas = append(formulas, mark, formula(tex, parts[3] == ""))
		return mark
	})
	var converted bytes.Buffer
	_ = converter.Convert([]byte(text), &converted) // Only writing can fail.
	page := goBlock.ReplaceAllStringFunc(converted.String(), func(block string) string {
		return "<code>" + highlight(html.UnescapeString(goBlock.FindStringSubmatch(block)[1])) + "</code>"
	})
	return strings.NewReplacer(formulas...).Replace(notebookLink.ReplaceAllString(page, `href="$1.html$2"`))
}

// embedImages puts the pictures that a Markdown cell names into the page.
func embedImages(page string, c cell, folder string) string {
	return imageSource.ReplaceAllStringFunc(page, func(tag string) string {
		parts := imageSource.FindStringSubmatch(tag)
		name, _ := url.PathUnescape(html.UnescapeString(parts[2]))
		for kind, data := range c.Attachments[strings.TrimPrefix(name, "attachment:")] {
			return parts[1] + html.EscapeString("data:"+kind+";base64,"+string(data)) + `"`
		}
		if kind := mime.TypeByExtension(filepath.Ext(name)); strings.HasPrefix(kind, "image/") {
			if data, err := os.ReadFile(filepath.Join(folder, name)); err == nil {
				return parts[1] + "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data) + `"`
			}
		}
		return tag
	})
}

// highlight returns Go code as HTML, with a class for comments, keywords and literals.
func highlight(code string) string {
	code = strings.ReplaceAll(code, "\r", "")
	var page strings.Builder
	var tokens scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(code))
	tokens.Init(file, []byte(code), nil, scanner.ScanComments)
	done := 0
	for position, kind, text := tokens.Scan(); kind != token.EOF; position, kind, text = tokens.Scan() {
		var class string
		switch {
		case kind == token.COMMENT:
			class = "comment"
		case kind.IsKeyword():
			class = "keyword"
		case kind.IsLiteral() && kind != token.IDENT:
			class = "literal"
		default:
			continue
		}
		start := file.Offset(position)
		fmt.Fprintf(&page, `%s<span class="%s">%s</span>`, html.EscapeString(code[done:start]), class, html.EscapeString(text))
		done = start + len(text)
	}
	return page.String() + html.EscapeString(code[done:])
}
