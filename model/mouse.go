package model

import (
	"math"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/figure"
	"github.com/likely/likely/ui"
)

// reach is how many cells away a click still catches a point or a letter.
const reach = 1.5

// drag is a button held down. Its scene is the one that was pressed on, so that the coordinates
// hold still while the picture follows the mouse.
type drag struct {
	scene   *ui.Scene
	screen  analysis.Kind
	last    ui.Hit
	moved   bool
	follow  func(m *Model, from, to ui.Hit)
	release func(m *Model, moved bool)
}

func (m *Model) mouse(event tea.MouseMsg) (handled bool) {
	if event.Action != tea.MouseActionPress {
		m.dragOn(event)
		return true
	}
	if m.overlay == nil && m.class.following {
		m.branch()
	}
	if m.overlay == nil && m.aboutToArrive() {
		return false
	}
	m.scene, m.answer, m.drag = nil, "", nil
	scene := m.Scene()
	m.scene = nil
	hit := ui.Locate(scene, m.terminal, event.X, event.Y)
	switch wheel := map[tea.MouseButton]int{tea.MouseButtonWheelUp: 1, tea.MouseButtonWheelDown: -1}[event.Button]; {
	case m.overlay != nil:
		m.mouseOnOverlay(hit, wheel)
	case hit.Area == ui.Tabs && wheel == 0:
		m.switchTo(analysis.Kind(hit.Index))
	case scene.Result == nil || m.behind():
	case hit.Area == ui.MainChart && wheel != 0:
		m.zoomAt(hit.At, wheel)
	case hit.Area == ui.MainChart && event.Button == tea.MouseButtonRight:
		if m.catchPoint(hit) && m.mayEdit() {
			m.exclude()
		}
	case event.Button == tea.MouseButtonLeft:
		if m.drag = m.grab(scene, hit); m.drag != nil {
			m.drag.scene, m.drag.screen, m.drag.last = scene, m.current, hit
		}
	}
	return true
}

func (m *Model) mouseOnOverlay(hit ui.Hit, wheel int) {
	if wheel != 0 {
		m.scroll(-wheel)
	} else if hit.Area == ui.Menu && m.overlay.Choice {
		m.overlay.Cursor = hit.Index
		m.choose()
	}
}

func (m *Model) dragOn(event tea.MouseMsg) {
	d := m.drag
	if d == nil {
		return
	}
	// A key pressed in the meantime may have changed what was grabbed.
	if now := m.screen(); d.screen != m.current || now.result == nil || now.result.Spec.Source != d.scene.Result.Spec.Source {
		m.drag = nil
		return
	}
	if hit := ui.LocateIn(d.scene, m.terminal, d.last.Area, event.X, event.Y); hit.Area == d.last.Area && hit != d.last {
		d.follow(m, d.last, hit)
		d.last, d.moved = hit, true
	}
	if event.Action == tea.MouseActionRelease {
		if m.drag = nil; d.release != nil {
			d.release(m, d.moved)
		}
	}
}

// grab acts on a press of the left button, and returns what dragging then does.
func (m *Model) grab(scene *ui.Scene, hit ui.Hit) *drag {
	var scrub func(m *Model, _, to ui.Hit)
	switch chart := scene.Chart(hit.Area); {
	case hit.Area == ui.MainChart:
		return m.grabChart(hit)
	case hit.Area == ui.Table && hit.Knob != nil:
		m.tune(*hit.Knob)
	case hit.Area == ui.Timeline:
		scrub = func(m *Model, _, to ui.Hit) { m.pick(figure.PickIteration, to.Index) }
	case chart != nil && chart.Picks != figure.PickNothing:
		scrub = func(m *Model, _, to ui.Hit) { m.pick(chart.Picks, int(math.Round(to.At.X))) }
	}
	if scrub == nil {
		return nil
	}
	scrub(m, hit, hit)
	return &drag{follow: scrub}
}

func (m *Model) grabChart(hit ui.Hit) *drag {
	letter := slices.IndexFunc(m.mainChart().Marks, func(mark figure.Dot) bool {
		return mark.Text != "" && math.Hypot((mark.X-hit.At.X)/hit.Cell.X, (mark.Y-hit.At.Y)/hit.Cell.Y) <= reach
	})
	switch {
	case letter >= 0:
		return m.dragComponent(int(m.mainChart().Marks[letter].Pen))
	case m.tool == tuning:
		return m.dragKnob()
	case m.catchPoint(hit):
		return m.dragPoint()
	}
	return &drag{
		follow: func(m *Model, from, to ui.Hit) { m.pan(figure.XY{X: from.At.X - to.At.X, Y: from.At.Y - to.At.Y}) },
		release: func(m *Model, moved bool) {
			if i, _ := m.nearest(hit.At, hit.Cell, nil); !moved && m.tool == pointing && m.mayEdit() {
				m.addPoint(m.screen().board.Handles[i].Point, hit.At)
			} else if !moved {
				m.tool, m.cursor = pointing, m.screen().board.Handles[i].Line
			}
		},
	}
}

func (m *Model) mayEdit() bool {
	m.answer = cannotEdit(m)
	return m.answer == ""
}

// catchPoint puts the cursor on the point under the mouse, if there is one.
func (m *Model) catchPoint(hit ui.Hit) bool {
	i, distance := m.nearest(hit.At, hit.Cell, nil)
	if distance <= reach {
		m.tool, m.playing, m.cursor = pointing, false, m.screen().board.Handles[i].Line
	}
	return distance <= reach
}

// undoable makes a whole drag one step to undo.
func undoable(follow func(m *Model, from, to ui.Hit)) *drag {
	d := &drag{}
	d.follow = func(m *Model, from, to ui.Hit) {
		if !d.moved {
			m.remember()
		}
		follow(m, from, to)
	}
	return d
}

// dragPoint holds the axes still until the button is released.
func (m *Model) dragPoint() *drag {
	before, held := m.screen().view.Window, m.window()
	d := undoable(func(m *Model, _, to ui.Hit) {
		if p, _, found := m.picked(); found && -p.Line <= len(m.spec().Edits.Added) && m.mayEdit() {
			m.look().Window = held
			m.placePoint(p, to.At)
		}
	})
	d.release = func(m *Model, _ bool) { m.look().Window = before }
	return d
}

// dragComponent moves a mean, or lifts a curve.
func (m *Model) dragComponent(k int) *drag {
	board := m.screen().board
	m.tune(ui.Knob{Component: k})
	return undoable(func(m *Model, from, to ui.Hit) {
		if m.current == analysis.CurveMixture {
			m.nudge(ui.Knob{Component: k}, to.At.Y-from.At.Y)
			return
		}
		if m.nudge(ui.Knob{Component: k, Parameter: analysis.Parameter(board.Across.Variable)}, to.At.X-from.At.X); board.Up != nil {
			m.nudge(ui.Knob{Component: k, Parameter: analysis.Parameter(board.Up.Variable)}, to.At.Y-from.At.Y)
		}
	})
}

// dragKnob raises the chosen parameter as the mouse goes up or right.
func (m *Model) dragKnob() *drag {
	if !slices.Contains(m.knobs(), m.knob) {
		return nil
	}
	knob, step, chart := m.knob, m.knobStep(m.knob), m.mainChart()
	return undoable(func(m *Model, from, to ui.Hit) {
		m.nudge(knob, ((to.At.X-from.At.X)/chart.X.Size()+(to.At.Y-from.At.Y)/chart.Y.Size())/moveStep*step)
	})
}
