package dataset

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/internal/npy"
	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
	"github.com/ersatz-lab/ersatz/pkg/internal/plaintext"
)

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
	// emptyRows is as a sheet's, counted from the start of the part.
	emptyRows []int
}

func (b body) parse(s scanner) (*sheet, error) {
	table, err := b.parseChunks(s, plaintext.Chunks(s.text, "\n"))
	if errors.Is(err, errCutQuote) {
		return b.parseChunks(s, []string{s.text})
	}
	return table, err
}

// errCutQuote says that a chunk may have ended inside a quoted field, which can hold a line end.
var errCutQuote = errors.New("a quoted field is cut")

func (b body) parseChunks(s scanner, chunks []string) (*sheet, error) {
	parts, room := make([]part, len(chunks)), 0
	for i, chunk := range chunks {
		lines := strings.Count(chunk, "\n")
		rows := lines
		if !strings.HasSuffix(chunk, "\n") {
			rows++
		}
		rows = min(rows, (len(chunk)+1)/b.width)
		parts[i] = part{scanner: scanner{text: chunk, delimiter: s.delimiter, line: s.line}, room: rows * b.width, flaws: map[int]flaw{}}
		s.line, room = s.line+lines, room+parts[i].room
	}
	if room > npy.MaxValues {
		return nil, fmt.Errorf("the table has up to %d values; the limit in memory is %d", room, npy.MaxValues)
	}
	data := make([]float64, room)
	for i, rest := 0, data; i < len(parts); i++ {
		parts[i].data, rest = rest[:0:parts[i].room], rest[parts[i].room:]
	}
	err := parallel.Each(len(parts), func(i int) error {
		own := parts[i] // Neighbours in parts share a line of the cache.
		err := b.parsePart(&own)
		if parts[i] = own; own.unclosed && i < len(parts)-1 {
			return errCutQuote
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	table, filled := &sheet{flaws: map[int]flaw{}}, 0
	for _, p := range parts {
		if len(p.data) > 0 && &p.data[0] != &data[filled] {
			copy(data[filled:], p.data)
		}
		for _, above := range p.emptyRows {
			table.emptyRows = append(table.emptyRows, filled/b.width+above)
		}
		filled += len(p.data)
		for j, f := range p.flaws {
			table.flaws[j] = table.flaws[j].and(f)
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

// parsePlainRow takes a line of nothing but numbers, bare or quoted, and gaps, or reports that it is not one.
func (b body) parsePlainRow(s *scanner, row []float64) bool {
	text, delimiter, i, gaps := s.text, s.delimiter, 0, 0
	if delimiter == b.numbers.mark {
		return false
	}
	for j := range row {
		i = skipBlanks(text, i, delimiter)
		v, n := plaintext.FloatPrefix(text[i:], b.numbers.mark)
		if n == 0 {
			if i < len(text) && text[i] == '"' {
				if v, n = plaintext.FloatPrefix(text[i+1:], b.numbers.mark); n == 0 || !strings.HasPrefix(text[i+1+n:], `"`) {
					return false
				}
				n += 2
			} else if v, gaps = math.NaN(), gaps+1; gaps == len(row) || delimiter == ' ' {
				return false
			}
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
	line, text, wasUnclosed := p.line, p.text, p.unclosed
	fields, _ := p.next()
	filled := len(withoutTrailingBlanks(fields))
	switch {
	case p.unclosed && !wasUnclosed && !strings.Contains(text, "\n"):
		return fmt.Errorf("line %d ends inside a quoted field; the file seems to be truncated", line)
	case filled == 0 && len(fields) < b.width:
		return nil
	case filled == 0 && !b.keepEmpty && p.delimiter != noDelimiter:
		p.emptyRows = append(p.emptyRows, len(p.data)/b.width)
		return nil
	}
	if len(fields) < b.width || filled > b.width {
		return fmt.Errorf("line %d has %d fields; expected %d", line, len(fields), b.width)
	}
	for j, field := range fields[:b.width] {
		v, ok := b.numbers.value(field)
		if !ok {
			p.flaws[j] = p.flaws[j].and(flaw{line, field, 1})
		}
		p.data = append(p.data, v)
	}
	return nil
}
