package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// Score says how well the least-squares fit of one degree does. The fields that it shares with
// [Polynomial] mean the same.
type Score struct {
	Degree        int
	RSS           float64
	RMSE          float64 // √(RSS/n)
	LogLikelihood float64
	AIC, BIC      float64
	Criterion     float64 // what [Path.Best] minimises; NaN where the likelihood is unbounded
	Chi2          float64
	LogEvidence   float64 // of [Path.Bayes] at this degree
	Exact         bool
}

// Scores returns the score of each degree from 0 to path.MaxDegree().
func (path *Path) Scores() []Score { return slices.Clone(path.scores()) }

// Best returns the degree to use when none is given: the lowest that fits exactly with a row to
// spare, or else the one of least Criterion. That is −2 log L plus a charge for each term: the larger
// of those of BIC, which alone over-fits few rows, and AICc, which alone over-fits many.
func (path *Path) Best() int {
	return path.choose(path.criteria())
}

// BestBayes returns the lowest degree that fits exactly with a row to spare, or else the one of
// greatest evidence.
func (path *Path) BestBayes() int {
	var costs []float64
	for _, s := range path.scores() {
		costs = append(costs, -s.LogEvidence)
	}
	return path.choose(costs)
}

func (path *Path) choose(costs []float64) int {
	if path.n == 2 {
		return path.MaxDegree()
	}
	const realGain = 100 // rounding errors have patterns too, but no term shrinks their RSS this much
	best, last := 0, min(path.MaxDegree(), path.n-2)
	for degree, rss := range path.rss[:last+1] {
		if rss == 0 || path.SD == nil && path.faint(rss) && rss <= realGain*path.qr.rss[min(degree+2, last)] {
			return degree
		}
		if costs[degree] < costs[best] {
			best = degree
		}
	}
	return best
}

func (path *Path) scoreAll() []Score {
	criteria, powers := path.criteria(), path.powerDesign(path.MaxDegree())
	scores := make([]Score, len(criteria))
	for degree := range scores {
		s := path.score(path.rss[degree], float64(degree+1))
		s.Degree, s.Criterion = degree, criteria[degree]
		s.LogEvidence = path.maximizeEvidence(powers, degree).logEvidence
		scores[degree] = s
	}
	return scores
}

// score rates a curve by its scaled RSS and its number of free coefficients.
func (path *Path) score(rss, parameters float64) Score {
	n, norm := float64(path.n), path.unscaled(math.Sqrt(rss))
	s := Score{
		RSS: path.unscaled(path.unscaled(rss)), RMSE: path.unscaled(math.Sqrt(rss / n)),
		Chi2: math.NaN(), Exact: rss == 0,
	}
	if path.SD != nil {
		s.Chi2 = s.RSS
		s.LogLikelihood = defined(path.logRoots - (n*math.Log(2*math.Pi)+norm*norm)/2)
	} else {
		s.LogLikelihood = path.profileLikelihood(rss, n)
		parameters++
	}
	s.AIC = 2*parameters - 2*s.LogLikelihood
	s.BIC = math.Log(n)*parameters - 2*s.LogLikelihood
	return s
}

// profileLikelihood is log L of n residuals with σ² at its maximum, RSS/n.
func (path *Path) profileLikelihood(rss, n float64) float64 {
	return defined(path.logRoots + n*path.logUnit() - n/2*(math.Log(2*math.Pi*rss/n)+1))
}

// criteria returns the Criterion of each degree.
func (path *Path) criteria() []float64 {
	const knownStep = 4 // with known sds a term must be worth two standard errors
	n := float64(path.n)
	out := make([]float64, path.basis.terms())
	charges := max(2*math.Log(n), aiccPenalty(max(n, 4), 2))
	for degree := range out {
		terms, rss := float64(degree+1), path.rss[degree]
		if degree > 0 {
			charges += termCharge(n, degree)
		}
		cost := charges - 2*path.profileLikelihood(rss, n)
		if path.SD != nil {
			// Error bars that are all too small must not buy terms that fit the noise, so a model
			// that widens them by a common factor competes with the one that trusts them.
			s := path.score(rss, terms)
			if trusting := terms*max(knownStep, math.Log(n)) - 2*s.LogLikelihood; s.Chi2 <= n || trusting < cost {
				cost = trusting
			}
		}
		out[degree] = defined(cost)
	}
	return out
}

func aiccPenalty(n, parameters float64) float64 { return 2 * parameters * n / (n - parameters - 1) }

// termCharge is what raising the degree to this one must gain in 2 log L. AICc's charge is held
// between the gains that an F test finds significant at 5% and at 1%. Below that it lets too many
// terms in at a few dozen rows; above, it grows without bound and would deny four points their line.
// A line and a parabola need only 5%.
func termCharge(n float64, degree int) float64 {
	const manyRows = 200 // from here BIC's charge is the largest
	parameters, df := float64(degree+2), n-float64(degree+1)
	significant := func(level float64) float64 { return -n * math.Log(mathext.InvRegIncBeta(df/2, 0.5, level)) }
	switch {
	case n > manyRows:
		return math.Log(n)
	case df < 1:
		return math.Inf(1)
	case n == 3: // the test has so little power that it would refuse a line with R² = 0.99
		return significant(0.2)
	}
	aicc, least := math.Inf(1), max(math.Log(n), significant(0.05))
	if df > 2 {
		aicc = aiccPenalty(n, parameters) - aiccPenalty(n, parameters-1)
	}
	if degree <= 2 || aicc <= least {
		return least
	}
	return max(least, min(aicc, significant(0.01)))
}
