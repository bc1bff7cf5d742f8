package main

import (
	"encoding/json"
	"os"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

type inspectCommand struct {
	File string `arg:"" help:"A table, a mesh, or a folder or pattern of mesh files with results."`
}

func (*inspectCommand) Help() string { return fileOptionsHelp }

func (c *inspectCommand) Run() error {
	summary, err := inspect(c.File)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(summary)
}

func inspect(path string) (any, error) {
	switch {
	case mesh.IsMesh(path):
		m, err := mesh.Read(path)
		if err != nil {
			return nil, err
		}
		return m.Describe(), nil
	case mesh.IsResults(path):
		results, err := mesh.ResultReader{Progress: progress("reading")}.Read(path)
		if err != nil {
			return nil, err
		}
		t := results.Values
		return struct {
			dataset.Summary
			Files []string `json:"files"`
		}{dataset.Summary{Rows: t.Rows, Columns: t.Cols, Components: t.Components}, results.Files}, nil
	}
	return dataset.Describe(path)
}
