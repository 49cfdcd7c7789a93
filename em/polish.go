package em

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// polish takes the winner to strict convergence. If it degenerates on the way, the next best has its turn.
func (f *fitting) polish(ctx context.Context) (place, error) {
	for {
		best := f.search.winner(anyLane)
		if best.entry == nil {
			return f.rescue(ctx)
		}
		l, k := best.lane, best.end.k
		r, err := f.converge(ctx, l, best.run)
		if err != nil {
			return best, err
		}
		sound, err := l.problem.sound(ctx, r.end, l.standard)
		if sound || err != nil {
			best.run = r
			return best, err
		}
		out := best.logLikelihood
		l.fits[k] = slices.DeleteFunc(l.fits[k], func(e entry) bool { return e.logLikelihood == out })
	}
}

func (f *fitting) converge(ctx context.Context, l *lane, r run) (run, error) {
	const lastLook = 12 // passes
	p, k := l.problem, r.end.k
	strict := goal{passes: p.affordable(2e9, k, 1, 30, 10_000), tolerance: p.tolerance(), rival: noRival}
	if p.passCost(k) < costlyPass/20 {
		strict.tolerance /= 100
	} else if p.passCost(k) > costlyPass {
		strict.tolerance *= 100
	}
	var err error
	if n := len(f.past); n > 1 && f.data.single() {
		// The bins have nearly the same optimum, and reach it for far less.
		bins, near := f.past[n-2][l], strict
		near.passes = bins.affordable(3e8, k, 1, 100, 10_000)
		if r, err = bins.newClimber(k).climb(ctx, r, near); err != nil {
			return r, err
		}
		if !r.converged {
			strict.passes = p.affordable(2e8, k, 1, lastLook, strict.passes)
		}
	}
	c := p.newClimber(k)
	if r, err = c.climb(ctx, r, strict); err != nil || r.converged || strict.tolerance > p.tolerance() {
		return r, err
	}
	// On a flat ridge the parameters may drift for ever, with nothing left to gain.
	return c.climb(ctx, r, goal{passes: lastLook, tolerance: 10 * p.tolerance(), rival: noRival})
}

// rescue is the last resort when K is far more than the data holds, so that the likeliest runs all
// degenerate. It drops the components that did, splits heavy ones to make up the number, and goes on.
func (f *fitting) rescue(ctx context.Context) (place, error) {
	k := max(f.options.K, 1)
	from := f.search.bestOf(anyLane, 1, k)
	if from.entry != nil {
		l := from.lane
		p := l.problem.newProposer(f.search.random(l, k, 0))
		s := from.end
		for spent, attempt := 0.0, 0; spent < 2e9 && attempt < 200; attempt++ {
			for s.k < k {
				s = p.halved(s)
			}
			r, err := f.converge(ctx, l, newRun(s))
			if err != nil {
				return from, err
			}
			if sound, err := p.sound(ctx, r.end, l.standard); sound || err != nil {
				return place{l, &entry{run: r}}, err
			}
			spent += float64(r.passes) * p.passCost(k)
			kept := indices(k, func(c int) bool { return !p.collapsed(r.end, c) && p.population(r.end, c, l.standard) })
			if s = from.end; len(kept) > 0 && len(kept) < k {
				s = r.end.selected(kept).withBackground(r.end.weights()[k])
			}
		}
	}
	return from, errorf(NoOptimum, "found no fit with %d components in which each is a population: use fewer", k)
}

// halved splits a component, drawn by the square of its weight, along a random direction.
func (p proposer) halved(s state) state {
	squares := make([]float64, s.k)
	floats.MulTo(squares, s.weights()[:s.k], s.weights()[:s.k])
	c := lottery{rows: indices(s.k, every), cumulative: floats.CumSum(squares, squares)}.at(p.random.Float64())
	s = s.twinned(c)
	for i := range s.locations {
		shift := 0.5 * p.random.NormFloat64() * s.factor(c).diagonal(min(i, s.d-1))
		s.location(c)[i] -= shift
		s.location(s.k - 1)[i] += shift
	}
	return s
}
