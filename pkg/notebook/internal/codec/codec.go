// Package codec turns Go values into bytes and back, exactly or not at all. Unexported fields,
// NaNs, nil slices and shared pointers all survive, and equal values give equal bytes.
// The bytes carry no types and are in the machine's byte order: they are for a cache.
package codec

import (
	"encoding"
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

// method is how the values of a type are written.
type method int

const (
	byKind    method = iota
	byMemory         // Numbers, and arrays and unpadded structs of them.
	byMarshal        // The type's own MarshalBinary and UnmarshalBinary.
	notAtAll         // Locks and pools, which hold no data.
)

type marshaler interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

var stateless = []reflect.Type{
	reflect.TypeFor[sync.Mutex](), reflect.TypeFor[sync.RWMutex](),
	reflect.TypeFor[sync.WaitGroup](), reflect.TypeFor[sync.Pool](),
}

// plain lists the types that a stored interface may hold.
var plain = func() (types []reflect.Type) {
	for _, v := range []any{false, "", 0, int32(0), int64(0), uint8(0), uint64(0), float32(0), 0.0} {
		types = append(types, reflect.TypeOf(v), reflect.SliceOf(reflect.TypeOf(v)))
	}
	return append(types, reflect.TypeFor[[]any](), reflect.TypeFor[map[string]any]())
}()

// methods remembers the method of each type.
type methods map[reflect.Type]method

func (m methods) of(t reflect.Type) method {
	known, ok := m[t]
	if !ok {
		known = m.choose(t)
		m[t] = known
	}
	return known
}

func (m methods) choose(t reflect.Type) method {
	switch kind := t.Kind(); {
	case slices.Contains(stateless, t):
		return notAtAll
	case marshals(t) && !embedsMarshaler(t):
		return byMarshal
	case kind >= reflect.Bool && kind <= reflect.Complex128 && kind != reflect.Uintptr:
		return byMemory
	case kind == reflect.Array && m.of(t.Elem()) == byMemory:
		return byMemory
	case kind == reflect.Struct:
		var size uintptr
		for field := range t.Fields() {
			if m.of(field.Type) != byMemory {
				return byKind
			}
			size += field.Type.Size()
		}
		if size == t.Size() {
			return byMemory
		}
	}
	return byKind
}

func marshals(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[marshaler]())
}

// embedsMarshaler reports whether t's MarshalBinary may be a field's, which would drop the others.
func embedsMarshaler(t reflect.Type) bool {
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if field.Anonymous && (marshals(field.Type) || field.Type.Implements(reflect.TypeFor[marshaler]())) {
				return true
			}
		}
	}
	return false
}

// memory returns the bytes of n values of type t that start at p.
func memory(p unsafe.Pointer, t reflect.Type, n int) []byte {
	return unsafe.Slice((*byte)(p), n*int(t.Size()))
}

// field returns a field of an addressable struct, readable and settable even if unexported.
func field(v reflect.Value, i int) reflect.Value {
	f := v.Field(i)
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}
