package em_test

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/likely/likely/em"
)

// TestMain seeds the property tests. The flags -rapid.seed and -rapid.checks still explore further.
func TestMain(m *testing.M) {
	must(0, flag.Set("rapid.seed", "1"))
	m.Run()
}

func textbook(k int) em.Options {
	return em.Options{K: k, Log: em.Off, Background: em.Off, Exact: true, Degree: 1}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readFile(name string) string {
	return string(must(os.ReadFile(filepath.Join("..", "internal", "testdata", name))))
}

func readJSON[T any](name string) (value T) {
	err := json.Unmarshal([]byte(readFile(name)), &value)
	return must(value, err)
}

func readColumns(name string, headers ...string) em.Data {
	records := must(csv.NewReader(strings.NewReader(readFile(name))).ReadAll())
	var data em.Data
	for _, header := range headers {
		var column []float64
		for _, record := range records[1:] {
			column = append(column, must(strconv.ParseFloat(record[slices.Index(records[0], header)], 64)))
		}
		data.Columns = append(data.Columns, column)
	}
	return data
}

func readLatencies() []float64 {
	var values []float64
	for line := range strings.Lines(readFile("cases/latency.log")) {
		_, field, _ := strings.Cut(strings.TrimSpace(line), "dur=")
		if v, err := strconv.ParseFloat(strings.TrimSuffix(field, "ms"), 64); err == nil {
			values = append(values, v)
		}
	}
	return values
}

func asCurves(data em.Data) em.Data { return em.Data{Columns: data.Columns[:1], Y: data.Columns[1]} }

func column(parts ...[]float64) em.Data {
	return em.Data{Columns: [][]float64{slices.Concat(parts...)}}
}

func columns(columns ...[]float64) em.Data { return em.Data{Columns: columns} }

func tabulate(n int, value func(i int) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = value(i)
	}
	return values
}

func mapped(values []float64, f func(float64) float64) []float64 {
	return tabulate(len(values), func(i int) float64 { return f(values[i]) })
}

// quantiles is n evenly spaced quantiles of a normal distribution.
func quantiles(n int, mean, sd float64) []float64 {
	return tabulate(n, func(i int) float64 { return mean + sd*distuv.UnitNormal.Quantile((float64(i)+0.5)/float64(n)) })
}

type source struct{ *rand.Rand }

func seeded(seed int) source { return source{rand.New(rand.NewPCG(uint64(seed), 77))} }

func (s source) normal(n int, mean, sd float64) []float64 {
	return tabulate(n, func(int) float64 { return mean + sd*s.NormFloat64() })
}

func (s source) uniform(n int, low, high float64) []float64 {
	return tabulate(n, func(int) float64 { return low + (high-low)*s.Float64() })
}

func (s source) shuffled(values []float64) []float64 {
	s.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	return values
}

// clusters draws n rows from k correlated normals in d columns, whose means lie about gap apart.
// Row i belongs to cluster i mod k.
func (s source) clusters(n, d, k int, gap float64) em.Data {
	data := em.Data{Columns: make([][]float64, d)}
	for j := range d {
		places, slopes := s.Perm(k), s.uniform(k, -0.6, 0.6)
		noise := s.normal(n, 0, 1)
		data.Columns[j] = tabulate(n, func(i int) float64 {
			return gap*float64(places[i%k])/math.Sqrt(float64(d)) + noise[i]
		})
		if j > 0 {
			for i, v := range data.Columns[j-1] {
				data.Columns[j][i] += slopes[i%k] * (v - data.Columns[j-1][i%k]) / 2
			}
		}
	}
	return data
}

// lines draws n rows from y = 1 + 2x and y = 8 − x in turn.
func (s source) lines(n int, sd float64) em.Data {
	x := s.uniform(n, 0, 5)
	return em.Data{Columns: [][]float64{x}, Y: tabulate(n, func(i int) float64 {
		return []float64{1 + 2*x[i], 8 - x[i]}[i%2] + sd*s.NormFloat64()
	})}
}

func fitted(t testing.TB, data em.Data, options em.Options) *em.Result {
	t.Helper()
	r, err := em.Fit(t.Context(), data, options)
	if err != nil {
		t.Fatal(err)
	}
	if err := r.Validate(); err != nil {
		t.Fatal(err)
	}
	return r
}

func summary(r *em.Result) string {
	text := fmt.Sprintf("log L %.3f, log %v, background %.4f, steps %v", r.LogLikelihood, r.Log, r.Background, r.Resolution)
	for _, c := range r.Components {
		if r.Curves() {
			text += fmt.Sprintf("\n  %.4f %.4g ± %.4g", c.Weight, c.Curve.Powers(), c.Sigma)
		} else {
			text += fmt.Sprintf("\n  %.4f %.4g ± %.4g", c.Weight, c.Mean, c.SD)
		}
	}
	return text
}

// fittedK fits with all defaults, and wants that many components.
func fittedK(t *testing.T, data em.Data, k int) *em.Result {
	t.Helper()
	r := fitted(t, data, em.Options{Degree: 1})
	if len(r.Components) != k || !r.Converged {
		t.Fatalf("want %d components, converged; got %v: %s", k, r.Converged, summary(r))
	}
	return r
}

func anomalies(t testing.TB, m em.Mixture, data em.Data) []int {
	t.Helper()
	_, rows, err := m.Anomalies(t.Context(), data, math.MaxInt)
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.12g, want %.12g ± %g", what, got, want, tolerance)
	}
}

func wantCause(t *testing.T, err error, want em.Cause) {
	t.Helper()
	if e, ok := errors.AsType[*em.Error](err); !ok || e.Cause != want {
		t.Errorf("got the error %v, want one of cause %d", err, want)
	}
}

// walk steps from a start until plain EM settles, or for at most that many iterations.
func walk(t testing.TB, p *em.Problem, start em.Mixture, most int) []em.Iterate {
	history := []em.Iterate{must(p.Evaluate(t.Context(), start))}
	for len(history) <= most && !p.Settled(history) {
		history = append(history, must(p.Step(t.Context(), history[len(history)-1])))
	}
	return history
}

func last[T any](values []T) T { return values[len(values)-1] }
