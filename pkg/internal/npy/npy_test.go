package npy

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func file(descr, fortran, shape, data string) []byte {
	header := fmt.Sprintf("{'descr': %s, 'fortran_order': %s, 'shape': (%s), }\n", descr, fortran, shape)
	return []byte(magic + "\x01\x00" + string([]byte{byte(len(header)), 0}) + header + data)
}

func read(data []byte) (Array, error) { return Read(bytes.NewReader(data), int64(len(data))) }

func Example() {
	var npz bytes.Buffer
	w := NewArchiveWriter(&npz)
	_ = w.Array("weights", Array{Shape: []int{2, 2}, Data: []float64{1, 2, 3, 4}})
	_ = w.Bytes("note", []byte("hello"))
	_ = w.Close()

	archive, _ := OpenArchive(bytes.NewReader(npz.Bytes()), int64(npz.Len()))
	weights, _ := archive.Array("weights")
	note, _ := archive.Bytes("note")
	fmt.Println(archive.Names(), weights, string(note))
	// Output: [weights note] {[2 2] [1 2 3 4]} hello
}

func TestTypes(t *testing.T) {
	for _, c := range []struct {
		descr, data string
		want        []float64
	}{
		{"<f2", "\x00\x3e\x01\x80", []float64{1.5, -math.Ldexp(1, -24)}},
		{">f4", "\x3f\xc0\x00\x00\xc0\x00\x00\x00", []float64{1.5, -2}},
		{">f8", "\x3f\xf8\x00\x00\x00\x00\x00\x00", []float64{1.5}},
		{"|i1", "\xff\x02", []float64{-1, 2}},
		{"|b1", "\x01\x00", []float64{1, 0}},
		{">i2", "\xff\xfe\x01\x00", []float64{-2, 256}},
		{"<u2", "\xff\xff", []float64{65535}},
		{"<i4", "\xfd\xff\xff\xff", []float64{-3}},
		{"<u4", "\xff\xff\xff\xff", []float64{1<<32 - 1}},
		{"<i8", "\xfc\xff\xff\xff\xff\xff\xff\xff", []float64{-4}},
		{"<u8", "\x00\x00\x00\x00\x00\x00\x00\x80", []float64{1 << 63}},
	} {
		a, err := read(file("'"+c.descr+"'", "False", fmt.Sprint(len(c.want), ","), c.data))
		if err != nil || !slices.Equal(a.Data, c.want) {
			t.Errorf("%s: got %v, %v; want %v", c.descr, a.Data, err, c.want)
		}
	}
}

func TestFortranOrder(t *testing.T) {
	// The value at (i, j, k) is 6i + 2j + k, stored with i fastest.
	a, err := read(file("'|u1'", "True", "2, 3, 2", "\x00\x06\x02\x08\x04\x0a\x01\x07\x03\x09\x05\x0b"))
	if want := []float64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}; err != nil || !slices.Equal(a.Data, want) {
		t.Errorf("got %v, %v", a.Data, err)
	}
}

func TestBadFiles(t *testing.T) {
	for want, data := range map[string][]byte{
		"not a NumPy array":       []byte("1,2,3\n4,5,6\n"),
		"24 bytes, but 8 follow":  file("'<f8'", "False", "3,", "12345678"),
		"promises shape (4294967": file("'<f8'", "False", "4294967296, 4294967296", ""),
		`"|O"`:                    file("'|O'", "False", "1,", "12345678"),
		`"records"`:               file("[('a', '<f8')]", "False", "1,", "12345678"),
		"cut short":               file("'<f8'", "False", "1,", "")[:20],
	} {
		if _, err := read(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %s", err, want)
		}
	}
}

func TestDamagedArchiveFailsItsChecksum(t *testing.T) {
	var npz bytes.Buffer
	w := NewArchiveWriter(&npz)
	if w.Bytes("a", []byte("payload")) != nil || w.Close() != nil {
		t.Fatal("cannot write")
	}
	damaged := bytes.Replace(npz.Bytes(), []byte("payload"), []byte("pAyload"), 1)
	archive, err := OpenArchive(bytes.NewReader(damaged), int64(len(damaged)))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := archive.Bytes("a"); err == nil {
		t.Error("the damage went unnoticed")
	}
}

func FuzzRead(f *testing.F) {
	f.Add(file("'>i2'", "True", "2, 1, 2", "12345678"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if a, err := read(data); err == nil && (len(a.Data) > len(data) || len(a.Data) != (Header{Shape: a.Shape}).Len()) {
			t.Errorf("%d bytes gave %d values of shape %v", len(data), len(a.Data), a.Shape)
		}
	})
}
