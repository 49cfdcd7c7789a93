package report

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"github.com/likely/likely/em"
	"github.com/likely/likely/fit"
	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/text"
)

const tableDigits = 7

func precise(v float64) string { return text.Digits(v, tableDigits) }

// sheet is a report in the making. spell adapts text to the terminal before it is measured.
type sheet struct {
	strings.Builder
	spell func(string) string
}

// WriteTable writes a result for people to read. spell may replace symbols that the terminal lacks.
func WriteTable(ctx context.Context, w io.Writer, r *analysis.Result, spell func(string) string) error {
	s := &sheet{spell: spell}
	if r.Curve != nil {
		s.curve(r)
	} else if err := s.mixture(ctx, r); err != nil {
		return err
	}
	_, err := io.WriteString(w, s.String())
	return err
}

func (s *sheet) line(words string) { s.WriteString(s.spell(text.Clean(words)) + "\n") }

// grid writes rows under headings. The columns from firstNumber on have their points in line.
func (s *sheet) grid(headings []string, firstNumber int, rows [][]string) {
	var columns []string
	for c, heading := range headings {
		cells := mapped(rows, func(row []string) string { return s.spell(text.Clean(row[c])) })
		side := lipgloss.Left
		if c >= firstNumber {
			cells, side = text.AlignPoints(cells), lipgloss.Right
		}
		if heading != "" || slices.ContainsFunc(headings, func(h string) bool { return h != "" }) {
			cells = slices.Insert(cells, 0, s.spell(text.Clean(heading)))
		}
		columns = append(columns, "  ", lipgloss.JoinVertical(side, cells...))
	}
	s.WriteString("\n")
	for line := range strings.Lines(lipgloss.JoinHorizontal(lipgloss.Top, columns...)) {
		s.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
}

// facts writes those name-value pairs that have a value.
func (s *sheet) facts(pairs ...[]string) {
	s.grid([]string{"", ""}, 1, slices.DeleteFunc(pairs, func(pair []string) bool { return pair[1] == text.Undefined }))
}

func (s *sheet) curve(r *analysis.Result) {
	c, x, y, level := r.Curve, r.Data.Variables[0], r.Data.Variables[1], text.Percent(r.Spec.Level)
	s.line(fmt.Sprintf("%s: %s against %s, degree %d, %s", r.Spec.Name(), y.Label(), x.Meaning(), c.Degree, text.Plural(c.N, "row")))
	s.line("")
	s.line("  y = " + c.Equation(fit.Plain, "x"))
	var rows [][]string
	for power, within := range c.CoefficientIntervals(r.Spec.Level) {
		rows = append(rows, []string{text.Power("x", power), text.Digits(c.Coefficients[power], 10), precise(c.StandardErrors[power]), precise(within[0]), precise(within[1])})
	}
	s.grid([]string{"term", "estimate", "std error", level + " from", "to"}, 1, rows)

	noise := [][]string{{"σ, maximum likelihood", precise(c.Sigma)}, {"β = 1/σ²", precise(c.Beta)}, {"residual sd", precise(c.ResidualSD)}, {"leave-one-out RMSE", precise(c.Diagnostics.LOORMSE)}}
	if r.Data.SD != nil {
		noise = [][]string{{"χ²", precise(c.Chi2)}, {"chance of a larger χ²", text.Digits(c.Chi2P, 3)}}
	}
	s.facts(slices.Concat(noise, [][]string{
		{"degrees of freedom", text.Brief(c.DF, 10)}, {"R²", precise(c.RSquared)}, {"log-likelihood", text.Fixed(c.LogLikelihood)},
		{"AIC", text.Fixed(c.AIC)}, {"BIC", text.Fixed(c.BIC)}, {"log evidence", text.Fixed(c.LogEvidence)},
	})...)
	if r.Spec.Bayes {
		s.grid([]string{"degree", "log evidence"}, 0, mapped(c.Scores, func(score fit.Score) []string {
			return []string{fmt.Sprint(score.Degree), text.Fixed(score.LogEvidence)}
		}))
	}
	s.answers(r)
}

func (s *sheet) answers(r *analysis.Result) {
	c, x, y, level := r.Curve, r.Data.Variables[0], r.Data.Variables[1], text.Percent(r.Spec.Level)
	between := func(v analysis.Variable, within fit.Interval) string {
		digits := text.Resolving(within[0], within[1]-within[0], 5)
		return v.Format(within[0], digits) + " to " + v.Format(within[1], digits)
	}
	if headings := []string{x.Label(), y.Label(), level + " prediction", level + " confidence", level + " plug-in"}; len(c.Predictions) > 0 {
		s.grid(headings, len(headings), mapped(c.Predictions, func(p fit.Prediction) []string {
			return []string{x.Format(p.X, 12), y.Format(p.Mean, tableDigits), between(y, p.Prediction), between(y, p.Confidence), between(y, p.Plugin)}
		}))
	}
	if headings := []string{y.Label(), "at " + x.Label(), level + " interval"}; len(c.Solutions) > 0 {
		s.grid(headings, len(headings), mapped(c.Solutions, func(found fit.Solution) []string {
			return []string{y.Format(found.Y, 12), x.Format(found.X, text.Resolving(found.X, found.Interval[1]-found.Interval[0], tableDigits)), between(x, found.Interval)}
		}))
	}
}

func (s *sheet) mixture(ctx context.Context, r *analysis.Result) error {
	m, model := r.Mixture, r.Scorer()
	what := text.List(model.X, ", ", analysis.Variable.Meaning)
	if model.Y != nil {
		what = model.Y.Label() + " against " + what
	}
	state := "iteration " + text.Count(m.Iteration)
	if m.Converged {
		state = "converged"
	}
	s.line(fmt.Sprintf("%s: %s, %s, %s, %s", r.Spec.Name(), what, text.Plural(len(m.Components), "component"), text.Plural(int(r.Data.Observations()), "row"), state))
	headings, rows := componentGrid(r, m.Mixture)
	if m.Background > 0 {
		rows = append(rows, slices.Concat([]string{"0 (background)", "", share(r, m.Background), precise(m.Background)}, make([]string, len(headings)-4)))
	}
	s.grid(headings, 2, rows)
	iterations := text.Count(m.Iteration)
	if m.Optimum {
		iterations = text.Undefined // a search takes no one number of them
	}
	s.facts([]string{"log-likelihood", text.Fixed(m.LogLikelihood)}, []string{"AIC", text.Fixed(m.AIC)}, []string{"BIC", text.Fixed(m.BIC)},
		[]string{"iterations", iterations}, []string{"anomalies", text.Count(m.Anomalies.Count)})
	if trace := traced(r); trace != nil {
		rows = nil
		for i, it := range trace {
			_, components := componentGrid(r, it.Mixture)
			for j, row := range components {
				lead := []string{fmt.Sprint(i), text.Digits(it.LogLikelihood, 10)}
				if j > 0 {
					lead = []string{"", ""}
				}
				rows = append(rows, append(lead, row...))
			}
		}
		s.grid(append([]string{"iteration", "log-likelihood"}, headings...), 4, rows)
	}
	return s.anomalies(ctx, r)
}

// componentGrid has a row for each component and column, or for each component and coefficient.
func componentGrid(r *analysis.Result, m em.Mixture) (headings []string, rows [][]string) {
	logs := slices.Contains(m.Log, true)
	headings = []string{"component", "column", "rows", "weight", "mean", "sd"}
	if m.Curves() {
		headings[1], headings[4] = "term", "coefficient"
	} else if logs {
		headings = []string{"component", "column", "rows", "weight", "median", "mean", "sd"}
		if !slices.Contains(m.Log, false) {
			headings[5], headings[6] = "mean of ln", "sd of ln"
		}
	}
	for k, c := range m.Components {
		name, count, weight, sd := fmt.Sprintf("%d (%s)", k+1, text.Letter(k)), share(r, c.Weight), precise(c.Weight), precise(c.Sigma)
		for i := range analysis.Location(c) {
			if m.Curves() {
				rows = append(rows, []string{name, text.Power("x", i), count, weight, text.Digits(c.Curve.Powers()[i], 10), sd})
			} else {
				rows = append(rows, append([]string{name, columnName(r, m, i), count, weight}, locationCells(m, c, i, logs)...))
			}
			name, count, weight, sd = "", "", "", ""
		}
	}
	return headings, rows
}

// share is how many rows a weight is worth.
func share(r *analysis.Result, weight float64) string {
	return text.Count(int(weight*r.Data.Observations() + 0.5))
}

// columnName says if a column is in logs, unless the headings say so of all.
func columnName(r *analysis.Result, m em.Mixture, i int) string {
	if m.Log[i] && slices.Contains(m.Log, false) {
		return r.Data.Variables[i].Label() + ", in logs"
	}
	return r.Data.Variables[i].Label()
}

func locationCells(m em.Mixture, c em.Component, i int, withCentre bool) []string {
	cells := []string{text.Digits(c.Mean[i], text.Resolving(c.Mean[i], c.SD[i], tableDigits)), precise(c.SD[i])}
	if withCentre {
		return slices.Insert(cells, 0, precise(centers(m, c)[i]))
	}
	return cells
}

func (s *sheet) anomalies(ctx context.Context, r *analysis.Result) error {
	if _, told := r.Note(analysis.NoteAnomalies); !told {
		return nil
	}
	worst := listed(r.Mixture)
	lines, err := r.Data.Lines(ctx, mapped(worst, func(a analysis.Anomaly) analysis.Point { return a.Point }))
	if err != nil {
		return err
	}
	rows := make([][]string, len(worst))
	for i, a := range worst {
		rows[i] = []string{a.Label(), text.Digits(a.Score, 4), ansi.Truncate(text.Clean(lines[i]), 100, "…")}
	}
	s.grid([]string{"anomaly", "score", ""}, 3, rows)
	return nil
}
