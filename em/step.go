package em

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Iterate is a mixture on the path of EM.
type Iterate struct {
	Mixture
	// LogLikelihood belongs to these parameters. It is of the density in the data's own units.
	LogLikelihood float64
	// Faults lists the components that are no longer populations.
	Faults []Fault

	problem *Problem
	next    state // found by the same pass as the log-likelihood
}

// Fault is a component that has degenerated. It is held at a floor, and stepping goes on.
type Fault struct {
	Component int
	Kind      FaultKind
}

// FaultKind is the way in which a component degenerated.
type FaultKind int

// The kinds of fault.
const (
	Collapsed FaultKind = iota // it has no width left, in some direction
	Emptied                    // it owns no rows
)

// Evaluate returns m with its log-likelihood, in one pass over the data. The mixture must come from
// this problem, by [Problem.Start], [Problem.RandomStart], a step or a [Result].
func (p *Problem) Evaluate(ctx context.Context, m Mixture) (Iterate, error) {
	other, err := m.model()
	if err != nil {
		return Iterate{}, err
	}
	if other.family.layout() != p.family.layout() || m.Curves() != (p.table.x != nil) ||
		!slices.Equal(other.kept, p.kept) || !slices.Equal(m.Log, p.log) || (m.Background > 0 && p.box == nil) {
		return Iterate{}, errorf(BadMixture, "the mixture belongs to another model or other columns")
	}
	s := p.load(m)
	p.constrain(s)
	return p.evaluate(ctx, s)
}

// Step returns the iterate that follows it: exactly one iteration of plain EM, in one pass over the
// data. The components keep their order.
func (p *Problem) Step(ctx context.Context, it Iterate) (Iterate, error) {
	if it.problem != p {
		var err error
		if it, err = p.Evaluate(ctx, it.Mixture); err != nil {
			return Iterate{}, err
		}
	}
	return p.evaluate(ctx, it.next)
}

func (p *Problem) evaluate(ctx context.Context, s state) (Iterate, error) {
	next := s.newState(s.k)
	logLikelihood, err := p.advance(ctx, p.newDriver(p.table, s.k), s, next)
	if err != nil {
		return Iterate{}, err
	}
	return Iterate{Mixture: p.export(s), LogLikelihood: logLikelihood, Faults: p.faults(s), problem: p, next: next}, nil
}

// advance writes the successor of now into next, and returns the log-likelihood of now.
func (p *Problem) advance(ctx context.Context, d *driver, now, next state) (float64, error) {
	logLikelihood, err := d.iterate(ctx, now, next)
	if err != nil {
		return 0, err
	}
	for c := range next.k {
		for i := range next.d {
			// A floor that has risen above the old width must not widen it, or the likelihood could fall.
			next.factor(c).widen(i, min(p.floor(next, c, i), now.factor(c).diagonal(i)))
		}
	}
	return logLikelihood + p.jacobian, nil
}

// leastWidth is the narrowest that arithmetic lets component c be in column i, given the earlier columns.
func (p *Problem) leastWidth(s state, c, i int) float64 {
	switch {
	case p.covariance == Spherical && s.d > 1:
		return floats.Max(p.floors)
	case p.table.x != nil && p.covariance != Tied:
		// Large coefficients round the residuals coarsely.
		return max(p.floors[i], 0x1p-40*floats.Norm(s.location(c)[1:], 1))
	}
	return p.floors[i]
}

// floor is the width at which it is held. Rounded values cannot show one far below their step.
func (p *Problem) floor(s state, c, i int) float64 {
	const cellShare = 0.2
	least, at := p.leastWidth(s, c, i), s.location(c)[i]
	if p.covariance == Spherical && s.d > 1 {
		return least
	}
	if p.covariance == Tied {
		at = p.extent[i].High
	}
	return max(least, cellShare*p.cell(i, at))
}

func (p *Problem) faults(s state) []Fault {
	const leastCount = 0.1
	var faults []Fault
	for c, weight := range s.weights()[:s.k] {
		if weight <= max(leastCount/p.n, leastWeight) {
			faults = append(faults, Fault{Component: c, Kind: Emptied})
		} else if p.collapsed(s, c) {
			faults = append(faults, Fault{Component: c, Kind: Collapsed})
		}
	}
	return faults
}

// Settled reports whether plain EM has converged at the end of history, its consecutive iterates.
// Small gains are not enough, since EM also crawls across plateaus: they must be shrinking, and
// the whole geometric series that they begin must be worth less than 1e-8 (more, past 10,000 rows).
func (p *Problem) Settled(history []Iterate) bool {
	var last []float64
	for _, it := range history[max(0, len(history)-settleSpan):] {
		last = append(last, it.LogLikelihood)
	}
	return settled(last, p.tolerance())
}

const settleSpan = 4

// tolerance stays above the rounding error of a sum over the rows.
func (p *Problem) tolerance() float64 { return max(1e-8, 1e-12*p.n) }

func settled(logLikelihoods []float64, tolerance float64) bool {
	n := len(logLikelihoods)
	if n >= 2 && logLikelihoods[n-1] == logLikelihoods[n-2] {
		return true
	}
	if n < settleSpan {
		return false
	}
	l := logLikelihoods[n-settleSpan:]
	return exhausted(l[1]-l[0], l[2]-l[1], tolerance) && exhausted(l[2]-l[1], l[3]-l[2], tolerance)
}

// exhausted reports whether two successive gains promise less than the tolerance, by Aitken's limit.
func exhausted(earlier, later, tolerance float64) bool {
	const noise = 1e-3
	return later <= noise*tolerance || (later < earlier && later*earlier/(earlier-later) < tolerance)
}
