package mesh

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/ersatz-lab/ersatz/pkg/internal/npy"
	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
	"github.com/ersatz-lab/ersatz/pkg/internal/plaintext"
)

// number is what the numbers of a mesh file are read as.
type number interface{ int32 | int64 | float64 }

// readOne reads a number stored as t.
func readOne[T number](c *cursor, t npy.Type) T {
	if values := readNumbers[T](c, 1, t); c.err == nil {
		return values[0]
	}
	return 0
}

// readCount reads a number stored as t that says how many of something follow.
func readCount(c *cursor, t npy.Type) int {
	n := readOne[int64](c, t)
	if n < 0 || n > int64(min(c.left(), maxCount)) {
		c.failf("%d items are promised, but only %d bytes follow", n, c.left())
		return 0
	}
	return int(n)
}

// readNumbers reads n numbers stored as t. It allocates only once it knows that they can be there.
func readNumbers[T number](c *cursor, n int, t npy.Type) []T {
	size := 2
	if c.binary {
		size = t.Size
	}
	if n < 0 || n > maxCount || n*size > c.left()+1 {
		c.failf("%d numbers are promised, but only %d bytes follow", n, c.left())
	}
	if c.err != nil {
		return nil
	}
	values := make([]T, n)
	if fillNumbers(c, values, t); c.err != nil {
		return nil
	}
	return values
}

func fillNumbers[T number](c *cursor, values []T, t npy.Type) {
	if t.BigEndian = c.bigEndian; !c.binary {
		parseNumbers(c, values, t)
	} else if data := c.bytes(len(values) * t.Size); c.err == nil {
		decodeAll(values, data, t)
	}
}

// blockSize is how many numbers or bytes are worth a goroutine.
const blockSize = 1 << 17

func decodeAll[T number](values []T, data []byte, t npy.Type) {
	_ = parallel.Blocks(len(values), blockSize, func(start, end int) error {
		decode(values[start:end], data[start*t.Size:], t)
		return nil
	})
}

// decode saturates what does not fit an int32, so that a wild index cannot wrap round to a valid one.
func decode[T number](values []T, data []byte, t npy.Type) {
	if unsafe.Sizeof(T(0)) == 8 || t.Size < 8 && t.Class != 'f' {
		npy.Decode(values, data, t)
		return
	}
	var wide [512]int64
	for block := range slices.Chunk(values, len(wide)) {
		npy.Decode(wide[:len(block)], data, t)
		for i := range block {
			block[i] = T(saturate(wide[i]))
		}
		data = data[len(block)*t.Size:]
	}
}

func saturate(v int64) int64 { return min(max(v, math.MinInt32), math.MaxInt32) }

// parseNumbers counts words to cut the text into pieces, and parses those side by side.
func parseNumbers[T number](c *cursor, values []T, t npy.Type) {
	type piece struct{ at, first int }
	pieces := []piece{{c.at, 0}}
	for last := pieces[0]; len(values)-last.first > blockSize/32 && last.at+blockSize < len(c.data); pieces = append(pieces, last) {
		end := skipWord(c.data, last.at+blockSize)
		if last = (piece{end, last.first + countWords(c.data[last.at:end])}); last.first >= len(values) {
			break
		}
	}
	pieces = append(pieces, piece{first: len(values)})
	var end int
	c.err = parallel.Each(len(pieces)-1, func(i int) error {
		at, parsed := parseWords(c.data, pieces[i].at, values[pieces[i].first:pieces[i+1].first], t)
		if parsed += pieces[i].first; parsed < pieces[i+1].first && at == len(c.data) {
			return c.errorAt(at, "the data ends after %d of %d numbers", parsed, len(values))
		} else if parsed < pieces[i+1].first {
			return c.errorAt(at+1, "found %.40q; expected number %d of %d", c.data[at:skipWord(c.data, at)], parsed+1, len(values))
		}
		if i == len(pieces)-2 {
			end = at
		}
		return nil
	})
	c.at = max(c.at, end)
}

// parseWords fills values from s[at:] and returns where and after how many it stopped.
func parseWords[T number](s string, at int, values []T, t npy.Type) (end, parsed int) {
	whole, narrow, single := T(1)/2 == 0, unsafe.Sizeof(T(0)) == 4, t.Class == 'f' && t.Size == 4
	for i := range values {
		at = skipSpace(s, at)
		if whole {
			if v, n := plaintext.IntPrefix(s[at:]); n > 0 && (at+n == len(s) || s[at+n] <= ' ') {
				if narrow {
					v = saturate(v)
				}
				values[i], at = T(v), at+n
				continue
			}
		}
		v, n := plaintext.FloatPrefix(s[at:], '.')
		ok := true
		if n == 0 || at+n < len(s) && s[at+n] > ' ' {
			n = skipWord(s, at) - at
			v, ok = plaintext.NotFinite(s[at : at+n])
		}
		if !ok || whole && v != float64(int32(v)) {
			return at, i
		}
		if single && !whole {
			v = float64(float32(v))
		}
		values[i], at = T(v), at+n
	}
	return at, len(values)
}

// countWords counts the runs of bytes above a space, eight bytes at a time.
func countWords(s string) (words int) {
	const ones = 0x0101010101010101
	var inWord uint64
	for ; len(s) >= 8; s = s[8:] {
		x := binary.LittleEndian.Uint64(plaintext.Bytes(s))
		letters := (x&(0x7F*ones) + 0x5F*ones | x) & (0x80 * ones)
		words += bits.OnesCount64(letters &^ (letters<<8 | inWord))
		inWord = letters >> 56
	}
	for i := range len(s) {
		if s[i] <= ' ' {
			inWord = 0
		} else if inWord == 0 {
			words, inWord = words+1, 1
		}
	}
	return words
}

// asPoints groups coordinates in threes, in the same memory.
func asPoints(coordinates []float64) [][3]float64 {
	if len(coordinates) < 3 {
		return nil
	}
	return unsafe.Slice((*[3]float64)(coordinates), len(coordinates)/3)
}

func asCoordinates(points [][3]float64) []float64 { return unsafe.Slice(&points[0][0], 3*len(points)) }
