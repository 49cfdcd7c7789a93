// Package report writes a Result as a table, JSON, rows or a figure.
package report

import (
	"math"
	"strconv"

	"github.com/likely/likely/em"
	"github.com/likely/likely/fit"
	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/text"
)

// Format is the version of the stored JSON. docs/commands.md describes it.
const Format = 1

// number is a float64 that is written as null where it is undefined.
type number float64

func (n number) MarshalJSON() ([]byte, error) {
	if !text.Finite(float64(n)) {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, float64(n), 'g', -1, 64), nil
}

func mapped[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func numbers(values []float64) []number {
	return mapped(values, func(v float64) number { return number(v) })
}

func limits(interval fit.Interval) []number { return numbers(interval[:]) }

// summary opens every document.
type summary struct {
	Format        int    `json:"format"`
	Kind          string `json:"kind"`
	N             number `json:"n"`
	Skipped       int    `json:"skipped"`
	Excluded      []int  `json:"excluded,omitempty"`
	LogLikelihood number `json:"log_likelihood"`
	AIC           number `json:"aic"`
	BIC           number `json:"bic"`
	Notes         []note `json:"notes"`
}

type note struct {
	Code    analysis.Code `json:"code"`
	Message string        `json:"message"`
}

func newSummary(r *analysis.Result, logLikelihood, aic, bic float64) summary {
	return summary{
		Format, r.Spec.Kind.String(), number(r.Data.Observations()), r.Data.Skipped(), r.Spec.Edits.Excluded,
		number(logLikelihood), number(aic), number(bic),
		mapped(r.Notes, func(n analysis.Note) note { return note{n.Code, n.String()} }),
	}
}

type curveDocument struct {
	summary
	Degree         int             `json:"degree"`
	Coefficients   []number        `json:"coefficients"`
	StandardErrors []number        `json:"standard_errors"`
	Level          float64         `json:"level"`
	Intervals      [][]number      `json:"intervals"`
	Covariance     [][]number      `json:"covariance"`
	Centered       centered        `json:"centered"`
	Equation       string          `json:"equation"`
	Beta           number          `json:"beta"`
	Sigma          number          `json:"sigma"`
	ResidualSD     number          `json:"residual_sd"`
	DF             number          `json:"df"`
	RSquared       number          `json:"r_squared"`
	LOORMSE        number          `json:"loo_rmse"`
	Chi2           number          `json:"chi2"`
	Chi2P          number          `json:"chi2_p"`
	Penalty        *penalty        `json:"penalty,omitempty"`
	Degrees        []degreeScore   `json:"degrees"`
	Predictions    []prediction    `json:"predictions,omitzero"`
	Solutions      []solution      `json:"solutions,omitzero"`
	Model          analysis.Scorer `json:"model"`
}

type centered struct {
	Center       number   `json:"center"`
	Scale        number   `json:"scale"`
	Coefficients []number `json:"coefficients"`
}

func newCentered(c fit.Centered) centered {
	return centered{number(c.Center), number(c.Scale), numbers(c.Coefficients)}
}

type penalty struct {
	Basis       string `json:"basis"`
	Lambda      number `json:"lambda"`
	Alpha       number `json:"alpha"`
	LogEvidence number `json:"log_evidence"`
}

type degreeScore struct {
	Degree        int    `json:"degree"`
	RMSE          number `json:"rmse"`
	LogLikelihood number `json:"log_likelihood"`
	AIC           number `json:"aic"`
	BIC           number `json:"bic"`
	Criterion     number `json:"criterion"`
	Chi2          number `json:"chi2"`
	LogEvidence   number `json:"log_evidence"`
}

type prediction struct {
	X          number   `json:"x"`
	Time       string   `json:"time,omitempty"`
	Mean       number   `json:"mean"`
	Plugin     []number `json:"plugin"`
	Prediction []number `json:"prediction"`
	Confidence []number `json:"confidence"`
}

type solution struct {
	Y        number   `json:"y"`
	X        number   `json:"x"`
	Time     string   `json:"time,omitempty"`
	Interval []number `json:"interval"`
}

func newCurveDocument(r *analysis.Result) curveDocument {
	c, s := r.Curve, r.Spec
	when := func(x float64) string {
		if v := r.Data.Variables[0]; v.IsTime() {
			return v.Format(x, 0)
		}
		return ""
	}
	d := curveDocument{
		summary: newSummary(r, c.LogLikelihood, c.AIC, c.BIC),
		Degree:  c.Degree, Coefficients: numbers(c.Coefficients), StandardErrors: numbers(c.StandardErrors),
		Level: s.Level, Intervals: mapped(c.CoefficientIntervals(s.Level), limits), Covariance: mapped(c.Covariance, numbers),
		Centered: newCentered(c.Centered), Equation: c.Equation(fit.Plain, "x"),
		Beta: number(c.Beta), Sigma: number(c.Sigma), ResidualSD: number(c.ResidualSD), DF: number(c.DF), RSquared: number(c.RSquared),
		LOORMSE: number(c.Diagnostics.LOORMSE), Chi2: number(c.Chi2), Chi2P: number(c.Chi2P),
		Degrees: mapped(c.Scores, func(s fit.Score) degreeScore {
			return degreeScore{s.Degree, number(s.RMSE), number(s.LogLikelihood), number(s.AIC), number(s.BIC), number(s.Criterion), number(s.Chi2), number(s.LogEvidence)}
		}),
		Model: r.Scorer(),
	}
	if s.Bayes || s.Ridge > 0 {
		d.Penalty = &penalty{fit.PenaltyBasis, number(c.Lambda), number(c.Alpha), number(c.LogEvidence)}
	}
	if s.At != nil {
		d.Predictions = mapped(c.Predictions, func(p fit.Prediction) prediction {
			return prediction{number(p.X), when(p.X), number(p.Mean), limits(p.Plugin), limits(p.Prediction), limits(p.Confidence)}
		})
	}
	if s.Solve != nil {
		d.Solutions = mapped(c.Solutions, func(s fit.Solution) solution {
			return solution{number(s.Y), number(s.X), when(s.X), limits(s.Interval)}
		})
	}
	return d
}

type mixtureDocument struct {
	summary
	K          int             `json:"k"`
	Columns    []string        `json:"columns"`
	Scale      string          `json:"scale"`
	Covariance string          `json:"covariance_type"`
	Resolution []number        `json:"resolution"`
	Background number          `json:"background"`
	Anomalies  int             `json:"anomalies"`
	Worst      []anomaly       `json:"worst"`
	Iterations int             `json:"iterations"`
	Converged  bool            `json:"converged"`
	Components []component     `json:"components"`
	Candidates []candidate     `json:"candidates,omitempty"`
	Trace      []iteration     `json:"trace,omitempty"`
	Model      analysis.Scorer `json:"model"`
}

type component struct {
	Weight       number     `json:"weight"`
	Mean         []number   `json:"mean,omitempty"`
	Coefficients []number   `json:"coefficients,omitempty"`
	SD           spread     `json:"sd"`
	Covariance   [][]number `json:"covariance,omitempty"`
	Center       []number   `json:"center,omitempty"`
	Centered     *centered  `json:"centered,omitempty"`
}

type anomaly struct {
	Line  int    `json:"line"`
	Score number `json:"score"`
}

type candidate struct {
	K             int    `json:"k"`
	LogLikelihood number `json:"log_likelihood"`
	BIC           number `json:"bic"`
}

type iteration struct {
	Iteration     int         `json:"iteration"`
	LogLikelihood number      `json:"log_likelihood"`
	Components    []component `json:"components"`
}

func newComponents(m em.Mixture) []component {
	return mapped(m.Components, func(c em.Component) component {
		if m.Curves() {
			form := newCentered(c.Curve)
			return component{Weight: number(c.Weight), Coefficients: numbers(c.Curve.Powers()), SD: spread{single: number(c.Sigma)}, Centered: &form}
		}
		out := component{Weight: number(c.Weight), Mean: numbers(c.Mean), SD: spread{list: numbers(c.SD)}, Center: numbers(centers(m, c))}
		if out.Covariance = mapped(c.Covariance, numbers); c.Covariance == nil {
			// The variances are beyond float64.
			out.Covariance = mapped(c.Mean, func(float64) []number { return mapped(c.Mean, func(float64) number { return number(math.NaN()) }) })
		}
		return out
	})
}

// centers is a component's mean, or on the log scale its median, in the data's units.
func centers(m em.Mixture, c em.Component) []float64 {
	values := make([]float64, len(c.Mean))
	for i, mean := range c.Mean {
		values[i] = analysis.Projection{Log: m.Log[i]}.Value(mean)
	}
	return values
}

func newMixtureDocument(r *analysis.Result) mixtureDocument {
	m, model := r.Mixture, r.Scorer()
	d := mixtureDocument{
		summary: newSummary(r, m.LogLikelihood, m.AIC, m.BIC),
		K:       len(m.Components), Columns: mapped(model.X, func(v analysis.Variable) string { return v.Name }),
		Scale: m.ScaleName(), Covariance: r.Spec.Covariance.String(), Resolution: numbers(m.Resolution), Background: number(m.Background),
		Anomalies:  m.Anomalies.Count,
		Worst:      mapped(listed(m), func(a analysis.Anomaly) anomaly { return anomaly{a.Line, number(a.Score)} }),
		Iterations: m.Iteration, Converged: m.Converged, Components: newComponents(m.Mixture), Model: model,
	}
	if model.Y != nil {
		d.Columns = append(d.Columns, model.Y.Name)
	}
	if m.Search != nil {
		d.Candidates = mapped(m.Search.Candidates, func(c em.Candidate) candidate { return candidate{c.K, number(c.LogLikelihood), number(c.BIC)} })
	}
	for i, it := range traced(r) {
		d.Trace = append(d.Trace, iteration{i, number(it.LogLikelihood), newComponents(it.Mixture)})
	}
	return d
}

// listed is the anomalies that a report names.
func listed(m *analysis.MixtureFit) []analysis.Anomaly {
	const most = 25
	return m.Anomalies.Worst[:min(most, len(m.Anomalies.Worst))]
}

// traced is the iterations that --trace asks for.
func traced(r *analysis.Result) []em.Iterate {
	switch m := r.Mixture; {
	case !r.Spec.Trace:
		return nil
	case m.Optimum:
		return m.History[:m.End+1]
	default:
		return m.History[:m.Iteration+1]
	}
}
