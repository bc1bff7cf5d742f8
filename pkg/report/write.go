package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/ersatz-lab/ersatz/pkg/internal/atomicfile"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

const (
	summaryFile   = "summary.json"
	pointwiseFile = "pointwise.csv"
	samplesFile   = "samples.csv"
	pageFile      = "report.html"
	meshFile      = "errors.vtu"
)

// written starts with the file that marks a folder as a score's.
var written = []string{summaryFile, pointwiseFile, samplesFile, pageFile, meshFile}

// CheckFolder returns an error if Write would replace a file that is not from an earlier score.
// Call it before long work.
func CheckFolder(dir string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file; expected a folder for the results", dir)
	}
	if isSummary(filepath.Join(dir, summaryFile)) {
		return nil
	}
	return atomicfile.CheckFree(dir, "an earlier score", written...)
}

// Write writes summary.json, pointwise.csv, samples.csv, report.html and, with a mesh, errors.vtu
// into dir. They replace an earlier score's files only once all are complete.
func (s *Score) Write(dir string) error {
	if err := cmp.Or(CheckFolder(dir), os.MkdirAll(dir, 0o777)); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(dir, ".score")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }()

	var writing errgroup.Group
	for name, fill := range map[string]func(io.Writer) error{
		summaryFile: s.writeSummary, pointwiseFile: s.writePointwise, samplesFile: s.writeSamples, pageFile: s.writeHTML,
	} {
		writing.Go(func() error { return atomicfile.Write(filepath.Join(staging, name), fill) })
	}
	if s.Mesh != nil {
		writing.Go(func() error { return mesh.Write(filepath.Join(staging, meshFile), s.meshWithErrors()) })
	}
	if err := writing.Wait(); err != nil {
		return err
	}
	for _, name := range written {
		if name == meshFile && s.Mesh == nil {
			if err := os.Remove(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		} else if err := os.Rename(filepath.Join(staging, name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Score) meshWithErrors() *mesh.Mesh {
	m := *s.Mesh
	m.Fields = nil
	add := func(name string, values []float64) { m.Fields = append(m.Fields, s.field(name, values, s.Components)) }
	for _, q := range s.pointwise() {
		add(q.name, q.values)
	}
	add("worst_run_truth", s.Worst.Truth)
	add("worst_run_prediction", s.Worst.Prediction)
	if s.Components > 1 {
		m.Fields = append(m.Fields, s.field("pmse_vector", s.VectorPMSE(), 1))
	}
	return &m
}
