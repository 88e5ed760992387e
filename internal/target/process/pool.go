package process

import (
	"context"
	"errors"
	"slices"
	"sync"
)

// ErrClosed means that a pool was closed.
var ErrClosed = errors.New("the target is closed")

// A Worker is a long-lived process, or anything else that takes longer to make than to reset.
type Worker interface {
	// Usable reports whether it is running, and fit for another request.
	Usable() bool
	// Reset undoes on disk what earlier requests did. A worker that fails to is stopped.
	Reset() error
	Stop()
}

// A Group is pools that share a bound on their workers. The bound follows from the number of jobs,
// which is taken to be the most workers that were ever lent at once.
type Group struct {
	mutex sync.Mutex
	idle  []idler // the longest unused first
	lent  int
	jobs  int
}

var (
	// Games has the pools of every build, environment and kind of save.
	Games = new(Group)
	// Converters are apart, as a job uses one while it holds a game.
	Converters = new(Group)
)

type idler struct {
	Worker
	of *members
}

// members are the workers of one pool. Their group's mutex guards them.
type members struct {
	alive map[Worker]bool // nil once the pool is closed
	// starting counts those that are not alive yet.
	starting int
}

// A Pool keeps workers between requests, and starts one when none is idle.
type Pool[W Worker] struct {
	members
	group *Group
	start func(context.Context) (W, error)
}

// NewPool returns a pool with no worker yet. W has to be comparable.
func NewPool[W Worker](group *Group, start func(context.Context) (W, error)) *Pool[W] {
	return &Pool[W]{members: members{alive: map[Worker]bool{}}, group: group, start: start}
}

// With lends a worker. A fresh one has served no request.
func (p *Pool[W]) With(ctx context.Context, fresh bool, work func(W) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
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

// take passes over workers that died while they waited or cannot be reset, as that is no fault of the next request.
func (p *Pool[W]) take(ctx context.Context, fresh bool) (W, error) {
	for !fresh {
		w, found := p.popIdle()
		if !found {
			break
		}
		if w.Usable() && w.Reset() == nil {
			return w, nil
		}
		p.drop(w)
	}
	for _, surplus := range p.makeRoom() {
		surplus.Stop()
	}
	w, err := p.start(ctx)
	p.group.mutex.Lock()
	defer p.group.mutex.Unlock()
	p.starting--
	if err == nil && p.alive == nil {
		w.Stop()
		err = ErrClosed
	}
	if err != nil {
		p.group.lent--
		return w, err
	}
	p.alive[w] = true
	return w, nil
}

func (g *Group) lend() {
	g.lent++
	g.jobs = max(g.jobs, g.lent)
}

func (g *Group) removeIdle(i int) Worker {
	w := g.idle[i].Worker
	g.idle = slices.Delete(g.idle, i, i+1)
	return w
}

func (m *members) owns(w idler) bool { return w.of == m }

func (p *Pool[W]) popIdle() (w W, found bool) {
	g := p.group
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for i, waiting := range slices.Backward(g.idle) {
		if p.owns(waiting) {
			g.lend()
			return g.removeIdle(i).(W), true
		}
	}
	return w, false
}

// makeRoom counts in a worker that is about to start, and returns the idle ones to stop first.
// A job goes to and fro between two builds at most, so those that it will soon need again are left, and one more.
func (p *Pool[W]) makeRoom() (surplus []Worker) {
	g := p.group
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.lend()
	p.starting++
	evict := func(i int) {
		delete(g.idle[i].of.alive, g.idle[i].Worker)
		surplus = append(surplus, g.removeIdle(i))
	}
	if own := slices.IndexFunc(g.idle, p.owns); own >= 0 && len(p.alive)+p.starting > g.jobs+1 {
		evict(own)
	}
	for g.lent+len(g.idle) > 2*g.jobs+1 {
		evict(0)
	}
	return surplus
}

// release keeps or stops a worker, and reports whether the pool is still open.
func (p *Pool[W]) release(w W, fresh bool) (open bool) {
	g := p.group
	g.mutex.Lock()
	open = p.alive != nil
	if !open || !w.Usable() {
		g.mutex.Unlock()
		p.drop(w)
		return open
	}
	defer g.mutex.Unlock()
	g.lent--
	place := len(g.idle)
	if fresh && slices.ContainsFunc(g.idle, p.owns) {
		place = 0 // the last to be taken and the first to go, as the others have warmed up
	}
	g.idle = slices.Insert(g.idle, place, idler{w, &p.members})
	return true
}

// drop stops a worker that is lent.
func (p *Pool[W]) drop(w W) {
	p.group.mutex.Lock()
	delete(p.alive, w)
	p.group.lent--
	p.group.mutex.Unlock()
	w.Stop()
}

// Close stops every worker.
func (p *Pool[W]) Close() {
	g := p.group
	g.mutex.Lock()
	alive := p.alive
	p.alive = nil
	g.idle = slices.DeleteFunc(g.idle, p.owns)
	g.mutex.Unlock()
	for w := range alive {
		w.Stop()
	}
}
