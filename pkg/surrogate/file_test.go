package surrogate_test

import (
	"archive/zip"
	"bytes"
	"io"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/npy"
	"github.com/ersatz-lab/ersatz/pkg/surrogate"
)

func TestALoadedModelPredictsTheSame(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.npz")
	for _, runs := range []dataset.Runs{simulate(12, 1, pair), simulate(12, 1, bump)} {
		for _, options := range []surrogate.Options{{}, learners(surrogate.Network), {Recipe: surrogate.PMSEPaper}} {
			model := must(surrogate.Fit(runs, options))
			if err := model.Save(path); err != nil {
				t.Fatal(err)
			}
			loaded, inputs := must(surrogate.Load(path)), simulate(5, 2, pair).Inputs
			if got, want := must(loaded.Predict(inputs)), must(model.Predict(inputs)); !slices.Equal(got.Outputs.Data, want.Outputs.Data) || loaded.String() != model.String() {
				t.Errorf("%v: got %v, want %v", model, got.Outputs.Data, want.Outputs.Data)
			}
		}
	}
}

// The files of each released format version stay in testdata with their answers, and never change.
func TestVersion1FilesOpen(t *testing.T) {
	for _, name := range []string{"field", "columns", "paper"} {
		model, want := must(surrogate.Load("testdata/v1-"+name+".npz")), must(dataset.Read("testdata/v1-"+name+".csv"))
		inputs := must(dataset.FromRows([][]float64{{4, 0.25}}))
		got := must(model.Predict(inputs)).Outputs.Data
		if name != "paper" {
			got = append(got, must(model.PredictWithin(inputs, 0.8)).Upper.Data...)
		}
		if !floats.EqualApprox(got, want.Data, 1e-7) {
			t.Errorf("%s: got %v, want %v", name, got, want.Data)
		}
	}
}

// edited returns a sound archive with another description.
func edited(file []byte, edit func(description string) string) []byte {
	var out bytes.Buffer
	writer, reader := zip.NewWriter(&out), must(zip.NewReader(bytes.NewReader(file), int64(len(file))))
	text := must(must(npy.OpenArchive(bytes.NewReader(file), int64(len(file)))).Bytes("ersatz"))
	var head bytes.Buffer
	archive := npy.NewArchiveWriter(&head)
	must(0, archive.Bytes("ersatz", []byte(edit(string(text)))))
	must(0, archive.Close())
	reader.File[0] = must(zip.NewReader(bytes.NewReader(head.Bytes()), int64(head.Len()))).File[0]
	for _, entry := range reader.File {
		must(io.Copy(must(writer.Create(entry.Name)), must(entry.Open())))
	}
	must(0, writer.Close())
	return out.Bytes()
}

func TestDamagedAndNewerFilesAreRefused(t *testing.T) {
	model := must(surrogate.Load("testdata/v1-field.npz"))
	file, inputs := must(model.MarshalBinary()), simulate(3, 1, pair).Inputs
	want := must(model.Predict(inputs)).Outputs.Data
	newer := edited(file, func(s string) string { return strings.Replace(s, `"Version":1`, `"Version":2`, 1) })
	if err := new(surrogate.Model).UnmarshalBinary(newer); err == nil || !strings.Contains(err.Error(), "newer ersatz") {
		t.Errorf("a newer file gave %v", err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		flipped, got := slices.Clone(file), new(surrogate.Model)
		flipped[random.IntN(len(file))] ^= 1 << random.IntN(8)
		if got.UnmarshalBinary(flipped) == nil && !slices.Equal(must(got.Predict(inputs)).Outputs.Data, want) {
			t.Fatal("a flipped bit changed the predictions")
		}
		if got.UnmarshalBinary(file[:random.IntN(len(file))]) == nil {
			t.Fatal("a truncated file was accepted")
		}
	}
}

func TestAnEditedDescriptionNeverPanics(t *testing.T) {
	file := must(must(surrogate.Load("testdata/v1-field.npz")).MarshalBinary())
	var keys [][]int
	edited(file, func(s string) string {
		keys = regexp.MustCompile(`"\w+":`).FindAllStringIndex(s, -1)
		return s
	})
	refused := 0
	for _, key := range keys {
		model := new(surrogate.Model)
		if model.UnmarshalBinary(edited(file, func(s string) string { return s[:key[0]] + `"x":` + s[key[1]:] })) != nil {
			refused++
			continue
		}
		_, _ = model.PredictWithin(simulate(2, 1, pair).Inputs, 0.8)
		_ = model.String()
	}
	if refused < 20 {
		t.Errorf("only %d of %d descriptions without one field were refused", refused, len(keys))
	}
}
