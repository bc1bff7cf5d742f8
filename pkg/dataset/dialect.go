package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The sample from which a file's form is detected ends after sampleRows rows with numbers, or after
// sampleFields fields if it has three such rows by then. More than sampleLines lines are never kept.
const (
	sampleRows   = 100
	sampleFields = 2000
	sampleLines  = 10_000
)

// record is a line of the sample.
type record struct {
	fields  []string
	comment string
	// from is the scanner before the record.
	from           scanner
	numbers, texts int
}

func sampleRecords(s scanner) (sample []record) {
	for rows, fieldCount := 0, 0; s.text != "" && len(sample) < sampleLines && rows < sampleRows && (rows < 3 || fieldCount < sampleFields); {
		r := record{from: scanner{text: s.text, delimiter: s.delimiter, line: s.line}}
		r.fields, r.comment = s.next()
		r.fields = slices.Clone(r.fields)
		for _, field := range r.fields {
			switch classify(field) {
			case numberCell:
				r.numbers++
			case textCell:
				r.texts++
			}
		}
		if r.numbers > 0 {
			rows, fieldCount = rows+1, fieldCount+len(r.fields)
		}
		sample = append(sample, r)
	}
	return sample
}

// opening returns the starts of the first lines of text, without comments.
func opening(text string) string {
	const lines, lineLength = 40, 300
	var b strings.Builder
	count := 0
	for line := range strings.Lines(text) {
		if line = strings.Trim(line, " \r\n"); isComment(line) {
			continue
		}
		b.WriteString(line[:min(len(line), lineLength)] + "\n")
		if line != "" && strings.Contains("0123456789+-.", line[:1]) {
			count++
		}
		if count == lines || b.Len() > 10*lines*lineLength {
			break
		}
	}
	return b.String()
}

// detectDelimiter returns the delimiter under which most of the opening lines' text is numbers.
func (r Reader) detectDelimiter(text string) (byte, error) {
	text = opening(text)
	best, bestScore := byte(noDelimiter), numericText(text, noDelimiter)
	for _, delimiter := range []byte("\t;|, ") {
		if !strings.Contains(text, string(delimiter)) || delimiter == r.Decimal {
			continue
		}
		score := numericText(text, delimiter)
		if delimiter == ' ' && best != noDelimiter { // Spaces also occur within text, so they must do clearly better.
			score.length -= score.length / 4
		}
		if score.length < bestScore.length || score.length == bestScore.length && (best != noDelimiter || score.width < 2) {
			continue
		}
		if delimiter == ',' && score.length == bestScore.length && r.Decimal == 0 {
			return oneColumnOrTwo(text)
		}
		best, bestScore = delimiter, score
	}
	return best, nil
}

type numericScore struct{ length, width int }

func numericText(text string, delimiter byte) (score numericScore) {
	for s := (scanner{text: text, delimiter: delimiter}); s.text != ""; {
		fields, _ := s.next()
		for _, field := range fields {
			if classify(field) == numberCell {
				score.length, score.width = score.length+len(field)+1, max(score.width, len(fields))
			}
		}
	}
	return score
}

// oneColumnOrTwo decides by the header what lines like "12,5" are.
func oneColumnOrTwo(text string) (byte, error) {
	sample := sampleRecords(scanner{text: text, delimiter: ','})
	first := slices.IndexFunc(sample, func(r record) bool { return r.numbers > 0 })
	if first > 0 && len(sample[first-1].fields) == 1 {
		return noDelimiter, nil
	}
	if first < 0 || slices.ContainsFunc(sample[:first], func(r record) bool { return len(r.fields) > 1 }) ||
		slices.ContainsFunc(sample[first:], func(r record) bool { return len(r.fields) > 2 || strings.Contains(strings.Join(r.fields, ""), ".") }) {
		return ',', nil
	}
	line := strings.Join(sample[first].fields, ",")
	return 0, fmt.Errorf("lines like %.40q could be two whole numbers or one with a decimal comma; add ::delimiter=comma or ::decimal=comma to the file name", line)
}

// detectNotation goes by the first number that only one decimal mark can explain.
func detectNotation(s scanner) (notation, error) {
	clues := ","
	switch s.delimiter {
	case ',':
		clues = `"`
	case ';':
		clues = ",."
	}
	if !strings.ContainsAny(s.text, clues) {
		return groupedPoint, nil
	}
	var doubt error
	for s.text != "" {
		line := s.line
		fields, _ := s.next()
		for _, field := range fields {
			if !strings.ContainsAny(field, ".,") {
				continue
			}
			withPoint, point := groupedPoint.parse(field)
			withComma, comma := groupedComma.parse(field)
			switch {
			case point && !comma:
				return groupedPoint, nil
			case comma && !point:
				return groupedComma, nil
			case point && doubt == nil && (s.delimiter == ';' || strings.Contains(field, ",")):
				doubt = fmt.Errorf("line %d: %q could be %v or %v; add ::decimal=point or ::decimal=comma to the file name", line, field, withPoint, withComma)
			}
		}
	}
	return groupedPoint, doubt
}

var errNotText = errors.New("the file holds binary data, or UTF-16 without a byte-order mark; expected text")
