package em_test

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/likely/likely/em"
)

var messyTables = flag.Int("messy", 40, "how many random tables TestMessyTablesKeepTheirK draws")

// messy is a table of k clear populations, spoiled as real ones are.
type messy struct {
	em.Data
	k, intruders int
	story        string
}

func (s source) messy(sizes []int) messy {
	n, d, k := sizes[s.IntN(len(sizes))], []int{1, 1, 2, 3, 5}[s.IntN(5)], 1+s.IntN(3)
	m := messy{k: k, story: fmt.Sprintf("%d rows, K=%d:", n, k)}
	for j := range d {
		place, order := func(int) float64 { return 0 }, s.Perm(k)
		if j == 0 || s.IntN(2) == 0 {
			place = func(i int) float64 { return float64(order[i%k]) }
		}
		kind := []string{"normal", "log-normal"}[s.IntN(2)]
		values := tabulate(n, func(i int) float64 { return 20 + 12*place(i) + 1.5*s.NormFloat64() })
		if kind == "log-normal" {
			values = tabulate(n, func(i int) float64 { return math.Exp(1.3 + 2.5*place(i) + 0.35*s.NormFloat64()) })
		}
		switch s.IntN(4) {
		case 0:
			values, kind = mapped(values, math.Round), kind+" rounded"
		case 1:
			values, kind = mapped(values, math.Floor), kind+" truncated"
		case 2:
			values, kind = mapped(values, func(v float64) float64 { return math.Round(100*v) / 100 }), kind+" to 0.01"
		}
		m.Columns, m.story = append(m.Columns, values), m.story+" ["+kind+"]"
	}
	for range s.IntN(3) {
		count, j, value := max(1, int(float64(n)*[]float64{0, 0.01, 0.08}[s.IntN(3)])), s.IntN(d), []float64{30000, -1, -999}[s.IntN(3)]
		for i := range count {
			m.Columns[j][m.intruders+i] = value
		}
		m.intruders, m.story = m.intruders+count, m.story+fmt.Sprintf(" %d of %g in column %d", count, value, j)
	}
	return m
}

// With -messy N it draws more tables, and larger ones.
func TestMessyTablesKeepTheirK(t *testing.T) {
	sizes, wrong := []int{600, 3000, 12_000}, 0
	if *messyTables > 100 {
		sizes = append(sizes, 120_000)
	}
	for seed := range *messyTables {
		m := seeded(seed).messy(sizes)
		r := fitted(t, m.Data, em.Options{})
		flagged, _, _ := r.Anomalies(t.Context(), m.Data, 0)
		if len(r.Components) != m.k || flagged < m.intruders || flagged > m.intruders+2+m.intruders/50 {
			wrong++
			t.Logf("seed %d, %s: K=%d, %d anomalies, logs %v", seed, m.story, len(r.Components), flagged, r.Log)
		}
	}
	if t.Logf("%d of %d are wrong", wrong, *messyTables); wrong > *messyTables/40 {
		t.Error("that is more than one in 40")
	}
}

func TestTimeoutsInOneOfSeveralColumns(t *testing.T) {
	for _, timeouts := range []int{15, 200, 600} {
		s := seeded(timeouts)
		durations := s.latencies(3000, timeouts, 0, 3, 40, 250)
		data := columns(mapped(s.normal(len(durations), 8, 0.5), math.Exp), durations)
		r := fittedK(t, data, 3)
		if want := []em.Pile{{Column: 1, Value: 30000, Count: float64(timeouts)}}; !slices.Equal(r.Piles, want) || slices.Contains(r.Log, false) {
			t.Errorf("the piles are %v, want %v; the logs are %v", r.Piles, want, r.Log)
		}
		near(t, "the background", r.Background, float64(timeouts)/float64(len(durations)), 0.002)
	}
}

func TestPileInATailOfSeveralColumnsGetsASpike(t *testing.T) {
	s := seeded(0)
	data := columns(slices.Concat(repeated(0, 100), mapped(quantiles(700, 50, 12), math.Abs)), s.normal(800, 0, 1), s.normal(800, 0, 1))
	r := fittedK(t, data, 1)
	near(t, "the sd", r.Components[0].SD[0], 12, 0.3)
	if flagged := len(anomalies(t, r.Mixture, data)); flagged != 100 {
		t.Errorf("got %d anomalies, want 100", flagged)
	}
	scores := must(r.Score(t.Context(), data)).Score
	if median := slices.Sorted(slices.Values(scores[100:]))[350]; r.Spikes == nil || slices.Min(scores[:100]) < median+3 {
		t.Errorf("under the spikes %v the pile scores %g, and a usual row %g", r.Spikes, slices.Min(scores[:100]), median)
	}
}

func TestRoundedValuesAroundZerosInATail(t *testing.T) {
	for _, step := range []float64{1e-4, 0.1, 1} {
		for _, n := range []int{700, 7000} {
			rounded := mapped(seeded(n).normal(n, 50, 12), func(v float64) float64 { return math.Round(math.Abs(v)/step) * step })
			r := fittedK(t, column(repeated(0, n/9), rounded), 1)
			near(t, "the sd", r.Components[0].SD[0], 12, 0.7)
		}
	}
}

func TestNegativeSentinelsLeaveTheLogScaleOpen(t *testing.T) {
	for _, failures := range []int{1, 30, 400} {
		data := column(repeated(-1, failures), seeded(0).latencies(3000, 0, 0, 3, 40, 250))
		r := fittedK(t, data, 3)
		if flagged := len(anomalies(t, r.Mixture, data)); !r.Log[0] || flagged != failures {
			t.Errorf("with %d failures: log is %v, with %d anomalies", failures, r.Log[0], flagged)
		}
	}
}

func TestTailAcrossZeroIsNoIntruder(t *testing.T) {
	s := seeded(0)
	data := column(tabulate(5000, func(int) float64 { return 10*s.ExpFloat64() + 0.4*s.NormFloat64() }))
	if r := fitted(t, data, em.Options{}); r.Log[0] {
		t.Errorf("got the log scale: %s", summary(r))
	}
}

func TestValuesRoundedDownKeepTheirMedian(t *testing.T) {
	exact := mapped(slices.Concat(quantiles(3000, math.Log(1.6), 0.5), quantiles(3000, math.Log(40), 0.35)), math.Exp)
	for shift, round := range map[float64]func(float64) float64{0: math.Round, 0.5: math.Floor} {
		r := fittedK(t, column(mapped(exact, round)), 2)
		near(t, "the median", math.Exp(r.Components[0].Mean[0]), 1.6, 0.01)
		near(t, "the shift", append(slices.Clone(r.Shift), 0)[0], shift, 0)
	}
}

func TestCoarseStepsInManyRowsAddNoComponents(t *testing.T) {
	for _, n := range []int{12_000, 120_000} {
		s := seeded(n)
		fittedK(t, columns(tabulate(n, func(i int) float64 { return math.Round(5 + 3*float64(i%2) + 0.45*s.NormFloat64()) }), s.normal(n, 0, 1)), 2)
	}
}

func TestChangeOfRoundingIsNoPile(t *testing.T) {
	twoDigits := func(v float64) float64 {
		step := math.Pow(10, math.Floor(math.Log10(v))-1)
		return math.Round(v/step) * step
	}
	r := fittedK(t, column(mapped(mapped(quantiles(3000, 4.7, 0.4), math.Exp), twoDigits)), 1)
	if len(r.Piles) > 0 {
		t.Errorf("the piles are %v", r.Piles)
	}
}

func TestTimeoutsAmongMixedRounding(t *testing.T) {
	s := seeded(0)
	asPrinted := func(v float64) float64 {
		if v < 1 {
			return math.Round(1000*v) / 1000
		}
		return math.Round(10*v) / 10
	}
	durations := slices.Concat(repeated(30000, 10), mapped(mapped(s.normal(3000, 0.4, 0.35), math.Exp), asPrinted))
	r := fittedK(t, columns(durations, s.normal(len(durations), 0, 1)), 1)
	if want := []em.Pile{{Value: 30000, Count: 10}}; !slices.Equal(r.Piles, want) {
		t.Errorf("the piles are %v, want %v", r.Piles, want)
	}
}

func TestScatteredOutliersMakeNoBroadComponents(t *testing.T) {
	for _, c := range []struct{ d, wild int }{{1, 3000}, {2, 90}} {
		s := seeded(c.d)
		data := s.clusters(30_000, c.d, 5, 14)
		for j, values := range data.Columns {
			copy(values, s.uniform(c.wild, slices.Min(values)-20, slices.Max(values)+20))
			data.Columns[j] = mapped(values, func(v float64) float64 { return v + 50 })
		}
		near(t, "the background", fittedK(t, data, 5).Background*30_000/float64(c.wild), 1, 0.15)
	}
}

func TestRobustLineThroughFewPoints(t *testing.T) {
	for seed := range 20 {
		s := seeded(seed)
		x := tabulate(11, func(i int) float64 { return 200 * float64(i) })
		y := mapped(x, func(v float64) float64 { return 15 + 2.4*v + 5*s.NormFloat64() })
		y[2+seed%7] += 120
		data := em.Data{Columns: [][]float64{x}, Y: y}
		r := fitted(t, data, em.Options{K: 1, Degree: 1, Background: em.On})
		if flagged := anomalies(t, r.Mixture, data); !slices.Contains(flagged, 2+seed%7) || len(flagged) > 2 {
			t.Errorf("seed %d: rows %v are anomalies, want %d", seed, flagged, 2+seed%7)
		}
	}
}

func TestZeroInAColumnThatStaysLinearIsNoRounding(t *testing.T) {
	s := seeded(0)
	signed := append(s.normal(499, 0, 1), 0)
	r := fitted(t, columns(mapped(s.normal(500, 2, 0.5), math.Exp), signed), em.Options{Log: em.On})
	if !slices.Equal(r.Log, []bool{true, false}) || slices.ContainsFunc(r.Resolution, func(step float64) bool { return step != 0 }) {
		t.Errorf("logarithms %v with steps %v, want the first column's alone and no steps", r.Log, r.Resolution)
	}
}
