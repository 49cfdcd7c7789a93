package model

import (
	"errors"
	"math"
	"strconv"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/figure"
	"github.com/likely/likely/internal/text"
	"github.com/likely/likely/ui"
)

const (
	zoomFactor = 1.5
	panStep    = 0.2 // of the window
)

func (m *Model) window() figure.Window {
	if w := m.screen().view.Window; w != (figure.Window{}) {
		return w
	}
	return figure.Window{X: m.mainChart().X.Span, Y: m.mainChart().Y.Span}
}

func (m *Model) setWindow(w figure.Window) {
	for _, span := range []analysis.Span{w.X, w.Y} {
		if !text.Finite(span.Size()) || span.Size() <= 1e-12*max(math.Abs(span.Min), math.Abs(span.Max), 1e-290) {
			m.answer = "The numbers have no digits to show beyond this."
			return
		}
	}
	m.look().Window = w
}

// zoom keeps the cursor, or else the middle, where it is.
func (m *Model) zoom(direction int) {
	_, at, found := m.picked()
	if w := m.window(); !found {
		at = figure.XY{X: w.X.At(0.5), Y: w.Y.At(0.5)}
	}
	m.zoomAt(at, direction)
}

// zoomAt leaves a histogram's height alone.
func (m *Model) zoomAt(at figure.XY, direction int) {
	w, factor := m.window(), math.Pow(zoomFactor, float64(-direction))
	around := func(span analysis.Span, centre float64) analysis.Span {
		return analysis.Span{Min: centre + (span.Min-centre)*factor, Max: centre + (span.Max-centre)*factor}
	}
	if w.X = around(w.X, at.X); m.screen().board.Up != nil {
		w.Y = around(w.Y, at.Y)
	}
	m.setWindow(w)
}

func (m *Model) panAcross(direction int) {
	m.pan(figure.XY{X: float64(direction) * panStep * m.window().X.Size()})
}

// panUpward stretches a histogram instead, whose bars must stand on the axis.
func (m *Model) panUpward(direction int) {
	w := m.window()
	if m.screen().board.Up != nil {
		m.pan(figure.XY{Y: float64(direction) * panStep * w.Y.Size()})
		return
	}
	w.Y.Max *= math.Pow(zoomFactor, float64(direction))
	m.setWindow(w)
}

func (m *Model) pan(by figure.XY) {
	w := m.window()
	if w.X.Min, w.X.Max = w.X.Min+by.X, w.X.Max+by.X; m.screen().board.Up != nil {
		w.Y.Min, w.Y.Max = w.Y.Min+by.Y, w.Y.Max+by.Y
	}
	m.setWindow(w)
}

func (m *Model) resetZoom() { m.look().Window = figure.Window{} }

func (m *Model) toggleView() {
	view := m.look()
	if view.Second = !view.Second; m.current != analysis.Curve {
		view.Window = figure.Window{}
	}
}

func (m *Model) nextFullPanel() {
	scene := ui.Scene{Board: m.screen().board}
	for m.full++; m.full <= ui.ExtraChart; m.full++ {
		if m.full == ui.Table || scene.Chart(m.full) != nil {
			return
		}
	}
	m.full = ui.Nowhere
}

func (m *Model) toggleGhost() {
	if view := m.look(); view.Ghost == nil {
		view.Ghost, m.answer = m.screen().result, "Pinned this fit; it stays as a ghost until g."
	} else {
		view.Ghost = nil
	}
}

func (m *Model) askJump() {
	picks, title := figure.PickIteration, "Jump to iteration"
	if m.current == analysis.Curve {
		picks, title = figure.PickDegree, "Jump to degree"
	}
	m.prompt(title, "", "", func(m *Model, typed string) error {
		n, err := strconv.Atoi(typed)
		if err != nil || m.screen().result == nil {
			return errors.New("type a whole number")
		}
		m.pick(picks, n)
		return nil
	})
}

// pick sets what a chart's x axis runs over.
func (m *Model) pick(setting figure.Pick, value int) {
	switch setting {
	case figure.PickDegree:
		m.setDegree(value)
	case figure.PickLogRidge:
		m.setLogRidge(float64(value))
	case figure.PickComponents:
		if value != m.spec().K {
			m.setComponents(value)
		}
	case figure.PickIteration:
		m.playing = false
		m.goTo(min(value, max(m.screen().result.Mixture.Last(), m.iteration())), analysis.WholeStep)
	}
}

func (m *Model) showFormulas() {
	now := m.screen()
	p, _, found := m.picked()
	if !found {
		p = now.board.Handles[len(now.board.Handles)/2].Point
	}
	var items []ui.Item
	for _, passage := range now.result.Formulas(now.phase, p) {
		items = append(items, ui.Item{Text: passage.Heading, Heading: true})
		for _, line := range passage.Lines {
			items = append(items, ui.Item{Text: line})
		}
	}
	m.page("The mathematics of this step", items)
	m.overlay.public = true
}

func hasNoNotes(m *Model) string {
	if r := m.screen().result; len(r.Notes)+len(r.Spec.At)+len(r.Spec.Solve) == 0 {
		return "There are no notes on this fit."
	}
	return ""
}

func (m *Model) showNotes() {
	r := m.screen().result
	var items []ui.Item
	if r.Curve != nil {
		for _, line := range answers(r) {
			items = append(items, ui.Item{Key: "•", Text: line})
		}
	}
	for _, note := range r.Notes {
		items = append(items, ui.Item{Key: "•", Text: withKeys(note)})
	}
	m.page("Notes", items)
	m.overlay.public = true
}
