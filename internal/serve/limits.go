package serve

import (
	"context"
	"net"
	"time"

	"golang.org/x/time/rate"
)

// DefaultMaxViewers is how many viewers may connect unless told otherwise.
const DefaultMaxViewers = 256

// The limits on each connection. docs/teaching.md lists them.
const (
	spareConnections    = 128 // beyond the viewers, for handshakes and refusals
	maxWidth, maxHeight = 400, 120
	maxRows             = 100_000
	eventsPerSecond     = 100
	eventBurst          = 300
	bytesPerSecond      = 32 << 10
	byteBurst           = 64 << 10
	longestEvent        = 64 << 10 // bytes that make no key, as in an endless paste
	frameInterval       = time.Second / 60
)

// Timeouts end connections that get nowhere.
type Timeouts struct {
	Handshake time.Duration // from connecting to opening the explorer
	Idle      time.Duration // without input, unless following or presenting
	Write     time.Duration // for the client to take one frame
	Shutdown  time.Duration // for clients' terminals to be restored
}

// DefaultTimeouts leave time to compare a fingerprint and type a passphrase.
var DefaultTimeouts = Timeouts{Handshake: time.Minute, Idle: 2 * time.Hour, Write: 15 * time.Second, Shutdown: 2 * time.Second}

// throttledConn slows a client that floods, so that it costs little more than one that types.
type throttledConn struct {
	net.Conn
	ctx   context.Context
	bytes *rate.Limiter
}

func (c throttledConn) Read(buffer []byte) (int, error) {
	n, err := c.Conn.Read(buffer[:min(len(buffer), byteBurst)])
	if err == nil {
		err = c.bytes.WaitN(c.ctx, n)
	}
	return n, err
}
