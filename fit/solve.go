package fit

import (
	"math"
	"slices"
)

// Solution is an x at which the curve takes the value Y.
type Solution struct {
	Y, X float64
	// Interval is the stretch around X over which the prediction band holds Y. It may pass the ends
	// of the data. A limit is NaN if the band never lets go of Y on that side.
	Interval Interval
}

// Solve returns, in ascending order, every x within the data's range at which the curve equals y,
// with intervals of probability level. A flat curve has no solutions.
func (p *Predictor) Solve(y, level float64) []Solution {
	a := make([]wide, len(p.Terms))
	var size float64
	for k, term := range p.Terms {
		a[k] = wideSum(term, p.Tails[k])
		size = max(size, math.Abs(term))
	}
	target := y * p.YUnit
	rounding := 2 * epsilon * math.Abs(target)
	if p.Noise.SD == 0 || p.Noise.Known {
		rounding += 2 * epsilon * min(size, 1) // lets the rounded data of y = x² touch 0
	}
	if !finite(target) || all(p.Terms[1:], func(v float64) bool { return math.Abs(v) <= epsilon*size }) {
		return nil
	}
	a[0] = a[0].plus(wide{hi: -target})
	band := p.Band(level)
	var out []Solution
	for _, t := range p.basis().roots(a, p.Lo*p.XUnit, p.Hi*p.XUnit, rounding) {
		x := t / p.XUnit
		out = append(out, Solution{y, x, Interval{band.limit(x, y, -1), band.limit(x, y, 1)}})
	}
	return out
}

// roots returns the zeros of Σ a[k]·Nₖ in [lo, hi]. Between the zeros of its derivative it is
// monotonic, so none is missed. An end or a turning point within rounding of 0 counts as one.
func (b newton) roots(a []wide, lo, hi, rounding float64) []float64 {
	if len(a) < 2 {
		return nil
	}
	terms, tails := split(a)
	value := func(t float64) float64 { return b.at(terms, tails, t).hi }
	slope := b.derivative(a)
	var size float64
	for _, v := range slope {
		size = max(size, math.Abs(v.hi))
	}
	for k := range slope {
		slope[k] = slope[k].scaled(unitFor(size))
	}
	knots := slices.Compact(slices.Concat([]float64{lo}, b.roots(slope, lo, hi, 0), []float64{hi}))
	var out []float64
	var before float64
	for i, knot := range knots {
		here := value(knot)
		switch {
		case math.Abs(here) <= rounding:
			here, out = 0, append(out, knot)
		case before == 0 || before < 0 == (here < 0):
		case knots[i-1] < 0 && knot > 0 && math.Abs(value(0)) <= roundingShare:
			out = append(out, 0)
		default:
			out = append(out, bisect(knots[i-1], knot, func(t float64) float64 { return value(t) * math.Copysign(1, here) }))
		}
		before = here
	}
	return out
}

// bisect returns where f, which is not positive at inside and is positive at outside, is nearest 0.
func bisect(inside, outside float64, f func(float64) float64) float64 {
	for range 128 {
		middle := inside/2 + outside/2
		if middle == inside || middle == outside {
			break
		}
		if f(middle) <= 0 {
			inside = middle
		} else {
			outside = middle
		}
	}
	if f(outside) < -f(inside) {
		return outside
	}
	return inside
}

// limit walks from a solution x, in a direction of ±1, to where the prediction band lets go of y.
func (b Band) limit(x, y, direction float64) float64 {
	const nearest, furthest, growth = 1e-12, 1e3, 1.2 // in widths of the data
	p := b.predictor
	excess := func(x float64) float64 {
		band := b.At(x).Prediction
		return max(band[0]-y, y-band[1])
	}
	if math.IsNaN(b.student) {
		return math.NaN()
	}
	if p.Noise.SD == 0 {
		return x
	}
	inside := x
	for step := nearest; step < furthest; step *= growth {
		next := x + direction*step/p.XUnit
		if excess(next) > 0 {
			return bisect(inside, next, excess)
		}
		inside = next
	}
	return math.NaN()
}
