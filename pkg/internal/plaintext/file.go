// Package plaintext holds what the readers of text formats share: files as strings, and numbers.
package plaintext

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
)

// maxFileSize is the size of the largest file that is read into memory whole.
const maxFileSize = 8 << 30

// Decode returns the content of a file, decoded to UTF-8 if it has a byte-order mark and else unchanged.
func Decode(path string) (string, error) {
	data, err := readBytes(path)
	if err == nil && len(data) > 0 && data[0] >= 0xEF { // Spares a copy where there can be no mark.
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return String(data), err
}

// readBytes reads a large file on all cores, which share the page faults.
func readBytes(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
		return data, cmp.Or(err, checkSize(int64(len(data))))
	}
	if err := checkSize(info.Size()); err != nil {
		return nil, err
	}
	const block = 4 << 20
	data := make([]byte, info.Size())
	return data, parallel.Blocks(len(data), block, func(from, to int) error {
		_, err := file.ReadAt(data[from:to], int64(from))
		return err
	})
}

func checkSize(size int64) error {
	if size > maxFileSize {
		return fmt.Errorf("the file is past the limit of %d GiB", maxFileSize>>30)
	}
	return nil
}

// ReadFile returns the decoded text of a file, with lines that end in "\n" or "\r\n".
func ReadFile(path string) (string, error) {
	text, err := Decode(path)
	if returns := strings.Count(text, "\r"); returns > 0 && returns > strings.Count(text, "\r\n") {
		text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	}
	return text, err
}

// String returns data as a string without copying it. The caller must not change data afterwards.
func String(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// Bytes returns text as bytes without copying it. The caller must not change them.
func Bytes(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

// InFile puts path before err, once.
func InFile(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == path {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
