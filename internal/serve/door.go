package serve

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"charm.land/ssh"
	"golang.org/x/time/rate"

	"github.com/likely/likely/internal/analysis"
)

// Listen refuses any address but loopback unless someone has said who may come.
func Listen(address string, beyondLoopback bool) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, analysis.Usagef("--listen takes HOST:PORT, as in 127.0.0.1:2222: %v", err)
	}
	if !beyondLoopback && !resolved.IP.IsLoopback() {
		return nil, analysis.Usagef("--listen %q is open to other machines: say who may come with --authorized-keys FILE, or admit anyone with --public", address)
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if failure, found := errors.AsType[*net.OpError](err); found {
		return nil, fmt.Errorf("cannot listen on %s (%w): choose another address with --listen", address, failure.Err)
	}
	return listener, err
}

// door is a listener whose connections are limited, and closed soon after the server stops.
type door struct {
	net.Listener
	serving  context.Context
	timeouts Timeouts
	lobby    lobby
	open     sync.WaitGroup
}

func (d *door) Accept() (net.Conn, error) {
	conn, err := d.Listener.Accept()
	if err != nil {
		return nil, err
	}
	c := &connection{Conn: conn, lobby: &d.lobby, bytes: rate.NewLimiter(bytesPerSecond, byteBurst)}
	c.host, _, _ = net.SplitHostPort(conn.RemoteAddr().String())
	c.ctx, c.hangUp = context.WithCancel(context.Background())
	c.deadline = time.AfterFunc(d.timeouts.Handshake, c.hangUp)
	d.lobby.enter(c)
	d.open.Go(func() {
		select {
		case <-c.ctx.Done():
		case <-d.serving.Done():
			// Clients hang up once they have the last bytes; closing first could lose those.
			if c.hasSession.Load() {
				defer time.AfterFunc(d.timeouts.Shutdown, c.hangUp).Stop()
				<-c.ctx.Done()
			}
		}
		c.hangUp()
		c.leaveLobby()
		_ = conn.Close()
	})
	return c, nil
}

// connection is one client's link.
type connection struct {
	net.Conn
	host     string
	ctx      context.Context
	hangUp   context.CancelFunc
	lobby    *lobby
	deadline *time.Timer // runs while it is in the lobby
	bytes    *rate.Limiter

	hasSession atomic.Bool
	term       string
	windows    chan ssh.Window // the newest size; nil without a terminal
}

// Read slows a client that floods, so that it costs little more than one that types.
func (c *connection) Read(buffer []byte) (int, error) {
	n, err := c.Conn.Read(buffer[:min(len(buffer), byteBurst)])
	if err == nil {
		err = c.bytes.WaitN(c.ctx, n)
	}
	return n, err
}

func (c *connection) Close() error {
	c.hangUp()
	return nil
}

func (c *connection) leaveLobby() {
	c.deadline.Stop()
	c.lobby.leave(c)
}

// dismiss gives a client whose session is over some time to hang up.
func (c *connection) dismiss(patience time.Duration) {
	c.deadline.Reset(patience)
	if c.lobby.enter(c); c.ctx.Err() != nil {
		c.leaveLobby()
	}
}

// lobby holds the connections that have no seat. When it overflows, the host with the most of them
// loses its oldest, so that connections left hanging keep nobody out.
type lobby struct {
	mutex    sync.Mutex
	capacity int
	waiting  []*connection
}

func (l *lobby) enter(c *connection) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if slices.Contains(l.waiting, c) {
		return
	}
	if l.waiting = append(l.waiting, c); len(l.waiting) <= l.capacity {
		return
	}
	counts := map[string]int{}
	for _, other := range l.waiting {
		counts[other.host]++
	}
	oldest := slices.MaxFunc(l.waiting, func(a, b *connection) int { return counts[a.host] - counts[b.host] })
	oldest.hangUp()
	l.waiting = without(l.waiting, oldest)
}

func (l *lobby) leave(c *connection) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.waiting = without(l.waiting, c)
}

func without[T comparable](all []T, one T) []T {
	return slices.DeleteFunc(all, func(other T) bool { return other == one })
}
