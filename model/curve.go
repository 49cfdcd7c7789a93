package model

import (
	"fmt"
	"math"
	"strings"

	"github.com/likely/likely/fit"
	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/text"
)

// firstLogRidge is where the sweep starts: weak enough to leave an over-fitted curve wild.
const firstLogRidge = -14

func (m *Model) changeDegree(direction int) {
	degree := m.spec().Degree
	if degree == analysis.Unset {
		degree = m.screen().result.Curve.Degree
	}
	m.setDegree(degree + direction)
}

func (m *Model) setDegree(degree int) {
	spec, top := m.spec(), len(m.screen().result.Curve.Scores)-1
	switch {
	case degree < 0:
		m.answer = "Degree 0, a constant, is the lowest."
	case degree > fit.MaxDegree:
		m.answer = fmt.Sprintf("Degree %d is the highest.", fit.MaxDegree)
	case degree > top && m.screen().result.Spec.Source == spec.Source:
		m.answer = fmt.Sprintf("Degree %d is the highest that %d distinct x values can fix.", top, top+1)
	default:
		spec.Degree, spec.Shift, m.knob.Parameter = degree, analysis.Shift{}, 0
		m.ask(spec)
	}
}

func (m *Model) autoDegree() {
	spec := m.spec()
	spec.Degree, spec.Shift, m.knob.Parameter = analysis.Unset, analysis.Shift{}, 0
	m.ask(spec)
}

func (m *Model) changeRidge(direction int) {
	ridge := m.spec().Ridge
	switch next := math.Round(math.Log(ridge)) + float64(direction); {
	case ridge == 0 && direction < 0:
		m.answer = "There is no penalty; > adds one."
	case ridge == 0:
		m.setLogRidge(firstLogRidge)
	case next > analysis.HighestLogRidge && direction > 0:
		m.answer = "The penalty is at its strongest."
	default:
		m.setLogRidge(next)
	}
}

// setLogRidge turns the penalty off below the end of the sweep.
func (m *Model) setLogRidge(logRidge float64) {
	spec := m.spec()
	if spec.Ridge, spec.Bayes = math.Exp(logRidge), false; logRidge < analysis.LowestLogRidge {
		spec.Ridge = 0
	}
	m.ask(spec)
}

func (m *Model) toggleBayes() {
	spec := m.spec()
	spec.Bayes, spec.Ridge = !spec.Bayes, 0
	m.ask(spec)
}

func (m *Model) askAt() {
	m.askValues("Predict y at x", m.spec().At, func(s *analysis.Spec, values []string) { s.At = values })
}

func (m *Model) askSolve() {
	m.askValues("Find x where the curve equals", m.spec().Solve, func(s *analysis.Spec, values []string) { s.Solve = values })
}

func (m *Model) askValues(title string, current []string, set func(*analysis.Spec, []string)) {
	m.prompt(title, strings.Join(current, ","), "Separate several values with commas. Leave it empty for none.", func(m *Model, typed string) error {
		spec := m.spec()
		if set(&spec, nil); typed != "" {
			set(&spec, analysis.SplitValues(typed))
		}
		m.ask(spec)
		return nil
	})
}

// answers words the predictions and solutions, each with its prediction interval.
func answers(r *analysis.Result) (lines []string) {
	x, y, level := r.Data.Variables[0], r.Data.Variables[1], text.Percent(r.Spec.Level)
	estimate := func(v analysis.Variable, value float64, within fit.Interval) string {
		digits := text.Resolving(value, within[1]-within[0], 4)
		return fmt.Sprintf("%s = %s (%s: %s to %s)", v.Label(), v.Format(value, digits), level, v.Format(within[0], digits), v.Format(within[1], digits))
	}
	for _, p := range r.Curve.Predictions {
		lines = append(lines, fmt.Sprintf("At %s, %s.", x.Format(p.X, 10), estimate(y, p.Mean, p.Prediction)))
	}
	for _, s := range r.Curve.Solutions {
		lines = append(lines, fmt.Sprintf("The curve is %s at %s.", y.Format(s.Y, 10), estimate(x, s.X, s.Interval)))
	}
	return lines
}

func (m *Model) fitRobustly() {
	r := m.screen().result
	if m.replace(r.Robust()); r.Data.SD != nil {
		m.answer = "A robust fit measures the noise itself, and so leaves out the error bars."
	}
}
