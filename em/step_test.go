package em_test

import (
	"cmp"
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"github.com/likely/likely/em"
	"github.com/likely/likely/fit"
)

// drawProblem draws data of any family, with any covariance type, scale, background and rounding.
func drawProblem(t *rapid.T) (em.Data, em.Options) {
	s := seeded(rapid.IntRange(0, 1e6).Draw(t, "seed"))
	n, d := rapid.IntRange(12, 600).Draw(t, "rows"), rapid.IntRange(0, 4).Draw(t, "columns")
	options := em.Options{
		Covariance: em.Covariance(rapid.IntRange(0, 3).Draw(t, "covariance")),
		Background: em.Choice(rapid.IntRange(1, 2).Draw(t, "background")),
		Resolution: rapid.SampledFrom([]float64{0, 0, 0.5}).Draw(t, "resolution"),
		Degree:     rapid.IntRange(0, 3).Draw(t, "degree"),
	}
	data := s.lines(n, 0.5)
	if d > 0 {
		data, options.Log = s.clusters(n, d, 2, 4), em.Choice(rapid.IntRange(1, 2).Draw(t, "log"))
	}
	for _, values := range append(slices.Clone(data.Columns), data.Y) {
		for i := range values {
			if values[i] += 12; options.Resolution > 0 {
				values[i] = roundTo(options.Resolution)(values[i])
			}
		}
	}
	if rapid.Bool().Draw(t, "counts") {
		data.Counts = mapped(s.uniform(n, 0, 4), math.Round)
	}
	return data, options
}

func TestLikelihoodNeverFalls(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		data, options := drawProblem(r)
		p, err := em.NewProblem(data, options)
		if err != nil {
			r.Skip(err)
		}
		history := walk(t, p, must(p.RandomStart(rapid.IntRange(1, 5).Draw(r, "k"), 0)), 40)
		for i, it := range history[1:] {
			slack := 1e-8
			// On a floor, or where correlated cells are only bounded, the last digits are not EM's.
			if it.Faults != nil || (options.Resolution > 0 && len(data.Columns) > 1) {
				slack = 1e-2
			}
			if err := it.Validate(); err != nil || !(it.LogLikelihood >= history[i].LogLikelihood-slack) {
				r.Fatalf("iteration %d: log L goes from %v to %v, faults %v (%v)", i+1, history[i].LogLikelihood, it.LogLikelihood, it.Faults, err)
			}
		}
	})
}

func TestIterateAgreesWithItsScores(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		data, options := drawProblem(r)
		p, err := em.NewProblem(data, options)
		if err != nil {
			r.Skip(err)
		}
		it := last(walk(t, p, must(p.RandomStart(2, 1)), 3))
		again := must(p.Evaluate(t.Context(), it.Mixture))
		if !reflect.DeepEqual(must(p.Step(t.Context(), again)), must(p.Step(t.Context(), it))) {
			r.Fatal("stepping on from the exported parameters gives other bits")
		}
		total := 0.0
		for row, score := range must(it.Score(t.Context(), data)).Score {
			if data.Counts != nil {
				score *= data.Counts[row]
			}
			total -= score
		}
		if !(math.Abs(total-it.LogLikelihood) < 1e-9*(1+math.Abs(total))) {
			r.Fatalf("the scores sum to %v, and log L is %v", total, it.LogLikelihood)
		}
	})
}

func TestDensityMatchesGonum(t *testing.T) {
	data := seeded(0).clusters(300, 7, 3, 5)
	p := must(em.NewProblem(data, em.Options{}))
	it := last(walk(t, p, must(p.RandomStart(3, 0)), 5))
	densities := make([]float64, 300)
	for _, c := range it.Components {
		normal, _ := distmv.NewNormal(c.Mean, mat.NewSymDense(7, slices.Concat(c.Covariance...)), nil)
		for row := range densities {
			densities[row] += c.Weight * normal.Prob(tabulate(7, func(j int) float64 { return data.Columns[j][row] }))
		}
	}
	for row, score := range must(it.Score(t.Context(), data)).Score {
		near(t, "a score", score, -math.Log(densities[row]), 1e-10)
	}
}

func TestRoundedDensityIsTheIntervalsProbability(t *testing.T) {
	const step = 2
	data := column([]float64{0, 2, 4, 4, 6, 10, 30})
	for _, log := range []em.Choice{em.Off, em.On} {
		p := must(em.NewProblem(data, em.Options{Resolution: step, Log: log}))
		m := must(p.Start([]em.Component{{Mean: []float64{1.5}, SD: []float64{1.1}}}))
		tail := distuv.Normal{Mu: 1.5, Sigma: 1.1}.Survival
		if log == em.On {
			tail = func(v float64) float64 { return distuv.LogNormal{Mu: 1.5, Sigma: 1.1}.Survival(max(v, 0)) }
		}
		for row, score := range must(m.Score(t.Context(), data)).Score[:5] {
			v := data.Columns[0][row]
			near(t, "a score", score, -math.Log((tail(v-step/2)-tail(v+step/2))/step), 1e-10)
		}
	}
}

func TestOneCurveIsLeastSquares(t *testing.T) {
	data := asCurves(readColumns("classic/cars.csv", "speed", "dist"))
	want := must(fit.Fit(t.Context(), fit.Data{X: data.Columns[0], Y: data.Y}, 2))
	p := must(em.NewProblem(data, em.Options{Degree: 2}))
	start := must(p.Start([]em.Component{{Curve: fit.Centered{Coefficients: []float64{3, 2}}}}))
	near(t, "the start at 10", start.Components[0].Curve.At(10), 23, 1e-12)
	got := walk(t, p, start, 1)[1]
	for i, coefficient := range got.Components[0].Curve.Powers() {
		near(t, "a coefficient", coefficient, want.Coefficients[i], 1e-10)
	}
	_, bic := p.Criteria(got)
	near(t, "σ", got.Components[0].Sigma, want.Sigma, 1e-10)
	near(t, "BIC", bic, want.BIC, 1e-9)
}

func TestFaultsAreReportedAndSteppingGoesOn(t *testing.T) {
	p := must(em.NewProblem(column(quantiles(100, 0, 1), []float64{9}), em.Options{}))
	at := func(mean float64) em.Component { return em.Component{Mean: []float64{mean}, SD: []float64{1}} }
	history := walk(t, p, must(p.Start([]em.Component{at(0), at(9), at(1e6)})), 200)
	end := last(history)
	if want := []em.Fault{{Component: 1, Kind: em.Collapsed}, {Component: 2, Kind: em.Emptied}}; !slices.Equal(end.Faults, want) {
		t.Errorf("the faults are %v, want %v", end.Faults, want)
	}
	if err := end.Validate(); err != nil || !p.Settled(history) {
		t.Errorf("the run did not settle on a valid mixture: %v", err)
	}

	p = must(em.NewProblem(columns(append(quantiles(50, 0, 1), 20, 22), append(seeded(0).normal(50, 0, 1), 20, 23)), em.Options{}))
	end = last(walk(t, p, must(p.Start([]em.Component{{Mean: []float64{0, 0}}, {Mean: []float64{21, 21}}})), 200))
	if want := []em.Fault{{Component: 1, Kind: em.Collapsed}}; !slices.Equal(end.Faults, want) {
		t.Errorf("on a line the faults are %v, want %v", end.Faults, want)
	}
}

func TestStart(t *testing.T) {
	p := must(em.NewProblem(seeded(0).clusters(200, 2, 2, 5), em.Options{}))
	mean := []float64{1, 2}
	m := must(p.Start([]em.Component{
		{Weight: 3, Mean: mean, Covariance: [][]float64{{4, 3}, {3, 9}}}, {Weight: 1, Mean: mean},
	}))
	near(t, "the first weight", m.Components[0].Weight, 0.75, 0)
	near(t, "the correlation", m.Components[0].Correlation(0, 1), 0.5, 1e-15)

	nudged := slices.Clone(m.Components)
	nudged[0].SD = []float64{4, 3}
	near(t, "the covariance after a nudge", must(p.Start(nudged)).Components[0].Covariance[0][1], 6, 1e-14)

	for _, bad := range [][]em.Component{
		nil, {{Mean: mean[:1]}}, {{Mean: []float64{0, math.NaN()}}}, {{Mean: mean, Weight: -1}},
		{{Mean: mean, SD: []float64{1, 0}}}, {{Mean: mean, SD: mean[:1]}}, {{Mean: mean, Weight: 1}, {Mean: mean}},
		{{Mean: mean, Covariance: [][]float64{{1, 2}, {2, 1}}}}, {{Mean: mean, Covariance: [][]float64{{1}, {0, 1}}}},
	} {
		_, err := p.Start(bad)
		wantCause(t, err, em.BadStart)
	}
	_, err := must(em.NewProblem(column(quantiles(9, 0, 1)), em.Options{})).Evaluate(t.Context(), m)
	wantCause(t, err, em.BadMixture)
}

func TestSameBitsOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	s := seeded(0)
	for _, data := range []em.Data{s.clusters(70_000, 1, 2, 5), s.clusters(20_000, 2, 2, 5), s.lines(20_000, 0.5)} {
		var want *em.Result
		for _, cores := range []int{1, 5} {
			runtime.GOMAXPROCS(cores)
			got := fitted(t, data, em.Options{Degree: 1})
			if want = cmp.Or(want, got); !reflect.DeepEqual(got.Mixture, want.Mixture) ||
				!reflect.DeepEqual(got.Start, want.Start) || !slices.Equal(got.Candidates, want.Candidates) {
				t.Errorf("%d cores give %s\nand one gives %s", cores, summary(got), summary(want))
			}
		}
	}
}

func TestCancellingAndProgress(t *testing.T) {
	data := seeded(0).clusters(5000, 2, 3, 5)
	var reports []float64
	fitted(t, data, em.Options{Progress: func(done float64) { reports = append(reports, done) }})
	if !slices.IsSorted(reports) || last(reports) != 1 {
		t.Errorf("progress went %v", reports)
	}
	for _, when := range reports[:len(reports)-1] {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := em.Fit(ctx, data, em.Options{Progress: func(done float64) {
			if done == when {
				cancel()
			}
		}})
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelling at %g gives the error %v", when, err)
		}
	}
}
