package dataset

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/likely/likely/internal/parallel"
)

// inOrder passes blocks through three stages: next, one at a time, until it returns io.EOF; work, on
// every core; and take, one at a time and in order. It returns the first error in that order.
func inOrder(ctx context.Context, next func(context.Context, *block) error, work, take func(*block) error) error {
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	workers := parallel.Workers(16)
	free := make(chan *block, 3*workers)
	for range cap(free) {
		free <- new(block)
	}
	var (
		reading, taking sync.Mutex
		started, taken  int
		ended           bool
		ready           = map[int]*block{}
	)
	begin := func(b *block) (turn int, ok bool) {
		reading.Lock()
		defer reading.Unlock()
		if ended {
			return 0, false
		}
		b.err = next(running, b)
		ended, started = b.err != nil, started+1
		return started - 1, true
	}
	// finish gives the block back if it could be taken at once, while it is still in this core's cache.
	finish := func(own *block, turn int) (reusable *block) {
		taking.Lock()
		defer taking.Unlock()
		for ready[turn] = own; ready[taken] != nil && running.Err() == nil; taken++ {
			b := ready[taken]
			delete(ready, taken)
			if b.err == nil {
				b.err = take(b)
			}
			if b.err != nil {
				stop(b.err)
			}
			if b == own {
				reusable = b
			} else {
				free <- b
			}
		}
		return reusable
	}
	_ = parallel.For(running, workers, func(_, _ int) { // its error is that of running
		orderly := false
		defer func() {
			if !orderly {
				stop(nil) // a panic must not leave the others waiting
			}
		}()
		for b := (*block)(nil); running.Err() == nil; {
			if b == nil {
				select {
				case <-running.Done():
					continue
				case b = <-free:
				}
			}
			turn, ok := begin(b)
			if !ok {
				break
			}
			if b.err == nil {
				b.err = work(b)
			}
			b = finish(b, turn)
		}
		orderly = true
	})
	if err := context.Cause(running); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}
