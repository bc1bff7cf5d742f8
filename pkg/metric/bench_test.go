package metric

import (
	"fmt"
	"testing"
)

func BenchmarkMeasure(b *testing.B) {
	for _, shape := range [][2]int{{200, 10_000}, {200, 1_000_000}, {100_000, 2}} {
		b.Run(fmt.Sprintf("%dx%d", shape[0], shape[1]), func(b *testing.B) {
			truth, pred := noisy(shape[0], shape[1], 0, 1)
			b.SetBytes(int64(16 * len(truth.Data)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Measure(truth, pred); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
