package serve_test

import (
	"context"
	"crypto/ed25519"
	"errors"
	"io"
	"log"
	"net"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	gossh "golang.org/x/crypto/ssh"

	"github.com/likely/likely/internal/cli"
	"github.com/likely/likely/internal/noquery"
	"github.com/likely/likely/internal/serve"
)

const (
	patience    = time.Minute
	asProgram   = "LIKELY_TEST_AS_PROGRAM"
	right, left = "\x1b[C", "\x1b[D"
	opening     = "degree ‹3›"
)

// TestMain lets the test binary stand in for the program.
func TestMain(m *testing.M) {
	if noquery.Restore(); os.Getenv(asProgram) != "" {
		os.Exit(cli.Main())
	}
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// eventually waits until look finds nothing amiss.
func eventually(t testing.TB, look func() (amiss string)) {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(5 * time.Millisecond) {
		amiss := look()
		if amiss == "" {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal(amiss)
		}
	}
}

func awaitWords(t testing.TB, read func() string, wanted ...string) {
	t.Helper()
	eventually(t, func() string {
		got := read()
		for _, words := range wanted {
			if !strings.Contains(got, words) {
				return words + " is not in:\n" + got
			}
		}
		return ""
	})
}

// transcript gathers output that other goroutines write.
type transcript struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (r *transcript) Write(data []byte) (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.text.Write(data)
}

func (r *transcript) String() string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.text.String()
}

// newEmulator returns a terminal that answers no queries.
func newEmulator(t testing.TB, width, height int) *vt.Emulator {
	emulator := vt.NewEmulator(width, height)
	answers := emulator.InputPipe().(io.Closer)
	go func() { _, _ = io.Copy(io.Discard, emulator) }()
	t.Cleanup(func() { _ = answers.Close() })
	return emulator
}

// terminal is a user's keyboard and screen.
type terminal struct {
	t        testing.TB
	keyboard io.Writer
	received transcript
	mutex    sync.Mutex
	emulator *vt.Emulator
}

func (u *terminal) Write(data []byte) (int, error) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	_, _ = u.received.Write(data)
	return u.emulator.Write(data)
}

func (u *terminal) screen() string {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	return u.emulator.String()
}

func (u *terminal) reshape(width, height int) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	u.emulator.Resize(width, height)
}

// press types keys, and waits for the screen to show some words.
func (u *terminal) press(keys string, wanted ...string) {
	u.t.Helper()
	must(io.WriteString(u.keyboard, keys))
	u.sees(wanted...)
}

func (u *terminal) sees(wanted ...string) {
	u.t.Helper()
	awaitWords(u.t, u.screen, wanted...)
}

// fills waits for the footer to end in the bottom right corner of a window of this size.
func (u *terminal) fills(width, height int) {
	u.t.Helper()
	eventually(u.t, func() string {
		screen := u.screen()
		if lines := strings.Split(screen, "\n"); len(lines) >= height {
			footer := strings.TrimRight(lines[height-1], " ")
			if spare := width - len([]rune(footer)); strings.HasSuffix(footer, "q quit") && spare >= 0 && spare <= 2 {
				return ""
			}
		}
		return "the footer is not in the corner:\n" + screen
	})
}

// isRestored waits until every mode that the explorer set is undone.
func (u *terminal) isRestored() {
	u.t.Helper()
	eventually(u.t, func() string {
		all := u.received.String()
		for _, mode := range [][2]string{{"1049h", "1049l"}, {"25l", "25h"}, {"7l", "7h"}, {"1002h", "1002l"}, {"1006h", "1006l"}, {"2004h", "2004l"}} {
			if strings.LastIndex(all, "\x1b[?"+mode[0]) > strings.LastIndex(all, "\x1b[?"+mode[1]) {
				return "the terminal is left in mode " + mode[0]
			}
		}
		return ""
	})
}

func newKey() gossh.Signer {
	_, private, err := ed25519.GenerateKey(nil)
	check(err)
	return must(gossh.NewSignerFromKey(private))
}

func keySet(key gossh.Signer) serve.KeySet {
	return serve.KeySet{string(key.PublicKey().Marshal()): true}
}

// class is a server on loopback, which stops with the test.
type class struct {
	t       testing.TB
	address string
	teacher gossh.Signer
	log     transcript
	server  *serve.Server
	stop    func() error
}

func startClass(t testing.TB, adjust func(*serve.Config)) *class {
	listener := must(serve.Listen("127.0.0.1:0", false))
	c := &class{t: t, address: listener.Addr().String(), teacher: newKey()}
	config := serve.Config{
		HostKey: newKey(), Presenters: keySet(c.teacher), MaxViewers: serve.DefaultMaxViewers,
		Timeouts: serve.DefaultTimeouts, Log: log.New(&c.log, "", 0),
	}
	if adjust != nil {
		adjust(&config)
	}
	c.server = serve.New(config)
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- c.server.Serve(ctx, listener) }()
	c.stop = sync.OnceValue(func() error {
		cancel()
		return <-served
	})
	t.Cleanup(func() { check(c.stop()) })
	return c
}

func (c *class) logs(wanted ...string) {
	c.t.Helper()
	awaitWords(c.t, c.log.String, wanted...)
}

// guest is how a client presents itself. The zero value has no key and an 80x24 colour terminal.
type guest struct {
	user, term    string
	keys          []gossh.Signer
	environment   []string
	width, height int
}

func (c *class) dial(g guest) (*gossh.Client, error) {
	noQuestions := func(string, string, []string, []bool) ([]string, error) { return nil, nil }
	return gossh.Dial("tcp", c.address, &gossh.ClientConfig{
		User: g.user, HostKeyCallback: gossh.InsecureIgnoreHostKey(),
		Auth: []gossh.AuthMethod{gossh.PublicKeys(g.keys...), gossh.KeyboardInteractive(noQuestions)},
	})
}

// client is a session of the Go SSH client.
type client struct {
	*terminal
	conn    *gossh.Client
	session *gossh.Session
}

// prepare gets as far as asking for a terminal.
func (c *class) prepare(g guest) *client {
	if g.term == "" {
		g.term = "xterm-256color"
	}
	conn := must(c.dial(g))
	session := must(conn.NewSession())
	for _, entry := range g.environment {
		name, value, _ := strings.Cut(entry, "=")
		check(session.Setenv(name, value))
	}
	check(session.RequestPty(g.term, g.height, g.width, nil))
	return &client{&terminal{t: c.t, keyboard: must(session.StdinPipe())}, conn, session}
}

func (v *client) open(width, height int) *client {
	v.t.Cleanup(func() { _ = v.conn.Close() })
	v.emulator, v.session.Stdout = newEmulator(v.t, width, height), v.terminal
	check(v.session.Shell())
	return v
}

func (c *class) joinAs(g guest) *client {
	return c.prepare(g).open(max(g.width, 80), max(g.height, 24))
}

// join connects a viewer, and waits for some words.
func (c *class) join(wanted ...string) *client {
	c.t.Helper()
	v := c.joinAs(guest{})
	v.sees(wanted...)
	return v
}

func (c *class) present(wanted ...string) *client {
	c.t.Helper()
	v := c.joinAs(guest{keys: []gossh.Signer{c.teacher}, width: 100, height: 30})
	v.sees(append(wanted, "presenting")...)
	return v
}

// ends waits for the session's exit status and last words, and for the terminal to be restored.
func (v *client) ends(status int, words string) {
	v.t.Helper()
	v.sees(words)
	v.isRestored()
	if got := exitStatus(v.session.Wait()); got != status {
		v.t.Errorf("exit status %d, want %d", got, status)
	}
}

func exitStatus(err error) int {
	if exit, found := errors.AsType[*gossh.ExitError](err); found {
		return exit.ExitStatus()
	}
	check(err)
	return 0
}

// silent connects and says nothing, once the server has spoken.
func (c *class) silent() net.Conn {
	conn := must(net.Dial("tcp", c.address))
	c.t.Cleanup(func() { _ = conn.Close() })
	check(conn.SetDeadline(time.Now().Add(patience / 2)))
	must(conn.Read(make([]byte, 1)))
	return conn
}
