package model

import (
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
	Class() Class
	// Changed yields when the Class should be read again. Only followers hear of each Snapshot.
	Changed() <-chan struct{}
	SetFollowing(following bool)
	Publish(*Snapshot)
	Recall()
}

// attendance is the explorer's part in the class.
type attendance struct {
	Class
	joined    bool
	following bool // the Snapshot's scene is on screen
	expecting bool // to follow when the presenter is back
	published *ui.Scene
}

// watchClass waits for news. It first joins the class, so that even a key typed ahead finds the
// explorer in its place.
func (m *Model) watchClass() {
	seat, ctx := m.config.Seat, m.ctx
	if !m.class.joined {
		m.class.joined, m.class.expecting, m.stale = true, true, true
		m.attend(seat.Class())
		return
	}
	m.start(func() tea.Msg {
		select {
		case <-seat.Changed():
			return seat.Class()
		case <-ctx.Done():
			return nil
		}
	})
}

func (m *Model) attend(class Class) {
	m.watchClass()
	was := m.class
	m.class.Class = class
	switch {
	case class.Presenting && !was.Presenting && class.Snapshot != nil:
		m.branch()
	case class.Presenting:
		m.class.expecting = true
	case class.Live && class.Snapshot != nil && (class.Recalls != was.Recalls || m.class.expecting):
		m.waiting = nil
		m.follow()
	case !class.Live && was.following:
		m.awaitPresenter()
	}
}

// awaitPresenter holds the last screen until a key branches off, so that a presenter's dropped
// connection does not start a fit for everyone in the class.
func (m *Model) awaitPresenter() {
	scene := *m.class.Snapshot.scene
	scene.Status, scene.Playing, scene.Progress = "the presenter has left", "", nil
	m.class.Snapshot, m.class.expecting = &Snapshot{m.class.Snapshot.state, &scene}, true
	m.config.Seat.SetFollowing(false)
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
	m.class.Snapshot = m.config.Seat.Class().Snapshot
}

// branch carries on from the presenter's state with a private copy.
func (m *Model) branch() {
	m.state, m.class.published = m.class.Snapshot.state, nil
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
	case a.following && a.Live:
		return "following"
	case a.Live:
		return "f follows"
	}
	return ""
}
