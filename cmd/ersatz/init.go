package main

import (
	"fmt"
	"os"

	"github.com/ersatz-lab/ersatz"
)

type initCommand struct {
	Dir string `arg:"" help:"The folder to write. No file in it is replaced."`
}

func (c *initCommand) Run() error {
	if err := ersatz.Init(c.Dir, os.Stderr); err != nil {
		return err
	}
	fmt.Printf("In %s, scripts/lab opens the notebooks and scripts/run writes their reports.\n", c.Dir)
	return nil
}
