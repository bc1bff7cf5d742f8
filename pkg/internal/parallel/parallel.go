// Package parallel spreads numbered tasks over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
)

// Each does task(0) to task(n-1) on all cores. After a failure it starts no more, and returns the
// error of the lowest number, as a loop would.
func Each(n int, task func(i int) error) error {
	return Workers(n, func() func(int) error { return task })
}

// Blocks is Each for the numbers 0 to n-1, taken size at a time.
func Blocks(n, size int, task func(from, to int) error) error {
	return Each(arith.CeilDiv(n, size), func(b int) error { return task(b*size, min((b+1)*size, n)) })
}

// Workers is Each for tasks that need buffers: each core calls newWorker once.
func Workers(n int, newWorker func() func(i int) error) error {
	if n == 1 {
		return newWorker()(0)
	}
	var (
		next     atomic.Int64
		lock     sync.Mutex
		failed   = n
		firstErr error
	)
	work := func() {
		task := newWorker()
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			if err := task(i); err != nil {
				next.Store(int64(n))
				lock.Lock()
				if i < failed {
					failed, firstErr = i, err
				}
				lock.Unlock()
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	return firstErr
}

// Progress counts finished steps from many goroutines.
type Progress struct {
	// Report may be nil. It is called by one goroutine at a time.
	Report func(done, total int)
	Total  int

	lock sync.Mutex
	done int
}

// Step reports one more.
func (p *Progress) Step() {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.done++; p.Report != nil {
		p.Report(p.done, p.Total)
	}
}
