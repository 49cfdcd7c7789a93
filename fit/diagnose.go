package fit

import (
	"context"
	"math"

	"github.com/likely/likely/internal/kernel"
)

// Diagnostics says what is wrong with a fit. On data that follows the model, about one sample in a
// hundred has a finding; exact data has none.
type Diagnostics struct {
	// LOORMSE is the leave-one-out error as in [Path.LeaveOneOut], under the fit's own penalty.
	LOORMSE float64
	// Outlier is the row whose residual is too large for chance, or −1. OutlierScore is that
	// residual over its standard error, with the noise taken from Data.SD or from the other rows.
	// If the curve has bent to reach the row, the residual is from the lower degree that fits the rest.
	Outlier      int
	OutlierScore float64
	// Leverage is the row that steers the curve from far beyond the other x values, or −1.
	// LeverageValue is its hat value.
	Leverage      int
	LeverageValue float64

	Pattern bool // the residuals follow a curve of their own
	Uneven  bool // their spread changes with x
	Misfit  bool // χ² is too large for Data.SD
}

// The chance that each test fires on data that follows the model.
const (
	outlierLevel = 0.002
	misfitLevel  = 0.005
	curveLevel   = 0.004
	runsLevel    = 0.001
	unevenLevel  = 0.002
)

// extremes is what a pass over a fit's residuals finds.
type extremes struct {
	press
	outlier, lever int
	drop           float64 // the most that leaving one row out lowers the RSS: residual²/(1 − leverage)
	leverage       float64
}

// Diagnose examines the residuals of p in one pass over the data.
//
// The error is [ErrForeign] or that of the context.
func (path *Path) Diagnose(ctx context.Context, p *Polynomial) (Diagnostics, error) {
	s := p.solution
	if s.path != path {
		return Diagnostics{}, ErrForeign
	}
	found, err := s.extremes(ctx)
	if err != nil {
		return Diagnostics{}, err
	}
	others := refits{path: path, degree: p.Degree}
	d := Diagnostics{
		LOORMSE: others.rmse(ctx, found.press, s), Misfit: p.Chi2P < misfitLevel,
		Outlier: -1, OutlierScore: math.NaN(), Leverage: -1, LeverageValue: math.NaN(),
	}
	if !p.Exact && p.Degree > 0 && found.leverage > 0.2 && path.isolated(found.lever) {
		d.Leverage, d.LeverageValue = found.lever, min(found.leverage, 1)
	}
	if p.Exact || path.faint(s.rss) && !d.Misfit {
		return d, ctx.Err()
	}
	if score, ok := s.judgeOutlier(found); ok {
		d.Outlier, d.OutlierScore = found.outlier, score
		if found.drop > s.rss/2 { // one row has bent the curve, and so shapes the other residuals
			return d, ctx.Err()
		}
	} else if s.optimal && found.leverage > 0.5 && path.n <= patternRows {
		if d.Outlier, d.OutlierScore, err = s.absorbedOutlier(ctx); err != nil || d.Outlier >= 0 {
			return d, err
		}
	}
	sample := path.sampleResiduals(p)
	d.Pattern = sample.runs() || sample.curved(ctx, p.Degree)
	d.Uneven = !d.Pattern && sample.uneven()
	return d, ctx.Err()
}

func (s solution) extremes(ctx context.Context) (extremes, error) {
	f, terms := &s.path.frame, len(s.a)
	a := narrow(s.a)
	a[0] = s.a[0].plus(wide{hi: -f.yOffset}).hi
	parts, err := sweep(ctx, f, terms, func() *extremes { return new(extremes) }, func(e *extremes, b *block) {
		cols, residuals := b.expand(s.basis), b.response(f)
		q, leverages := &b.work[0], &b.work[1]
		kernel.PolyCombine(q, cols, a, b.rows)
		b.subtract(1, q)
		clear(leverages[:b.rows])
		for k, row := range s.factor {
			kernel.PolyCombine(q, cols[:k+1], row, b.rows)
			kernel.PolyAddSquares(leverages, q, b.rows)
		}
		e.add(b, residuals, leverages)
		for i, r := range residuals[:b.size] {
			h := leverages[i]
			if h > e.leverage {
				e.lever, e.leverage = b.from+i, h
			}
			if r*r > e.drop*(1-h) && 1-h > leastSlack {
				e.outlier, e.drop = b.from+i, r*r/(1-h)
			}
		}
	})
	var all extremes
	if err != nil {
		return all, err
	}
	for _, e := range parts {
		all.merge(e.press)
		if e.leverage > all.leverage {
			all.lever, all.leverage = e.lever, e.leverage
		}
		if e.drop > all.drop {
			all.outlier, all.drop = e.outlier, e.drop
		}
	}
	return all, nil
}

func (s solution) df() float64 { return max(0, float64(s.path.n)-s.parameters) }

// judgeOutlier returns the largest studentised residual, and whether it is too large for the largest
// of n (Bonferroni).
func (s solution) judgeOutlier(found extremes) (score float64, outlying bool) {
	const fewestDF = 3
	path, df := s.path, s.df()
	if df < fewestDF {
		return 0, false
	}
	terms, tails := split(s.a)
	residual := path.Y[found.outlier]*path.yUnit - s.basis.at(terms, tails, path.X[found.outlier]*path.xUnit).hi
	rest := max(s.rss-found.drop, 16*epsilon*s.rss)
	score, level := math.Sqrt(found.drop/rest*(df-1)), 1-outlierLevel/float64(path.n)
	if path.SD == nil {
		return math.Copysign(score, residual), score > Noise{DF: df - 1}.quantile(level)
	}
	// Where every error bar is too small, no one row is to blame.
	known, threshold := path.unscaled(math.Sqrt(found.drop)), Noise{Known: true}.quantile(level)
	return math.Copysign(known, residual), known > threshold && (score > threshold || path.unscaled(path.unscaled(rest)) < df)
}

// absorbedOutlier looks for a row that the curve has bent to reach, as a high degree can near an end:
// the outlier of a lower degree that fits the other rows about as well.
func (s solution) absorbedOutlier(ctx context.Context) (row int, score float64, err error) {
	const allowance = 2 // in variance, which the higher degree has understated by fitting the noise
	for degree := range len(s.a) - 2 {
		lower := s.path.leastSquares(degree)
		found, err := lower.extremes(ctx)
		if err != nil {
			return -1, math.NaN(), err
		}
		if (lower.rss-found.drop)/(lower.df()-1) > allowance*s.rss/s.df() {
			continue
		}
		if score, ok := lower.judgeOutlier(found); ok {
			return found.outlier, score, nil
		}
	}
	return -1, math.NaN(), nil
}

// isolated reports whether a row is further from all other x values than half again their range.
// Leverage alone is no sign of trouble: the ends of an even grid have most of it at a high degree.
func (path *Path) isolated(row int) bool {
	const fewestRows, gap = 8, 1.5
	lo, hi := math.Inf(1), math.Inf(-1)
	for i, x := range path.X {
		if i != row && path.used(i) {
			lo, hi = min(lo, x*path.xUnit), max(hi, x*path.xUnit)
		}
	}
	t := path.X[row] * path.xUnit
	return path.n >= fewestRows && max(t-hi, lo-t) > gap*(hi-lo)
}
