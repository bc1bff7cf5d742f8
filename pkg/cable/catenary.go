package cable

import (
	"errors"
	"math"
)

// catenary is the cable in still air, in closed form. It sets the unstretched length and the first guess.
// The slope at the supports is sinh(mean ∓ half).
type catenary struct{ mean, half float64 }

// hang solves for the catenary that joins the supports, by Newton's method on
//
//	weight/2      = half + compliance cosh(mean) sinh(half)
//	weight/2 rise = sinh(mean) sinh(half) (1 + compliance cosh(mean) cosh(half))
func hang(p problem) (catenary, error) {
	e, w := p.compliance, p.weight/2
	c := catenary{math.Asinh(p.rise * w / math.Sinh(w)), min(w/(1+e), math.Asinh(w/e))}
	for range 100 {
		sm, cm, sh, ch := math.Sinh(c.mean), math.Cosh(c.mean), math.Sinh(c.half), math.Cosh(c.half)
		x, z := c.half+e*cm*sh-w, sm*sh*(1+e*cm*ch)-w*p.rise
		xMean, xHalf := e*sm*sh, 1+e*cm*ch
		zMean, zHalf := sh*(cm+e*ch*(cm*cm+sm*sm)), sm*(ch+e*cm*(ch*ch+sh*sh))
		det := xMean*zHalf - xHalf*zMean
		dMean, dHalf := (x*zHalf-z*xHalf)/det, (z*xMean-x*zMean)/det
		c.mean, c.half = c.mean-dMean, max(c.half-dHalf, c.half/2)
		if math.Abs(dMean) < 1e-12 && math.Abs(dHalf) < 1e-12*c.half {
			return c, nil
		}
	}
	return c, errors.New("no still-air catenary was found with the tension H; check the units of m, H, Lp and EA")
}

func (c catenary) length(p problem) float64 {
	return 2 * math.Cosh(c.mean) * math.Sinh(c.half) / p.weight
}

// tension returns the tension vector at a fraction of the length.
func (c catenary) tension(fraction float64) vector {
	return vector{1, 0, (1-fraction)*math.Sinh(c.mean-c.half) + fraction*math.Sinh(c.mean+c.half)}
}
