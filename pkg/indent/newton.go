package indent

import (
	"errors"
	"fmt"
	"math"

	"github.com/ersatz-lab/ersatz/pkg/internal/sparse"
)

const (
	// tolerance bounds every residual: nodal forces per unit C10 and gaps in mm, volumes in mm².
	tolerance = 1e-9
	// penalty eliminates the pressures and contact forces from Newton's matrix. The residual has no such
	// term, so the solution is exactly incompressible and has no overlap.
	penalty       = 1e6
	maxIterations = 40
	// A factorisation serves again for a residual below reuseBelow, while each step shrinks it by reuseRate.
	reuseBelow, reuseRate = 0.1, 0.2
)

var (
	errInverted = errors.New("an element turns inside out")
	errStalled  = errors.New("the Newton iterations do not converge")
)

// state is the unknowns, per unit C10, with the indenter in one place.
type state struct {
	move     vector
	u        []vector
	pressure []float64 // per element, tension positive
	contact  []float64 // force at each top node
}

func (m *Model) newState() state {
	return state{u: make([]vector, len(m.points)), pressure: make([]float64, len(m.elements)), contact: make([]float64, len(m.top))}
}

func (s *state) set(from *state) {
	s.move = from.move
	copy(s.u, from.u)
	copy(s.pressure, from.pressure)
	copy(s.contact, from.contact)
}

// solver is one goroutine's state and workspace.
type solver struct {
	*Model
	state
	saved  state
	loaded bool // whether the state is an equilibrium to start the next solution from

	// The residual at the state.
	forces []vector
	gains  []float64
	gaps   []gap
	closed []bool

	// The last linearisation, valid while the same gaps are closed.
	factorised bool
	matrix     *sparse.Matrix
	dVolumes   [][4]vector
	linearGaps []gap
}

func newSolver(m *Model) *solver {
	return &solver{
		Model: m, state: m.newState(), saved: m.newState(),
		forces: make([]vector, len(m.points)), gains: make([]float64, len(m.elements)),
		gaps: make([]gap, len(m.top)), closed: make([]bool, len(m.top)),
		matrix: m.pattern.NewMatrix(), dVolumes: make([][4]vector, len(m.elements)), linearGaps: make([]gap, len(m.top)),
	}
}

// solve reaches the input from the last equilibrium if that is near, else from rest.
func (s *solver) solve(in Input) error {
	if err := in.check(); err != nil {
		return err
	}
	const near = 1.5
	target := vector{in.U1, in.U2}
	circle, step := indenterAt(target), minus(target, s.move)
	touches := math.Hypot(max(math.Abs(in.U1)-Width/2, 0), circle.Y-Height) < IndenterRadius && in.U2 < 0
	var err error
	if warm := s.loaded && touches && dot(step, step) < near*near; !warm || s.follow(target) != nil {
		s.rest(in.U1)
		if touches {
			err = s.follow(target)
		}
	}
	if err == nil && s.holeClosed() {
		err = errors.New("the hole closes, and contact within it is not modelled")
	}
	s.loaded = touches && err == nil
	return err
}

// rest unloads the plate, with the indenter level with its top.
func (s *solver) rest(u1 float64) {
	s.move, s.factorised = vector{u1, 0}, false
	clear(s.u)
	clear(s.pressure)
	clear(s.contact)
	clear(s.gaps)
}

// follow moves the indenter to the target in a straight line, halving its step whenever Newton's method fails.
func (s *solver) follow(target vector) error {
	const longestStep, maxFailures = 3.0, 10
	for reach, failures := longestStep, 0; ; {
		s.saved.set(&s.state)
		left := minus(target, s.move)
		distance := math.Sqrt(dot(left, left))
		if distance <= reach {
			s.move = target
		} else {
			addScaled(&s.move, 1/math.Ceil(distance/reach), left)
		}
		err := s.newton()
		if err == nil && distance <= reach {
			return nil
		}
		if err != nil {
			s.set(&s.saved)
			s.factorised, reach = false, min(reach, distance)/2
			if failures++; failures == maxFailures {
				return fmt.Errorf("no equilibrium found beyond u2 = %.3g mm: %w", s.move[1], err)
			}
		}
	}
}

// newton is a semi-smooth Newton method: each iteration also decides which gaps are closed.
func (s *solver) newton() error {
	last, reused := math.Inf(1), false
	for iteration := range maxIterations {
		// The first step from an equilibrium follows its tangent, with the same gaps closed.
		predict := iteration == 0 && s.factorised
		size, err := s.residual(predict)
		if err != nil || size < tolerance {
			return err
		}
		reused = predict || s.factorised && size < reuseBelow && (!reused || size < reuseRate*last)
		if !reused {
			if err := s.linearise(); err != nil {
				return err
			}
		}
		s.step()
		last = size
	}
	return errStalled
}

// residual returns the largest violation of any equation. Unless told to hold them, it opens and closes gaps.
func (s *solver) residual(hold bool) (size float64, err error) {
	clear(s.forces)
	for c := range s.elements {
		gain, ok := s.elements[c].addForces(s.forces, s.u, s.pressure[c])
		if !ok {
			return 0, errInverted
		}
		s.gains[c] = gain
		size = larger(size, gain)
	}
	s.measureGaps()
	for i := range s.gaps {
		gap := &s.gaps[i]
		size = larger(size, min(s.contact[i], gap.value))
		if closed := s.contact[i] > gap.value; !hold && closed != s.closed[i] {
			s.closed[i], s.factorised = closed, false
		}
		if !s.closed[i] {
			s.contact[i] = 0
		}
		for a, node := range s.around(i) {
			addScaled(&s.forces[node], -s.contact[i], gap.grad[a])
		}
	}
	for _, node := range s.fixed {
		s.forces[node] = vector{}
	}
	for i := range s.forces {
		size = larger(larger(size, s.forces[i][0]), s.forces[i][1])
	}
	return size, nil
}

// larger is max(size, |v|), and infinite if v is NaN.
func larger(size, v float64) float64 {
	if v <= size && -v <= size {
		return size
	}
	if math.IsNaN(v) {
		return math.Inf(1)
	}
	return math.Abs(v)
}

// linearise assembles and factorises K + penalty (Bᵀ B / V + Cᵀ C), where B and C are the gradients of
// the volumes and of the closed gaps.
func (s *solver) linearise() error {
	s.matrix.Clear()
	var blocks [len(nodePairs)]tensor
	for c := range s.elements {
		e, b := &s.elements[c], &s.dVolumes[c]
		e.stiffness(s.u, s.pressure[c], &blocks, b)
		bulk := penalty / e.volume
		for i := range blocks {
			k, row, col := &blocks[i], &b[nodePairs[i][0]], &b[nodePairs[i][1]]
			x, y := bulk*row[0], bulk*row[1]
			s.matrix.Add(e.slots[i], k.xx+x*col[0], k.xy+x*col[1], k.yx+y*col[0], k.yy+y*col[1])
		}
	}
	s.addContactStiffness()
	copy(s.linearGaps, s.gaps)
	err := s.matrix.Factorise()
	s.factorised = err == nil
	return err
}

// step corrects the state with the last linearisation. It uses up the residual.
func (s *solver) step() {
	excess := s.forces // the right-hand side, then the displacement to take away
	for c := range s.elements {
		e, b := &s.elements[c], &s.dVolumes[c]
		push := penalty / e.volume * s.gains[c]
		for a := range e.nodes {
			force := &excess[e.nodes[a]]
			force[0] += push * b[a][0]
			force[1] += push * b[a][1]
		}
	}
	for i, closed := range s.closed {
		if closed {
			for a, node := range s.around(i) {
				addScaled(&excess[node], penalty*s.gaps[i].value, s.linearGaps[i].grad[a])
			}
		}
	}
	s.matrix.Solve(excess)
	for i := range excess {
		s.u[i][0] -= excess[i][0]
		s.u[i][1] -= excess[i][1]
	}
	for c := range s.elements {
		e, b, gain := &s.elements[c], &s.dVolumes[c], s.gains[c]
		for a := range e.nodes {
			du := &excess[e.nodes[a]]
			gain -= b[a][0]*du[0] + b[a][1]*du[1]
		}
		s.pressure[c] += penalty / e.volume * gain
	}
	for i, closed := range s.closed {
		if closed {
			gap := s.gaps[i].value
			for a, node := range s.around(i) {
				gap -= dot(s.linearGaps[i].grad[a], excess[node])
			}
			s.contact[i] -= penalty * gap
		}
	}
}

func (s *solver) appendS22(values []float64, c10 float64) []float64 {
	for c := range s.elements {
		v := s.elements[c].s22(s.u, s.pressure[c])
		values = append(values, c10*v[0], c10*v[1], c10*v[2], c10*v[3])
	}
	return values
}
