package surrogate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/ersatz-lab/ersatz/pkg/internal/atomicfile"
	"github.com/ersatz-lab/ersatz/pkg/internal/npy"
)

// A model file is an .npz archive: the description as JSON, and an array for each of its long lists.
// docs/model-file.md is the specification.
const (
	formatVersion   = 1
	descriptionName = "ersatz"
)

// array is a list of numbers that the JSON leaves out. Its rows have the given length.
type array struct {
	name   string
	values *[]float64
	row    int
}

func (d *description) arrays() []array {
	var all []array
	addMember := func(prefix string, m *member) {
		for g, process := range m.Processes {
			group, runs := fmt.Sprintf("%s.process%d", prefix, g), len(process.Positions)/len(process.Axes)
			all = append(all, array{group + ".positions", &process.Positions, runs}, array{group + ".weights", &process.Weights, runs})
		}
		if m.Network != nil {
			all = append(all, array{prefix + ".weights", &m.Network.Weights, 0})
		}
	}
	for i, p := range d.Parts {
		prefix, e := fmt.Sprint("part", i), p.Encoding
		all = append(all, array{prefix + ".sign", &e.Sign, 0}, array{prefix + ".scale", &e.Scale, 0}, array{prefix + ".mean", &e.Mean, 0})
		if e.Modes > 0 {
			all = append(all, array{prefix + ".basis", &e.Basis, e.Modes})
		}
		for k, m := range p.Members {
			addMember(fmt.Sprintf("%s.member%d", prefix, k), m)
		}
		if c := p.Calibration; c != nil {
			addMember(prefix+".size", c.Size)
			all = append(all, array{prefix + ".scores", &c.Scores, len(e.Mean)})
		}
	}
	return all
}

// Save writes the model to one file, whole or not at all.
func (m *Model) Save(path string) error { return atomicfile.Write(path, m.write) }

func (m *Model) write(w io.Writer) error {
	text, err := json.Marshal(m.d)
	if err != nil {
		return err
	}
	archive := npy.NewArchiveWriter(w)
	if err := archive.Bytes(descriptionName, text); err != nil {
		return err
	}
	for _, a := range m.d.arrays() {
		shape := []int{len(*a.values)}
		if a.row > 0 {
			shape = []int{shape[0] / a.row, a.row}
		}
		if err := archive.Array(a.name, npy.Array{Shape: shape, Data: *a.values}); err != nil {
			return err
		}
	}
	return archive.Close()
}

// Load reads a model that Save wrote.
func Load(path string) (*Model, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m := &Model{}
	if err := m.UnmarshalBinary(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// MarshalBinary returns the bytes of the model's file.
func (m *Model) MarshalBinary() ([]byte, error) {
	var buffer bytes.Buffer
	err := m.write(&buffer)
	return buffer.Bytes(), err
}

// UnmarshalBinary reads the bytes of a model file.
func (m *Model) UnmarshalBinary(data []byte) error {
	damaged := func(err error) error { return fmt.Errorf("not a model file, or a damaged one: %w", err) }
	archive, err := npy.OpenArchive(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return damaged(err)
	}
	text, err := archive.Bytes(descriptionName)
	if err != nil {
		return damaged(err)
	}
	var header struct{ Version int }
	if err := json.Unmarshal(text, &header); err != nil {
		return damaged(err)
	}
	if header.Version > formatVersion {
		return fmt.Errorf("the model has format version %d, and this ersatz reads up to %d: use a newer ersatz", header.Version, formatVersion)
	}
	var d description
	if err := json.Unmarshal(text, &d); err != nil {
		return damaged(err)
	}
	if !d.complete() {
		return damaged(errors.New("its description lacks a piece"))
	}
	for _, a := range d.arrays() {
		read, err := archive.Array(a.name)
		if err != nil {
			return damaged(err)
		}
		*a.values = read.Data
	}
	if !d.consistent() {
		return damaged(errors.New("its arrays do not fit its description"))
	}
	m.d = d
	return nil
}
