package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"html/template"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
)

//go:embed page.html
var pageSource string

var pageTemplate = template.Must(template.New("").Parse(pageSource))

// page is a report or the index.
type page struct {
	Title, Failure string
	Body           template.HTML
	Reports        []listing
}

// listing is a report in the index.
type listing struct {
	Link        template.URL
	Name, Title string
	Failed      bool
}

const ownPage = `<meta name="generator" content="ersatz">`

var (
	heading   = regexp.MustCompile(`(?m)^# +(.+)`)
	pageTitle = regexp.MustCompile(`<title>(.*)</title>`)
)

func (p page) write(path string) error {
	var text bytes.Buffer
	if err := pageTemplate.Execute(&text, p); err != nil {
		return err
	}
	return renameio.WriteFile(path, text.Bytes(), 0o666)
}

// prepareFolder makes the folder of reports, and refuses to replace a page that is not one.
func prepareFolder(folder string, books []*notebook) error {
	names := []string{"index"}
	for _, book := range books {
		names = append(names, book.name())
	}
	for _, name := range names {
		path := filepath.Join(folder, name+".html")
		if text, err := os.ReadFile(path); err == nil && !bytes.Contains(text, []byte(ownPage)) {
			return fmt.Errorf("%s is not a report and would be overwritten: choose another --out", path)
		}
	}
	return os.MkdirAll(folder, 0o777)
}

func writeReport(folder string, book *notebook, failure error, withCode bool) error {
	var report page
	var body strings.Builder
	for _, c := range book.Cells {
		if c.Type == "markdown" {
			if title := heading.FindStringSubmatch(string(c.Source)); title != nil {
				report.Title = cmp.Or(report.Title, title[1])
			}
			body.WriteString(embedImages(markdown(string(c.Source)), c, filepath.Dir(book.path)))
		} else if c.isCode() && withCode && c.role != provenance && c.Source != "" {
			body.WriteString(`<pre class="code"><code>` + highlight(string(c.Source)) + "</code></pre>\n")
		}
		for _, o := range c.Outputs {
			body.WriteString(`<div class="output">` + o.html() + "</div>\n")
		}
	}
	report.Title, report.Body = cmp.Or(report.Title, book.name()), template.HTML(body.String())
	if failure != nil {
		report.Failure = failure.Error()
	}
	return report.write(filepath.Join(folder, book.name()+".html"))
}

func (o output) html() string {
	for _, kind := range []string{"image/png", "image/jpeg", "image/svg+xml"} {
		if data := o.content(kind); data != "" {
			if kind == "image/svg+xml" {
				data = base64.StdEncoding.EncodeToString([]byte(data))
			}
			var sizes map[string]struct{ Width json.Number }
			_ = json.Unmarshal(o.Metadata, &sizes) // Without a width the picture has its own.
			return fmt.Sprintf(`<img alt="figure" width="%s" src="data:%s;base64,%s">`, sizes[kind].Width, kind, html.EscapeString(data))
		}
	}
	switch {
	case o.Data["text/html"] != nil:
		return o.content("text/html")
	case o.Data["text/markdown"] != nil:
		return markdown(o.content("text/markdown"))
	case o.Error != nil && exitStatus.MatchString(*o.Error+"\n"):
		return "" // The program has said why.
	case o.Error != nil:
		return `<pre class="stderr">` + html.EscapeString(strings.Join(o.Traceback, "\n")) + "</pre>"
	case o.Stream == "stderr":
		return `<pre class="stderr">` + html.EscapeString(exitStatus.ReplaceAllString(string(o.Text), "")) + "</pre>"
	}
	return "<pre>" + html.EscapeString(string(o.Text)+o.content("text/plain")) + "</pre>"
}

// writeIndex lists every report in the folder, those of earlier runs too, and returns its path.
func writeIndex(folder string) (string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", err
	}
	index := page{Title: "Reports"}
	for _, entry := range slices.DeleteFunc(entries, func(entry os.DirEntry) bool {
		return filepath.Ext(entry.Name()) != ".html" || entry.Name() == "index.html"
	}) {
		text, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
		if title := pageTitle.FindSubmatch(text); title != nil && bytes.Contains(text, []byte(ownPage)) {
			index.Reports = append(index.Reports, listing{
				Link: template.URL("./" + url.PathEscape(entry.Name())), Name: strings.TrimSuffix(entry.Name(), ".html"),
				Title: html.UnescapeString(string(title[1])), Failed: bytes.Contains(text, []byte(`<p id="failure"`)),
			})
		}
	}
	path := filepath.Join(folder, "index.html")
	return path, index.write(path)
}
