package fit

import (
	"context"

	"gonum.org/v1/gonum/floats"
)

// Basis is a polynomial basis suited to one column of x, for many weighted fits of one degree. It
// keeps no reference to x and is safe for concurrent use.
type Basis struct {
	newton
	xUnit         float64
	center, scale float64
}

// NewBasis returns the basis of a degree for x. Its errors are those of [Fit].
func NewBasis(x []float64, degree int) (*Basis, error) {
	if err := checkDegree(degree, MaxDegree); err != nil {
		return nil, err
	}
	ctx := context.Background()
	s, err := newSurvey(ctx, Data{X: x, Y: x})
	if err != nil {
		return nil, err
	}
	l := newLeja(s)
	if err := l.grow(ctx, degree); err != nil {
		return nil, err
	}
	if l.terms() <= degree {
		return nil, &DegreeError{degree, l.terms()}
	}
	center, scale := s.centering()
	return &Basis{l.newton, s.xUnit, center, scale}, nil
}

// Sums accumulates one weighted least-squares problem in memory that does not grow with the rows.
// It is not safe for concurrent use: give each goroutine its own, and merge them in a fixed order.
type Sums struct {
	basis    *Basis
	triangle *triangle
	scratch  *block
}

// NewSums returns an empty accumulator.
func (b *Basis) NewSums() *Sums {
	return &Sums{basis: b, triangle: newTriangle(b.terms()), scratch: newBlock(b.terms())}
}

// Reset empties the accumulator.
func (s *Sums) Reset() {
	for _, row := range s.triangle.r {
		clear(row)
	}
	clear(s.triangle.rss)
}

// Add takes in rows with weights w, or with weight 1 if w is nil. It checks nothing: the slices must
// be equally long, the values finite and the weights 0 or more.
func (s *Sums) Add(x, y, w []float64) {
	f := frame{Data: Data{X: x, Y: y, Weights: w}, xUnit: s.basis.xUnit, yUnit: 1, rootUnit: 1}
	for from := 0; from < len(x); from += s.scratch.size {
		s.scratch.load(&f, from, len(x))
		s.triangle.add(&f, s.basis.newton, s.scratch)
	}
}

// Merge takes in the rows of another accumulator of the same Basis, which it leaves unchanged.
func (s *Sums) Merge(other *Sums) { s.triangle.merge(other.triangle, s.scratch) }

// Solve returns the curve that minimises rss = Σ w·(y − curve)², and weight = Σ w. If the rows with
// weight do not fix the curve it returns the weight and [ErrSingular].
func (s *Sums) Solve() (c Centered, rss, weight float64, err error) {
	const dependent = 1e-13 // the share of a column that rounding alone can leave
	b, t := s.basis, s.triangle
	weight = t.r[0][0] * t.r[0][0]
	for k, row := range t.r {
		if !finite(row[k]) || row[k] <= dependent*t.columnNorm(k) {
			return Centered{}, 0, weight, ErrSingular
		}
	}
	degree := len(b.nodes)
	coefficients := narrow(b.powers(widen(t.solve(degree)), b.center*b.xUnit, b.scale*b.xUnit))
	if !finite(floats.Sum(coefficients)) {
		return Centered{}, 0, weight, ErrSingular
	}
	return Centered{b.center, b.scale, coefficients}, t.rss[degree], weight, nil
}
