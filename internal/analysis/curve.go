package analysis

import (
	"context"
	"math"

	"github.com/likely/likely/em"
	"github.com/likely/likely/fit"
)

// CurveFit is a fitted polynomial with all that is reported beside it.
type CurveFit struct {
	*fit.Polynomial
	Unshifted   *fit.Polynomial // the fit before Spec.Shift moved it
	Diagnostics fit.Diagnostics
	Scores      []fit.Score // by degree
	Best        int         // the automatic degree among Scores
	ByDegree    ErrorCurve
	ByRidge     ErrorCurve // only in the explorer, while there is a penalty
	Predictions []fit.Prediction
	Solutions   []fit.Solution
	Unsolved    []float64 // the targets that the curve never reaches
	Coverage    Coverage
	// Reference is the fit that sets the scale of the residuals, so that it holds still.
	Reference *fit.Polynomial
}

// NoResiduals reports whether the curve passes through every point, so that the noise is unknown.
func (c *CurveFit) NoResiduals() bool { return c.Interpolates || c.Exact }

var unchecked = fit.Diagnostics{LOORMSE: math.NaN(), Outlier: -1, Leverage: -1}

func (r *run) curve(ctx context.Context) (*Result, error) {
	path, err := r.path(ctx)
	if err != nil {
		return nil, err
	}
	c := CurveFit{Scores: path.Scores(), Best: path.Best(), Diagnostics: unchecked}
	if r.spec.Bayes {
		c.Best = path.BestBayes()
	}
	degree := r.spec.Degree
	if degree == Unset {
		degree = c.Best
	}
	if c.Unshifted, err = r.spec.solve(path, degree); err != nil {
		return nil, err
	}
	if c.Reference, err = path.Fit(path.Best()); err != nil {
		return nil, err
	}
	if _, known := r.data.curves.peek(r.curveKey(degree)); r.exploring() && r.large() && !known {
		c.ByDegree, _ = r.data.errors.peek(byDegree)
		if _, err := r.finishCurve(c, true); err != nil {
			return nil, err
		}
		r.breathe(ctx)
	}
	if c.ByDegree, err = r.errorByDegree(ctx, path); err != nil {
		return nil, err
	}
	checked, err := r.check(ctx, path, c.Unshifted)
	if err != nil {
		return nil, err
	}
	c.Unshifted, c.Diagnostics = checked.Polynomial, checked.Diagnostics
	if c.ByRidge, err = r.errorByRidge(ctx, path, degree); err != nil {
		return nil, err
	}
	if c.Coverage, err = r.coverage(ctx, degree); err != nil {
		return nil, err
	}
	return r.finishCurve(c, false)
}

// path factorises as far as is needed: the explorer and the automatic choice need every degree.
func (r *run) path(ctx context.Context) (*fit.Path, error) {
	top := r.spec.Degree
	if top == Unset || r.exploring() {
		top = fit.MaxDegree
	}
	r.progress("Fitting", 0)
	return r.data.paths.getSlowly(ctx, r.passes(), keyOf(top), func() (*fit.Path, error) {
		return fit.NewPath(ctx, fit.Data{X: r.data.X[0], Y: r.data.Y, SD: r.data.SD}, top)
	})
}

func (s Spec) solve(path *fit.Path, degree int) (*fit.Polynomial, error) {
	switch {
	case s.Bayes:
		return path.Bayes(degree)
	case s.Ridge > 0:
		return path.Ridge(degree, s.Ridge)
	}
	return path.Fit(degree)
}

func (r *run) curveKey(degree int) string { return keyOf(degree, r.spec.Ridge, r.spec.Bayes) }

// check refines a fit and runs its diagnostics.
func (r *run) check(ctx context.Context, path *fit.Path, p *fit.Polynomial) (*CurveFit, error) {
	r.progress("Checking the residuals", 0)
	return r.data.curves.getSlowly(ctx, r.passes(), r.curveKey(p.Degree), func() (*CurveFit, error) {
		refined, err := path.Refine(ctx, p)
		if err != nil {
			return nil, err
		}
		diagnostics, err := path.Diagnose(ctx, refined)
		return &CurveFit{Polynomial: refined, Diagnostics: diagnostics}, err
	})
}

// finishCurve adds what takes no pass over the data.
func (r *run) finishCurve(c CurveFit, draft bool) (*Result, error) {
	c.Polynomial = c.Unshifted
	if shift := r.spec.Shift; shift.By != 0 {
		if shift.Power > c.Degree {
			return nil, Usagef("--shift names power %d, but the degree is %d", shift.Power, c.Degree)
		}
		c.Polynomial, c.Diagnostics = c.Shift(shift.Power, shift.By), unchecked
	}
	xs, err := r.data.parse(0, r.spec.At)
	if err != nil {
		return nil, Usagef("--at: %v", err)
	}
	for _, x := range xs {
		c.Predictions = append(c.Predictions, c.Predict(x, r.spec.Level))
	}
	ys, err := r.data.parse(1, r.spec.Solve)
	if err != nil {
		return nil, Usagef("--solve: %v", err)
	}
	for _, y := range ys {
		found := c.Solve(y, r.spec.Level)
		if c.Solutions = append(c.Solutions, found...); len(found) == 0 {
			c.Unsolved = append(c.Unsolved, y)
		}
	}
	return r.publish(Result{Curve: &c, Draft: draft}), nil
}

// Robust asks for a curve's degree, columns and edits again, as one curve beside a background for
// wild points. Moved and added points go with the error bars, which a mixture does not take.
func (r *Result) Robust() Spec {
	s := NewSpec(CurveMixture, r.Spec.Source)
	s.X, s.Y, s.Degree, s.K, s.Background = r.Data.References(1), r.Data.Reference(1), r.Curve.Degree, 1, em.On
	if s.Edits = r.Spec.Edits; r.Data.SD != nil {
		s.Edits = Edits{Excluded: r.Spec.Edits.Excluded}
	}
	return s
}
