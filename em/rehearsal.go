package em

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// rehearse looks for a start on the lane's largest problem on which plain EM is quick, and failing
// that on the next. With none, the optimum is its own start.
func (f *fitting) rehearse(ctx context.Context, l *lane, won, optimum state) (state, int, error) {
	limit := costlyPass / 4
	if f.data.single() {
		limit /= 20 // coarse bins are close enough to the data
	}
	first := len(f.past) - 1
	for first > 0 && f.past[first][l].passCost(optimum.k) >= limit {
		first--
	}
	for i, problems := range f.past[first:] {
		if p := problems[l]; i == 0 || p.passCost(optimum.k) < costlyPass {
			if start, iterations, err := p.findStart(ctx, won, optimum, f.options.Seed); err != nil || iterations > 0 {
				return start, iterations, err
			}
		}
	}
	return optimum.clone(), 0, nil
}

// findStart returns a start from which plain EM reaches the optimum, with its components in the
// optimum's order, and the number of iterations, or 0 for none. A leap may have left the basin of the start that
// won, and a start grown from a smaller fit may have nowhere to go. It then tries the optimum
// itself, ever less blurred.
func (p *Problem) findStart(ctx context.Context, won, optimum state, seed uint64) (state, int, error) {
	c := p.newClimber(optimum.k)
	strict := goal{passes: p.affordable(1e8, optimum.k, 1, 50, 3000), tolerance: 100 * p.tolerance(), rival: noRival}
	target, err := c.climb(ctx, newRun(optimum), strict)
	if err != nil {
		return optimum, 0, err
	}
	random := rand.New(rand.NewPCG(seed, 1))
	starts := []state{won}
	for _, blur := range []float64{1, 0.5, 0.2, 0.05} {
		starts = append(starts, p.blurred(optimum, blur, random))
	}
	for i, start := range starts {
		start = p.adopted(start)
		if i == 0 {
			first, err := p.advance(ctx, c.driver, start, c.first)
			if err != nil || target.logLikelihood-first < 0.02*p.n {
				continue
			}
		}
		r, err := c.walk(ctx, start)
		if err == nil && !r.converged {
			r, err = c.climb(ctx, r, strict)
		}
		if err != nil {
			return optimum, 0, err
		}
		if order, ok := matched(r.end, target.end); ok && math.Abs(r.logLikelihood-target.logLikelihood) < searchTolerance {
			return start.selected(order), r.passes, nil
		}
	}
	return optimum, 0, ctx.Err()
}

// walk runs plain EM until it settles, or for as long as is affordable.
func (c *climber) walk(ctx context.Context, start state) (run, error) {
	r := newRun(start)
	now, next := start.clone(), start.clone()
	var history []float64
	for limit := c.affordable(1.5e7, start.k, 1, 100, 10_000); ; r.passes++ {
		var err error
		if r.logLikelihood, err = c.advance(ctx, c.driver, now, next); err != nil {
			return r, err
		}
		history = append(history, r.logLikelihood)
		if r.converged = settled(history, c.tolerance()); r.converged || r.passes == limit {
			r.end = now
			return r, nil
		}
		now, next = next, now
	}
}

// blurred moves each component by about blur widths, widens it, and evens out the weights.
func (p *Problem) blurred(s state, blur float64, random *rand.Rand) state {
	s = s.clone()
	for c := range s.k {
		f := s.factor(c)
		for i := range s.locations {
			side := float64(2*random.IntN(2) - 1)
			s.location(c)[i] += side * blur * f.diagonal(min(i, s.d-1))
		}
		floats.Scale(1+blur, f)
		s.weights()[c] = math.Pow(s.weights()[c], 1-blur)
	}
	return s.withBackground(s.weights()[s.k])
}

// matched returns, for each component of target, the one of s that is nearly the same.
func matched(s, target state) (order []int, ok bool) {
	taken := make([]bool, s.k)
	for t := range target.k {
		nearest, least := -1, 0.2
		for c := range s.k {
			if gap := separation(s, c, target, t); !taken[c] && gap < least {
				nearest, least = c, gap
			}
		}
		if nearest < 0 {
			return nil, false
		}
		order, taken[nearest] = append(order, nearest), true
	}
	return order, true
}
