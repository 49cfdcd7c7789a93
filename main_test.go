//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

var binary string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "likely")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	binary = filepath.Join(folder, "likely")
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		panic(string(out))
	}
	m.Run()
}

// session is the program on a terminal that answers no query.
type session struct {
	t       *testing.T
	command *exec.Cmd
	keys    *os.File
	tty     *os.File
	modes   *term.State

	mutex  sync.Mutex
	screen *vt.Emulator
	raw    strings.Builder
}

func start(t *testing.T, input io.Reader, arguments ...string) *session {
	t.Helper()
	keys, tty, err := pty.Open()
	if err != nil {
		t.Skip(err)
	}
	s := &session{t: t, command: exec.CommandContext(t.Context(), binary, arguments...), keys: keys, tty: tty, screen: vt.NewEmulator(80, 24)}
	s.resize(80, 24)
	s.modes, _ = term.GetState(tty.Fd())
	if s.command.Stdin, s.command.Stdout, s.command.Stderr = tty, tty, tty; input != nil {
		s.command.Stdin = input
	}
	s.command.Env = []string{"TERM=xterm-256color", "LANG=C.UTF-8"}
	s.command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1}
	if err := s.command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = tty.Close(), keys.Close() })
	go func() { _, _ = io.Copy(io.Discard, s.screen) }()
	go func() { _, _ = io.Copy(s, keys) }()
	return s
}

func (s *session) Write(output []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.raw.Write(output)
	return s.screen.Write(output)
}

func (s *session) resize(width, height int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.screen.Resize(width, height)
	_ = pty.Setsize(s.tty, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
}

func (s *session) await(what string, holds func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		s.mutex.Lock()
		held, screen := holds(), s.screen.String()
		if s.mutex.Unlock(); held {
			return
		}
		if time.Now().After(deadline) {
			s.t.Fatalf("never saw %s:\n%s", what, screen)
		}
	}
}

func (s *session) expect(typed, shown string) {
	s.t.Helper()
	_, _ = s.keys.WriteString(typed)
	s.await(shown, func() bool { return strings.Contains(s.screen.String(), shown) })
}

// ends requires that exit status, and the terminal as it was found.
func (s *session) ends(status int) {
	s.t.Helper()
	if _ = s.command.Wait(); s.command.ProcessState.ExitCode() != status {
		s.t.Errorf("ended with %v, not status %d", s.command.ProcessState, status)
	}
	s.await("the screen restored", func() bool {
		raw := s.raw.String()
		undone := func(on, off string) bool { return strings.LastIndex(raw, off) >= strings.LastIndex(raw, on) }
		return undone("\x1b[?1049h", "\x1b[?1049l") && undone("\x1b[?25l", "\x1b[?25h") && undone("\x1b[?1002h", "\x1b[?1002l")
	})
	if now, _ := term.GetState(s.tty.Fd()); !reflect.DeepEqual(now, s.modes) {
		s.t.Error("the terminal's modes were not restored")
	}
}

func TestExplorerOnATerminal(t *testing.T) {
	s := start(t, nil)
	s.expect("", "degree ‹3›")
	s.expect("\x1b[C++", "degree ‹6›")
	s.expect("2\x1b[C\x1b[C\x1b[C", "-1931.92")
	s.expect("\x1b", "q quits")
	s.resize(30, 8)
	s.expect("", "Needs 60x16")
	s.resize(140, 45)
	s.expect("?", "One EM iteration back or forward")
	s.expect("\x1b]11;rgb:ffff/ffff/ffff\a\r", "iteration 3")
	s.await("colours for a light background", func() bool { return strings.Contains(s.raw.String(), "38;5;166") })
	s.expect("q", "")
	s.ends(0)
}

func TestSplitSequenceIsOneKey(t *testing.T) {
	s := start(t, nil)
	s.expect("", "degree ‹3›")
	s.expect("+\x1b[", "degree ‹4›")
	s.expect("C\x1b[<35;2", "degree ‹5›")
	s.expect("2;3M+", "degree ‹6›")
	s.expect("q", "")
	s.ends(0)
}

func TestExplorerOnAPipe(t *testing.T) {
	s := start(t, strings.NewReader("t,v\n0,1\n1,3.1\n2,4.9\n3,7.2\n4,9\n5,11.1\n"))
	s.expect("", "degree ‹1› auto")
	s.expect("\x03", "")
	s.ends(0)
}

func TestSignalsRestoreTheTerminal(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGTERM, syscall.SIGINT} {
		s := start(t, nil, "--demo", "signal")
		s.expect("", "iteration 0")
		_ = s.command.Process.Signal(signal)
		s.ends(130)
	}
}

// A query followed by a request for the cursor's position is how the libraries wait for an answer.
func TestNothingWaitsForTheTerminal(t *testing.T) {
	s := start(t, nil, "fit", "--demo", "sine")
	s.expect("", "log-likelihood")
	s.await("a chart and no query", func() bool {
		return strings.Contains(s.raw.String(), "┤") && !strings.Contains(s.raw.String(), "\x1b[6n") && !strings.Contains(s.raw.String(), "\x1b]")
	})
	s.ends(0)
}

func TestInterruptStopsARead(t *testing.T) {
	endless, feed, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer feed.Close()
	s := start(t, endless, "fit")
	// More than a pipe holds, so that the program is reading once this returns.
	_, _ = feed.WriteString(strings.Repeat("1,2\n", 1<<18))
	s.expect("\x03", "")
	s.ends(130)
}

// TestDocsCommands runs the likely commands in each page's sh blocks, in a folder with the test data. Commands
// that open the explorer must get as far as asking for a terminal.
func TestDocsCommands(t *testing.T) {
	pages, _ := filepath.Glob("docs/*.md")
	blocks, ran := regexp.MustCompile("(?s)```sh\n(.*?)```"), 0
	// Nothing else may run: the docs also show how to install a service.
	runnable := regexp.MustCompile(`^(likely |cp internal/testdata/|printf '[^']*' \| likely )`)
	for _, page := range append(pages, "README.md") {
		content, err := os.ReadFile(page)
		folder := t.TempDir()
		if err != nil || os.CopyFS(filepath.Join(folder, "internal/testdata"), os.DirFS("internal/testdata")) != nil {
			t.Fatal(page, err)
		}
		for _, block := range blocks.FindAllStringSubmatch(string(content), -1) {
			for line := range strings.Lines(strings.ReplaceAll(block[1], "go run . ", "likely ")) {
				if !runnable.MatchString(line) || strings.HasPrefix(line, "likely serve") {
					continue
				}
				command := exec.CommandContext(t.Context(), "bash", "-o", "pipefail", "-c", line)
				command.Dir, command.Env = folder, append(os.Environ(), "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
				if out, err := command.CombinedOutput(); err != nil && !strings.Contains(string(out), "the explorer needs a terminal") {
					t.Errorf("%s: %s: %v\n%s", page, line, err, out)
				}
				ran++
			}
		}
	}
	if ran == 0 {
		t.Error("the docs hold no commands")
	}
}
