package gotarget

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/schema"
)

const defaultTimeout = 5 * time.Second

// A Target is a Go game in a pool of worker processes.
type Target struct {
	// Reading bounds what [Target.Format] reads.
	Reading limit.Limits

	pool    *pool
	timeout time.Duration
	intro   introduction
	view    *view

	abilities target.Abilities

	inJSON       bool // for a while, the study sees the game through its Decode and Encode
	trusting     bool // the format needs no proof; see [Target.Expect]
	fillingHangs atomic.Bool
}

// Options say how workers are run.
type Options struct {
	// Timeout is for a small save; zero means 5 seconds.
	Timeout time.Duration
	// RealHome gives them the user's home folder, in place of a private one each.
	RealHome bool
}

// A Description is what a Target learnt of its game.
type Description struct {
	Version string
	// Format is the name of [Target.Format].
	Format string
	// Stamp points at the field of Schema that holds the version, if one does.
	Stamp string
	// Stamps starts with Stamp, and goes on with the patterns of the other fields that are tagged as stamps.
	Stamps []string
	Schema *schema.Schema
	// Notes say what could not be described, and what to do about it.
	Notes []string
}

// Self returns the target that runs a test of this test binary again, in dir.
func Self(ctx context.Context, testName, dir string, o Options) (*Target, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot find this test binary: %w", err)
	}
	scratch, err := process.TempDir()
	if err != nil {
		return nil, err
	}
	return open(ctx, command{program: program, test: testName, dir: dir, scratch: scratch}, o)
}

func open(ctx context.Context, c command, o Options) (*Target, error) {
	c.realHome = o.RealHome
	t := &Target{pool: newPool(c), timeout: cmp.Or(o.Timeout, defaultTimeout)}
	err := t.study(ctx)
	if err == nil {
		err = t.learnAbilities(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

// Describe returns the game's current version, its format and its schema.
func (t *Target) Describe() Description {
	v := t.view
	return Description{Version: t.intro.Version, Format: t.Format().Name(), Stamp: v.stamp, Stamps: v.stamps(), Schema: v.schema, Notes: v.notes}
}

// Samples returns values from Game.Generators, by schema type name.
func (t *Target) Samples() map[string][]schema.Value { return t.view.samples }

// Format returns what writes a save of any version, given the root of that
// version's schema. It is opaque if today's saves fit no known format.
func (t *Target) Format() formats.Format {
	if t.view.frame.format == opaqueName {
		return formats.DetectWithin(nil, t.Reading)
	}
	return t.framed(t.view)
}

// Run carries out a request. A state that the game's own unmarshaling methods reject is refused.
func (t *Target) Run(ctx context.Context, request target.Request) (target.Outcome, error) {
	if request.Script != nil {
		return t.play(ctx, request)
	}
	outcome, hides, err := t.exchange(ctx, t.view, request)
	if err != nil || !hides || outcome.Status != target.Loaded {
		return outcome, err
	}
	if t.view.mirrors {
		saved, err := t.saveThroughLoad(ctx, t.view, request)
		if err != nil {
			return outcome, err
		}
		if saved != nil {
			outcome.Saved = saved
		}
	}
	outcome.Unsaved, err = t.unsaved(ctx, request)
	return outcome, err
}

var statuses = map[messageKind]target.Status{done: target.Loaded, refused: target.Refused, recovered: target.Recovered, crashed: target.Crashed, hung: target.Hung}

func (t *Target) run(ctx context.Context, v *view, request target.Request) (target.Outcome, error) {
	outcome, _, err := t.exchange(ctx, v, request)
	return outcome, err
}

// exchange also reports whether a state that was saved has fields that the schema does not.
func (t *Target) exchange(ctx context.Context, v *view, request target.Request) (outcome target.Outcome, hides bool, err error) {
	m := &message{kind: askResave, rules: v.rules, inJSON: t.inJSON, save: request.Save, before: request.Before, value: request.State}
	size := m.save.Size() + m.before.Size()
	switch {
	case request.State.Exists():
		m.kind, size = askSave, roughSize(request.State)
		if request.Reload && !v.mirrors {
			m.kind = askSaveAndLoad
		}
	case request.Before != nil:
		m.kind = askResaveAfter
	}
	m.allowance, m.memory = process.Allowance(t.timeout, size), t.pool.memoryFor(request.Memory)
	r, err := t.pool.ask(ctx, m, request.Fresh)
	switch {
	case err != nil:
		return outcome, false, err
	case r.kind == failed:
		return outcome, false, errors.New(r.text)
	}
	outcome = r.outcome()
	outcome.State = v.complete(r.state)
	for _, data := range r.steps {
		outcome.Canaries += (&unpacker{rest: data}).result().Canaries
	}
	if r.saved != nil {
		if r.kind == done {
			outcome.State = request.State
		}
		if r.value.Exists() {
			outcome.State = v.complete(r.value)
		}
		return target.Outcome{Status: target.Loaded, Saved: r.saved.save, Reloaded: new(outcome)}, r.saved.value.Bool(), nil
	}
	outcome.Saving = r.saving && r.kind != done
	if r.kind == done {
		outcome.Saved = r.save
	}
	return outcome, r.value.Bool(), nil
}

func roughSize(v schema.Value) int {
	size := 8 + len(v.Text())
	for _, item := range v.Items() {
		size += roughSize(item)
	}
	for _, m := range v.Members() {
		size += len(m.Key) + roughSize(m.Value)
	}
	return size
}

// Equivalent reports whether Game.Options make two states of the current
// version equal. It is false at once for a game that has no options.
func (t *Target) Equivalent(ctx context.Context, a, b schema.Value) (bool, error) {
	if !t.intro.HasOptions {
		return false, nil
	}
	reply, err := t.query(ctx, &message{kind: askEquivalent, rules: t.view.rules, value: schema.List(a, b)})
	if err != nil {
		return false, fmt.Errorf("comparing with Game.Options: %w", err)
	}
	return reply.value.Bool(), nil
}

// query makes a request that calls neither Save nor Load, so any failure is an error.
func (t *Target) query(ctx context.Context, request *message) (*message, error) {
	request.allowance = max(startAllowance, t.timeout)
	r, err := t.pool.ask(ctx, request, false)
	switch {
	case err != nil:
		return nil, err
	case r.kind != done && r.output != "":
		return nil, fmt.Errorf("%s\n%s", r.text, r.output)
	case r.kind != done:
		return nil, errors.New(r.text)
	}
	return r.message, nil
}

// Close ends every worker, and removes what they left.
func (t *Target) Close() error {
	t.pool.Close()
	if !t.pool.command.borrowed {
		process.Discard(t.pool.command.scratch)
	}
	return nil
}
