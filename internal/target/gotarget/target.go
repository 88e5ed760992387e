// Package gotarget runs a Go game's save and load functions in worker
// processes, where a stack overflow or an endless loop costs one request and
// not the run. A worker is the game's own test binary, started again.
//
// This package builds and drives workers. Package worker runs inside them, package protocol
// is what the two say to each other, and package study works out the game's schema and format.
package gotarget

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/study"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/schema"
)

const defaultTimeout = 5 * time.Second

// A Target is a Go game in a pool of worker processes.
type Target struct {
	pool      *pool
	view      *study.View
	given     study.Given
	reading   limit.Limits
	abilities target.Abilities
	// fillingHangs means that made-up values in hidden fields have hung the game, and are not tried again.
	fillingHangs atomic.Bool
}

// Options say how workers are run.
type Options struct {
	// Timeout is for a small save; zero means 5 seconds.
	Timeout time.Duration
	// Memory is the most bytes that a worker and its children may hold; for zero see [process.Budget].
	Memory int64
	// RealHome gives them the user's home folder, in place of a private one each.
	RealHome bool
	// Faults are texts that make a request count as crashed if the game prints them, and does not refuse it.
	Faults []string
	// Tags, for [Build], are the build tags.
	Tags []string
	// LibraryFrom, for [Build], is the [Target.Dir] of today's game. An old
	// commit is then built with the same copy of compatcheck, whichever it names.
	// If it has no test, it is lent today's, and only then does Version count.
	LibraryFrom string
	study.Given
	// Reading bounds what [Target.Format] reads.
	Reading limit.Limits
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
	c := command{program: program, test: testName, dir: dir, scratch: scratch, builder: goTool{dir: dir}, coverDir: worker.CoverDir()}
	return open(ctx, c, o)
}

func open(ctx context.Context, c command, o Options) (*Target, error) {
	c.realHome, c.faults = o.RealHome, o.Faults
	t := &Target{pool: newPool(c, cmp.Or(o.Timeout, defaultTimeout), 0), given: o.Given, reading: o.Reading}
	var err error
	t.view, err = study.Learn(ctx, t.pool, t.given)
	if err == nil {
		err = t.learnAbilities(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, t.Close())
	}
	t.pool.memory, t.pool.heedsFaults = o.Memory, len(o.Faults) > 0 // these are for saves, and not for the study
	return t, nil
}

// Describe returns the game's current version, its format and its schema.
func (t *Target) Describe() target.Description {
	v := t.view
	if v.SavesOnly {
		return target.Description{Version: v.Version, Format: t.Format().Name(), Saves: v.OwnSaves}
	}
	return target.Description{Version: v.Version, Format: t.Format().Name(), Stamp: v.Stamp, Stamps: v.Stamps(), Schema: v.Schema, Notes: v.Notes}
}

// Samples returns values from Game.Generators, by schema type name.
func (t *Target) Samples() map[string][]schema.Value { return t.view.Samples }

// Format returns what writes a save of any version; see [study.View.Format].
func (t *Target) Format() formats.Format { return t.view.Format(t.reading) }

// Expect tells the target the format in which the current version is frozen. If today's saves still look like
// that format but fail its proof, the game has changed with no new version, which is for the checks to report.
// It must be called before the target is put to any other use.
func (t *Target) Expect(ctx context.Context, format string) error {
	opaque := formats.Detect(nil).Name()
	if t.Format().Name() != opaque || strings.HasSuffix(format, opaque) || format == "" {
		return nil
	}
	guessed, err := study.Guess(ctx, t.pool, t.given)
	if err == nil && guessed.Format(t.reading).Name() == format {
		t.view = guessed
	}
	return err
}

// Equivalent reports whether Game.Options make two states of the current
// version equal. It is false at once for a game that has no options.
func (t *Target) Equivalent(ctx context.Context, a, b schema.Value) (bool, error) {
	if !t.view.HasOptions || t.view.SavesOnly {
		return false, nil
	}
	reply, err := t.pool.Query(ctx, &protocol.Message{Kind: protocol.AskEquivalent, Rules: t.view.Rules, Value: schema.List(a, b)})
	if err != nil {
		return false, fmt.Errorf("comparing with Game.Options: %w", err)
	}
	return reply.Value.Bool(), nil
}

// Close ends every worker, and removes what they left.
func (t *Target) Close() error {
	t.pool.Close()
	if !t.pool.command.borrowed {
		process.Discard(t.pool.command.scratch)
	}
	return nil
}

// Abilities returns what every Go game can do, and what this one adds.
func (t *Target) Abilities() target.Abilities { return t.abilities }

func (t *Target) learnAbilities(ctx context.Context) error {
	reply, err := t.pool.Query(ctx, &protocol.Message{Kind: protocol.AskAbilities, Rules: t.view.Rules})
	if err != nil {
		return fmt.Errorf("starting a game: %w", err)
	}
	err = json.Unmarshal(reply.Data, &t.abilities)
	a, v := &t.abilities, t.view
	a.State, a.OwnStates, a.OwnOnly = !v.SavesOnly, v.OwnStates, v.OwnOnly || v.SavesOnly
	a.Lines = t.pool.command.suite != nil
	return err
}

// With returns the same game in workers that have more variables. It must be closed before t.
func (t *Target) With(env []string) target.Target {
	c := t.pool.command
	c.env, c.borrowed = env, true
	others := newPool(c, t.pool.timeout, t.pool.memory)
	others.heedsFaults = t.pool.heedsFaults
	return &Target{pool: others, view: t.view, reading: t.reading, abilities: t.abilities}
}

// The optional abilities of a Go game.
var _ interface {
	target.Adviser
	target.Comparer
	target.Describer
	target.Fuzzable
	target.LineCounter
	target.Relauncher
	target.Sampler
	target.Sourced
} = (*Target)(nil)

// HowToAdd names the fields of harness.Game and harness.Live to set.
func (t *Target) HowToAdd(hooks string, _ ...target.Op) string {
	if !t.Abilities().Can(target.OpStart) {
		return "it needs Game.Start, with " + hooks
	}
	return "it needs " + hooks
}

// HowToRefuse says how a Go game refuses a save.
func (*Target) HowToRefuse() string { return "return an error from Load, in place of a panic" }

// Locate takes a Go file that is named from its module's root, and returns "" for any other file.
func (t *Target) Locate(file string) string {
	if filepath.Ext(file) != ".go" {
		return ""
	}
	return filepath.Join(shortpath.FolderWith("go.mod", t.Dir()), file)
}

// Run carries out a request. A state that the game's own unmarshaling methods reject is refused.
func (t *Target) Run(ctx context.Context, request target.Request) (target.Outcome, error) {
	if request.Script != nil {
		return t.play(ctx, request)
	}
	outcome, hides, err := t.pool.Exchange(ctx, t.view, request)
	if err != nil || !hides || outcome.Status != target.Loaded {
		return outcome, err
	}
	if t.view.Mirrors && request.Own == 0 {
		saved, err := t.view.SaveThroughLoad(ctx, target.Request{State: firstThatExists(outcome.State, request.State), Fresh: request.Fresh})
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

// Reload makes a Target a [target.Reloader].
func (t *Target) Reload(ctx context.Context, state schema.Value) (saved, loaded target.Outcome, err error) {
	request := target.Request{State: state}
	if t.view.Mirrors {
		saved, err = t.Run(ctx, request) // only Run makes the right save
		if err == nil && saved.Status == target.Loaded {
			loaded, err = t.Run(ctx, target.Request{Save: saved.Saved})
		}
		return saved, loaded, err
	}
	m := &protocol.Message{Kind: protocol.AskSaveAndLoad, Rules: t.view.Rules, Value: state}
	r, err := t.pool.run(ctx, m, roughSize(state), request)
	if err != nil {
		return saved, loaded, err
	}
	if r.saved == nil {
		return r.outcome(), loaded, nil
	}
	saved, loaded = target.Outcome{Status: target.Loaded, Saved: r.saved.Save, State: t.view.Complete(r.state)}, r.outcome()
	switch {
	case r.Value.Exists():
		loaded.State = t.view.Complete(r.Value)
	case r.Kind == protocol.Done:
		loaded.State = firstThatExists(saved.State, state)
	}
	if hides := r.saved.Value.Bool(); hides {
		saved.Unsaved, err = t.unsaved(ctx, request)
	}
	return saved, loaded, err
}

func firstThatExists(a, b schema.Value) schema.Value {
	if a.Exists() {
		return a
	}
	return b
}

// unsaved is a request of its own, as the game is not to blame for what made-up values do to it.
func (t *Target) unsaved(ctx context.Context, request target.Request) (fields []target.Unsaved, err error) {
	if t.fillingHangs.Load() {
		return nil, nil
	}
	m := &protocol.Message{Kind: protocol.AskLosses, Rules: t.view.Rules, Value: request.State, Save: request.Save}
	if request.Own != 0 {
		m.Text = strconv.Itoa(request.Own)
	}
	m.Allowance = process.Allowance(t.pool.timeout, roughSize(request.State)+request.Save.Size())
	r, err := t.pool.ask(ctx, m, request.Fresh, false)
	switch {
	case err != nil:
	case r.Kind == protocol.Done:
		err = json.Unmarshal(r.Data, &fields)
	case r.Kind == protocol.Hung:
		t.fillingHangs.Store(true)
	}
	return fields, err
}

// play gives each step the time that a load has.
func (t *Target) play(ctx context.Context, request target.Request) (target.Outcome, error) {
	largest := 0
	for _, step := range request.Script {
		largest = max(largest, step.Save.Size()+len(step.Text))
	}
	m := &protocol.Message{Kind: protocol.AskPlay, Rules: t.view.Rules, Data: protocol.Encode(request.Script)}
	r, err := t.pool.run(ctx, m, largest, request)
	if err != nil {
		return target.Outcome{}, err
	}
	outcome := r.outcome()
	if fate, given := r.Value.Int(); given && r.Kind == protocol.Done {
		outcome.Input = target.InputFate(fate)
	}
	for _, result := range r.steps {
		result.State = t.view.Complete(result.State)
		for i, state := range result.Restored {
			result.Restored[i] = t.view.Complete(state)
		}
		outcome.Results = append(outcome.Results, result)
	}
	return outcome, nil
}
