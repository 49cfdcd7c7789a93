package model

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/ui"
)

// maxBurst bounds the keys taken from one read, and those kept waiting for a fit.
const maxBurst = 256

// scope is a situation in which some keys act.
type scope uint

const (
	onCurve scope = 1 << iota
	onMixture
	onCurves
	pointing
	tuning
	inLesson
	inMenu
	inPage
	inPrompt
	inPicker
	presenting
	viewing

	onMixtures = onMixture | onCurves
	onScreens  = onCurve | onMixtures
	inOverlays = inMenu | inPage | inPrompt | inPicker
)

// need is what an action cannot do without.
type need int

const (
	nothing  need = iota
	personal      // nothing, and it changes only this viewer's window, so a follower keeps following
	aFit          // the result of the latest change
	someFit       // any result, and the latest one if the value to change was left to the program
)

// action is the one record of a key, or of a pair of opposite keys. It drives dispatch, the footer,
// the help page and docs/keys.md.
type action struct {
	when       scope
	less, more []string // handled with direction −1 and +1
	label      string
	hint, help string // for the footer, if it belongs there, and for the help page
	needs      need
	cannot     func(*Model) string // why not now
	do         func(m *Model, direction int)
}

func (a *action) direction(key string) int {
	switch {
	case slices.Contains(a.more, key):
		return 1
	case slices.Contains(a.less, key):
		return -1
	}
	return 0
}

func (m *Model) scopes() scope {
	if m.overlay != nil {
		return m.overlay.scope
	}
	active := onCurve<<m.current | m.tool
	if m.lesson != nil {
		active |= inLesson
	}
	if m.class.Presenting {
		active |= presenting
	} else if m.config.Seat != nil {
		active |= viewing
	}
	return active
}

// lookup finds the first action for a key in any of the scopes.
func lookup(key string, active scope) *action {
	for _, g := range keyGroups() {
		for i := range g.actions {
			if a := &g.actions[i]; a.when&active != 0 && a.direction(key) != 0 {
				return a
			}
		}
	}
	return nil
}

// keyboard splits a burst of fast typing into its keys. Pasted text only ever goes to a prompt.
func (m *Model) keyboard(key tea.KeyMsg) {
	switch {
	case m.hearBackground(key):
	case key.Type != tea.KeyRunes:
		m.input(key)
	case !key.Paste || m.scopes() == inPrompt:
		for _, r := range key.Runes[:min(len(key.Runes), maxBurst)] {
			if key.Alt {
				// Esc and a key typed right after it arrive as one.
				m.input(tea.KeyMsg{Type: tea.KeyEsc})
				key.Alt = false
			}
			m.input(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
		}
	}
}

// input handles a key or a mouse event in its turn. Ctrl-C jumps the queue.
func (m *Model) input(event tea.Msg) {
	if key, isKey := event.(tea.KeyMsg); isKey && key.Type == tea.KeyCtrlC {
		m.start(tea.Quit)
	} else if len(m.waiting) < maxBurst {
		m.waiting = append(m.waiting, event)
		m.resumeInput()
	}
}

// resumeInput handles waiting input until some needs a fit that is about to arrive. Once a fit
// proves slow, nothing waits for it.
func (m *Model) resumeInput() {
	for len(m.waiting) > 0 {
		handled := false
		switch event := m.waiting[0].(type) {
		case tea.KeyMsg:
			handled = m.press(event)
		case tea.MouseMsg:
			handled = m.mouse(event)
		}
		if !handled {
			return
		}
		m.waiting = m.waiting[1:]
	}
}

func (m *Model) behind() bool { return m.stale || m.fitting.pending }

// aboutToArrive reports whether a fit is under way that has not yet proved slow.
func (m *Model) aboutToArrive() bool {
	return m.stale || m.fitting.pending && m.fitting.progress == nil
}

// lacks reports whether the fit under way must arrive before an action can run.
func (m *Model) lacks(a *action) bool {
	now := m.screen()
	switch {
	case !m.behind() || a.needs < aFit:
		return false
	case a.needs == aFit || now.result == nil:
		return true
	case m.current == analysis.Curve:
		return now.spec.Degree == analysis.Unset
	}
	return now.spec.Position() == analysis.Unset || now.spec.K != now.result.Spec.K
}

func (m *Model) press(key tea.KeyMsg) (handled bool) {
	if m.scopes() == inPrompt && m.overlay.edit(key) {
		return true
	}
	name := key.String()
	a := lookup(name, m.scopes())
	if m.overlay == nil && m.class.following && (a != nil || lookup(name, ^inOverlays) != nil) && (a == nil || a.needs != personal) {
		m.branch()
		a = lookup(name, m.scopes())
	}
	if a != nil && a.needs != personal && a.when&inOverlays == 0 && !m.class.Presenting {
		m.class.expecting = false
	}
	if a != nil && m.lacks(a) && m.aboutToArrive() {
		return false
	}
	if m.answer = m.refusal(a, name); a != nil && m.answer == "" {
		a.do(m, a.direction(name))
	}
	return true
}

// refusal says why a key cannot act, or is empty if it can.
func (m *Model) refusal(a *action, key string) string {
	switch {
	case a == nil:
		return m.elsewhere(key)
	case m.lacks(a):
		return "That needs the fit that is still running. Esc cancels it."
	case a.needs >= aFit && m.screen().result == nil:
		return "There is no fit on this screen yet."
	case a.cannot != nil:
		return a.cannot(m)
	}
	return ""
}

// elsewhere says where a key that does nothing here would act.
func (m *Model) elsewhere(key string) string {
	if m.overlay != nil {
		return "Esc closes this."
	}
	for kind := range analysis.Kinds {
		if lookup(key, onCurve<<kind) != nil {
			return "That key works on the " + ui.ScreenName(kind) + " screen."
		}
	}
	switch {
	case lookup(key, pointing) != nil:
		return "That key acts on a point: press p to pick one."
	case lookup(key, viewing|presenting) != nil:
		return "That key is for a class on likely serve."
	}
	return "That key does nothing here; ? lists those that do."
}
