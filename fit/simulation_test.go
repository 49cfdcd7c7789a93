package fit_test

import (
	"math"
	"testing"

	"github.com/likely/likely/fit"
)

// share returns how often a seeded trial succeeds.
func share(trials int, trial func(seed int) bool) float64 {
	hits := 0
	for seed := range trials {
		if trial(seed) {
			hits++
		}
	}
	return float64(hits) / float64(trials)
}

func holds(interval fit.Interval, v float64) bool { return interval[0] <= v && v <= interval[1] }

func TestIntervalsCoverAtTheirLevel(t *testing.T) {
	type outcome struct {
		p    *fit.Polynomial
		x, y float64
	}
	plain := func(data fit.Data) fit.Data { return data }
	bars := func(data fit.Data) fit.Data { return withSD(data, 0.2) }
	prediction := func(o outcome) bool { return holds(o.p.Predict(o.x, 0.9).Prediction, o.y) }
	confidence := func(o outcome) bool { return holds(o.p.Predict(o.x, 0.9).Confidence, cubic(o.x)) }
	for _, c := range []struct {
		name    string
		curve   func(float64) float64
		degree  int
		prepare func(fit.Data) fit.Data
		covered func(outcome) bool
		want    float64
	}{
		{"prediction", sine, 3, plain, prediction, 0.9},
		{"prediction at degree 8", sine, 8, plain, prediction, 0.9},
		{"plug-in", sine, 3, plain, func(o outcome) bool { return holds(o.p.Predict(o.x, 0.9).Plugin, o.y) }, 0.72},
		{"confidence", cubic, 3, plain, confidence, 0.9},
		{"coefficient", cubic, 3, plain, func(o outcome) bool { return holds(o.p.CoefficientIntervals(0.9)[3], 22) }, 0.9},
		{"prediction with sds", cubic, 3, bars, prediction, 0.9},
		{"confidence with sds", cubic, 3, bars, confidence, 0.9},
	} {
		got := share(3000, func(seed int) bool {
			random := seeded(seed)
			p, x := must(newPath(t, c.prepare(noisy(random, 10, c.curve)), c.degree).Fit(c.degree)), random.Float64()
			return c.covered(outcome{p, x, c.curve(x) + 0.2*random.NormFloat64()})
		})
		t.Logf("%s: %.3f", c.name, got)
		near(t, c.name, got, c.want, 0.025)
	}
}

func TestInverseIntervalCoversAtItsLevel(t *testing.T) {
	line := func(x float64) float64 { return 8 * x }
	got := share(1500, func(seed int) bool {
		random := seeded(seed)
		solutions := fitted(t, noisy(random, 10, line), 1).Solve(line(0.4)+0.2*random.NormFloat64(), 0.9)
		return len(solutions) == 1 && holds(solutions[0].Interval, 0.4)
	})
	t.Logf("%.3f", got)
	near(t, "coverage", got, 0.9, 0.025)
}

func TestDrawsFillTheConfidenceBand(t *testing.T) {
	path := newPath(t, sineDemo(), 9)
	for _, p := range []*fit.Polynomial{must(path.Fit(3)), must(path.Bayes(9))} {
		draws, band := p.Draws(4000, 7), p.Predict(0.3, 0.9).Confidence
		near(t, "share inside", share(len(draws), func(i int) bool { return holds(band, draws[i](0.3)) }), 0.9, 0.02)
		near(t, "the same seed", p.Draws(1, 7)[0](0.3), draws[0](0.3), 0)
	}
}

func TestBestFindsTheTrueDegree(t *testing.T) {
	for _, c := range []struct {
		name         string
		n            int
		curve        func(float64) float64
		sd           float64
		degree       int
		trials       int
		leastCorrect float64
	}{
		{"sine at 10 points", 10, sine, 0, 3, 2000, 0.9},
		{"cubic at 15 points", 15, cubic, 0, 3, 1000, 0.9},
		{"cubic at 30 points", 30, cubic, 0, 3, 1000, 0.9},
		{"cubic at 100 points", 100, cubic, 0, 3, 500, 0.9},
		{"cubic at 1000 points", 1000, cubic, 0, 3, 300, 0.97},
		{"noise at 10 points", 10, func(float64) float64 { return 1 }, 0, 0, 500, 0.9},
		{"line at 4 points", 4, func(x float64) float64 { return 5 * x }, 0, 1, 500, 0.9},
		{"cubic with sds", 10, cubic, 0.2, 3, 500, 0.9},
		{"cubic with sds five times too small", 50, cubic, 0.04, 3, 300, 0.9},
	} {
		got := share(c.trials, func(seed int) bool {
			data := noisy(seeded(seed), c.n, c.curve)
			if c.sd > 0 {
				data = withSD(data, c.sd)
			}
			return newPath(t, data, fit.MaxDegree).Best() == c.degree
		})
		t.Logf("%s: %.3f", c.name, got)
		if got < c.leastCorrect {
			t.Errorf("%s: right in %.3f of samples, want %g", c.name, got, c.leastCorrect)
		}
	}
}

func TestDiagnosticsAreSilentOnCleanData(t *testing.T) {
	scattered := func(n int, x func(normal float64) float64) func(int) fit.Data {
		return func(seed int) fit.Data {
			random := seeded(seed)
			return tabulate(n, func(int) float64 { return x(random.NormFloat64()) },
				func(x float64) float64 { return cubic(x) + random.NormFloat64() })
		}
	}
	for _, c := range []struct {
		name   string
		trials int
		data   func(seed int) fit.Data
	}{
		{"sine at 10 points", 2000, func(seed int) fit.Data { return noisy(seeded(seed), 10, sine) }},
		{"cubic at 30 points", 1000, func(seed int) fit.Data { return noisy(seeded(seed), 30, cubic) }},
		{"error bars", 1000, func(seed int) fit.Data { return withSD(noisy(seeded(seed), 20, cubic), 0.2) }},
		{"normal x", 600, scattered(100, func(z float64) float64 { return z })},
		{"repeated x", 600, scattered(100, math.Round)},
		{"10000 points", 100, func(seed int) fit.Data { return noisy(seeded(seed), 10000, cubic) }},
	} {
		got := share(c.trials, func(seed int) bool { return findings(diagnose(t, c.data(seed), 3)) != "" })
		t.Logf("%s: %.3f", c.name, got)
		if got > 0.03 {
			t.Errorf("%s: a finding in %.3f of samples", c.name, got)
		}
	}
}
