package model

import (
	"math"
	"slices"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/text"
	"github.com/likely/likely/ui"
)

// factorStep is the log of the factor by which one key changes a weight or a width.
const factorStep = 0.15

// knobs lists the parameters of the fit on screen, in the order of the table.
func (m *Model) knobs() (knobs []ui.Knob) {
	r := m.screen().result
	if r.Curve != nil {
		for power := range r.Curve.Degree + 1 {
			knobs = append(knobs, ui.Knob{Parameter: analysis.Parameter(power)})
		}
		return knobs
	}
	for k, c := range r.Mixture.Components {
		knobs = append(knobs, ui.Knob{Component: k, Parameter: analysis.Weight})
		for i := range analysis.Location(c) {
			knobs = append(knobs, ui.Knob{Component: k, Parameter: analysis.Parameter(i)})
		}
		knobs = append(knobs, ui.Knob{Component: k, Parameter: analysis.Width})
	}
	return knobs
}

func (m *Model) startTuning() { m.tune(ui.Knob{}) }

func (m *Model) tune(knob ui.Knob) { m.tool, m.playing, m.knob = tuning, false, knob }

func (m *Model) nextKnob(direction int) {
	knobs := m.knobs()
	m.knob = knobs[(slices.Index(knobs, m.knob)+direction+len(knobs))%len(knobs)]
}

func (m *Model) turnKnob(direction int) {
	if !slices.Contains(m.knobs(), m.knob) {
		m.knob = ui.Knob{}
	}
	m.remember()
	m.nudge(m.knob, float64(direction)*m.knobStep(m.knob))
}

// knobStep is the change that moves the picture by about moveStep.
func (m *Model) knobStep(knob ui.Knob) float64 {
	r, board, chart := m.screen().result, m.screen().board, m.mainChart()
	switch i := int(knob.Parameter); {
	case i < 0:
		return factorStep
	case r.Curve != nil:
		first, last := r.Curve.Range()
		return moveStep * chart.Y.Size() / math.Pow(max(-first, last), float64(i))
	case r.Spec.Kind == analysis.CurveMixture, board.Up != nil && board.Up.Variable == i:
		return moveStep * chart.Y.Size()
	case board.Across.Variable == i:
		return moveStep * chart.X.Size()
	default:
		return r.Mixture.Components[knob.Component].SD[i] / 4
	}
}

// nudge moves a parameter. A curve has one coefficient off its best value at a time.
func (m *Model) nudge(knob ui.Knob, by float64) {
	spec := m.spec()
	if by == 0 || !text.Finite(by) {
		return
	}
	if spec.Kind != analysis.Curve {
		m.ask(spec.Nudged(analysis.Nudge{Iteration: m.iteration(), Component: knob.Component, Parameter: knob.Parameter, By: by}))
		m.look().Phase = analysis.WholeStep
		return
	}
	if spec.Shift.Power != int(knob.Parameter) {
		spec.Shift = analysis.Shift{Power: int(knob.Parameter)}
	}
	if spec.Shift.By += by; math.Abs(spec.Shift.By) < 1e-9*math.Abs(by) {
		spec.Shift = analysis.Shift{}
	}
	m.ask(spec)
}
