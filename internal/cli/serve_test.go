package cli

import (
	"context"
	"crypto/ed25519"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	gossh "golang.org/x/crypto/ssh"
)

// stopOnceAnnounced keeps the server's output, and stops it as soon as there is some.
type stopOnceAnnounced struct {
	strings.Builder
	stop context.CancelFunc
}

func (s *stopOnceAnnounced) Write(data []byte) (int, error) {
	s.stop()
	return s.Builder.Write(data)
}

// serveBriefly starts the server on a free loopback port, unless the arguments name another.
func serveBriefly(t *testing.T, arguments ...string) outcome {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	out, errs := &stopOnceAnnounced{stop: stop}, &strings.Builder{}
	status := Console{Out: out, Err: errs}.Run(ctx, append([]string{"serve", "--listen", "127.0.0.1:0"}, arguments...))
	return outcome{status, out.String(), errs.String()}
}

func isolateConfiguration(t *testing.T) (hostKey string) {
	t.Helper()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	folder, err := os.UserConfigDir()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(folder, "likely", "host_key")
}

func publicKeyLine(t *testing.T) string {
	t.Helper()
	key, err := gossh.NewPublicKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)).Public())
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(gossh.MarshalAuthorizedKey(key)))
}

func TestHostKeyIsMadeOnceAndKept(t *testing.T) {
	path := isolateConfiguration(t)
	first := serveBriefly(t)
	key, err := gossh.ParsePrivateKey([]byte(contentOf(t, path)))
	if err != nil {
		t.Fatal(err)
	}
	for _, run := range []outcome{first, serveBriefly(t), serveBriefly(t, "--host-key", path)} {
		if contains(t, run.out, "ssh -p ", " 127.0.0.1\n", gossh.FingerprintSHA256(key.PublicKey())); run.status != 0 {
			t.Errorf("status %d: %s", run.status, run.err)
		}
	}
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
		t.Errorf("the key's folder holds %v", files)
	}
	if runtime.GOOS == "windows" {
		return
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the key is %v (%v)", info, err)
	}
	if err := os.Chmod(path, 0o644); err != nil {
		t.Fatal(err)
	}
	contains(t, serveBriefly(t).err, "chmod 600")
}

func TestKeyFilesAsPeopleSaveThem(t *testing.T) {
	isolateConfiguration(t)
	keys := saveAs(t, "keys", "\ufeff# the class\r\n\r\n  restrict,pty "+publicKeyLine(t)+" a comment\r\n")
	contains(t, serveBriefly(t, "--authorized-keys", keys, "--presenter-keys", keys).out, "presenter@127.0.0.1")
}

func TestServeRefusesInOneLine(t *testing.T) {
	isolateConfiguration(t)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	key := publicKeyLine(t)
	for _, test := range []struct {
		arguments []string
		status    int
		words     string
	}{
		{[]string{"--listen", ":0"}, 2, "--authorized-keys FILE, or admit anyone with --public"},
		{[]string{"--listen", ""}, 2, "open to other machines"},
		{[]string{"--listen", "0.0.0.0:0", "--presenter-keys", saveAs(t, "keys", key)}, 2, "open to other machines"},
		{[]string{"--listen", "[::]:0", "--authorized-keys", ""}, 2, "open to other machines"},
		{[]string{"--listen", "2222"}, 2, "HOST:PORT"},
		{[]string{"--listen", "127.0.0.1:99999"}, 2, "HOST:PORT"},
		{[]string{"--listen", taken.Addr().String()}, 1, "cannot listen on " + taken.Addr().String()},
		{[]string{"--public", "--authorized-keys", "keys"}, 2, "cannot be used with"},
		{[]string{"--max-viewers", "0"}, 2, "--max-viewers"},
		{[]string{"--present"}, 2, "needs a terminal"},
		{[]string{"--host-key", saveAs(t, "host", key)}, 1, "not a private key"},
		{[]string{"--host-key", saveAs(t, "host", "")}, 1, "not a private key"},
		{[]string{"--host-key", t.TempDir()}, 1, "cannot use the host key"},
		{[]string{"--authorized-keys", filepath.Join(t.TempDir(), "absent")}, 1, "cannot read keys"},
		{[]string{"--authorized-keys", saveAs(t, "keys", "# nobody\n")}, 1, "holds no keys"},
		{[]string{"--authorized-keys", saveAs(t, "keys", key+"\n"+key[:40])}, 1, "line 2: not a public key"},
		{[]string{"--authorized-keys", saveAs(t, "keys", key+" ann"+key+" bob")}, 1, "line 1: two keys"},
		{[]string{"--authorized-keys", saveAs(t, "keys", `from="127.0.0.1" `+key)}, 1, "cannot enforce"},
		{[]string{"--presenter-keys", saveAs(t, "keys", "-----BEGIN OPENSSH PRIVATE KEY-----\n")}, 1, "line 1: not a public key"},
		{[]string{filepath.Join(t.TempDir(), "absent.csv")}, 1, "absent.csv"},
		{[]string{saveAs(t, "words.csv", "name,town\nann,york\nbob,leeds\n")}, 1, "words.csv"},
	} {
		o := serveBriefly(t, test.arguments...)
		if o.status != test.status || o.out != "" || strings.Count(o.err, "\n") != 1 || !strings.Contains(o.err, test.words) {
			t.Errorf("%q: %+v", test.arguments, o)
		}
	}
}
