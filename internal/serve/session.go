package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"charm.land/ssh"
	tea "github.com/charmbracelet/bubbletea"
	"golang.org/x/time/rate"

	"github.com/likely/likely/internal/keyboard"
	"github.com/likely/likely/model"
)

// farewell is a reason for ending a session that the client is told.
type farewell string

func (f farewell) Error() string { return string(f) }

const (
	noCommands = farewell("This server runs no commands: connect without one to open the explorer.")
	noTerminal = farewell("The explorer needs a terminal: connect with ssh -tt.")
	roomIsFull = farewell("Sorry, the class is full. Please try again in a moment.")
	idledOut   = farewell("Closed after a long time without input.")
	flooded    = farewell("Closed: too much input at once.")
	broke      = farewell("Sorry, the explorer failed. Please connect again.")
	stopping   = farewell("The server has stopped.")
)

var errStalled = errors.New("stopped reading")

// contain, when deferred, makes a panic end one session. Only the log gets the details.
func contain(end context.CancelCauseFunc) {
	if cause := recover(); cause != nil {
		end(fmt.Errorf("%w Panic: %q\n%s", broke, fmt.Sprint(cause), debug.Stack()))
	}
}

func (s *Server) handle(serving context.Context, session ssh.Session) {
	c := connectionOf(session.Context())
	ctx, end := context.WithCancelCause(c.ctx)
	defer end(nil)
	defer context.AfterFunc(serving, func() { end(stopping) })()
	who := fmt.Sprintf("%.40q at %s", session.User(), session.RemoteAddr())
	out := &watchedWriter{to: session, patience: s.Timeouts.Write, giveUp: func() {
		end(errStalled)
		c.hangUp()
	}}
	switch {
	case session.RawCommand() != "":
		end(noCommands)
	case c.windows == nil:
		end(noTerminal)
	default:
		s.explore(ctx, end, session, out, who)
	}
	c.dismiss(s.Timeouts.Write)

	cause := context.Cause(ctx)
	if errors.Is(cause, context.Canceled) {
		s.Log.Printf("%s left", who)
		return
	}
	s.Log.Printf("%s left: %v", who, cause)
	reason, told := errors.AsType[farewell](cause)
	if !told {
		return
	}
	if c.windows == nil {
		fmt.Fprintln(session.Stderr(), reason)
	} else {
		fmt.Fprint(out, reason, "\r\n")
	}
	if reason != stopping {
		_ = session.Exit(1)
	}
}

// explore runs the explorer until end is called, and returns once the terminal is restored.
func (s *Server) explore(ctx context.Context, end context.CancelCauseFunc, session ssh.Session, out io.Writer, who string) {
	c, presenter := connectionOf(session.Context()), s.Presenters.holds(session.PublicKey())
	config, seat := s.seatExplorer(presenter)
	if seat == nil {
		end(roomIsFull)
		return
	}
	c.leaveLobby()
	screen, painted := newPainter(out, &s.frames), make(chan struct{})
	go func() {
		defer close(painted)
		screen.run(ctx, end)
	}()
	defer func() {
		end(nil)
		seat.leave()
		<-painted
	}()
	defer contain(end)
	role := "viewer"
	if presenter {
		role = "presenter"
	}
	s.Log.Printf("%s joined as %s, on terminal %.40q", who, role, c.term)

	config.Environment, config.Output = append(session.Environ(), "TERM="+c.term), out
	v := &viewer{
		Model: model.New(ctx, config), ctx: ctx, end: end, timeouts: s.Timeouts, input: keyboard.Reader{From: session}, screen: screen,
		seat: seat, events: rate.NewLimiter(eventsPerSecond, eventBurst),
	}
	program := tea.NewProgram(v, tea.WithContext(ctx), tea.WithInput(v), tea.WithOutput(io.Discard), tea.WithoutRenderer(),
		tea.WithoutSignalHandler(), tea.WithEnvironment(config.Environment))
	go forwardSizes(ctx, c.windows, program)
	go v.watchIdle()
	if _, err := program.Run(); errors.Is(err, tea.ErrProgramPanic) {
		end(broke)
	}
}

// forwardSizes passes on the latest window size, within the limits. A size of 0 means unknown.
func forwardSizes(ctx context.Context, windows <-chan ssh.Window, program *tea.Program) {
	within := func(size, usual, most int) int { return min(cmp.Or(max(size, 0), usual), most) }
	for ; ; time.Sleep(resizeInterval) {
		select {
		case window := <-windows:
			program.Send(tea.WindowSizeMsg{Width: within(window.Width, 80, maxWidth), Height: within(window.Height, 24, maxHeight)})
		case <-ctx.Done():
			return
		}
	}
}
