package mesh

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/internal/npy"
)

// gmshFile is the state of reading a .msh file.
type gmshFile struct {
	cursor
	mesh Mesh
	// version4 tells format 4.1 from 2.2, and sizeType is its size_t.
	version4 bool
	sizeType npy.Type

	pointIndex, cellIndex *labelIndex
	// types has the element type of each cell.
	types []uint8
	// names has the names of physical groups, groups their cells, and physicals the groups of each entity.
	names     map[gmshTag]string
	groups    map[gmshTag][]int32
	physicals map[gmshTag][]int32
	views     []gmshView
}

// gmshTag is a number, which Gmsh gives out separately in each dimension.
type gmshTag struct{ dimension, number int32 }

func parseGmsh(data string) (*Mesh, error) {
	f := &gmshFile{cursor: cursor{data: data}, names: map[gmshTag]string{}, groups: map[gmshTag][]int32{}, physicals: map[gmshTag][]int32{}}
	for line := f.line(); line != ""; line = f.line() {
		name, isSection := strings.CutPrefix(line, "$")
		switch {
		case f.sizeType.Size == 0 && line != "$MeshFormat" && line != "$Comments":
			f.failf("found %.40q; expected $MeshFormat of Gmsh 2.2 or 4.1", line)
		case !isSection && !f.binary: // Gmsh passes over text between sections.
			continue
		case !f.section(name):
			f.at += len(f.upToEnd(name))
		}
		if end := f.line(); end != "$End"+name {
			f.failf("found %.40q; expected $End%.40s", end, name)
		}
	}
	if f.err != nil {
		return nil, f.err
	}
	if f.types == nil && f.pointIndex != nil {
		return nil, errors.New("the file ends after its nodes; expected $Elements")
	}
	f.addSets()
	f.addViews()
	return &f.mesh, nil
}

// upToEnd returns the text from here to the end of a section.
func (f *gmshFile) upToEnd(section string) string {
	text, _, found := strings.Cut(f.data[f.at:], "$End"+section)
	if !found {
		f.failf("the file ends inside this section; expected $End%.40s", section)
	}
	return text
}

func (f *gmshFile) section(name string) (known bool) {
	switch name {
	case "MeshFormat":
		f.format()
	case "PhysicalNames":
		f.physicalNames()
	case "Entities":
		f.entities()
	case "Nodes", "ParametricNodes":
		f.nodes(name)
	case "Elements":
		f.elements()
	case "NodeData":
		f.view(OnPoints)
	case "ElementData":
		f.view(OnCells)
	case "ElementNodeData":
		f.view(OnElementNodes)
	default:
		return false
	}
	return true
}

func (f *gmshFile) format() {
	line := f.line()
	words := strings.Fields(line)
	if len(words) != 3 || words[0] != "4.1" && words[0][0] != '2' || words[2] != "8" && words[2] != "4" {
		f.failf("the format is %.40q; expected version 2.2 or 4.1 (save the mesh again with Gmsh)", line)
		return
	}
	f.version4, f.sizeType = words[0] == "4.1", npy.Type{Class: 'u', Size: f.count(words[2])}
	if f.binary = words[1] == "1"; f.binary {
		f.bigEndian = readOne[int32](&f.cursor, int32Type) == 1<<24
	}
}

func (f *gmshFile) physicalNames() {
	for n := f.count(f.line()); n > 0 && f.err == nil; n-- {
		var tag gmshTag
		line := f.line()
		numbers, name, _ := strings.Cut(line, `"`)
		if _, err := fmt.Sscan(numbers, &tag.dimension, &tag.number); err != nil {
			f.failf("found %.40q; expected a dimension, a number and a name", line)
		}
		f.names[tag] = strings.Clone(strings.TrimSuffix(name, `"`))
	}
}

func (f *gmshFile) entities() {
	c := &f.cursor
	for dimension, count := range readNumbers[int64](c, 4, f.sizeType) {
		for ; count > 0 && f.err == nil; count-- {
			tag := gmshTag{int32(dimension), readOne[int32](c, int32Type)}
			readNumbers[float64](c, 3*min(dimension+1, 2), float64Type) // Its position or bounding box.
			f.physicals[tag] = readNumbers[int32](c, readCount(c, f.sizeType), int32Type)
			if dimension > 0 {
				readNumbers[int32](c, readCount(c, f.sizeType), int32Type) // Its boundary.
			}
		}
	}
}

func (f *gmshFile) nodes(section string) {
	switch {
	case f.pointIndex != nil || section != "Nodes":
		f.failf("found $%s; expected one section $Nodes", section)
	case f.version4:
		f.nodes4()
	default:
		f.nodes2()
	}
	if f.err == nil {
		f.pointIndex, f.err = newLabelIndex("node", f.mesh.PointLabels, 0)
	}
}

func (f *gmshFile) nodes2() {
	labels, coordinates := f.records(f.count(f.line()), 3)
	f.mesh.PointLabels, f.mesh.Points = labels, asPoints(coordinates)
}

// records reads n records of a whole number and width reals.
func (f *gmshFile) records(n, width int) (labels []int64, values []float64) {
	if !f.binary {
		values = readNumbers[float64](&f.cursor, n*(1+width), float64Type)
		labels = make([]int64, len(values)/(1+width))
		for i := range labels {
			labels[i] = int64(values[i*(1+width)])
			copy(values[i*width:], values[i*(1+width)+1:][:width])
		}
		return labels, values[:len(labels)*width]
	}
	size := 4 + 8*width
	data := f.bytes(n * size)
	if f.err != nil {
		return nil, nil
	}
	labels, values = make([]int64, n), make([]float64, n*width)
	whole, reals := make([]byte, 4*n), npy.Memory(values)
	for i := range n {
		copy(whole[4*i:], data[i*size:][:4])
		copy(reals[8*width*i:], data[i*size+4:][:8*width])
	}
	decodeAll(labels, whole, npy.Type{Class: 'i', Size: 4, BigEndian: f.bigEndian})
	if t := (npy.Type{Class: 'f', Size: 8, BigEndian: f.bigEndian}); t != npy.TypeOf[float64]() {
		decodeAll(values, reals, t)
	}
	return labels, values
}

// blocks reads the header of version 4's nodes or elements, and each block by read, which gets its entity, a third number and its size.
func (f *gmshFile) blocks(read func(entity gmshTag, third int32, n int)) {
	c := &f.cursor
	blocks, promised, found := readCount(c, f.sizeType), readCount(c, f.sizeType), 0
	readNumbers[int64](c, 2, f.sizeType) // The lowest and highest label.
	for ; blocks > 0 && f.err == nil; blocks-- {
		header, n := readNumbers[int32](c, 3, int32Type), readCount(c, f.sizeType)
		if found += n; f.err == nil {
			read(gmshTag{header[0], header[1]}, header[2], n)
		}
	}
	if found != promised {
		f.failf("the blocks hold %d items; expected the %d that their header promises", found, promised)
	}
}

func (f *gmshFile) nodes4() {
	m := &f.mesh
	f.blocks(func(entity gmshTag, parametric int32, n int) {
		width := 3
		if parametric != 0 {
			width += int(min(max(entity.dimension, 0), 3))
		}
		m.PointLabels = extend(m.PointLabels, readNumbers[int64](&f.cursor, n, f.sizeType))
		values := readNumbers[float64](&f.cursor, n*width, float64Type)
		for i := 1; width > 3 && i < len(values)/width; i++ {
			copy(values[3*i:], values[i*width:][:3])
		}
		m.Points = extend(m.Points, asPoints(values[:len(values)/width*3]))
	})
}

func (f *gmshFile) addSets() {
	for tag, cells := range f.groups {
		name := f.names[tag]
		if name == "" {
			name = fmt.Sprint([...]string{"point ", "curve ", "surface ", "volume "}[tag.dimension&3], tag.number)
		}
		addToSet(&f.mesh.CellSets, name, cells...)
	}
	for name, cells := range f.mesh.CellSets {
		f.mesh.CellSets[name] = sortedSet(cells)
	}
}
