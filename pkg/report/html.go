package report

import (
	"bytes"
	_ "embed" // For the page's template.
	"encoding/base64"
	"fmt"
	"html/template"
	"io"

	"golang.org/x/sync/errgroup"

	"github.com/ersatz-lab/ersatz/pkg/figure"
)

//go:embed report.html
var pageSource string

const (
	// tableRows is the most rows that a table in the page shows.
	tableRows = 20
	// drawnAtOnce bounds the values in all the figures that are being drawn, and so their memory.
	drawnAtOnce = 1 << 20
)

// section is a heading with some prose, tables and figures.
type section struct {
	Title, Text string
	Alert       bool
	Tables      []table
	Pictures    []*picture
}

type table struct {
	Header []string
	Rows   [][]string
	// More counts the rows left out.
	More int
}

type picture struct {
	Alt    string
	Source template.URL
	figure figure.Figure
}

func (c *section) table(header []string, rows [][]string) *section {
	n := min(len(rows), tableRows)
	c.Tables = append(c.Tables, table{header, rows[:n], len(rows) - n})
	return c
}

func (c *section) draw(alt string, f figure.Figure) *section {
	c.Pictures = append(c.Pictures, &picture{Alt: alt, figure: f})
	return c
}

// writeHTML writes the page, with its figures inside it.
func (s *Score) writeHTML(w io.Writer) error {
	sections := s.sections()
	var drawing errgroup.Group
	drawing.SetLimit(max(1, drawnAtOnce/s.Values))
	for _, c := range sections {
		for _, p := range c.Pictures {
			drawing.Go(func() error {
				var png bytes.Buffer
				if err := figure.Encode(&png, p.figure, "png"); err != nil {
					return fmt.Errorf("drawing %q: %w", p.Alt, err)
				}
				p.Source = template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(png.Bytes()))
				return nil
			})
		}
	}
	if err := drawing.Wait(); err != nil {
		return err
	}
	page, err := template.New("report").Parse(pageSource)
	if err != nil {
		return err
	}
	return page.Execute(w, sections)
}
