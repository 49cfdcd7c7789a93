package cli

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/likely/likely/ui"
)

const testdata = "../testdata/"

type outcome struct {
	status   int
	out, err string
}

// likely runs a command line in this process. Empty input stands for a terminal.
func likely(t *testing.T, input string, arguments ...string) outcome {
	t.Helper()
	var out, err bytes.Buffer
	console := Console{Out: &out, Err: &err, Environment: ui.Environment{"LANG=C.UTF-8"}}
	if input != "" {
		console.In = strings.NewReader(input)
	}
	status := console.Run(t.Context(), arguments)
	return outcome{status, out.String(), err.String()}
}

func succeed(t *testing.T, input, line string) outcome {
	t.Helper()
	o := likely(t, input, strings.Fields(line)...)
	if o.status != 0 {
		t.Fatalf("likely %s: status %d: %s", line, o.status, o.err)
	}
	return o
}

// result is the JSON of any kind.
type result struct {
	Format, N, Skipped, Degree, K, Anomalies, Iterations int
	Kind, Scale, Equation                                string
	Converged                                            bool
	LogLikelihood                                        *float64  `json:"log_likelihood"`
	StandardErrors                                       []float64 `json:"standard_errors"`
	LOORMSE                                              float64   `json:"loo_rmse"`
	Beta                                                 *float64
	Sigma, Chi2, AIC, BIC, Background                    float64
	Coefficients                                         []float64
	Notes                                                []struct{ Code, Message string }
	Predictions                                          []struct{ Plugin, Prediction, Confidence []float64 }
	Solutions                                            []struct {
		X        float64
		Interval []float64
	}
	Components []struct {
		Weight                     float64
		Mean, Center, Coefficients []float64
		SD                         json.RawMessage
	}
	Trace []result
}

func fitJSON(t *testing.T, input, line string) (r result) {
	t.Helper()
	if err := json.Unmarshal([]byte(succeed(t, input, line+" --json").out), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r result) note(code string) string {
	if i := slices.IndexFunc(r.Notes, func(n struct{ Code, Message string }) bool { return n.Code == code }); i >= 0 {
		return r.Notes[i].Message
	}
	return ""
}

func near(t *testing.T, what string, tolerance float64, got []float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, words := range wanted {
		if !strings.Contains(got, words) {
			t.Errorf("%q is not in %q", words, got)
		}
	}
}

func records(t *testing.T, content string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(content)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func saveAs(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
