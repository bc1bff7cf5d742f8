package study_test

import (
	"fmt"
	"syscall"
	"testing"

	"github.com/ersatz-lab/ersatz/pkg/cable"
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/sample"
	"github.com/ersatz-lab/ersatz/pkg/study"
)

func cpuSeconds() float64 {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

func BenchmarkCell(b *testing.B) {
	cables := func(n int, seed uint64) dataset.Runs {
		return must(cable.Simulate(must(sample.LatinHypercube(cable.Bounds(), n, seed)), cable.Options{}))
	}
	test := cables(5000, 2)
	for _, c := range []struct {
		size, seeds int
		hidden      study.Hidden
	}{{100, 512, study.Hidden{5}}, {100, 64, study.Hidden{100}}, {1000, 200, study.Hidden{10}}, {1000, 64, study.Hidden{10, 10, 10}}, {5000, 64, study.Hidden{10}}, {5000, 8, study.Hidden{100}}} {
		b.Run(fmt.Sprint(c.size, "-", c.hidden), func(b *testing.B) {
			train, start := cables(c.size, 1), cpuSeconds()
			for b.Loop() {
				must(study.Study{Recipe: study.CablePaper, Networks: []study.Hidden{c.hidden}, Seeds: c.seeds}.Run(train, test))
			}
			b.ReportMetric(1000*(cpuSeconds()-start)/float64(b.N*c.seeds), "cpu-ms/fit")
		})
	}
}
