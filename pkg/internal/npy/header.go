// Package npy reads and writes NumPy's .npy arrays and .npz archives of real numbers.
package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

const (
	magic = "\x93NUMPY"
	// maxHeader is far above what an array of plain numbers needs.
	maxHeader = 1 << 16
)

// Header describes an array.
type Header struct {
	Type Type
	// Fortran says that the first index varies fastest.
	Fortran bool
	Shape   []int
	// Offset is where the values start in the file.
	Offset int64
}

// Len returns the number of values.
func (h Header) Len() int {
	n := 1
	for _, extent := range h.Shape {
		n *= extent
	}
	return n
}

var (
	descrKey   = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([^'"]*)['"]|\[)`)
	fortranKey = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeKey   = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d\s,L]*)\)`)
	digits     = regexp.MustCompile(`\d+`)
)

// ReadHeader reads the header of an array file of size bytes, and checks that the values fit in it.
func ReadHeader(r io.Reader, size int64) (Header, error) {
	dictionary, offset, err := readDictionary(r)
	if err != nil {
		return Header{}, err
	}
	descr, fortran, shape := descrKey.FindStringSubmatch(dictionary), fortranKey.FindStringSubmatch(dictionary), shapeKey.FindStringSubmatch(dictionary)
	if descr == nil || fortran == nil || shape == nil {
		return Header{}, fmt.Errorf("the header is %.80q; expected descr, fortran_order and shape", dictionary)
	}
	h := Header{Fortran: fortran[1] == "True", Offset: offset}
	if h.Type, err = parseType(descr[1]); err != nil {
		return Header{}, err
	}
	promised, span := float64(h.Type.Size), 1.0 // Floats, because the product may overflow.
	for _, number := range digits.FindAllString(shape[1], -1) {
		extent, _ := strconv.Atoi(number) // Out of range gives the largest int.
		h.Shape = append(h.Shape, extent)
		promised, span = promised*float64(extent), span*float64(max(extent, 1))
	}
	if promised > float64(size-offset) || span > 1<<53 {
		return Header{}, fmt.Errorf("the header promises shape (%s), which is %.0f bytes, but %d follow it", shape[1], promised, size-offset)
	}
	return h, nil
}

func readDictionary(r io.Reader) (dictionary string, end int64, err error) {
	var start [12]byte
	if _, err := io.ReadFull(r, start[:10]); err != nil || string(start[:6]) != magic {
		return "", 0, errors.New(`not a NumPy array; expected it to start with "\x93NUMPY"`)
	}
	end = 10
	if version := start[6]; version == 2 || version == 3 {
		_, err = io.ReadFull(r, start[10:])
		end = 12
	} else if version != 1 {
		return "", 0, fmt.Errorf("the format has version %d; expected 1, 2 or 3", version)
	}
	length := binary.LittleEndian.Uint32(start[8:])
	text := make([]byte, min(length, maxHeader))
	if err == nil {
		_, err = io.ReadFull(r, text)
	}
	if err != nil || length > maxHeader {
		return "", 0, fmt.Errorf("the header of %d bytes is cut short or too long", length)
	}
	return string(text), end + int64(length), nil
}

func parseType(descr string) (Type, error) {
	if len(descr) == 3 && strings.Contains("<>|=", descr[:1]) {
		switch descr[1:] {
		case "f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8":
			return Type{Class: descr[1], Size: int(descr[2] - '0'), BigEndian: descr[0] == '>'}, nil
		case "b1":
			return Type{Class: 'u', Size: 1}, nil
		}
	}
	if descr == "" {
		descr = "records"
	}
	return Type{}, fmt.Errorf("the array holds %.20q; expected floats or integers", descr)
}

func writeHeader(w io.Writer, descr string, shape []int) error {
	var extents strings.Builder
	for _, extent := range shape {
		fmt.Fprintf(&extents, "%d,", extent)
	}
	dictionary := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", descr, extents.String())
	const alignment = 64
	dictionary += strings.Repeat(" ", alignment-1-(10+len(dictionary))%alignment) + "\n"
	header := binary.LittleEndian.AppendUint16([]byte(magic+"\x01\x00"), uint16(len(dictionary)))
	_, err := w.Write(append(header, dictionary...))
	return err
}
