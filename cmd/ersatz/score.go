package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/ersatz-lab/ersatz/pkg/figure"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
	"github.com/ersatz-lab/ersatz/pkg/report"
)

type scoreCommand struct {
	Truth string `required:"" placeholder:"FILE" help:"Table of true outputs, or one result file per run: 'runs/*.vtu::field=T'."`
	Pred  string `required:"" placeholder:"FILE" help:"The model's predictions for the same runs."`
	Mesh  string `placeholder:"FILE" help:"Mesh file, 'points.npy::cells=cells.npy', a table of points, or 'grid:50x40'."`
	Out   string `required:"" placeholder:"DIR" help:"Folder for summary.json, pointwise.csv, samples.csv, report.html and errors.vtu."`

	On        string          `enum:"auto,points,cells,element-nodes" default:"auto" help:"The location of the values on the mesh: ${enum}."`
	Weighted  bool            `help:"Weigh every mean over the mesh by length, area or volume."`
	Region    []report.Region `sep:"none" placeholder:"NAME=X0:X1,Y0:Y1" help:"A box to summarise beside the mesh's sets. May be repeated."`
	Train     string          `placeholder:"FILE" help:"Training outputs; adds the errors in their standardised units."`
	Baseline  string          `placeholder:"FILE" help:"Another model's predictions, to compare with point by point."`
	Intervals bool            `help:"Add a 95% bootstrap interval for every value, not only the worst."`
	Seed      uint64          `placeholder:"N" help:"Seed of the bootstrap."`

	Unit string    `placeholder:"TEXT" help:"Unit of the values, for the figures."`
	View []float64 `placeholder:"AZIMUTH,ELEVATION" help:"Direction to see a 3D mesh from, in degrees."`
	Cut  []float64 `placeholder:"NX,NY,NZ[,X,Y,Z]" help:"Normal of the cut through a solid, and a point on it. Default: across the thinnest direction, through the worst point."`
}

var locations = map[string]*mesh.Location{"points": new(mesh.OnPoints), "cells": new(mesh.OnCells), "element-nodes": new(mesh.OnElementNodes)}

func (c *scoreCommand) Help() string { return fileOptionsHelp }

func (c *scoreCommand) Run() error {
	// The heap is a few large arrays without pointers, so collecting early costs little and lowers the peak.
	defer debug.SetGCPercent(debug.SetGCPercent(25))
	drawing, err := c.drawing()
	if err != nil {
		return err
	}
	if err := cmp.Or(report.CheckFolder(c.Out), checkDistinct([]string{c.Truth, c.Pred, c.Train, c.Baseline}, filepath.Join(c.Out, "errors.vtu"))); err != nil {
		return err
	}
	score, err := report.Files{Truth: c.Truth, Pred: c.Pred, Mesh: c.Mesh, Train: c.Train, Baseline: c.Baseline}.Score(report.Options{
		Location: locations[c.On], Weighted: c.Weighted, Regions: c.Region, Intervals: c.Intervals, Seed: c.Seed,
		Drawing: drawing, Progress: progress("scoring"),
	})
	if err != nil {
		return err
	}
	if err := score.Write(c.Out); err != nil {
		return err
	}
	if score.Warning != "" {
		fmt.Fprintln(os.Stderr, score.Warning)
	}
	warn("runs set aside from "+c.Truth, score.SetAside)
	warn("runs on which the model failed in "+c.Pred, score.Failed)
	_, err = fmt.Printf("MSE %.6g over %d runs of %d values\n", score.MSE, len(score.Rows), score.Values)
	return err
}

func (c *scoreCommand) drawing() (report.Drawing, error) {
	d := report.Drawing{Unit: c.Unit}
	switch len(c.View) {
	case 0:
	case 2:
		d.View = &figure.View{Azimuth: c.View[0], Elevation: c.View[1]}
	default:
		return d, fmt.Errorf("--view has %d numbers; expected an azimuth and an elevation", len(c.View))
	}
	switch copy(d.Cut.Normal[:], c.Cut); len(c.Cut) {
	case 0, 3:
	case 6:
		d.Cut.Point = (*[3]float64)(c.Cut[3:])
	default:
		return d, fmt.Errorf("--cut has %d numbers; expected 3 for a normal, or 6 for a normal and a point", len(c.Cut))
	}
	return d, nil
}
