package analysis

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/likely/likely/em"
)

// Parameter is what a Nudge changes: Weight, Width, or from 0 up an entry of the mean. For a curve
// that is a coefficient in powers of the centred x, so 0 lifts it and 1 tilts it.
type Parameter int

// The parameters that are not part of the mean. Their nudges are logs of a factor.
const (
	Weight Parameter = -2
	Width  Parameter = -1
)

// Nudge moves one parameter by hand at an iteration. EM carries on from there.
type Nudge struct {
	Iteration, Component int
	Parameter            Parameter
	By                   float64
}

// Nudged adds a nudge. It forgets those at later iterations, and merges with a like one.
func (s Spec) Nudged(n Nudge) Spec {
	s.Nudges = slices.DeleteFunc(slices.Clone(s.Nudges), func(old Nudge) bool { return old.Iteration > n.Iteration })
	like := slices.IndexFunc(s.Nudges, func(old Nudge) bool {
		old.By = n.By
		return old == n
	})
	if like >= 0 {
		s.Nudges[like].By += n.By
	} else {
		s.Nudges = append(s.Nudges, n)
	}
	return s.AtPosition(n.Iteration)
}

// NudgedHere reports whether the iterate shown was moved by hand.
func (r *Result) NudgedHere() bool {
	return slices.ContainsFunc(r.Spec.Nudges, func(n Nudge) bool { return n.Iteration == r.Mixture.Iteration })
}

// nudged branches off a walk.
func (r *run) nudged(ctx context.Context, w *walk, n Nudge) (*walk, error) {
	timeline, err := r.advance(ctx, w, n.Iteration)
	if err != nil {
		return nil, err
	}
	from := timeline.History[n.Iteration].Mixture
	components := slices.Clone(from.Components)
	if n.Component >= len(components) || int(n.Parameter) >= len(Location(components[0])) {
		return nil, Usagef("--nudge names a component or a mean that the mixture does not have")
	}
	for k := range components {
		shared := n.Parameter == Width && r.spec.Covariance == em.Tied
		if k == n.Component || shared {
			components[k] = n.apply(components[k])
		}
	}
	// The background keeps its weight, and the components share the rest.
	total := 0.0
	for _, c := range components {
		total += c.Weight
	}
	for k := range components {
		components[k].Weight *= (1 - from.Background) / total
	}
	start, err := w.problem.Start(components)
	if err != nil {
		return nil, err
	}
	return newWalk(ctx, w.problem, timeline.History[:n.Iteration], start)
}

// Location is a component's mean, or its curve's centred coefficients.
func Location(c em.Component) []float64 {
	if len(c.Curve.Coefficients) > 0 {
		return c.Curve.Coefficients
	}
	return c.Mean
}

// Spread is a component's sd in each column, or the sd around its curve.
func Spread(c em.Component) []float64 {
	if len(c.Curve.Coefficients) > 0 {
		return []float64{c.Sigma}
	}
	return c.SD
}

func (n Nudge) apply(c em.Component) em.Component {
	factor := math.Exp(n.By)
	switch n.Parameter {
	case Weight:
		c.Weight *= factor
	case Width:
		c.Sigma, c.SD = c.Sigma*factor, slices.Clone(c.SD)
		floats.Scale(factor, c.SD)
	default:
		c.Mean, c.Curve.Coefficients = slices.Clone(c.Mean), slices.Clone(c.Curve.Coefficients)
		Location(c)[n.Parameter] += n.By
	}
	return c
}
