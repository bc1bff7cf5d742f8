package mesh

import (
	"slices"
	"strings"
	"testing"
)

func TestNamesSortByTheirNumbers(t *testing.T) {
	for _, order := range []string{
		"run2.vtu run10.vtu run11.vtu", "run-2.vtu run-10.vtu", "a1_b9.vtu a1_b10.vtu a2_b1.vtu",
		"load_0.1.vtu load_0.15.vtu load_0.2.vtu load_1.vtu", "u=-2.vtu u=-0.5.vtu u=1e-3.vtu u=0.01.vtu",
		"case1.1.vtu case1.2.vtu case1.10.vtu",
	} {
		want, got := strings.Fields(order), strings.Fields(order)
		slices.Reverse(got)
		if sortNaturally(got); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
