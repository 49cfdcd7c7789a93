package em

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/likely/likely/fit"
	"github.com/likely/likely/internal/kernel"
)

// curves is the family of polynomials in x with normal noise in y. A location is the coefficients
// of a curve with the centre and scale of form.
type curves struct {
	columns
	form  fit.Centered
	basis *fit.Basis
	tied  bool
	level float64 // y's centre
	unit  float64 // y's spread
}

func newCurves(x []float64, options Options, p *Problem) (curves, error) {
	f := curves{columns: p.columns, tied: options.Covariance == Tied, level: p.center[0], unit: p.spread[0]}
	var err error
	if f.basis, err = fit.NewBasis(x, options.Degree); err == nil {
		sums := f.basis.NewSums()
		sums.Add(x, make([]float64, len(x)), nil)
		f.form, _, _, err = sums.Solve()
	}
	switch {
	case errors.Is(err, fit.ErrConstantX):
		return f, errorf(NoSpread, "%v", err)
	case err != nil:
		return f, errorf(TooFewRows, "%v", err)
	}
	return f, nil
}

func (f curves) layout() layout { return layout{locations: len(f.form.Coefficients), d: 1} }

func (f curves) anchors() int { return len(f.form.Coefficients) }

func (f curves) curve(coefficients []float64) fit.Centered {
	return fit.Centered{Center: f.form.Center, Scale: f.form.Scale, Coefficients: coefficients}
}

func (f curves) through(coefficients []float64, t *table, rows []int) {
	z := pick(t.values[0], rows)
	kernel.Standardize(z, z, f.level, 1/f.unit)
	sums := f.basis.NewSums()
	sums.Add(pick(t.x, rows), z, nil)
	curve, _, _, err := sums.Solve()
	if err == nil && floats.Norm(curve.Coefficients, 1)*f.unit <= MaxMagnitude {
		floats.ScaleTo(coefficients, f.unit, curve.Coefficients)
		coefficients[0] += f.level
	}
}

func (f curves) export(coefficients []float64, sigma factor) Component {
	return Component{Curve: f.curve(slices.Clone(coefficients)), Sigma: sigma[0]}
}

// load rewrites the curve in powers of this family's u, by Horner's rule on v = offset + slope·u.
func (f curves) load(coefficients []float64, sigma factor, c Component) {
	offset, slope := (f.form.Center-c.Curve.Center)/c.Curve.Scale, f.form.Scale/c.Curve.Scale
	clear(coefficients)
	for _, a := range slices.Backward(c.Curve.Coefficients) {
		for j := len(coefficients) - 1; j > 0; j-- {
			coefficients[j] = offset*coefficients[j] + slope*coefficients[j-1]
		}
		coefficients[0] = offset*coefficients[0] + a
	}
	sigma[0] = c.Sigma
}

func (f curves) complete(coefficients []float64, sigma factor, c Component, spread factor) error {
	if terms := len(c.Curve.Coefficients); terms == 0 || terms > len(coefficients) {
		return errorf(BadStart, "each curve of the start needs from 1 to %d coefficients", len(coefficients))
	}
	if c.Curve.Scale == 0 {
		c.Curve.Scale = 1
	}
	if c.Sigma == 0 {
		c.Sigma = spread[0]
	}
	f.load(coefficients, sigma, c)
	if !allInRange(coefficients) || !validSpread(c.Sigma) {
		return errorf(BadStart, "each curve of the start needs finite coefficients and a positive sd")
	}
	return nil
}

// curveEstimator fits each curve's correction to its standardised residuals, by weighted least squares.
type curveEstimator struct {
	curves
	now    state
	noises []noise
	sums   [][]*fit.Sums // by chunk and component; made on first use, since scoring needs none
	totals [][]squares   // likewise
	rss    []float64
}

// squares are weighted sums of squared residuals: those that show, and those that rounding hides.
type squares struct{ shown, hidden float64 }

func (f curves) newEstimator(k, chunks int) estimator {
	e := &curveEstimator{curves: f, noises: newNoises(k, f.columns), rss: make([]float64, k)}
	for range chunks {
		e.sums, e.totals = append(e.sums, make([]*fit.Sums, k)), append(e.totals, make([]squares, k))
	}
	return e
}

func (e *curveEstimator) prepare(s state) {
	e.now = s
	setNoises(e.noises, s)
	for chunk, sums := range e.sums {
		clear(e.totals[chunk])
		for _, used := range sums {
			if used != nil {
				used.Reset()
			}
		}
	}
}

func (e *curveEstimator) logDensity(dst []float64, c int, offset float64, b *block) float64 {
	z := b.column(b.z, c)
	e.curve(e.now.location(c)).Eval(z, b.x[b.from:b.to])
	floats.SubTo(z, b.values[0][b.from:b.to], z)
	kernel.Standardize(z, z, 0, e.noises[c].inverse[0])
	return e.noises[c].logDensity(dst, c, offset, b)
}

func (e *curveEstimator) accumulate(chunk, c int, r []float64, b *block) float64 {
	if e.sums[chunk][c] == nil {
		e.sums[chunk][c] = e.basis.NewSums()
	}
	e.sums[chunk][c].Add(b.x[b.from:b.to], b.column(b.z, c), r)
	count, _, shown := kernel.Moments(r, b.column(b.z, c))
	e.totals[chunk][c].shown += shown
	e.totals[chunk][c].hidden += e.noises[c].hidden(r, c, 0, b)
	return count
}

// refit leaves a curve where it is if its rows do not determine it.
func (e *curveEstimator) refit(next state, counts []float64) {
	for c := range counts {
		sums, total, sigma := e.sums[0][c], e.totals[0][c], e.now.factor(c)[0]
		for chunk := 1; chunk < len(e.sums); chunk++ {
			sums.Merge(e.sums[chunk][c])
			total.shown += e.totals[chunk][c].shown
			total.hidden += e.totals[chunk][c].hidden
		}
		correction, rss, _, err := sums.Solve()
		if err == nil && floats.Norm(correction.Coefficients, 1)*sigma <= MaxMagnitude {
			floats.AddScaled(next.location(c), sigma, correction.Coefficients)
			total.shown = rss
		}
		e.rss[c] = total.shown + total.hidden
	}
	for c, count := range counts {
		rss := e.rss[c]
		if e.tied {
			rss, count = sum(e.rss), sum(counts)
		}
		if count > 0 {
			next.factor(c)[0] *= math.Sqrt(rss / count)
		}
	}
}
