package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"charm.land/ssh"
	tea "github.com/charmbracelet/bubbletea"
	"golang.org/x/time/rate"

	"github.com/likely/likely/model"
)

// farewell is a reason for ending a session that the client is told.
type farewell string

func (f farewell) Error() string { return string(f) }

const (
	noCommands = farewell("This server runs no commands: connect without one to open the explorer.")
	noTerminal = farewell("The explorer needs a terminal: connect with ssh -t.")
	roomIsFull = farewell("Sorry, the class is full. Please try again in a moment.")
	idledOut   = farewell("Closed after a long time without input.")
	flooded    = farewell("Closed: too much input at once.")
	broke      = farewell("Sorry, the explorer failed. Please connect again.")
	stopping   = farewell("The server has stopped.")
)

func (s *Server) handle(serverCtx context.Context, session ssh.Session) {
	c := connectionOf(session.Context())
	who := fmt.Sprintf("%.40q at %s", session.User(), session.RemoteAddr())
	var err error
	switch {
	case session.RawCommand() != "":
		err = noCommands
	case c.windows == nil:
		err = noTerminal
	default:
		err = s.explore(serverCtx, session, c, who)
	}
	// A client that stays on after its session is over does not keep its connection.
	c.handshake.Reset(s.Timeouts.Write)
	if c.windows != nil {
		go func() {
			for range c.windows { //nolint:revive // The library blocks until each resize is taken.
			}
		}()
	}
	reason, told := errors.AsType[farewell](err)
	if s.Log.Printf("%s left. %s", who, reason); told {
		fmt.Fprintln(session, reason)
	}
	if told && reason != stopping {
		_ = session.Exit(1)
	}
}

func (s *Server) explore(serverCtx context.Context, session ssh.Session, c *connection, who string) error {
	presenter := s.Presenters.holds(session.PublicKey())
	config, seat := s.seatExplorer(presenter)
	if seat == nil {
		return roomIsFull
	}
	defer seat.leave()
	c.handshake.Stop()
	s.Log.Printf("%s joined, on terminal %.40q, presenter: %t", who, c.term, presenter)

	ctx, end := context.WithCancelCause(session.Context())
	defer end(nil)
	defer context.AfterFunc(serverCtx, func() { end(stopping) })()

	screen := newPainter(watchedWriter{session, c, s.Timeouts.Write}, &s.frames)
	config.Environment, config.Output = append(session.Environ(), "TERM="+c.term), screen.out
	v := &viewer{Model: model.New(ctx, config), ctx: ctx, end: end, input: session, screen: screen, events: rate.NewLimiter(eventsPerSecond, eventBurst)}
	program := tea.NewProgram(v, tea.WithContext(ctx), tea.WithInput(v), tea.WithOutput(io.Discard), tea.WithoutRenderer(), tea.WithoutSignalHandler(), tea.WithEnvironment(config.Environment))

	go forwardSizes(ctx, c.windows, program)
	go v.watchIdle(seat, s.Timeouts.Idle)
	painted := make(chan struct{})
	go func() {
		defer close(painted)
		end(screen.run(ctx))
	}()
	if _, err := program.Run(); errors.Is(err, tea.ErrProgramPanic) {
		end(broke)
	}
	end(nil)
	<-painted
	return context.Cause(ctx)
}

// forwardSizes passes on the latest window size, within the limits.
func forwardSizes(ctx context.Context, windows <-chan ssh.Window, program *tea.Program) {
	var (
		latest ssh.Window
		due    <-chan time.Time
	)
	for {
		select {
		case window, open := <-windows:
			if !open {
				return
			}
			if latest = window; due == nil {
				due = time.After(frameInterval)
			}
		case <-due:
			due = nil
			program.Send(tea.WindowSizeMsg{Width: min(cmp.Or(latest.Width, 80), maxWidth), Height: min(cmp.Or(latest.Height, 24), maxHeight)})
		case <-ctx.Done():
			return
		}
	}
}

// viewer is the explorer as one connection runs it: paced, and drawn by a painter.
type viewer struct {
	*model.Model
	ctx    context.Context
	end    context.CancelCauseFunc
	input  io.Reader
	screen *painter
	events *rate.Limiter

	unparsed  atomic.Int64 // bytes since the last event
	lastEvent atomic.Int64 // Unix nanoseconds
}

// Read ends the session with the input, which bubbletea would outlive.
func (v *viewer) Read(buffer []byte) (int, error) {
	n, err := v.input.Read(buffer)
	if v.unparsed.Add(int64(n)) > longestEvent {
		v.end(flooded)
		return 0, io.EOF
	}
	if err != nil {
		v.end(nil)
	}
	return n, err
}

func (v *viewer) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	events := 0
	switch message := message.(type) {
	case tea.KeyMsg:
		events = min(max(1, len(message.Runes)), eventBurst)
	case tea.MouseMsg:
		events = 1
	}
	if events > 0 {
		v.unparsed.Store(0)
		v.lastEvent.Store(time.Now().UnixNano())
		_ = v.events.WaitN(v.ctx, events)
	}
	_, command := v.Model.Update(message)
	v.screen.show(v.Scene(), v.Terminal())
	return v, command
}

// View is empty, because the painter draws.
func (v *viewer) View() string { return "" }

func (v *viewer) watchIdle(seat *seat, limit time.Duration) {
	v.lastEvent.Store(time.Now().UnixNano())
	for check := time.Tick(limit / 8); ; {
		select {
		case <-v.ctx.Done():
			return
		case now := <-check:
			if seat.engaged() {
				v.lastEvent.Store(now.UnixNano())
			} else if now.Sub(time.Unix(0, v.lastEvent.Load())) > limit {
				v.end(idledOut)
			}
		}
	}
}
