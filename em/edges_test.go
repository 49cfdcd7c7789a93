package em_test

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/likely/likely/em"
)

func repeated(v float64, n int) []float64 { return slices.Repeat([]float64{v}, n) }

func TestRefusals(t *testing.T) {
	some := quantiles(20, 0, 1)
	for name, c := range map[string]struct {
		data    em.Data
		options em.Options
		cause   em.Cause
	}{
		"no columns":       {em.Data{}, em.Options{}, em.BadData},
		"too many columns": {columns(slices.Repeat([][]float64{some}, 65)...), em.Options{}, em.BadData},
		"ragged":           {columns(some, some[1:]), em.Options{}, em.BadData},
		"a nil column":     {columns(some, nil), em.Options{}, em.BadData},
		"NaN":              {column(some, []float64{math.NaN()}), em.Options{}, em.BadData},
		"negative count":   {em.Data{Columns: [][]float64{some}, Counts: some}, em.Options{}, em.BadData},
		"no rows":          {column(), em.Options{}, em.TooFewRows},
		"one row":          {column([]float64{3}), em.Options{}, em.TooFewRows},
		"all equal":        {column(repeated(3, 50)), em.Options{}, em.NoSpread},
		"constant x":       {em.Data{Columns: [][]float64{repeated(1, 20)}, Y: some}, em.Options{Degree: 1}, em.NoSpread},
		"few values":       {column(repeated(1, 30), repeated(2, 30)), em.Options{K: 3}, em.TooFewRows},
		"few rows":         {column(some), em.Options{K: 11}, em.TooFewRows},
		"only spikes":      {column(repeated(1, 30), repeated(2, 30)), textbook(2), em.TooFewRows},
		"K":                {column(some), em.Options{K: 33}, em.BadOptions},
		"resolution":       {column(some), em.Options{Resolution: -1}, em.BadOptions},
		"log of negatives": {column(some), em.Options{Log: em.On}, em.NotPositive},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := em.Fit(t.Context(), c.data, c.options)
			wantCause(t, err, c.cause)
		})
	}
}

func TestAwkwardDataGetsAnAnswerOrAnError(t *testing.T) {
	value := rapid.OneOf(
		rapid.Float64Range(-5, 5), rapid.Map(rapid.IntRange(0, 3), func(i int) float64 { return float64(i) }),
		rapid.SampledFrom([]float64{1e300, -1e300, 1e306, 1e-300, 5e-324, 1e9, 1e9 + 1e-7}),
	)
	rapid.Check(t, func(r *rapid.T) {
		n := rapid.IntRange(1, 25).Draw(r, "rows")
		values := rapid.SliceOfN(value, n, n)
		data := em.Data{Columns: rapid.SliceOfN(values, 1, 3).Draw(r, "columns")}
		if len(data.Columns) == 2 && rapid.Bool().Draw(r, "curves") {
			data = asCurves(data)
		}
		choice := rapid.SampledFrom([]em.Choice{em.Auto, em.Auto, em.On, em.Off})
		options := em.Options{
			K: rapid.IntRange(0, 2).Draw(r, "k"), Degree: 1, Covariance: em.Covariance(rapid.IntRange(0, 3).Draw(r, "covariance")),
			Log: choice.Draw(r, "log"), Background: choice.Draw(r, "background"),
		}
		before := slices.Concat(data.Columns...)
		result, err := em.Fit(t.Context(), data, options)
		if !slices.Equal(before, slices.Concat(data.Columns...)) {
			r.Fatal("the data was modified")
		}
		if _, ours := errors.AsType[*em.Error](err); ours {
			return
		}
		if err == nil {
			err = errors.Join(stored(result.Mixture).Validate(), stored(result.Start).Validate())
		}
		if err != nil || math.IsNaN(result.BIC) || math.IsInf(result.BIC, 0) {
			r.Fatalf("%v: %s", err, summary(result))
		}
	})
}

func TestHugeAndTinyValuesKeepTheirSD(t *testing.T) {
	for _, unit := range []float64{1e300, 1e-300} {
		c := fittedK(t, column(quantiles(100, 0, unit)), 1).Components[0]
		near(t, "the sd", c.SD[0]/unit, 0.9936, 1e-4)
		if c.Covariance != nil {
			t.Errorf("the covariance %v cannot be right", c.Covariance)
		}
		data := seeded(0).lines(100, 0.3)
		data.Y = mapped(data.Y, func(v float64) float64 { return v * unit })
		near(t, "a curve's σ", fittedK(t, data, 2).Components[0].Sigma/unit, 0.3, 0.08)
	}
}

func TestRedundantColumnsAreDropped(t *testing.T) {
	data := seeded(0).clusters(400, 2, 2, 6)
	a, b := data.Columns[0], data.Columns[1]
	derived := tabulate(400, func(i int) float64 { return roundTo(1e-6)(2*a[i] - b[i] + 1) })
	got, want := fittedK(t, columns(a, repeated(3, 400), b, derived), 2), fittedK(t, data, 2)
	if dropped := []em.Dropped{{Column: 1}, {Column: 3, Collinear: true}}; !slices.Equal(got.Dropped, dropped) {
		t.Fatalf("dropped %v, want %v", got.Dropped, dropped)
	}
	near(t, "BIC", got.BIC, want.BIC, 1e-6)
	for _, c := range got.Components {
		v := c.Covariance
		near(t, "the constant's mean", c.Mean[1], 3, 0)
		near(t, "the derived mean", c.Mean[3], 2*c.Mean[0]-c.Mean[2]+1, 1e-6)
		near(t, "the derived variance", v[3][3], 4*v[0][0]-4*v[0][2]+v[2][2], 1e-5)
	}
	wantArrival(t, got)
}

func TestTightClustersAreAdmitted(t *testing.T) {
	s := seeded(0)
	r := fittedK(t, column(s.normal(100, 0, 1e-6), s.normal(100, 1000, 1e-6), s.normal(100, 5000, 1e-3)), 3)
	near(t, "the second sd", r.Components[1].SD[0], 1e-6, 2e-7)
	fittedK(t, column(s.normal(1000, 0, 1), s.normal(6, 100, 1e-3)), 2)
	fittedK(t, column([]float64{1, 1.2, 0.9, 10, 10.5, 9.8}), 2)

	diagonal := func() []float64 { return slices.Concat(s.normal(100, 0, 1e-3), s.normal(100, 1000, 1e-3)) }
	if r = fittedK(t, columns(diagonal(), diagonal()), 2); r.Dropped != nil {
		t.Errorf("two clusters on a diagonal were taken for collinear columns")
	}
}

func TestNoiselessLines(t *testing.T) {
	x := tabulate(40, func(i int) float64 { return float64(i / 2) })
	y := tabulate(40, func(i int) float64 { return []float64{1.1 + 2.3*x[i], 30 - x[i]/3}[i%2] })
	r := fittedK(t, em.Data{Columns: [][]float64{x}, Y: y}, 2)
	near(t, "the first slope", r.Components[0].Curve.Powers()[1], 2.3, 1e-9)
}

func TestPilesDoNotBendThePopulations(t *testing.T) {
	for _, pile := range []em.Pile{{Value: 0, Count: 100}, {Value: 0, Count: 1500}, {Value: -999, Count: 8}} {
		data := column(repeated(pile.Value, int(pile.Count)), quantiles(450, 50, 5), quantiles(450, 80, 5))
		r := fittedK(t, data, 2)
		near(t, "the first sd", r.Components[0].SD[0], 5, 0.1)
		if !reflect.DeepEqual(r.Piles, []em.Pile{pile}) || len(anomalies(t, r.Mixture, data)) != int(pile.Count) {
			t.Errorf("the piles are %v, want %v, all anomalies", r.Piles, pile)
		}
	}
	fittedK(t, column(seeded(0).latencies(300_000, 1500, 5, 3, 40, 250)), 3)

	s := seeded(0)
	r := fittedK(t, columns(append(s.normal(3000, 0, 1), repeated(99, 20)...), append(s.normal(3000, 0, 1), repeated(7, 20)...)), 1)
	if want := []em.Pile{{Column: 0, Value: 99, Count: 20}, {Column: 1, Value: 7, Count: 20}}; !reflect.DeepEqual(r.Piles, want) {
		t.Errorf("the piles are %v, want %v", r.Piles, want)
	}
}

func TestManyZerosLeaveTheLogScaleOpen(t *testing.T) {
	for _, zeros := range []int{20, 300, 1500} {
		data := column(repeated(0, zeros), mapped(seeded(0).normal(700, 3, 0.4), math.Exp))
		r := fittedK(t, data, 1)
		near(t, "the median", math.Exp(r.Components[0].Mean[0]), 20.1, 1)
		near(t, "the weight of the zeros", r.Background, float64(zeros)/float64(zeros+700), 0.01)
	}
}

func TestClippedValuesStillGetAFit(t *testing.T) {
	for _, limit := range []float64{55, 60, 65, 70} {
		r := fitted(t, column(mapped(seeded(0).normal(1000, 50, 10), func(v float64) float64 { return min(v, limit) })), em.Options{})
		if len(r.Piles) != 1 || r.Piles[0].Value != limit {
			t.Errorf("clipped at %g, the piles are %v", limit, r.Piles)
		}
	}
}

func TestZerosInATailDoNotBendThePopulation(t *testing.T) {
	for seed, zeros := range []int{25, 100, 300, 2000} {
		data := column(repeated(0, zeros), mapped(quantiles(700, 50, 14), math.Abs))
		r := fitted(t, data, em.Options{Seed: uint64(seed)})
		near(t, "the mean", r.Components[0].Mean[0], 50, 0.5)
		near(t, "the sd", r.Components[0].SD[0], 14, 0.5)
		if flagged := len(anomalies(t, r.Mixture, data)); len(r.Components) != 1 || flagged != zeros {
			t.Errorf("with %d zeros: %d components and %d anomalies", zeros, len(r.Components), flagged)
		}
	}
}

func TestPilesAloneAreNoLattice(t *testing.T) {
	values := slices.Concat(repeated(0, 4), repeated(30000, 15), mapped(seeded(0).normal(2000, 3, 0.4), math.Exp))
	r := fittedK(t, column(values), 1)
	near(t, "the median", math.Exp(r.Components[0].Mean[0]), 20.1, 0.5)
}

func TestLargeGroupWithinOneStepIsAPopulation(t *testing.T) {
	r := fittedK(t, column(repeated(0, 300), mapped(quantiles(700, 50, 5), math.Round)), 2)
	near(t, "its weight", r.Components[0].Weight, 0.3, 1e-6)
	if r.Faults != nil {
		t.Errorf("it has the faults %v", r.Faults)
	}
}

func TestNearlyConstantColumnHidesNoPopulation(t *testing.T) {
	latencies := seeded(1).latencies(3000, 15, 5, 3, 40, 250)
	status := mapped(latencies, func(v float64) float64 { return 200 + 304*math.Floor(v/30000) })
	if r := fittedK(t, columns(latencies, status), 3); !slices.Equal(r.Log, []bool{true, false}) {
		t.Errorf("want only the latencies in logs, got %v", r.Log)
	}
}

func TestFindsTheNumberOfClusters(t *testing.T) {
	for _, c := range [][3]int{{3000, 1, 12}, {2000, 2, 9}, {600, 8, 3}, {2000, 16, 4}} {
		fittedK(t, seeded(0).clusters(c[0], c[1], c[2], 12), c[2])
	}
	options := em.Options{Covariance: em.Diagonal}
	s, data := seeded(0), em.Data{}
	for range em.MaxColumns {
		data.Columns = append(data.Columns, slices.Concat(s.normal(150, 0, 1), s.normal(150, 1.5, 1)))
	}
	if r := fitted(t, data, options); len(r.Components) != 2 {
		t.Errorf("in 64 columns, got %d components, want 2", len(r.Components))
	}
}

func TestFarMoreComponentsThanPopulations(t *testing.T) {
	r := fitted(t, readColumns("classic/faithful.csv", "eruptions", "waiting"), em.Options{K: 12})
	if len(r.Components) != 12 || r.Faults != nil {
		t.Errorf("got %d components with the faults %v", len(r.Components), r.Faults)
	}
}

// wantExact checks that the result of a search on a summary is an optimum of all the data.
func wantExact(t *testing.T, r *em.Result) {
	t.Helper()
	near(t, "log L after more steps", last(walk(t, r.Problem, r.Mixture, 10)).LogLikelihood, r.LogLikelihood, 1e-4)
	for _, c := range r.Candidates {
		if c.BIC < r.BIC {
			t.Errorf("K = %d has BIC %g, below the winner's %g", c.K, c.BIC, r.BIC)
		}
	}
}

func TestLargeData(t *testing.T) {
	s := seeded(0)
	t.Run("overlapping", func(t *testing.T) {
		r := fittedK(t, column(s.normal(5e4, 0, 1), s.normal(3e4, 2, 0.7), s.normal(2e4, 4.5, 1.5)), 3)
		near(t, "the second mean", r.Components[1].Mean[0], 2, 0.05)
		wantExact(t, r)
	})
	t.Run("a faint narrow peak", func(t *testing.T) {
		r := fittedK(t, column(s.normal(3e5, 0, 1), s.normal(600, 0.7, 0.002)), 2)
		near(t, "its mean", r.Components[1].Mean[0], 0.7, 0.001)
		wantExact(t, r)
	})
	t.Run("a rare group and an outlier", func(t *testing.T) {
		axis := func() []float64 { return slices.Concat(s.normal(2e5, 0, 1), s.normal(40, 9, 0.3), []float64{-1e4}) }
		data := columns(axis(), axis())
		r := fittedK(t, data, 2)
		if rows := anomalies(t, r.Mixture, data); !slices.Equal(rows, []int{2e5 + 40}) {
			t.Errorf("the anomalies are %v", rows)
		}
		wantExact(t, r)
	})
	t.Run("clusters", func(t *testing.T) {
		r := fittedK(t, s.clusters(60_000, 3, 4, 5), 4)
		wantExact(t, r)
		wantArrival(t, r)
	})
	t.Run("curves", func(t *testing.T) {
		r := fittedK(t, s.lines(40_000, 0.5), 2)
		near(t, "the first slope", r.Components[0].Curve.Powers()[1], 2, 0.01)
		wantExact(t, r)
		wantArrival(t, r)
	})
}
