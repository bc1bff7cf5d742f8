// Command ersatz simulates, fits, scores and studies surrogates of physics simulations.
package main

import (
	"fmt"
	"os"

	"github.com/alecthomas/kong"
)

type commands struct {
	Inspect  inspectCommand  `cmd:"" help:"Print as JSON how a table or a mesh is read."`
	Simulate simulateCommand `cmd:"" help:"Run one of the papers' simulators on a table of inputs."`
	Fit      fitCommand      `cmd:"" help:"Fit a surrogate to runs, and show what was tried."`
	Predict  predictCommand  `cmd:"" help:"Predict outputs, with intervals on request."`
	Init     initCommand     `cmd:"" help:"Write the notebooks, a go.mod and the kernel into a folder."`
	Score    scoreCommand    `cmd:"" help:"Measure and draw where predictions differ from the truth."`
	Study    studyCommand    `cmd:"" help:"Train sizes x networks x scalings x seeds, and compare their errors."`
}

func main() {
	parsed := kong.Parse(&commands{}, kong.Name("ersatz"),
		kong.Description("Surrogates of physics simulations. Files are chosen by extension; a row is a run."))
	if err := parsed.Run(); err != nil {
		fmt.Fprintln(os.Stderr, "ersatz:", err)
		os.Exit(1)
	}
}
