package fit_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/likely/likely/fit"
)

func diagnose(t *testing.T, data fit.Data, degree int) fit.Diagnostics {
	path := newPath(t, data, degree)
	return must(path.Diagnose(t.Context(), must(path.Fit(degree))))
}

func findings(d fit.Diagnostics) string {
	var names []string
	for i, found := range []bool{d.Outlier >= 0, d.Leverage >= 0, d.Pattern, d.Uneven, d.Misfit} {
		if found {
			names = append(names, []string{"outlier", "leverage", "pattern", "uneven", "misfit"}[i])
		}
	}
	return strings.Join(names, " ")
}

func without(data fit.Data, row int) fit.Data {
	drop := func(column []float64) []float64 {
		if column == nil {
			return nil
		}
		return slices.Delete(slices.Clone(column), row, row+1)
	}
	return fit.Data{X: drop(data.X), Y: drop(data.Y), Weights: drop(data.Weights), SD: drop(data.SD)}
}

func TestDiagnoseNamesTheFault(t *testing.T) {
	random := seeded(6)
	line := func(x float64) float64 { return 2*x + 0.2*random.NormFloat64() }
	spiked := func(data fit.Data) fit.Data {
		data.Y[7] -= 5
		return data
	}
	for _, c := range []struct {
		name   string
		data   fit.Data
		degree int
		want   string
	}{
		{"the demo", sineDemo(), 3, ""},
		{"the demo over-fitted", sineDemo(), 8, ""},
		{"the demo interpolated", sineDemo(), 9, ""},
		{"the demo under-fitted", sineDemo(), 1, "pattern"},
		{"exact", tabulate(40, grid(0, 0.1), cubic), 3, ""},
		{"calibration", calibration(), 2, ""},
		{"calibration by a line", calibration(), 1, "pattern misfit"},
		{"a spike", spiked(noisy(random, 30, cubic)), 3, "outlier"},
		{"a spike in exact data", spiked(tabulate(12, grid(0, 1), math.Abs)), 1, "outlier"},
		{"a spike at the end", spiked(tabulate(8, grid(0, 1), line)), 1, "outlier"},
		{"a spike among many", spiked(noisy(random, 70000, cubic)), 3, "outlier"},
		{"a spike beyond its error bar", spiked(withSD(noisy(random, 30, cubic), 0.2)), 3, "outlier misfit"},
		{"small error bars", withSD(noisy(random, 200, cubic), 0.05), 3, "misfit"},
		{"a far x", tabulate(21, func(i int) float64 { return float64(i + i/20*60) }, line), 1, "leverage"},
		{"fine wiggles", noisy(random, 400, func(x float64) float64 { return sine(20*x) / 3 }), 1, "pattern"},
		{"a funnel", tabulate(200, grid(1, 1), func(x float64) float64 { return x * (1 + 0.1*random.NormFloat64()) }), 1, "uneven"},
	} {
		if got := findings(diagnose(t, c.data, c.degree)); got != c.want {
			t.Errorf("%s: found %q, want %q", c.name, got, c.want)
		}
	}
}

func TestOutlierIsNamedEvenIfTheDegreeAbsorbsIt(t *testing.T) {
	for _, row := range []int{0, 1, 10, 18, 19} {
		got := share(200, func(seed int) bool {
			data := noisy(seeded(seed), 20, func(x float64) float64 { return 5 * x })
			data.Y[row] += 5
			d := diagnose(t, data, newPath(t, data, fit.MaxDegree).Best())
			return d.Outlier == row && d.OutlierScore > 0
		})
		t.Logf("row %d: %.3f", row, got)
		if got < 0.9 {
			t.Errorf("row %d is named in %.3f of samples", row, got)
		}
	}
}

func TestOutlierScoreIsStudentised(t *testing.T) {
	data := noisy(seeded(7), 25, cubic)
	data.Y[4] -= 3
	d, others := diagnose(t, data, 3), fitted(t, without(data, 4), 3)
	want := (data.Y[4] - others.At(data.X[4])) / others.ResidualSD / math.Sqrt(1+others.Leverage(data.X[4]))
	agree(t, "row and score", list(float64(d.Outlier), d.OutlierScore), list(4, want), 10)
}

func TestLeaveOneOutMatchesRefitting(t *testing.T) {
	far := noisy(seeded(8), 12, sine)
	far.X[5] = 1e7
	for _, data := range []fit.Data{sineDemo(), calibration(), far, noisy(seeded(9), 24, sine)} {
		n := len(data.X)
		got := must(newPath(t, data, fit.MaxDegree).LeaveOneOut(t.Context()))
		if len(got) != n || !math.IsNaN(got[n-1]) {
			t.Fatalf("want %d errors, the last undefined: %v", n, got)
		}
		for degree := range n - 1 {
			var sum float64
			for row, x := range data.X {
				miss := data.Y[row] - fitted(t, without(data, row), degree).At(x)
				if data.SD != nil {
					miss /= data.SD[row]
				}
				sum += miss * miss
			}
			want := math.Sqrt(sum / float64(n))
			agree(t, "by degree, and of one fit", list(got[degree], diagnose(t, data, degree).LOORMSE), list(want, want), 7)
		}
	}
}
