package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
)

func (r Reader) parseText(text string) (*sheet, error) {
	if strings.Contains(text[:min(len(text), 1024)], "\x00") {
		return nil, errNotText
	}
	if r.Decimal != 0 && r.Decimal != '.' && r.Decimal != ',' {
		return nil, fmt.Errorf("the decimal mark is %q; expected a point or a comma", r.Decimal)
	}
	s := r.start(text)
	if line, rest, _ := strings.Cut(s.text, "\n"); strings.HasPrefix(line, "sep=") && len(strings.TrimSuffix(line, "\r")) == 5 {
		s.text, s.line, s.delimiter = rest, s.line+1, line[4]
	}
	if s.delimiter == 0 {
		var err error
		if s.delimiter, err = r.detectDelimiter(s.text); err != nil {
			return nil, err
		}
	}
	return r.parseRecords(s, notation{r.Decimal, true})
}

// start returns a scanner that has passed over r.Skip lines.
func (r Reader) start(text string) scanner {
	s := scanner{text: text, delimiter: r.Delimiter, line: 1}
	for ; s.line <= r.Skip && s.text != ""; s.line++ {
		_, s.text, _ = strings.Cut(s.text, "\n")
	}
	return s
}

// parseRecords reads the header and the rows. A notation with no mark is detected.
func (r Reader) parseRecords(s scanner, numbers notation) (*sheet, error) {
	sample := sampleRecords(s)
	h, err := r.findHeading(sample)
	if err != nil {
		return nil, err
	}
	if h.body == len(sample) {
		return nil, errors.New("there are no rows below the header")
	}
	rows := sample[h.body:]
	names := withoutTrailingBlanks(h.names)
	if names != nil {
		if len(names) == h.width-1 && len(h.names) < h.width && lastFilled(rows) == h.width && len(rows) > 1 && countsUp(rows) {
			names = slices.Insert(names, 0, "") // R writes no name above its row numbers.
		} else {
			names = h.names[:max(len(names), min(len(h.names), lastFilled(rows)))]
		}
		h.width = max(len(names), 1)
	}
	if numbers.mark == 0 {
		if numbers, err = detectNotation(rows[0].from); err != nil {
			return nil, err
		}
	}
	table, err := body{h.width, numbers, r.KeepEmpty}.parse(rows[0].from)
	if err != nil {
		return nil, err
	}
	if _, labelled := table.flaws[0]; labelled {
		if err := h.checkComments(s); err != nil {
			return nil, err
		}
	}
	if len(table.emptyRows) > 0 {
		table.notef("rows of empty fields are passed over: %d", len(table.emptyRows))
	}
	if slices.ContainsFunc(sample[:h.body], func(r record) bool { return r.texts > 0 && r.from.line != h.line }) {
		table.notef("text above line %d is passed over", rows[0].from.line)
	}
	if numbers.mark == ',' {
		table.notef("the decimal mark is a comma")
	}
	if len(names) > 0 {
		table.notef("line %d is the header", h.line)
		table.Names = names
	}
	table.dropFiller(rows)
	return table, nil
}

// checkComments refuses a comment below the header that could as well be a run with a label such as "#3".
func (h heading) checkComments(s scanner) error {
	number := s.line - 1
	for line := range strings.Lines(s.text) {
		if number++; number <= h.line || s.delimiter == ' ' || !isComment(line) {
			continue
		}
		uncommented := scanner{text: "label" + line, delimiter: s.delimiter}
		fields, _ := uncommented.next()
		if len(fields) == h.width && slices.ContainsFunc(fields, func(f string) bool { return classify(f) == numberCell }) {
			return fmt.Errorf("line %d (%.40s) could be a comment or a run; put its label in double quotes, or delete the line", number, strings.TrimSpace(line))
		}
	}
	return nil
}

// dropFiller drops the columns that hold no data, a row index and empty margins, and tidies the names.
func (s *sheet) dropFiller(sample []record) {
	s.drop(func(j int) bool {
		if _, flawed := s.flaws[j]; flawed || s.Names != nil && s.Names[j] != "" || s.Rows == 0 || !math.IsNaN(s.At(0, j)) {
			return false
		}
		return !slices.ContainsFunc(sample, func(r record) bool { return j < len(r.fields) && r.fields[j] != "" }) &&
			!slices.ContainsFunc(s.Column(j), func(v float64) bool { return !math.IsNaN(v) })
	})
	if s.Names == nil {
		return
	}
	if kept := slices.DeleteFunc(arith.Span(0, s.Cols), s.isIndex); len(kept) > 0 && len(kept) < s.Cols {
		s.rowIndex = s.Column(sort.Search(len(kept), func(k int) bool { return kept[k] != k })) // The first that is left out.
		s.keep(kept)
		s.notef("the row index is left out")
	}
	if numberedFrom(s.Names) == 0 {
		s.Names = nil
	}
	for j, name := range s.Names {
		if bare, ok := strings.CutPrefix(name, "'"); ok && needsApostrophe(bare) {
			name = bare
		}
		s.Names[j] = strings.Clone(name) // The names must not keep the file's text alive.
	}
}

// isIndex reports whether a column has no name and holds text or whole numbers in first place, or counts the rows from 0.
func (s *sheet) isIndex(j int) bool {
	unnamed := isIndexName(s.Names[j])
	if !unnamed && (j > 0 || s.Names[j] != "index") {
		return false
	}
	counts, labels := s.Rows > 1, unnamed && (j == 0 || s.Names[j] != "")
	for i, v := range s.Column(j) {
		counts, labels = counts && v == float64(i), labels && (math.IsNaN(v) || v == math.Trunc(v))
	}
	return counts || labels
}
