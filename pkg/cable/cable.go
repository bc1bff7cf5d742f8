// Package cable simulates the sag of an overhead line under its weight and a cross wind, by finite elements.
//
// The cable is elastic, has no bending stiffness, and hangs between (0, 0, 0) and (Lp, 0, h), with z up and
// the wind along y. With s the unstretched length and T(s) the tension vector,
//
//	t = T/|T|    stretch = 1 + |T|/EA    Un = U ey - (U ey · t) t
//	r' = stretch t
//	T' = m g ez - stretch (ρ CD d / 2) |Un| Un
//
// Its unstretched length is that which makes the horizontal tension H in still air. Units are SI.
package cable

import (
	"fmt"
	"math"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/sample"
)

const (
	gravity    = 9.81  // m/s²
	airDensity = 1.225 // kg/m³
)

// Input is one span. The fields stand in the order of Bounds.
type Input struct {
	Mass      float64 // m, kg per unstretched metre
	Diameter  float64 // d, m
	Stiffness float64 // EA, N
	Tension   float64 // H, horizontal and in still air, N
	Span      float64 // Lp, m
	Rise      float64 // h, of the far support above the near one, m
	Wind      float64 // U, m/s
	Drag      float64 // CD
}

// Bounds returns the ranges that this project samples; the paper publishes none. Solve is not limited to them.
func Bounds() sample.Bounds {
	return sample.Bounds{
		{Name: "m", Min: 1, Max: 2.5},
		{Name: "d", Min: 0.02, Max: 0.04},
		{Name: "EA", Min: 2e7, Max: 6e7},
		{Name: "H", Min: 15e3, Max: 50e3},
		{Name: "Lp", Min: 100, Max: 600},
		{Name: "h", Min: 1, Max: 50},
		{Name: "U", Min: 1, Max: 30},
		{Name: "CD", Min: 0.8, Max: 1.4},
	}
}

func (in Input) check() error {
	const positive, notNegative = "finite and positive", "finite and not negative"
	for _, p := range []struct {
		name     string
		value    float64
		ok       bool
		expected string
	}{
		{"the mass per length m", in.Mass, in.Mass > 0, positive},
		{"the diameter d", in.Diameter, in.Diameter > 0, positive},
		{"the axial stiffness EA", in.Stiffness, in.Stiffness > 0, positive},
		{"the tension H", in.Tension, in.Tension > 0, positive},
		{"the span Lp", in.Span, in.Span > 0, positive},
		{"the rise h", in.Rise, !math.IsNaN(in.Rise), "finite"},
		{"the wind speed U", in.Wind, in.Wind >= 0, notNegative},
		{"the drag coefficient CD", in.Drag, in.Drag >= 0, notNegative},
	} {
		if !p.ok || math.IsInf(p.value, 0) {
			return fmt.Errorf("%s is %g; it must be %s", p.name, p.value, p.expected)
		}
	}
	return nil
}

// Solution is the cable in equilibrium.
type Solution struct {
	// Sag is the largest hypot(y C/Lp, z - h x/Lp) along the cable, C being the length of the chord.
	// In still air it is the largest vertical gap between chord and cable.
	Sag float64
	// SagPoint is where the cable has that sag.
	SagPoint [3]float64
	// Length is the unstretched length.
	Length float64
	// Shape has x, y and z at 201 points evenly spaced along the unstretched cable, from support to support.
	Shape [][3]float64
}

// Solve finds the equilibrium of one span. It refines its elements until the sag is good to about 1e-8.
func Solve(in Input) (*Solution, error) {
	m, err := in.equilibrium()
	if err != nil {
		return nil, err
	}
	sag, at := m.curve.sag()
	shape := make([][3]float64, 201)
	for i := range shape {
		shape[i] = scaled(in.Span, m.curve.point(float64(i)/float64(len(shape)-1)))
	}
	return &Solution{Sag: sag * in.Span, SagPoint: scaled(in.Span, m.curve.point(at)), Length: m.length * in.Span, Shape: shape}, nil
}

func (in Input) equilibrium() (*model, error) {
	if err := in.check(); err != nil {
		return nil, err
	}
	return solve(problem{
		rise:       in.Rise / in.Span,
		compliance: in.Tension / in.Stiffness,
		weight:     in.Mass * gravity * in.Span / in.Tension,
		drag:       airDensity * in.Drag * in.Diameter / 2 * in.Wind * in.Wind * in.Span / in.Tension,
	})
}

// Options configures Simulate. The zero value works.
type Options struct {
	// Progress is called after each run, from one goroutine at a time. Default: none.
	Progress func(done, total int)
}

// Simulate gives the sag for every row of inputs, on all cores. The columns are matched to Bounds by
// sample.Bounds.Match. A row that is not physical or does not converge is set aside with its reason.
func Simulate(inputs *dataset.Table, options Options) (dataset.Runs, error) {
	design, _, err := Bounds().Match(inputs)
	if err != nil {
		return dataset.Runs{}, err
	}
	return sample.Run(design, func(x []float64) ([]float64, error) {
		in := Input{x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7]}
		m, err := in.equilibrium()
		if err != nil {
			return nil, err
		}
		sag, _ := m.curve.sag()
		return []float64{sag * in.Span}, nil
	}, sample.Options{Names: []string{"sag"}, Progress: options.Progress})
}
