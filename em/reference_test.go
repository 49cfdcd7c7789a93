package em_test

import (
	"maps"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/likely/likely/em"
)

type signalIterate struct {
	Weights, Means, SDs []float64
	LogLikelihood       float64 `json:"log_likelihood"`
}

func (want signalIterate) check(t *testing.T, got em.Iterate, tolerance float64) {
	t.Helper()
	near(t, "log L", got.LogLikelihood, want.LogLikelihood, tolerance)
	for i, c := range got.Components {
		near(t, "a weight", c.Weight, want.Weights[i], tolerance)
		near(t, "a mean", c.Mean[0], want.Means[i], tolerance)
		near(t, "an sd", c.SD[0], want.SDs[i], tolerance)
	}
}

func TestSignalMatchesEveryIteration(t *testing.T) {
	want := readJSON[struct {
		Iterations []signalIterate
		Converged  signalIterate
	}]("seeds/signal.json")
	data := readColumns("seeds/signal.csv", "x")
	p := must(em.NewProblem(data, em.Options{}))
	history := walk(t, p, must(p.Start([]em.Component{
		{Mean: []float64{5}, SD: []float64{1}}, {Mean: []float64{-5}, SD: []float64{5}},
	})), 100)
	for i, iterate := range want.Iterations {
		iterate.check(t, history[i], 1e-9)
	}
	want.Converged.check(t, last(history), 1e-4)
	r := fittedK(t, data, 2)
	r.Components = []em.Component{r.Components[1], r.Components[0]}
	want.Converged.check(t, r.Iterate, 1e-5)
}

func TestPlateauDoesNotSettle(t *testing.T) {
	data := readColumns("classic/faithful.csv", "eruptions", "waiting")
	for j, values := range data.Columns {
		mean, sd := stat.PopMeanStdDev(values, nil)
		data.Columns[j] = mapped(values, func(v float64) float64 { return (v - mean) / sd })
	}
	p := must(em.NewProblem(data, em.Options{}))
	unit := []float64{1, 1}
	history := walk(t, p, must(p.Start([]em.Component{
		{Mean: []float64{-1, 1}, SD: unit}, {Mean: []float64{1, -1}, SD: unit},
	})), 1000)
	near(t, "log L at iteration 4", history[4].LogLikelihood, -543, 1)
	near(t, "log L at the end", last(history).LogLikelihood, -385.46, 0.01)
	near(t, "the number of iterations", float64(len(history)), 55, 8)
}

type referenceCase struct {
	File, X, Y, Covariance string
	Columns                []string
	K                      int
	Best                   struct {
		LogLikelihood float64 `json:"log_likelihood"`
		Weights       []float64
	}
}

func (c referenceCase) problem() (em.Data, em.Options) {
	options := textbook(c.K)
	if c.Y != "" {
		return asCurves(readColumns("classic/"+c.File, c.X, c.Y)), options
	}
	for options.Covariance.String() != c.Covariance {
		options.Covariance++
	}
	return readColumns("classic/"+c.File, c.Columns...), options
}

func referenceCases() map[string]referenceCase {
	all := readJSON[struct {
		Mixtures map[string]referenceCase
		Curves   map[string]referenceCase `json:"regression_mixtures"`
	}]("classic/expected.json")
	maps.Copy(all.Mixtures, all.Curves)
	return all.Mixtures
}

func TestReachesBestKnownOptima(t *testing.T) {
	cases := referenceCases()
	if len(cases) != 14 {
		t.Fatalf("read %d cases, want 14", len(cases))
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			data, options := c.problem()
			for options.Seed = range 5 {
				r := fitted(t, data, options)
				near(t, "log L", r.LogLikelihood, c.Best.LogLikelihood, 1e-5)
				for i, component := range r.Components {
					near(t, "a weight", component.Weight, c.Best.Weights[i], 1e-4)
				}
				wantArrival(t, r)
			}
		})
	}
}

// wantArrival checks that plain EM from the result's start moves, and ends at the result.
func wantArrival(t *testing.T, r *em.Result) {
	t.Helper()
	history := walk(t, r.Problem, r.Start, 20_000)
	near(t, "log L at the end of plain EM", last(history).LogLikelihood, r.LogLikelihood, 1e-4)
	for i, c := range last(history).Components {
		near(t, "a weight at the end of plain EM", c.Weight, r.Components[i].Weight, 1e-3)
	}
	if gain := r.LogLikelihood - history[0].LogLikelihood; gain < 1 || math.IsNaN(gain) {
		t.Errorf("the start is only %g below the optimum", gain)
	}
}

func TestDefaultsOnClassicData(t *testing.T) {
	for name, c := range map[string]struct {
		data em.Data
		k    int
	}{
		"faithful": {readColumns("classic/faithful.csv", "eruptions", "waiting"), 2},
		"waiting":  {readColumns("classic/faithful.csv", "waiting"), 2},
		"galaxies": {readColumns("classic/galaxies.csv", "velocity"), 3},
		"acidity":  {readColumns("classic/acidity.csv", "acidity"), 2},
		"nodata":   {asCurves(readColumns("classic/nodata.csv", "no", "equivalence")), 2},
	} {
		t.Run(name, func(t *testing.T) {
			r := fittedK(t, c.data, c.k)
			wantArrival(t, r)
			if fixed := fitted(t, c.data, em.Options{K: c.k, Degree: 1}); fixed.BIC > r.BIC+1e-4 {
				t.Errorf("BIC is %g with K given, and %g with K chosen", fixed.BIC, r.BIC)
			}
		})
	}
}
