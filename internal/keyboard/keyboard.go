// Package keyboard keeps a terminal's escape sequences whole. bubbletea takes the halves of one for
// typed keys, and a slow link or a fast mouse does split them.
package keyboard

import (
	"bytes"
	"io"

	"github.com/charmbracelet/x/ansi"
)

// Reader holds back an escape sequence until its end has come, and so may return no bytes. Its
// buffers must be longer than 32 bytes.
type Reader struct {
	From io.Reader
	// Behind reports that the last read filled its buffer, so that more input is waiting.
	Behind bool

	held []byte
}

func (r *Reader) Read(buffer []byte) (int, error) {
	held := copy(buffer, r.held)
	n, err := r.From.Read(buffer[held:])
	data := buffer[:held+n]
	r.Behind = len(data) == len(buffer)
	r.held = append(r.held[:0], unfinished(data, r.Behind)...)
	return len(data) - len(r.held), err
}

// unfinished returns the escape sequence that data ends in the middle of, if any. A lone ESC is the
// key, unless more is known to follow.
func unfinished(data []byte, more bool) []byte {
	const longest, parameterBytes = 32, "0123456789:;<=>?"
	start := bytes.LastIndexByte(data, ansi.ESC)
	if start < 0 || len(data)-start > longest {
		return nil
	}
	if rest := bytes.TrimRight(data[start+1:], parameterBytes); string(rest) == "[" || more && start == len(data)-1 {
		return data[start:]
	}
	return nil
}
