package fit

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// PenaltyBasis names the coefficients that [Path.Ridge] and [Path.Bayes] shrink: those of
// Polynomial.Centered after the first. A wiggle within the data needs large ones, and they do not
// depend on the units or origin of x.
const PenaltyBasis = "powers of x scaled to [-1, 1], constant free"

// Ridge returns the polynomial that minimises Σ w·residual² + lambda·Σ c², where the c are the
// coefficients of [PenaltyBasis] and the weights w are scaled to a mean of 1. Its covariance and
// intervals are those of the posterior that reads the penalty as a prior.
//
// The error is [ErrPenalty] or one of [Path.Fit].
func (path *Path) Ridge(degree int, lambda float64) (*Polynomial, error) {
	if lambda < 0 || !finite(lambda) {
		return nil, ErrPenalty
	}
	if err := path.check(degree); err != nil {
		return nil, err
	}
	s := path.penalize(path.powerDesign(degree), lambda*path.totalWeight()/float64(path.n))
	s.lambda = lambda
	return s.publish(), nil
}

// Bayes returns the posterior under a normal prior of precision Alpha on the coefficients of
// [PenaltyBasis] and a flat one on the constant. Alpha and the noise precision Beta maximise the
// evidence; with Data.SD, Beta is 1. The Prediction interval is the posterior predictive.
//
// The errors are those of [Path.Fit].
func (path *Path) Bayes(degree int) (*Polynomial, error) {
	if err := path.check(degree); err != nil {
		return nil, err
	}
	design := path.powerDesign(degree)
	best := path.maximizeEvidence(design, degree)
	s := path.penalize(design, best.penalty)
	s.lambda, s.bayes = best.penalty*float64(path.n)/path.totalWeight(), &best
	return s.publish(), nil
}

// scaledCentering is centering in scaled x.
func (path *Path) scaledCentering() (center, scale float64) {
	center, scale = path.centering()
	return center * path.xUnit, scale * path.xUnit
}

// powerDesign rewrites the factorisation for the powers of t−center.
func (path *Path) powerDesign(degree int) *triangle {
	center, _ := path.scaledCentering()
	design, power := newTriangle(degree+1), []wide{{hi: 1}}
	for j, row := range design.r {
		if j > 0 {
			power = path.basis.timesLinear(power, center)
		}
		for i, v := range path.qr.times(narrow(power)) {
			design.r[i][j] = v
		}
		row[degree+1] = path.qr.projection(j)
	}
	return design
}

// penalize solves the design stacked on a row of √penalty for each penalised coefficient.
func (path *Path) penalize(design *triangle, penalty float64) solution {
	const lightest, heaviest = 1e-200, 1e200 // beyond these the squares leave float64 and the curve no longer moves
	terms := design.terms()
	degree := terms - 1
	if penalty < lightest || degree == 0 {
		return path.leastSquares(degree)
	}
	center, scale := path.scaledCentering()
	stack, roots := newTriangle(terms), make([]float64, terms)
	for j := 1; j < terms; j++ {
		roots[j] = math.Sqrt(min(penalty, heaviest)) * math.Pow(scale, float64(j))
		stack.r[j][j] = roots[j]
	}
	stack.merge(design, newBlock(terms))
	a := stack.solve(degree)
	s := solution{
		path: path, basis: powerBasis(center, degree), design: design, a: path.withOffset(a),
		factor: stack.orthonormal(), misfit: design.times(a), parameters: float64(terms),
	}
	for k, row := range s.factor {
		s.misfit[k] -= design.projection(k)
		for j, v := range row { // the trace of the hat matrix is terms − ‖F·roots‖²
			s.parameters -= v * roots[j] * v * roots[j]
		}
	}
	s.rss = path.aboveRounding(path.rss[degree] + floats.Dot(s.misfit, s.misfit))
	return s
}
