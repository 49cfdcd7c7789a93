// Package serve offers the explorer over SSH, to a class that may follow a presenter.
package serve

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"runtime"
	"sync/atomic"
	"time"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"
	"golang.org/x/time/rate"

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
	engine      *analysis.Engine
	fits        chan struct{} // a slot for each slow fit that viewers may run at once
	room        room
	frames      frameCache
	connections atomic.Int64
}

// New returns a server that is not yet listening.
func New(config Config) *Server {
	return &Server{Config: config, engine: analysis.NewEngine(), fits: make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2))}
}

// Listen refuses any address but loopback unless someone has said who may come.
func Listen(address string, beyondLoopback bool) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, analysis.Usagef("--listen takes HOST:PORT, as in 127.0.0.1:2222: %v", err)
	}
	if !beyondLoopback && !resolved.IP.IsLoopback() {
		return nil, analysis.Usagef("%s is open to other machines: say who may come with --authorized-keys FILE, or admit anyone with --public", address)
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if failure, found := errors.AsType[*net.OpError](err); found {
		return nil, fmt.Errorf("cannot listen on %s (%w): choose another address with --listen", address, failure.Err)
	}
	return listener, err
}

// Serve runs until ctx ends, and then restores every client's terminal.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &ssh.Server{
		HostSigners:            []ssh.Signer{s.HostKey},
		ConnCallback:           s.admit,
		ChannelHandlers:        map[string]ssh.ChannelHandler{"session": oneSession},
		SessionRequestCallback: noteTerminal,
		Handler:                func(session ssh.Session) { s.handle(ctx, session) },
	}
	s.authenticate(server)
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	err := server.Serve(listener)
	if ctx.Err() == nil {
		return errors.Join(err, server.Close())
	}
	// Clients hang up once they have the last bytes; closing first could lose those.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.Timeouts.Shutdown)
	defer cancel()
	_ = server.Shutdown(grace)
	_ = server.Close()
	return nil
}

// authenticate asks for a key only if keys matter. An open server then takes any key, or none.
func (s *Server) authenticate(server *ssh.Server) {
	if s.Authorized == nil && s.Presenters == nil {
		return
	}
	welcomesAnyone := func(ctx ssh.Context) bool { return s.Authorized == nil && ctx.User() != PresenterUser }
	server.ServerConfigCallback = func(ssh.Context) *gossh.ServerConfig { return &gossh.ServerConfig{MaxAuthTries: 20} }
	server.PublicKeyHandler = func(ctx ssh.Context, key ssh.PublicKey) bool {
		return s.Presenters.holds(key) || welcomesAnyone(ctx) || s.Authorized.holds(key) && (ctx.User() != PresenterUser || s.Presenters == nil)
	}
	if s.Authorized == nil {
		server.KeyboardInteractiveHandler = func(ctx ssh.Context, _ gossh.KeyboardInteractiveChallenge) bool { return welcomesAnyone(ctx) }
	}
}

// connection is what the callbacks know of one client.
type connection struct {
	net.Conn
	handshake  *time.Timer
	hasSession atomic.Bool
	term       string
	windows    <-chan ssh.Window // nil without a terminal
}

type connectionKey struct{}

func connectionOf(ctx ssh.Context) *connection { return ctx.Value(connectionKey{}).(*connection) }

func (s *Server) admit(ctx ssh.Context, conn net.Conn) net.Conn {
	if s.connections.Add(1) > int64(s.MaxViewers+spareConnections) {
		s.connections.Add(-1)
		return nil
	}
	c := &connection{Conn: conn, handshake: time.AfterFunc(s.Timeouts.Handshake, func() { _ = conn.Close() })}
	ctx.SetValue(connectionKey{}, c)
	context.AfterFunc(ctx, func() {
		c.handshake.Stop()
		s.connections.Add(-1)
	})
	return throttledConn{conn, ctx, rate.NewLimiter(bytesPerSecond, byteBurst)}
}

func oneSession(server *ssh.Server, conn *gossh.ServerConn, channel gossh.NewChannel, ctx ssh.Context) {
	if connectionOf(ctx).hasSession.Swap(true) {
		_ = channel.Reject(gossh.Prohibited, "one session for each connection")
		return
	}
	ssh.DefaultSessionHandler(server, conn, channel, ctx)
}

// noteTerminal reads the terminal request on the goroutine that goes on to change it.
func noteTerminal(session ssh.Session, request string) bool {
	if pty, windows, found := session.Pty(); found {
		c := connectionOf(session.Context())
		c.term, c.windows = pty.Term, windows
	}
	return request != "subsystem"
}

// seatExplorer returns an explorer's configuration and seat, or a nil seat if the room is full.
// Viewers get no Files, and wait for a slot before a slow fit.
func (s *Server) seatExplorer(presenter bool) (model.Config, *seat) {
	seat, fits := s.room.join(presenter, s.MaxViewers), s.fits
	if presenter {
		fits = nil
	}
	config := model.Config{Engine: s.engine.Fork(fits), Sources: s.Sources, MaxRows: maxRows, Seat: seat}
	config.Opening = model.DemoSpec(analysis.Source{Demo: analysis.FirstDemo(analysis.Curve)})
	if len(s.Sources) > 0 {
		config.Opening = analysis.NewSpec(analysis.NaturalKind(s.Sources[0].Table), s.Sources[0])
	}
	return config, seat
}

// Present takes the presenter's seat for the server's own terminal, until leave is called.
func (s *Server) Present() (config model.Config, leave func()) {
	config, seat := s.seatExplorer(true)
	return config, seat.leave
}
