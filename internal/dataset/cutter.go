package dataset

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
)

const (
	blockSize = 128 << 10 // with its cells, a block stays in a core's own cache
	holdBack  = 4 << 10   // left for the next block, so that the last one holds all of any footer
	maxHead   = 4 * maxRecord
)

// cutter cuts text into blocks of whole records.
type cutter struct {
	in      io.Reader
	syntax  syntax
	size    int    // of a block
	pending []byte // read, but not yet in a block
	offset  int64  // of pending, in the text
	ended   bool   // the input
	paused  bool   // the input, at the end of the head
	done    bool   // the last block is out
}

// fill reads until data has that size or the input ends or pauses.
func (c *cutter) fill(ctx context.Context, data []byte, size int) (filled []byte, paused bool, err error) {
	for len(data) < size && !c.ended {
		if err := ctx.Err(); err != nil {
			return nil, false, err
		}
		if len(data) == cap(data) {
			data = slices.Grow(data, min(size-len(data), max(3*len(data), 16<<10)))
		}
		n, err := c.in.Read(data[len(data):min(size, cap(data))])
		data = data[:len(data)+n]
		switch {
		case errors.Is(err, errPaused):
			return data, true, nil
		case errors.Is(err, io.EOF):
			c.ended = true
		case err != nil:
			return nil, false, err
		}
	}
	return data, false, nil
}

// head reads on, and returns enough whole lines to judge the layout by, or all there are so far.
func (c *cutter) head(ctx context.Context) (head []byte, paused bool, err error) {
	for size := len(c.pending) + blockSize; ; size *= 2 {
		if c.pending, paused, err = c.fill(ctx, c.pending, size); err != nil {
			return nil, false, err
		}
		if returns := bytes.Count(c.pending, []byte{'\r'}); returns > 1+2*countLines(c.pending) {
			replaceReturns(c.pending)
			c.in = returnsAsLineEnds{c.in}
		}
		head = c.pending[:wholeLines(c.pending)]
		switch {
		case c.ended, len(c.pending) >= maxHead:
			return c.pending, false, nil
		case paused, len(sampleOf(head)) < len(head):
			c.paused = paused
			return head, paused, nil
		}
	}
}

// next puts the next block in buffer. It returns io.EOF after the last.
func (c *cutter) next(ctx context.Context, buffer []byte) (data []byte, offset int64, last bool, err error) {
	if c.done {
		return nil, 0, false, io.EOF
	}
	data = buffer[:0]
	data = append(data, c.pending...)
	for size := c.size; ; {
		paused := c.paused
		if c.paused = false; !paused {
			if data, paused, err = c.fill(ctx, data, size); err != nil {
				return nil, 0, false, err
			}
		}
		n := len(data)
		switch {
		case c.ended:
		case paused:
			n = c.syntax.cut(data)
		default:
			n = c.syntax.cut(data[:min(len(data), size)-holdBack])
		}
		// Splitting explains a record that is far past the limit, so it need not be read to its end.
		if c.done = c.ended || n == 0 && len(data) >= 2*maxRecord && !paused && size >= 2*maxRecord; c.done {
			n = len(data)
		}
		if n > 0 || c.done {
			offset = c.offset
			c.pending, c.offset = append(c.pending[:0], data[n:]...), offset+int64(n)
			return data[:n], offset, c.done, nil
		}
		if !paused {
			size *= 2
		}
	}
}

// skip drops the bytes before the data.
func (c *cutter) skip(n int) { c.pending, c.offset = c.pending[n:], int64(n) }
