package plaintext

import (
	"strings"
)

// chunkSize is enough text to be worth a goroutine, and little enough to stay in the cache.
const chunkSize = 128 << 10

// Chunks cuts text into pieces to parse side by side, each ending after one of the characters in breaks.
func Chunks(text, breaks string) (chunks []string) {
	for len(text) > chunkSize {
		i := strings.IndexAny(text[chunkSize:], breaks)
		if i < 0 {
			break
		}
		chunks, text = append(chunks, text[:chunkSize+i+1]), text[chunkSize+i+1:]
	}
	return append(chunks, text)
}
