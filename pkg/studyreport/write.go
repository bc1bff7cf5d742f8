package studyreport

import (
	"bufio"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/ersatz-lab/ersatz/pkg/figure"
	"github.com/ersatz-lab/ersatz/pkg/internal/atomicfile"
	"github.com/ersatz-lab/ersatz/pkg/study"
)

const (
	fitsFile          = "fits.csv"
	distributionsFile = "distributions.png"
	convergenceFile   = "convergence.png"
	decilesFile       = "deciles.png"
	domainsFile       = "domains.png"
	// maxDistributions is the most cells whose distributions fit in one picture.
	maxDistributions = 300
)

var figureFiles = []string{distributionsFile, convergenceFile, decilesFile, domainsFile}

// CheckFolder returns an error if Write would replace a file that is not from an earlier study.
// Call it before long work.
func CheckFolder(dir string) error {
	if isFits(filepath.Join(dir, fitsFile)) {
		return nil
	}
	return atomicfile.CheckFree(dir, "an earlier study", append([]string{fitsFile}, figureFiles...)...)
}

func isFits(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	lines := bufio.NewScanner(file)
	return lines.Scan() && strings.HasPrefix(lines.Text(), "size,hidden,scaling,seed,")
}

// Write writes fits.csv into dir, with the figures that the grid allows: distributions.png for up
// to 300 cells; with several sizes, convergence.png; and with several networks as well, deciles.png
// and domains.png. An earlier study's figures go first, so none ever lies beside other fits.
func Write(dir string, results study.Results) error {
	if len(results) == 0 {
		return errors.New("there are no results to write")
	}
	if err := CheckFolder(dir); err != nil {
		return err
	}
	for _, name := range figureFiles {
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := results.WriteCSV(filepath.Join(dir, fitsFile)); err != nil {
		return err
	}
	var drawing errgroup.Group
	for name, f := range figures(results) {
		drawing.Go(func() error { return figure.Save(filepath.Join(dir, name), f) })
	}
	return drawing.Wait()
}

// figures returns the figures by file name, each with a column per scaling.
func figures(results study.Results) map[string]figure.Figure {
	scalings := groupBy(results, scaling)
	perScaling := func(draw func(study.Results, study.Scaling) figure.Figure) figure.Grid {
		grid := figure.Grid{Columns: len(scalings), Size: figure.Size{Width: 5.5 * float64(len(scalings))}}
		for _, part := range scalings {
			grid.Figures = append(grid.Figures, draw(part, part[0].Scaling))
		}
		return grid
	}
	sizes, networks := len(groupBy(results, runs)), len(groupBy(results, neurons))
	all := map[string]figure.Figure{}
	if len(results) <= maxDistributions {
		panels := scalings
		if sizes > 1 && networks > 1 {
			panels = groupBy(bySize(results), runs, scaling)
		}
		ridges := make([]figure.Ridges, len(panels))
		for i, panel := range panels {
			ridges[i] = Distributions(panel)
		}
		all[distributionsFile] = Stack(len(scalings), ridges...)
	}
	if sizes > 1 {
		all[convergenceFile] = perScaling(func(part study.Results, _ study.Scaling) figure.Figure { return Convergence(part) })
	}
	if sizes > 1 && networks > 1 {
		all[decilesFile] = perScaling(func(_ study.Results, s study.Scaling) figure.Figure { return Deciles(results, s) })
		all[domainsFile] = perScaling(func(_ study.Results, s study.Scaling) figure.Figure { return Domains(results, s) })
	}
	return all
}
