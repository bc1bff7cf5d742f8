package mesh

import (
	"regexp"
	"testing"

	"gonum.org/v1/gonum/floats"
)

const assemblyDeck = `*Heading
** A comment
*Part, name=Plate
*Node
 10, 0., 0.
 20, 2., 0.
 30, 2.D0, 1.
 1000000, 0., 1.
*Element, type=CPS4R,
 elset=Skin
 5, 10, 20,
 30, 1000000
*Element, type=T2D2, elset=Edge
 9, 10, 20
*Nset, nset=Some, generate
 10, 30, 20
*End Part
*Part, name=Tool
*Node
 1, 5., 5.
*End Part
*Assembly, name=All
*Instance, name=Tool-1, part=Tool
*End Instance
*Instance, name=A, part=plate
*End Instance
*INSTANCE, NAME=B, PART=Plate
 10., 0., 0.
 10., 0., 0., 10., 0., 1., 90.
*End Instance
*Nset, nset=Held, instance=B
 20,
*Nset, nset=Both
 A.some, held
*End Assembly
*Step
*Node Output
 U
`

func TestAbaqusAssembly(t *testing.T) {
	m := must(Read(save(t, "a.inp", assemblyDeck)))
	equal(t, "nodes", m.Nodes, []int32{0, 1, 2, 3, 4, 5, 6, 7})
	equal(t, "labels", m.PointLabels[4:], []int64{10, 20, 30, 1000000})
	equal(t, "cell sets", m.CellSets, map[string][]int32{"A.Skin": {0}, "B.Skin": {1}})
	equal(t, "point sets", m.PointSets, map[string][]int32{
		"A.Some": {0, 2}, "B.Some": {4, 6}, "A.Edge": {0, 1}, "B.Edge": {4, 5}, "Held": {5}, "Both": {0, 2, 5}})
	if !floats.EqualApprox(m.Points[6][:], []float64{9, 2, 0}, 1e-14) {
		t.Errorf("the moved and turned point is at %v; want (9, 2, 0)", m.Points[6])
	}
}

func TestAbaqusInclude(t *testing.T) {
	dir := t.TempDir()
	saveIn(t, dir, "nodes.txt", "1,0\n2,1\n3,2\n")
	m := must(Read(saveIn(t, dir, "a.inp", "*NODE\n*INCLUDE, INPUT=nodes.txt\n*ELEMENT, TYPE=B32\n1,1,2,3\n")))
	equal(t, "a beam's middle node comes last", m.Nodes, []int32{0, 2, 1})
	_, err := Read(saveIn(t, dir, "cut.inp", "*Node\n1,0\n"))
	checkError(t, err, "expected *Node and *Element")
	_, err = Read(saveIn(t, dir, "loop.inp", "*Include, input=loop.inp\n"))
	checkError(t, err, "include itself")
}

func TestAbaqusElementTypes(t *testing.T) {
	for name, want := range map[string]Kind{
		"C3D4": Tetra, "C3D10MH": Tetra10, "C3D8R": Hexahedron, "DC3D20": Hexahedron20, "C3D6": Wedge, "C3D15": Wedge15, "C3D5": Pyramid,
		"SC8R": Hexahedron, "COH3D8": Hexahedron, "S4R": Quad, "S8R5": Quad8, "S3": Triangle, "STRI65": Triangle6, "M3D4": Quad, "M3D9": Quad9,
		"R3D4": Quad, "SFM3D4R": Quad, "CAX8": Quad8, "CPEG6": Triangle6, "DC2D4": Quad, "DCAX3": Triangle, "COH2D4": Quad,
		"T3D2": Line, "T3D3": Line3, "R2D2": Line, "RB3D2": Line, "B31": Line, "B22": Line3, "B33": Line, "SAX1": Line, "MASS": vertex, "CONN3D2": vertex,
	} {
		got, _ := abaqusKind(name)
		equal(t, name, got, want)
	}
}

func TestAbaqusRefusals(t *testing.T) {
	checkEdits(t, "a.inp", assemblyDeck, map[string]string{
		" 30, 1000000→ 30, 77":       "element 5 names node 77",
		" 30, 1000000→ 30":           "element 5 ends after 3 nodes",
		" 30, 1000000→ 30, 10, 20":   "line 12: element 5 has 5 nodes",
		" 20, 2., 0.→ 10, 2., 0.":    "node 10 is defined twice",
		" 20, 2., 0.→ 20, two, 0.":   `line 6: found "two"`,
		"CPS4R→U12":                  `"U12" is not supported`,
		"part=Tool→part=Other":       `"Other", which is not defined`,
		"** A comment→*Ngen":         "line 2: *ngen is not supported",
		"*End Assembly→*Part,name=x": "ends inside",
	})
}

func FuzzAbaqus(f *testing.F) {
	f.Add(assemblyDeck)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		if namesAnotherFile.MatchString(text) {
			t.Skip("a deck that includes files would read outside its folder")
		}
		m, err := Read(saveIn(t, dir, "a.inp", text))
		checkUsable(t, m, err)
	})
}

var namesAnotherFile = regexp.MustCompile(`(?i)n\W*p\W*u\W*t\W*=`)
