package model

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/lucasb-eyer/go-colorful"
)

// backgroundReply gathers the terminal's answer about its background colour, which bubbletea
// delivers as keys: Alt-], the text "11;rgb:…", then Ctrl-G or Alt-\.
type backgroundReply struct {
	open bool
	text string
}

// askBackground does not wait: the explorer draws at once, and changes colours if an answer comes.
func (m *Model) askBackground() {
	if m.config.Environment.MayAskBackground() {
		m.emit(ansi.RequestBackgroundColor)
	}
}

// hearBackground reports whether a key was part of the answer.
func (m *Model) hearBackground(key tea.KeyMsg) bool {
	const opening = "11;rgb"
	typed, reply := key.String(), &m.reply
	switch {
	case typed == "alt+]":
		*reply = backgroundReply{open: true}
	case strings.HasPrefix(typed, "]"+opening):
		*reply = backgroundReply{true, typed[1:]}
	case !reply.open:
		return false
	case typed == "ctrl+g" || typed == `alt+\`:
		if colour := ansi.XParseColor(strings.TrimPrefix(reply.text, "11;")); colour != nil {
			heard, _ := colorful.MakeColor(colour)
			lightness, _, _ := heard.Lab()
			m.terminal.Light = lightness > 0.5
		}
		reply.open = false
	default:
		reply.text += typed
		shared := min(len(reply.text), len(opening))
		reply.open = key.Type == tea.KeyRunes && len(reply.text) < 32 && reply.text[:shared] == opening[:shared]
		return reply.open
	}
	return true
}
