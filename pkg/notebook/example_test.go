package notebook_test

import (
	"strconv"

	"github.com/ersatz-lab/ersatz/pkg/notebook"
)

func Example() {
	load := notebook.Setting("load", 100.0)
	deflection := notebook.Keep(func() (float64, error) { return load / 18.75, nil })
	notebook.Say("The tip moves by %.2f mm.", deflection)
	notebook.Show(notebook.NewTable("Load", "Deflection").Add(load, deflection))
	// Output:
	// The tip moves by 5.33 mm.
	// Load  Deflection
	// 100   5.333
}

func ExampleVerifyNear() {
	answer := notebook.Must(strconv.ParseFloat("3.1", 64))
	notebook.VerifyNear("π to one place", answer, 3.1416, 0.05)
	notebook.VerifyNear("π to two places", answer, 3.1416, 0.005)
	// Output:
	// ✓ Correct: π to one place
	// ✗ Not yet: π to two places (you have 3.1)
}

func ExampleExplore() {
	notebook.Explore([]notebook.Slider{{Name: "x", Min: 0, Max: 5, Start: 3}}, func(at []float64) any { return at[0] * at[0] })
	// Output: 9
}
