package descent

import (
	"math"

	. "github.com/gomlx/gomlx/core/graph"
)

// Adam is the update of Kingma and Ba (2015) in the form that Keras and scikit-learn use.
type Adam struct {
	Rate, Epsilon float64
}

const beta1, beta2 = 0.9, 0.999

// RateAt returns the rate of a step, counted from 1, corrected for moments that start at zero.
func (a Adam) RateAt(step int) float32 {
	t := float64(step)
	return float32(a.Rate * math.Sqrt(1-math.Pow(beta2, t)) / (1 - math.Pow(beta1, t)))
}

// Update returns the new point and moments. The moments are kept divided by 1 - β, which saves
// two passes over them.
func (a Adam) Update(x, first, second, gradient, rate *Node) (newX, newFirst, newSecond *Node) {
	first = Add(MulScalar(first, beta1), gradient)
	second = Add(MulScalar(second, beta2), Square(gradient))
	root := math.Sqrt(1 - beta2)
	move := Div(first, AddScalar(Sqrt(second), a.Epsilon/root))
	return Sub(x, Mul(move, MulScalar(rate, (1-beta1)/root))), first, second
}

// Nesterov is a step of gradient descent with Nesterov's momentum of 0.9.
func Nesterov(x, velocity, gradient, rate *Node) (newX, newVelocity *Node) {
	const momentum = 0.9
	push := Mul(gradient, rate)
	velocity = Sub(MulScalar(velocity, momentum), push)
	return Add(x, Sub(MulScalar(velocity, momentum), push)), velocity
}
