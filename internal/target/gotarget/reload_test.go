package gotarget_test

import (
	"encoding/json"
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

func TestASaveAndItsLoadInOneRequestEndApart(t *testing.T) {
	loader := start(t, gameOf(func(h Hero) ([]byte, error) {
		if h.Name == "unsavable" {
			panic(h.Name)
		}
		return json.Marshal(h)
	}, func(data []byte, h *Hero) error {
		return errors.Join(json.Unmarshal(data, h), misbehave(h))
	}))
	blank := run(t, loader, target.Request{Save: heroNamed("")}).State
	reload := func(name string) (state schema.Value, saved, loaded target.Outcome) {
		state = blank.With("Name", schema.String(name))
		saved, loaded, err := loader.Reload(t.Context(), state)
		require.NoError(t, err)
		return state, saved, loaded
	}
	for name, status := range map[string]target.Status{
		"Ada": target.Loaded, "count": target.Loaded, "refuse": target.Refused, "panic": target.Crashed, "overflow": target.Crashed,
	} {
		state, outcome, loaded := reload(name)
		require.Equal(t, target.Loaded, outcome.Status, name)
		assert.Contains(t, string(outcome.Saved.Data()), name)
		require.Equal(t, status, loaded.Status, name)
		assert.False(t, loaded.Saving, name)
		assert.Equal(t, name == "Ada", loaded.State.Equal(state), name)
		assert.Equal(t, status == target.Loaded, loaded.State.Exists(), name)
	}
	_, outcome, loaded := reload("unsavable")
	assert.Equal(t, target.Crashed, outcome.Status)
	assert.Empty(t, loaded.Status)
}

func TestGarbageDoesNotCountAgainstALowCap(t *testing.T) {
	loader := start(t, gameOf(func(h Hero) ([]byte, error) { return json.Marshal(h) }, func(data []byte, h *Hero) error {
		err := json.Unmarshal(data, h)
		for i := 0; h.Name == "wasteful" && i < 64; i++ {
			runtime.KeepAlive(make([]byte, 512<<10))
			if i%4 == 0 {
				time.Sleep(5 * time.Millisecond) // the collector's turn, on a busy machine
			}
		}
		return err
	}))
	outcome := run(t, loader, target.Request{Save: heroNamed("wasteful"), Memory: 14 << 20, Fresh: true})
	assert.Equal(t, target.Loaded, outcome.Status, outcome.Reason)
}
