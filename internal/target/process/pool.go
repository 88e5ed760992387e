package process

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
)

// ErrClosed means that a pool was closed.
var ErrClosed = errors.New("the target is closed")

// A Worker is a long-lived process, or anything else that takes longer to make than to reset.
type Worker interface {
	comparable
	// Usable reports whether it is running, and fit for another request.
	Usable() bool
	// Reset undoes on disk what earlier requests did. A worker that fails to is stopped.
	Reset() error
	Stop()
}

// A Pool keeps workers between requests, and starts one when none is idle.
type Pool[W Worker] struct {
	start func(context.Context) (W, error)

	mutex sync.Mutex
	idle  []W
	alive map[W]bool // nil once the pool is closed
}

// NewPool returns a pool with no worker yet.
func NewPool[W Worker](start func(context.Context) (W, error)) *Pool[W] {
	return &Pool[W]{start: start, alive: map[W]bool{}}
}

// With lends a worker. A fresh one has served no request.
func (p *Pool[W]) With(ctx context.Context, fresh bool, work func(W) error) error {
	w, err := p.take(ctx, fresh)
	if err != nil {
		return err
	}
	err = work(w)
	if !p.release(w, fresh) {
		return ErrClosed
	}
	return err
}

func (p *Pool[W]) take(ctx context.Context, fresh bool) (w W, err error) {
	if err := ctx.Err(); err != nil {
		return w, err
	}
	if !fresh {
		if w, found := p.takeIdle(); found {
			return w, nil
		}
	}
	if w, err = p.start(ctx); err != nil {
		return w, err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.alive == nil {
		w.Stop()
		return w, ErrClosed
	}
	p.alive[w] = true
	return w, nil
}

// takeIdle passes over workers that died while they waited or cannot be reset, as that is no fault of the next request.
func (p *Pool[W]) takeIdle() (w W, found bool) {
	for {
		w, found = p.popIdle()
		if !found || (w.Usable() && w.Reset() == nil) {
			return w, found
		}
		p.mutex.Lock()
		delete(p.alive, w)
		p.mutex.Unlock()
		w.Stop()
	}
}

func (p *Pool[W]) popIdle() (w W, found bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.idle) == 0 {
		return w, false
	}
	w, p.idle = p.idle[len(p.idle)-1], p.idle[:len(p.idle)-1]
	return w, true
}

// release keeps or stops a worker, and reports whether the pool is still open.
func (p *Pool[W]) release(w W, fresh bool) bool {
	p.mutex.Lock()
	open := p.alive != nil
	keep := open && w.Usable() && len(p.idle) < 2*runtime.NumCPU()
	switch {
	case keep && fresh:
		p.idle = slices.Insert(p.idle, 0, w) // the last to be taken, as the others have warmed up
	case keep:
		p.idle = append(p.idle, w)
	default:
		delete(p.alive, w)
	}
	p.mutex.Unlock()
	if !keep {
		w.Stop()
	}
	return open
}

// Close stops every worker.
func (p *Pool[W]) Close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for w := range p.alive {
		w.Stop()
	}
	p.alive, p.idle = nil, nil
}
