package resave

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

// mostSteady bounds the run that measures an engine, which may be a runaway too.
const mostSteady = 4 << 30

// A steadyMemory is what a command takes whatever the save. It is taken to be 0 until a run goes past its budget.
type steadyMemory struct {
	bytes atomic.Int64

	measuring  sync.Mutex
	isMeasured bool
}

// runWithinBudget gives a run that seems a runaway a second chance, if the engine's own memory was counted against it.
func (t *loader) runWithinBudget(ctx context.Context, request target.Request) (target.Outcome, error) {
	assumed := t.steady.bytes.Load()
	outcome, err := t.runAbove(ctx, assumed, request)
	isOverBudget := outcome.Exhausted && outcome.Memory > process.Budget(t.Memory, request.Save.Size())
	if err != nil || !isOverBudget {
		return outcome, err
	}
	measured, err := t.measureSteady(ctx, request.Save)
	if err != nil || measured == assumed {
		return outcome, err
	}
	return t.runAbove(ctx, measured, request)
}

// measureSteady runs the command once, on a save like this one whose files are empty.
func (t *loader) measureSteady(ctx context.Context, like formats.Save) (int64, error) {
	t.steady.measuring.Lock()
	defer t.steady.measuring.Unlock()
	if t.steady.isMeasured {
		return t.steady.bytes.Load(), nil
	}
	var empty formats.Save
	for _, file := range like {
		empty = append(empty, formats.File{Name: file.Name})
	}
	outcome, err := t.runAbove(ctx, max(0, mostSteady-process.Budget(t.Memory, 0)), target.Request{Save: empty})
	if err != nil {
		return 0, err
	}
	t.steady.isMeasured = true
	if !outcome.Exhausted && outcome.Status != target.Hung {
		t.steady.bytes.Store(outcome.Memory)
	}
	return t.steady.bytes.Load(), nil
}
