package em

import (
	"context"
	"math"
	"slices"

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
// Curves that all pass exactly through many rows are the answer to data without noise.
func (p *Problem) lost(s state) bool {
	flat := 0
	for c := range s.k {
		if p.withinBin(s, c) {
			return true
		}
		if p.collapsed(s, c) {
			flat++
		}
	}
	noiseless := p.table.x != nil && flat == s.k && s.weights()[s.k] < 0.5 && floats.Min(s.weights()[:s.k])*p.n >= 2*p.leastRows()
	return flat > 0 && !noiseless
}

// collapsed reports whether component c has no width left in some direction. Lying within one
// rounding step bounds the likelihood, and is a finding if the component is a major one, or if
// the column has hardly any other value.
func (p *Problem) collapsed(s state, c int) bool {
	const uniformSD = 0.33 // of a unit interval, with a margin
	f := s.factor(c)
	for i, j := range p.kept {
		width := f.diagonal(i)
		if width <= 2*max(p.leastWidth(s, c, i), f.blur(i)) {
			return true
		}
		if s.weights()[c] >= majorWeight || (p.discrete != nil && p.discrete[j]) {
			continue
		}
		if width <= 1.05*p.floor(s, c, i) ||
			p.dither.kept != nil && floats.Norm(f.row(i), 2) < uniformSD*p.dither.cell(i, s.location(c)[i]) {
			return true
		}
	}
	return false
}

// withinBin reports whether component c is so narrow that it fits a bin's two points, not its rows.
func (p *Problem) withinBin(s state, c int) bool {
	if p.bins == nil {
		return false
	}
	above, _ := slices.BinarySearch(p.table.values[0], s.location(c)[0])
	return s.factor(c)[0] < 0.35*min(p.bins[max(above-1, 0)], p.bins[min(above, len(p.bins)-1)])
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

// population judges component c by its size and shape.
func (p *Problem) population(s state, c int, by standard) bool {
	weight, least := s.weights()[c], p.leastRows()
	count, major := weight*p.n, weight >= majorWeight
	switch {
	case count < least-0.01:
		return false
	case by.choosingK && by.outliers && !major && p.compactness(s, c) < 0.1:
		return false // a background in disguise
	case count >= 5*(least+1):
		return true
	case by.choosingK:
		return p.group(s, c, by)
	}
	return !p.thinnerThan(s, c, thinShare) || p.distance(s, c) >= apartDistance || (major && count >= 2*least)
}

// group reports whether a handful of rows is evidence enough to raise K. The fewer they are, the
// further they must stand from the rest, and the closer together.
func (p *Problem) group(s state, c int, by standard) bool {
	weight, least := s.weights()[c], p.leastRows()
	count, major := math.Round(weight*p.n), weight >= majorWeight
	distance := p.distance(s, c)
	switch {
	case distance < apartDistance:
		return major && count > 2*least && !s.narrowest(c) ||
			p.table.x == nil && weight >= rareWeight && count > 2*least+3 && !p.thinnerThan(s, c, 3*thinShare)
	case count <= least, count <= 2*least && p.thinnerThan(s, c, thinShare):
		return false
	case major:
		return count > 2*least || distance >= 2*apartDistance
	case !by.outliers:
		return true
	case weight >= rareWeight:
		return p.compactness(s, c) >= 1
	case count > 3*least:
		return p.compactness(s, c) >= 3
	}
	return p.compactness(s, c) >= 5
}

// narrowest reports whether component c is, in some column, far narrower than another component.
func (s state) narrowest(c int) bool {
	const ratio = 2.5
	for other := range s.k {
		for i := range s.d {
			if s.factor(other).diagonal(i) > ratio*s.factor(c).diagonal(i) {
				return true
			}
		}
	}
	return false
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

// distance is how many sds component c's mean lies from the nearest other component, beyond what is
// usual in that many columns. Curves cross, so theirs is 0.
func (p *Problem) distance(s state, c int) float64 {
	if p.table.x != nil && s.k > 1 {
		return 0
	}
	nearest, white := math.Inf(1), make([]float64, s.d)
	for other := range s.k {
		if other == c {
			continue
		}
		for i := range white {
			row := s.factor(other).row(i)
			white[i] = (s.location(c)[i] - s.location(other)[i] - floats.Dot(row[:i], white[:i])) / row[i]
		}
		nearest = min(nearest, floats.Norm(white, 2)+1-math.Sqrt(float64(s.d)))
	}
	return nearest
}

// compactness is by how much, in nats a row and column, component c beats a flat density over the range.
func (p *Problem) compactness(s state, c int) float64 {
	total := 0.0
	for i, extent := range p.extent {
		total += math.Log(extent.High-extent.Low) - math.Log(s.factor(c).diagonal(i))
	}
	return total/float64(s.d) - 0.5*math.Log(2*math.Pi*math.E)
}
