package sample

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/program"
)

// checkpoint is a log of finished runs, in a file named after the design and the version of the simulation.
// A record is the row, the number of outputs, the outputs (8 bytes each) and a CRC-32 of all those.
type checkpoint struct{ file *os.File }

const headerBytes = 16

// openCheckpoint fills outputs with the runs already logged, and drops a last record that was cut short.
func openCheckpoint(options Options, design *dataset.Table, outputs [][]float64) (*checkpoint, error) {
	name, err := checkpointName(options, design)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(options.Checkpoint, 0o777); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(options.Checkpoint, name), os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil {
		err = file.Truncate(replay(bufio.NewReader(file), info.Size(), outputs))
	}
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return &checkpoint{file}, nil
}

func checkpointName(options Options, design *dataset.Table) (string, error) {
	hash := sha256.New()
	_, _ = hash.Write(fmt.Appendf(nil, "%q %q %q %d %d\n", options.Version, options.Names, design.Names, design.Rows, design.Cols))
	_, _ = hash.Write(appendValues(nil, design.Data))
	if options.Version == "" {
		code, err := program.Fingerprint()
		if err != nil {
			return "", err
		}
		_, _ = hash.Write(fmt.Appendf(nil, "%s %q", code, os.Args[1:]))
	}
	return fmt.Sprintf("%x.runs", hash.Sum(nil)[:16]), nil
}

// replay reads records up to the first damaged one, and returns how many bytes were sound.
func replay(log io.Reader, size int64, outputs [][]float64) (sound int64) {
	for {
		var header [headerBytes]byte
		if _, err := io.ReadFull(log, header[:]); err != nil {
			return sound
		}
		row, count := binary.LittleEndian.Uint64(header[:]), binary.LittleEndian.Uint64(header[8:])
		if row >= uint64(len(outputs)) || count > uint64(size-sound)/8 {
			return sound
		}
		record := append(header[:], make([]byte, 8*count+crc32.Size)...)
		if _, err := io.ReadFull(log, record[headerBytes:]); err != nil {
			return sound
		}
		end := len(record) - crc32.Size
		if crc32.ChecksumIEEE(record[:end]) != binary.LittleEndian.Uint32(record[end:]) {
			return sound
		}
		outputs[row] = make([]float64, count)
		for j := range outputs[row] {
			outputs[row][j] = math.Float64frombits(binary.LittleEndian.Uint64(record[headerBytes+8*j:]))
		}
		sound += int64(len(record))
	}
}

func (c *checkpoint) add(row int, outputs []float64) error {
	record := binary.LittleEndian.AppendUint64(nil, uint64(row))
	record = binary.LittleEndian.AppendUint64(record, uint64(len(outputs)))
	record = appendValues(record, outputs)
	_, err := c.file.Write(binary.LittleEndian.AppendUint32(record, crc32.ChecksumIEEE(record)))
	return err
}

func appendValues(bytes []byte, values []float64) []byte {
	for _, v := range values {
		bytes = binary.LittleEndian.AppendUint64(bytes, math.Float64bits(v))
	}
	return bytes
}

// close removes the log of a finished batch, so that a later one is never served its results.
// Errors are dropped: they must not cost the caller the results in hand.
func (c *checkpoint) close(finished bool) {
	_ = c.file.Close()
	if finished {
		_ = os.Remove(c.file.Name())
	}
}
