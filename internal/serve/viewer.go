package serve

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"golang.org/x/time/rate"

	"github.com/likely/likely/internal/keyboard"
	"github.com/likely/likely/model"
)

// viewer is the explorer as one connection runs it: paced, and drawn by a painter.
type viewer struct {
	*model.Model
	ctx      context.Context
	end      context.CancelCauseFunc
	timeouts Timeouts
	input    keyboard.Reader
	screen   *painter
	seat     *seat
	events   *rate.Limiter

	resizes     int
	behindSince time.Time    // since when more input has been waiting than one read takes
	unparsed    atomic.Int64 // bytes since the last event
	active      atomic.Bool  // there was an event since the last check for idleness
}

// Read ends a flood, and ends the session with the input, which bubbletea would outlive.
func (v *viewer) Read(buffer []byte) (int, error) {
	n, err := v.input.Read(buffer)
	if err != nil {
		v.end(nil)
	}
	if !v.input.Behind {
		v.behindSince = time.Time{}
	} else if v.behindSince.IsZero() {
		v.behindSince = time.Now()
	}
	if v.unparsed.Add(int64(n)) > longestEvent || v.input.Behind && time.Since(v.behindSince) > v.timeouts.Flood {
		v.end(flooded)
		return 0, io.EOF
	}
	return n, err
}

func (v *viewer) Update(message tea.Msg) (self tea.Model, command tea.Cmd) {
	self = v // also after a panic
	defer contain(v.end)
	if !v.pace(message) {
		return v, nil
	}
	if _, resized := message.(tea.WindowSizeMsg); resized {
		v.resizes++
	}
	if _, command = v.Model.Update(message); v.resizes > 0 {
		v.screen.show(order{picture{v.Scene(), v.Terminal()}, v.resizes, v.seat.following()})
	}
	return v, command
}

// pace holds input to the allowed rate, and reports whether the message is still to be handled.
// Keys and clicks wait their turn; drags and the wheel, which would only lag, are thinned out.
func (v *viewer) pace(message tea.Msg) bool {
	events, expendable := 1, false
	switch message := message.(type) {
	case tea.KeyMsg:
		events = min(max(1, len(message.Runes)), eventBurst)
	case tea.MouseMsg:
		expendable = message.Action == tea.MouseActionMotion || tea.MouseEvent(message).IsWheel()
	case tea.FocusMsg, tea.BlurMsg, fmt.Stringer: // bubbletea's types for unknown input are private Stringers
	default:
		return v.ctx.Err() == nil
	}
	v.unparsed.Store(0)
	v.active.Store(true)
	if expendable {
		return v.events.Allow()
	}
	return v.events.WaitN(v.ctx, events) == nil
}

// View is empty, because the painter draws.
func (v *viewer) View() string { return "" }

func (v *viewer) watchIdle() {
	const checks = 8
	tick := time.Tick(v.timeouts.Idle / checks)
	for quiet := 0; quiet < checks; {
		select {
		case <-v.ctx.Done():
			return
		case <-tick:
			if quiet++; v.active.Swap(false) || v.seat.following() || v.seat.Class().Presenting {
				quiet = 0
			}
		}
	}
	v.end(idledOut)
}
