package fit_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/likely/likely/fit"
)

func roots(p *fit.Polynomial, y float64) (xs []float64) {
	for _, s := range p.Solve(y, 0.9) {
		xs = append(xs, s.X)
	}
	return xs
}

func TestErrorBarsAreAbsolute(t *testing.T) {
	data := fit.Data{X: list(0, 1, 2, 3, 4, 5), Y: list(1, 3.1, 4.9, 7.2, 8, 13), SD: list(.1, .1, .1, .1, 1, 2)}
	p := fitted(t, data, 1)
	near(t, "slope", p.Coefficients[1], 2.0375, 5e-5)
	near(t, "its error", p.StandardErrors[1], 0.0443, 5e-5)
	near(t, "the chance of its χ²", p.Chi2P, math.Exp(-p.Chi2/2)*(1+p.Chi2/2), 1e-14)
	data.SD = mapped(data.SD, func(sd float64) float64 { return 10 * sd })
	near(t, "its error with ten times the sds", fitted(t, data, 1).StandardErrors[1], 0.443, 5e-4)
}

func TestCalibration(t *testing.T) {
	path := newPath(t, calibration(), fit.MaxDegree)
	p := must(path.Fit(path.Best()))
	near(t, "degree", float64(p.Degree), 2, 0)
	near(t, "χ²", p.Chi2, 11.6, 0.05)
	near(t, "χ² of a line", path.Scores()[1].Chi2, 123, 0.5)
	at := p.Predict(50, 0.95)
	near(t, "low", at.Prediction[0], 0.511, 5e-4)
	near(t, "high", at.Prediction[1], 0.546, 5e-4)
	agree(t, "with that sd given", list(p.Band(0.95).AtSD(50, 0.008).Prediction[1]), at.Prediction[1:], 14)
	solutions := p.Solve(0.5, 0.95)
	if len(solutions) != 1 {
		t.Fatalf("want one solution, got %v", solutions)
	}
	near(t, "x", solutions[0].X, 46.86, 0.005)
	near(t, "low x", solutions[0].Interval[0], 45.08, 0.005)
	near(t, "high x", solutions[0].Interval[1], 48.76, 0.005)
}

func TestSolveFindsEveryRoot(t *testing.T) {
	square := func(x float64) float64 { return x * x }
	for _, data := range []fit.Data{tabulate(7, grid(-3, 1), square), tabulate(61, grid(-3, 0.1), square)} {
		p := fitted(t, data, 2)
		agree(t, "two roots", roots(p, 4), list(-2, 2), 15)
		agree(t, "none", roots(p, -1), nil, 15)
		agree(t, "a touching root", roots(p, 0), list(0), 15)
		agree(t, "the ends", roots(p, 9), list(-3, 3), 15)
		agree(t, "close roots", roots(p, 1e-6), list(-1e-3, 1e-3), 9)
		agree(t, "none within the data", roots(p, 10), nil, 15)
	}
	chebyshev := fitted(t, tabulate(201, grid(-1, 0.01), func(x float64) float64 { return math.Cos(30 * math.Acos(min(x, 1))) }), 30)
	want := tabulate(30, grid(29.5, -1), func(k float64) float64 { return math.Cos(k * math.Pi / 30) }).Y
	agree(t, "thirty roots", roots(chebyshev, 0), want, 12)
	agree(t, "a flat curve", roots(fitted(t, tabulate(5, grid(0, 1), func(float64) float64 { return 2 }), 2), 2), nil, 15)
	agree(t, "an undefined y", roots(chebyshev, math.NaN()), nil, 15)
}

func TestSolveLeavesAnUnboundedIntervalOpen(t *testing.T) {
	p := fitted(t, fit.Data{X: list(0, 1, 2, 3, 4), Y: list(1, -1, 0, -1, 1.5)}, 1)
	if s := p.Solve(0.1, 0.9); len(s) != 1 || !math.IsNaN(s[0].Interval[0]) || !math.IsNaN(s[0].Interval[1]) {
		t.Errorf("a slope that may be 0 bounds nothing, got %v", s)
	}
}

func TestSavedPredictorGivesTheSameBits(t *testing.T) {
	demo := newPath(t, sineDemo(), 9)
	for _, p := range []*fit.Polynomial{
		must(demo.Fit(0)), must(demo.Fit(9)), must(demo.Ridge(9, 0.01)), must(demo.Bayes(5)), must(demo.Fit(3)).Shift(1, 2),
		fitted(t, calibration(), 2), fitted(t, withSD(noisy(seeded(12), 200000, sine), 0.2), 5),
	} {
		saved := must(json.Marshal(p.Predictor))
		var read fit.Predictor
		must(0, errors.Join(json.Unmarshal(saved, &read), read.Validate()))
		got, want := fmt.Sprint(read.Predict(0.37, 0.9), read.Solve(0.5, 0.9)), fmt.Sprint(p.Predict(0.37, 0.9), p.Solve(0.5, 0.9))
		if got != want || len(saved) > 100_000 {
			t.Errorf("%d bytes gave %s, want %s", len(saved), got, want)
		}
	}
}

func TestValidateRejectsDamage(t *testing.T) {
	saved := must(json.Marshal(fitted(t, calibration(), 2).Predictor))
	for _, damage := range []string{
		`{"terms":[]}`, `{"tails":[0]}`, `{"nodes":null}`, `{"scales":[1,3]}`, `{"factor":[[1],[1],[1]]}`, `{"x_unit":0}`,
		`{"hi":-1}`, `{"noise":{"df":-1}}`, `{"error_bars":{"sd":[1]}}`, `{"error_bars":{"x":[2,1],"sd":[1,1]}}`,
	} {
		var p fit.Predictor
		must(0, errors.Join(json.Unmarshal(saved, &p), json.Unmarshal([]byte(damage), &p)))
		if err := p.Validate(); !errors.Is(err, fit.ErrPredictor) {
			t.Errorf("%s: got %v", damage, err)
		}
	}
}

// The expected values are from R 4.5: qt(0.975, df).
func TestQuantilesMatchR(t *testing.T) {
	p := fitted(t, sineDemo(), 0).Predictor
	for df, want := range map[float64]float64{1: 12.7062047361747, 500: 1.9647198374674, 90000: 1.9599903434577, 2e+05: 1.9599758459668, 1e+07: 1.9599642217672} {
		p.Noise = fit.Noise{SD: 1, DF: df}
		at := p.Predict(0, 0.95)
		agree(t, "t quantile", list((at.Confidence[1]-at.Mean)*math.Sqrt(10)), list(want), 9)
	}
}

func TestQuantilesInvertTheDistribution(t *testing.T) {
	p := fitted(t, fit.Data{X: list(0, 1), Y: list(-1, 1)}, 0).Predictor
	for df := 0.5; df < 1e6; df *= 1.05 {
		p.Noise = fit.Noise{SD: math.Sqrt2, DF: df}
		for tail := 0.25; tail > 1e-9; tail /= 4 {
			got := distuv.StudentsT{Sigma: 1, Nu: df}.Survival(p.Predict(0, 1-2*tail).Confidence[1])
			agree(t, fmt.Sprint("the tail at df ", df), list(got), list(tail), 5)
		}
	}
}
