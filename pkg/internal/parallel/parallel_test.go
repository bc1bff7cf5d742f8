package parallel

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
)

func TestBlocksCoverEveryNumberOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	for _, n := range []int{0, 1, 7, 8, 100} {
		visits := make([]int, n)
		err := Blocks(n, 7, func(from, to int) error {
			for i := from; i < to; i++ {
				visits[i]++
			}
			return nil
		})
		if err != nil || !slices.Equal(visits, slices.Repeat([]int{1}, n)) {
			t.Errorf("%d numbers were visited %v times, with the error %v", n, visits, err)
		}
	}
}

func TestEachReturnsTheFirstErrorEvenIfItComesLast(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	later := make(chan struct{})
	err := Each(50, func(i int) error {
		switch i {
		case 0:
			<-later
		case 1:
			defer close(later)
		default:
			t.Errorf("task %d began after a failure", i)
		}
		return fmt.Errorf("task %d", i)
	})
	if fmt.Sprint(err) != "task 0" {
		t.Errorf("got the error %v", err)
	}
}
