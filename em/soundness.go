package em

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// The likelihood of a mixture is unbounded, and has many maxima that rest on a few rows lying close
// by chance. These rules tell populations from such accidents.
const (
	// thinShare is the variance, over the data's in the same direction, that makes a component thin.
	thinShare = 1e-4
	// majorWeight makes a component too large a part of the data to be called an accident.
	majorWeight = 0.2
	// rareWeight makes a handful of rows outliers rather than a group, unless they lie very close.
	rareWeight = 0.02
	// apartDistance is how many sds from every other component make a component stand alone.
	apartDistance = 4
)

// A standard is how much is asked of a component.
type standard struct {
	choosingK bool // chance clumps must not raise K
	outliers  bool // a background is there for stray rows
}

// leastRows is what it takes to determine a component: d+1 rows, or for a curve degree+2.
func (p *Problem) leastRows() float64 {
	d := len(p.kept)
	if p.covariance != Full {
		d = min(d, 2)
	}
	return float64(p.family.anchors() + d)
}

// lost reports whether a component has shrunk onto a point, line or plane, and is no population.
func (p *Problem) lost(s state) bool {
	flat, excused := 0, 0
	for c, weight := range s.weights()[:s.k] {
		if !p.collapsed(s, c) && !p.withinDither(s, c) {
			continue
		}
		flat++
		// Rounding bounds the likelihood, so a large group within one step is a finding.
		if weight >= majorWeight && p.resolved(s, c) {
			excused++
		}
	}
	noiseless := p.table.x != nil && flat == s.k && s.weights()[s.k] < 0.5 && floats.Min(s.weights()[:s.k])*p.n >= 2*p.leastRows()
	return flat > excused && !noiseless
}

// withinDither reports whether component c is no wider than one dithered value.
func (p *Problem) withinDither(s state, c int) bool {
	const uniformSD = 0.33 // of a unit interval, with a margin
	for i := range p.dither.kept {
		if floats.Norm(s.factor(c).row(i), 2) < uniformSD*p.dither.cell(i, s.location(c)[i]) {
			return true
		}
	}
	return false
}

// resolved reports whether component c is held up, if at all, only by rounding.
func (p *Problem) resolved(s state, c int) bool {
	for i := range s.d {
		row := s.factor(c).row(i)
		if row[i] <= 2*max(p.floors[i], math.Sqrt(thinnest)*floats.Norm(row, 2)) {
			return false
		}
	}
	return true
}

// sound reports whether every component of s is a population.
func (p *Problem) sound(ctx context.Context, s state, by standard) (bool, error) {
	if s.k == 1 && p.box == nil {
		return true, nil
	}
	if p.lost(s) {
		return false, nil
	}
	for c := range s.k {
		if !p.population(s, c, by) {
			return false, nil
		}
	}
	piled, err := p.restsOnPile(ctx, s)
	return !piled, err
}

func (p *Problem) population(s state, c int, by standard) bool {
	weight, least := s.weights()[c], p.leastRows()
	count := weight * p.n
	switch {
	case count < least-0.01:
		return false
	case count >= 5*(least+1):
		return true
	}
	apart := p.apart(s, c)
	if !by.choosingK {
		return !p.thinnerThan(s, c, thinShare) || apart || (weight >= majorWeight && count >= 2*least)
	}
	if weight >= majorWeight {
		return count >= 2*least && (apart || p.table.x != nil || !p.thinnerThan(s, c, math.Sqrt(thinShare))) ||
			apart && count >= least+0.9 && !p.thinnerThan(s, c, thinShare)
	}
	if !apart || count < least+0.9 || (count < 2*least+0.9 && p.thinnerThan(s, c, thinShare)) {
		return false
	}
	needed := 1.0
	if weight < rareWeight {
		needed = 3
	}
	return !by.outliers || p.compactness(s, c) >= needed
}

// thinnerThan reports whether, in some direction, component c has less than that share of the
// variance of the data's bulk: whether Σ − share·S fails to be positive definite.
func (p *Problem) thinnerThan(s state, c int, share float64) bool {
	difference := make(factor, triangle(s.d))
	add := func(f factor, times float64) {
		for i := range s.d {
			for j := range i + 1 {
				for l, v := range f.row(j) {
					difference.row(i)[j] += times * (f.row(i)[l] / p.spread.diagonal(i)) * (v / p.spread.diagonal(j))
				}
			}
		}
	}
	add(s.factor(c), 1)
	add(p.spread, -share)
	return !cholesky(difference, s.d, func(int) float64 { return 0 })
}

// apart reports whether component c's mean is far from every other component. Curves cross, so
// one never stands apart from another.
func (p *Problem) apart(s state, c int) bool {
	if p.table.x != nil {
		return s.k == 1
	}
	white := make([]float64, s.d)
	for other := range s.k {
		if other == c {
			continue
		}
		for i := range white {
			row := s.factor(other).row(i)
			white[i] = (s.location(c)[i] - s.location(other)[i] - floats.Dot(row[:i], white[:i])) / row[i]
		}
		if floats.Norm(white, 2) < apartDistance+math.Sqrt(float64(s.d))-1 {
			return false
		}
	}
	return true
}

// compactness is by how much, in nats a row and column, component c beats a flat density over the range.
func (p *Problem) compactness(s state, c int) float64 {
	total := 0.0
	for i, extent := range p.extent {
		total += math.Log(extent.High-extent.Low) - math.Log(s.factor(c).diagonal(i))
	}
	return total/float64(s.d) - 0.5*math.Log(2*math.Pi*math.E)
}
