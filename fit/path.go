package fit

import (
	"context"
	"math"
	"sync"
)

// MaxDegree is the highest degree that can be fitted.
const MaxDegree = 30

// Path is one factorisation of the data that serves every degree up to its maximum. Only the methods
// that take a context read the data again. It is safe for concurrent use.
type Path struct {
	*survey
	basis       newton
	pivots      []int // a row for each term, spread over the data
	qr          *triangle
	orthonormal [][]float64
	exhausted   bool      // whether the distinct x values ended the path
	rounding    float64   // the scaled RSS that the rounding of the data can leave
	rss         []float64 // scaled, by degree; 0 where only rounding is left
	errorBars   ErrorBars
	scores      func() []Score
}

// Fit returns the maximum-likelihood polynomial of a degree, refined to full accuracy. Its errors
// are those of [NewPath] and [Path.Fit].
func Fit(ctx context.Context, data Data, degree int) (*Polynomial, error) {
	path, err := NewPath(ctx, data, degree)
	if err != nil {
		return nil, err
	}
	p, err := path.Fit(degree)
	if err != nil {
		return nil, err
	}
	return path.Refine(ctx, p)
}

// NewPath factors the data for the degrees from 0 to maxDegree, or to one less than the number of
// distinct x values if that is lower. No degree's result depends on maxDegree.
//
// The error is a [*RowError], [ErrTooFewRows], [ErrConstantX], [ErrLength], [ErrWeightsSD],
// [ErrDegreeRange] or that of the context.
func NewPath(ctx context.Context, data Data, maxDegree int) (*Path, error) {
	if err := checkDegree(maxDegree, MaxDegree); err != nil {
		return nil, err
	}
	s, err := newSurvey(ctx, data)
	if err != nil {
		return nil, err
	}
	l := newLeja(s)
	s.yOffset = s.Y[l.pivots[0]] * s.yUnit
	qr, err := l.factor(ctx, maxDegree)
	if err != nil {
		return nil, err
	}
	path := &Path{
		survey: s, basis: l.newton, pivots: l.pivots, qr: qr, orthonormal: qr.orthonormal(),
		exhausted: l.terms() <= maxDegree, errorBars: s.outlineSD(),
	}
	path.rounding = path.dataRounding()
	path.rss = path.cleanRSS()
	path.scores = sync.OnceValue(path.scoreAll)
	return path, nil
}

// MaxDegree returns the highest degree on the path.
func (path *Path) MaxDegree() int { return len(path.basis.nodes) }

// Fit returns the maximum-likelihood polynomial of a degree. The curve is accurate to nearly the
// precision of y; [Path.Refine] extends that to each coefficient, however small.
//
// The error is a [*DegreeError] if the data cannot fix that degree, or else [ErrDegreeRange].
func (path *Path) Fit(degree int) (*Polynomial, error) {
	if err := path.check(degree); err != nil {
		return nil, err
	}
	return path.leastSquares(degree).publish(), nil
}

func (path *Path) check(degree int) error {
	if degree > path.MaxDegree() && path.exhausted {
		return &DegreeError{degree, path.basis.terms()}
	}
	return checkDegree(degree, path.MaxDegree())
}

func (path *Path) leastSquares(degree int) solution {
	return solution{
		path: path, basis: path.basis.upTo(degree), design: path.qr, a: path.withOffset(path.qr.solve(degree)),
		factor: path.orthonormal[: degree+1 : degree+1], misfit: make([]float64, degree+1),
		rss: path.rss[degree], parameters: float64(degree + 1), optimal: true,
	}
}

func (path *Path) withOffset(a []float64) []wide {
	out := widen(a)
	out[0] = wideSum(a[0], path.yOffset)
	return out
}

// totalWeight returns the sum of the scaled weights.
func (path *Path) totalWeight() float64 { return path.qr.r[0][0] * path.qr.r[0][0] }

// unscaled turns a scaled, weighted residual into the data's units.
func (f *frame) unscaled(residual float64) float64 {
	return defined(math.Ldexp(residual, -math.Ilogb(f.yUnit)-math.Ilogb(f.rootUnit)))
}

// logUnit is the log of the factor by which weighted residuals are scaled.
func (f *frame) logUnit() float64 {
	return float64(math.Ilogb(f.yUnit)+math.Ilogb(f.rootUnit)) * math.Ln2
}
