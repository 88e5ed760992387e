// Package parallel runs numbered pieces of work at once, with a result that does not depend on how many.
package parallel

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
)

// ErrEnough is what a piece of work returns to say that those after it are not needed.
var ErrEnough = errors.New("enough")

// Do calls work with 0 to n-1 in order, and starts no more once a call fails or returns [ErrEnough].
// It returns how many calls count: up to the first that said so.
func Do(ctx context.Context, jobs, n int, work func(i int) error) (int, error) {
	errs := make([]error, n)
	var next atomic.Int64
	var stopped atomic.Bool
	var workers sync.WaitGroup
	for range min(jobs, n) {
		workers.Go(func() {
			for !stopped.Load() && ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= n {
					return
				}
				if errs[i] = work(i); errs[i] != nil {
					stopped.Store(true)
				}
			}
		})
	}
	workers.Wait()
	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	for i, err := range errs {
		if errors.Is(err, ErrEnough) {
			return i + 1, nil
		}
		if err != nil {
			return i, err
		}
	}
	return n, nil
}

// UntilCancelled waits for work that cannot be stopped, but only until the context is cancelled.
// The work then runs on, so it must change nothing outside the process, and the caller must read nothing that it writes.
func UntilCancelled(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return cmp.Or(ctx.Err(), err)
	case <-ctx.Done():
		return ctx.Err()
	}
}
