package process

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A census counts the workers of one group.
type census struct {
	t                    *testing.T
	group                Group
	starts, alive, worst int
}

type countedWorker struct {
	census *census
	uses   int
}

func (*countedWorker) Usable() bool { return true }
func (*countedWorker) Reset() error { return nil }
func (w *countedWorker) Stop()      { w.census.alive-- }

func (c *census) newPool() *Pool[*countedWorker] {
	return NewPool(&c.group, func(context.Context) (*countedWorker, error) {
		c.starts++
		c.alive++
		c.worst = max(c.worst, c.alive)
		return &countedWorker{census: c}, nil
	})
}

// use holds a worker for each job at once, and returns how often the first had been used.
func (c *census) use(pool *Pool[*countedWorker], jobs int, fresh bool) (uses int) {
	require.NoError(c.t, pool.With(c.t.Context(), fresh, func(w *countedWorker) error {
		uses = w.uses
		w.uses++
		if jobs > 1 {
			c.use(pool, jobs-1, fresh)
		}
		return nil
	}))
	return uses
}

func TestFreshWorkersDoNotPileUpOrPushOutTheWarmOne(t *testing.T) {
	c := &census{t: t}
	pool := c.newPool()
	for i := range 10 {
		assert.Equal(t, i, c.use(pool, 1, false))
		assert.Zero(t, c.use(pool, 1, true))
	}
	assert.Equal(t, 2, c.worst)
	assert.Equal(t, 11, c.starts)
	pool.Close()
	assert.Zero(t, c.alive)
}

func TestBuildsThatHaveHadTheirTurnMakeRoomAtNoFurtherStart(t *testing.T) {
	const builds = 5
	for _, jobs := range []int{1, 4, 64} {
		c := &census{t: t}
		today := c.newPool()
		for range builds {
			other := c.newPool()
			for range 3 {
				c.use(today, jobs, false)
				c.use(other, jobs, false)
			}
		}
		assert.Equal(t, 2*jobs+1, c.worst)
		assert.Equal(t, (1+builds)*jobs, c.starts)
	}
}
