package mesh

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/internal/npy"
	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
	"github.com/ersatz-lab/ersatz/pkg/internal/plaintext"
)

// vtkType parses the name of a type of number, such as Float32 or UInt8.
func vtkType(name string) (npy.Type, bool) {
	switch name = strings.ToLower(name); name {
	case "float32", "float64", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64":
		bits, _ := strconv.Atoi(strings.TrimLeft(name, "floatuin"))
		return npy.Type{Class: name[0], Size: bits / 8}, true
	}
	return npy.Type{}, false
}

// readArray decodes an array that must have n numbers.
func readArray[T number](f *vtuFile, a *vtuArray, n int) (values []T, err error) {
	t, ok := vtkType(a.attributes["type"])
	t.BigEndian = f.header["byte_order"] == "BigEndian"
	switch format := a.attributes["format"]; {
	case !ok:
		err = fmt.Errorf("its type is %.40q; expected a type of number", a.attributes["type"])
	case n < 0 || n > maxCount:
		err = fmt.Errorf("%d numbers are promised; expected 0 to %d", n, maxCount)
	case format == "binary" || format == "appended":
		values, err = readBinaryArray[T](f, a, n, t)
	default:
		c := cursor{data: f.data[:a.end], at: a.start}
		values = readNumbers[T](&c, n, t)
		if c.skipSpace(); c.left() > 0 {
			c.failf("there are more than the %d numbers expected", n)
		}
		err = c.err
	}
	if err != nil {
		return nil, fmt.Errorf("array %.40q: %w", cmp.Or(a.attributes["Name"], "Points"), err)
	}
	return values, nil
}

func readBinaryArray[T number](f *vtuFile, a *vtuArray, n int, t npy.Type) ([]T, error) {
	s, err := f.stream(a)
	if err != nil {
		return nil, err
	}
	s.sizeType = npy.Type{Class: 'u', Size: 4, BigEndian: t.BigEndian}
	if f.header["header_type"] == "UInt64" {
		s.sizeType.Size = 8
	}
	var fill func([]byte) error
	if compressor := f.header["compressor"]; compressor != "" {
		fill, err = s.compressed(compressor, n*t.Size)
	} else {
		fill, err = s.plain(n * t.Size)
	}
	if err != nil {
		return nil, err
	}
	values := make([]T, n)
	if t == npy.TypeOf[T]() {
		return values, fill(npy.Memory(values))
	}
	data := make([]byte, n*t.Size)
	if err := fill(data); err != nil {
		return nil, err
	}
	decodeAll(values, data, t)
	return values, nil
}

// byteStream is binary data, raw or in base64.
type byteStream struct {
	text    string
	encoded bool
	// spare has what was decoded past the last read, for a header may share a group of base64 with the data.
	spare    []byte
	sizeType npy.Type
}

func (f *vtuFile) stream(a *vtuArray) (*byteStream, error) {
	if a.attributes["format"] == "binary" {
		text := strings.TrimSpace(f.data[a.start:a.end])
		if strings.Contains(text, "\n") || strings.Contains(text, " ") {
			text = strings.Join(strings.Fields(text), "")
		}
		return &byteStream{text: text, encoded: true}, nil
	}
	offset, err := strconv.Atoi(strings.TrimSpace(a.attributes["offset"]))
	if err != nil || offset < 0 || offset > len(f.appended) {
		return nil, fmt.Errorf("its offset is %.40q; expected 0 to %d, the size of the appended data", a.attributes["offset"], len(f.appended))
	}
	return &byteStream{text: f.appended[offset:], encoded: f.encoding != "raw"}, nil
}

func (s *byteStream) has(n int64) error {
	left := len(s.text)
	if s.encoded {
		left = left/4*3 + len(s.spare)
	}
	if n < 0 || n > int64(left) {
		return fmt.Errorf("%d bytes are promised, but at most %d follow", uint64(n), left)
	}
	return nil
}

var errBase64 = errors.New("the base64 data is damaged or cut short")

// read fills dst, for which has must hold.
func (s *byteStream) read(dst []byte) error {
	if !s.encoded {
		s.text = s.text[copy(dst, s.text):]
		return nil
	}
	n := copy(dst, s.spare)
	dst, s.spare = dst[n:], s.spare[n:]
	groups := len(dst) / 3
	if err := parallel.Blocks(groups, blockSize/4, func(start, end int) error {
		n, err := base64.StdEncoding.Decode(dst[3*start:3*end], plaintext.Bytes(s.text[4*start:4*end]))
		if err != nil || n != 3*(end-start) {
			return errBase64
		}
		return nil
	}); err != nil {
		return err
	}
	if dst, s.text = dst[3*groups:], s.text[4*groups:]; len(dst) > 0 {
		last, err := base64.StdEncoding.DecodeString(s.text[:4])
		if err != nil || len(last) < len(dst) {
			return errBase64
		}
		s.spare, s.text = last[copy(dst, last):], s.text[4:]
	}
	return nil
}

func (s *byteStream) take(n int64) ([]byte, error) {
	if err := s.has(n); err != nil {
		return nil, err
	}
	data := make([]byte, n)
	return data, s.read(data)
}

func (s *byteStream) sizes(n int64) ([]int64, error) {
	data, err := s.take(min(n, maxCount) * int64(s.sizeType.Size))
	sizes := make([]int64, len(data)/s.sizeType.Size)
	npy.Decode(sizes, data, s.sizeType)
	return sizes, err
}

// plain checks that size bytes follow behind their number, and returns the function that reads them.
func (s *byteStream) plain(size int) (func([]byte) error, error) {
	header, err := s.sizes(1)
	if err != nil {
		return nil, err
	}
	if header[0] < int64(size) || header[0] > int64(size+s.sizeType.Size) { // Some writers count the header too.
		return nil, fmt.Errorf("it has %d bytes; expected %d", header[0], size)
	}
	return s.read, s.has(int64(size))
}
