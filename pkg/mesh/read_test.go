package mesh

import (
	"fmt"
	"math"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/internal/shareddata"
)

func TestOtherPeoplesMeshes(t *testing.T) {
	for _, c := range []struct {
		name, cells   string
		points, count int
		size          float64
	}{
		{"meshes-gridapgmsh/cube.msh", "", 27, 8, 1}, {"meshes-gridapgmsh/t1.msh", "", 428, 774, 0.03},
		{"meshes-vtkio/ascii.vtk", "", 18, 22, 1.035}, {"meshes-vtkio/binary.vtk", "", 18, 22, 1.035}, {"meshes-vtkio/ascii.vtu", "", 18, 22, 1.035},
		{"meshes-vtkio/zlib.vtu", "", 18, 22, 1.035}, {"meshes-vtkio/no-compression.vtu", "", 18, 22, 1.035}, {"meshes-vtkio/para_tet.vtk", "", 4, 1, 1.0 / 6},
		{"meshes-vtkio/hexahedron_ascii.vtu", "", 8, 1, 1}, {"meshes-vtkio/hexahedron_binary.vtu", "", 8, 1, 1}, {"meshes-vtkio/hexahedron_zlib_para.vtu", "", 8, 1, 1},
		{"beam3d/reference-coords.npy", "beam3d/elements.npy", 390, 1440, 10}, {"thermal-block-2d/coords.npy", "thermal-block-2d/triangles.npy", 304, 542, 4},
	} {
		path := shareddata.Path(t, c.name)
		if c.cells != "" {
			path += "::cells=" + shareddata.Path(t, c.cells)
		}
		m := must(Read(path))
		equal(t, c.name, [2]int{len(m.Points), m.NumCells()}, [2]int{c.points, c.count})
		checkSize(t, c.name, m, c.size)
	}
	plate := must(Read(shareddata.Path(t, "pmse-paper/Job.inp")))
	equal(t, "the plate", [3]int{len(plate.Points), plate.NumCells(), len(plate.PointSets["bottom"])}, [3]int{1769, 1679, 51})
	if area := floats.Sum(must(plate.Sizes())); math.Abs(area-(50*20-math.Pi*2.5*2.5)) > 0.1 {
		t.Errorf("the plate's area is %v", area)
	}
}

func TestArrays(t *testing.T) {
	dir := t.TempDir()
	read := func(points, cells, options string) (*Mesh, error) {
		return Read(saveIn(t, dir, "p.txt", points) + "::cells=" + saveIn(t, dir, "c.txt", cells) + "::header=no" + options)
	}
	const square, cube = "0 0\n1 0\n1 1\n0 1\n2 0\n", "0 0 0\n1 0 0\n1 1 0\n0 1 0\n0 0 1\n1 0 1\n1 1 1\n0 1 1\n"
	for _, c := range []struct {
		points, cells, options string
		kinds                  []Kind
		size                   float64
	}{
		{square, "0 1 2 3\n1 4 2 -1\n", "", []Kind{Quad, Triangle}, 1.5},
		{square, "2 5 3\n", "", []Kind{Triangle}, 0.5},
		{square, "1 2 3\n", "::first=1", []Kind{Triangle}, 0.5},
		{"node x y\n5 0 0\n7 2 0\n9 0 2\n", "9 5 7\n", "", []Kind{Triangle}, 2},
		{cube, "0 1 2 3\n0 1 5 4\n", "", []Kind{Quad, Quad}, 2},
		{cube, "0 1 3 4\n1 2 3 4\n", "", []Kind{Tetra, Tetra}, 1.0 / 3},
		{cube, "0 1 2 3 4 5 6 7\n", "", []Kind{Hexahedron}, 1},
		{cube, "0 1 3 4 5 7\n", "", []Kind{Wedge}, 0.5},
		{cube, "0 1 3 4\n0 1 2 6\n", "::kind=tetra", []Kind{Tetra, Tetra}, 1.0 / 3},
	} {
		m := must(read(c.points, c.cells, c.options))
		equal(t, c.cells, m.Kinds, c.kinds)
		checkSize(t, c.cells, m, c.size)
	}
	for cells, want := range map[string]string{"1 2 3\n": "::first=0", "0 1 8\n": "names point 8", "0 1 2.5\n": "names point 2.5", "0 1 3 4\n0 1 2 6\n": "::kind=NAME"} {
		_, err := read(cube, cells, "")
		checkError(t, err, want)
	}
}

func TestMeshesWithNoMeshFile(t *testing.T) {
	points := save(t, "p.csv", "x,y\n0,0\n3,4\n3,5\n")
	equal(t, "a cloud's dimension", must(Read(points)).Dimension(), 0)
	checkSize(t, "curve", must(Read(points+"::cells=curve")), 6)
	checkSize(t, "box", must(Read("grid:3x4x5::size=1x2x3")), 6)
	grid := must(Read("grid:3x2"))
	equal(t, "x varies fastest", grid.Points[4], [3]float64{1, 1})
	equal(t, "nodes", grid.Nodes, []int32{0, 1, 4, 3, 1, 2, 5, 4})
	for name, want := range map[string]string{"grid:99999x99999": "limit", "grid:3x0": "at least 1", "grid:a": "like grid:50x40", "grid:3x2::size=1": "each axis"} {
		_, err := Read(name)
		checkError(t, err, want)
	}
}

func TestResults(t *testing.T) {
	dir, m := t.TempDir(), vtkSample()
	for _, run := range []float64{10, 2, 1} {
		must(0, Write(filepath.Join(dir, fmt.Sprint("run", run, ".vtu")), m, Field{"u", OnCells, 3, []float64{run, 0, -run}}))
	}
	saveIn(t, dir, "mesh.msh", "not a result")
	for _, pattern := range []string{dir, filepath.Join(dir, "run*.vtu")} {
		results := must(ReadResults(pattern + "::field=u"))
		equal(t, "values", results.Values.Data, []float64{1, 0, -1, 2, 0, -2, 10, 0, -10})
		equal(t, "components", results.Values.Components, 3)
	}
	_, err := ReadResults(dir)
	checkError(t, err, `["wall T" "u"]; add ::field=NAME`)
	m.Nodes = []int32{1, 3, 2, 0}
	must(0, Write(filepath.Join(dir, "run3.vtu"), m))
	_, err = ResultReader{Field: "u"}.Read(dir)
	checkError(t, err, "run1.vtu: its 4 points and 1 cells differ")
}
