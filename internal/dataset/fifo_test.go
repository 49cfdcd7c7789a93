//go:build unix

package dataset

import (
	"context"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestOpenReadsANamedPipe(t *testing.T) {
	fifo := func() string {
		path := filepath.Join(t.TempDir(), "fifo")
		want(t, syscall.Mkfifo(path, 0o600), nil)
		return path
	}
	path := fifo()
	go func() { _ = os.WriteFile(path, []byte(cleanTwin), 0o600) }()
	want(t, records(t, mustOpen(t, path))[2], []string{"3", "1200.25"})

	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	_, err := Open(ctx, fifo(), Options{}) // nobody ever writes
	want(t, err, context.DeadlineExceeded)
}
