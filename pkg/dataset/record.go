package dataset

import (
	"slices"
	"strings"
)

// noDelimiter makes each line one field.
const noDelimiter = '\n'

// scanner cuts text into records of trimmed fields. Unlike encoding/csv it does not allocate, and it takes runs of blanks as a delimiter.
type scanner struct {
	text      string
	delimiter byte
	// line is the number of the line with which text starts.
	line   int
	fields []string
	// unclosed says that the text ended before a quote was closed.
	unclosed bool
}

func isComment(line string) bool {
	if line == "" || !strings.Contains("#%!/`\x1a", line[:1]) {
		return false
	}
	if line[0] == '/' {
		return strings.HasPrefix(line, "//")
	}
	return !slices.ContainsFunc(spreadsheetErrors, func(e string) bool { return strings.HasPrefix(line, e) })
}

// skipBlanks returns the first position from i on that is not padding.
func skipBlanks(text string, i int, delimiter byte) int {
	for i < len(text) && (text[i] == ' ' || text[i] == '\r' || text[i] == '\t' && delimiter != '\t') {
		i++
	}
	return i
}

// next returns the fields of the next record, valid until the next call. A blank line has none.
// A comment has none either, and is returned as such.
func (s *scanner) next() (fields []string, comment string) {
	s.fields = s.fields[:0]
	line, rest, _ := strings.Cut(s.text, "\n")
	if line = line[skipBlanks(line, 0, s.delimiter):]; line == "" || isComment(line) {
		s.text, s.line = rest, s.line+1
		return nil, line
	}
	for more := true; more; {
		var field string
		field, more = s.field()
		s.fields = append(s.fields, strings.TrimSpace(field))
	}
	s.line++
	return s.fields, ""
}

// field takes one field and what ends it, and reports whether the record goes on.
func (s *scanner) field() (field string, more bool) {
	text := s.text[skipBlanks(s.text, 0, s.delimiter):]
	field, end := s.quoted(text)
	if end == 0 {
		for end < len(text) && !s.ends(text[end]) {
			end++
		}
		field = text[:end]
	}
	if end = skipBlanks(text, end, s.delimiter); end == len(text) || text[end] == '\n' {
		s.text = text[min(end+1, len(text)):]
		return field, false
	}
	if s.delimiter != ' ' {
		end++
	}
	s.text = text[end:]
	return field, true
}

func (s *scanner) ends(c byte) bool {
	return c == s.delimiter || c == '\n' || c == '\t' && s.delimiter == ' '
}

// quoted returns the quoted field with which text starts, and its length, or 0 if there is no whole one.
func (s *scanner) quoted(text string) (field string, end int) {
	if !strings.HasPrefix(text, `"`) {
		return "", 0
	}
	for end = 1; ; end++ {
		i := strings.IndexByte(text[end:], '"')
		if i < 0 {
			s.unclosed = true
			return "", 0
		}
		if end += i + 1; !strings.HasPrefix(text[end:], `"`) {
			break
		}
	}
	if after := skipBlanks(text, end, s.delimiter); after < len(text) && !s.ends(text[after]) && !s.ends(text[end]) {
		return "", 0
	}
	s.line += strings.Count(text[:end], "\n")
	return strings.ReplaceAll(text[1:end-1], `""`, `"`), end
}

// withoutTrailingBlanks returns fields up to the last that is not empty.
func withoutTrailingBlanks(fields []string) []string {
	for len(fields) > 0 && fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	return fields
}
