package serve

import (
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	gossh "golang.org/x/crypto/ssh"
)

// DefaultHostKeyPath is in the user's configuration folder.
func DefaultHostKeyPath() (string, error) {
	folder, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder for the host key (%w): name a file with --host-key", err)
	}
	return filepath.Join(folder, "likely", "host_key"), nil
}

// LoadHostKey reads a private key in OpenSSH's format, making one first if the file does not exist.
func LoadHostKey(path string) (gossh.Signer, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = makeHostKey(path); err == nil {
			info, err = os.Stat(path)
		}
	}
	var (
		encoded []byte
		key     gossh.Signer
	)
	if err == nil {
		encoded, err = os.ReadFile(path)
	}
	if err == nil {
		if key, err = gossh.ParsePrivateKey(encoded); err != nil {
			err = fmt.Errorf("it is not a private key without a passphrase (%w); name a new file to have one made", err)
		}
	}
	if err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
		err = errors.New("other users can open it; run chmod 600 on it")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the host key %s: %w", path, err)
	}
	return key, nil
}

// makeHostKey links a finished file into place, so that a key is never half written or replaced.
func makeHostKey(path string) error {
	_, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	block, err := gossh.MarshalPrivateKey(private, "likely")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".host_key")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(pem.Encode(file, block), file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Link(file.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// KeySet is a set of public keys.
type KeySet map[string]bool

func (s KeySet) holds(key gossh.PublicKey) bool { return key != nil && s[string(key.Marshal())] }

// LoadKeys reads a file in the format of authorized_keys. An empty path gives a nil set.
func LoadKeys(path string) (KeySet, error) {
	if path == "" {
		return nil, nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read keys: %w", err)
	}
	keys := KeySet{}
	for i, line := range strings.Split(strings.TrimPrefix(string(content), "\ufeff"), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		key, comment, options, _, err := gossh.ParseAuthorizedKey([]byte(line))
		if err != nil {
			return nil, fmt.Errorf("%s, line %d: not a public key such as those in ~/.ssh/*.pub", path, i+1)
		}
		// Joining files that lack a last line end turns a key into a comment. Every key begins AAAA.
		if strings.Contains(comment, " AAAA") {
			return nil, fmt.Errorf("%s, line %d: two keys; put each on a line of its own", path, i+1)
		}
		if at := slices.IndexFunc(options, narrowsAccess); at >= 0 {
			return nil, fmt.Errorf("%s, line %d: likely cannot enforce the option %s", path, i+1, options[at])
		}
		keys[string(key.Marshal())] = true
	}
	if len(keys) == 0 {
		return nil, fmt.Errorf("%s holds no keys", path)
	}
	return keys, nil
}

// narrowsAccess reports an option that would admit more people if it were ignored.
func narrowsAccess(option string) bool {
	name, _, _ := strings.Cut(strings.ToLower(option), "=")
	return slices.Contains([]string{"from", "expiry-time", "cert-authority", "principals", "verify-required"}, name)
}
