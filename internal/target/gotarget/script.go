package gotarget

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

// Abilities returns what every Go game can do, and what this one adds.
func (t *Target) Abilities() target.Abilities { return t.abilities }

func (t *Target) learnAbilities(ctx context.Context) error {
	reply, err := t.query(ctx, &message{kind: askAbilities, rules: t.view.rules})
	if err != nil {
		return fmt.Errorf("starting a game: %w", err)
	}
	return json.Unmarshal(reply.data, &t.abilities)
}

// play gives each step the time that a load has.
func (t *Target) play(ctx context.Context, request target.Request) (target.Outcome, error) {
	m := &message{kind: askPlay, rules: t.view.rules, data: appendList(nil, request.Script, appendStep)}
	m.allowance, m.memory = t.allowanceOf(request.Script), t.pool.memoryFor(request.Memory)
	r, err := t.pool.ask(ctx, m, request.Fresh)
	switch {
	case err != nil:
		return target.Outcome{}, err
	case r.kind == failed:
		return target.Outcome{}, errors.New(r.text)
	}
	outcome := r.outcome()
	if fate, given := r.value.Int(); given && r.kind == done {
		outcome.Input = target.InputFate(fate)
	}
	for _, data := range r.steps {
		result := (&unpacker{rest: data}).result()
		result.State = t.view.complete(result.State)
		for i, state := range result.Restored {
			result.Restored[i] = t.view.complete(state)
		}
		outcome.Canaries += result.Canaries
		outcome.Results = append(outcome.Results, result)
	}
	return outcome, nil
}

func (t *Target) allowanceOf(steps []target.Step) time.Duration {
	largest := 0
	for _, s := range steps {
		largest = max(largest, s.Save.Size()+len(s.Text))
	}
	return process.Allowance(t.timeout, largest)
}
