package em_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/likely/likely/em"
	"github.com/likely/likely/fit"
)

func TestOverlapDoesNotStopEarly(t *testing.T) {
	r := fitted(t, column(quantiles(800, 0, 1), quantiles(200, 2, 1)), em.Options{K: 2})
	near(t, "log L", r.LogLikelihood, -1650.62, 0.005)
	near(t, "the first weight", r.Components[0].Weight, 0.80622, 1e-5) // by Nelder–Mead on the likelihood
	wantArrival(t, r)
}

func TestNarrowSignalInNoise(t *testing.T) {
	r := fittedK(t, column(quantiles(950, 0, 1), quantiles(50, 1, 0.05)), 2)
	near(t, "log L", r.LogLikelihood, -1397.58, 0.005)
	for seed, at := range []float64{-1.7, 0, 0.4, 2.2} {
		s := seeded(seed)
		r := fittedK(t, column(s.normal(1900, 0, 1), s.normal(100, at, 0.02)), 2)
		narrow := slices.MinFunc(r.Components, func(a, b em.Component) int { return int(math.Copysign(1, a.SD[0]-b.SD[0])) })
		near(t, "the signal's mean", narrow.Mean[0], at, 0.01)
	}
}

func roundTo(step float64) func(float64) float64 {
	return func(v float64) float64 { return step * math.Round(v/step) }
}

func TestRoundedValues(t *testing.T) {
	for _, c := range []struct {
		n                      int
		step, offset, mean, sd float64
	}{
		{500, 1, 0, 10, 1.2}, {500, 5, 0, 170, 6}, {2000, 0.1, 0, -3, 0.08}, {200_000, 1, 0.5, 0, 2},
		{500, 1.0 / 60, 0, 1, 0.03}, {500, 1e-12, 0, 1e-11, 1.2e-12}, {500, 0.25, 1e9, 0, 0.3}, {3000, 1, 0, 10, 0.45},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			values := mapped(quantiles(c.n, c.mean, c.sd), func(v float64) float64 { return roundTo(c.step)(v) + c.offset })
			r := fittedK(t, column(values), 1)
			near(t, "the step", r.Resolution[0], c.step, 1e-6*c.step)
			near(t, "the sd", r.Components[0].SD[0], c.sd, 0.005*c.sd)
			if r.Log[0] || r.Background > 0 || r.Piles != nil || anomalies(t, r.Mixture, column(values)) != nil {
				t.Errorf("want a plain normal, got %s, piles %v", summary(r), r.Piles)
			}
		})
	}
}

func TestRoundedColumns(t *testing.T) {
	for _, n := range []int{600, 50_000} {
		s := seeded(n)
		x, noise := s.normal(n, 0, 1.2), s.normal(n, 0, 0.96)
		y := tabulate(n, func(i int) float64 { return 0.6*x[i] + noise[i] })
		c := fittedK(t, columns(mapped(x, math.Round), mapped(y, math.Round)), 1).Components[0]
		tolerance := 3 / math.Sqrt(float64(n))
		near(t, "the first sd", c.SD[0], 1.2, tolerance)
		near(t, "the second sd", c.SD[1], 1.2, tolerance)
		near(t, "the correlation", c.Correlation(0, 1), 0.6, tolerance)
	}
}

func TestFarOutlier(t *testing.T) {
	for _, far := range [][]float64{{1000}, {-1e15}, {1e300}, {60}, {1000, 1000.5}, {-400, 900, 1500}} {
		data := column(quantiles(200, 10, 1), quantiles(200, 20, 1), far)
		r := fittedK(t, data, 2)
		near(t, "the second mean", r.Components[1].Mean[0], 20, 0.01)
		if rows := anomalies(t, r.Mixture, data); len(rows) != len(far) || slices.Min(rows) < 400 {
			t.Errorf("with outliers %v the anomalies are %v", far, rows)
		}
	}
}

func TestUnitsDoNotMatter(t *testing.T) {
	values := slices.Concat(quantiles(300, 200, 20), quantiles(200, 500, 50))
	want := fittedK(t, column(values), 2)
	for _, unit := range [][2]float64{{1e-12, 0}, {1e-6, 0}, {1e9, 0}, {1, 1e9}, {1e-300, 0}, {1e300, 0}} {
		scale, offset := unit[0], unit[1]
		got := fittedK(t, column(mapped(values, func(v float64) float64 { return v*scale + offset })), 2)
		near(t, "log L", got.LogLikelihood+500*math.Log(scale), want.LogLikelihood, 1e-5)
		for i, c := range got.Components {
			near(t, "a mean", (c.Mean[0]-offset)/scale, want.Components[i].Mean[0], 1e-4)
			near(t, "an sd", c.SD[0]/scale, want.Components[i].SD[0], 1e-4)
		}
	}
}

func TestUnitsOfOneColumn(t *testing.T) {
	for seed, unit := range []float64{1000, 1e-9, 1e200} {
		s := seeded(seed)
		x := slices.Concat(s.shuffled(quantiles(200, 0, unit)), s.shuffled(quantiles(200, 0, unit)))
		y := slices.Concat(s.shuffled(quantiles(200, 0, 1)), s.shuffled(quantiles(200, 8, 1)))
		r := fittedK(t, columns(x, y), 2)
		near(t, "the gap in y", math.Abs(r.Components[0].Mean[1]-r.Components[1].Mean[1]), 8, 0.01)
		wantArrival(t, r)
	}
}

func TestSkewTakesTheLogScale(t *testing.T) {
	r := fittedK(t, column(mapped(quantiles(2000, 3, 0.6), math.Exp)), 1)
	if !r.Log[0] || !(r.LogGain > 10) {
		t.Fatalf("the log scale gains %g: %s", r.LogGain, summary(r))
	}
	near(t, "the median", math.Exp(r.Components[0].Mean[0]), 20.09, 0.01)

	s := seeded(1)
	r = fittedK(t, columns(s.normal(3000, 20, 4), mapped(s.normal(3000, 3, 0.6), math.Exp), s.normal(3000, 0, 1)), 1)
	if !slices.Equal(r.Log, []bool{false, true, false}) {
		t.Errorf("want only the skewed column in logs, got %v", r.Log)
	}

	withZeros := column(mapped(s.normal(2000, 0, 1), math.Exp), []float64{0, 0})
	if r = fittedK(t, withZeros, 1); !r.Log[0] {
		t.Error("two zeros bar the log scale")
	}
}

func TestCountsEqualRepeatedRows(t *testing.T) {
	values := mapped(quantiles(500, 10, 1.2), math.Round)
	histogram := em.Data{Columns: [][]float64{tabulate(21, func(i int) float64 { return float64(i) })}, Counts: make([]float64, 21)}
	for _, v := range values {
		histogram.Counts[int(v)]++
	}
	got, want := fittedK(t, histogram, 1), fittedK(t, column(values), 1)
	if !reflect.DeepEqual(got.Mixture, want.Mixture) || got.BIC != want.BIC {
		t.Errorf("counts give %s\nand rows give %s", summary(got), summary(want))
	}

	data := seeded(0).clusters(200, 2, 2, 6)
	twice := columns(slices.Repeat(data.Columns[0], 2), slices.Repeat(data.Columns[1], 2))
	data.Counts = slices.Repeat([]float64{2}, 200)
	near(t, "BIC with counts", fitted(t, data, textbook(2)).BIC, fitted(t, twice, textbook(2)).BIC, 1e-6)
}

func TestCleanDataRaisesNoAlarm(t *testing.T) {
	for _, size := range [][2]int{{30, 1}, {300, 1}, {10_000, 1}, {100, 2}, {300, 4}} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			t.Parallel()
			alarms := 0
			for seed := range 20 {
				s, data := seeded(seed), em.Data{}
				for range size[1] {
					data.Columns = append(data.Columns, s.normal(size[0], 50, 5))
				}
				r := fitted(t, data, em.Options{})
				if len(r.Components) > 1 || anomalies(t, r.Mixture, data) != nil {
					t.Log(summary(r))
					alarms++
				}
			}
			if alarms > 1 {
				t.Errorf("%d of 20 clean samples gave more components or an anomaly", alarms)
			}
		})
	}
}

// wantLatencies checks the medians, and that the rows over two seconds are flagged and few others.
func wantLatencies(t *testing.T, values []float64, medians ...float64) *em.Result {
	t.Helper()
	r := fittedK(t, column(values), len(medians))
	if !r.Log[0] {
		t.Fatalf("want the log scale, got %s", summary(r))
	}
	for i, c := range r.Components {
		near(t, "a median", math.Exp(c.Mean[0]), medians[i], 0.15*medians[i])
	}
	flagged, others := anomalies(t, r.Mixture, column(values)), 0
	for row, v := range values {
		if odd := slices.Contains(flagged, row); v > 2000 && !odd {
			t.Errorf("%g is not flagged", v)
		} else if v <= 2000 && odd {
			others++
		}
	}
	if others > 4 {
		t.Errorf("%d other rows are flagged", others)
	}
	return r
}

func TestRealLog(t *testing.T) {
	r := wantLatencies(t, readLatencies(), 3, 40, 250)
	if want := []em.Pile{{Value: 30000, Count: 15}}; !reflect.DeepEqual(r.Piles, want) {
		t.Errorf("the piles are %v, want %v", r.Piles, want)
	}
	wantArrival(t, r)
}

func (s source) latencies(n, timeouts, slow int, medians ...float64) []float64 {
	values := slices.Repeat([]float64{30000}, timeouts)
	values = append(values, mapped(s.uniform(slow, math.Log(2100), math.Log(15000)), math.Exp)...)
	for i, median := range medians {
		count := n * []int{65, 29, 6}[i] / 100
		values = append(values, mapped(s.normal(count, math.Log(median), 0.25+0.1*s.Float64()), math.Exp)...)
	}
	return s.shuffled(mapped(values, math.Round))
}

func TestGeneratedLogs(t *testing.T) {
	for seed := range 24 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			medians := [][]float64{{3, 40, 250}, {2, 25, 180}, {8, 90}}[seed%3]
			n, timeouts := []int{3000, 1500, 20_000, 3000}[seed%4], []int{15, 0, 40, 8, 15}[seed%5]
			wantLatencies(t, append(seeded(seed).latencies(n, timeouts, 5, medians...), 0, 0), medians...)
		})
	}
}

func TestRobustCubic(t *testing.T) {
	for seed := range 8 {
		s := seeded(seed)
		const n, wild = 200, 20
		x := s.uniform(n, -2, 3)
		y := mapped(x, func(v float64) float64 { return 1 - 2*v + 0.5*v*v*v + 0.3*s.NormFloat64() })
		copy(y, s.uniform(wild, -15*float64(1+seed%2*9), 25))
		clean := must(fit.Fit(t.Context(), fit.Data{X: x[wild:], Y: y[wild:]}, 3))
		for _, options := range []em.Options{{K: 1, Degree: 3, Background: em.On}, {Degree: 3}} {
			r := fitted(t, em.Data{Columns: [][]float64{x}, Y: y}, options)
			if len(r.Components) != 1 {
				t.Fatalf("seed %d: want one curve, got %s", seed, summary(r))
			}
			for i, got := range r.Components[0].Curve.Powers() {
				near(t, "a coefficient", got, clean.Coefficients[i], 3*clean.StandardErrors[i])
			}
		}
	}
}

func TestScatteredOutliersAreNoPopulation(t *testing.T) {
	for seed := range 6 {
		s, d := seeded(seed), 1+seed%3
		data := s.clusters(900, d, 2, 8)
		for j := range data.Columns {
			data.Columns[j] = append(data.Columns[j], s.uniform([]int{12, 90}[seed/3], -60, 60)...)
		}
		if r := fittedK(t, data, 2); !(r.BackgroundGain > 6) {
			t.Errorf("seed %d: the background gains %g", seed, r.BackgroundGain)
		}
	}
}
