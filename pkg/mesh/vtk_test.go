package mesh

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz"
)

// vtkSample is a line, which is dropped, and a pixel, which becomes a quad.
func vtkSample() *Mesh {
	m := &Mesh{Points: [][3]float64{{}, {2}, {0, 1}, {2, 1}},
		Fields: []Field{{"wall T", OnPoints, 1, []float64{1, 2, 3, 4}}, {"u", OnCells, 3, []float64{4, 5, 6}}}}
	m.AddCell(Quad, 0, 1, 3, 2)
	return m
}

const legacyASCII = `# vtk DataFile Version 3.0

ASCII
DATASET UNSTRUCTURED_GRID
FIELD FieldData 2
TIME 1 1 double
0.5
who 1 1 string
a%20solver
POINTS 4 float
0 0 0 2 0 0
0 1 0 2 1 0

METADATA
INFORMATION 0

CELLS 2 8
2 0 1
4 0 1 2 3
CELL_TYPES 2
3 8
POINT_DATA 4
SCALARS wall%20T int
LOOKUP_TABLE default
1 2 3 4
CELL_DATA 2
VECTORS u double
1 2 3 4 5 6
`

var legacyBinary = pack(binary.BigEndian, "# vtk DataFile Version 5.1\ntitle\nBINARY\nDATASET UNSTRUCTURED_GRID\n",
	"FIELD f 1\nwho 1 1 string\n\xc2hi\nPOINTS 4 double\n", []float64{0, 0, 0, 2, 0, 0, 0, 1, 0, 2, 1, 0},
	"\nCELLS 3 6\nOFFSETS vtktypeint64\n", []int64{0, 2, 6}, "\nCONNECTIVITY vtktypeint32\n", []int32{0, 1, 0, 1, 2, 3},
	"\nCELL_TYPES 2\n", []int32{3, 8}, "\nPOINT_DATA 4\nFIELD FieldData 1\nwall%20T 1 4 unsigned_char\n", []uint8{1, 2, 3, 4},
	"\nCELL_DATA 2\nNORMALS u float\n", []float32{1, 2, 3, 4, 5, 6}, "\n")

// vtuEncoding writes vtkSample in one of the ways that the format allows.
type vtuEncoding struct {
	format, compressor string
	order              binary.ByteOrder
	wide               bool
}

func (e vtuEncoding) compress(block []byte) string {
	var packed bytes.Buffer
	switch e.compressor {
	case "LZ4":
		dst := make([]byte, lz4.CompressBlockBound(len(block)))
		return string(dst[:must(lz4.CompressBlock(block, dst, nil))])
	case "LZMA":
		w := must(xz.WriterConfig{DictCap: 1 << 12}.NewWriter(&packed))
		must(w.Write(block))
		must(0, w.Close())
	default:
		w := zlib.NewWriter(&packed)
		must(w.Write(block))
		must(0, w.Close())
	}
	return packed.String()
}

func (e vtuEncoding) encode(values any) string {
	data := pack(e.order, values)
	sizes := []int{len(data)}
	if e.compressor != "" {
		const block = 24
		plain := []byte(data)
		sizes, data = []int{(len(plain) + block - 1) / block, block, len(plain) % block}, ""
		for ; len(plain) > 0; plain = plain[min(block, len(plain)):] {
			packed := e.compress(plain[:min(block, len(plain))])
			sizes, data = append(sizes, len(packed)), data+packed
		}
	}
	header := ""
	for _, size := range sizes {
		header += pack(e.order, map[bool]any{false: uint32(size), true: uint64(size)}[e.wide])
	}
	if e.format == "raw" {
		return header + data
	}
	return base64.StdEncoding.EncodeToString([]byte(header)) + base64.StdEncoding.EncodeToString([]byte(data))
}

func (e vtuEncoding) file() string {
	appended := ""
	array := func(attributes string, values any) string {
		switch e.format {
		case "ascii":
			return fmt.Sprintf("<DataArray %s format=\"ascii\">\n%s\n</DataArray>\n", attributes, strings.Trim(fmt.Sprint(values), "[]"))
		case "binary":
			return fmt.Sprintf("<DataArray %s format=\"binary\"><!-- > -->\n %s\n<InformationKey>1</InformationKey></DataArray>\n", attributes, e.encode(values))
		}
		offset := len(appended)
		appended += e.encode(values)
		return fmt.Sprintf("<DataArray %s format=\"appended\" offset=\"%d\"/>\n", attributes, offset)
	}
	header := fmt.Sprintf(`byte_order="%v" header_type="%s"`, e.order, map[bool]string{false: "UInt32", true: "UInt64"}[e.wide])
	if e.compressor != "" {
		header += ` compressor="vtk` + e.compressor + `DataCompressor"`
	}
	text := `<?xml version="1.0" encoding="ISO-8859-1"?><VTKFile type="UnstructuredGrid" ` + header + "><UnstructuredGrid>\n<Piece NumberOfPoints=\"4\" NumberOfCells=\"2\"><PointData>" +
		array(`type="Int16" Name="wall T"`, []int16{1, 2, 3, 4}) + "</PointData><CellData>" +
		array(`type="Float64" Name="u" NumberOfComponents="3"`, []float64{1, 2, 3, 4, 5, 6}) + "</CellData><Points>" +
		array(`type="Float32" NumberOfComponents="3"`, []float32{0, 0, 0, 2, 0, 0, 0, 1, 0, 2, 1, 0}) + "</Points><Cells>" +
		array(`type="Int64" Name="connectivity"`, []int64{0, 1, 0, 1, 2, 3}) + array(`type="Int32" Name="offsets"`, []int32{2, 6}) +
		array(`type="UInt8" Name="types"`, []uint8{3, 8}) + "</Cells></Piece></UnstructuredGrid>"
	if appended != "" {
		text += `<AppendedData encoding="` + e.format + "\">\n _" + appended + "\n</AppendedData>"
	}
	return text + "</VTKFile>\n"
}

var vtuASCII = vtuEncoding{format: "ascii", order: binary.LittleEndian}.file()

func vtuFiles(compressors ...string) []string {
	files := []string{vtuASCII}
	for _, format := range []string{"binary", "base64", "raw"} {
		for _, compressor := range compressors {
			files = append(files, vtuEncoding{format, compressor, binary.LittleEndian, false}.file(), vtuEncoding{format, compressor, binary.BigEndian, true}.file())
		}
	}
	return files
}

func TestVTKEncodingsAgree(t *testing.T) {
	for name, files := range map[string][]string{
		"a.vtk": {legacyASCII, strings.ReplaceAll(legacyASCII, "\n", "\r\n"), "\uFEFF" + legacyASCII, legacyBinary},
		"a.VTU": vtuFiles("", "ZLib", "LZ4", "LZMA"),
	} {
		for i, content := range files {
			equal(t, fmt.Sprint(name, i), must(Read(save(t, name, content))), vtkSample())
			_, err := Read(save(t, name, content[:len(content)*3/4]))
			checkError(t, err, name)
		}
	}
}

func TestVTUPieces(t *testing.T) {
	piece := vtuASCII[strings.Index(vtuASCII, "<Piece"):strings.Index(vtuASCII, "</UnstructuredGrid>")]
	m := must(finish(parseVTU(strings.Replace(vtuASCII, piece, piece+piece, 1))))
	equal(t, "nodes", m.Nodes, []int32{0, 1, 3, 2, 4, 5, 7, 6})
	equal(t, "values", must(m.Field("u")).Values, []float64{4, 5, 6, 4, 5, 6})
}

var legacyDatasets = []string{
	"STRUCTURED_POINTS\nDIMENSIONS 3 2 1\nORIGIN 1 1 0\nSPACING 1 3 1\n",
	"RECTILINEAR_GRID\nDIMENSIONS 2 2 2\nX_COORDINATES 2 float\n0 1\nY_COORDINATES 2 float\n0 2\nZ_COORDINATES 2 float\n0 3\n",
	"STRUCTURED_GRID\nDIMENSIONS 1 2 2\nPOINTS 4 int\n0 0 0 0 2 0 0 0 3 0 2 3\n",
	"POLYDATA\nPOINTS 4 int\n0 0 0 2 0 0 2 2 0 0 2 0\nLINES 1 4\n3 0 1 2\nPOLYGONS 2 9\n4 0 1 2 3\n3 0 1 2\n",
}

const legacyStart = "# vtk DataFile Version 2.0\nt\nASCII\nDATASET "

func TestLegacyDatasets(t *testing.T) {
	for _, dataset := range legacyDatasets {
		checkSize(t, dataset[:20], must(finish(parseLegacyVTK(legacyStart+dataset))), 6)
	}
}

func TestVTKRefusals(t *testing.T) {
	checkEdits(t, "a.vtk", legacyASCII, map[string]string{
		"POINTS 4→POINTS 300000000": "900000000 numbers are promised",
		"4 0 1 2 3→4 0 1 2 9":       "names point 9",
		"4 0 1 2 3→5 0 1 2 3":       "runs past",
		"3 8→3 42":                  "VTK type 42",
		"3 8→3 5":                   "expected 3 for a triangle",
		"\n1 2 3 4\n→\n1 2 3\n":     `line 26: found "CELL_DATA"; expected number 4 of 4`,
	})
	checkEdits(t, "a.vtu", vtuASCII, map[string]string{
		`Points="4"→Points="5"`:            "15 numbers are promised",
		"0 1 0 1 2 3→0 1 0 1 2 4294967297": "names point 2147483647",
		"\n1 2 3 4\n→\n1 2 3 4 5\n":        "more than the 4",
		"</Cells>→</Cell>":                 "well-formed XML",
	})
	checkEdits(t, "a.vtu", vtuEncoding{"binary", "ZLib", binary.LittleEndian, true}.file(), map[string]string{
		`Points="4"→Points="300000000"`: "expected 3600000000 bytes",
	})
}

func TestWriteRoundTrip(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.vtu")
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		want := &Mesh{}
		for i := range 1 + random.IntN(30) {
			want.Points, want.PointLabels = append(want.Points, [3]float64{random.NormFloat64(), 1e8, random.Float64()}), append(want.PointLabels, int64(3*i))
		}
		for _, kind := range allKinds() {
			if kind.Dimension() == int(seed%4) {
				nodes := make([]int32, kind.NumNodes())
				for i := range nodes {
					nodes[i] = random.Int32N(int32(len(want.Points)))
				}
				want.AddCell(kind, nodes...)
				want.CellLabels = append(want.CellLabels, random.Int64N(1e12))
			}
		}
		for _, at := range []Location{OnPoints, OnElementNodes, OnCells} {
			f := Field{Name: fmt.Sprint("<σ & \"τ\">\n", at), Location: at, Components: 1 + random.IntN(3)}
			for range want.Count(at) * f.Components {
				f.Values = append(f.Values, random.NormFloat64())
			}
			if f.Values != nil {
				want.Fields = append(want.Fields, f)
			}
		}
		must(0, Write(path, want))
		equal(t, fmt.Sprint("seed ", seed), must(Read(path)), want)
	}
	before := must(os.ReadFile(path))
	checkError(t, Write(path, vtkSample(), Field{Name: "short", Values: []float64{1}}), `field "short" has 1 values`)
	equal(t, "the old file is kept", must(os.ReadFile(path)), before)
}

func largeLegacy(m *Mesh) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%sUNSTRUCTURED_GRID\nPOINTS %d double\n", legacyStart, len(m.Points))
	for _, p := range m.Points {
		fmt.Fprintln(&text, p[0], p[1], p[2])
	}
	fmt.Fprintln(&text, "CELLS", m.NumCells(), len(m.Nodes)+m.NumCells())
	for c := range m.NumCells() {
		fmt.Fprintln(&text, len(m.Cell(c)), strings.Trim(fmt.Sprint(m.Cell(c)), "[]"))
	}
	fmt.Fprintf(&text, "CELL_TYPES %d\n%s", m.NumCells(), strings.Repeat("9\n", m.NumCells()))
	return text.String()
}

func TestFilesLargeEnoughForAllCores(t *testing.T) {
	want, path := must(Read("grid:220x200::size=1x1")), filepath.Join(t.TempDir(), "a.vtu")
	must(0, Write(path, want))
	equal(t, "base64", reflect.DeepEqual(must(Read(path)), want), true)
	equal(t, "ascii", reflect.DeepEqual(must(finish(parseLegacyVTK(largeLegacy(want)))), want), true)
}

func BenchmarkRead(b *testing.B) {
	m, vtu := must(Read("grid:300x300::size=1x1")), filepath.Join(b.TempDir(), "base64.vtu")
	must(0, Write(vtu, m))
	for _, path := range []string{vtu, save(b, "ascii.vtk", largeLegacy(m))} {
		b.Run(filepath.Base(path), func(b *testing.B) {
			b.SetBytes(must(os.Stat(path)).Size())
			for b.Loop() {
				must(Read(path))
			}
		})
	}
}

func FuzzVTU(f *testing.F) { fuzzParser(f, parseVTU, vtuFiles("", "ZLib", "LZ4")...) }

func FuzzLegacyVTK(f *testing.F) {
	fuzzParser(f, parseLegacyVTK, legacyASCII, legacyBinary, legacyStart+legacyDatasets[1], legacyStart+legacyDatasets[3])
}
