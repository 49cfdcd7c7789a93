package model

import (
	"fmt"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/text"
)

// playSpeeds are in iterations a second.
var playSpeeds = [...]int{1, 2, 4, 8, 15, 30}

const usualSpeed = 2

type playTick struct{ generation int }

// iteration is the target of the stepping keys, which may be ahead of what is shown.
func (m *Model) iteration() int {
	if at := m.spec().Position(); at != analysis.Unset {
		return at
	}
	return m.screen().result.Mixture.Last()
}

func (m *Model) goTo(iteration int, phase analysis.Phase) {
	spec, timeline := m.spec(), m.screen().result.Mixture.Timeline
	pastEnd := timeline.End != analysis.Unset && iteration > timeline.End && spec.Searches() && len(spec.Nudges) == 0
	switch m.toEnd = false; {
	case iteration < 0:
		m.answer = "This is the start."
	case iteration > analysis.MaxSteps:
		m.answer = "EM stops at " + text.Plural(analysis.MaxSteps, "iteration") + "."
	case spec.Position() == analysis.Unset && iteration > timeline.Last():
		m.answer = "This is the converged fit; ← and Home go back."
	case pastEnd:
		m.jumpToEnd()
	default:
		m.ask(spec.AtPosition(iteration))
		m.look().Phase = phase
	}
}

func (m *Model) step(direction int) {
	if m.playing = false; direction < 0 && m.screen().view.Phase == analysis.EStep {
		direction = 0
	}
	m.goTo(m.iteration()+direction, analysis.WholeStep)
}

func (m *Model) halfStep(direction int) {
	at, afterE := m.iteration(), m.screen().view.Phase == analysis.EStep
	switch m.playing = false; {
	case afterE && direction > 0:
		m.goTo(at+1, analysis.MStep)
	case afterE:
		m.goTo(at, analysis.MStep)
	default:
		m.goTo(at+min(direction, 0), analysis.EStep)
	}
}

func (m *Model) jump(direction int) {
	if m.playing = false; direction < 0 {
		m.goTo(0, analysis.WholeStep)
	} else {
		m.jumpToEnd()
	}
}

// jumpToEnd shows the search's answer, or the end of the run as soon as that is known.
func (m *Model) jumpToEnd() {
	spec, end := m.spec(), m.screen().result.Mixture.End
	if spec.Searches() && len(spec.Nudges) == 0 {
		end = analysis.Unset
	} else if m.toEnd = end == analysis.Unset || m.behind(); m.toEnd {
		return
	}
	m.ask(spec.AtPosition(end))
	m.look().Phase = analysis.WholeStep
}

func (m *Model) atEnd() bool {
	end := m.screen().result.Mixture.End
	return m.spec().Position() == analysis.Unset || end != analysis.Unset && m.iteration() >= end
}

func (m *Model) togglePlay() {
	if m.playing = !m.playing; !m.playing {
		return
	}
	if m.tool = 0; m.atEnd() {
		m.goTo(0, analysis.WholeStep)
	} else {
		m.goTo(m.iteration()+1, analysis.WholeStep)
	}
	m.scheduleTick()
}

func (m *Model) scheduleTick() {
	m.ticks++
	tick := playTick{m.ticks}
	m.start(tea.Tick(time.Second/time.Duration(playSpeeds[m.speed]), func(time.Time) tea.Msg { return tick }))
}

// tick steps on, but never ahead of what has been shown.
func (m *Model) tick(tick playTick) {
	if !m.playing || tick.generation != m.ticks {
		return
	}
	if !m.behind() {
		if m.screen().result == nil || m.atEnd() {
			m.playing = false
			return
		}
		m.goTo(m.iteration()+1, analysis.WholeStep)
	}
	m.scheduleTick()
}

func (m *Model) changeSpeed(direction int) {
	m.speed = min(max(m.speed+direction, 0), len(playSpeeds)-1)
	m.answer = fmt.Sprintf("Space plays %s a second.", text.Plural(playSpeeds[m.speed], "step"))
}
