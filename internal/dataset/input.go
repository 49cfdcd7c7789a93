package dataset

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// input turns bytes into UTF-8 text: it unpacks gzip and workbooks and decodes other encodings.
// All that happens in the first Read, so that a pipe waits for it on a goroutine of its own.
type input struct {
	ctx     context.Context
	options Options
	open    func() (io.Reader, error)
	size    int64 // 0 if unknown

	raw      counted
	text     io.Reader
	verbatim bool  // the text is the input's own bytes,
	skipped  int64 // after this many of a byte-order mark
	workbook bool
	notes    []string
}

type counted struct {
	io.Reader
	bytes atomic.Int64
}

func (c *counted) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes.Add(int64(n))
	return n, err
}

func (in *input) Read(p []byte) (n int, err error) {
	if in.text == nil {
		if in.text, err = in.decode(); err != nil {
			return 0, err
		}
	}
	return in.text.Read(p)
}

// starts looks no further than it must, for a pipe may have no more to give yet.
func starts(r *bufio.Reader, magic string) bool {
	for n := 1; n <= len(magic); n++ {
		if head, _ := r.Peek(n); string(head) != magic[:n] {
			return false
		}
	}
	return true
}

func (in *input) decode() (text io.Reader, err error) {
	if in.raw.Reader, err = in.open(); err != nil {
		return nil, err
	}
	r := bufio.NewReader(&in.raw)
	if _, err := r.Peek(1); err != nil {
		return nil, err
	}
	packed := starts(r, "\x1f\x8b")
	if packed {
		unpacked, err := gzip.NewReader(r)
		if err != nil {
			return nil, errDamagedGzip
		}
		r = bufio.NewReader(&inflated{Reader: unpacked, packed: &in.raw})
	}
	if in.workbook = starts(r, "PK\x03\x04"); in.workbook {
		text, in.notes, err = readWorkbook(in.ctx, r, in.options)
		return text, err
	}
	if in.options.Sheet != "" {
		return nil, errors.New("--sheet is for .xlsx workbooks, and this is not one")
	}
	chosen, _ := in.options.encoding()
	switch {
	case starts(r, "\xEF\xBB\xBF") && chosen == nil:
		in.skipped = 3
		_, _ = r.Discard(3) // they are buffered
	case chosen != nil || starts(r, "\xFF\xFE") || starts(r, "\xFE\xFF"):
		if chosen == nil {
			chosen = encoding.Nop
		}
		return transform.NewReader(r, unicode.BOMOverride(chosen.NewDecoder())), nil
	}
	in.verbatim = !packed
	return r, nil
}

var errDamagedGzip = errors.New("the gzip data is damaged or cut short")

// inflated refuses gzip data that swells as no table does.
type inflated struct {
	io.Reader
	packed *counted
	bytes  int64
}

func (f *inflated) Read(p []byte) (int, error) {
	n, err := f.Reader.Read(p)
	if f.bytes += int64(n); f.bytes > freeExpansion && f.bytes > maxExpansion*f.packed.bytes.Load() {
		return n, fmt.Errorf("the gzip data swells more than %d times, which is the limit; unpack it first", maxExpansion)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = errDamagedGzip
	}
	return n, err
}

// returnsAsLineEnds reads text whose lines end in a carriage return alone.
type returnsAsLineEnds struct{ io.Reader }

func (r returnsAsLineEnds) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	replaceReturns(p[:n])
	return n, err
}

func replaceReturns(data []byte) { copy(data, bytes.ReplaceAll(data, []byte{'\r'}, []byte{'\n'})) }
