package main

import (
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
)

// fileOptionsHelp describes what may follow the name of any file that a command reads.
const fileOptionsHelp = `Options follow a file's name, each after "::", as in runs.csv::columns=a,b::decimal=comma.

  tables   columns=, drop= (names, positions or ranges), header=yes|no, skip=LINES, decimal=point|comma,
           delimiter=comma|semicolon|tab|space|pipe, empty=keep, sheet=, array=, components=N,
           layout=columns|long|components-first
  results  'runs/*.vtu::field=NAME', or a folder: a mesh file per run
  meshes   .vtu, .vtk, .msh, .inp; points.npy::cells=cells.npy; points.csv::cells=curve; grid:50x40`

// readRuns pairs inputs with outputs, and sets aside, with a warning, the rows that are not finite.
func readRuns(inputs, outputs string) (dataset.Runs, error) {
	runs, err := mesh.ReadRuns(inputs, outputs)
	warn("runs set aside from "+outputs, runs.SetAside)
	return runs, err
}
