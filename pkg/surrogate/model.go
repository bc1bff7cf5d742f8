package surrogate

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"runtime"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/backend"
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/npy"
	"github.com/ersatz-lab/ersatz/pkg/internal/program"
)

// Model is a fitted surrogate. It never changes, and is safe for concurrent use.
type Model struct{ d description }

// description is all that a model file holds.
type description struct {
	Version    int
	Provenance Provenance
	Options    Options
	// InputNames and OutputNames may be nil.
	InputNames, OutputNames []string
	Components              int
	// Lowest and Highest are the training range of each input. Used lists the inputs that the parts see.
	Lowest, Highest []float64
	Used            []int
	Parts           []*part
}

// Provenance says where a model comes from.
type Provenance struct {
	// Runs counts the usable runs, and SetAside the others.
	Runs, SetAside int
	// Data is the SHA-256 of the inputs and then the outputs, as float64 rows.
	Data                string
	Ersatz, Go, Backend string
}

// part predicts one output column, or all those of a field.
type part struct {
	Encoding    *encoding
	Members     []*member
	Calibration *calibration `json:",omitempty"`
	// Inputs has the scaling of each used input, for the learners that do not find their own.
	Inputs []Scaling `json:",omitempty"`
	Trials []Trial   `json:",omitempty"`
	// Error is the validation error of the blend.
	Error float64
}

func newModel(runs dataset.Runs, o Options) *Model {
	hash := sha256.New()
	hash.Write(npy.Memory(runs.Inputs.Data))
	hash.Write(npy.Memory(runs.Outputs.Data))
	o.Recipe, o.Progress = cmp.Or(o.Recipe, Auto), nil
	o.Learners, o.Inputs, o.Outputs = slices.Clone(o.Learners), slices.Clone(o.Inputs), slices.Clone(o.Outputs)
	m := &Model{description{
		Version:    formatVersion,
		Provenance: Provenance{runs.Len(), len(runs.SetAside), fmt.Sprintf("%x", hash.Sum(nil)), program.Version(), runtime.Version(), backend.Name()},
		Options:    o, InputNames: slices.Clone(runs.Inputs.Names), OutputNames: slices.Clone(runs.Outputs.Names), Components: runs.Outputs.Components,
	}}
	for j := range runs.Inputs.Cols {
		column := runs.Inputs.Column(j)
		m.d.Lowest, m.d.Highest = append(m.d.Lowest, slices.Min(column)), append(m.d.Highest, slices.Max(column))
	}
	return m
}

// Provenance returns where the model comes from.
func (m *Model) Provenance() Provenance { return m.d.Provenance }

func (m *Model) outputs() int {
	columns := 0
	for _, p := range m.d.Parts {
		columns += len(p.Encoding.Mean)
	}
	return columns
}
