package npy

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"unsafe"
)

// Type is the binary form of a number.
type Type struct {
	// Class is 'f' for floats, 'i' for signed and 'u' for unsigned integers.
	Class     byte
	Size      int
	BigEndian bool
}

// Number is what values are stored as or decoded to.
type Number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Memory returns the bytes that values occupy.
func Memory[T Number](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(T(0))))
}

var bigEndianHost = binary.NativeEndian.Uint16([]byte{0, 1}) == 1

// Decode fills values from data, which holds as many numbers of type t.
func Decode[T Number](values []T, data []byte, t Type) {
	switch [2]byte{t.Class, byte(t.Size)} {
	case [2]byte{'f', 8}:
		convert[float64](values, data, t)
	case [2]byte{'f', 4}:
		convert[float32](values, data, t)
	case [2]byte{'i', 8}:
		convert[int64](values, data, t)
	case [2]byte{'i', 4}:
		convert[int32](values, data, t)
	case [2]byte{'i', 2}:
		convert[int16](values, data, t)
	case [2]byte{'i', 1}:
		convert[int8](values, data, t)
	case [2]byte{'u', 8}:
		convert[uint64](values, data, t)
	case [2]byte{'u', 4}:
		convert[uint32](values, data, t)
	case [2]byte{'u', 2}:
		convert[uint16](values, data, t)
	case [2]byte{'u', 1}:
		convert[uint8](values, data, t)
	case [2]byte{'f', 2}:
		halves := make([]uint16, len(values))
		convert[uint16](halves, data, t)
		for i, b := range halves {
			values[i] = T(half(b))
		}
	}
}

// convert goes through an aligned buffer that stays in the cache, unless the type is the stored one.
func convert[Stored, T Number](values []T, data []byte, t Type) {
	load := func(stored []Stored) {
		memory := Memory(stored)
		if data = data[copy(memory, data):]; t.BigEndian != bigEndianHost {
			swapBytes(memory, t.Size)
		}
	}
	if same, ok := any(values).([]Stored); ok {
		load(same)
		return
	}
	store := assign[T, Stored]
	if faster, ok := any(widen).(func([]T, []Stored)); ok {
		store = faster
	}
	const blockSize = 512
	buffer := make([]Stored, min(len(values), blockSize))
	for block := range slices.Chunk(values, blockSize) {
		load(buffer[:len(block)])
		store(block, buffer[:len(block)])
	}
}

// swapBytes reverses each number of so many bytes.
func swapBytes(memory []byte, size int) {
	if size >= 4 {
		for ; len(memory) >= 8; memory = memory[8:] {
			binary.LittleEndian.PutUint64(memory, bits.RotateLeft64(binary.BigEndian.Uint64(memory), 8*size))
		}
	}
	for number := range slices.Chunk(memory, size) {
		slices.Reverse(number)
	}
}

// widen is the commonest conversion. widen_simd.go replaces it where it can.
var widen = assign[float64, float32]

func assign[T, Stored Number](values []T, stored []Stored) {
	for ; len(values) >= 4 && len(stored) >= 4; values, stored = values[4:], stored[4:] {
		values[0], values[1], values[2], values[3] = T(stored[0]), T(stored[1]), T(stored[2]), T(stored[3])
	}
	for i, v := range stored {
		values[i] = T(v)
	}
}

// half returns the value of an IEEE 754 binary16.
func half(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

// TypeOf returns the type of a T in this machine's memory.
func TypeOf[T Number]() Type {
	t := Type{Class: 'u', Size: int(unsafe.Sizeof(T(0))), BigEndian: bigEndianHost}
	if one := T(1); one/2 != 0 {
		t.Class = 'f'
	} else if -one < 0 {
		t.Class = 'i'
	}
	return t
}
