package plaintext

import (
	"cmp"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"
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

// Each runs work(0) to work(n-1) on all cores and returns the error of the lowest index.
func Each(n int, work func(i int) error) error {
	if n == 1 {
		return work(0)
	}
	errs := make([]error, n)
	var group errgroup.Group
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { errs[i] = work(i); return nil })
	}
	_ = group.Wait()
	return cmp.Or(errs...)
}
