package plaintext

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func ExampleFloat() {
	fmt.Println(Float("1.5D+03"))
	// Output: 1500 true
}

func TestFloatRoundsLikeStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		v := random.NormFloat64() * math.Pow(10, float64(random.IntN(70)-35))
		halfway := (1<<53|random.Uint64N(1<<53)|1)<<random.IntN(10) + random.Uint64N(3) - 1
		for _, s := range []string{
			strconv.FormatFloat(v, 'e', random.IntN(22)-1, 64),
			strconv.FormatFloat(v, 'f', random.IntN(25), 64),
			fmt.Sprintf("%de%d", random.Uint64()>>random.IntN(64), random.IntN(60)-30),
			fmt.Sprint(halfway), fmt.Sprintf("%d.5", 1<<52+random.Uint64N(1<<52)),
		} {
			want, _ := strconv.ParseFloat(s, 64)
			if got, ok := Float(s); !ok || math.Float64bits(got) != math.Float64bits(want) {
				t.Fatalf("Float(%q) = %v, %v; want %v", s, got, ok, want)
			}
		}
	}
}

func TestFloatSpellings(t *testing.T) {
	for s, want := range map[string]float64{"1d2": 100, "-.5": -0.5, "+3.": 3, "1.5-103": 1.5e-103, "-Infinity": math.Inf(-1), "+inf": math.Inf(1), "1e999": math.Inf(1)} {
		if got, ok := Float(s); !ok || got != want {
			t.Errorf("Float(%q) = %v, %v; want %v", s, got, ok, want)
		}
	}
	for _, s := range []string{"", ".", "-", "e5", "1e", "1e+", "0x10", "1_000", "1-103", "1.5-10", "1f5", "1 2"} {
		if got, ok := Float(s); ok {
			t.Errorf("Float(%q) = %v; want no number", s, got)
		}
	}
}

func FuzzFloat(f *testing.F) {
	f.Add("-0.00012345678901234567890e-7")
	f.Fuzz(func(t *testing.T, s string) {
		got, ok := Float(s)
		if want, err := strconv.ParseFloat(s, 64); err == nil && !strings.ContainsAny(s, "xX_nN") && (!ok || got != want) {
			t.Errorf("Float(%q) = %v, %v; want %v", s, got, ok, want)
		}
	})
}

func TestWriteRowsKeepsTheirOrder(t *testing.T) {
	const rows, columns = 1000, 5000
	var got, want bytes.Buffer
	format := func(text *bytes.Buffer, from, to int) {
		for row := from; row < to; row++ {
			fmt.Fprintln(text, row)
		}
	}
	format(&want, 0, rows)
	if err := WriteRows(&got, rows, columns, format); err != nil || got.String() != want.String() {
		t.Errorf("got %.40q with the error %v", &got, err)
	}
}
