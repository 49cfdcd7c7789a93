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

// painter keeps one client's screen up to date. It stands in for bubbletea's renderer, which wakes
// on a ticker and resends whole lines: this sleeps until a change, sends only the cells that differ,
// and skips the frames that a slow link has no time for.
type painter struct {
	out    io.Writer
	frames *frameCache
	next   chan picture
}

func newPainter(out io.Writer, frames *frameCache) *painter {
	return &painter{&serialWriter{to: out}, frames, make(chan picture, 1)}
}

// show replaces any picture that is still waiting. Only one goroutine calls it.
func (p *painter) show(scene *ui.Scene, terminal ui.Terminal) {
	select {
	case <-p.next:
	default:
	}
	p.next <- picture{scene, terminal}
}

// run paints until ctx ends, and leaves the terminal as it found it.
func (p *painter) run(ctx context.Context) (err error) {
	defer func() {
		if recover() != nil {
			err = broke
		}
		_, _ = io.WriteString(p.out, leaveScreen)
	}()
	var shown *ui.Frame
	for _, err = io.WriteString(p.out, enterScreen); err == nil; time.Sleep(frameInterval) {
		select {
		case <-ctx.Done():
			return nil
		case next := <-p.next:
			if frame := p.frames.render(next); frame != shown && next.terminal.Width > 0 {
				_, err = p.out.Write(frame.Changes(shown))
				shown = frame
			}
		}
	}
	return err
}

// frameCache lets followers with like terminals share one rendering.
type frameCache struct {
	mutex  sync.Mutex
	recent *simplelru.LRU[picture, func() *ui.Frame]
}

func (c *frameCache) render(p picture) *ui.Frame {
	const size = 64
	c.mutex.Lock()
	if c.recent == nil {
		c.recent, _ = simplelru.NewLRU[picture, func() *ui.Frame](size, nil)
	}
	frame, found := c.recent.Get(p)
	if !found {
		frame = sync.OnceValue(func() *ui.Frame { return ui.Render(p.scene, p.terminal) })
		c.recent.Add(p, frame)
	}
	c.mutex.Unlock()
	return frame()
}

// serialWriter keeps writes whole, as an SSH channel does not allow two at once.
type serialWriter struct {
	mutex sync.Mutex
	to    io.Writer
}

func (w *serialWriter) Write(data []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.to.Write(data)
}

// watchedWriter closes the connection of a client that stops reading, as nothing else frees a write.
type watchedWriter struct {
	to       io.Writer
	conn     io.Closer
	patience time.Duration
}

func (w watchedWriter) Write(data []byte) (int, error) {
	defer time.AfterFunc(w.patience, func() { _ = w.conn.Close() }).Stop()
	return w.to.Write(data)
}
