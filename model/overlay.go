package model

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/likely/likely/internal/text"
	"github.com/likely/likely/ui"
)

const longestEntry = 4096

// overlay is an open page, menu or prompt.
type overlay struct {
	ui.Overlay
	scope   scope
	public  bool // a presenter's followers see it too
	choices []choice
	picker  *picker
	submit  func(m *Model, typed string) error
}

// choice is an entry of a menu.
type choice struct {
	item ui.Item
	do   func(*Model)
}

func (m *Model) open(o *overlay) { m.overlay, m.playing, m.drag = o, false, nil }

func (m *Model) page(title string, items []ui.Item) {
	m.open(&overlay{Overlay: ui.Overlay{Title: title, Items: items}, scope: inPage})
}

func (m *Model) menu(title string, choices []choice) {
	items := make([]ui.Item, len(choices))
	for i, c := range choices {
		items[i] = c.item
	}
	m.open(&overlay{Overlay: ui.Overlay{Title: title, Items: items, Choice: true}, scope: inMenu, choices: choices})
}

// prompt asks for a line of text. It stays open while submit returns an error.
func (m *Model) prompt(title, typed, advice string, submit func(m *Model, typed string) error) {
	m.open(&overlay{Overlay: ui.Overlay{Title: title, Typed: &typed, Items: []ui.Item{{Text: advice}}}, scope: inPrompt, submit: submit})
}

func (m *Model) closeOverlay() { m.overlay = nil }

func (m *Model) scroll(rows int) {
	o, limit := m.overlay, len(m.overlay.Items)-1
	if !o.Choice {
		limit = ui.ScrollLimit(&ui.Scene{Overlay: &o.Overlay}, m.terminal)
	}
	o.Cursor = min(max(min(o.Cursor, limit)+rows, 0), limit)
}

func (m *Model) scrollPage(direction int) { m.scroll(direction * max(1, m.terminal.Height-8)) }

func (m *Model) choose() {
	o := m.overlay
	if m.overlay = nil; o.submit == nil {
		o.choices[o.Cursor].do(m)
	} else if err := o.submit(m, strings.TrimSpace(*o.Typed)); err != nil {
		m.overlay, o.Problem = o, text.Sentence(err.Error())
	}
}

// edit applies a key to a prompt's text, and reports whether it was one for editing.
func (o *overlay) edit(key tea.KeyMsg) bool {
	typed := []rune(*o.Typed)
	switch key.Type {
	case tea.KeyRunes, tea.KeySpace:
		typed = append(typed, key.Runes...)
	case tea.KeyBackspace, tea.KeyCtrlH:
		typed = typed[:max(0, len(typed)-1)]
	case tea.KeyCtrlU:
		typed = nil
	default:
		return false
	}
	edited := text.Clean(string(typed[:min(len(typed), longestEntry)]))
	o.Typed, o.Problem = &edited, ""
	return true
}
