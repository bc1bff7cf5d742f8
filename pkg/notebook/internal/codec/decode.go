package codec

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
)

// Decode sets the zero value that target points to from the bytes of a value of the same type.
func Decode(data []byte, target any) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("decoding a %s: %v", reflect.TypeOf(target).Elem(), failure)
		}
	}()
	d := decoder{data: slices.Clip(data), methods: methods{}}
	d.decode(reflect.ValueOf(target).Elem())
	if len(d.data) > 0 {
		panic("bytes are left over")
	}
	return nil
}

// decoder mirrors Encoder. It panics on bytes that do not fit.
type decoder struct {
	data    []byte
	methods methods
	shared  []reflect.Value
}

func (d *decoder) take(n int) []byte {
	taken := d.data[:n:n]
	d.data = d.data[n:]
	return taken
}

func (d *decoder) fill(memory []byte) { copy(memory, d.take(len(memory))) }

func (d *decoder) number() int {
	n, size := binary.Uvarint(d.data)
	if size <= 0 {
		panic("the bytes end early")
	}
	d.take(size)
	return int(n)
}

func (d *decoder) fresh(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	d.decode(v)
	return v
}

func (d *decoder) decode(v reflect.Value) {
	switch method := d.methods.of(v.Type()); {
	case method == notAtAll:
	case method == byMemory:
		d.fill(memory(v.Addr().UnsafePointer(), v.Type(), 1))
	case method == byMarshal:
		if n := d.number(); n > 0 {
			if err := v.Addr().Interface().(marshaler).UnmarshalBinary(d.take(n - 1)); err != nil {
				panic(err)
			}
		}
	case v.Kind() == reflect.String:
		v.SetString(string(d.take(d.number())))
	case v.Kind() == reflect.Array:
		d.elements(v)
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			d.decode(field(v, i))
		}
	default:
		if n := d.number(); n > 0 {
			d.notNil(v, n)
		}
	}
}

func (d *decoder) notNil(v reflect.Value, n int) {
	switch t := v.Type(); {
	case t.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(t, n-1, n-1))
		d.elements(v)
	case t.Kind() == reflect.Interface:
		v.Set(d.fresh(plain[n-1]))
	case n <= len(d.shared):
		v.Set(d.shared[n-1])
	case t.Kind() == reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		d.shared = append(d.shared, v)
		d.decode(v.Elem())
	default:
		v.Set(reflect.MakeMap(t))
		d.shared = append(d.shared, v)
		for range d.number() {
			v.SetMapIndex(d.fresh(t.Key()), d.fresh(t.Elem()))
		}
	}
}

func (d *decoder) elements(v reflect.Value) {
	if element := v.Type().Elem(); v.Kind() == reflect.Slice && d.methods.of(element) == byMemory {
		d.fill(memory(v.UnsafePointer(), element, v.Len()))
		return
	}
	for i := range v.Len() {
		d.decode(v.Index(i))
	}
}
