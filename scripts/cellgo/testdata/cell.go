// A cell with one kept result for each way of depending on something. Each says when it is computed.
package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"example.org/physics"
	"github.com/ersatz-lab/ersatz/pkg/notebook"
)

func computed[T any](name string, value T) (T, error) {
	fmt.Println("computed", name)
	return value, nil
}

const (
	first = iota + 10
	second
)

const gravity = 9.81

type spring struct{ k float64 }

func (s spring) String() string { return fmt.Sprint("spring ", s.k) }

type steel struct{}

func (steel) Modulus() float64 { return 210 }

var (
	seed    = notebook.Setting("seed", 1)
	weights = []float64{1, 2}
	atStart = notebook.Keep(func() (int, error) { return computed("initialiser", seed) })
)

func weight(mass float64) float64 { return mass * gravity }

func named() (float64, error) { return computed("transitive", weight(2)) }

func apply(name string, f func(...float64) float64) float64 {
	return notebook.Keep(func() (float64, error) { return computed(name, f(3)) })
}

func zero[T any]() string {
	return notebook.Keep(func() (string, error) { var v T; return computed("generic", fmt.Sprintf("%T", v)) })
}

func read() string {
	return notebook.Keep(func() (string, error) {
		text, _ := os.ReadFile("in" + "put.txt")
		return computed("file", string(text))
	})
}

func plot() string { return "a plot" }

func main() {
	if len(os.Args) > 1 {
		special(os.Args[1])
		return
	}
	weights[0] = 5
	offset := 100.0
	const local = 7
	var material interface{ Modulus() float64 } = steel{}
	var factorial func(int) int
	factorial = func(n int) int {
		if n == 0 {
			return 1
		}
		return n * factorial(n-1)
	}
	progress := notebook.Progress("work")
	fmt.Println(plot())
	fmt.Println("values", atStart, notebook.Keep(named), zero[int](), read(),
		notebook.Keep(func() (int, error) { return computed("iota", second) }),
		notebook.Keep(func() (int, error) { progress(1, 1); return computed("local", local) }),
		notebook.Keep(func() (string, error) { return computed("method", fmt.Sprint(spring{1})) }),
		notebook.Keep(func() (float64, error) { return computed("interface", material.Modulus()) }),
		notebook.Keep(func() (float64, error) { return computed("assigned", weights[0]) }),
		notebook.Keep(func() (int, error) { return computed("recursive", factorial(4)) }),
		notebook.Keep(func() (int, error) { return computed("library", physics.Answer()) }),
		notebook.Keep(func() (int, error) { return computed("inner setting", notebook.Setting("epochs", 3)) }),
		notebook.Keep(func() (string, error) { return computed("nested", read()+"!") }),
		notebook.Keep(func() (int, error) { runs, _ := filepath.Glob("run*/*.csv"); return computed("glob", len(runs)) }),
		notebook.Keep(func() (string, error) {
			notebook.Reads("deck.inp")
			output, err := exec.Command("cat", "deck.inp").Output()
			notebook.Check(err)
			return computed("program", string(output))
		}),
		notebook.Keep(func() (string, error) {
			scratch := notebook.Must(os.MkdirTemp("", ""))
			defer os.RemoveAll(scratch)
			notebook.Check(os.WriteFile(scratch+"/a", []byte("scratch"), 0o666))
			notebook.Check(os.WriteFile("written.txt", []byte(time.Now().String()), 0o666))
			return computed("writer", string(notebook.Must(os.ReadFile(scratch+"/a"))))
		}),
		apply("closure", func(x ...float64) float64 { return x[0] + offset }))
	for i := range 2 {
		fmt.Println("loop", notebook.Keep(func() (int, error) { return computed("loop", i) }))
	}
}

func special(name string) {
	switch name {
	case "change":
		random := rand.New(rand.NewPCG(1, 2))
		notebook.Keep(func() (float64, error) { return random.Float64(), nil })
	case "hidden":
		lazy := sync.OnceValue(rand.Float64)
		notebook.Keep(func() (float64, error) { return lazy(), nil })
	case "bound":
		describe := spring{2}.String
		notebook.Keep(func() (string, error) { return describe(), nil })
	case "open":
		file := notebook.Must(os.Open("deck.inp"))
		notebook.Keep(func() (int, error) { return file.Read(make([]byte, 1)) })
	case "program":
		notebook.Keep(func() ([]byte, error) { return exec.Command("cat", "deck.inp").Output() })
	case "result":
		notebook.Keep(func() (fmt.Stringer, error) { return spring{1}, nil })
	case "resume":
		fmt.Println(notebook.KeepIn(func(folder string) (string, error) {
			if done, err := os.ReadFile(folder + "/half"); err == nil {
				return "resumed " + string(done), nil
			}
			notebook.Check(os.WriteFile(folder+"/half", notebook.Must(os.ReadFile("deck.inp")), 0o666))
			self := notebook.Must(os.FindProcess(os.Getpid()))
			return "", self.Kill()
		}))
	case "together":
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				notebook.Keep(func() (int, error) { time.Sleep(20 * time.Millisecond); return computed("together", 1) })
			})
		}
		group.Wait()
	}
}
