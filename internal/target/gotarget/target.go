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
	"strings"
	"sync/atomic"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/study"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/schema"
)

const defaultTimeout = 5 * time.Second

// A Target is a Go game in a pool of worker processes.
type Target struct {
	pool      *pool
	view      *study.View
	reading   limit.Limits
	abilities target.Abilities
	// fillingHangs means that made-up values in hidden fields have hung the game, and are not tried again.
	fillingHangs atomic.Bool
}

// Options say how workers are run.
type Options struct {
	// Timeout is for a small save; zero means 5 seconds.
	Timeout time.Duration
	// RealHome gives them the user's home folder, in place of a private one each.
	RealHome bool
	// LibraryFrom, for [Build], is the [Target.Dir] of today's game. An old
	// commit is then built with the same copy of compatcheck, whichever it names.
	LibraryFrom string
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
	return open(ctx, command{program: program, test: testName, dir: dir, scratch: scratch, builder: goTool{dir: dir}}, o)
}

func open(ctx context.Context, c command, o Options) (*Target, error) {
	c.realHome = o.RealHome
	t := &Target{pool: newPool(c, cmp.Or(o.Timeout, defaultTimeout)), reading: o.Reading}
	var err error
	t.view, err = study.Learn(ctx, t.pool)
	if err == nil {
		err = t.learnAbilities(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

// Describe returns the game's current version, its format and its schema.
func (t *Target) Describe() target.Description {
	v := t.view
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
	guessed, err := study.Guess(ctx, t.pool)
	if err == nil && guessed.Format(t.reading).Name() == format {
		t.view = guessed
	}
	return err
}

// Equivalent reports whether Game.Options make two states of the current
// version equal. It is false at once for a game that has no options.
func (t *Target) Equivalent(ctx context.Context, a, b schema.Value) (bool, error) {
	if !t.view.HasOptions {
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
	return json.Unmarshal(reply.Data, &t.abilities)
}

// CapMemory sets the most bytes that a worker and its children may hold. Call it before any request.
func (t *Target) CapMemory(limit int64) { t.pool.memory = limit }

// With returns the same game in workers that have more variables. It must be closed before t.
func (t *Target) With(env []string) target.Target {
	c := t.pool.command
	c.env, c.borrowed = env, true
	elsewhere := &Target{pool: newPool(c, t.pool.timeout), view: t.view, reading: t.reading, abilities: t.abilities}
	elsewhere.pool.memory = t.pool.memory
	return elsewhere
}
