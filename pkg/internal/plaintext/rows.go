package plaintext

import (
	"bytes"
	"io"
	"runtime"

	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
)

// WriteRows writes the rows of a table in order, while format makes their text on all cores, a block
// at a time.
func WriteRows(w io.Writer, rows, columns int, format func(text *bytes.Buffer, from, to int)) error {
	const blockValues = 1 << 14
	size, blocks := max(1, blockValues/max(1, columns)), make([]bytes.Buffer, 4*runtime.GOMAXPROCS(0))
	for first := 0; first < rows; first += size * len(blocks) {
		_ = parallel.Blocks(min(size*len(blocks), rows-first), size, func(from, to int) error { // No task fails.
			format(&blocks[from/size], first+from, first+to)
			return nil
		})
		for i := range blocks {
			if _, err := blocks[i].WriteTo(w); err != nil {
				return err
			}
		}
	}
	return nil
}
