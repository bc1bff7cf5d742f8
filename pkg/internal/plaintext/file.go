// Package plaintext holds what the readers of text formats share: files as strings, and numbers.
package plaintext

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize is the size of the largest file that is read into memory whole.
const MaxFileSize = 8 << 30

// ReadRaw returns the bytes of a file.
func ReadRaw(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > MaxFileSize {
		return "", fmt.Errorf("the file has %d bytes; the limit is %d GiB", info.Size(), MaxFileSize>>30)
	}
	data, err := os.ReadFile(path)
	return String(data), err
}

// ReadFile returns the text of a file, decoded as its byte-order mark says and with lines that end in "\n" or "\r\n".
func ReadFile(path string) (string, error) {
	text, err := ReadRaw(path)
	if err == nil && text != "" && text[0] >= 0xEF { // Spares a copy where there can be no mark.
		text, _, err = transform.String(unicode.BOMOverride(transform.Nop), text)
	}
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
