package main

import (
	"errors"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/surrogate"
)

type predictCommand struct {
	Model    string   `required:"" placeholder:"MODEL" help:"Model file that fit wrote."`
	Inputs   string   `required:"" placeholder:"FILE" help:"Table of inputs, matched by name if it and the model have names."`
	Out      string   `required:"" placeholder:"FILE" help:"Table to write, in physical units."`
	Coverage *float64 `placeholder:"0.9" help:"Probability that an interval holds the true value. Default: 0.9."`
	Lower    string   `placeholder:"FILE" help:"Table to write the intervals' lower ends to."`
	Upper    string   `placeholder:"FILE" help:"Table to write the intervals' upper ends to."`
}

func (*predictCommand) Help() string { return fileOptionsHelp }

func (c *predictCommand) Run() error {
	if err := checkTables([]string{c.Model, c.Inputs}, c.Out, c.Lower, c.Upper); err != nil {
		return err
	}
	model, err := surrogate.Load(c.Model)
	if err != nil {
		return err
	}
	inputs, err := dataset.ReadQueries(c.Inputs)
	if err != nil {
		return err
	}
	predicted, err := c.predict(model, inputs)
	if err != nil {
		return err
	}
	for path, table := range map[string]*dataset.Table{c.Out: predicted.Outputs, c.Lower: predicted.Lower, c.Upper: predicted.Upper} {
		if path != "" {
			if err := dataset.Write(path, table); err != nil {
				return err
			}
		}
	}
	warn("rows outside the training range, where the model cannot be trusted", predicted.Outside)
	return nil
}

func (c *predictCommand) predict(model *surrogate.Model, inputs *dataset.Table) (surrogate.Prediction, error) {
	switch wanted := c.Lower != "" || c.Upper != ""; {
	case wanted && c.Coverage != nil:
		return model.PredictWithin(inputs, *c.Coverage)
	case wanted:
		return model.PredictWithin(inputs, 0.9)
	case c.Coverage != nil:
		return surrogate.Prediction{}, errors.New("--coverage needs --lower or --upper, the files for the intervals")
	}
	return model.Predict(inputs)
}
