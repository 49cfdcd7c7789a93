package serve

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/likely/likely/ui"
)

const (
	enterScreen = ansi.SetModeAltScreenSaveCursor + ansi.HideCursor + ansi.ResetModeAutoWrap + ansi.SetModeMouseButtonEvent + ansi.SetModeMouseExtSgr + ansi.SetModeBracketedPaste
	leaveScreen = ansi.ResetModeBracketedPaste + ansi.ResetModeMouseExtSgr + ansi.ResetModeMouseButtonEvent + ansi.SetModeAutoWrap + ansi.ShowCursor + ansi.ResetModeAltScreenSaveCursor
)

// picture is a scene for a terminal.
type picture struct {
	scene    *ui.Scene
	terminal ui.Terminal
}

func (p picture) render() *ui.Frame { return ui.Render(p.scene, p.terminal) }

// order is a picture to paint. A terminal crops its screen as it shrinks, so any resize calls for a
// whole frame, even one that ends at the old size.
type order struct {
	picture
	resizes int
	shared  bool // others may be shown the same scene
}

// painter keeps one client's screen up to date. It stands in for bubbletea's renderer, which wakes
// on a ticker and resends whole lines: this sleeps until a change, sends only the cells that differ,
// and skips the frames that a slow link has no time for.
type painter struct {
	out    io.Writer
	frames *frameCache
	next   chan order
}

func newPainter(out io.Writer, frames *frameCache) *painter {
	return &painter{out, frames, make(chan order, 1)}
}

// show replaces any order that is still waiting. Only one goroutine calls it.
func (p *painter) show(next order) { replace(p.next, next) }

// run paints until ctx ends, and leaves the terminal as it found it.
func (p *painter) run(ctx context.Context, end context.CancelCauseFunc) {
	send := func(output []byte) {
		if _, err := p.out.Write(output); err != nil {
			end(nil)
		}
	}
	send([]byte(enterScreen))
	defer send([]byte(leaveScreen))
	defer contain(end)
	var (
		last  order
		shown *ui.Frame
	)
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case next := <-p.next:
			if next == last {
				continue
			}
			if next.resizes != last.resizes {
				shown = nil
			}
			frame := p.frames.render(next)
			send(frame.Changes(shown))
			last, shown = next, frame
			time.Sleep(frameInterval)
		}
	}
}

// frameCache lets followers with like terminals share one rendering.
type frameCache struct {
	mutex  sync.Mutex
	recent *simplelru.LRU[picture, func() *ui.Frame]
}

func (c *frameCache) render(o order) *ui.Frame {
	const size = 64
	if !o.shared {
		return o.render()
	}
	c.mutex.Lock()
	if c.recent == nil {
		c.recent, _ = simplelru.NewLRU[picture, func() *ui.Frame](size, nil)
	}
	frame, found := c.recent.Get(o.picture)
	if !found {
		frame = sync.OnceValue(o.render)
		c.recent.Add(o.picture, frame)
	}
	c.mutex.Unlock()
	return frame()
}

// watchedWriter gives up on a client that stops reading, as only closing the connection frees a
// write. It also keeps writes apart, as an SSH channel does not allow two at once.
type watchedWriter struct {
	mutex    sync.Mutex
	to       io.Writer
	patience time.Duration
	giveUp   func()
}

func (w *watchedWriter) Write(data []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	defer time.AfterFunc(w.patience, w.giveUp).Stop()
	return w.to.Write(data)
}
