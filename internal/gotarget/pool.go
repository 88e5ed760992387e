package gotarget

import (
	"context"
	"errors"
	"runtime"
	"sync"
)

var errClosed = errors.New("the target is closed")

// A pool keeps workers between requests, and starts one when none is idle.
type pool struct {
	command command

	mutex sync.Mutex
	idle  []*worker
	alive map[*worker]bool // nil once the pool is closed
}

func newPool(c command) *pool { return &pool{command: c, alive: map[*worker]bool{}} }

func (p *pool) ask(ctx context.Context, request *message, fresh bool) (result, error) {
	w, err := p.take(ctx, fresh)
	if err != nil {
		return result{}, err
	}
	r, err := w.await(ctx, request.allowance, request)
	if !p.release(w) {
		return r, errClosed
	}
	return r, err
}

func (p *pool) take(ctx context.Context, fresh bool) (*worker, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if !fresh {
		if w := p.takeIdle(); w != nil {
			return w, nil
		}
	}
	w, err := p.command.start(ctx)
	if err != nil {
		return nil, err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.alive == nil {
		w.stop()
		return nil, errClosed
	}
	p.alive[w] = true
	return w, nil
}

// takeIdle passes over workers that died while they waited, as that is no fault of the next request.
func (p *pool) takeIdle() *worker {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for len(p.idle) > 0 {
		w := p.idle[len(p.idle)-1]
		p.idle = p.idle[:len(p.idle)-1]
		select {
		case <-w.ended:
			delete(p.alive, w)
			w.stop()
		default:
			return w
		}
	}
	return nil
}

// release keeps or stops a worker, and reports whether the pool is still open.
func (p *pool) release(w *worker) bool {
	p.mutex.Lock()
	open := p.alive != nil
	keep := open && w.isUsable && len(p.idle) < 2*runtime.NumCPU()
	if keep {
		p.idle = append(p.idle, w)
	} else {
		delete(p.alive, w)
	}
	p.mutex.Unlock()
	if !keep {
		w.stop()
	}
	return open
}

func (p *pool) close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for w := range p.alive {
		w.stop()
	}
	p.alive, p.idle = nil, nil
}
