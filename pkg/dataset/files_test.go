package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/ersatz-lab/ersatz/pkg/internal/npy"
	"github.com/ersatz-lab/ersatz/pkg/internal/shareddata"
)

func TestWorkbook(t *testing.T) {
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "a.xlsx")
	percent := must(book.NewStyle(&excelize.Style{NumFmt: 9}))
	must(book.NewSheet("Notes"))
	if err := errors.Join(
		book.SetCellValue("Notes", "A1", "no numbers here"),
		book.SetCellValue("Sheet1", "B1", "Trial runs"),
		book.SetSheetRow("Sheet1", "B3", &[]any{"load", "sag"}),
		book.SetSheetRow("Sheet1", "B4", &[]any{0.123456789, 2}),
		book.SetSheetRow("Sheet1", "B6", &[]any{"3.5"}),
		book.SetCellStyle("Sheet1", "B4", "B4", percent),
		book.SaveAs(path)); err != nil {
		t.Fatal(err)
	}
	want := table("load|sag", []float64{0.123456789, 2}, []float64{3.5, nan})
	got, err := Read(path)
	checkTable(t, got, err, want)

	if err := errors.Join(book.SetCellValue("Notes", "A2", 5), book.SaveAs(path)); err != nil {
		t.Fatal(err)
	}
	_, err = Read(path)
	checkError(t, err, "::sheet=NAME")
	got, err = Reader{Sheet: "Sheet1"}.Read(path)
	checkTable(t, got, err, want)
	_, err = Read(save(t, "b.xlsx", "a,b\n"))
	checkError(t, err, "not a readable workbook")
}

func saveArchive(t *testing.T, a, b npy.Array) string {
	var data bytes.Buffer
	w := npy.NewArchiveWriter(&data)
	if err := errors.Join(w.Array("a", a), w.Array("b", b), w.Close()); err != nil {
		t.Fatal(err)
	}
	return save(t, "a.npz", data.String())
}

func TestArchive(t *testing.T) {
	vector := npy.Array{Shape: []int{2}, Data: []float64{1, 2}}
	got, err := Read(saveArchive(t, vector, npy.Array{Shape: []int{2}, Data: []float64{3, 4}}))
	checkTable(t, got, err, table("a|b", []float64{1, 3}, []float64{2, 4}))

	path := saveArchive(t, vector, npy.Array{Shape: []int{1, 2, 3}, Data: []float64{1, 2, 3, 4, 5, 6}})
	_, err = Read(path)
	checkError(t, err, "::array=NAME")
	got, err = Read(path + "::array=b")
	checkTable(t, got, err, &Table{Rows: 1, Cols: 6, Components: 3, Data: []float64{1, 2, 3, 4, 5, 6}})
	got, err = Read(path + "::array=b::layout=components-first")
	checkTable(t, got, err, &Table{Rows: 1, Cols: 6, Components: 2, Data: []float64{1, 4, 2, 5, 3, 6}})
}

func TestWindowsOfEverySource(t *testing.T) {
	const rows, points, components = 40, 500, 2
	want := randomTable(2, rows, points*components)
	want.Components = components
	var c, fortran bytes.Buffer
	reordered := make([]float64, len(want.Data))
	for n, v := range want.Data {
		i, p, k := n/want.Cols, n%want.Cols/components, n%components
		reordered[i+rows*(p+points*k)] = v
	}
	if err := errors.Join(npy.Write(&c, want.array()), npy.Write(&fortran, npy.Array{Shape: want.array().Shape, Data: reordered})); err != nil {
		t.Fatal(err)
	}
	sources := []Source{want}
	for _, content := range []string{c.String(), strings.Replace(fortran.String(), "False", "True ", 1)} {
		f := must(Open(save(t, "a.npy", content)))
		t.Cleanup(func() { _ = f.Close() })
		sources = append(sources, f)
	}
	random := rand.New(rand.NewPCG(3, 4))
	for _, source := range sources {
		got, err := Load(source)
		checkTable(t, got, err, want)
		for range 30 {
			w := Window{Row: random.IntN(rows), Col: random.IntN(want.Cols)}
			w.Rows, w.Cols = 1+random.IntN(rows-w.Row), 1+random.IntN(want.Cols-w.Col)
			dst := make([]float64, w.Rows*w.Cols)
			if err := source.ReadWindow(dst, w); err != nil {
				t.Fatal(err)
			}
			for n, v := range dst {
				if v != want.At(w.Row+n/w.Cols, w.Col+n%w.Cols) {
					t.Fatalf("%T: value %d of %+v is wrong", source, n, w)
				}
			}
		}
		checkError(t, source.ReadWindow(make([]float64, 2), Window{Row: rows - 1, Rows: 2, Cols: 1}), "does not fit")
	}
	_, err := Open(save(t, "a.npy", c.String()[:1000]))
	checkError(t, err, "promises shape")
}

func TestReadRuns(t *testing.T) {
	type row = []float64
	one := save(t, "a.csv", "x,y\n1,10\n2,nan\n3,30\n")
	inputs := save(t, "x.csv", "x\n1\n2\n3\n")
	for name, c := range map[string]struct {
		inputs, outputs string
		want            *Table
	}{
		"columns of one file":    {one + "::drop=y", one + "::columns=y", table("y", row{10}, row{30})},
		"a failed run of blanks": {inputs, save(t, "y.csv", "a,b\n1,2\n,\n3,4\n"), table("a|b", row{1, 2}, row{3, 4})},
		"pandas' header":         {inputs, save(t, "y.csv", "0\n0.5\nnan\n1.5\n"), table("", row{0.5}, row{1.5})},
		"a first value of 0":     {inputs, save(t, "y.csv", "0\nnan\n1.5\n"), table("", row{0}, row{1.5})},
		"long, by id": {save(t, "x.csv", "x,id\n3,3\n1,1\n2,2\n"), save(t, "y.csv", "0.1,1\n0.2,1\nnan,2\n0.4,2\n0.5,3\n0.6,3\n"),
			table("", row{0.1, 0.2}, row{0.5, 0.6})},
	} {
		t.Run(name, func(t *testing.T) {
			runs, err := ReadRuns(c.inputs, c.outputs)
			checkTable(t, runs.Outputs, err, c.want)
			checkTable(t, runs.Inputs, nil, table("x", row{1}, row{3}))
			if len(runs.SetAside) != 1 || runs.SetAside[0].Row != 1 {
				t.Errorf("set aside %v; want row 1", runs.SetAside)
			}
		})
	}
	_, err := ReadRuns(inputs, save(t, "y.csv", "y\n1\n2\n"))
	checkError(t, err, "x.csv has 3 rows and")
}

func TestOpenPairKeepsAnEmptyPrediction(t *testing.T) {
	truth := save(t, "truth.csv", "a,b\n1,2\n3,4\n")
	_, prediction, err := OpenPair(truth, save(t, "p.csv", "a,b\n1,2\n,\n"))
	if err != nil {
		t.Fatal(err)
	}
	got, err := Load(prediction)
	checkTable(t, got, err, table("a|b", []float64{1, 2}, []float64{nan, nan}))
	_, _, err = OpenPair(truth, "absent.npy")
	checkError(t, err, "absent.npy: no such file")
}

func TestEmptyRowsInBothFilesOfAPair(t *testing.T) {
	type row = []float64
	x := save(t, "x.csv", "a,b\n1,1\n,\n3,3\n4,4\n")
	for name, c := range map[string]struct {
		outputs  string
		want     *Table
		setAside int
	}{
		"spacers":       {"y,z\n10,1\n,\n30,3\n40,4\n", table("a|b", row{1, 1}, row{3, 3}, row{4, 4}), 0},
		"as many fail":  {"y,z\n10,1\n20,2\n,\n40,4\n", table("a|b", row{1, 1}, row{4, 4}), 2},
		"the last fail": {"y,z\n10,1\n20,2\n,\n,\n", table("a|b", row{1, 1}), 3},
	} {
		runs, err := ReadRuns(x, save(t, "y.csv", c.outputs))
		checkTable(t, runs.Inputs, err, c.want)
		if len(runs.SetAside) != c.setAside || !slices.Equal(runs.Outputs.Column(1), c.want.Column(0)) {
			t.Errorf("%s: got outputs %v and set aside %v", name, runs.Outputs.Data, runs.SetAside)
		}
	}
}

func TestQueriesKeepTheirRows(t *testing.T) {
	type row = []float64
	path := save(t, "x.csv", "a,b\n1,1\n,\n3,3\n,\n,\n")
	got, err := ReadQueries(path)
	checkTable(t, got, err, table("a|b", row{1, 1}, row{nan, nan}, row{3, 3}))
	got, err = ReadQueries(path + "::empty=skip")
	checkTable(t, got, err, table("a|b", row{1, 1}, row{3, 3}))
}

func TestQueriesFromAPipeKeepTheirRows(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = r.Close() }()
	must(w.WriteString("a,b\n,\n1,1\n,\n,\n4,4\n"))
	_ = w.Close()
	got, err := ReadQueries(fmt.Sprintf("/dev/fd/%d", r.Fd()))
	gap := []float64{nan, nan}
	checkTable(t, got, err, table("a|b", gap, []float64{1, 1}, gap, gap, []float64{4, 4}))
}

func TestOtherPeoplesFiles(t *testing.T) {
	for name, want := range map[string][3]int{
		"beam3d/displacement.npy": {100, 1170, 3}, "beam3d/pe-values.npy": {100, 1}, "cylinder-flow-2d/time.npy": {59, 1},
		"thermal-block-2d/params.npy": {8, 2}, "truss-table/parameters.csv": {994, 6}, "pmse-paper/input_2d.csv": {200, 4},
		"reaction-diffusion-grid/parameters.csv": {50, 2}, "reaction-diffusion-grid/outputs.csv": {50, 2500},
	} {
		got, err := Read(shareddata.Path(t, name))
		if err != nil || [3]int{got.Rows, got.Cols, got.Components} != want {
			t.Errorf("%s: got an error (%v) or another shape than %v", name, err, want)
		}
	}
	summary, err := Describe(shareddata.Path(t, "cable-reference/sklearn_errors.csv"))
	if err != nil || summary.Rows != 12 || summary.Columns != 7 || !slices.Equal(summary.TextColumns, []int{2, 3}) {
		t.Errorf("got %+v, %v", summary, err)
	}
}
