package keep

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/ersatz-lab/ersatz/pkg/internal/atomicfile"
	"github.com/ersatz-lab/ersatz/pkg/notebook/internal/trace"
)

// The parts of an entry. Without the list of inputs the others count for nothing, so it is
// made before them and removed before them.
const (
	inputsFile = "inputs"
	resultFile = "result"
	workFolder = "work"
	lockSuffix = ".lock"
)

// entry is the locked folder of one key.
type entry struct {
	dir    string
	lock   *flock.Flock
	inputs []trace.Input
	log    *os.File
	logErr error
}

// openEntry waits for any other cell that is computing the same, and empties the entry if one of
// its inputs has changed.
func openEntry(store, key string) (*entry, error) {
	e := &entry{dir: filepath.Join(store, key)}
	if err := e.open(); err != nil {
		e.close()
		return nil, fmt.Errorf("keeping a result: %w", err)
	}
	return e, nil
}

func (e *entry) open() (err error) {
	if err := os.MkdirAll(filepath.Dir(e.dir), 0o777); err != nil {
		return err
	}
	for held := false; !held; held = e.holdsLock() {
		e.close()
		e.lock = flock.New(e.dir + lockSuffix)
		if err := e.lock.Lock(); err != nil {
			return err
		}
	}
	if !e.readInputs() || !e.current() {
		e.inputs = nil
		if err := errors.Join(e.remove(), os.Mkdir(e.dir, 0o777)); err != nil {
			return err
		}
	}
	if e.log, err = os.OpenFile(e.path(inputsFile), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666); err != nil {
		return err
	}
	return os.Chtimes(e.dir+lockSuffix, time.Now(), time.Now())
}

// holdsLock is false if the lock's file was pruned while this process waited for it.
func (e *entry) holdsLock() bool {
	held, _ := e.lock.Stat()
	named, _ := os.Stat(e.lock.Path())
	return os.SameFile(held, named)
}

func (e *entry) close() {
	_ = e.log.Close()
	if e.lock != nil {
		_ = e.lock.Close()
	}
}

func (e *entry) path(name string) string { return filepath.Join(e.dir, name) }

func (e *entry) remove() error {
	if err := os.RemoveAll(e.path(inputsFile)); err != nil {
		return err
	}
	return os.RemoveAll(e.dir)
}

func (e *entry) readInputs() bool {
	data, err := os.ReadFile(e.path(inputsFile))
	for line := range bytes.Lines(data) {
		var in trace.Input
		if json.Unmarshal(line, &in) != nil {
			return false
		}
		e.inputs = append(e.inputs, in)
	}
	return err == nil
}

func (e *entry) current() bool {
	return !slices.ContainsFunc(e.inputs, func(in trace.Input) bool { return !in.Unchanged() })
}

// record saves an input at once, so that it is on the list however the computation ends.
func (e *entry) record(in trace.Input) {
	e.inputs = append(e.inputs, in)
	e.logErr = cmp.Or(e.logErr, json.NewEncoder(e.log).Encode(in))
}

func (e *entry) result() ([]byte, bool) {
	data, err := os.ReadFile(e.path(resultFile))
	if err != nil || len(data) < crc32.Size {
		return nil, false
	}
	return data[crc32.Size:], bytes.Equal(data[:crc32.Size], checksum(data[crc32.Size:]))
}

func checksum(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE(data))
}

// finish stores the result, unless an input changed while it was computed.
func (e *entry) finish(data []byte) error {
	if err := cmp.Or(e.logErr, e.log.Sync()); err != nil {
		return errors.Join(fmt.Errorf("keeping a result: %w", err), e.remove())
	}
	if !e.current() {
		return os.Remove(e.path(inputsFile))
	}
	return atomicfile.Write(e.path(resultFile), func(w io.Writer) error {
		_, err := io.Copy(w, io.MultiReader(bytes.NewReader(checksum(data)), bytes.NewReader(data)))
		return err
	})
}
