package plaintext

import (
	"strconv"
	"strings"
)

// Float parses a decimal number, NaN or infinity. It takes Fortran's exponents too: 1.5D+03, and
// 1.5-103, where three digits have pushed the letter out.
func Float(s string) (float64, bool) {
	if strings.ContainsAny(s, "_xX") {
		return 0, false
	}
	v, err := strconv.ParseFloat(s, 64)
	if err != nil {
		v, err = strconv.ParseFloat(strings.NewReplacer("d", "e", "D", "e").Replace(s), 64)
	}
	return v, err == nil
}
