package fit

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Polynomial is a fitted curve with its statistics.
//
// As in R's lm, sums of squares are weighted. With Data.SD the weights are 1/sd², so RSS equals Chi2
// and Sigma and ResidualSD are in units of each row's sd; the standard errors and intervals then come
// from the sds alone, and σ is not a parameter.
type Polynomial struct {
	Degree int
	N      int // rows of non-zero weight

	Coefficients   []float64 // of ascending powers of x
	StandardErrors []float64
	Covariance     [][]float64
	Centered       Centered

	RSS        float64 // Σ weight·residual²
	Sigma      float64 // √(RSS/N), the maximum-likelihood noise
	Beta       float64 // the noise precision: 1/Sigma², or that of greatest evidence for a Bayesian fit
	ResidualSD float64 // √(RSS/DF)
	DF         float64 // N less the number of coefficients, or their effective number under a penalty
	RSquared   float64

	LogLikelihood float64
	AIC, BIC      float64 // σ counts as a parameter
	Chi2, Chi2P   float64 // with Data.SD: χ², and the chance of a larger one on DF degrees of freedom

	Lambda      float64 // the penalty; 0 for least squares
	Alpha       float64 // of a Bayesian fit: the prior precision of the penalised coefficients
	LogEvidence float64 // of a Bayesian fit

	Interpolates bool // the curve has as many coefficients as rows, and passes through them all
	Exact        bool // the residuals are rounding only, and RSS is given as 0

	Predictor

	solution solution
}

// solution is a curve in the scaled units of its path.
type solution struct {
	path       *Path
	basis      newton
	design     *triangle   // the data in this basis
	a          []wide      // the coefficients in this basis
	factor     [][]float64 // lower triangular F, where σ²·FᵀF is the covariance of a
	misfit     []float64   // R·a − Qᵀy
	rss        float64
	parameters float64
	optimal    bool // whether it is the least-squares curve
	lambda     float64
	bayes      *evidence
}

func (s solution) publish() *Polynomial {
	path := s.path
	score := path.score(s.rss, s.parameters)
	p := &Polynomial{
		Degree: len(s.a) - 1, N: path.n, Coefficients: unscale(s.powers(0, 1, roundingShare), path.xUnit, path.yUnit),
		RSS: score.RSS, Sigma: score.RMSE, Beta: defined(1 / score.RMSE / score.RMSE),
		DF: s.df(), RSquared: defined(1 - s.rss/path.rss[0]),
		LogLikelihood: score.LogLikelihood, AIC: score.AIC, BIC: score.BIC, Chi2: score.Chi2, Chi2P: math.NaN(),
		Lambda: s.lambda, Alpha: math.NaN(), LogEvidence: math.NaN(),
		Interpolates: score.Exact && len(s.a) == path.n, Exact: score.Exact, solution: s,
	}
	if s.optimal && p.Degree == 0 && finite(p.RSquared) {
		p.RSquared = 0 // whatever refining has done to the last digit of the RSS
	}
	p.ResidualSD = path.unscaled(math.Sqrt(s.rss / p.DF))
	if p.DF > 0 && finite(p.Chi2) {
		p.Chi2P = distuv.ChiSquared{K: p.DF}.Survival(p.Chi2)
	}
	center, scale := path.centering()
	p.Centered = Centered{center, scale, s.centered(center, scale, roundingShare)}
	p.Predictor = Predictor{
		Lo: path.lo, Hi: path.hi, XUnit: path.xUnit, YUnit: path.yUnit, RootUnit: path.rootUnit,
		Nodes: s.basis.nodes, Scales: s.basis.scales, Factor: s.factor, ErrorBars: path.errorBars,
	}
	p.Terms, p.Tails = split(s.a)
	p.setNoise()
	p.setCovariance()
	return p
}

// setNoise chooses the noise behind the intervals.
func (p *Polynomial) setNoise() {
	path, bayes := p.solution.path, p.solution.bayes
	switch {
	case path.SD != nil:
		p.Noise = Noise{Plugin: 1, SD: 1, Known: true}
	case bayes != nil:
		p.Noise = Noise{Plugin: bayes.noise, SD: bayes.noise, Known: true}
	case finite(p.ResidualSD):
		p.Noise = Noise{Plugin: p.Sigma, SD: p.ResidualSD, DF: p.DF}
	}
	if bayes != nil {
		p.Beta = defined(1 / p.Noise.SD / p.Noise.SD)
		p.LogEvidence = bayes.logEvidence
		if p.Degree > 0 {
			root := 1 / path.rootUnit / p.Noise.SD
			p.Alpha = defined(bayes.penalty * root * root)
		}
	}
}

// setCovariance writes each row of the factor in powers of x. A coefficient's variance is the sum of
// its squares over those rows, in which nothing cancels.
func (p *Polynomial) setCovariance() {
	terms := p.Degree + 1
	loadings := newMatrix(terms, terms)
	for k, row := range p.Factor {
		for j, v := range p.basis().powers(widen(row), 0, 1) {
			loadings[j][k] = v.hi
		}
	}
	noise, exponent := math.Frexp(p.Noise.estimate())
	p.StandardErrors, p.Covariance = make([]float64, terms), newMatrix(terms, terms)
	for j, row := range loadings {
		norm := floats.Norm(row, 2)
		floats.Scale(1/norm, row)
		se := defined(math.Ldexp(norm*noise, exponent+math.Ilogb(p.RootUnit)+j*math.Ilogb(p.XUnit)))
		p.StandardErrors[j], p.Covariance[j][j] = se, defined(se*se)
		for i, other := range loadings[:j] {
			p.Covariance[j][i] = defined(floats.Dot(row, other) * se * p.StandardErrors[i])
			p.Covariance[i][j] = p.Covariance[j][i]
		}
	}
}

// roundingShare is the share of y below which a term is rounding in the extended arithmetic.
const roundingShare = 0x1p-84

// powers returns the coefficients of scaled y in powers of (t−center)/scale. A term below the given
// share of y all over the data becomes 0, so that y = x² has no constant of 1e-33.
func (s solution) powers(center, scale, share float64) []float64 {
	path, out := s.path, narrow(s.basis.powers(s.a, center, scale))
	matters, judged := make([]bool, len(out)), false
	for _, row := range append([]int{path.sample[0], path.sample[len(path.sample)-1]}, path.pivots[:len(out)]...) {
		u, y := math.Abs(path.X[row]*path.xUnit-center)/scale, math.Abs(path.Y[row]*path.yUnit)
		if y == 0 {
			continue
		}
		judged = true
		power := 1.0
		for k, c := range out {
			matters[k] = matters[k] || !finite(c) || math.Abs(c)*power > share*y
			power *= u
		}
	}
	for k := range out {
		if judged && !matters[k] && math.Abs(out[k])*math.Pow(s.reach(center, scale), float64(k)) <= share {
			out[k] = 0
		}
	}
	return out
}

// centered returns the coefficients of y in powers of (x−center)/scale.
func (s solution) centered(center, scale, share float64) []float64 {
	return unscale(s.powers(center*s.path.xUnit, scale*s.path.xUnit, share), 1, s.path.yUnit)
}

// reach is the largest |t−center|/scale in the data.
func (s solution) reach(center, scale float64) float64 {
	return max(s.path.hi*s.path.xUnit-center, center-s.path.lo*s.path.xUnit) / scale
}

// CoefficientIntervals returns the interval that holds each coefficient with probability level.
func (p *Polynomial) CoefficientIntervals(level float64) []Interval {
	quantile := p.Noise.quantile(level)
	out := make([]Interval, len(p.Coefficients))
	for k, c := range p.Coefficients {
		out[k] = around(c, quantile*p.StandardErrors[k])
	}
	return out
}

// Draws returns n curves from the posterior of the coefficients, so that at each x they fall in the
// confidence band as often as its level says. Where no noise is left to estimate they all equal the
// fitted curve.
func (p *Polynomial) Draws(n int, seed uint64) []func(x float64) float64 {
	random := rand.New(rand.NewPCG(seed, 0))
	curves := make([]func(float64) float64, max(n, 0))
	for i := range curves {
		spread := p.Noise.SD * p.RootUnit * p.YUnit
		if df := p.Noise.DF; df > 0 {
			spread *= math.Sqrt(df / distuv.ChiSquared{K: df, Src: random}.Rand())
		}
		curve := p.Predictor
		curve.Terms = slices.Clone(p.Terms)
		for k, row := range p.Factor {
			floats.AddScaled(curve.Terms[:k+1], spread*random.NormFloat64(), row)
		}
		curves[i] = curve.At
	}
	return curves
}

// Shift returns the curve with delta added to the coefficient of x^power and the others unchanged,
// with its own RSS, noise and likelihood. It panics if power is negative or above the degree.
func (p *Polynomial) Shift(power int, delta float64) *Polynomial {
	coefficients := slices.Clone(p.Coefficients)
	coefficients[power] += delta
	if delta == 0 {
		return p
	}
	s := p.solution
	move := []wide{{hi: math.Ldexp(delta, math.Ilogb(p.YUnit)-power*math.Ilogb(p.XUnit))}}
	for range power {
		move = s.basis.timesLinear(move, 0)
	}
	s.a, s.misfit, s.optimal, s.bayes = slices.Clone(s.a), slices.Clone(s.misfit), false, nil
	for k, change := range s.design.times(narrow(move)) {
		s.a[k] = s.a[k].plus(move[k])
		s.rss += change * (2*s.misfit[k] + change)
		s.misfit[k] += change
	}
	s.rss = s.path.aboveRounding(s.rss)
	moved := s.publish()
	moved.Coefficients = coefficients
	return moved
}
