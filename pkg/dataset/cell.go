package dataset

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/internal/plaintext"
)

// notation is how a file writes numbers.
type notation struct {
	mark byte
	// grouped allows separators between thousands.
	grouped bool
}

var (
	plainPoint   = notation{'.', false}
	groupedPoint = notation{'.', true}
	groupedComma = notation{',', true}

	thousands = map[byte]*regexp.Regexp{
		'.': regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([,'’ \x{A0}\x{202F}]\d{3})+(\.\d*)?$`),
		',': regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([.'’ \x{A0}\x{202F}]\d{3})+(,\d*)?$`),
	}
)

func (n notation) parse(field string) (float64, bool) {
	if rest, ok := strings.CutPrefix(field, "−"); ok {
		field = "-" + rest
	}
	v, length := plaintext.FloatPrefix(field, n.mark)
	if length > 0 && length == len(field) {
		return v, true
	}
	if length > 0 && n.grouped && thousands[n.mark].MatchString(field) {
		v, _ = plaintext.FloatPrefix(strings.Map(func(r rune) rune {
			if r == rune(n.mark) || r == '-' || '0' <= r && r <= '9' {
				return r
			}
			return -1
		}, field), n.mark)
		return v, true
	}
	switch field {
	case "True", "TRUE", "true":
		return 1, true
	case "False", "FALSE", "false":
		return 0, true
	}
	return plaintext.NotFinite(field)
}

var (
	missingWords      = []string{"", "NA", "N/A", "n/a", "<NA>", "null", "NULL", "None"}
	spreadsheetErrors = []string{"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"}
)

func isMissing(field string) bool {
	return slices.Contains(missingWords, field) || slices.Contains(spreadsheetErrors, field)
}

// value returns the number in a field, NaN if it is missing, and false if it is text.
func (n notation) value(field string) (float64, bool) {
	if v, ok := n.parse(field); ok {
		return v, true
	}
	return math.NaN(), isMissing(field)
}

type cellClass int

const (
	missingCell cellClass = iota
	numberCell
	textCell
)

// classify tells numbers in any notation from text.
func classify(field string) cellClass {
	if isMissing(field) {
		return missingCell
	}
	if _, ok := groupedPoint.parse(field); ok {
		return numberCell
	}
	if _, ok := groupedComma.parse(field); ok {
		return numberCell
	}
	return textCell
}
