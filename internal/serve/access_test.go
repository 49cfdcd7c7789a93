package serve_test

import (
	"bytes"
	"strings"
	"testing"

	gossh "golang.org/x/crypto/ssh"

	"github.com/likely/likely/internal/serve"
)

func TestWhoMayCome(t *testing.T) {
	const refused, views, presents = "no key that is admitted", "joined as viewer", "joined as presenter"
	teacher, student, stranger := newKey(), newKey(), newKey()
	keys := func(all ...gossh.Signer) []gossh.Signer { return all }
	for name, test := range map[string]struct {
		authorized, presenters serve.KeySet
		guest                  guest
		outcome                string
	}{
		"open, no key":              {nil, nil, guest{}, views},
		"open, named presenter":     {nil, nil, guest{user: serve.PresenterUser, keys: keys(teacher)}, views},
		"presented, no key":         {nil, keySet(teacher), guest{}, views},
		"presented, any key":        {nil, keySet(teacher), guest{keys: keys(stranger)}, views},
		"presented, teacher":        {nil, keySet(teacher), guest{keys: keys(teacher)}, presents},
		"teacher's second key":      {nil, keySet(teacher), guest{user: serve.PresenterUser, keys: keys(stranger, teacher)}, presents},
		"only named presenter":      {nil, keySet(teacher), guest{user: serve.PresenterUser, keys: keys(stranger)}, refused},
		"closed, student":           {keySet(student), nil, guest{keys: keys(stranger, student)}, views},
		"closed, stranger":          {keySet(student), nil, guest{keys: keys(stranger)}, refused},
		"closed, no key":            {keySet(student), keySet(teacher), guest{}, refused},
		"closed, teacher":           {keySet(student), keySet(teacher), guest{keys: keys(teacher)}, presents},
		"student named presenter":   {keySet(student), keySet(teacher), guest{user: serve.PresenterUser, keys: keys(student)}, refused},
		"teacher's public key only": {keySet(student), keySet(teacher), guest{keys: keys(mismatched{stranger, teacher.PublicKey()})}, "hung up on"},
	} {
		t.Run(name, func(t *testing.T) {
			c := startClass(t, func(config *serve.Config) { config.Authorized, config.Presenters = test.authorized, test.presenters })
			if strings.HasPrefix(test.outcome, "joined") {
				c.joinAs(test.guest).sees(opening)
				c.logs(test.outcome)
			} else if _, err := c.dial(test.guest); err == nil {
				t.Error("admitted")
			} else if test.outcome == refused {
				c.logs(refused)
			}
		})
	}
}

// mismatched offers a public key that it cannot sign for.
type mismatched struct {
	gossh.Signer
	public gossh.PublicKey
}

func (m mismatched) PublicKey() gossh.PublicKey { return m.public }

func TestCommandsAndMissingTerminalsGetOneLine(t *testing.T) {
	c := startClass(t, nil)
	for command, hint := range map[string]string{"": "needs a terminal", "echo hello": "runs no commands"} {
		conn := must(c.dial(guest{}))
		session := must(conn.NewSession())
		var out, errs bytes.Buffer
		if session.Stdout, session.Stderr = &out, &errs; command == "" {
			check(session.Shell())
		} else {
			check(session.Start(command))
		}
		if status := exitStatus(session.Wait()); status != 1 || out.Len() > 0 || !strings.Contains(errs.String(), hint) || strings.Count(errs.String(), "\n") != 1 {
			t.Errorf("%q: status %d, output %q, errors %q", command, status, &out, &errs)
		}
		check(conn.Close())
	}
}

func TestNothingButTheExplorerIsServed(t *testing.T) {
	c := startClass(t, nil)
	viewer := c.prepare(guest{})
	for what, try := range map[string]func() error{
		"subsystem":      func() error { return viewer.session.RequestSubsystem("sftp") },
		"second session": func() error { _, err := viewer.conn.NewSession(); return err },
		"local forward":  func() error { _, err := viewer.conn.Dial("tcp", c.address); return err },
		"remote forward": func() error { _, err := viewer.conn.Listen("tcp", "127.0.0.1:0"); return err },
		"socket forward": func() error { _, err := viewer.conn.ListenUnix(t.TempDir() + "/socket"); return err },
	} {
		if try() == nil {
			t.Errorf("a %s was granted", what)
		}
	}
	viewer.open(100, 30).sees(opening)
	viewer.press("s", "Files cannot be saved")
	if viewer.press("o", "faithful", "Esc close"); strings.Contains(viewer.screen(), "A file") {
		t.Error("a viewer may open a file")
	}
	check(viewer.session.Signal(gossh.SIGTERM))
	viewer.press("\x1a\x1c\x04\r", opening)
	viewer.press("\x03")
	viewer.ends(0, "")
	c.join(opening)
}

func TestNamesAreEscaped(t *testing.T) {
	const noisy = "a\x1b]0;title\a\n\u009b\u202e"
	c := startClass(t, nil)
	teacher := c.present()
	viewer := c.joinAs(guest{user: noisy + strings.Repeat("x", 1000), term: noisy})
	viewer.sees("following")
	teacher.sees("1 of 1 follow")
	c.logs(`"a\x1b]0;title\a\n\u009b\u202e"`)
	if logged := c.log.String(); strings.ContainsAny(logged, "\x1b\a\u009b\u202e") || strings.Count(logged, "\n") != 2 || len(logged) > 400 {
		t.Errorf("log: %q", logged)
	}
	if strings.Contains(teacher.received.String()+viewer.received.String(), "title") {
		t.Error("a name reached a screen")
	}
}
