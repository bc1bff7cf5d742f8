package figure

import (
	"math"
	"strconv"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/internal/sheet"
)

// largest is the largest magnitude that is drawn. It leaves room for sums and margins.
const largest = 1e300

// finite reports whether v can be drawn.
func finite(v float64) bool { return math.Abs(v) <= largest }

// numbers writes ordered values in one notation, each with the fewest digits that place it between its neighbours.
func numbers(values []float64) []string {
	low, high := math.Inf(1), 0.0
	for _, v := range values {
		if v != 0 {
			low, high = min(low, math.Abs(v)), max(high, math.Abs(v))
		}
	}
	plain := high == 0 || low >= 1e-4 && high >= 2e-3 && high < 1e5 || high >= 1 && high < 1e15 && high-low < 1e-3*high && len(values) > 1
	labels := make([]string, len(values))
	for i, v := range values {
		room := math.Abs(v)
		for _, j := range []int{i - 1, i + 1} {
			if j >= 0 && j < len(values) {
				room = min(room, math.Abs(values[j]-v))
			}
		}
		digits := 1
		for digits < 16 && math.Abs(rounded(v, digits)-v) > 0.004*room {
			digits++
		}
		labels[i] = number(rounded(v, digits), plain)
	}
	return labels
}

// short writes a value alone, to a number of significant digits.
func short(v float64, digits int) string {
	return number(rounded(v, digits), !finite(v) || math.Abs(v) >= 1e-4 && math.Abs(v) < 1e5)
}

func rounded(v float64, digits int) float64 {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'e', digits-1, 64), 64)
	return v
}

func number(v float64, plain bool) string {
	text := strconv.FormatFloat(v, 'f', -1, 64)
	if v == 0 {
		return "0"
	} else if !plain {
		mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', -1, 64), "e")
		power, _ := strconv.Atoi(exponent)
		text = mantissa
		if power != 0 {
			text += "×10" + sheet.Superscript(strconv.Itoa(power))
		}
		if math.Abs(v) == rounded(math.Pow10(power), 1) {
			text = strings.Replace(text, "1×", "", 1)
		}
	}
	return strings.ReplaceAll(text, "-", "−")
}

// roundStep returns the least of the mantissas times a power of ten that is at least step.
func roundStep(step float64, mantissas ...float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(step)))
	for _, m := range mantissas {
		if m*power >= step*(1-1e-9) {
			return m * power
		}
	}
	return 10 * power
}

// multiples returns the multiples of step from lo to hi.
func multiples(lo, hi, step float64) []float64 {
	var values []float64
	first := math.Ceil(lo/step - 1e-6)
	for i := range int(math.Floor(hi/step+1e-6)-first) + 1 {
		values = append(values, (first+float64(i))*step)
	}
	return values
}

// decades returns, from lo to hi, the mantissas times every stride-th power of ten.
func decades(lo, hi float64, stride int, mantissas ...float64) []float64 {
	var values []float64
	for power := int(math.Floor(math.Log10(lo))); float64(power) <= math.Log10(hi)+1e-9; power++ {
		for _, m := range mantissas {
			if v := m * math.Pow10(power); power%stride == 0 && v >= lo*(1-1e-9) && v <= hi*(1+1e-9) {
				values = append(values, v)
			}
		}
	}
	return values
}
