package report

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/metric"
)

// Region is a named part of space.
type Region struct {
	Name   string
	Inside func(position [3]float64) bool
}

// UnmarshalText reads a box as a name and a range for x and, if given, y and z: "hole=20:30,5:15".
func (r *Region) UnmarshalText(text []byte) error {
	name, ranges, _ := strings.Cut(string(text), "=")
	var box [][2]float64
	for limits := range strings.SplitSeq(ranges, ",") {
		from, to, _ := strings.Cut(limits, ":")
		low, lowErr := strconv.ParseFloat(from, 64)
		high, highErr := strconv.ParseFloat(to, 64)
		if box = append(box, [2]float64{low, high}); lowErr != nil || highErr != nil || !(low <= high) || len(box) > 3 {
			return fmt.Errorf("the region %q is no box; expected a name and up to three rising ranges, like hole=20:30,5:15", text)
		}
	}
	r.Name = name
	r.Inside = func(position [3]float64) bool {
		for axis, limits := range box {
			if position[axis] < limits[0] || position[axis] > limits[1] {
				return false
			}
		}
		return true
	}
	return nil
}

// groups summarises the columns or the components, then the regions and the sets.
func (s *scoring) groups() error {
	switch {
	case s.Components > 1:
		magnitude, err := metric.Measure(metric.Magnitude(s.truth), metric.Magnitude(withComponents{s.pred, s.Components}), s.measure)
		if err != nil {
			return err
		}
		magnitude.Name, magnitude.Share = "magnitude", math.NaN()
		s.Groups = append(s.ByComponent(), magnitude.Summary)
	case !s.isField() && s.Values > 1:
		s.Groups = s.ByColumn()
	}
	if s.Mesh == nil {
		if len(s.o.Regions) > 0 {
			return errors.New("a region needs a mesh")
		}
		return nil
	}
	if s.Mesh.NumCells() > 0 && !s.o.Weighted {
		weights, err := s.weights()
		if err != nil {
			return err
		}
		if weighted, err := s.Weighted("all, "+s.weighting(), weights); err == nil { // A mesh of no size has no such mean.
			s.Groups = append(s.Groups, weighted)
		}
	}
	return s.parts()
}

func (s *scoring) parts() error {
	add := func(name string, columns []int) error {
		summary, err := s.Over(name, columns)
		s.Groups = append(s.Groups, summary)
		return err
	}
	for _, region := range s.o.Regions {
		if region.Inside == nil {
			return fmt.Errorf("the region %q has no Inside function", region.Name)
		}
		columns, err := s.Mesh.InRegion(s.layout(), region.Inside)
		if err == nil {
			err = add("region "+region.Name, columns)
		}
		if err != nil {
			return err
		}
	}
	for _, name := range s.Mesh.SetNames() {
		columns, err := s.Mesh.InSet(s.layout(), name)
		if len(columns) > 0 {
			err = add("set "+name, columns)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
