package plaintext

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// Float parses a decimal number, NaN or infinity. It takes Fortran's exponents too: 1.5D+03, and
// 1.5-103, where a third digit has pushed the letter out.
func Float(s string) (float64, bool) {
	if v, n := FloatPrefix(s, '.'); n > 0 && n == len(s) {
		return v, true
	}
	return NotFinite(s)
}

// NotFinite parses the ways in which programs print NaN and infinity.
func NotFinite(s string) (float64, bool) {
	sign := 1
	if s != "" && (s[0] == '-' || s[0] == '+') {
		sign, s = int(',')-int(s[0]), s[1:] // The comma lies between the two signs.
	}
	for _, word := range [...]string{"nan", "nan(ind)", "1.#IND", "1.#QNAN"} {
		if strings.EqualFold(s, word) {
			return math.NaN(), true
		}
	}
	for _, word := range [...]string{"inf", "infinity", "1.#INF", "∞"} {
		if strings.EqualFold(s, word) {
			return math.Inf(sign), true
		}
	}
	return 0, false
}

// maxDigits is how many decimal digits always fit in 64 bits.
const maxDigits = 19

// FloatPrefix parses the decimal number with which s starts, correctly rounded, and returns its
// length, or 0 if there is none. Finding the end while parsing lets a reader pass over its text once.
func FloatPrefix(s string, mark byte) (v float64, n int) {
	if s == "" {
		return 0, 0
	}
	if (s[0]-'+')&^2 == 0 { // A plus or a minus, without a branch that the signs of data would mislead.
		n = 1
	}
	start := n
	var mantissa uint64
	for ; n < len(s) && s[n]-'0' < 10; n++ {
		mantissa = mantissa*10 + uint64(s[n]-'0')
	}
	digits, decimals := n-start, 0
	if n < len(s) && s[n] == mark {
		fraction := n + 1
		mantissa, n = scanDigits(s, fraction, mantissa)
		decimals = n - fraction
	}
	if digits += decimals; digits == 0 {
		return 0, 0
	}
	end, exponent := n, 0
	if n+1 < len(s) && s[n] != ' ' && s[n] != ',' {
		exponent, n = scanExponent(s, n, decimals > 0)
	}
	for i := start; digits > maxDigits && i < end && (s[i] == '0' || s[i] == mark); i++ {
		if s[i] == '0' {
			digits--
		}
	}
	if power := exponent - decimals; digits <= maxDigits && -len(powersOfFive) < power && power < len(powersOfFive) {
		v = scale(mantissa, power)
	} else {
		v = parseLong(s[start:end], mark, exponent)
	}
	var sign uint64
	if s[0] == '-' {
		sign = 1
	}
	return math.Float64frombits(math.Float64bits(v) | sign<<63), n
}

// scanDigits appends the digits from s[n] on to value, up to eight at a time.
func scanDigits(s string, n int, value uint64) (uint64, int) {
	const ones = 0x0101010101010101
	for n+8 <= len(s) {
		word := binary.LittleEndian.Uint64(Bytes(s[n:])) ^ '0'*ones
		digits := bits.TrailingZeros64((word|(word+0x76*ones))&(0x80*ones)) / 8 // Up to the first byte above 9.
		word <<= uint(64 - 8*digits)
		word = (word*10 + word>>8) & 0x00FF00FF00FF00FF
		word = (word*100 + word>>16) & 0x0000FFFF0000FFFF
		value = value*(powersOfFive[digits]<<uint(digits)) + (word*10000+word>>32)&0xFFFFFFFF
		if n += digits; digits < 8 {
			return value, n
		}
	}
	for ; n < len(s) && s[n]-'0' < 10; n++ {
		value = value*10 + uint64(s[n]-'0')
	}
	return value, n
}

func scanExponent(s string, start int, mayLackLetter bool) (exponent, end int) {
	n := start
	letter := s[n]|1|0x20 == 'e' // One of d, e, D and E.
	if letter {
		n++
	}
	negative := s[n] == '-'
	if negative || s[n] == '+' {
		n++
	}
	first := n
	for ; n < len(s) && s[n]-'0' < 10; n++ {
		exponent = min(exponent*10+int(s[n]-'0'), 1<<24)
	}
	if n == first || !letter && (!mayLackLetter || n-first != 3) {
		return 0, start
	}
	if negative {
		return -exponent, n
	}
	return exponent, n
}

var powersOfFive = func() (powers [28]uint64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 5 * powers[i-1]
	}
	return powers
}()

// scale returns mantissa × 10^power. It forms the leading 62 or more bits of the product with 5^power
// exactly and sets the last if anything was cut off, so that the conversion to float64 rounds correctly.
func scale(mantissa uint64, power int) float64 {
	five := powersOfFive[max(power, -power)]
	if mantissa < 1e15 && -22 <= power && power <= 0 { // Both are exact, so the division rounds once.
		return float64(int64(mantissa)) / float64(int64(five)) * twoTo(power)
	}
	if mantissa == 0 {
		return 0
	}
	up, fiveUp := bits.LeadingZeros64(mantissa), bits.LeadingZeros64(five)
	mantissa, five = mantissa<<up, five<<fiveUp
	var leading, rest uint64
	if power >= 0 {
		leading, rest = bits.Mul64(mantissa, five)
		power += 64 - up - fiveUp
	} else {
		leading, rest = bits.Div64(mantissa>>1, mantissa<<63, five)
		power += fiveUp - up - 63
	}
	signed := int64(leading>>1 | min(rest|leading&1, 1))
	return float64(signed) * twoTo(power+1)
}

func twoTo(power int) float64 { return math.Float64frombits(uint64(1023+power) << 52) }

func parseLong(digits string, mark byte, exponent int) float64 {
	var buffer [48]byte
	text := append(buffer[:0], digits...)
	if i := strings.IndexByte(digits, mark); i >= 0 {
		text[i] = '.'
	}
	v, _ := strconv.ParseFloat(String(strconv.AppendInt(append(text, 'e'), int64(exponent), 10)), 64) // Too large is infinite.
	return v
}

// IntPrefix parses the whole number with which s starts and returns its length, or 0 if there is none that fits.
func IntPrefix(s string) (v int64, n int) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		n = 1
	}
	start := n
	for ; n < len(s) && s[n]-'0' < 10; n++ {
		v = v*10 + int64(s[n]-'0')
	}
	if n == start || n-start >= maxDigits {
		return 0, 0
	}
	if s[0] == '-' {
		v = -v
	}
	return v, n
}
