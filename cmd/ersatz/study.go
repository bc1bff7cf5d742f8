package main

import (
	"fmt"
	"path/filepath"

	"github.com/dustin/go-humanize"

	"github.com/ersatz-lab/ersatz/pkg/mlp"
	"github.com/ersatz-lab/ersatz/pkg/study"
	"github.com/ersatz-lab/ersatz/pkg/studyreport"
)

type studyCommand struct {
	Inputs      string `required:"" placeholder:"FILE" help:"Table of training inputs."`
	Outputs     string `required:"" placeholder:"FILE" help:"Their outputs."`
	TestInputs  string `required:"" placeholder:"FILE" help:"Inputs of the runs that the errors are measured on."`
	TestOutputs string `required:"" placeholder:"FILE" help:"Their outputs."`
	Out         string `required:"" placeholder:"DIR" help:"Folder for fits.csv, the figures and the checkpoint to resume from."`

	Sizes   []int           `placeholder:"N" help:"Numbers of training runs. Default: all the runs."`
	Hidden  []string        `default:"10" placeholder:"NETWORK" help:"Neurons of each hidden layer, as in 5,100,10x10x10. Default: ${default}."`
	Scaling []study.Scaling `default:"linear" enum:"linear,log" placeholder:"NAME" help:"Any of: ${enum}. Default: ${default}."`
	Seeds   int             `default:"100" help:"Fits of each size, network and scaling."`

	Recipe     study.Recipe  `default:"standard" enum:"standard,cable-paper" help:"standard, which ignores the data's units, or scikit-learn's as in the cable-paper."`
	Optimiser  mlp.Optimiser `default:"lbfgs" enum:"lbfgs,adam,sgd" help:"One of: ${enum}."`
	Iterations int           `default:"200" help:"Most steps of L-BFGS, or epochs of the others."`
	Memory     string        `placeholder:"SIZE" help:"Budget for training, as in 500MB. Default: 2GB, or 16GB on a GPU."`
}

func (c *studyCommand) Help() string { return fileOptionsHelp }

func (c *studyCommand) Run() error {
	plan, err := c.study()
	if err != nil {
		return err
	}
	if err := studyreport.CheckFolder(c.Out); err != nil {
		return err
	}
	train, err := readRuns(c.Inputs, c.Outputs)
	if err != nil {
		return err
	}
	test, err := readRuns(c.TestInputs, c.TestOutputs)
	if err != nil {
		return err
	}
	results, err := plan.Run(train, test)
	if err != nil {
		return err
	}
	if err := studyreport.Write(c.Out, results); err != nil {
		return err
	}
	return printTable(results)
}

func (c *studyCommand) study() (study.Study, error) {
	s := study.Study{
		Sizes: c.Sizes, Scalings: c.Scaling, Seeds: c.Seeds, Recipe: c.Recipe, Optimiser: c.Optimiser, Iterations: c.Iterations,
		Checkpoint: filepath.Join(c.Out, "checkpoint"), Progress: progress("training"),
	}
	if c.Seeds < 1 || c.Iterations < 1 {
		return s, fmt.Errorf("--seeds is %d and --iterations is %d; each must be at least 1", c.Seeds, c.Iterations)
	}
	for _, text := range c.Hidden {
		hidden, err := study.ParseHidden(text)
		if err != nil {
			return s, fmt.Errorf("--hidden: %w", err)
		}
		s.Networks = append(s.Networks, hidden)
	}
	if c.Memory != "" {
		bytes, err := humanize.ParseBytes(c.Memory)
		if s.Memory = int64(bytes); err != nil || s.Memory < humanize.MByte {
			return s, fmt.Errorf("--memory is %q; expected at least 1MB, with a unit, as in 500MB or 4GB", c.Memory)
		}
	}
	return s, nil
}
