package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/internal/npy"
	"github.com/ersatz-lab/ersatz/pkg/internal/plaintext"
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
	index := 0
	for index < s.Cols-1 && isIndexName(s.Names[index]) && s.canBeIndex(index) {
		index++
	}
	if index == 0 && s.Cols > 1 && s.Names[0] == "index" && s.Rows > 1 && s.countsFromZero() {
		index = 1
	}
	if index > 0 {
		s.drop(func(j int) bool { return j < index })
		s.notef("the first column is a row index and is left out")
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

// canBeIndex reports whether a column holds labels: text or whole numbers.
func (s *sheet) canBeIndex(j int) bool {
	return !slices.ContainsFunc(s.Column(j), func(v float64) bool { return !math.IsNaN(v) && v != math.Trunc(v) })
}

func (s *sheet) countsFromZero() bool {
	for i := range s.Rows {
		if s.At(i, 0) != float64(i) {
			return false
		}
	}
	return true
}

// body parses the rows of data.
type body struct {
	width     int
	numbers   notation
	keepEmpty bool
}

// part is a piece of the body with room for its rows.
type part struct {
	scanner
	room  int
	data  []float64
	flaws map[int]flaw
}

func (b body) parse(s scanner) (*sheet, error) {
	chunks := []string{s.text}
	if !strings.Contains(s.text, `"`) { // A quoted field may hold a line end.
		chunks = plaintext.Chunks(s.text, "\n")
	}
	parts, room := make([]part, len(chunks)), 0
	for i, chunk := range chunks {
		lines := strings.Count(chunk, "\n")
		rows := lines
		if !strings.HasSuffix(chunk, "\n") {
			rows++
		}
		parts[i] = part{scanner: scanner{text: chunk, delimiter: s.delimiter, line: s.line}, room: min(rows, (len(chunk)+1)/b.width) * b.width}
		s.line, room = s.line+lines, room+parts[i].room
	}
	if room > npy.MaxValues {
		return nil, fmt.Errorf("the table has up to %d values; the limit in memory is %d", room, npy.MaxValues)
	}
	data := make([]float64, room)
	for i, rest := 0, data; i < len(parts); i++ {
		parts[i].data, rest = rest[:0:parts[i].room], rest[parts[i].room:]
	}
	if err := plaintext.Each(len(parts), func(i int) error { return b.parsePart(&parts[i]) }); err != nil {
		return nil, err
	}
	table, filled := &sheet{flaws: map[int]flaw{}}, 0
	for _, p := range parts {
		if len(p.data) > 0 && &p.data[0] != &data[filled] {
			copy(data[filled:], p.data)
		}
		filled += len(p.data)
		for j, f := range p.flaws {
			if _, known := table.flaws[j]; !known {
				table.flaws[j] = f
			}
		}
	}
	table.Table = &Table{Rows: filled / b.width, Cols: b.width, Data: data[:filled]}
	return table, nil
}

func (b body) parsePart(p *part) error {
	for p.text != "" {
		if n := len(p.data); n < cap(p.data) && b.parsePlainRow(&p.scanner, p.data[n:n+b.width]) {
			p.data = p.data[:n+b.width]
		} else if err := b.parseAnyRow(p); err != nil {
			return err
		}
	}
	return nil
}

// parsePlainRow takes a line of nothing but numbers and delimiters, or reports that it is not one.
func (b body) parsePlainRow(s *scanner, row []float64) bool {
	text, delimiter, i := s.text, s.delimiter, 0
	if delimiter == b.numbers.mark {
		return false
	}
	for j := range row {
		i = skipBlanks(text, i, delimiter)
		v, n := plaintext.FloatPrefix(text[i:], b.numbers.mark)
		if n == 0 {
			return false
		}
		row[j], i = v, i+n
		if i < len(text) && text[i] == delimiter && delimiter != noDelimiter {
			i++
		} else if j < len(row)-1 {
			return false
		}
	}
	if i = skipBlanks(text, i, delimiter); i < len(text) && text[i] != '\n' {
		return false
	}
	s.text, s.line = text[min(i+1, len(text)):], s.line+1
	return true
}

func (b body) parseAnyRow(p *part) error {
	line := p.line
	fields, _ := p.next()
	filled := len(withoutTrailingBlanks(fields))
	if filled == 0 && (len(fields) < b.width || !b.keepEmpty && p.delimiter != noDelimiter) {
		return nil
	}
	if len(fields) < b.width || filled > b.width {
		return fmt.Errorf("line %d has %d fields; expected %d", line, len(fields), b.width)
	}
	for j, field := range fields[:b.width] {
		v, ok := b.numbers.value(field)
		if _, known := p.flaws[j]; !ok && !known {
			if p.flaws == nil {
				p.flaws = map[int]flaw{}
			}
			p.flaws[j] = flaw{line, field}
		}
		p.data = append(p.data, v)
	}
	return nil
}
