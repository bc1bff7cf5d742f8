package npy

import (
	"archive/zip"
	"fmt"
	"io"
	"slices"
	"strings"
)

// maxDeflateRatio is the most by which deflate can shrink data.
const maxDeflateRatio = 1032

// Archive is an .npz file being read.
type Archive struct {
	files []*zip.File
	size  int64
}

// OpenArchive reads the directory of an .npz file of size bytes.
func OpenArchive(r io.ReaderAt, size int64) (*Archive, error) {
	z, err := zip.NewReader(r, size)
	if err != nil {
		return nil, fmt.Errorf("not an .npz archive, or cut short: %w", err)
	}
	return &Archive{slices.DeleteFunc(z.File, func(f *zip.File) bool { return !strings.HasSuffix(f.Name, ".npy") }), size}, nil
}

// Names returns the names of the arrays in the file's order.
func (a *Archive) Names() []string {
	names := make([]string, len(a.files))
	for i, f := range a.files {
		names[i] = strings.TrimSuffix(f.Name, ".npy")
	}
	return names
}

// Array reads the named array.
func (a *Archive) Array(name string) (array Array, err error) {
	err = a.read(name, func(r io.Reader, size int64) (err error) {
		array, err = Read(r, size)
		return err
	})
	return array, err
}

// Bytes reads the named array of uint8.
func (a *Archive) Bytes(name string) (data []byte, err error) {
	err = a.read(name, func(r io.Reader, size int64) error {
		h, err := ReadHeader(r, size)
		if err != nil {
			return err
		}
		if h.Type.Size != 1 || h.Len() > MaxValues {
			return fmt.Errorf("it has %d values of %d bytes; expected at most %d of one byte", h.Len(), h.Type.Size, MaxValues)
		}
		data = make([]byte, h.Len())
		_, err = io.ReadFull(r, data)
		return err
	})
	return data, err
}

func (a *Archive) read(name string, decode func(r io.Reader, size int64) error) error {
	i := slices.IndexFunc(a.files, func(f *zip.File) bool { return f.Name == name+".npy" })
	if i < 0 {
		return fmt.Errorf("no array %q; the arrays are %q", name, a.Names())
	}
	f := a.files[i]
	r, err := f.Open()
	if err == nil {
		defer func() { _ = r.Close() }()
		err = decode(r, int64(min(f.UncompressedSize64, min(f.CompressedSize64, uint64(a.size))*maxDeflateRatio)))
	}
	if err == nil {
		_, err = io.Copy(io.Discard, r) // The checksum is compared at the end.
	}
	if err != nil {
		return fmt.Errorf("array %q: %w", name, err)
	}
	return nil
}

// ArchiveWriter writes an .npz file. The same arrays give the same bytes.
type ArchiveWriter struct{ zip *zip.Writer }

// NewArchiveWriter starts an .npz file, which Close completes.
func NewArchiveWriter(w io.Writer) ArchiveWriter { return ArchiveWriter{zip.NewWriter(w)} }

// Array adds an array of float64.
func (a ArchiveWriter) Array(name string, array Array) error {
	w, err := a.create(name)
	if err != nil {
		return err
	}
	return Write(w, array)
}

// Bytes adds an array of uint8.
func (a ArchiveWriter) Bytes(name string, data []byte) error {
	w, err := a.create(name)
	if err != nil {
		return err
	}
	return write(w, "|u1", []int{len(data)}, data)
}

func (a ArchiveWriter) create(name string) (io.Writer, error) {
	return a.zip.CreateHeader(&zip.FileHeader{Name: name + ".npy", Method: zip.Store})
}

// Close writes the archive's directory.
func (a ArchiveWriter) Close() error { return a.zip.Close() }
