// Package serve offers the explorer over SSH, to a class that may follow a presenter.
package serve

import (
	"context"
	"errors"
	"log"
	"net"
	"runtime"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/model"
)

// PresenterUser is the user name under which only a presenter's key is taken, so that a client
// with several keys goes on to the right one.
const PresenterUser = "presenter"

// Config says what is served and to whom.
type Config struct {
	HostKey    gossh.Signer
	Authorized KeySet // nil admits everyone who can reach the address
	Presenters KeySet
	MaxViewers int
	Sources    []analysis.Source
	Timeouts   Timeouts
	Log        *log.Logger
}

// Server serves one class.
type Server struct {
	Config
	opening analysis.Spec
	engine  *analysis.Engine
	fits    chan struct{} // a slot for each slow fit that viewers may run at once
	room    room
	frames  frameCache
}

// New returns a server that is not yet listening.
func New(config Config) *Server {
	s := &Server{Config: config, engine: analysis.NewEngine(), fits: make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2))}
	s.opening = model.DemoSpec(analysis.Source{Demo: analysis.FirstDemo(analysis.Curve)})
	if len(s.Sources) > 0 {
		s.opening = analysis.NewSpec(analysis.NaturalKind(s.Sources[0].Table), s.Sources[0])
	}
	return s
}

type connectionKey struct{}

func connectionOf(ctx ssh.Context) *connection { return ctx.Value(connectionKey{}).(*connection) }

// Serve runs until ctx ends or the listener fails, and then restores every client's terminal.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	serving, stop := context.WithCancel(ctx)
	server := &ssh.Server{
		HostSigners: []ssh.Signer{s.HostKey},
		ConnCallback: func(ctx ssh.Context, conn net.Conn) net.Conn {
			ctx.SetValue(connectionKey{}, conn)
			return conn
		},
		ConnectionFailedCallback: s.logRefusal,
		ChannelHandlers:          map[string]ssh.ChannelHandler{"session": oneSession},
		PtyHandler:               openTerminal,
		Handler:                  func(session ssh.Session) { s.handle(serving, session) },
	}
	s.authenticate(server)
	entrance := &door{Listener: listener, serving: serving, timeouts: s.Timeouts, lobby: lobby{capacity: max(s.MaxViewers, s.MaxViewers+spareConnections)}}
	context.AfterFunc(serving, func() { _ = listener.Close() })
	err := server.Serve(entrance)
	stop()
	if entrance.open.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

// authenticate asks for a key only if keys matter. An open server then takes any key, or none.
func (s *Server) authenticate(server *ssh.Server) {
	if s.Authorized == nil && s.Presenters == nil {
		return
	}
	mayView := func(ctx ssh.Context, key ssh.PublicKey) bool {
		return (s.Authorized == nil || s.Authorized.holds(key)) && (s.Presenters == nil || ctx.User() != PresenterUser)
	}
	server.ServerConfigCallback = func(ssh.Context) *gossh.ServerConfig { return &gossh.ServerConfig{MaxAuthTries: keyTries} }
	server.PublicKeyHandler = func(ctx ssh.Context, key ssh.PublicKey) bool { return s.Presenters.holds(key) || mayView(ctx, key) }
	if s.Authorized == nil {
		server.KeyboardInteractiveHandler = func(ctx ssh.Context, _ gossh.KeyboardInteractiveChallenge) bool { return mayView(ctx, nil) }
	}
}

func (s *Server) logRefusal(conn net.Conn, err error) {
	if _, refused := errors.AsType[*gossh.ServerAuthError](err); refused {
		s.Log.Printf("%s offered no key that is admitted", conn.RemoteAddr())
	}
}

func oneSession(server *ssh.Server, conn *gossh.ServerConn, channel gossh.NewChannel, ctx ssh.Context) {
	if connectionOf(ctx).hasSession.Swap(true) {
		_ = channel.Reject(gossh.Prohibited, "one session for each connection")
		return
	}
	ssh.DefaultSessionHandler(server, conn, channel, ctx)
}

// openTerminal takes every window size from the request on, as the library waits for ever to hand
// one over, even after the connection has closed.
func openTerminal(ctx ssh.Context, session ssh.Session, pty ssh.Pty) (release func() error, _ error) {
	c := connectionOf(ctx)
	c.term, c.windows = pty.Term, make(chan ssh.Window, 1)
	_, windows, _ := session.Pty()
	go func() {
		for window := range windows {
			replace(c.windows, window)
		}
	}()
	return func() error { return nil }, nil
}

// replace puts a value in a channel of capacity 1 that has no other sender, dropping an older one.
func replace[T any](slot chan T, value T) {
	select {
	case <-slot:
	default:
	}
	slot <- value
}

// seatExplorer returns an explorer's configuration and seat, or a nil seat if the room is full.
// Viewers get no Files, and wait for a slot before a slow fit.
func (s *Server) seatExplorer(presenter bool) (model.Config, *seat) {
	seat, fits := s.room.join(presenter, s.MaxViewers), s.fits
	if presenter {
		fits = nil
	}
	return model.Config{Engine: s.engine.Fork(fits), Opening: s.opening, Sources: s.Sources, MaxRows: maxRows, Seat: seat}, seat
}

// Present takes the presenter's seat for the server's own terminal, until leave is called.
func (s *Server) Present() (config model.Config, leave func()) {
	config, seat := s.seatExplorer(true)
	return config, seat.leave
}
