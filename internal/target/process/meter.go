package process

import (
	"errors"
	"time"
)

// A Meter tells what a request adds to a long-lived game's memory from what the game holds anyway.
type Meter struct {
	tree *Tree
	// steady is what the game held when it was ready, and held what it did when last seen between requests.
	steady, held int64
	budget       int64 // the last request's
	nextLook     time.Time
}

// NewMeter is for a game that has finished starting.
func (t *Tree) NewMeter() *Meter {
	m := &Meter{tree: t}
	m.look()
	m.steady = m.held
	return m
}

// look is too slow to do for every request, above all where it has to run ps.
func (m *Meter) look() {
	const restPerLook = 200
	start := time.Now()
	m.held = m.tree.resident()
	m.nextLook = time.Now().Add(min(max(firstLook, restPerLook*time.Since(start)), time.Second))
}

// Watch is [Tree.Watch] for what is added from here on. Stop reports whether that went past the budget.
func (m *Meter) Watch(budget int64) (stop func() (exceeded bool)) {
	m.budget = budget
	limit := m.held + budget
	peak := m.tree.Watch(limit)
	return func() bool { return peak() > limit }
}

var errLeaks = errors.New("the game has kept too much memory from earlier requests")

// Settle is called between requests. It fails once they have together left more behind than one may add.
// No one save is to blame for that, so the game is only started again.
func (m *Meter) Settle() error {
	if time.Now().After(m.nextLook) {
		m.look()
	}
	if m.budget > 0 && m.held-m.steady > m.budget {
		return errLeaks
	}
	return nil
}
