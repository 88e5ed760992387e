package gotarget

import (
	"context"

	"github.com/compatcheck/compatcheck/internal/target/process"
)

// A pool is the workers of one command.
type pool struct {
	*process.Pool[*worker]
	command command
	memory  int64  // the configured cap, or 0
	local   *Local // if set, it stands in for any worker but a fresh one
}

func newPool(c command) *pool { return &pool{Pool: process.NewPool(c.start), command: c} }

func (p *pool) ask(ctx context.Context, request *message, fresh bool) (r result, err error) {
	if p.local != nil && !fresh {
		return p.local.ask(request)
	}
	err = p.With(ctx, fresh, func(w *worker) (err error) {
		// The worker's own guard sees neither its children nor what C code takes.
		budget := process.Budget(p.memory, request.size())
		stop := w.tree.Watch(budget)
		r, err = w.await(ctx, request.allowance, request)
		if stop() > budget && err == nil {
			r.message, w.isUsable = &message{kind: crashed, text: process.RunawayReason(budget)}, false
		}
		return err
	})
	return r, err
}

// With returns the same game in workers that have more variables. It must be closed before t.
func (t *Target) With(env []string) *Target {
	c := t.pool.command
	c.env, c.borrowed = env, true
	elsewhere := &Target{pool: newPool(c), timeout: t.timeout, intro: t.intro, view: t.view, abilities: t.abilities}
	elsewhere.pool.memory = t.pool.memory
	return elsewhere
}
