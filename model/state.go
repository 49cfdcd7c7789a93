package model

import (
	"slices"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/dataset/demo"
	"github.com/likely/likely/internal/figure"
	"github.com/likely/likely/ui"
)

const undoDepth = 200

// state is all that a viewer takes along when branching off from a presenter. A copy is
// independent, because nothing that it points to is ever written.
type state struct {
	screens [analysis.Kinds]screen
	current analysis.Kind
	stale   bool // the Spec or View changed, and no job has started on it yet
	full    ui.Area

	tool   scope // pointing, tuning or none
	cursor int   // a line of the data
	knob   ui.Knob

	playing, toEnd bool
	speed          int // an index into playSpeeds

	lesson *Lesson
	stop   int
}

// screen is one tab: what is asked for, and the last answer.
type screen struct {
	spec       analysis.Spec
	view       figure.View
	undo, redo []analysis.Spec
	picture
}

// picture is a result with its charts, or the reason that there is none.
type picture struct {
	result  *analysis.Result
	board   *figure.Board
	phase   analysis.Phase
	problem string
}

// DemoSpec is where the explorer opens a demo: at its own degree, or at the start of EM.
func DemoSpec(source analysis.Source) analysis.Spec {
	s := analysis.NewSpec(analysis.DemoKind(source.Demo), source)
	if s.Kind == analysis.Curve {
		s.Degree = source.Demo.Degree
	} else {
		s.Steps = 0
	}
	return s
}

// openingState puts a file on every screen. A demo shares the explorer with the first demo of each
// other kind.
func openingState(opening analysis.Spec) state {
	s := state{current: opening.Kind, speed: usualSpeed}
	for kind := range analysis.Kinds {
		spec := analysis.NewSpec(kind, opening.Source)
		switch {
		case kind == opening.Kind:
			spec = opening
		case opening.Demo != nil:
			spec = DemoSpec(analysis.Source{Demo: analysis.FirstDemo(kind), Draw: demo.Draw{Seed: opening.Draw.Seed}})
		case kind != analysis.Mixture && opening.Kind != analysis.Mixture:
			spec.X, spec.Y = opening.X, opening.Y
		case kind == analysis.Mixture && opening.Y != "":
			spec.X = []string{opening.Y}
		}
		s.screens[kind].spec = spec
	}
	return s
}

func (s *state) screen() *screen { return &s.screens[s.current] }

func (s *state) spec() analysis.Spec { return s.screen().spec }

// ask replaces the current Spec.
func (s *state) ask(spec analysis.Spec) { s.screen().spec, s.stale = spec, true }

// look returns the current View for changing.
func (s *state) look() *figure.View {
	s.stale = true
	return &s.screen().view
}

// change is ask for a change that can be undone.
func (s *state) change(spec analysis.Spec) {
	s.remember()
	s.ask(spec)
}

func (s *state) remember() {
	now := s.screen()
	now.undo, now.redo = pushed(now.undo, now.spec), nil
}

func pushed(stack []analysis.Spec, spec analysis.Spec) []analysis.Spec {
	return append(slices.Clip(stack[max(0, len(stack)+1-undoDepth):]), spec)
}

// replace shows a new Spec on the screen of its kind, from a clean slate.
func (s *state) replace(spec analysis.Spec) {
	s.switchTo(spec.Kind)
	old := s.screen()
	*old = screen{spec: spec, picture: old.picture}
	if old.result == nil || old.result.Spec.Source != spec.Source {
		old.picture = picture{}
	}
}

func (s *state) switchTo(kind analysis.Kind) {
	s.current, s.stale, s.tool, s.playing, s.toEnd = kind, true, 0, false, false
}

func (m *Model) undo(direction int) {
	now := m.screen()
	from, to, verb := &now.undo, &now.redo, "undo"
	if direction > 0 {
		from, to, verb = to, from, "redo"
	}
	if len(*from) == 0 {
		m.answer = "Nothing to " + verb + "."
		return
	}
	spec := (*from)[len(*from)-1]
	*from, *to = (*from)[:len(*from)-1], pushed(*to, now.spec)
	// The degree is browsed rather than edited, so it stays.
	if spec.Kind == analysis.Curve && spec.Shift.By == 0 {
		spec.Degree = now.spec.Degree
	}
	m.ask(spec)
	m.look().Phase = analysis.WholeStep
}
