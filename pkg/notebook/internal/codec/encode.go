package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"unsafe"
)

const maxDepth = 100_000

// Encoder writes values. It ignores errors of its writer, which must remember them or have none.
type Encoder struct {
	w        io.Writer
	opaque   Opaque
	methods  methods
	shared   map[reference]int
	depth    int
	scratch  [binary.MaxVarintLen64]byte
	lastName string
}

// Opaque writes a function or an interface that is not nil, for bytes that will not be decoded.
type Opaque func(*Encoder, reflect.Value) error

type reference struct {
	address unsafe.Pointer
	kind    reflect.Type
}

// NewEncoder returns an encoder. If opaque is nil, it refuses what Decode could not restore.
func NewEncoder(w io.Writer, opaque Opaque) *Encoder {
	return &Encoder{w: w, opaque: opaque, methods: methods{}, shared: map[reference]int{}}
}

// Encode writes v.
func (e *Encoder) Encode(v reflect.Value) error {
	if !v.CanAddr() {
		addressable := reflect.New(v.Type()).Elem()
		addressable.Set(v)
		v = addressable
	}
	if e.depth++; e.depth > maxDepth {
		return errors.New("a value that contains itself")
	}
	defer func() { e.depth-- }()
	switch e.methods.of(v.Type()) {
	case notAtAll:
		return nil
	case byMemory:
		e.write(memory(v.Addr().UnsafePointer(), v.Type(), 1))
		return nil
	case byMarshal:
		return e.marshal(v)
	}
	return e.byKind(v)
}

// Text writes a string.
func (e *Encoder) Text(text string) {
	e.number(len(text))
	e.write([]byte(text))
}

func (e *Encoder) write(b []byte) { _, _ = e.w.Write(b) }

func (e *Encoder) number(n int) { e.write(binary.AppendUvarint(e.scratch[:0], uint64(n))) }

func (e *Encoder) marshal(v reflect.Value) error {
	if v.IsZero() {
		e.number(0)
		return nil
	}
	data, err := v.Addr().Interface().(marshaler).MarshalBinary()
	if err != nil {
		return e.refuse(fmt.Sprintf("a %s that does not marshal (%v)", v.Type(), err))
	}
	e.number(len(data) + 1)
	e.write(data)
	return nil
}

func (e *Encoder) byKind(v reflect.Value) error {
	switch v.Kind() {
	case reflect.String:
		e.Text(v.String())
		return nil
	case reflect.Array:
		return e.elements(v)
	case reflect.Struct:
		return e.fields(v)
	}
	if v.IsZero() {
		e.number(0)
		return nil
	}
	switch v.Kind() {
	case reflect.Slice:
		e.number(v.Len() + 1)
		return e.elements(v)
	case reflect.Pointer, reflect.Map:
		return e.reference(v)
	case reflect.Interface, reflect.Func:
		if e.opaque != nil {
			e.number(1)
			return e.opaque(e, v)
		}
		if v.Kind() == reflect.Func {
			return e.refuse("a function")
		}
		i := slices.Index(plain, v.Elem().Type())
		if i < 0 {
			return e.refuse(fmt.Sprintf("a %s in an interface", v.Elem().Type()))
		}
		e.number(i + 1)
		return e.Encode(v.Elem())
	}
	return e.refuse("a " + v.Type().String())
}

func (e *Encoder) refuse(what string) error {
	if e.lastName != "" {
		return fmt.Errorf("%s (field %s)", what, e.lastName)
	}
	return errors.New(what)
}

func (e *Encoder) fields(v reflect.Value) error {
	if v.Type().PkgPath() == "internal/poll" {
		return errors.New("an open file or connection")
	}
	outer := e.lastName
	defer func() { e.lastName = outer }()
	for i := range v.NumField() {
		e.lastName = v.Type().Field(i).Name
		if err := e.Encode(field(v, i)); err != nil {
			return err
		}
	}
	return nil
}

func (e *Encoder) elements(v reflect.Value) error {
	if element := v.Type().Elem(); v.Kind() == reflect.Slice && e.methods.of(element) == byMemory {
		e.write(memory(v.UnsafePointer(), element, v.Len()))
		return nil
	}
	for i := range v.Len() {
		if err := e.Encode(v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

// reference writes the number of a pointer or map, and its contents the first time it is met.
func (e *Encoder) reference(v reflect.Value) error {
	key := reference{v.UnsafePointer(), v.Type()}
	if id, ok := e.shared[key]; ok {
		e.number(id)
		return nil
	}
	e.shared[key] = len(e.shared) + 1
	e.number(len(e.shared))
	if v.Kind() == reflect.Pointer {
		return e.Encode(v.Elem())
	}
	return e.entries(v)
}

func (e *Encoder) entries(v reflect.Value) error {
	type entry struct {
		order      []byte
		key, value reflect.Value
	}
	var entries []entry
	for key, value := range v.Seq2() {
		var order bytes.Buffer
		alone := Encoder{w: &order, opaque: e.opaque, methods: e.methods, shared: map[reference]int{}, depth: e.depth}
		if err := alone.Encode(key); err != nil {
			return err
		}
		entries = append(entries, entry{order.Bytes(), key, value})
	}
	slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(a.order, b.order) })
	e.number(len(entries))
	for _, entry := range entries {
		if err := e.Encode(entry.key); err != nil {
			return err
		}
		if err := e.Encode(entry.value); err != nil {
			return err
		}
	}
	return nil
}
