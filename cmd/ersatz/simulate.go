package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/cable"
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/indent"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
	"github.com/ersatz-lab/ersatz/pkg/sample"
)

type simulateCommand struct {
	Indent simulateIndent `cmd:"" help:"Press the indenter into the plate: u1, u2, C10 -> S22 at element nodes."`
	Cable  simulateCable  `cmd:"" help:"Hang the cable in the wind: m, d, EA, H, Lp, h, U, CD -> sag."`
}

type simulateFiles struct {
	Inputs string `required:"" placeholder:"FILE" help:"Table of inputs, matched by column name, else by position."`
	Out    string `required:"" placeholder:"FILE" help:"Table to write, with a row per input row; NaN where a run failed."`
}

type simulateIndent struct {
	simulateFiles
	Mesh     string  `xor:"mesh" placeholder:"FILE" help:"Quadrilateral mesh of the plate, such as an Abaqus .inp. Default: a generated one."`
	Size     float64 `xor:"mesh" placeholder:"MM" help:"Element size of the generated mesh, 0.1 to 2.5. Default: 1."`
	MeshOut  string  `placeholder:"FILE" help:"VTU file to write the mesh to, for score --mesh."`
	ForceOut string  `placeholder:"FILE" help:"Table to write the indenter's force to: F1, F2 in N/mm."`
}

func (c *simulateIndent) Run() error {
	inputs, err := c.read(indent.Bounds(), c.ForceOut)
	if err != nil {
		return err
	}
	model, err := c.model()
	if err != nil {
		return err
	}
	if c.MeshOut != "" {
		if err := checkDistinct([]string{c.Inputs, c.Mesh}, c.MeshOut); err != nil {
			return err
		}
		if err := mesh.Write(c.MeshOut, model.Mesh()); err != nil {
			return err
		}
	}
	batch, err := model.Simulate(inputs, indent.Options{Progress: progress("simulating")})
	if err != nil {
		return err
	}
	if err := dataset.Write(c.Out, sample.Align(batch.Outputs, batch.SetAside)); err != nil {
		return err
	}
	if c.ForceOut != "" {
		if err := dataset.Write(c.ForceOut, sample.Align(batch.Forces, batch.SetAside)); err != nil {
			return err
		}
	}
	return c.reportFailures(batch.Runs)
}

func (c *simulateIndent) model() (*indent.Model, error) {
	if c.Mesh == "" {
		plate, err := indent.NewMesh(c.Size)
		if err != nil {
			return nil, err
		}
		return indent.New(plate)
	}
	plate, err := mesh.Read(c.Mesh)
	if err != nil {
		return nil, err
	}
	model, err := indent.New(plate)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Mesh, err)
	}
	return model, nil
}

type simulateCable struct{ simulateFiles }

func (c *simulateCable) Run() error {
	inputs, err := c.read(cable.Bounds())
	if err != nil {
		return err
	}
	runs, err := cable.Simulate(inputs, cable.Options{Progress: progress("simulating")})
	if err != nil {
		return err
	}
	if err := dataset.Write(c.Out, sample.Align(runs.Outputs, runs.SetAside)); err != nil {
		return err
	}
	return c.reportFailures(runs)
}

// read returns the simulator's inputs, having checked that the results can be written and overwrite nothing needed.
func (f simulateFiles) read(bounds sample.Bounds, otherOutputs ...string) (*dataset.Table, error) {
	if err := checkTables([]string{f.Inputs}, append(otherOutputs, f.Out)...); err != nil {
		return nil, err
	}
	table, err := dataset.Read(f.Inputs)
	if err != nil {
		return nil, err
	}
	inputs, byPosition, err := bounds.Match(table)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Inputs, err)
	}
	if byPosition && (table.Names != nil || table.Cols > inputs.Cols) {
		fmt.Fprintf(os.Stderr, "%s: taking columns 1 to %d as %s\n", f.Inputs, inputs.Cols, strings.Join(inputs.Names, ", "))
	}
	return inputs, nil
}

// reportFailures returns an error with the first failed run, and lists the others on standard error.
func (f simulateFiles) reportFailures(runs dataset.Runs) error {
	failed := runs.SetAside
	if len(failed) == 0 {
		return nil
	}
	warn("further runs that failed", failed[1:])
	return fmt.Errorf("%v (%d of %d runs failed and are NaN in %s)", failed[0], len(failed), len(failed)+runs.Len(), f.Out)
}
