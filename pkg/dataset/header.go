package dataset

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// heading is what stands above the numbers.
type heading struct {
	// names has the fields of the header, or is nil.
	names []string
	// line is where the header is.
	line int
	// body is the index in the sample of the first row of data.
	body  int
	width int
}

var errHeaderInDoubt = errors.New("add ::header=yes or ::header=no to the file name")

func (r record) filled() bool { return len(withoutTrailingBlanks(r.fields)) > 0 }

func (r Reader) findHeading(sample []record) (heading, error) {
	first := slices.IndexFunc(sample, record.filled)
	if first < 0 {
		return heading{}, errors.New("the file is empty; expected rows of numbers")
	}
	shape, found := rowShapeOf(sample)
	if !found {
		return heading{}, fmt.Errorf("found no numbers from line %d (%.40q) on; expected rows of numbers", sample[first].from.line, sample[first].fields[0])
	}
	if r.Header == NoHeader {
		return heading{width: len(shape), body: first}, nil
	}
	h := heading{width: len(shape), body: shape.firstRow(sample)}
	if h.chooseNames(sample); h.names == nil {
		numbered, err := r.hasNumberedHeader(sample[h.body:])
		if err != nil {
			return h, err
		}
		if numbered {
			h.names, h.line = sample[h.body].fields, sample[h.body].from.line
			h.body++
		} else {
			h.namesFromComment(sample)
		}
	}
	for h.body > 0 && sample[h.body-1].fields != nil && !sample[h.body-1].filled() {
		h.body-- // Rows of empty fields are the body's to judge.
	}
	return h, nil
}

// rowShape says which columns of a row of data hold numbers.
type rowShape []bool

func rowShapeOf(sample []record) (rowShape, bool) {
	weights, width := map[int]int{}, 0
	for _, r := range sample {
		if n := len(r.fields); r.numbers > 0 {
			if weights[n] += r.numbers; weights[n] > weights[width] {
				width = n
			}
		}
	}
	shape := make(rowShape, width)
	for j := range shape {
		votes := 0
		for _, r := range sample {
			if r.numbers > 0 && len(r.fields) == width {
				votes += classify(r.fields[j]).vote()
			}
		}
		shape[j] = votes >= 0
	}
	return shape, width > 0
}

func (s rowShape) fits(r record) bool {
	if r.numbers == 0 || len(r.fields) != len(s) {
		return false
	}
	for j, field := range r.fields {
		if s[j] && classify(field) == textCell {
			return false
		}
	}
	return true
}

// firstRow returns where the data starts: at the first sound row, or at the broken ones above it,
// which must be reported and not passed over as titles.
func (s rowShape) firstRow(sample []record) int {
	first := slices.IndexFunc(sample, s.fits)
	if first < 0 {
		first = slices.IndexFunc(sample, func(r record) bool { return r.numbers > 0 })
	}
	for i := first - 1; i >= 0; i-- {
		r, adjacent := sample[i], i == first-1 && len(sample[i].fields) == len(s)
		switch {
		case !r.filled():
		case r.texts == 0, r.numbers >= r.texts && (adjacent || r.numbers > 1 || classify(r.fields[0]) != textCell),
			adjacent && r.numbers > 0 && s.mostlyNumbers(r),
			i == first-1 && len(r.fields) >= len(s) && i > 0 && s.names(sample[i-1]) && slices.ContainsFunc(r.fields, brokenValue.MatchString):
			first = i
		case s.names(r):
			return first
		}
	}
	return first
}

var brokenValue = regexp.MustCompile(`(?i)(^|\s)[-+~<>]?\p{Nd}+[.,．]\p{Nd}+$|^(failed|diverged|crashed|timeout|missing|\*+|\?+)$`)

// names reports whether r is wide enough to be the header and is mostly text.
func (s rowShape) names(r record) bool {
	return r.texts > r.numbers && len(r.fields) >= len(s) && r.texts+r.numbers >= min(2, len(s))
}

func (s rowShape) mostlyNumbers(r record) bool {
	votes := 0
	for j, numeric := range s {
		if numeric {
			votes += classify(r.fields[j]).vote()
		}
	}
	return votes >= 0
}

// vote counts for or against a column of numbers.
func (c cellClass) vote() int { return [...]int{numberCell: 1, textCell: -1}[c] }

var unit = regexp.MustCompile(`^([(\[].*|-+|%|°.?|.*/.*|[kMGmcµ]?(m|g|s|N|Pa|K|W|J|Hz)|deg|rad|units?)$`)

// doubtsAbout counts what makes fields look like groups or units rather than names.
func doubtsAbout(fields []string) (doubts int) {
	seen := make(map[string]bool, len(fields))
	for j, field := range fields {
		if field == "" && j > 0 || seen[field] || unit.MatchString(field) {
			doubts++
		}
		seen[field] = true
	}
	return doubts
}

var wideGap = regexp.MustCompile(`\s{2,}|\t`)

// chooseNames takes the header from the block of text lines nearest above the body.
func (h *heading) chooseNames(sample []record) {
	end := h.body
	for end > 0 && sample[end-1].texts == 0 {
		end--
	}
	for i := end - 1; i >= 0 && sample[i].texts > 0; i-- {
		fields, spaced := sample[i].fields, sample[i].from.delimiter == ' '
		if spaced && len(fields) > h.width { // Names with spaces in them may stand further apart.
			line, _, _ := strings.Cut(sample[i].from.text, "\n")
			fields = wideGap.Split(strings.TrimSpace(line), -1)
		}
		named := len(withoutTrailingBlanks(fields))
		fits := named <= h.width && len(fields) >= h.width && (named > 1 || h.width == 1 || lastFilled(sample[h.body:]) == 1)
		// A line of another width right above delimited rows is a header that does not match them, not a title.
		misfit := i == h.body-1 && named > 1 && (!spaced || named == h.width-1 && countsUp(sample[h.body:]))
		if fits && (h.names == nil || doubtsAbout(fields) < doubtsAbout(h.names)) || misfit {
			h.names, h.line = fields, sample[i].from.line
		}
	}
}

func lastFilled(rows []record) (width int) {
	for _, r := range rows {
		width = max(width, len(withoutTrailingBlanks(r.fields)))
	}
	return width
}

// namesFromComment takes the names from a comment right above the body, where NumPy and many solvers put them.
func (h *heading) namesFromComment(sample []record) {
	if h.body == 0 || h.width == 1 {
		return
	}
	above := sample[h.body-1]
	s := scanner{text: strings.TrimLeft(above.comment, "#%!/ \t"), delimiter: above.from.delimiter}
	if fields, _ := s.next(); len(fields) == h.width && !slices.ContainsFunc(fields, func(f string) bool { return classify(f) != textCell }) {
		h.names, h.line = fields, above.from.line
	}
}

// numberedFrom returns the position from which fields are "0", "1", "2" and so on, or -1.
func numberedFrom(fields []string) int {
	fields = withoutTrailingBlanks(fields)
	start := slices.Index(fields, "0")
	for j, field := range fields {
		if j < start && classify(field) != textCell && field != "" || j >= start && field != strconv.Itoa(j-start) {
			return -1
		}
	}
	return start
}

// countsUp reports whether the first fields of rows count from 0 or 1.
func countsUp(rows []record) bool {
	next := -1
	for _, r := range rows {
		if !r.filled() {
			continue
		}
		n, err := strconv.Atoi(r.fields[0])
		if err != nil || next < 0 && n != 0 && n != 1 || next >= 0 && n != next {
			return false
		}
		next = n + 1
	}
	return next > 0
}

// hasNumberedHeader reports whether the first of rows is a header although it holds numbers, as pandas writes one.
func (r Reader) hasNumberedHeader(rows []record) (bool, error) {
	first := withoutTrailingBlanks(rows[0].fields)
	start := numberedFrom(first)
	switch {
	case r.Header == WithHeader, len(first) > 1 && classify(first[0]) != numberCell && len(rows) > 2 && countsUp(rows[1:]) && (first[0] == "" || start > 0):
		return true, nil
	case start < 0 || len(rows) == 1:
		return false, nil
	case start > 0 && (len(first) > 2 || first[0] == ""):
		return true, nil
	case start > 0:
		return false, nil
	}
	// A program that writes 0 and 1 as data writes other whole numbers bare too; pandas writes them as 2.0.
	var whole, fractional bool
	for _, row := range rows[1:] {
		for _, field := range row.fields {
			_, err := strconv.Atoi(field)
			whole, fractional = whole || err == nil, fractional || err != nil && classify(field) == numberCell
		}
	}
	if fractional && (len(first) > 3 || len(first) > 1 && !whole) {
		return true, nil
	}
	return false, fmt.Errorf("line %d (%.40s) could be the first run or the column numbers that pandas writes; %w",
		rows[0].from.line, strings.Join(first, ","), errHeaderInDoubt)
}

func isIndexName(name string) bool { return name == "" || strings.HasPrefix(name, "Unnamed: 0") }
