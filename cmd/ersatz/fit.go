package main

import (
	"fmt"

	"github.com/ersatz-lab/ersatz/pkg/surrogate"
)

type fitCommand struct {
	Inputs        string              `required:"" placeholder:"FILE" help:"Table of inputs."`
	Outputs       string              `required:"" placeholder:"FILE" help:"Table of outputs, or a result file per run."`
	Out           string              `required:"" placeholder:"MODEL" help:"Model file to write, such as model.npz."`
	Recipe        surrogate.Recipe    `default:"auto" enum:"auto,pmse-paper" help:"auto chooses by cross-validation; pmse-paper is that paper's network."`
	Seed          int                 `help:"Seed of the folds and the networks."`
	Learners      []surrogate.Learner `placeholder:"NAME" help:"Learners to try: gp, mlp, quadratic, plane. Default: all."`
	InputScaling  []surrogate.Scaling `placeholder:"NAME" help:"auto, linear or log: one for all inputs, or one each."`
	OutputScaling []surrogate.Scaling `placeholder:"NAME" help:"auto, linear, log or norm-shape: one for all outputs, or one each."`
	Modes         int                 `placeholder:"N" help:"Most POD modes of a field. Default: 128."`
	Hidden        int                 `placeholder:"N" help:"Neurons of each network. Default: by the number of runs."`
}

func (*fitCommand) Help() string { return fileOptionsHelp }

func (c *fitCommand) Run() error {
	if err := checkDistinct([]string{c.Inputs, c.Outputs}, c.Out); err != nil {
		return err
	}
	runs, err := readRuns(c.Inputs, c.Outputs)
	if err != nil {
		return err
	}
	model, err := surrogate.Fit(runs, surrogate.Options{Recipe: c.Recipe, Seed: c.Seed, Learners: c.Learners,
		Inputs: c.InputScaling, Outputs: c.OutputScaling, Modes: c.Modes, Hidden: c.Hidden, Progress: progress("fitting")})
	if err != nil {
		return err
	}
	if err := model.Save(c.Out); err != nil {
		return err
	}
	if err := printTable(model); err != nil {
		return err
	}
	_, err = fmt.Printf("\n%v\n", model)
	return err
}
