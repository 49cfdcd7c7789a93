package model

import (
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/likely/likely/ui"
)

// Snapshot is a presenter's explorer at one moment. It never changes.
type Snapshot struct {
	state state
	scene *ui.Scene // as followers see it
}

// Class is the room as one seat sees it.
type Class struct {
	Snapshot   *Snapshot // the presenter's latest, kept while they are away
	Live       bool      // someone presents
	Presenting bool      // from this seat
	Recalls    int       // how often everyone was called back

	Connected, Following int // the other seats; told to the presenter only
}

// Seat is one explorer's place in a class.
type Seat interface {
	// Next waits until the Class differs from the one that it last returned, or ctx ends.
	Next(ctx context.Context) (Class, error)
	SetFollowing(following bool)
	Publish(*Snapshot)
	Recall()
}

// attendance is the explorer's part in the class.
type attendance struct {
	Class
	joined    bool
	following bool // the presenter's scene is on screen
	expecting bool // to follow when the presenter is back
	published *ui.Scene
}

func (m *Model) watchClass() {
	seat, ctx := m.config.Seat, m.ctx
	m.start(func() tea.Msg {
		if class, err := seat.Next(ctx); err == nil {
			return class
		}
		return nil
	})
}

func (m *Model) attend(class Class) {
	m.watchClass()
	was := m.class
	m.class.Class, m.class.joined = class, true
	if !was.joined {
		m.class.expecting, m.stale = true, true
	}
	switch {
	case class.Presenting && !was.Presenting && class.Snapshot != nil:
		m.branch()
	case class.Presenting:
		m.class.expecting = true
	case class.Live && class.Snapshot != nil && (class.Recalls != was.Recalls || m.class.expecting):
		m.follow()
	case !class.Live && was.following:
		m.branch()
		m.class.expecting = true
	}
}

func nobodyPresents(m *Model) string {
	if !m.class.Live || m.class.Snapshot == nil {
		return "Nobody is presenting."
	}
	return ""
}

func (m *Model) follow() {
	m.fitting.stop()
	m.errand.stop()
	m.class.following, m.class.expecting = true, false
	m.stale, m.playing, m.overlay, m.drag = false, false, nil, nil
	m.config.Seat.SetFollowing(true)
}

// branch carries on from the presenter's state with a private copy.
func (m *Model) branch() {
	m.state = m.class.Snapshot.state
	m.class.following, m.class.expecting, m.playing, m.stale = false, m.class.Presenting, false, true
	m.config.Seat.SetFollowing(false)
}

func (m *Model) recall() {
	m.config.Seat.Recall()
	m.answer = "Called everyone back."
}

// present shows the class what has changed. Menus and answers to keys stay private.
func (m *Model) present() {
	if !m.class.Presenting {
		return
	}
	scene := m.publicScene()
	scene.Status = "following"
	scene.Keys = []ui.Hint{{Key: "any key", Does: "explore on your own"}, {Key: "?", Does: "help"}, {Key: "q", Does: "quit"}}
	if m.overlay != nil && m.overlay.public {
		shown := m.overlay.Overlay
		scene.Overlay = &shown
	}
	if !scene.Same(m.class.published) {
		m.class.published = scene
		m.config.Seat.Publish(&Snapshot{m.state, scene})
	}
}

func (a attendance) status() string {
	switch {
	case a.Presenting:
		return fmt.Sprintf("presenting: %d of %d follow", a.Following, a.Connected)
	case a.following:
		return "following"
	case a.Live:
		return "f follows"
	}
	return ""
}
