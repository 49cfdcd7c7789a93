package ui

import (
	"math"
	"slices"

	"github.com/likely/likely/em"
	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/figure"
	"github.com/likely/likely/internal/text"
)

func parameterTable(s *Scene, t Terminal, width int) (tb table) {
	tb.header = 1
	if s.Result.Curve != nil {
		tb.curve(s, t, width)
	} else {
		tb.mixture(s, t, width)
	}
	return tb
}

// digitsFor is how many significant digits a table of that width shows.
func digitsFor(width int) int {
	if width > 50 {
		return 7
	}
	return 4 + width/45
}

func (tb *table) curve(s *Scene, t Terminal, width int) {
	c, level, digits := s.Result.Curve, s.Result.Spec.Level, digitsFor(width)
	number := func(v float64) string { return text.Digits(v, digits) }
	rows, intervals := make([]gridRow, c.Degree+1), c.CoefficientIntervals(level)
	for power, w := range c.Coefficients {
		rows[power] = gridRow{label: span{text.Power("x", power), dim}, entries: []entry{
			{value: number(w), ink: accent, knob: &Knob{Parameter: analysis.Parameter(power)}},
			{value: text.Digits(c.StandardErrors[power], 4)},
			{value: text.Digits(intervals[power][0], 4), ink: dim}, {value: text.Digits(intervals[power][1], 4), ink: dim},
		}}
	}
	headings := []string{"w", "std err"}
	if width > 60 {
		headings = append(headings, text.Percent(level)+" from", "to")
	}
	keep := 1
	if c.Interpolates && s.Result.Data.SD == nil && c.Degree > 4 {
		headings, rows, keep = []string{"w", "", "w"}, sideBySide(rows), 3
	}
	tb.addGrid(t, width, keep, s.Tuning, headings, rows)

	before := len(tb.rows)
	facts := [][2]string{{"σ", number(c.Sigma)}, {"β", number(c.Beta)}, {"log L", text.Fixed(c.LogLikelihood)}, {"R²", number(c.RSquared)}}
	more := [][2]string{{"AIC", text.Fixed(c.AIC)}, {"BIC", text.Fixed(c.BIC)}, {"resid sd", number(c.ResidualSD)}, {"LOO RMSE", number(c.Diagnostics.LOORMSE)}}
	if s.Result.Data.SD != nil {
		facts[0], facts[1], more[2], more[3] = [2]string{"χ²", text.Digits(c.Chi2, 4)}, [2]string{"df", text.Brief(c.DF, 4)}, [2]string{"p of χ²", text.Digits(c.Chi2P, 2)}, [2]string{"", text.Undefined}
	}
	if width > 36 && t.Height >= 30 {
		facts = append(facts, more...)
		tb.addLine()
	}
	if c.NoResiduals() && s.Result.Data.SD == nil {
		tb.addLine(span{"σ ", dim}, span{"0", plain}, span{"  β, log L unbounded", dim})
	} else {
		tb.addFacts(t, width, facts...)
	}
	tb.footer, tb.essential = len(tb.rows)-before, len(tb.rows)
}

// sideBySide sets the later half of the coefficients where their undefined errors would stand.
func sideBySide(rows []gridRow) []gridRow {
	left, right := rows[:(len(rows)+1)/2], rows[(len(rows)+1)/2:]
	for i := range left {
		if left[i].entries = left[i].entries[:1]; i < len(right) {
			left[i].entries = append(left[i].entries, entry{value: right[i].label.text, ink: dim}, right[i].entries[0])
		}
	}
	return left
}

// mixtureRows builds the grid of a mixture, marking what the last step changed.
type mixtureRows struct {
	*analysis.Result
	digits  int
	medians bool // every column is in logs; where only some are, their rows say so
	rows    []gridRow
}

func (tb *table) mixture(s *Scene, t Terminal, width int) {
	m := s.Result.Mixture
	grid := mixtureRows{Result: s.Result, digits: digitsFor(width), medians: !slices.Contains(m.Log, false)}
	before := m.Components
	if previous, stepped := m.Previous(); stepped && s.Phase != analysis.EStep {
		before = previous.Components
	}
	for k, c := range m.Components {
		grid.component(k, c, before[k])
	}
	if m.Background > 0 {
		grid.rows = append(grid.rows, gridRow{label: span{"· bg", dim}, entries: []entry{{value: text.Digits(m.Background, 3)}}})
	}
	tb.essential = 1 + len(grid.rows)
	grid.truth()
	tb.extra = 1 + len(grid.rows) - tb.essential
	headings := []string{"weight π", "mean μ", "sd σ"}
	if t.ASCII || width < 36 {
		headings = []string{"weight", "mean", "sd"}
	}
	switch {
	case s.Result.Spec.Kind == analysis.CurveMixture:
		headings[1] = "w"
	case grid.medians:
		headings[1], headings[2] = "median", "sd(ln)"
	}
	tb.addGrid(t, width+1, 3, s.Tuning, headings, grid.rows)
	if width > 36 {
		tb.addLine()
		tb.addFacts(t, width, [2]string{"AIC", text.Fixed(m.AIC)}, [2]string{"BIC", text.Fixed(m.BIC)})
	}
}

func (g *mixtureRows) entry(k int, parameter analysis.Parameter, now, was, spread float64) entry {
	digits := text.Resolving(now, 10*spread, g.digits)
	e := entry{value: text.Digits(now, digits), knob: &Knob{k, parameter}}
	if e.value != text.Digits(was, digits) {
		if e.ink, e.trend = accent, "↑"; now < was {
			e.trend = "↓"
		}
	}
	return e
}

func (g *mixtureRows) component(k int, c, was em.Component) {
	name := span{string(glyphOf(figure.Pen(k))) + " " + text.Letter(k), inkOf(figure.Pen(k))}
	weight := g.entry(k, analysis.Weight, c.Weight, was.Weight, 1)
	sd := func(i int) entry {
		now := analysis.Spread(c)[i]
		return g.entry(k, analysis.Width, now, analysis.Spread(was)[i], now)
	}
	mean := func(i int) entry {
		if g.medians {
			return g.entry(k, analysis.Parameter(i), math.Exp(c.Mean[i]), math.Exp(was.Mean[i]), math.Exp(c.Mean[i]))
		}
		widest := 0.0
		for _, other := range g.Mixture.Components {
			widest = max(widest, other.SD[i])
		}
		return g.entry(k, analysis.Parameter(i), c.Mean[i], was.Mean[i], widest)
	}
	switch {
	case g.Spec.Kind == analysis.CurveMixture:
		g.rows = append(g.rows, gridRow{label: name, entries: []entry{weight, {}, sd(0)}})
		old := was.Curve.Powers()
		for power, w := range c.Curve.Powers() {
			g.rows = append(g.rows, gridRow{label: span{"  " + text.Power("x", power), dim}, long: true, entries: []entry{{}, g.entry(k, analysis.Parameter(power), w, old[power], w)}})
		}
	case len(c.Mean) == 1:
		g.rows = append(g.rows, gridRow{label: name, entries: []entry{weight, mean(0), sd(0)}})
	default:
		g.rows = append(g.rows, gridRow{label: name, entries: []entry{weight}})
		for i, v := range g.Data.Variables[:len(c.Mean)] {
			if g.Mixture.OnLogScale(i) && !g.medians {
				v.Name = "ln " + v.Name
			}
			g.rows = append(g.rows, gridRow{label: span{"  " + v.Name, dim}, long: true, entries: []entry{{}, mean(i), sd(i)}})
		}
	}
}

func (g *mixtureRows) truth() {
	known := func(v float64) entry { return entry{value: text.Brief(v, 4), ink: truth} }
	for _, c := range g.Truth() {
		g.rows = append(g.rows, gridRow{label: span{"true", truth}, entries: []entry{known(c.Weight), known(c.Mean[0]), known(c.SD[0])}})
		for power, w := range c.Mean[1:] {
			g.rows = append(g.rows, gridRow{label: span{"  " + text.Power("x", power+1), truth}, entries: []entry{{}, known(w)}})
		}
	}
}
