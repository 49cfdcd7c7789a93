package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/figure"
	"github.com/likely/likely/internal/text"
	"github.com/likely/likely/ui"
)

// Lesson is a guided tour of the live screens.
type Lesson struct {
	Name, Title string
	Stops       []Stop
}

// Stop is a state of the explorer and what to see in it.
type Stop struct {
	Flags   string // as on the command line, on a demo
	View    figure.View
	Tuning  bool
	Caption string
}

// FindLesson returns the lesson of that name.
func FindLesson(name string) (*Lesson, error) {
	if i := slices.IndexFunc(Lessons, func(l *Lesson) bool { return l.Name == name }); i >= 0 {
		return Lessons[i], nil
	}
	return nil, fmt.Errorf("no lesson is named %q; there are %s", name, text.List(Lessons, ", ", func(l *Lesson) string { return l.Name }))
}

func (s Stop) spec() analysis.Spec {
	spec, flags := analysis.NewSpec(analysis.Curve, analysis.Source{}), pflag.NewFlagSet("stop", pflag.PanicOnError)
	analysis.Bind(flags, &spec, ^analysis.Reading)
	_ = flags.Parse(strings.Fields(s.Flags))
	spec.Kind = analysis.DemoKind(spec.Demo)
	return spec
}

func (s *state) showStop(lesson *Lesson, index int) {
	stop := lesson.Stops[index]
	spec := stop.spec()
	s.replace(spec)
	s.lesson, s.stop, s.full, s.screen().view = lesson, index, ui.Nowhere, stop.View
	if stop.Tuning {
		s.tool, s.knob = tuning, ui.Knob{Parameter: analysis.Parameter(spec.Shift.Power)}
	}
}

func (m *Model) turnStop(direction int) {
	switch next := m.stop + direction; {
	case next < len(m.lesson.Stops):
		m.showStop(m.lesson, max(next, 0))
	default:
		following := (slices.Index(Lessons, m.lesson) + 1) % len(Lessons)
		m.lesson = nil
		m.openLessons()
		m.overlay.Title, m.overlay.Cursor = "That is the end. Another lesson?", following
	}
}

func (m *Model) openLessons() {
	choices := make([]choice, len(Lessons))
	for i, lesson := range Lessons {
		choices[i] = choice{ui.Item{Text: lesson.Name, Detail: lesson.Title}, func(m *Model) { m.showStop(lesson, 0) }}
	}
	m.menu("Lessons", choices)
}
