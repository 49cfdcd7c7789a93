// Package parallel spreads numbered tasks over the cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers is how many goroutines For uses for that many tasks.
func Workers(tasks int) int {
	return max(1, min(tasks, runtime.GOMAXPROCS(0)))
}

// For calls do once for each task in [0, tasks). The worker, in [0, Workers(tasks)), indexes scratch
// space. Results kept by task and reduced in order do not depend on the number of cores.
//
// For stops between tasks when ctx ends, and returns its error. A panic in do resumes on the
// caller's goroutine, where it can be recovered.
func For(ctx context.Context, tasks int, do func(worker, task int)) error {
	var (
		next  atomic.Int64
		fault atomic.Pointer[func()]
		group sync.WaitGroup
	)
	work := func(worker int) {
		defer func() {
			if cause := recover(); cause != nil {
				resume := func() { panic(cause) }
				fault.CompareAndSwap(nil, &resume)
			}
		}()
		for ctx.Err() == nil && fault.Load() == nil {
			task := int(next.Add(1)) - 1
			if task >= tasks {
				return
			}
			do(worker, task)
		}
	}
	for worker := 1; worker < Workers(tasks); worker++ {
		group.Go(func() { work(worker) })
	}
	work(0)
	group.Wait()
	if resume := fault.Load(); resume != nil {
		(*resume)()
	}
	return ctx.Err()
}
