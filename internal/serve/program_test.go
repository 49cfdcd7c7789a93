//go:build unix

package serve_test

import (
	"context"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	gossh "golang.org/x/crypto/ssh"
)

// bounded is a command that ends with the test at the latest.
func bounded(t testing.TB, name string, arguments ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	command := exec.CommandContext(ctx, name, arguments...)
	t.Cleanup(func() {
		cancel()
		_ = command.Wait()
	})
	return command
}

// serveCommand is likely serve on a free port, with no TERM and a configuration folder of its own.
func serveCommand(t testing.TB, arguments ...string) *exec.Cmd {
	command := bounded(t, must(os.Executable()), append([]string{"serve", "--listen", "127.0.0.1:0"}, arguments...)...)
	command.Env = []string{asProgram + "=1", "HOME=" + t.TempDir()}
	return command
}

func (c *class) readAddress(printed func() string) {
	awaitWords(c.t, printed, "Host key")
	c.address = "127.0.0.1:" + regexp.MustCompile(`ssh -p (\d+) 127`).FindStringSubmatch(printed())[1]
}

func startProgram(t testing.TB, arguments ...string) (*class, *exec.Cmd) {
	c := &class{t: t, teacher: newKey()}
	presenters := filepath.Join(t.TempDir(), "presenters")
	check(os.WriteFile(presenters, gossh.MarshalAuthorizedKey(c.teacher.PublicKey()), 0o600))
	command := serveCommand(t, append([]string{"--presenter-keys", presenters}, arguments...)...)
	command.Stdout, command.Stderr = &c.log, &c.log
	check(command.Start())
	c.readAddress(c.log.String)
	return c, command
}

// onTerminal runs a command on a pseudo-terminal of 80x24.
func onTerminal(t testing.TB, command *exec.Cmd) (*terminal, *os.File) {
	command.Env = append(command.Env, "TERM=xterm-256color")
	master := must(pty.StartWithSize(command, &pty.Winsize{Cols: 80, Rows: 24}))
	t.Cleanup(func() { _ = master.Close() })
	user := &terminal{t: t, keyboard: master, emulator: newEmulator(t, 80, 24)}
	go func() { _, _ = io.Copy(user, master) }()
	return user, master
}

func TestSignalsRestoreEveryTerminal(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM} {
		c, server := startProgram(t)
		clients := []*client{c.present(opening), c.join("following")}
		check(server.Process.Signal(signal))
		for _, v := range clients {
			v.ends(0, "The server has stopped.")
			_ = v.conn.Close()
		}
		if err := server.Wait(); err != nil {
			t.Errorf("%v: %v\n%s", signal, err, &c.log)
		}
	}
}

func TestPresentingFromTheServersTerminal(t *testing.T) {
	for _, bySignal := range []bool{false, true} {
		server := serveCommand(t, "--present")
		teacher, _ := onTerminal(t, server)
		c := &class{t: t}
		c.readAddress(teacher.received.String)
		teacher.sees("Join with ssh -p", "SHA256:", "0 of 0 follow")
		viewer := c.join("following", opening)
		teacher.press(right, "1 of 1 follow")
		viewer.sees("degree ‹4›")
		if bySignal {
			check(server.Process.Signal(syscall.SIGTERM))
		} else {
			teacher.press("q")
		}
		viewer.ends(0, "The server has stopped.")
		_ = viewer.conn.Close()
		teacher.isRestored()
		if err := server.Wait(); err != nil || strings.Contains(teacher.received.String(), "joined") {
			t.Errorf("%v:\n%s", err, teacher.screen())
		}
	}
}

func TestViewersLearnNoPath(t *testing.T) {
	path := filepath.Join(t.TempDir(), "hidden", "marks.csv")
	check(os.Mkdir(filepath.Dir(path), 0o700))
	check(os.WriteFile(path, []byte("x,y\n1,2\n2,4.1\n3,oops\n4,8.2\n5,9.9\n6,12.3\n"), 0o600))
	c, _ := startProgram(t, path)
	look := func(keys string, wanted ...string) {
		viewer := c.joinAs(guest{width: 250, height: 40})
		viewer.sees("marks.csv", "degree")
		if viewer.press(keys, wanted...); strings.Contains(viewer.received.String(), "hidden") {
			t.Errorf("%q shows the path:\n%s", keys, viewer.screen())
		}
	}
	look("o", "Open", "6 rows")
	look("d", "Columns", "as x")
	look("c", "likely fit marks.csv")
	look("n", "Esc close", "line 4")
	look("p\r", "4,8.2")
	check(os.WriteFile(path, []byte(strings.Repeat("hidden,secret\n", 20)), 0o600))
	look("p\r", "has changed")
	check(os.Remove(path))
	look("p\r", "no such file")
}

func TestOpenSSH(t *testing.T) {
	if _, err := exec.LookPath("ssh"); err != nil {
		t.Skip("ssh is not installed")
	}
	folder := t.TempDir()
	for _, name := range []string{"teacher", "student", "stranger", "host"} {
		check(bounded(t, "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", filepath.Join(folder, name)).Run())
	}
	in := func(name string) string { return filepath.Join(folder, name) }
	c, server := startProgram(t, "--host-key", in("host"), "--authorized-keys", in("student.pub"), "--presenter-keys", in("teacher.pub"))
	c.logs(strings.Fields(string(must(bounded(t, "ssh-keygen", "-lf", in("host")).Output())))[1])
	ssh := func(c *class, key string, arguments ...string) *exec.Cmd {
		host, port, _ := net.SplitHostPort(c.address)
		command := bounded(t, "ssh", append([]string{
			"-F", os.DevNull, "-o", "IdentitiesOnly=yes", "-o", "IdentityAgent=none", "-o", "LogLevel=error", "-o", "StrictHostKeyChecking=accept-new",
			"-o", "UserKnownHostsFile=" + in("known"), "-i", in(key), "-p", port, host,
		}, arguments...)...)
		command.Env = []string{"HOME=" + folder}
		return command
	}

	for words, command := range map[string]*exec.Cmd{
		"Permission denied":        ssh(c, "stranger"),
		"needs a terminal":         ssh(c, "student"),
		"runs no commands":         ssh(c, "student", "-tt", "echo"),
		"subsystem request failed": ssh(c, "student", "-s", "sftp"),
		"stdio forwarding failed":  ssh(c, "student", "-W", c.address),
		"port forwarding failed":   ssh(c, "student", "-N", "-o", "ExitOnForwardFailure=yes", "-R", "127.0.0.1:0:"+c.address),
	} {
		if output, err := command.CombinedOutput(); err == nil || !strings.Contains(string(output), words) {
			t.Errorf("%s: %v: %s", words, err, output)
		}
	}

	keyless, _ := onTerminal(t, ssh(startClass(t, nil), "stranger", "-o", "PubkeyAuthentication=no"))
	keyless.sees(opening)

	teacher, _ := onTerminal(t, ssh(c, "teacher"))
	teacher.press("+", "presenting", "degree ‹4›")
	client := ssh(c, "student")
	student, window := onTerminal(t, client)
	student.sees("following", "degree ‹4›")
	awaitWords(t, student.received.String, "38;5;81")
	student.reshape(120, 40)
	check(pty.Setsize(window, &pty.Winsize{Cols: 120, Rows: 40}))
	student.fills(120, 40)
	student.press(right, "degree ‹5›")
	teacher.press("2", "0 of 1 follow")
	student.press("f", "following", "[2 Mixture]")
	check(server.Process.Signal(syscall.SIGINT))
	student.sees("The server has stopped.")
	student.isRestored()
	check(client.Wait())
}
