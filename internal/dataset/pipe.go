package dataset

import (
	"context"
	"errors"
	"io"
	"time"
)

// pipe reads on a goroutine of its own, so that waiting for input can be cancelled. That goroutine
// ends when its own Read returns.
type pipe struct {
	ctx      context.Context
	patience time.Duration // if not 0, how long bytes may wait for more before errPaused
	filled   chan parcel
	emptied  chan []byte
	current  parcel
	unread   []byte
	deadline <-chan time.Time
}

type parcel struct {
	data  []byte
	err   error
	fault func() // resumes a panic
}

// errPaused says that the input has no more for now.
var errPaused = errors.New("the input has paused")

func newPipe(ctx context.Context, r io.Reader, patience time.Duration) *pipe {
	const buffers, size = 8, 64 << 10
	p := &pipe{ctx: ctx, patience: patience, filled: make(chan parcel, buffers+1), emptied: make(chan []byte, buffers)}
	for range buffers {
		p.emptied <- nil
	}
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				p.filled <- parcel{fault: func() { panic(cause) }}
			}
		}()
		for err := error(nil); err == nil && ctx.Err() == nil; {
			select {
			case <-ctx.Done():
			case buffer := <-p.emptied:
				if buffer == nil {
					buffer = make([]byte, size)
				}
				var n int
				n, err = r.Read(buffer[:size])
				p.filled <- parcel{data: buffer[:n], err: err}
			}
		}
	}()
	return p
}

func (p *pipe) Read(to []byte) (int, error) {
	for len(p.unread) == 0 {
		if p.current.err != nil {
			return 0, p.current.err
		}
		if p.current.data != nil {
			p.emptied <- p.current.data
			p.current.data = nil
		}
		deadline := p.deadline
		if len(p.filled) > 0 {
			deadline = nil
		}
		select {
		case <-p.ctx.Done():
			return 0, p.ctx.Err()
		case <-deadline:
			p.deadline = nil
			return 0, errPaused
		case p.current = <-p.filled:
			if p.current.fault != nil {
				p.current.fault()
			}
			p.unread = p.current.data
		}
	}
	if p.deadline == nil && p.patience > 0 {
		p.deadline = time.After(p.patience)
	}
	n := copy(to, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}
