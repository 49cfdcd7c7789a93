package em

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// A run is EM from a start, as far as it has got.
type run struct {
	start, end    state
	logLikelihood float64 // of end
	passes        int
	converged     bool
}

func newRun(start state) run { return run{start: start, end: start, logLikelihood: math.Inf(-1)} }

// A goal says when a climb stops.
type goal struct {
	passes    int
	tolerance float64 // of the gain over the last three cycles
	// rival is a log-likelihood that the run must be able to pass, at its present pace, to go on.
	rival float64
}

var noRival = math.Inf(-1)

// cycleSpan is how many cycles make a pace, since the gain of one depends on the luck of its leap.
const cycleSpan = 3

// met takes the log-likelihood at the start of each cycle.
func (g goal) met(cycles []float64) bool {
	last := len(cycles) - 1
	return last >= cycleSpan && cycles[last]-cycles[last-cycleSpan] < g.tolerance ||
		last >= 1 && cycles[last]-cycles[last-1] < g.tolerance/100
}

// hopeless reports whether the run would fall short of its rival at its present pace, or thrice that early on.
func (g goal) hopeless(cycles []float64, passesLeft int) bool {
	last := len(cycles) - 1
	span := min(last, cycleSpan)
	return span > 0 && cycles[last]+(cycles[last]-cycles[last-span])/float64(span*span)*float64(passesLeft) < g.rival
}

// A climber runs EM with squared extrapolation (SQUAREM, Varadhan and Roland 2008). It keeps a leap
// only if that raises the likelihood, so it never does worse than plain EM. It serves one goroutine.
type climber struct {
	*Problem
	driver                     *driver
	first, second, leap, after state
}

func (p *Problem) newClimber(k int) *climber {
	l := p.family.layout()
	return &climber{p, p.newDriver(p.table, k), l.newState(k), l.newState(k), l.newState(k), l.newState(k)}
}

// climb continues a run. It gives up on one that has collapsed for good.
func (c *climber) climb(ctx context.Context, r run, g goal) (run, error) {
	const growth = 4
	now := r.end.clone()
	r.end, r.converged = now.clone(), false
	var history []float64
	longest := float64(growth)
	for limit := r.passes + g.passes; r.passes < limit; {
		before, err := c.advance(ctx, c.driver, now, c.first)
		if err != nil {
			return r, err
		}
		copy(r.end.values, now.values)
		r.logLikelihood, r.passes, history = before, r.passes+1, append(history, before)
		if r.converged = g.met(history); r.converged || g.hopeless(history, limit-r.passes) || c.lost(now) {
			break
		}
		if r.passes == limit {
			break
		}
		plain, err := c.advance(ctx, c.driver, c.first, c.second)
		if err != nil {
			return r, err
		}
		copy(r.end.values, c.first.values)
		r.logLikelihood, r.passes = plain, r.passes+1
		if r.converged = math.Abs(plain-before) < 1e-4*g.tolerance; r.converged {
			break
		}
		length := c.extrapolate(now, longest)
		copy(now.values, c.second.values)
		if length <= 1 || r.passes >= limit {
			continue
		}
		leapt, err := c.advance(ctx, c.driver, c.leap, c.after)
		if err != nil {
			return r, err
		}
		r.passes++
		switch {
		case !(leapt >= plain):
			longest = max(growth, length/growth)
			continue
		case length == longest:
			longest *= growth
		}
		copy(now.values, c.after.values)
	}
	return r, nil
}

// extrapolate sets leap to now + 2αr + α²v, where r is EM's first step and v the change to its
// second, and returns α = |r|/|v|. Lengths are in each component's own widths, so they have no units.
func (c *climber) extrapolate(now state, longest float64) float64 {
	var rr, vv float64
	measure := func(at int, unit, weight float64) {
		r := (c.first.values[at] - now.values[at]) / unit
		v := (c.second.values[at]-c.first.values[at])/unit - r
		rr, vv = rr+weight*r*r, vv+weight*v*v
	}
	at := now.k + 1
	for k, weight := range c.second.weights() {
		if weight > 0 {
			measure(k, weight, weight)
		}
		if k == now.k {
			break
		}
		f := c.second.factor(k)
		for i := range now.locations {
			measure(at, f.diagonal(min(i, now.d-1)), weight)
			at++
		}
		for i := range now.d {
			for range i + 1 {
				measure(at, f.diagonal(i), weight)
				at++
			}
		}
	}
	for length := min(math.Sqrt(rr/vv), longest); length > 1.1; length = (length + 1) / 2 {
		for i, x := range now.values {
			r := c.first.values[i] - x
			c.leap.values[i] = x + length*(2*r+length*(c.second.values[i]-c.first.values[i]-r))
		}
		if c.admissible() {
			return length
		}
	}
	return 1
}

// admissible mends the leap's weights, and reports whether its widths are within reason.
func (c *climber) admissible() bool {
	const mostShrinkage = 4
	weights := c.leap.weights()
	for k, plain := range c.second.weights() {
		weights[k] = max(weights[k], plain/mostShrinkage)
	}
	floats.Scale(1/sum(weights), weights)
	for k := range c.leap.k {
		for i := range c.leap.d {
			plain := c.second.factor(k).diagonal(i)
			if !(c.leap.factor(k).diagonal(i) >= max(plain/mostShrinkage, min(plain, c.floor(c.leap, k, i)))) {
				return false
			}
		}
	}
	return allInRange(c.leap.values)
}
