package cable

import (
	"errors"
	"math"
	"slices"
)

// problem is a span in units of Lp and H.
type problem struct {
	rise       float64
	compliance float64 // 1/EA
	weight     float64 // per unstretched length
	drag       float64 // per length of cable square to the wind
}

// model is a mixed finite element model: a continuous position, and a tension N at each Gauss point.
// For every shape function v that vanishes at the supports, and at every Gauss point,
//
//	∫ N t v' - load v ds = 0        |r'| = 1 + N/EA
//
// Having N as an unknown keeps a stiff cable from locking, and Newton's method from overshooting.
type model struct {
	problem
	length   float64
	curve    curve
	tensions []float64

	matrix   band
	residual []vector
	strains  []strain
}

// strain is the linearised stretch equation of a Gauss point.
type strain struct {
	tangent vector
	excess  float64 // |r'| - 1 - N/EA
}

// solve doubles the number of elements until the curve is resolved.
func solve(p problem) (*model, error) {
	const accuracy, maxElements = 1e-8, 1024
	const enoughToConverge = 16 // More elements than these will not save Newton's method.
	still, err := hang(p)
	if err != nil {
		return nil, err
	}
	for elements := 2; elements <= maxElements; elements *= 2 {
		m := newModel(p, still, elements)
		if m.blow() {
			if sag, _ := m.curve.sag(); m.curve.roughness() <= accuracy*sag {
				return m, nil
			}
		} else if elements >= enoughToConverge {
			break
		}
	}
	return nil, errors.New("no equilibrium found: the cable is too slack, or the wind too strong, to resolve")
}

// newModel starts from the still-air catenary, projected on the elements.
func newModel(p problem, still catenary, elements int) *model {
	n := elements*degree + 1
	m := &model{
		problem: p, length: still.length(p), curve: curve{vector{1, 0, p.rise}, make([]vector, n)},
		tensions: make([]float64, n-1), matrix: make(band, 3*n), residual: make([]vector, n), strains: make([]strain, n-1),
	}
	for e := range elements {
		element := m.curve.offsets[e*degree:]
		element[degree] = element[0]
		for g := range gauss {
			point := &gauss[g]
			tension := still.tension((float64(e) + (1+point.xi)/2) / float64(elements))
			size := math.Sqrt(dot(tension, tension))
			m.tensions[e*degree+g] = size
			slope := scaled(m.length*(1/size+p.compliance), tension)
			addScaled(&slope, -1, &m.curve.chord)
			share := point.weight / float64(2*elements)
			addScaled(&element[degree], share, &slope)
			for k := 1; k < degree; k++ {
				addScaled(&element[k], share*(float64(k)+0.5)*point.slope[k], &slope)
			}
		}
	}
	m.curve.offsets[n-1] = vector{}
	return m
}

// blow raises the wind from nothing to its full strength, in one step if it can.
func (m *model) blow() bool {
	const maxFailures = 8
	full, reached := m.drag, 0.0
	for step, failures := full, 0; failures < maxFailures; {
		offsets, tensions := slices.Clone(m.curve.offsets), slices.Clone(m.tensions)
		m.drag = min(reached+step, full)
		m.swing(reached)
		switch {
		case !m.newton():
			m.curve.offsets, m.tensions, step = offsets, tensions, step/4
			failures++
		case m.drag == full:
			return true
		default:
			reached, step = m.drag, 2*step
		}
	}
	return false
}

// swing guesses the effect of a change of drag: the cable turns about its chord, and tightens with its load.
func (m *model) swing(oldDrag float64) {
	chord := math.Sqrt(dot(m.curve.chord, m.curve.chord))
	down, weight := vector{m.rise / chord, 0, -1 / chord}, m.weight/chord
	sin, cos := math.Sincos(math.Atan2(m.drag, weight) - math.Atan2(oldDrag, weight))
	for k := range m.curve.offsets {
		offset := &m.curve.offsets[k]
		below, aside := dot(*offset, down), offset[1]
		addScaled(offset, below*(cos-1)-aside*sin, &down)
		offset[1] = below*sin + aside*cos
	}
	load := math.Hypot(m.drag, weight) / math.Hypot(oldDrag, weight)
	for i := range m.tensions {
		m.tensions[i] *= load
	}
}

func (m *model) newton() bool {
	const tolerance, maxIterations = 1e-6, 20 // The error left is about the square of the last correction.
	// A cable stiffer than this gets its stiffness from the residual alone, to keep the matrix well conditioned.
	stiffness := 1 / max(m.compliance, 1e-9)
	perXi := float64(2*m.curve.elements()) / m.length
	for range maxIterations {
		m.assemble(stiffness, perXi)
		m.matrix.solve(m.residual)
		change, size, tensionChange := 0.0, 0.0, 0.0
		for k := range m.residual {
			addScaled(&m.curve.offsets[k], -1, &m.residual[k])
			change += dot(m.residual[k], m.residual[k])
			size += dot(m.curve.offsets[k], m.curve.offsets[k])
		}
		for i, s := range m.strains {
			step := stiffness * (s.excess - perXi*dot(s.tangent, combine(m.residual, i/degree, &gauss[i%degree].slope)))
			// A cable cannot push: a step towards compression is cut short.
			m.tensions[i] = max(m.tensions[i]+step, m.tensions[i]/8)
			tensionChange = max(tensionChange, math.Abs(step)/m.tensions[i])
		}
		if change <= tolerance*tolerance*size && tensionChange < 10*tolerance {
			return true
		}
		if math.IsNaN(change) {
			break
		}
	}
	return false
}

// assemble fills the residual and its derivative, with the tensions eliminated. perXi is dξ/ds.
func (m *model) assemble(stiffness, perXi float64) {
	clear(m.matrix)
	clear(m.residual)
	for i, tension := range m.tensions {
		e, point := i/degree, &gauss[i%degree]
		slope := scaled(perXi, combine(m.curve.offsets, e, &point.slope))
		addScaled(&slope, 1/m.length, &m.curve.chord)
		stretch := math.Sqrt(dot(slope, slope))
		t := scaled(1/stretch, slope)
		m.strains[i] = strain{t, stretch - 1 - tension*m.compliance}
		load, dLoad := m.load(t, stretch)
		var dPull [3]vector // the derivative of N t with respect to r'
		for a := range dPull {
			dPull[a] = scaled((stiffness-tension/stretch)*t[a], t)
			dPull[a][a] += tension / stretch
		}
		for k := range degree + 1 {
			row := e*degree + k
			ofPull, ofLoad := point.weight*point.slope[k], -point.weight*point.value[k]/perXi
			addScaled(&m.residual[row], ofPull*(tension+stiffness*m.strains[i].excess), &t)
			addScaled(&m.residual[row], ofLoad, &load)
			for a := range dPull {
				var derivative vector
				addScaled(&derivative, perXi*ofPull, &dPull[a])
				addScaled(&derivative, perXi*ofLoad, &dLoad[a])
				entries := m.matrix.elementRow(3*row+a, e)
				for l := range degree + 1 {
					addScaled((*vector)(entries[3*l:]), point.slope[l], &derivative)
				}
			}
		}
	}
}

// load returns the weight and drag per unstretched length, and their derivative with respect to r'.
func (m *model) load(t vector, stretch float64) (load vector, derivative [3]vector) {
	normal := scaled(-t[1], t) // the unit wind's part square to the cable
	normal[1]++
	speed := math.Sqrt(dot(normal, normal))
	load = scaled(m.drag*stretch*speed, normal)
	load[2] -= m.weight
	for a := range derivative {
		for b := range derivative {
			derivative[a][b] = m.drag * (speed*(normal[a]*t[b]-t[a]*normal[b]+t[1]*t[a]*t[b]) - t[1]*normal[a]*normal[b]/speed)
		}
		derivative[a][a] -= m.drag * speed * t[1]
	}
	return load, derivative
}
