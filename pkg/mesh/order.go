package mesh

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	wholeNumber = regexp.MustCompile(`\d+`)
	// A minus is a sign only after _ or =; elsewhere it joins words.
	realNumber = regexp.MustCompile(`([_=]-?)?\d+(\.\d+)?([eE][-+]?\d+)?`)
)

// sortNaturally orders names by the numbers in them: run2 before run10, and load_0.15 before load_0.2.
// If that makes two equal, as 1.1 and 1.10, their points part whole numbers instead.
func sortNaturally(names []string) {
	for _, number := range []*regexp.Regexp{realNumber, wholeNumber} {
		keys := map[string][]namePart{}
		for _, name := range names {
			keys[name] = nameParts(name, number)
		}
		compare := func(a, b string) int {
			return slices.CompareFunc(keys[a], keys[b], func(x, y namePart) int {
				return cmp.Or(strings.Compare(x.text, y.text), cmp.Compare(x.number, y.number))
			})
		}
		slices.SortStableFunc(names, compare)
		if len(slices.CompactFunc(slices.Clone(names), func(a, b string) bool { return compare(a, b) == 0 })) == len(names) {
			return
		}
	}
}

// namePart is some text and the number after it.
type namePart struct {
	text   string
	number float64
}

func nameParts(name string, number *regexp.Regexp) (parts []namePart) {
	from := 0
	for _, at := range number.FindAllStringIndex(name, -1) {
		value, _ := strconv.ParseFloat(strings.TrimLeft(name[at[0]:at[1]], "_="), 64) // One too large sorts last.
		parts, from = append(parts, namePart{name[from:at[0]], value}), at[1]
	}
	return append(parts, namePart{text: name[from:]})
}
