package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"
)

// notebook is an .ipynb file of format 4, with its keys in Jupyter's order.
type notebook struct {
	Cells       []cell          `json:"cells"`
	Metadata    json.RawMessage `json:"metadata"`
	Format      int             `json:"nbformat"`
	FormatMinor int             `json:"nbformat_minor"`

	path     string
	original []byte
}

type cell struct {
	Attachments map[string]map[string]lines `json:"attachments,omitzero"`
	Type        string                      `json:"cell_type"`
	Count       json.RawMessage             `json:"execution_count,omitzero"`
	ID          string                      `json:"id,omitzero"`
	Metadata    map[string]any              `json:"metadata"`
	Outputs     []output                    `json:"outputs,omitzero"`
	Source      lines                       `json:"source"`

	role   role
	number int // The place in the file, from 1, of this cell or the one it was made from.
}

// role says why a cell was added to those of the file.
type role int

const (
	written role = iota
	solution
	recheck
	provenance
)

type output struct {
	Data      map[string]json.RawMessage `json:"data,omitzero"`
	ErrorName *string                    `json:"ename,omitzero"`
	Error     *string                    `json:"evalue,omitzero"`
	Count     json.RawMessage            `json:"execution_count,omitzero"`
	Metadata  json.RawMessage            `json:"metadata,omitzero"`
	Stream    string                     `json:"name,omitzero"`
	Type      string                     `json:"output_type"`
	Text      lines                      `json:"text,omitzero"`
	Traceback []string                   `json:"traceback,omitzero"`
}

// content returns the output's data of a MIME type, or nothing.
func (o output) content(kind string) string {
	var text lines
	_ = json.Unmarshal(o.Data[kind], &text) // Absent, or not text.
	return string(text)
}

// lines is text, which a notebook may store as a list of its lines.
type lines string

func (l *lines) UnmarshalJSON(data []byte) error {
	var list []string
	if json.Unmarshal(data, &list) != nil {
		return json.Unmarshal(data, (*string)(l))
	}
	*l = lines(strings.Join(list, ""))
	return nil
}

func (l lines) MarshalJSON() ([]byte, error) {
	return encode(slices.AppendSeq([]string{}, strings.Lines(string(l))))
}

// encode writes JSON as Jupyter does, so that saving in JupyterLab changes nothing.
func encode(value any) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	err := encoder.Encode(value)
	return data.Bytes(), err
}

func read(path string) (book *notebook, err error) {
	book = &notebook{}
	if book.path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	if book.original, err = os.ReadFile(path); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(book.original, book); err != nil {
		return nil, fmt.Errorf("%s is not a notebook: %w", path, err)
	}
	if book.Format != 4 {
		return nil, fmt.Errorf("%s is not a notebook of format 4", path)
	}
	for i := range book.Cells {
		c := &book.Cells[i]
		c.number = i + 1
		delete(c.Metadata, "execution") // Timestamps.
		if c.isCode() {
			c.Outputs, c.Count = []output{}, json.RawMessage("null")
		}
	}
	return book, nil
}

func (n *notebook) name() string { return strings.TrimSuffix(filepath.Base(n.path), ".ipynb") }

func (c cell) isCode() bool { return c.Type == "code" }

func (c cell) tagged(tag string) bool {
	tags, _ := c.Metadata["tags"].([]any)
	return slices.Contains(tags, any(tag))
}

// String names the cell in a message.
func (c cell) String() string {
	switch c.role {
	case solution, recheck:
		return fmt.Sprintf("the solution in cell %d", c.number)
	case provenance:
		return "the closing provenance"
	}
	for line := range strings.Lines(string(c.Source)) {
		if line = strings.TrimSpace(line); line != "" && line != "%%" {
			return fmt.Sprintf("cell %d (%.50s)", c.number, line)
		}
	}
	return fmt.Sprintf("cell %d", c.number)
}

// added returns a code cell that is run and reported, but not saved.
func (n *notebook) added(why role, number int, source lines) cell {
	c := cell{Type: "code", Count: json.RawMessage("null"), Metadata: map[string]any{}, Outputs: []output{}, Source: source, role: why, number: number}
	if n.FormatMinor >= 5 {
		c.ID = "added-" + strconv.Itoa(number) + "-" + strconv.Itoa(int(why))
	}
	return c
}

// addProvenance makes sure that the report ends with how to repeat it.
func (n *notebook) addProvenance() {
	if !slices.ContainsFunc(n.Cells, func(c cell) bool { return strings.Contains(c.code(), "notebook.Provenance()") }) {
		n.Cells = append(n.Cells, n.added(provenance, 0, "import \"github.com/ersatz-lab/ersatz/pkg/notebook\"\n%%\nnotebook.Provenance()"))
	}
}

// code returns the source of a code cell less the lines that are comments.
func (c cell) code() string {
	var code strings.Builder
	for line := range strings.Lines(string(c.Source)) {
		if c.isCode() && !strings.HasPrefix(strings.TrimSpace(line), "//") {
			code.WriteString(line)
		}
	}
	return code.String()
}

func (n *notebook) save() error {
	if now, err := os.ReadFile(n.path); err != nil || !bytes.Equal(now, n.original) {
		return errors.New("not saved, because the file changed while it ran")
	}
	n.Cells = slices.DeleteFunc(n.Cells, func(c cell) bool { return c.role != written })
	data, err := encode(n)
	if err != nil {
		return err
	}
	path, err := filepath.EvalSymlinks(n.path)
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o666)
}
