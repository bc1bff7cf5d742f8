// Command timer times one job of the benchmarks, by the same rule as the peers' clock in clock.py.
//
//	timer                               lists the backends
//	timer ANSWER.npy JOB ARGUMENTS...   writes the job's answer, and prints its calls as JSON
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/ersatz-lab/ersatz/bench/job"
	"github.com/ersatz-lab/ersatz/pkg/backend"
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/notebook"
)

// A first call shorter than repeatBelow seconds is followed by repeatFor seconds of warm ones.
const repeatBelow, repeatFor, maxCalls = 4, 3, 2000

func main() {
	if len(os.Args) < 3 {
		fmt.Println(strings.Join(backend.Available(), " "))
		return
	}
	work := job.ByName[os.Args[2]](os.Args[3:]...)
	var calls [][2]float64 // Wall and CPU seconds.
	call := func() func() []float64 {
		cpu, _ := usage()
		start := time.Now()
		answer := work()
		wall := time.Since(start).Seconds()
		cpuAfter, _ := usage()
		calls = append(calls, [2]float64{wall, cpuAfter - cpu})
		return answer
	}
	answer := call()
	_, peak := usage()
	values := answer()
	notebook.Check(dataset.Write(os.Args[1], &dataset.Table{Rows: len(values), Cols: 1, Data: values}))
	runtime.GC()
	for start := time.Now(); calls[0][0] < repeatBelow && time.Since(start).Seconds() < repeatFor && len(calls) < maxCalls; {
		call()
	}
	notebook.Check(json.NewEncoder(os.Stdout).Encode(map[string]any{"calls": calls, "peak": peak}))
}

// usage returns the CPU seconds so far, and the peak memory in the system's unit.
func usage() (cpu float64, peak int64) {
	var u syscall.Rusage
	notebook.Check(syscall.Getrusage(syscall.RUSAGE_SELF, &u))
	return time.Duration(u.Utime.Nano() + u.Stime.Nano()).Seconds(), u.Maxrss
}
