package mesh

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// gmshView is one time step of a field. Places that the file gives no value hold NaN.
type gmshView struct {
	Field
	step int
}

// tags reads a count and as many lines.
func (f *gmshFile) tags() (tags []string) {
	for n := f.count(f.line()); n > 0 && f.err == nil; n-- {
		if tags = append(tags, f.line()); f.left() == 0 {
			f.failf("the file ends; expected %d more tags", n)
		}
	}
	return tags
}

func (f *gmshFile) view(at Location) {
	names, _, numbers := append(f.tags(), ""), f.tags(), append(f.tags(), "", "", "")
	step, components, n := f.count(numbers[0]), f.count(numbers[1]), f.count(numbers[2])
	index := f.viewIndex(at)
	values := f.viewValues(gmshView{Field{Name: strings.Clone(strings.Trim(names[0], `"`)), Location: at, Components: components}, step})
	find := func(label int64) int {
		i, ok := index.find(label)
		if !ok {
			f.failf("there is a value for %d, which is not among the %v", label, min(at, OnCells))
		}
		return int(i)
	}
	if f.err == nil && at != OnElementNodes {
		labels, given := f.records(n, components)
		for k, label := range labels {
			if i := find(label); f.err == nil {
				copy(values[i*components:], given[k*components:][:components])
			}
		}
		return
	}
	for ; n > 0 && f.err == nil; n-- {
		c, nodes := find(readOne[int64](&f.cursor, int32Type)), readCount(&f.cursor, int32Type)
		given := readNumbers[float64](&f.cursor, nodes*components, float64Type)
		if f.err == nil && nodes != gmshTypes[f.types[c]].nodes {
			f.failf("element %d has values at %d nodes; expected %d", f.mesh.CellLabels[c], nodes, gmshTypes[f.types[c]].nodes)
		}
		for i := 0; f.err == nil && i < len(f.mesh.Cell(c)); i++ {
			copy(values[(int(f.mesh.Offsets[c])+i)*components:], given[gmshTypes[f.types[c]].source(i)*components:][:components])
		}
	}
}

func (f *gmshFile) viewIndex(at Location) *labelIndex {
	if f.types == nil {
		f.failf("found values; expected $Nodes and $Elements before them")
	}
	if at == OnPoints {
		return f.pointIndex
	}
	if f.cellIndex == nil && f.err == nil {
		f.cellIndex, f.err = newLabelIndex("element", f.mesh.CellLabels, 0)
	}
	return f.cellIndex
}

// viewValues returns the values of a view, which may come in several sections.
func (f *gmshFile) viewValues(v gmshView) []float64 {
	size := f.mesh.Count(v.Location) * v.Components
	total := size
	for _, known := range f.views {
		if known.Name == v.Name && known.step == v.step && known.Location == v.Location && known.Components == v.Components {
			return known.Values
		}
		total += len(known.Values)
	}
	if v.Components == 0 || size > maxCount || total > 16*len(f.data) {
		f.failf("the field %.40q has %d components; expected at least one, and values for a fair part of the mesh", v.Name, v.Components)
	}
	if f.err != nil {
		return nil
	}
	v.Values = slices.Repeat([]float64{math.NaN()}, size)
	f.views = append(f.views, v)
	return v.Values
}

// addViews names the steps of a field that has several "name@step".
func (f *gmshFile) addViews() {
	steps := map[string]int{}
	for _, v := range f.views {
		steps[v.Name]++
	}
	for _, v := range f.views {
		if steps[v.Name] > 1 {
			v.Name = fmt.Sprintf("%s@%d", v.Name, v.step)
		}
		f.mesh.Fields = append(f.mesh.Fields, v.Field)
	}
}
