package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// studyFolder moves to a fresh folder with 41 runs of y = 1 + a + 2b, of which row 3 failed.
func studyFolder(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	table := "a,b,y\n"
	for i := range 41 {
		a, b := float64(i%7), float64(i%5+1)
		if i == 2 {
			table += "1,1,NaN\n"
		} else {
			table += fmt.Sprintf("%g,%g,%g\n", a, b, 1+a+2*b)
		}
	}
	if err := os.WriteFile("runs.csv", []byte(table), 0o666); err != nil {
		t.Fatal(err)
	}
}

// runStudy returns what the command prints on standard output and standard error.
func runStudy(t *testing.T, flags string) (stdout, stderr string, err error) {
	t.Helper()
	for stream, text := range map[**os.File]*string{&os.Stdout: &stdout, &os.Stderr: &stderr} {
		file, err := os.Create(filepath.Join(t.TempDir(), "printed"))
		if err != nil {
			t.Fatal(err)
		}
		before := *stream
		*stream = file
		defer func() {
			_ = file.Close()
			content, _ := os.ReadFile(file.Name())
			*stream, *text = before, string(content)
		}()
	}
	return "", "", runLine("study --inputs runs.csv::drop=y --outputs runs.csv::columns=y " +
		"--test-inputs runs.csv::drop=y --test-outputs runs.csv::columns=y --out out " + flags)
}

func studyFits(t *testing.T) []string {
	t.Helper()
	content, err := os.ReadFile("out/fits.csv")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(string(content))
}

func TestStudyWritesFitsAndResumes(t *testing.T) {
	studyFolder(t)
	const flags = "--sizes 20,40 --hidden 8,4x4 --seeds 3"
	stdout, stderr, err := runStudy(t, flags)
	if err != nil {
		t.Fatal(err)
	}
	if strings.Count(stdout, "\n") != 5 || !strings.Contains(stdout, "median") || !strings.Contains(stderr, ": 1\n  row 3: ") {
		t.Errorf("printed %q and %q", stdout, stderr)
	}
	fits := studyFits(t)
	if len(fits) != 13 || fits[0] != "size,hidden,scaling,seed,error,iterations,status" || !strings.HasPrefix(fits[12], "40,4x4,linear,2,") {
		t.Fatalf("fits: %v", fits)
	}
	var planeError float64
	if _, err := fmt.Sscanf(fits[7], "40,8,linear,0,%g,", &planeError); err != nil || planeError > 0.01 {
		t.Errorf("a plane is fitted as %s: %v", fits[7], err)
	}

	// What a crash leaves: some cells in the checkpoint, and no results.
	cells, _ := filepath.Glob("out/checkpoint/*")
	figures, _ := filepath.Glob("out/*.png")
	if len(cells) != 4 || len(figures) != 4 {
		t.Fatalf("cells %v, figures %v", cells, figures)
	}
	for _, path := range append(figures, cells[0], "out/fits.csv") {
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
	}
	before, _ := os.Stat(cells[1])
	if _, _, err := runStudy(t, flags); err != nil {
		t.Fatal(err)
	}
	if after, _ := os.Stat(cells[1]); !os.SameFile(before, after) {
		t.Error("a finished cell was trained again")
	}
	if again := studyFits(t); fmt.Sprint(again) != fmt.Sprint(fits) {
		t.Errorf("resumed: %v, want %v", again, fits)
	}
}

func TestStudyFlagsReachTheTraining(t *testing.T) {
	studyFolder(t)
	seen := map[string]string{}
	for _, flags := range []string{"", "--recipe cable-paper", "--optimiser adam", "--optimiser sgd --memory 100MB"} {
		if _, _, err := runStudy(t, "--seeds 1 --iterations 3 "+flags); err != nil {
			t.Fatal(err)
		}
		fit := studyFits(t)[1]
		if other, ok := seen[fit]; ok || !strings.HasSuffix(fit, ",3,iteration-limit") {
			t.Errorf("%q gives %s; seen with %q: %v", flags, fit, other, ok)
		}
		seen[fit] = flags
	}
}

func TestStudyRefusesBadRequests(t *testing.T) {
	studyFolder(t)
	for flags, want := range map[string]string{
		"--scaling log":              `"a"`,
		"--scaling cubic":            "--scaling",
		"--sizes 41":                 "40 usable runs",
		"--hidden 10x":               "--hidden",
		"--seeds 0":                  "--seeds",
		"--memory 500":               "with a unit",
		"--memory 1MB --hidden 5000": "memory limit",
	} {
		if _, _, err := runStudy(t, flags); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s in it", flags, err, want)
		}
	}
}
