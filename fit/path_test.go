package fit_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/likely/likely/fit"
)

// fingerprint prints every bit of a fit.
func fingerprint(p *fit.Polynomial) string {
	return fmt.Sprint(p.Coefficients, p.Covariance, p.Centered, p.RSS, p.LogLikelihood, p.LogEvidence, p.Exact, p.Predictor)
}

func TestExactDataGetsItsDegree(t *testing.T) {
	stamp := func(x float64) float64 {
		u := (x - 1.7e9) / 3600
		return 20 + 3*u - 5*u*u + 4*u*u*u
	}
	random := seeded(15)
	decimals := tabulate(30, func(i int) float64 { return float64(20000+i) / 10 }, func(x float64) float64 { return math.Round(10*x-20000) / 10 })
	for _, c := range []struct {
		name   string
		data   fit.Data
		degree int
	}{
		{"timestamps", tabulate(61, grid(1.7e9, 60), stamp), 3},
		{"a parabola", tabulate(21, grid(0, 5), func(x float64) float64 { return 1 + x + 0.01*x*x }), 2},
		{"three points in line", tabulate(3, grid(1, 1), func(x float64) float64 { return 0.1 * x }), 1},
		{"two points", tabulate(2, grid(1, 1), math.Exp), 1},
		{"a constant", tabulate(9, grid(0, 1), func(float64) float64 { return 0.1 }), 0},
		{"zeros", tabulate(9, grid(0, 1), func(float64) float64 { return 0 }), 0},
		{"rounded x", decimals, 1},
		{"many rows", tabulate(500000, grid(0, 2e-6), cubic), 3},
		{"many rows with thin tails", tabulate(300000, func(int) float64 { return random.NormFloat64() }, cubic), 3},
		{"error bars", withSD(tabulate(12, grid(0, 0.1), cubic), 0.1), 3},
	} {
		path := newPath(t, c.data, 12)
		p := must(path.Refine(t.Context(), must(path.Fit(path.Best()))))
		if p.Degree != c.degree || path.BestBayes() != c.degree || !p.Exact || p.RSS != 0 {
			t.Errorf("%s: degree %d (%d by evidence), RSS %g; want an exact %d", c.name, p.Degree, path.BestBayes(), p.RSS, c.degree)
		}
	}
	data := tabulate(61, grid(1.7e9, 60), stamp)
	agree(t, "timestamps", mapped(data.X, fitted(t, data, 3).At), data.Y, 15)
}

func TestBestIsNotFooled(t *testing.T) {
	random := seeded(16)
	for _, c := range []struct {
		name   string
		data   fit.Data
		degree int
	}{
		{"a formula that cancels", tabulate(1000, grid(0, 0.001), func(x float64) float64 { return 1 + x*(-50+x*(400+x*(-1120+x*(1280-512*x)))) }), 5},
		{"ten printed digits", tabulate(30, grid(0, 0.1), func(x float64) float64 { return must(strconv.ParseFloat(fmt.Sprintf("%.10g", x*x/3), 64)) }), 2},
		{"a faint but exact term", tabulate(30, grid(0, 1), func(x float64) float64 { return x + 1e-12*x*x }), 2},
		{"fifteen decades of y", tabulate(41, func(i int) float64 { return math.Pow(10, float64(i)/8) },
			func(x float64) float64 { return 1 + x + x*x*x + random.NormFloat64() }), 3},
		{"three rising points", fit.Data{X: list(1, 2, 3), Y: list(1, 4, 9)}, 1},
		{"five points on a parabola", fit.Data{X: list(-2, -1, 0, 1, 2), Y: list(4.1, 0.9, 0.2, 1.1, 3.8)}, 2},
	} {
		best := newPath(t, c.data, fit.MaxDegree).Best()
		if found := findings(diagnose(t, c.data, best)); best != c.degree || found != "" {
			t.Errorf("%s: degree %d with findings %q, want %d and none", c.name, best, found, c.degree)
		}
	}
}

func TestCoefficientsAreInPowersOfX(t *testing.T) {
	line := tabulate(11, grid(0, 1), func(x float64) float64 { return 1 + 2*x })
	agree(t, "a line", fitted(t, line, 1).Coefficients, list(1, 2), 16)
	agree(t, "a line with a row missing", fitted(t, without(line, 4), 1).Coefficients, list(1, 2), 16)
	agree(t, "a degree to spare", fitted(t, tabulate(21, grid(0, 5), func(x float64) float64 { return 1 + x + 0.01*x*x }), 4).Coefficients,
		list(1, 1, 0.01, 0, 0), 14)
	if got := fitted(t, tabulate(7, grid(-3, 1), func(x float64) float64 { return x * x }), 3).Coefficients; !slices.Equal(got, list(0, 0, 1, 0)) {
		t.Errorf("x² has coefficients %v", got)
	}
}

func TestResultsIgnoreMaxDegreeAndCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, d := range append(awkwardDesigns(), design{"several chunks", 150000, grid(0, 0.01), []int{9}}) {
		data, degree := d.data(), d.degrees[0]
		describe := func(cores, maxDegree int) string {
			runtime.GOMAXPROCS(cores)
			path := newPath(t, data, maxDegree)
			p := must(path.Refine(t.Context(), must(path.Fit(degree))))
			return fmt.Sprint(fingerprint(p), fingerprint(must(path.Bayes(degree))), path.Scores()[degree],
				must(path.Diagnose(t.Context(), p)), must(path.LeaveOneOut(t.Context()))[degree])
		}
		if describe(1, degree) != describe(5, fit.MaxDegree) {
			t.Errorf("%s: the bits differ", d.name)
		}
	}
}

func TestZeroWeightLeavesARowOut(t *testing.T) {
	data := noisy(seeded(13), 20, sine)
	data.Weights = slices.Repeat(list(1), 20)
	data.X[3], data.Y[3], data.Weights[3] = 1e200, -1e308, 0
	summary := func(data fit.Data) []float64 {
		p := fitted(t, data, 4)
		return append(list(float64(p.N), p.LogLikelihood, p.Hi, diagnose(t, data, 4).LOORMSE), p.Coefficients...)
	}
	agree(t, "the fit", summary(data), summary(without(data, 3)), 12)
}

func TestBadInputGetsOneClearError(t *testing.T) {
	three := list(1, 2, 3)
	rare := tabulate(50000, func(i int) float64 { return float64(i % 2) }, math.Exp)
	rare.X[12345] = 0.5
	for _, c := range []struct {
		data   fit.Data
		degree int
		want   string
	}{
		{fit.Data{}, 0, "too few rows"},
		{fit.Data{X: three, Y: three, Weights: list(0, 1, 0)}, 0, "too few rows"},
		{fit.Data{X: list(4, 4, 4), Y: three}, 0, "x is constant"},
		{fit.Data{X: three, Y: list(1, 2)}, 1, "differ in length"},
		{fit.Data{X: three, Y: three, SD: three, Weights: three}, 1, "not both"},
		{fit.Data{X: three, Y: list(1, math.NaN(), 3)}, 1, "row 2: y is not a finite number"},
		{fit.Data{X: list(math.Inf(-1), 2, 3), Y: three}, 1, "row 1: x is not a finite number"},
		{fit.Data{X: three, Y: three, SD: list(1, 1, 0)}, 1, "row 3: sd is 0"},
		{fit.Data{X: three, Y: three, Weights: list(1, -2, 1)}, 1, "row 2: weight is -2"},
		{fit.Data{X: list(1, 2, 2), Y: three}, 2, "there are only 2"},
		{rare, 5, "there are only 3"},
		{fit.Data{X: three, Y: three}, -1, "not between 0 and 30"},
		{fit.Data{X: three, Y: three}, 31, "not between 0 and 30"},
	} {
		if _, err := fit.Fit(t.Context(), c.data, c.degree); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestMisuseIsAnError(t *testing.T) {
	path, other := newPath(t, sineDemo(), 3), fitted(t, sineDemo(), 3)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	expect := func(want error) func(any, error) {
		return func(_ any, err error) {
			if !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
		}
	}
	expect(fit.ErrDegreeRange)(path.Fit(4))
	expect(fit.ErrPenalty)(path.Ridge(3, -1))
	expect(fit.ErrForeign)(path.Refine(t.Context(), other))
	expect(fit.ErrForeign)(path.Diagnose(t.Context(), other))
	expect(context.Canceled)(fit.NewPath(cancelled, sineDemo(), 3))
	expect(context.Canceled)(path.Refine(cancelled, must(path.Fit(3))))
	expect(context.Canceled)(path.Diagnose(cancelled, must(path.Fit(3))))
	expect(context.Canceled)(path.LeaveOneOut(cancelled))
}

func anyData(t *rapid.T) fit.Data {
	n := rapid.IntRange(2, 40).Draw(t, "n")
	column := func(name string) []float64 {
		unit := rapid.SampledFrom(list(1, 0.1, 1e-300, 1e300, 1e9)).Draw(t, name+" unit")
		offset := rapid.SampledFrom(list(0, 0, 2000, -1e6)).Draw(t, name+" offset")
		return rapid.SliceOfN(rapid.Map(rapid.IntRange(-1000, 1000), func(v int) float64 { return (float64(v) + offset) * unit }), n, n).Draw(t, name)
	}
	data := fit.Data{X: column("x"), Y: column("y")}
	spread := rapid.SliceOfN(rapid.Float64Range(1e-3, 1e3), n, n)
	switch rapid.IntRange(0, 2).Draw(t, "kind") {
	case 1:
		data.Weights = spread.Draw(t, "weights")
	case 2:
		data.SD = spread.Draw(t, "sds")
	}
	return data
}

func TestAnyDataGivesAUsableFit(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		data := anyData(t)
		before := fmt.Sprint(data)
		path, err := fit.NewPath(ctx, data, fit.MaxDegree)
		if errors.Is(err, fit.ErrTooFewRows) || errors.Is(err, fit.ErrConstantX) || errors.As(err, new(*fit.RowError)) {
			return
		}
		scores := path.Scores()
		for k, s := range scores[1:] {
			if s.RMSE > scores[k].RMSE*(1+1e-9) {
				t.Fatalf("the error rises at degree %d", s.Degree)
			}
		}
		degree := rapid.IntRange(0, path.MaxDegree()).Draw(t, "degree")
		for _, p := range []*fit.Polynomial{
			must(path.Refine(ctx, must(path.Fit(degree)))), must(path.Ridge(degree, 1e-3)), must(path.Bayes(degree)), must(path.Fit(path.Best())),
		} {
			must(json.Marshal(p.Predictor))
			must(0, p.Validate())
			text := fmt.Sprint(fingerprint(p), scores, p.Predict(data.X[0], 0.9), p.Solve(data.Y[0], 0.9), must(path.Diagnose(ctx, p)))
			if equation := p.Equation(fit.Plain, "x"); strings.Contains(text+equation, "Inf") || strings.Contains(equation, "NaN") {
				t.Fatalf("not finite: %s = %s", equation, text)
			}
		}
		if fmt.Sprint(data) != before {
			t.Fatal("the input changed")
		}
	})
}
