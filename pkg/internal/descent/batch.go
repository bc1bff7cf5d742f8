package descent

import (
	"slices"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
)

// Batch runs L-BFGS on a fixed number of slots, and gives the slot of a finished problem to the
// next one. Its methods panic on errors, as GoMLX does.
type Batch struct {
	backend     compute.Backend
	exec        *Exec
	slots, size int
	data        []any
}

// Batch compiles the optimiser for points of the given size. The objective receives the data as
// nodes of its graph.
func (o LBFGS) Batch(backend compute.Backend, slots, size int, data []*tensors.Tensor, objective func(data []*Node) Objective) *Batch {
	b := &Batch{backend: backend, slots: slots, size: size}
	for _, tensor := range data {
		tensor.MustMaterializeOnDevice(backend, true, 0) // Left to the first call, concurrent ones would race.
		b.data = append(b.data, tensor)
	}
	b.exec = MustNewExec(backend, func(args []*Node) []*Node {
		restart, starts, enough, args := args[0], args[1], args[2], args[3:]
		nodes := slices.Clone(args[len(data):])
		for i, node := range nodes {
			nodes[i] = replace(node, restart, 0)
		}
		nodes[fieldX] = Where(restart, starts, nodes[fieldX])
		return o.iterate(nodes, enough, args[:len(data)], objective)
	})
	return b
}

// iterate steps until enough of the slots have stopped. The loop carries the data too, since XLA
// cannot apply every operation to a value from outside it.
func (o LBFGS) iterate(nodes []*Node, enough *Node, data []*Node, objective func(data []*Node) Objective) []*Node {
	g, carried := enough.Graph(), slices.Concat(nodes, data)
	closure := func(body func(s *state, data []*Node) []*Node) *Function {
		return NewClosure(g, func(g *Graph) []*Node {
			parameters := make([]*Node, len(carried))
			for i, node := range carried {
				parameters[i] = Parameter(g, "", node.Shape())
			}
			return body(stateOf(parameters), parameters[len(nodes):])
		})
	}
	proceed := closure(func(s *state, _ []*Node) []*Node {
		return []*Node{LessThan(ReduceAllSum(MinScalar(s.stop, 1)), enough)}
	})
	step := closure(func(s *state, data []*Node) []*Node {
		o.step(s, objective(data))
		return append(s.nodes(), data...)
	})
	return While(proceed, step, carried...)[:len(nodes)]
}

// Close frees the compiled graph.
func (b *Batch) Close() { b.exec.Finalize() }

// Run minimises problems until next has no more. next writes a starting point and returns a
// number for the problem, which done receives with its result. Several goroutines may call Run.
func (b *Batch) Run(next func(start []float32) (problem int, ok bool), done func(problem int, result Result)) {
	const free = -1
	problems := slices.Repeat([]int{free}, b.slots)
	current := b.idleState()
	defer func() { release(current) }()
	for {
		restart, starts := make([]bool, b.slots), make([]float32, b.slots*b.size)
		busy := 0
		for slot := range problems {
			if problems[slot] == free {
				if problem, ok := next(starts[slot*b.size:][:b.size]); ok {
					problems[slot], restart[slot] = problem, true
				}
			}
			if problems[slot] != free {
				busy++
			}
		}
		if busy == 0 {
			return
		}
		// Coming back for every single result would cost more than a few idle slots do.
		enough := b.slots - busy + min(busy, 1+b.slots/16)
		current = b.advance(restart, starts, enough, current)
		b.collect(current, func(slot int, result Result) {
			if problems[slot] != free {
				done(problems[slot], result)
				problems[slot] = free
			}
		})
	}
}

func (b *Batch) idleState() []*tensors.Tensor {
	var idle []*tensors.Tensor
	for _, f := range new(state).fields(b.size) {
		idle = append(idle, tensors.FromShape(shapes.Make(dtypes.Float32, append([]int{b.slots}, f.dims...)...)))
	}
	idle[fieldStop] = tensors.FromScalarAndDimensions(float32(1), b.slots)
	return idle
}

func (b *Batch) advance(restart []bool, starts []float32, enough int, current []*tensors.Tensor) []*tensors.Tensor {
	points := tensors.FromFlatDataAndDimensions(starts, b.slots, b.size)
	defer points.MustFinalizeAll()
	args := append([]any{restart, points, float32(enough)}, b.data...)
	return b.exec.MustCall(append(args, Donate(b.backend, current)...)...)
}

// collect reports every slot that has stopped.
func (b *Batch) collect(current []*tensors.Tensor, report func(slot int, result Result)) {
	read := func(field int) []float32 { return tensors.MustCopyFlatData[float32](current[field]) }
	x, value, points := read(fieldX), read(fieldValue), read(fieldPoints)
	for slot, stop := range read(fieldStop) {
		if stop != 0 {
			report(slot, Result{x[slot*b.size:][:b.size], float64(value[slot]), max(int(points[slot])-1, 0), stops[int(stop)]})
		}
	}
}

// Donate hands tensors over as arguments that a graph may overwrite.
func Donate(backend compute.Backend, given []*tensors.Tensor) []any {
	args := make([]any, len(given))
	for i, tensor := range given {
		var err error
		if args[i], err = DonateTensorBuffer(tensor, backend, 0); err != nil {
			panic(err)
		}
	}
	return args
}

func release(held []*tensors.Tensor) {
	for _, tensor := range held {
		_ = tensor.FinalizeAll() // A tensor that was donated before a failure has nothing to free.
	}
}
