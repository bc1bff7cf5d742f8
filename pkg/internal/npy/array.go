package npy

import (
	"fmt"
	"io"
	"slices"
)

// MaxValues is the size of the largest array that is read into memory whole.
const MaxValues = 1 << 30

// Array is an array in memory. The last index varies fastest.
type Array struct {
	Shape []int
	Data  []float64
}

// Read reads an array file of size bytes.
func Read(r io.Reader, size int64) (Array, error) {
	h, err := ReadHeader(r, size)
	if err != nil {
		return Array{}, err
	}
	if h.Len() > MaxValues {
		return Array{}, fmt.Errorf("the array has %d values; the limit in memory is %d", h.Len(), MaxValues)
	}
	a := Array{Shape: h.Shape, Data: make([]float64, h.Len())}
	if err := ReadValues(r, h.Type, a.Data); err != nil {
		return Array{}, err
	}
	if h.Fortran {
		a.Data = fromFortran(a.Data, h.Shape)
	}
	return a, nil
}

// ReadValues fills values from numbers of type t.
func ReadValues(r io.Reader, t Type, values []float64) (err error) {
	if t == TypeOf[float64]() {
		_, err = io.ReadFull(r, Memory(values))
	} else {
		const blockSize = 1 << 13
		for block := range slices.Chunk(values, blockSize) {
			// The bytes land at the end of the block, and are decoded before the values reach them.
			buffer := Memory(block)[len(block)*(8-t.Size):]
			if _, err = io.ReadFull(r, buffer); err != nil {
				break
			}
			Decode(block, buffer, t)
		}
	}
	if err != nil {
		return fmt.Errorf("reading the values: %w", err)
	}
	return nil
}

// FortranIndex returns where the value at index i in C order lies in Fortran order.
func FortranIndex(i int, shape []int) (index int) {
	for _, extent := range slices.Backward(shape) {
		index, i = index*extent+i%extent, i/extent
	}
	return index
}

func fromFortran(data []float64, shape []int) []float64 {
	if len(shape) < 2 || len(data) == 0 {
		return data
	}
	rows, cols := shape[0], len(data)/shape[0]
	ordered := make([]float64, len(data))
	for j := range cols {
		for i, v := range data[FortranIndex(j, shape[1:])*rows:][:rows] {
			ordered[i*cols+j] = v
		}
	}
	return ordered
}

// Write writes a as float64.
func Write(w io.Writer, a Array) error {
	if n := (Header{Shape: a.Shape}).Len(); n != len(a.Data) {
		return fmt.Errorf("the array has %d values; expected %d for the shape %v", len(a.Data), n, a.Shape)
	}
	descr := "<f8"
	if bigEndianHost {
		descr = ">f8"
	}
	return write(w, descr, a.Shape, Memory(a.Data))
}

func write(w io.Writer, descr string, shape []int, data []byte) error {
	if err := writeHeader(w, descr, shape); err != nil {
		return err
	}
	_, err := w.Write(data)
	return err
}
