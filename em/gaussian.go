package em

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/likely/likely/internal/kernel"
)

// gaussian is the family of normal distributions over the kept columns.
type gaussian struct {
	columns
	covariance Covariance
	relations  []relation // of the dropped columns to the kept ones
}

func (g gaussian) layout() layout { return layout{locations: len(g.kept), d: len(g.kept)} }

func (gaussian) anchors() int { return 1 }

func (gaussian) through(mean []float64, t *table, rows []int) {
	for j, column := range t.values {
		mean[j] = 0
		for _, i := range rows {
			mean[j] += column[i] / float64(len(rows))
		}
	}
}

// gaussianEstimator sums the moments of z, which is measured from the current mean and so loses
// no digits to an offset in the data.
type gaussianEstimator struct {
	layout
	covariance Covariance
	now        state
	noises     []noise
	sums       []state // by chunk: Σrz in place of each mean, Σrzzᵀ in place of each factor
	floors     []float64
}

func (g gaussian) newEstimator(k, chunks int) estimator {
	e := &gaussianEstimator{layout: g.layout(), covariance: g.covariance, noises: newNoises(k, g.columns)}
	e.floors = make([]float64, e.d)
	for range chunks {
		e.sums = append(e.sums, e.newState(k))
	}
	return e
}

func (e *gaussianEstimator) prepare(s state) {
	e.now = s
	setNoises(e.noises, s)
	for _, sums := range e.sums {
		clear(sums.values)
	}
}

func (e *gaussianEstimator) logDensity(dst []float64, c int, offset float64, b *block) float64 {
	n, z := &e.noises[c], b.of(b.z, c)
	for j, mean := range e.now.location(c) {
		kernel.Standardize(b.column(z, j), b.values[j][b.from:b.to], mean, n.inverse[j])
	}
	return n.logDensity(dst, c, offset, b)
}

func (e *gaussianEstimator) accumulate(chunk, c int, r []float64, b *block) (count float64) {
	first, second, z := e.sums[chunk].location(c), e.sums[chunk].factor(c), b.of(b.z, c)
	for j := range first {
		row := second.row(j)
		s0, s1, s2 := kernel.Moments(r, b.column(z, j))
		count = s0
		first[j] += s1
		row[j] += s2 + e.noises[c].hidden(r, c, j, b)
		if e.covariance.correlated() {
			kernel.Cross(row[:j], r, b.column(z, j), z)
		}
	}
	return count
}

func (e *gaussianEstimator) refit(next state, counts []float64) {
	sums := e.sums[0]
	for _, more := range e.sums[1:] {
		floats.Add(sums.values, more.values)
	}
	if e.covariance == Tied {
		e.refitTied(next, counts)
		return
	}
	for c, count := range counts {
		if count == 0 {
			continue
		}
		clear(e.floors)
		e.recenter(next, c, count)
		scatter := sums.factor(c)
		if e.covariance == Spherical {
			e.equalize(scatter)
		}
		e.factorize(next.factor(c), scatter, c, count)
	}
}

func (e *gaussianEstimator) refitTied(next state, counts []float64) {
	clear(e.floors)
	pooled := e.sums[0].factor(0)
	for c, count := range counts {
		if count > 0 {
			e.recenter(next, c, count)
		}
		if c > 0 {
			floats.Add(pooled, e.sums[0].factor(c))
		}
	}
	e.factorize(next.factor(0), pooled, 0, sum(counts))
	for c := 1; c < next.k; c++ {
		copy(next.factor(c), next.factor(0))
	}
}

// recenter writes the new mean, moves the second moments to it, and notes in floors how much of
// them that subtraction leaves in doubt.
func (e *gaussianEstimator) recenter(next state, c int, count float64) {
	first, second := e.sums[0].location(c), e.sums[0].factor(c)
	for i, total := range first {
		row, shift := second.row(i), total/count
		next.location(c)[i] = e.now.location(c)[i] + shift*e.now.factor(c).diagonal(i)
		e.floors[i] += thinnest * row[i]
		row[i] -= shift * total
		if e.covariance.correlated() {
			for j, other := range first[:i] {
				row[j] -= shift * other
			}
		}
	}
}

// equalize gives every column the mean of the variances.
func (e *gaussianEstimator) equalize(scatter factor) {
	total, floor := 0.0, floats.Max(e.floors)
	for i := range e.d {
		total += scatter.diagonal(i)
	}
	for i := range e.d {
		scatter.row(i)[i], e.floors[i] = total/float64(e.d), floor
	}
}

// factorize sets f to the factor of scatter/count, taken from component c's z to the fitted scale.
func (e *gaussianEstimator) factorize(f, scatter factor, c int, count float64) {
	for i, v := range scatter {
		f[i] = v / count
	}
	// In these units the old pivots are 1. A floor above that could lower the likelihood.
	old := e.now.factor(c)
	for i := range e.d {
		blur := old.blur(i) / old.diagonal(i)
		e.floors[i] = min(max(e.floors[i]/count, blur*blur, thinnest*thinnest), 1)
	}
	// The regressions use the true pivots, down to their rounding error.
	cholesky(f, e.d, func(i int) float64 { return e.floors[i] / 1000 })
	for i := range e.d {
		f.widen(i, math.Sqrt(e.floors[i]))
	}
	for i := range e.d {
		row, unit := f.row(i), old.diagonal(i)
		for j := range row {
			row[j] *= unit
		}
	}
}

func (g gaussian) export(mean []float64, f factor) Component {
	d := len(g.log)
	c := Component{Mean: make([]float64, d), SD: make([]float64, d), Cholesky: make([][]float64, d)}
	for j := range d {
		c.Cholesky[j] = make([]float64, j+1)
	}
	for i, j := range g.kept {
		c.Mean[j] = mean[i]
		for l, v := range f.row(i) {
			c.Cholesky[j][g.kept[l]] = v
		}
	}
	for _, r := range g.relations {
		r.fill(&c)
	}
	representable := true
	for j, row := range c.Cholesky {
		c.SD[j] = floats.Norm(row, 2)
		representable = representable && (c.SD[j] == 0 || math.Abs(math.Log10(c.SD[j])) <= 150)
	}
	if representable {
		c.Covariance = make([][]float64, d)
		for i := range d {
			c.Covariance[i] = make([]float64, d)
			for j := range i + 1 {
				v := floats.Dot(c.Cholesky[i][:j+1], c.Cholesky[j])
				c.Covariance[i][j], c.Covariance[j][i] = v, v
			}
		}
	}
	return c
}

func (g gaussian) load(mean []float64, f factor, c Component) {
	for i, j := range g.kept {
		mean[i] = c.Mean[j]
		copy(f.row(i), pick(c.Cholesky[j], g.kept[:i+1]))
	}
}

// complete takes the correlations from Cholesky or else Covariance, and the widths from SD if given.
func (g gaussian) complete(mean []float64, f factor, c Component, spread factor) error {
	d := len(g.log)
	if len(c.Mean) != d || !allInRange(c.Mean) {
		return errorf(BadStart, "each mean of the start needs %d finite values, one for each column", d)
	}
	switch {
	case validNormal(c, d, g.ignored()):
		g.load(mean, f, c)
	case c.Covariance != nil:
		if !g.factorOf(f, c.Covariance) {
			return errorf(BadStart, "each covariance of the start must be a positive definite %d×%d matrix", d, d)
		}
	default:
		for i := range g.kept {
			f.row(i)[i] = floats.Norm(spread.row(i), 2)
		}
	}
	copy(mean, pick(c.Mean, g.kept))
	if c.SD == nil {
		return nil
	}
	for i, j := range g.kept {
		if len(c.SD) != d || !validSpread(c.SD[j]) {
			return errorf(BadStart, "each sd of the start needs %d positive values, one for each column", d)
		}
		row, old := f.row(i), floats.Norm(f.row(i), 2)
		for l := range row {
			row[l] = row[l] / old * c.SD[j]
		}
	}
	return nil
}

func (g gaussian) factorOf(f factor, covariance [][]float64) bool {
	if len(covariance) != len(g.log) {
		return false
	}
	for i, j := range g.kept {
		if len(covariance[j]) != len(g.log) || !finite(covariance[j]) {
			return false
		}
		copy(f.row(i), pick(covariance[j], g.kept[:i+1]))
	}
	return cholesky(f, len(g.kept), func(int) float64 { return 0 })
}
