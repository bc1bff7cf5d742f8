package report

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/filespec"
	"github.com/ersatz-lab/ersatz/pkg/internal/option"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

// Files names what to score. Each table is anything that dataset.Open or mesh.ReadResults reads.
type Files struct {
	Truth, Pred string
	// Mesh is anything that mesh.Read reads. It defaults to that of the result files, if there are any.
	Mesh string
	// Train and Baseline are as in Options. The default is none.
	Train, Baseline string
}

// Input is a file that was scored, named without its folder.
type Input struct {
	Role string `json:"role"`
	Name string `json:"name"`
}

// Score reads the files and scores them; .npy files stay on disk. It takes one Options or none.
func (f Files) Score(options ...Options) (*Score, error) {
	o, err := option.Only(options)
	if err != nil {
		return nil, err
	}
	r := reading{Options: o}
	defer r.close()
	truth, pred, err := r.openAll(f)
	if err != nil {
		return nil, err
	}
	s, err := New(truth, pred, r.Options)
	if err != nil {
		if f.Mesh != "" {
			return nil, fmt.Errorf("%s against %s on %s: %w", f.Pred, f.Truth, f.Mesh, err)
		}
		return nil, fmt.Errorf("%s against %s: %w", f.Pred, f.Truth, err)
	}
	s.Inputs = slices.DeleteFunc([]Input{{"truth", f.Truth}, {"predictions", f.Pred}, {"mesh", f.Mesh}, {"training outputs", f.Train}, {"baseline", f.Baseline}},
		func(input Input) bool { return input.Name == "" })
	for i, input := range s.Inputs {
		path, _ := filespec.Split(input.Name)
		s.Inputs[i].Name = filepath.Base(path)
	}
	return s, nil
}

// reading fills Options from files, and keeps them open.
type reading struct {
	Options
	opened []dataset.File
}

func (r *reading) close() {
	for _, file := range r.opened {
		_ = file.Close() // It was only read.
	}
}

func (r *reading) openAll(f Files) (truth, pred dataset.Source, err error) {
	if f.Mesh != "" {
		if r.Mesh, err = mesh.Read(f.Mesh); err != nil {
			return nil, nil, err
		}
	}
	paths := map[*dataset.Source]string{&truth: f.Truth, &pred: f.Pred, &r.Train: f.Train, &r.Baseline: f.Baseline}
	if !mesh.IsResults(f.Truth) && !mesh.IsResults(f.Pred) {
		a, b, err := dataset.OpenPair(f.Truth, f.Pred)
		if err != nil {
			return nil, nil, err
		}
		truth, pred, r.opened = a, b, append(r.opened, a, b)
	}
	for _, source := range []*dataset.Source{&truth, &pred, &r.Train, &r.Baseline} {
		if *source == nil && paths[source] != "" {
			if *source, err = r.open(paths[source]); err != nil {
				return nil, nil, err
			}
		}
	}
	return truth, pred, nil
}

func (r *reading) open(path string) (dataset.Source, error) {
	if !mesh.IsResults(path) {
		file, err := dataset.Open(path)
		if err == nil {
			r.opened = append(r.opened, file)
		}
		return file, err
	}
	results, err := mesh.ResultReader{Progress: r.Progress}.Read(path)
	if err != nil {
		return nil, err
	}
	if r.Mesh == nil {
		r.Mesh = results.Mesh
	} else if err := results.Mesh.CheckNumbering(r.Mesh); err != nil && r.Mesh.NumCells() > 0 {
		return nil, fmt.Errorf("%s: %w", results.Files[0], err)
	}
	if r.Location == nil {
		r.Location = &results.Field.Location
	}
	return results.Values, nil
}
