package cli

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/dataset"
)

// files reads and writes on the user's behalf, and remembers what it read so as never to replace it.
type files struct {
	mutex  sync.Mutex
	inputs []fs.FileInfo
}

func (f *files) protect(info fs.FileInfo, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if err == nil && info.Mode().IsRegular() {
		f.inputs = append(f.inputs, info)
	}
}

// protectInput covers standard input too, which may be a file.
func (f *files) protectInput(c Console, path string) {
	if file, isFile := c.In.(*os.File); isFile && path == "-" {
		f.protect(file.Stat())
	} else {
		f.protect(os.Stat(path))
	}
}

// load reads a file, or standard input for "-".
func (f *files) load(ctx context.Context, c Console, path string, read analysis.ReadOptions) (*dataset.Table, error) {
	options, meter := read.Dataset(), c.newMeter()
	defer meter.clear()
	options.Progress = meter.reading
	if f.protectInput(c, path); path == "-" {
		return dataset.Read(ctx, standardInput, c.In, options)
	}
	return dataset.Open(ctx, path, options)
}

const standardInput = "standard input"

// inHome expands a leading ~, for paths typed where no shell does.
func inHome(path string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

func (f *files) Open(ctx context.Context, path string, progress func(read, total int64)) (*dataset.Table, error) {
	path = inHome(path)
	info, err := os.Stat(path)
	if f.protect(info, err); err == nil && info.Mode()&fs.ModeDevice != 0 {
		return nil, fmt.Errorf("%s is a device, not a file", path)
	}
	return dataset.Open(ctx, path, dataset.Options{Progress: progress})
}

func (f *files) Check(path string) (replaces bool, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	info, err := os.Stat(inHome(path))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		_, err = os.Stat(filepath.Dir(inHome(path)))
		return false, cannotWrite(path, err)
	case err != nil:
		return false, cannotWrite(path, err)
	case info.IsDir():
		return false, fmt.Errorf("cannot write %s: it is a folder", path)
	case slices.ContainsFunc(f.inputs, func(input fs.FileInfo) bool { return os.SameFile(input, info) }):
		return false, fmt.Errorf("%s is an input, and inputs are never overwritten: choose another name", path)
	}
	return true, nil
}

// Write fills a temporary file beside the target and renames it, so that a failure leaves what was
// there. A device or a pipe cannot be replaced, and is written directly.
func (f *files) Write(name string, content func(io.Writer) error) error {
	if _, err := f.Check(name); err != nil {
		return err
	}
	path := inHome(name)
	old, missing := os.Stat(path)
	if missing == nil && !old.Mode().IsRegular() {
		return cannotWrite(name, fill(path, os.O_WRONLY, 0, content))
	}
	mode := fs.FileMode(0o666)
	if target, err := filepath.EvalSymlinks(path); err == nil && missing == nil {
		path, mode = target, old.Mode().Perm()
	}
	temporary := filepath.Join(filepath.Dir(path), ".likely-"+rand.Text())
	defer os.Remove(temporary)
	err := fill(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode, content)
	if err == nil {
		err = os.Rename(temporary, path)
	}
	return cannotWrite(name, err)
}

func fill(path string, flags int, mode fs.FileMode, content func(io.Writer) error) error {
	file, err := os.OpenFile(path, flags, mode)
	if err != nil {
		return err
	}
	if err = buffered(file, content); err == nil && flags&os.O_CREATE != 0 {
		err = file.Sync()
	}
	if closing := file.Close(); err == nil {
		err = closing
	}
	return err
}

func buffered(w io.Writer, content func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 1<<16)
	if err := content(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// cannotWrite names the file that the user asked for, rather than the temporary one.
func cannotWrite(name string, err error) error {
	if failure, found := errors.AsType[*fs.PathError](err); found {
		return fmt.Errorf("cannot write %s: %w", name, failure.Err)
	}
	return err
}
