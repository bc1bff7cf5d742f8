package dataset

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"gonum.org/v1/gonum/floats"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "load,sag\n1.5,2000\n-3,0.25\n4,1e-3\n"
	utf16 := func(e unicode.Endianness) string {
		return must(unicode.UTF16(e, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t")))
	}
	for name, text := range map[string]string{
		"clean":            clean,
		"byte-order mark":  "\uFEFF" + clean,
		"UTF-16 LE":        utf16(unicode.LittleEndian),
		"UTF-16 BE":        utf16(unicode.BigEndian),
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"no last line end": strings.TrimSpace(clean),
		"decimal commas":   "load;sag\n1,5;2000\n-3;0,25\n4;1e-3\n",
		"thousands":        "load;sag\n1,5;2.000\n−3;0,25\n4;1E-03\n",
		"quoted":           "\"load\",\"sag\"\n\"1.5\",\"2,000\"\n\"-3\",\"0.25\"\n\"4\",\"1e-3\"\n",
		"quoted commas":    "load,sag\n\"1,5\",2000\n-3,\"0,25\"\n4,1e-3\n",
		"aligned Fortran":  "   load        sag\n 1.5D+00   2.0D+03\n-3.0D+00   2.5d-01\n 4.0D+00\t1.0-003\n",
		"spaces, commas":   "load sag\n1,5 2000\n-3 0,25\n4 0,001\n",
		"comma and space":  strings.ReplaceAll(clean, ",", ", "),
		"title":            "Results of 3 runs\n\n" + clean,
		"padded title":     "Results,\nRows,3\n,\n" + clean,
		"comments":         "# made by hand\nload,sag\n1.5,2000\n% note\n-3,0.25\n4,1e-3\n",
		"commented header": "# " + clean,
		"units":            strings.Replace(clean, "\n", "\nkN,mm\n", 1),
		"empty rows":       "load,sag\n\n1.5,2000\n,\n  \n-3,0.25\n4,1e-3\n,\n\n",
		"trailing commas":  strings.ReplaceAll(clean, "\n", ",\n"),
		"sep line":         "sep=|\n" + strings.ReplaceAll(clean, ",", "|"),
		"pandas index":     ",load,sag\n7,1.5,2000\n2,-3,0.25\n5,4,1e-3\n",
		"text index":       ",load,sag\na,1.5,2000\nb,-3,0.25\nc,4,1e-3\n",
		"index twice":      ",Unnamed: 0,load,sag\n0,0,1.5,2000\n1,1,-3,0.25\n2,2,4,1e-3\n",
		"R row names":      "\"load\" \"sag\"\n\"1\" 1.5 2000\n\"2\" -3 0.25\n\"3\" 4 1e-3\n",
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Read(save(t, "runs.csv", text))
			checkTable(t, got, err, table("load|sag", []float64{1.5, 2000}, []float64{-3, 0.25}, []float64{4, 1e-3}))
		})
	}
}

func TestReadings(t *testing.T) {
	type row = []float64
	for _, c := range []struct {
		text, options string
		want          *Table
	}{
		{"1.5,2\n3,4\n", "", table("", row{1.5, 2}, row{3, 4})},
		{"0,1\n0.5,2.0\n", "", table("", row{0.5, 2})},
		{",0,1\n0,5,6\n1,7,8\n", "", table("", row{5, 6}, row{7, 8})},
		{",0.5,1.0\n0,5,6\n1,7,8\n", "", table("0.5|1.0", row{5, 6}, row{7, 8})},
		{"0.0,1.0\n0.5,2.0\n", "", table("", row{0, 1}, row{0.5, 2})},
		{"0,1,2\n2,1,3\n", "::header=no", table("", row{0, 1, 2}, row{2, 1, 3})},
		{"10,20\n1.5,2\n", "::header=yes", table("10|20", row{1.5, 2})},
		{"max stress\n1,5\n2,25\n", "", table("max stress", row{1.5}, row{2.25})},
		{"a,b\n1,5\n2,25\n", "", table("a|b", row{1, 5}, row{2, 25})},
		{"1,5\n2,25\n", "::decimal=comma", table("", row{1.5}, row{2.25})},
		{"1,5\n2,25\n", "::delimiter=comma", table("", row{1, 5}, row{2, 25})},
		{"a;b\n1.234;2\n", "::decimal=comma", table("a|b", row{1234, 2})},
		{"max stress   x\n1.5 2\n", "", table("max stress|x", row{1.5, 2})},
		{"\"a\nb\",c\n1.5,2\n", "", table("a\nb|c", row{1.5, 2})},
		{"a,b\nNaN,nan\n#N/A,1.5\n,-inf\n", "", table("a|b", row{nan, nan}, row{nan, 1.5}, row{nan, math.Inf(-1)})},
		{"a\n1.5\n\"\"\n2\n", "", table("a", row{1.5}, row{nan}, row{2})},
		{"id,x\nfirst,1.5\n# a remark\n\"#2\",2\n", "::drop=id", table("x", row{1.5}, row{2})},
		{"a,b\n1.5,2\n#3,4\n", "", table("a|b", row{1.5, 2})},
		{"a,b\n,\n1.5,2\n", "::empty=keep", table("a|b", row{nan, nan}, row{1.5, 2})},
		{"2\n1.5 2\n3 4\n", "::skip=1", table("", row{1.5, 2}, row{3, 4})},
		{"run,a,b\ncase 1,1.5,2\n\"x,\ny\",3,4\n", "::drop=run", table("a|b", row{1.5, 2}, row{3, 4})},
		{"a,b,c,d\n1,2,3,4\n", "::columns=d,1-2", table("d|a|b", row{4, 1, 2})},
		{"1,2,3\n4,5,6\n", "::layout=columns", table("", row{1, 4}, row{2, 5}, row{3, 6})},
		{"0.5,2\n0.1,1\n0.6,2\n0.2,1\n", "::layout=long", table("", row{0.1, 0.2}, row{0.5, 0.6})},
	} {
		t.Run(c.text+c.options, func(t *testing.T) {
			got, err := Read(save(t, "a.csv", c.text) + c.options)
			checkTable(t, got, err, c.want)
		})
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ text, options, want string }{
		{"", "", "empty"},
		{"a,b\n", "", "no numbers"},
		{"a\x00,\x00", "", "binary"},
		{"a,b,c\n1,2,3\n4,5\n", "", "line 3 has 2 fields; expected 3"},
		{"a,b,c\n1,2\n3,4,5\n", "", "line 2 has 2 fields; expected 3"},
		{"1.5,2\n3,4,5\n6,7,8\n", "", "line 1 has 2 fields; expected 3"},
		{"a,b\n1,5,2,5\n3,5,4,5\n", "", "line 2 has 4 fields; expected 2"},
		{"a,b\n1.5,2\n3,oops\n", "", `line 3, column "b": found "oops"`},
		{"a,b\nabout 1.5,2\n3.5,4\n5,6\n", "", `line 2, column "a"`},
		{"a,b\nfailed,failed\n3.5,4\n", "", `line 2, column "a"`},
		{"a\n~1.5\n3.5\n", "", `line 2, column "a"`},
		{"a\nabout 1.5\n3.5\n4.5\n", "", "line 2 has 2 fields"},
		{"a;b\n1,5;2\n2.5;3\n", "", `line 3, column "a": found "2.5"`},
		{"a;b\n1.234;2\n", "", "::decimal=point or ::decimal=comma"},
		{"a,b\n\"1,234\",2\n", "", "::decimal=point or ::decimal=comma"},
		{"1,5\n2,25\n", "", "::delimiter=comma or ::decimal=comma"},
		{"Title\n\n1,5\n2,25\n", "", "::delimiter=comma or ::decimal=comma"},
		{"0\n0.1\n0.2\n", "", "::header=yes or ::header=no"},
		{"0,1,2\n2,1,3\n", "", "::header=yes or ::header=no"},
		{"0,1\n0.5,2\n", "", "::header=yes or ::header=no"},
		{"id,x\nfirst,1.5\n#2 again,2\nthird,3\n", "::drop=id", "line 3 (#2 again,2) could be a comment or a run"},
		{"id,x\n% off,1.5\nsecond,2\nthird,3\n", "::drop=id", "line 2 (% off,1.5) could be a comment or a run"},
		{"x,note\n1.5,\"one\"\n2,\"tw", "::drop=note", "line 3 ends inside a quoted field"},
		{"a,b\n1,2\n", "::columns=c", `no column "c"; the columns are ["a" "b"]`},
		{"a,b\n1,2\n", "::columns=2-3", "positions from 1 to 2"},
		{"a,b\n1,2\n", "::colour=red", "option colour"},
		{"a,b\n1,2\n", "::components=3", "do not divide"},
		{"0.5,1\n0.6,1\n0.7,2\n", "::layout=long", "run 2 has 1 values; expected 2"},
	} {
		path := save(t, "a.csv", c.text)
		_, err := Read(path + c.options)
		checkError(t, err, c.want)
		checkError(t, err, path)
	}
}

func TestLargeFileKeepsOrderAndLineNumbers(t *testing.T) {
	want := randomTable(1, 8000, 4)
	var text strings.Builder
	for i := range want.Rows {
		fmt.Fprintf(&text, "%v,%v,%v,%v\n", want.At(i, 0), want.At(i, 1), want.At(i, 2), want.At(i, 3))
		if i%1000 == 0 {
			text.WriteString("\n")
		}
	}
	got, err := Read(save(t, "a.csv", text.String()))
	checkTable(t, got, err, want)
	_, err = Read(save(t, "a.csv", text.String()+"1,2\n"))
	checkError(t, err, "line 8009 has 2 fields")
}

func TestRoundTrip(t *testing.T) {
	names := []string{"a", "=cmd()", "-x", "'q", "two words", `say "hi"`, "a,b", "1.5", "0", "#c", "NaN", "", "σ", "m", "a;b", "x\ny", "Unnamed: 0", "NA"}
	special := []float64{0, 1, 2, math.Copysign(0, -1), nan, math.Inf(1), 1e15, 1234, 1.234, 5e-324, math.MaxFloat64}
	dir := t.TempDir()
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		want := randomTable(seed, 1+random.IntN(4), 1+random.IntN(4))
		for i := range want.Data {
			if seed%3 > 0 {
				want.Data[i] = special[random.IntN([]int{1: len(special), 2: 3}[seed%3])]
			}
		}
		extension := []string{".csv", ".tsv", ".txt", ".npy", ".npz"}[random.IntN(5)]
		if extension[1] != 'n' && random.IntN(2) == 0 {
			for _, k := range random.Perm(len(names))[:want.Cols] {
				want.Names = append(want.Names, names[k])
			}
		} else if extension[1] == 'n' && want.Cols%2 == 0 {
			want.Components = 2
		}
		path := filepath.Join(dir, "t"+extension)
		if err := Write(path, want); err != nil {
			t.Fatal(err)
		}
		t.Run(fmt.Sprint(seed, extension), func(t *testing.T) {
			got, err := Read(path)
			checkTable(t, got, err, want)
		})
	}
}

func TestNamesStayTextInASpreadsheet(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.csv")
	if err := Write(path, table("=1+1|@x|plain", []float64{1, -2, 3})); err != nil {
		t.Fatal(err)
	}
	if got := string(must(os.ReadFile(path))); got != "'=1+1,'@x,plain\n1,-2,3\n" {
		t.Errorf("got %q", got)
	}
}

func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	path := save(t, "a.csv", "old")
	checkError(t, Write(path, &Table{Rows: 2, Cols: 2}), "expected 2 rows of 2")
	checkError(t, Write(path+".doc", New(1, 1)), "unknown table format")
	if got := string(must(os.ReadFile(path))); got != "old" {
		t.Errorf("the file holds %q", got)
	}
}

// The quick parser of rows must agree with the general one on whatever it accepts.
func TestPlainRowsAreReadLikeAnyRow(t *testing.T) {
	random, accepted := rand.New(rand.NewPCG(1, 2)), 0
	pieces := []string{"1", "-2.5", "3,5", "", "", `"4"`, `"1,5"`, `""`, `"7`, " ", " 6 ", "x", "\r", "#"}
	for range 20_000 {
		delimiter := ",;\t \n"[random.IntN(5)]
		b := body{1 + random.IntN(3), notation{".,"[random.IntN(2)], true}, random.IntN(2) == 0}
		fields := make([]string, 1+random.IntN(4))
		for j := range fields {
			fields[j] = pieces[random.IntN(len(pieces))]
		}
		quick := scanner{text: strings.Join(fields, string(delimiter)) + "\n", delimiter: delimiter}
		general, row := part{scanner: quick, flaws: map[int]flaw{}}, make([]float64, b.width)
		if text := quick.text; b.parsePlainRow(&quick, row) {
			accepted++
			if err := b.parseAnyRow(&general); err != nil || len(general.flaws) > 0 || !floats.Same(row, general.data) || quick.text != general.text {
				t.Fatalf("%q gives %v quickly, and else %v with the error %v", text, row, general.data, err)
			}
		}
	}
	if accepted < 1000 {
		t.Errorf("only %d rows were accepted", accepted)
	}
}

func TestALongFileMayHaveLineEndsInQuotes(t *testing.T) {
	const rows = 3000
	note := `"` + strings.Repeat("5,6,7\n", 20) + `"`
	s, err := Reader{}.parseText("a,note,b\n" + strings.Repeat("1,"+note+",2\n", rows))
	if err != nil {
		t.Fatal(err)
	}
	if s.Rows != rows || floats.Sum(s.Column(0)) != rows || floats.Sum(s.Column(2)) != 2*rows {
		t.Errorf("got %d rows with the sums %v and %v", s.Rows, floats.Sum(s.Column(0)), floats.Sum(s.Column(2)))
	}
}

func FuzzText(f *testing.F) {
	for _, text := range []string{"Title\n\n,a,b\n0,1.5,2\n1,\"3,000\",\n", "sep=;\n0;1\n1,5;2\n", "# a b\n1d2 2\n", "a\n1,5\n"} {
		f.Add(text, uint8(0))
	}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		r := Reader{Header: Header(choice % 3), KeepEmpty: choice&4 != 0, Layout: Layout(choice >> 6)}
		s, err := r.parseText(text)
		if err == nil {
			err = s.finish(r)
		}
		if err != nil {
			checkError(t, err, "")
		} else if err := s.Validate(); err != nil || len(s.Data) > len(text)+1 {
			t.Errorf("%d bytes gave %d values: %v", len(text), len(s.Data), err)
		}
	})
}

func BenchmarkReadCSV(b *testing.B) {
	path := filepath.Join(b.TempDir(), "a.csv")
	if err := Write(path, randomTable(1, 5000, 10)); err != nil {
		b.Fatal(err)
	}
	b.SetBytes(must(os.Stat(path)).Size())
	for b.Loop() {
		must(Read(path))
	}
}
