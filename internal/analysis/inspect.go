package analysis

import (
	"context"
	"fmt"
	"math"
	"sort"
	"strings"

	"github.com/likely/likely/em"
	"github.com/likely/likely/internal/text"
)

// Describe tells a point's values and its residual and leverage, or its responsibilities and score.
func (r *Result) Describe(p Point) string {
	var values []string
	for c, v := range r.Data.Variables[:min(3, len(p.Values))] {
		values = append(values, text.Clean(v.Name)+" "+v.Format(p.Values[c], text.Resolving(p.Values[c], 1, 4)))
	}
	parts := []string{p.Label() + ": " + strings.Join(values, ", ")}
	excluded := r.Spec.Edits.Excludes(p.Line)
	if excluded {
		parts = append(parts, "excluded")
	}
	if c := r.Curve; c != nil {
		parts = append(parts, "residual "+text.Brief(p.Values[1]-c.At(p.Values[0]), 3))
		if leverage := c.Leverage(p.Values[0]); !excluded {
			if r.Data.SD != nil {
				leverage /= p.Values[2] * p.Values[2]
			}
			parts = append(parts, "leverage "+text.Brief(leverage, 3))
		}
	} else if scores, err := r.Mixture.Score(context.Background(), r.Data.MixtureData(p)); err == nil {
		parts = append(parts, owners(scores), "score "+text.Brief(scores.Score[0], 3))
		if scores.Anomaly[0] {
			parts = append(parts, "anomaly")
		}
	}
	return strings.Join(parts, " · ")
}

// owners lists the largest responsibilities for the first row.
func owners(scores em.Scores) string {
	type claim struct {
		name  string
		share float64
	}
	var claims []claim
	for k, p := range scores.P {
		claims = append(claims, claim{text.Letter(k), p[0]})
	}
	if len(scores.Background) > 0 && scores.Background[0] >= 0.005 {
		claims = append(claims, claim{"background", scores.Background[0]})
	}
	sort.SliceStable(claims, func(i, j int) bool { return claims[i].share > claims[j].share })
	return text.List(claims[:min(3, len(claims))], " ", func(c claim) string { return fmt.Sprintf("%s %.0f%%", c.name, 100*c.share) })
}

// Passage is a heading over some lines.
type Passage struct {
	Heading string
	Lines   []string
}

// Formulas works through the current step with its own numbers, using p as the example row.
func (r *Result) Formulas(phase Phase, p Point) []Passage {
	if r.Curve != nil {
		return r.curveFormulas(p)
	}
	m := r.Mixture
	from := m.Iterate
	if previous, stepped := m.Previous(); stepped && phase != EStep && !r.NudgedHere() {
		from = previous
	}
	passages := []Passage{r.expectation(from.Mixture, p)}
	if phase != EStep && (m.Optimum || m.Iteration > 0) && !r.NudgedHere() {
		passages = append(passages, r.maximisation())
	}
	return append(passages, Passage{"Log-likelihood", []string{"log L = Σn ln Σk πk N(xn | k) = " + text.Fixed(m.LogLikelihood)}})
}

func four(v float64) string { return text.Brief(v, 4) }

func (r *Result) curveFormulas(p Point) []Passage {
	c, n := r.Curve, r.Curve.N
	objective := "RSS = Σn (tn − y(xn; w))²"
	if r.Data.SD != nil {
		objective = "χ² = Σn ((tn − y(xn; w)) / sdn)²"
	}
	passages := []Passage{{"The model", []string{"t ~ N(y(x; w), 1/β), with y a polynomial of degree " + fmt.Sprint(c.Degree)}}}
	likelihood := Passage{"The likelihood", []string{objective + " = " + four(c.RSS)}}
	switch {
	case r.Data.SD != nil:
		likelihood.Lines = append(likelihood.Lines, "log L = −χ²/2 − Σn ln(sdn √2π) = "+text.Fixed(c.LogLikelihood))
	case c.NoResiduals():
		return append(passages, Passage{likelihood.Heading, []string{objective + " = 0, so β has no finite best value."}})
	default:
		likelihood.Lines = append(likelihood.Lines,
			fmt.Sprintf("1/β = RSS/N = %s/%d, so β = %s and σ = %s", four(c.RSS), n, four(c.Beta), four(c.Sigma)),
			fmt.Sprintf("log L = −(N/2)(ln 2πσ² + 1) = −(%d/2)(%s + 1) = %s", n, four(math.Log(2*math.Pi)+2*math.Log(c.Sigma)), text.Fixed(c.LogLikelihood)))
	}
	if c.Lambda > 0 {
		likelihood.Lines = append(likelihood.Lines, "w minimises that sum plus λ‖w‖², with λ = "+four(c.Lambda))
	}
	at := c.Predict(p.Values[0], r.Spec.Level)
	return append(passages, likelihood, Passage{
		fmt.Sprintf("The %s bands at x = %s", text.Percent(r.Spec.Level), r.Data.Variables[0].Format(at.X, 6)),
		[]string{
			fmt.Sprintf("plug-in      y ± z σ          = %s ± %s", four(at.Mean), four(at.Plugin[1]-at.Mean)),
			fmt.Sprintf("prediction   y ± t s √(1 + h) = %s ± %s", four(at.Mean), four(at.Prediction[1]-at.Mean)),
			fmt.Sprintf("s = %s on %s degrees of freedom; the leverage h = %s", four(c.ResidualSD), four(c.DF), four(c.Leverage(at.X))),
		},
	})
}

func (r *Result) expectation(m em.Mixture, p Point) Passage {
	passage := Passage{
		fmt.Sprintf("E-step, for %s (%s)", p.Label(), text.List(p.Values[:min(4, len(p.Values))], ", ", four)),
		[]string{"qk = πk N(x | k) / Σl πl N(x | l)"},
	}
	scores, err := m.Score(context.Background(), r.Data.MixtureData(p))
	if err != nil {
		return passage
	}
	total := math.Exp(-scores.Score[0])
	for k, c := range m.Components {
		q := scores.P[k][0]
		passage.Lines = append(passage.Lines, fmt.Sprintf("q%s = %s × %s / %s = %s", text.Letter(k), four(c.Weight), four(q*total/c.Weight), four(total), four(q)))
	}
	if m.Background > 0 {
		passage.Lines = append(passage.Lines, "the background takes the rest, "+four(scores.Background[0]))
	}
	return passage
}

func (r *Result) maximisation() Passage {
	n := r.Data.Observations()
	passage := Passage{"M-step, with Nk = Σn qk(n)", nil}
	add := func(format string, args ...any) { passage.Lines = append(passage.Lines, fmt.Sprintf(format, args...)) }
	for k, c := range r.Mixture.Components {
		name, count, sd := text.Letter(k), c.Weight*n, Spread(c)[0]
		add("π%s = N%s / N = %s / %s = %s", name, name, four(count), text.Exact(n), four(c.Weight))
		centre := "x − μ" + name
		if r.Spec.Kind == CurveMixture {
			centre = "t − y" + name
			add("w%s = least squares weighted by q%s = %s", name, name, text.List(c.Curve.Powers(), ", ", four))
		} else {
			add("μ%s = Σ q%s x / N%s = %s / %s = %s", name, name, name, four(c.Mean[0]*count), four(count), four(c.Mean[0]))
		}
		add("σ%s² = Σ q%s (%s)² / N%s = %s / %s, so σ%s = %s", name, name, centre, name, four(sd*sd*count), four(count), name, four(sd))
	}
	if len(r.Data.X) > 1 {
		add("μ and σ are shown for %s, the first of %d columns.", r.Data.Variables[0].Label(), len(r.Data.X))
	}
	return passage
}
