package fit_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/likely/likely/fit"
)

// powerMatrix is the design matrix of fit.PenaltyBasis for x in [0, 1].
func powerMatrix(x []float64, degree int) *mat.Dense {
	design := mat.NewDense(len(x), degree+1, nil)
	design.Apply(func(i, j int, _ float64) float64 { return math.Pow(2*x[i]-1, float64(j)) }, design)
	return design
}

func TestRidgeMatchesDenseAlgebra(t *testing.T) {
	data := sineDemo()
	path, design := newPath(t, data, 9), powerMatrix(data.X, 9)
	for _, lambda := range []float64{1e-4, 0.1, 100} {
		var gram, solver, hat mat.Dense
		gram.Mul(design.T(), design)
		for j := 1; j <= 9; j++ {
			gram.Set(j, j, gram.At(j, j)+lambda)
		}
		must(0, solver.Solve(&gram, design.T()))
		hat.Mul(design, &solver)
		var want mat.VecDense
		want.MulVec(&solver, mat.NewVecDense(10, data.Y))
		p := must(path.Ridge(9, lambda))
		agree(t, "coefficients", p.Centered.Coefficients, want.RawVector().Data, 8)
		var rss, press float64
		for i, x := range data.X {
			r := data.Y[i] - p.At(x)
			rss, press = rss+r*r, press+math.Pow(r/(1-hat.At(i, i)), 2)
		}
		agree(t, "RSS, df, leverage and leave-one-out",
			list(p.RSS, p.DF, p.Leverage(0), must(path.Diagnose(t.Context(), p)).LOORMSE),
			list(rss, 10-hat.Trace(), hat.At(0, 0), math.Sqrt(press/10)), 7)
	}
}

func TestRidgeTamesDegreeNine(t *testing.T) {
	path := newPath(t, sineDemo(), 9)
	worstMiss := func(lambda float64) (worst float64) {
		p := must(path.Ridge(9, lambda))
		for x := 0.0; x <= 1; x += 0.01 {
			worst = max(worst, math.Abs(p.At(x)-sine(x)))
		}
		return worst
	}
	if wild, tame := worstMiss(0), worstMiss(math.Exp(-4)); wild < 1 || tame > wild/2 {
		t.Errorf("the curve strays by %.2f without the penalty and %.2f with it", wild, tame)
	}
	near(t, "the limit of a light penalty", must(path.Ridge(9, 1e-25)).At(0.05), must(path.Fit(9)).At(0.05), 1e-9)
	near(t, "the limit of a heavy penalty", must(path.Ridge(9, 1e300)).At(0.3), must(path.Fit(0)).At(0), 1e-12)
}

func TestPenaltiesIgnoreUnits(t *testing.T) {
	data := sineDemo()
	moveX, moveY := func(x float64) float64 { return 2000 + 37*x }, func(y float64) float64 { return 3e-9 * (y + 50) }
	moved := fit.Data{X: mapped(data.X, moveX), Y: mapped(data.Y, moveY)}
	a, b, bars := newPath(t, data, 9), newPath(t, moved, 9), newPath(t, withSD(moved, 6e-10), 9)
	want := moveY(must(a.Ridge(9, 0.01)).At(0.3))
	agree(t, "ridge", list(must(b.Ridge(9, 0.01)).At(moveX(0.3)), must(bars.Ridge(9, 0.01)).At(moveX(0.3))), list(want, want), 11)
	agree(t, "Bayes", list(must(b.Bayes(9)).At(moveX(0.3))), list(moveY(must(a.Bayes(9)).At(0.3))), 7)
}

// denseEvidence is the normal density of y with the coefficients integrated out. A wide prior on the
// constant, divided by its own density, stands for the flat one.
func denseEvidence(data fit.Data, degree int, alpha, beta float64) float64 {
	const wide = 1e6
	design, n := powerMatrix(data.X, degree), len(data.X)
	covariance := mat.NewSymDense(n, nil)
	covariance.SymRankOne(covariance, wide, design.ColView(0))
	for j := 1; j <= degree; j++ {
		covariance.SymRankOne(covariance, 1/alpha, design.ColView(j))
	}
	for i := range n {
		variance := 1 / beta
		if data.SD != nil {
			variance *= data.SD[i] * data.SD[i]
		}
		covariance.SetSym(i, i, covariance.At(i, i)+variance)
	}
	normal, _ := distmv.NewNormal(make([]float64, n), covariance, nil)
	return normal.LogProb(data.Y) + math.Log(2*math.Pi*wide)/2
}

func TestBayesMaximisesTheEvidence(t *testing.T) {
	bars := sineDemo()
	bars.SD = mapped(bars.X, func(x float64) float64 { return 0.1 + x/5 })
	for _, data := range []fit.Data{sineDemo(), bars, noisy(seeded(10), 60, sine)} {
		path := newPath(t, data, 9)
		for degree, score := range path.Scores() {
			p := must(path.Bayes(degree))
			near(t, "evidence", p.LogEvidence, denseEvidence(data, degree, p.Alpha, p.Beta), 1e-5)
			near(t, "evidence of the score", score.LogEvidence, p.LogEvidence, 0)
			for _, nudge := range []float64{0.9, 1.1} {
				rival := denseEvidence(data, degree, p.Alpha*nudge, p.Beta)
				if data.SD == nil {
					rival = max(rival, denseEvidence(data, degree, p.Alpha, p.Beta*nudge))
				}
				if rival > p.LogEvidence+1e-5 {
					t.Errorf("degree %d: evidence %g beats the reported maximum %g", degree, rival, p.LogEvidence)
				}
			}
			if degree > 0 {
				near(t, "the posterior mean", p.At(0.3), must(path.Ridge(degree, p.Lambda)).At(0.3), 1e-10)
			}
		}
	}
	near(t, "the degree of greatest evidence", float64(newPath(t, noisy(seeded(11), 200, cubic), 12).BestBayes()), 3, 0)
}

func TestShiftMovesOneCoefficient(t *testing.T) {
	data := sineDemo()
	path := newPath(t, data, 9)
	for _, start := range []*fit.Polynomial{must(path.Fit(3)), must(path.Fit(9)), must(path.Ridge(5, 0.1))} {
		p := start.Shift(2, 0.5).Shift(0, -0.25)
		var rss float64
		for i, x := range data.X {
			near(t, "the curve", p.At(x), start.At(x)+0.5*x*x-0.25, 1e-13)
			rss += math.Pow(data.Y[i]-p.At(x), 2)
		}
		agree(t, "coefficients", p.Coefficients[1:3], list(start.Coefficients[1], start.Coefficients[2]+0.5), 16)
		agree(t, "RSS and log L", list(p.RSS, p.LogLikelihood), list(rss, -5*(math.Log(2*math.Pi*rss/10)+1)), 12)
		if p.Interpolates || p.Exact {
			t.Error("a moved curve claims to fit exactly")
		}
	}
}
