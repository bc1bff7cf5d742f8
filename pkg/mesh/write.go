package mesh

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/internal/atomicfile"
	"github.com/ersatz-lab/ersatz/pkg/internal/filespec"
	"github.com/ersatz-lab/ersatz/pkg/internal/npy"
)

// Write writes m with its own fields and the given ones to a .vtu file, whole or not at all. A given
// field replaces one of the same name. VTK has no element nodes, so such a field shows as its average on the
// points; Read gets the exact values back from the file's field data. Labels are kept, sets are not.
func Write(path string, m *Mesh, fields ...Field) error {
	if filespec.Extension(path) != ".vtu" {
		return fmt.Errorf("%s: unknown format for writing a mesh; expected .vtu", path)
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		if err := m.Validate(); err != nil {
			return err
		}
		own := slices.DeleteFunc(slices.Clone(m.Fields), func(f Field) bool {
			return slices.ContainsFunc(fields, func(g Field) bool { return g.Name == f.Name })
		})
		return writeVTU(w, m, append(own, fields...))
	})
}

// vtuWriter keeps the first error.
type vtuWriter struct {
	w   io.Writer
	err error
}

func (w *vtuWriter) Write(p []byte) (int, error) {
	if w.err == nil {
		_, w.err = w.w.Write(p)
	}
	return len(p), w.err
}

func (w *vtuWriter) printf(format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }

func writeVTU(out io.Writer, m *Mesh, fields []Field) error {
	var sections [OnElementNodes + 1][]Field
	for i, f := range fields {
		if err := m.checkField(f); err != nil {
			return err
		}
		if f.Name == "" {
			f.Name = fmt.Sprint("field ", i+1)
		}
		if f.Location == OnElementNodes {
			averaged, err := m.Averaged(f)
			if err != nil {
				return err
			}
			sections[OnPoints] = append(sections[OnPoints], averaged)
			f.Name += elementNodeSuffix
		}
		sections[f.Location] = append(sections[f.Location], f)
	}
	kinds, nodes, offsets := m.Kinds, m.Nodes, m.Offsets
	if m.NumCells() == 0 { // A viewer shows only the points that have a cell.
		offsets = make([]int32, len(m.Points)+1)
		for i := range offsets {
			offsets[i] = int32(i)
		}
		kinds, nodes = slices.Repeat([]Kind{vertex}, len(m.Points)), offsets[:len(m.Points)]
	}
	order := "LittleEndian"
	if npy.TypeOf[float64]().BigEndian {
		order = "BigEndian"
	}
	w := &vtuWriter{w: out}
	w.printf("%s<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" byte_order=%q header_type=\"UInt64\">\n<UnstructuredGrid>\n", xml.Header, order)
	w.section("FieldData", sections[OnElementNodes], "", nil)
	w.printf("<Piece NumberOfPoints=\"%d\" NumberOfCells=\"%d\">\n<Points>\n", len(m.Points), len(kinds))
	writeArray(w, "Points", 3, asCoordinates(m.Points))
	w.printf("</Points>\n<Cells>\n")
	writeArray(w, "connectivity", 1, nodes)
	writeArray(w, "offsets", 1, offsets[1:])
	writeArray(w, "types", 1, kinds)
	w.printf("</Cells>\n")
	w.section("PointData", sections[OnPoints], pointLabelsName, m.PointLabels)
	w.section("CellData", sections[OnCells], cellLabelsName, m.CellLabels)
	w.printf("</Piece>\n</UnstructuredGrid>\n</VTKFile>\n")
	return w.err
}

func (w *vtuWriter) section(element string, fields []Field, labelsName string, labels []int64) {
	if len(fields) == 0 && len(labels) == 0 {
		return
	}
	w.printf("<%s>\n", element)
	for _, f := range fields {
		if len(f.Values) > 0 {
			writeArray(w, f.Name, f.width(), f.Values)
		}
	}
	if len(labels) > 0 {
		writeArray(w, labelsName, 1, labels)
	}
	w.printf("</%s>\n", element)
}

func writeArray[T npy.Number](w *vtuWriter, name string, components int, values []T) {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(name))
	t := npy.TypeOf[T]()
	w.printf(`<DataArray type="%s%d" Name="%s" NumberOfTuples="%d"`,
		map[byte]string{'f': "Float", 'i': "Int", 'u': "UInt"}[t.Class], 8*t.Size, escaped.String(), len(values)/components)
	if components > 1 {
		w.printf(` NumberOfComponents="%d"`, components)
	}
	w.printf(" format=\"binary\">\n")
	data, encoder := npy.Memory(values), base64.NewEncoder(base64.StdEncoding, w)
	_, _ = encoder.Write(binary.NativeEndian.AppendUint64(nil, uint64(len(data))))
	_, _ = encoder.Write(data)
	_ = encoder.Close()
	w.printf("\n</DataArray>\n")
}
