package mesh

import (
	"fmt"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/internal/npy"
	"github.com/ersatz-lab/ersatz/pkg/internal/plaintext"
)

// cursor reads a file whose lines of text alternate with numbers, as text or binary.
// After the first error it gives zeros and empty slices, so a caller checks err once per loop.
type cursor struct {
	data              string
	at                int
	binary, bigEndian bool
	err               error
}

var (
	int32Type   = npy.Type{Class: 'i', Size: 4}
	float64Type = npy.Type{Class: 'f', Size: 8}
)

func (c *cursor) failf(format string, args ...any) {
	if c.err == nil {
		c.err = c.errorAt(c.at, format, args...)
	}
}

func (c *cursor) errorAt(at int, format string, args ...any) error {
	if c.binary {
		return fmt.Errorf("byte %d: %s", at, fmt.Sprintf(format, args...))
	}
	before := strings.TrimSuffix(c.data[:at], "\n") // A line that was just passed is the one meant.
	return fmt.Errorf("line %d: %s", 1+strings.Count(before, "\n"), fmt.Sprintf(format, args...))
}

func (c *cursor) left() int { return len(c.data) - c.at }

func (c *cursor) skipSpace() { c.at = skipSpace(c.data, c.at) }

func skipSpace(s string, i int) int {
	for i < len(s) && s[i] <= ' ' {
		i++
	}
	return i
}

func skipWord(s string, i int) int {
	for i < len(s) && s[i] > ' ' {
		i++
	}
	return i
}

// restOfLine returns the trimmed text up to the next line end, and passes that.
func (c *cursor) restOfLine() string {
	if c.err != nil {
		return ""
	}
	line, _, _ := strings.Cut(c.data[c.at:], "\n")
	c.at = min(c.at+len(line)+1, len(c.data))
	return strings.TrimSpace(line)
}

// line returns the next line that is not blank, or "" at the end.
func (c *cursor) line() string {
	c.skipSpace()
	return c.restOfLine()
}

// count parses a word that says how many of something there are.
func (c *cursor) count(word string) int {
	n, length := plaintext.IntPrefix(word)
	if length == 0 || length < len(word) || n < 0 || n > maxCount {
		c.failf("found %.40q; expected a count from 0 to %d", word, maxCount)
		return 0
	}
	return int(n)
}

// bytes passes n bytes and returns them.
func (c *cursor) bytes(n int) []byte {
	if n < 0 || n > c.left() {
		c.failf("%d bytes are promised, but only %d follow", n, c.left())
	}
	if c.err != nil {
		return nil
	}
	c.at += n
	return plaintext.Bytes(c.data[c.at-n : c.at])
}

// extend is append that takes over more if there is nothing to append it to.
func extend[T any](s, more []T) []T {
	if len(s) == 0 {
		return more
	}
	return append(s, more...)
}
