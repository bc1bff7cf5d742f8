package mesh

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
)

const gmshNames = "$PhysicalNames\n2\n1 1 \"left side\"\n2 1 \"plate\"\n$EndPhysicalNames\n"

const gmshViews = `$NodeData
1
"T"
1
0.0
3
0
1
3
40 4
10 1
20 2
$EndNodeData
$ElementNodeData
1
"S"
0
3
0
1
2
1 2 0 0
5 3 7 8 9
$EndElementNodeData
`

const gmsh2 = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n" + gmshNames + `$Nodes
3
10 0 0 0
20 2 0 0
40 0 1 0
$EndNodes
$Elements
3
1 1 2 1 1 10 40
5 2 2 1 1 10 20 40
6 2 2 9 1 10 20 40
$EndElements
` + gmshViews

const gmsh4 = "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Comments\nanything\n$EndComments\n" + gmshNames + `$Entities
0 1 1 0
1 0 0 0 0 1 0 1 1 0
1 0 0 0 2 1 0 2 1 9 1 1
$EndEntities
$Nodes
2 3 10 40
1 1 1 2
10
20
0 0 0 0.5
2 0 0 0.7
2 1 0 1
40
0 1 0
$EndNodes
$Elements
2 2 1 5
1 1 1 1
1 10 40
2 1 2 1
5 10 20 40
$EndElements
` + gmshViews

func binaryGmsh(order binary.ByteOrder) (version2, version4 string) {
	type i = []int32
	type z = []uint64
	type d = []float64
	views := pack(order, "$NodeData\n1\n\"T\"\n0\n3\n0\n1\n3\n", i{40}, d{4}, i{10}, d{1}, i{20}, d{2}, "\n$EndNodeData\n",
		"$ElementNodeData\n1\n\"S\"\n0\n3\n0\n1\n1\n", i{5, 3}, d{7, 8, 9}, "\n$EndElementNodeData\n")
	version2 = pack(order, "$MeshFormat\n2.2 1 8\n", i{1}, "\n$EndMeshFormat\n", gmshNames,
		"$Nodes\n3\n", i{10}, d{0, 0, 0}, i{20}, d{2, 0, 0}, i{40}, d{0, 1, 0}, "\n$EndNodes\n",
		"$Elements\n3\n", i{1, 1, 2, 1, 1, 1, 10, 40}, i{2, 2, 2, 5, 1, 1, 10, 20, 40, 6, 9, 1, 10, 20, 40}, "\n$EndElements\n", views)
	version4 = pack(order, "$MeshFormat\n4.1 1 8\n", i{1}, "\n$EndMeshFormat\n", gmshNames,
		"$Entities\n", z{0, 1, 1, 0}, i{1}, make(d, 6), z{1}, i{1}, z{0}, i{1}, make(d, 6), z{2}, i{1, 9}, z{1}, i{1}, "\n$EndEntities\n",
		"$Nodes\n", z{1, 3, 10, 40}, i{2, 1, 0}, z{3, 10, 20, 40}, d{0, 0, 0, 2, 0, 0, 0, 1, 0}, "\n$EndNodes\n",
		"$Elements\n", z{2, 2, 1, 5}, i{1, 1, 1}, z{1, 1, 10, 40}, i{2, 1, 2}, z{1, 5, 10, 20, 40}, "\n$EndElements\n", views)
	return version2, version4
}

func gmshFiles() []string {
	little2, little4 := binaryGmsh(binary.LittleEndian)
	big2, big4 := binaryGmsh(binary.BigEndian)
	return []string{gmsh2, gmsh4, strings.ReplaceAll(gmsh4, "\n", "\r\n"), little2, little4, big2, big4}
}

func TestGmshEncodingsAgree(t *testing.T) {
	want := &Mesh{
		Points: [][3]float64{{}, {2}, {0, 1}}, PointLabels: []int64{10, 20, 40}, CellLabels: []int64{5},
		PointSets: map[string][]int32{"left side": {0, 2}}, CellSets: map[string][]int32{"plate": {0}, "surface 9": {0}},
		Fields: []Field{{"T", OnPoints, 1, []float64{1, 2, 4}}, {"S", OnElementNodes, 1, []float64{7, 8, 9}}},
	}
	want.AddCell(Triangle, 0, 1, 2)
	for i, content := range gmshFiles() {
		equal(t, fmt.Sprint("file ", i), must(Read(save(t, "a.msh", content))), want)
		for end := range strings.Index(content, "$EndElements") {
			if _, err := finish(parseGmsh(content[:end])); err == nil {
				t.Fatalf("file %d passes when cut to %d bytes", i, end)
			}
		}
	}
}

// Gmsh lists a quadratic solid's further nodes by these edges and diagonals.
func TestGmshNodeOrder(t *testing.T) {
	hexahedron := [][2]int{{0, 1}, {0, 3}, {0, 4}, {1, 2}, {1, 5}, {2, 3}, {2, 6}, {3, 7}, {4, 5}, {4, 7}, {5, 6}, {6, 7}, {0, 2}, {0, 5}, {0, 7}, {1, 6}, {2, 7}, {4, 6}, {0, 6}}
	wedge := [][2]int{{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 4}, {2, 5}, {3, 4}, {3, 5}, {4, 5}, {0, 4}, {0, 5}, {1, 5}}
	pyramid := [][2]int{{0, 1}, {0, 3}, {0, 4}, {1, 2}, {1, 4}, {2, 3}, {2, 4}, {3, 4}, {0, 2}}
	for number, between := range map[int][][2]int{
		11: {{0, 1}, {1, 2}, {2, 0}, {3, 0}, {3, 2}, {3, 1}}, 12: hexahedron, 17: hexahedron[:12], 13: wedge, 18: wedge[:9], 14: pyramid, 19: pyramid[:8],
	} {
		kind := gmshTypes[number].kind
		cell := referenceCell{corners: referenceOf(kind).corners, between: between}
		n, nodes, element := len(cell.corners)+len(between), "", ""
		for i := range n {
			nodes, element = nodes+fmt.Sprintln(i+1, cell.node(i)[0], cell.node(i)[1], cell.node(i)[2]), element+fmt.Sprint(" ", i+1)
		}
		m := must(finish(parseGmsh(fmt.Sprintf("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n%d\n%s$EndNodes\n$Elements\n1\n1 %d 0%s\n$EndElements\n", n, nodes, number, element))))
		for i, p := range m.Cell(0) {
			equal(t, fmt.Sprint(kind, " node ", i), m.Points[p], referenceOf(kind).node(i))
		}
	}
}

func TestGmshRefusals(t *testing.T) {
	checkEdits(t, "a.msh", gmsh4, map[string]string{
		"4.1 0 8→4 0 8":           "expected version 2.2 or 4.1",
		"5 10 20 40→5 10 20 30":   "element 5 names node 30",
		"2 1 0 1→2 1 0 999999999": "999999999 items are promised",
		"2 0 0 0.7→2 x 0 0.7":     `line 23: found "x"`,
		"2 3 10 40→2 4 10 40":     "expected the 4",
		"2 1 2 1→2 1 77 1":        "type 77",
		"40 4→41 4":               "a value for 41",
	})
	checkEdits(t, "a.msh", gmsh2, map[string]string{
		"$Nodes\n3→$Nodes\n2":       "expected $EndNodes",
		"$Elements\n3→$Elements\n4": "end after 3 of 4",
		"$Elements\n3→$Elements\n2": "more than the 2",
	})
}

func FuzzGmsh(f *testing.F) { fuzzParser(f, parseGmsh, gmshFiles()...) }
