package model

import (
	"fmt"
	"slices"

	"github.com/likely/likely/em"
	"github.com/likely/likely/fit"
	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/figure"
	"github.com/likely/likely/internal/text"
	"github.com/likely/likely/ui"
)

// rerun asks for a changed model or changed data: a new search, or a run from its start.
func (m *Model) rerun(spec analysis.Spec) {
	if spec.Kind != analysis.Curve {
		if spec.Nudges, spec.Iteration = nil, analysis.Unset; !m.spec().Searches() {
			spec.Steps = 0
		}
	}
	spec.Shift, m.playing, m.toEnd, m.knob = analysis.Shift{}, false, false, ui.Knob{}
	m.change(spec)
	m.look().Phase = analysis.WholeStep
}

func (m *Model) changeComponents(direction int) {
	k := m.spec().K
	if k == 0 {
		k = len(m.screen().result.Mixture.Components)
	}
	m.setComponents(k + direction)
}

func (m *Model) setComponents(k int) {
	if k < 1 || k > em.MaxComponents {
		m.answer = fmt.Sprintf("A mixture has from 1 to %d components.", em.MaxComponents)
		return
	}
	spec := m.spec()
	spec.K, spec.Start = k, analysis.Start{}
	m.rerun(spec)
}

func (m *Model) changeCurveDegree(direction int) {
	spec := m.spec()
	if spec.Degree = spec.CurveDegree() + direction; spec.Degree < 0 || spec.Degree > fit.MaxDegree {
		m.answer = fmt.Sprintf("The degree runs from 0 to %d.", fit.MaxDegree)
		return
	}
	spec.Start = analysis.Start{}
	m.rerun(spec)
}

func (m *Model) autoMixture() {
	old := m.spec()
	spec := analysis.NewSpec(old.Kind, old.Source)
	spec.X, spec.Y, spec.Count, spec.Edits, spec.Degree, spec.Covariance = old.X, old.Y, old.Count, old.Edits, old.Degree, old.Covariance
	m.rerun(spec)
	m.ask(spec)
}

// restart keeps the model that is on screen, and steps from the next random start.
func (m *Model) restart() {
	spec, shown := m.spec(), m.screen().result.Mixture
	spec.K, spec.Start, spec.Steps = len(shown.Components), analysis.Start{}, 0
	if spec.Restart++; shown.Search != nil {
		spec.Log, spec.Background = onIf(slices.Contains(shown.Log, true)), onIf(shown.Background > 0)
		if len(shown.Resolution) == 1 {
			spec.Resolution = shown.Resolution[0]
		}
	}
	m.rerun(spec)
}

func onIf(on bool) em.Choice {
	if on {
		return em.On
	}
	return em.Off
}

// openModelMenu offers to reverse each choice that is in effect.
func (m *Model) openModelMenu() {
	spec, shown := m.spec(), m.screen().result.Mixture
	var choices []choice
	offer := func(name, now, then string, edit func(*analysis.Spec)) {
		choices = append(choices, choice{ui.Item{Text: name, Detail: "from " + now + " to " + then}, func(m *Model) {
			spec := m.spec()
			edit(&spec)
			m.rerun(spec)
			m.look().Window = figure.Window{}
		}})
	}
	reverse := func(name string, on bool, states [2]string, edit func(*analysis.Spec)) {
		if on {
			states[0], states[1] = states[1], states[0]
		}
		offer(name, states[0], states[1], edit)
	}
	if logs := slices.Contains(shown.Log, true); spec.Kind == analysis.Mixture {
		reverse("Scale", logs, [2]string{"linear", "log"}, func(s *analysis.Spec) { s.Log, s.Start = onIf(!logs), analysis.Start{} })
	}
	reverse("Background", shown.Background > 0, [2]string{"none", "flat"}, func(s *analysis.Spec) { s.Background = onIf(shown.Background == 0) })
	if rounded := slices.Max(shown.Resolution) > 0; rounded || spec.Searches() {
		reverse("Values", rounded, [2]string{"exact", "rounded"}, func(s *analysis.Spec) {
			if s.Resolution = analysis.Unset; rounded {
				s.Resolution = 0
			}
		})
	}
	for covariance := em.Full; covariance <= em.Spherical; covariance++ {
		// In one column, only sharing the variance makes a difference.
		if matters := len(shown.Log) > 1 || covariance == em.Full || covariance == em.Tied; matters && covariance != spec.Covariance {
			offer("Covariance", spec.Covariance.String(), covariance.String(), func(s *analysis.Spec) { s.Covariance = covariance })
		}
	}
	m.menu("Change the model", choices)
}

func hasOneColumn(m *Model) string {
	if len(m.screen().result.Data.X) < 2 {
		return "This mixture has one column; d adds more. To exclude a point, pick it with p."
	}
	return ""
}

// turnAxis puts the next column across the scatter, or with direction +1 up it.
func (m *Model) turnAxis(direction int) {
	view, count := m.look(), len(m.screen().result.Data.X)
	view.Axes[0], view.Axes[1] = view.Columns(count)
	turned, other := &view.Axes[max(direction, 0)], &view.Axes[max(-direction, 0)]
	if next := (*turned + 1) % count; next != *other {
		*turned = next
	} else if count > 2 {
		*turned = (next + 1) % count
	} else {
		*turned, *other = *other, *turned
	}
	view.Window = figure.Window{}
}

func hasNoAnomalies(m *Model) string {
	switch r := m.screen().result; {
	case r.Draft:
		return "The rows are still being scored."
	case len(r.Mixture.Anomalies.Worst) == 0:
		return "No row is an anomaly under this fit."
	}
	return ""
}

func (m *Model) listAnomalies() {
	found := m.screen().result.Mixture.Anomalies
	points := make([]analysis.Point, len(found.Worst))
	for i, anomaly := range found.Worst {
		points[i] = anomaly.Point
	}
	m.fetchLines(points, func(m *Model, lines []string) {
		choices := make([]choice, len(lines))
		for i, anomaly := range found.Worst {
			item := ui.Item{Key: anomaly.Label(), Text: text.Digits(anomaly.Score, 3), Detail: lines[i]}
			choices[i] = choice{item, func(m *Model) { m.tool, m.cursor = pointing, anomaly.Line }}
		}
		m.menu(fmt.Sprintf("Anomalies by score, −ln p: the worst %d of %s", len(lines), text.Count(found.Count)), choices)
	})
}
