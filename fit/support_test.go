package fit_test

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/likely/likely/fit"
)

const testdata = "../internal/testdata/"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newPath(tb testing.TB, data fit.Data, degree int) *fit.Path {
	return must(fit.NewPath(tb.Context(), data, degree))
}

func fitted(tb testing.TB, data fit.Data, degree int) *fit.Polynomial {
	return must(fit.Fit(tb.Context(), data, degree))
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

func tabulate(n int, x func(i int) float64, y func(x float64) float64) fit.Data {
	data := fit.Data{X: make([]float64, n), Y: make([]float64, n)}
	for i := range n {
		data.X[i] = x(i)
		data.Y[i] = y(data.X[i])
	}
	return data
}

func grid(start, step float64) func(int) float64 {
	return func(i int) float64 { return start + step*float64(i) }
}

func mapped(values []float64, f func(float64) float64) []float64 {
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = f(v)
	}
	return out
}

func sine(x float64) float64 { return math.Sin(2 * math.Pi * x) }

func cubic(x float64) float64 { return 0.2 + x*(11+x*(-33+x*22)) }

// noisy samples a curve evenly on [0, 1] with noise of sd 0.2.
func noisy(random *rand.Rand, n int, curve func(float64) float64) fit.Data {
	return tabulate(n, grid(0, 1/float64(n-1)), func(x float64) float64 { return curve(x) + 0.2*random.NormFloat64() })
}

func withSD(data fit.Data, sd float64) fit.Data {
	data.SD = slices.Repeat([]float64{sd}, len(data.X))
	return data
}

func readColumns(path string, comma rune) map[string][]float64 {
	reader := csv.NewReader(strings.NewReader(string(must(os.ReadFile(path)))))
	reader.Comma = comma
	rows, columns := must(reader.ReadAll()), map[string][]float64{}
	for _, row := range rows[1:] {
		for j, name := range rows[0] {
			columns[name] = append(columns[name], must(strconv.ParseFloat(strings.ReplaceAll(row[j], ",", "."), 64)))
		}
	}
	return columns
}

func readXY(path string) fit.Data {
	columns := readColumns(path, ',')
	return fit.Data{X: columns["x"], Y: columns["y"]}
}

func sineDemo() fit.Data { return readXY(testdata + "seeds/sine.csv") }

func calibration() fit.Data {
	columns := readColumns(testdata+"cases/calibration.csv", ';')
	return fit.Data{X: columns["conc"], Y: columns["abs"], SD: columns["err"]}
}

func readJSON[T any](path string) (value T) {
	err := json.Unmarshal(must(os.ReadFile(path)), &value)
	return must(value, err)
}

// digits is the log relative error of the worst value, up to 16. Against 0 it is the absolute error.
func digits(got, want []float64) float64 {
	if len(got) != len(want) {
		return 0
	}
	worst := 16.0
	for i, w := range want {
		miss := math.Abs(got[i] - w)
		if w != 0 {
			miss /= math.Abs(w)
		}
		if math.IsNaN(miss) {
			return 0
		}
		worst = min(worst, -math.Log10(miss))
	}
	return worst
}

func agree(t *testing.T, what string, got, want []float64, wantDigits float64) {
	t.Helper()
	if d := digits(got, want); d < wantDigits {
		t.Errorf("%s: %.1f digits, want %g\n got %v\nwant %v", what, d, wantDigits, got, want)
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if miss := math.Abs(got - want); miss > tolerance || math.IsNaN(miss) {
		t.Errorf("%s = %v, want %v ± %g", what, got, want, tolerance)
	}
}

func list(values ...float64) []float64 { return values }
