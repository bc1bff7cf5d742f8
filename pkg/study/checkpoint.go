package study

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/ersatz-lab/ersatz/pkg/backend"
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/atomicfile"
	"github.com/ersatz-lab/ersatz/pkg/internal/program"
)

// saveInterval is the most work that an interrupted cell loses.
const saveInterval = 10 * time.Second

// checkpoint keeps a file of fits per cell. The zero value keeps nothing.
type checkpoint struct {
	// prefix starts each path, and holds a hash of all else that decides the fits.
	prefix string
}

func (s Study) openCheckpoint(train, test dataset.Runs) (checkpoint, error) {
	if s.Checkpoint == "" {
		return checkpoint{}, nil
	}
	code, err := program.Fingerprint()
	if err != nil {
		return checkpoint{}, err
	}
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, code, backend.Name(), s.Recipe, s.Optimiser, s.Iterations)
	for _, table := range []*dataset.Table{train.Inputs, train.Outputs, test.Inputs, test.Outputs} {
		_, _ = fmt.Fprintln(hash, table.Rows, table.Cols)
		for i := range table.Rows {
			_ = binary.Write(hash, binary.LittleEndian, table.Row(i)) // A hash never fails.
		}
	}
	return checkpoint{filepath.Join(s.Checkpoint, fmt.Sprintf("%x", hash.Sum(nil)[:12]))}, os.MkdirAll(s.Checkpoint, 0o777)
}

func (c checkpoint) path(cell Cell) string {
	return fmt.Sprintf("%s-%d-%s-%s.fits", c.prefix, cell.Size, cell.Hidden, cell.Scaling)
}

// load fills in the fits that were kept. A file that is absent or unreadable is trained again.
func (c checkpoint) load(result *Result) {
	if c.prefix == "" {
		return
	}
	file, err := os.Open(c.path(result.Cell))
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }()
	var fits []Fit
	if gob.NewDecoder(file).Decode(&fits) == nil {
		copy(result.Fits, fits)
	}
}

// saver writes one cell's fits.
type saver struct {
	checkpoint
	result *Result
	saved  time.Time
}

func (c checkpoint) saver(result *Result) *saver { return &saver{c, result, time.Now()} }

func (s *saver) saveIfDue() error {
	if time.Since(s.saved) < saveInterval {
		return nil
	}
	return s.save()
}

func (s *saver) save() error {
	if s.saved = time.Now(); s.prefix == "" {
		return nil
	}
	return atomicfile.Write(s.path(s.result.Cell), func(w io.Writer) error { return gob.NewEncoder(w).Encode(s.result.Fits) })
}
