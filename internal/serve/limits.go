package serve

import "time"

// DefaultMaxViewers is how many viewers may connect unless told otherwise.
const DefaultMaxViewers = 256

// The limits on each connection. docs/teaching.md lists them.
const (
	spareConnections    = 128 // the lobby holds this many more than the class
	maxWidth, maxHeight = 400, 120
	maxRows             = 100_000
	keyTries            = 20
	eventsPerSecond     = 100
	eventBurst          = 300
	bytesPerSecond      = 32 << 10
	byteBurst           = 64 << 10
	longestEvent        = 64 << 10 // bytes that make no key, as in an endless paste
	frameInterval       = time.Second / 60
	resizeInterval      = time.Second / 10
)

// Timeouts end connections that get nowhere.
type Timeouts struct {
	Handshake time.Duration // from connecting to opening the explorer
	Idle      time.Duration // without input, unless following or presenting
	Flood     time.Duration // of input that comes faster than it is taken
	Write     time.Duration // for the client to take one frame, or to hang up after the last
	Shutdown  time.Duration // for clients' terminals to be restored
}

// DefaultTimeouts leave time to compare a fingerprint and type a passphrase.
var DefaultTimeouts = Timeouts{Handshake: time.Minute, Idle: 2 * time.Hour, Flood: 30 * time.Second, Write: 15 * time.Second, Shutdown: 2 * time.Second}
