package fit_test

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/likely/likely/fit"
)

func TestNISTCertifiedValues(t *testing.T) {
	const folder = "../../shared/reference/nist/"
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the NIST data sets are not beside the checkout")
	}
	parse := func(texts ...string) (values []float64) {
		for _, text := range texts {
			values = append(values, must(json.Number(text).Float64()))
		}
		return values
	}
	sets := readJSON[map[string]struct {
		File           string
		Degree         int
		Coefficients   []string
		StandardErrors []string `json:"standard_errors"`
		ResidualSD     string   `json:"residual_sd"`
		RSquared       string   `json:"r_squared"`
	}](folder + "certified.json")
	if len(sets) != 8 {
		t.Fatalf("found %d sets, want 8", len(sets))
	}
	for name, want := range sets {
		p := fitted(t, readXY(folder+want.File), want.Degree)
		t.Logf("%s: %.1f digits, %.1f in standard errors", name,
			digits(p.Coefficients, parse(want.Coefficients...)), digits(p.StandardErrors, parse(want.StandardErrors...)))
		agree(t, name+" coefficients", p.Coefficients, parse(want.Coefficients...), 13)
		agree(t, name+" standard errors", p.StandardErrors, parse(want.StandardErrors...), 10)
		agree(t, name+" residual sd and R²", list(p.ResidualSD, p.RSquared), parse(want.ResidualSD, want.RSquared), 10)
	}
}

func TestMatchesRLinearModels(t *testing.T) {
	cases := readJSON[struct {
		Polynomials map[string]struct {
			File, X, Y, Weights string
			Degree              int
			Coefficients        []float64
			StandardErrors      []float64 `json:"standard_errors"`
			ResidualSD          float64   `json:"residual_sd"`
			RSquared            float64   `json:"r_squared"`
			LogLikelihood       float64   `json:"log_likelihood"`
			AIC, BIC            float64
		}
	}](testdata + "classic/expected.json").Polynomials
	if len(cases) != 4 {
		t.Fatalf("found %d cases, want 4", len(cases))
	}
	for name, want := range cases {
		columns := readColumns(testdata+"classic/"+want.File, ',')
		data := fit.Data{X: columns[want.X], Y: columns[want.Y]}
		if want.Weights != "" {
			data.Weights = mapped(data.X, func(x float64) float64 { return 1 / x })
		}
		p := fitted(t, data, want.Degree)
		agree(t, name+" coefficients", p.Coefficients, want.Coefficients, 10)
		agree(t, name+" standard errors", p.StandardErrors, want.StandardErrors, 10)
		agree(t, name+" statistics", list(p.ResidualSD, p.RSquared, p.LogLikelihood, p.AIC, p.BIC),
			list(want.ResidualSD, want.RSquared, want.LogLikelihood, want.AIC, want.BIC), 11)
	}
}

// The expected values are from R 4.5: m <- lm(dist ~ speed, cars); vcov(m); confint(m); hatvalues(m)[1].
func TestCovarianceMatchesR(t *testing.T) {
	columns := readColumns(testdata+"classic/cars.csv", ',')
	p := fitted(t, fit.Data{X: columns["speed"], Y: columns["dist"]}, 1)
	agree(t, "covariance", append(p.Covariance[0], p.Covariance[1]...), list(45.6765135230787891, -2.6588233605057963, -2.6588233605057963, 0.1726508675653115), 12)
	intervals := p.CoefficientIntervals(0.95)
	agree(t, "intervals", append(intervals[0][:], intervals[1][:]...), list(-31.167849602388621, -3.990340178633248, 3.096964328140322, 4.767853190107851), 11)
	agree(t, "leverage", list(p.Leverage(4)), list(0.1148613138686133), 12)
}

type sineReference struct {
	Fits []struct {
		Degree           int
		Coefficients     []float64
		RSS, Beta, Sigma float64
		LogLikelihood    float64 `json:"log_likelihood"`
	}
	Cubic struct {
		ResidualSD     float64   `json:"residual_sd"`
		StandardErrors []float64 `json:"standard_errors"`
		AIC, BIC       float64
		LOORMSE        float64 `json:"loo_rmse"`
		Predictions    []struct {
			X, Mean    float64
			Plugin     []float64 `json:"plugin_5_95"`
			Prediction []float64 `json:"prediction_90"`
			Confidence []float64 `json:"confidence_90"`
		}
	} `json:"degree_3"`
}

func TestSineDemoAtEveryDegree(t *testing.T) {
	path := newPath(t, sineDemo(), fit.MaxDegree)
	for _, want := range readJSON[sineReference](testdata + "seeds/sine.json").Fits {
		p, score := must(path.Refine(t.Context(), must(path.Fit(want.Degree)))), path.Scores()[want.Degree]
		agree(t, "coefficients", p.Coefficients, want.Coefficients, 13)
		if want.Degree < 9 {
			statistics := list(want.RSS, want.Sigma, want.LogLikelihood)
			agree(t, "statistics", list(p.RSS, p.Sigma, p.LogLikelihood, p.Beta), append(statistics, want.Beta), 13)
			agree(t, "score", list(score.RSS, score.RMSE, score.LogLikelihood), statistics, 12)
		} else if !p.Interpolates || p.Sigma != 0 || !math.IsNaN(p.Beta) || !math.IsNaN(p.LogLikelihood) ||
			!math.IsNaN(p.StandardErrors[0]) || !math.IsNaN(p.Predict(0.5, 0.9).Prediction[0]) {
			t.Errorf("degree 9 should interpolate and leave the noise undefined: %+v", p)
		}
	}
}

func TestSineDemoInference(t *testing.T) {
	want := readJSON[sineReference](testdata + "seeds/sine.json").Cubic
	path := newPath(t, sineDemo(), fit.MaxDegree)
	p := must(path.Fit(path.Best()))
	agree(t, "standard errors", p.StandardErrors, want.StandardErrors, 13)
	agree(t, "statistics",
		list(p.ResidualSD, p.AIC, p.BIC, must(path.LeaveOneOut(t.Context()))[3], must(path.Diagnose(t.Context(), p)).LOORMSE),
		list(want.ResidualSD, want.AIC, want.BIC, want.LOORMSE, want.LOORMSE), 13)
	for _, w := range want.Predictions {
		got := p.Predict(w.X, 0.9)
		agree(t, "mean", list(got.Mean, p.Centered.At(w.X)), list(w.Mean, w.Mean), 13)
		agree(t, "plug-in", got.Plugin[:], w.Plugin, 12)
		agree(t, "prediction", got.Prediction[:], w.Prediction, 12)
		agree(t, "confidence", got.Confidence[:], w.Confidence, 12)
	}
}
