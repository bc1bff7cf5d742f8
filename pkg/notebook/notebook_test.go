package notebook

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
)

func TestLargeDataShowsItsCorners(t *testing.T) {
	inputs, outputs := dataset.New(1000, 1), dataset.New(1000, 50)
	inputs.Names, outputs.Data[len(outputs.Data)-1] = []string{"<b>u"}, 12345.678
	out := Must(render(dataset.Runs{Inputs: inputs, Outputs: outputs, SetAside: []dataset.Failure{{Row: 3, Reason: "NaN"}}}))
	for _, want := range []string{"&lt;b&gt;u", ">y49<", ">999<", ">12346<", "1000 runs, 1 input, 50 outputs; 1 set aside"} {
		if !strings.Contains(out.html, want) {
			t.Errorf("no %q in %s", want, out.html)
		}
	}
	if rows := strings.Count(out.html, "<tr>"); rows != maxDataRows+2 {
		t.Errorf("%d rows", rows)
	}
}

func TestEmptyAndMissingValues(t *testing.T) {
	for _, value := range []any{dataset.Runs{}, dataset.New(0, 0), NewTable(), NewTable("a").Add().Add(1, 2), nil} {
		if _, err := render(value); err != nil {
			t.Errorf("%#v: %v", value, err)
		}
	}
	for _, value := range []any{(*dataset.Table)(nil), errors.New("failed")} {
		if _, err := render(value); err == nil {
			t.Errorf("%#v was shown", value)
		}
	}
}

func TestValuesInProseStayText(t *testing.T) {
	got := markdownf("**%s** $x=%.1f$ %d", []any{"<a>_$", float32(-1.5), uint8(3)})
	if want := "**&#60;a&#62;&#95;<span>&#36;</span>** $x=-1.5$ 3"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestProgressGivesTheTimeLeftAndGoes(t *testing.T) {
	b, start := bar{label: "fit"}, time.Now()
	for _, step := range []struct {
		done    int
		after   time.Duration
		changed bool
		want    string
	}{
		{50, 0, false, ""}, // Resumed.
		{51, time.Millisecond, false, ""},
		{60, 10 * time.Second, true, "60 of 100, 40s left"},
		{100, 11 * time.Second, true, ""},
		{100, 12 * time.Second, false, ""},
	} {
		page, changed := b.advance(step.done, 100, start.Add(step.after))
		if changed != step.changed || !strings.Contains(page, step.want) || (page == "") != (step.want == "") {
			t.Errorf("%+v: got %q, %t", step, page, changed)
		}
	}
}

func TestSettings(t *testing.T) {
	t.Setenv("ERSATZ_SET_sizes", "100, 1000")
	t.Setenv("ERSATZ_SET_mesh", filepath.Join(t.TempDir(), "plate.inp"))
	if sizes, seed := Setting("sizes", []int{1}), Setting("seed", 7); !slices.Equal(sizes, []int{100, 1000}) || seed != 7 {
		t.Errorf("got %v and %v", sizes, seed)
	}
	PathSetting("mesh", "")
	if settings, _ := facts(); settings["sizes"] != "[100 1000]" || settings["mesh"] != "…/plate.inp" {
		t.Errorf("recorded %v", settings)
	}
	if parse("1.5", new(int)) == nil || parse("1,,2", new([]float64)) == nil {
		t.Error("a value of the wrong type was accepted")
	}
}
