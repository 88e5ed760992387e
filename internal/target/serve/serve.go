// Package serve drives a long-lived game process through the protocol of docs/adapters.md.
package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/coverage/compiled"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/schema"
)

const (
	defaultTimeout = 5 * time.Second
	defaultStartup = time.Minute
)

// Options describe a serve command.
type Options struct {
	// Command is a program and its arguments, in which {port} and {token} stand for what the environment also gives.
	Command []string
	Dir     string
	// Env holds variables to add, as NAME=VALUE.
	Env []string
	// RealHome gives the game the user's home folder, in place of a private one for each process.
	RealHome bool
	// Faults are texts that make a request count as crashed if the game prints them, and does not refuse it.
	Faults []string
	// Timeout is for one small message, and Startup for the hello.
	Timeout, Startup time.Duration
	// Memory is the most bytes that a request may add to the game and its children; for zero see [process.Budget].
	Memory int64
	// Group bounds the game's processes together with others'. Nil means [process.Games].
	Group *process.Group
	// Reading bounds the JSON in its replies.
	Reading limit.Limits
	// Decode reads one of today's saves, for a game that does not show its state. It may return the zero Value.
	Decode func(formats.Save) (schema.Value, error)
}

// A Target is a game in a pool of processes.
type Target struct {
	Options
	program   string
	pool      *process.Pool[*worker]
	counting  *process.Pool[*worker] // of games with coverage on
	programs  compiled.Programs
	hello     *hello
	transport string
}

// Open starts the game once, to learn what it can do.
func Open(ctx context.Context, o Options) (*Target, error) {
	o.Timeout, o.Startup = cmp.Or(o.Timeout, defaultTimeout), cmp.Or(o.Startup, defaultStartup)
	o.Group = cmp.Or(o.Group, process.Games)
	t := &Target{Options: o}
	if len(o.Command) == 0 {
		return nil, errors.New("the serve command is empty")
	}
	var err error
	if t.program, err = process.FindProgram(o.Command[0], o.Dir); err != nil {
		return nil, t.cannotStart(err)
	}
	t.pool = process.NewPool(o.Group, func(ctx context.Context) (*worker, error) { return t.start(ctx, "") })
	t.counting = process.NewPool(o.Group, func(ctx context.Context) (*worker, error) { return t.start(ctx, "1") })
	return t, t.pool.With(ctx, false, func(w *worker) error {
		t.hello, t.transport = w.hello, w.transport
		return nil
	})
}

// Abilities returns what the game's hello declared.
func (t *Target) Abilities() target.Abilities { return t.hello.abilities }

// Offers returns the verbs of that hello, and the way that it came.
func (t *Target) Offers() (verbs []string, transport string) {
	return slices.Clone(t.hello.verbs), t.transport
}

// Close ends every process.
func (t *Target) Close() error {
	t.pool.Close()
	t.counting.Close()
	return nil
}

// Run carries out a request.
func (t *Target) Run(ctx context.Context, request target.Request) (outcome target.Outcome, err error) {
	pool := t.pool
	if request.Cover {
		pool = t.counting
	}
	err = pool.With(ctx, request.Fresh, func(w *worker) (err error) {
		c := &conversation{Target: t, ctx: ctx, worker: w, mayAdd: request.Memory, wantsLog: request.Log}
		switch {
		case request.Script != nil:
			outcome, err = c.play(request.Script)
		case request.State.Exists():
			outcome, err = c.askForSave((&message{verb: verbWrite}).add("state", request.State.AppendJSON(nil)))
			outcome.State = schema.Value{} // the game was given just what was asked for, whatever it then made of it
		default:
			outcome, err = c.resaveAfter(request.Before, request.Save)
		}
		if err == nil && request.Cover {
			outcome.Points, err = c.points()
		}
		outcome.Canaries = c.canaries
		outcome.Output = cmp.Or(outcome.Output, process.Bounded(c.log))
		return err
	})
	return outcome, err
}

// A conversation is the messages of one request.
type conversation struct {
	*Target
	ctx      context.Context //nolint:containedctx // it lasts for one request
	worker   *worker
	canaries int
	mayAdd   int64 // bytes of memory for one message, or 0 for any number
	wantsLog bool
	log      string
}

func (c *conversation) ask(request *message) (answer, error) {
	var before int64
	if c.mayAdd > 0 {
		before = c.worker.highWater()
	}
	budget := process.Budget(c.Memory, request.size())
	stopWatching := c.worker.meter.Watch(budget)
	a, err := c.askAndListen(request)
	switch exceeded := stopWatching(); {
	case err != nil:
		return a, err
	case exceeded:
		a = c.exhausted(budget)
	case c.mayAdd > 0 && c.worker.highWater()-before > c.mayAdd:
		a = c.exhausted(c.mayAdd)
	}
	c.canaries += a.number("canaries")
	return a, nil
}

// askAndListen also reads what the game prints or reports to its log meanwhile, if anything asks for that.
func (c *conversation) askAndListen(request *message) (answer, error) {
	w := c.worker
	if !c.wantsLog && !w.faults.AreNamed() {
		return w.ask(c.ctx, request, c.Timeout)
	}
	w.drain()
	a, err := w.ask(c.ctx, request, c.Timeout)
	if err != nil || a.status != target.Loaded {
		return a, err
	}
	var reported string
	for _, event := range a.texts("event") {
		if line, isLog := strings.CutPrefix(event, string(target.PhaseLog)+" "); isLog {
			w.faults.Note(line)
			reported += line + "\n"
		}
	}
	if fault := w.drain(); fault != "" {
		a.status, a.reason, a.output = target.Crashed, target.LoggedFault(fault), w.log.String()
	}
	if c.wantsLog {
		c.log += reported + w.log.String()
	}
	return a, nil
}

func (c *conversation) exhausted(limit int64) answer {
	c.worker.broken = true
	return answer{message: &message{}, status: target.Crashed, reason: process.RunawayReason(limit), exhausted: true}
}

func (a answer) outcome() target.Outcome {
	saving := a.status != target.Loaded && a.message != nil && a.has("saving")
	return target.Outcome{Status: a.status, Reason: a.reason, Output: a.output, Exhausted: a.exhausted, CostsRestart: a.ended, Saving: saving}
}

// askForSave sends a request whose reply, if it is ok, holds a save.
func (c *conversation) askForSave(request *message) (target.Outcome, error) {
	a, err := c.ask(request)
	if err != nil {
		return target.Outcome{}, err
	}
	if request.verb == string(target.OpSave) {
		a.add("saving", nil)
	}
	outcome := a.outcome()
	if a.status != target.Loaded {
		return outcome, nil
	}
	outcome.Saved, err = a.save(request.verb)
	if err == nil && a.has("state") {
		outcome.State, err = c.parseJSON(request.verb, "state", a.text("state"))
	}
	return outcome, err
}

// startGame begins a new game, if the adapter can.
func (c *conversation) startGame() error {
	if !c.hello.can("start") {
		return nil
	}
	a, err := c.ask(&message{verb: "start"})
	if err == nil && a.status != target.Loaded {
		err = fmt.Errorf("the game cannot start a new game: %s", cmp.Or(a.reason, string(a.status)))
	}
	return err
}

func (c *conversation) resaveAfter(before, save formats.Save) (target.Outcome, error) {
	if err := c.startGame(); err != nil {
		return target.Outcome{}, err
	}
	if before != nil {
		if outcome, err := c.resave(before); err != nil || !c.worker.Usable() {
			return outcome, err
		}
	}
	return c.resave(save)
}

// resave asks for each half apart if it has to, so that an error which the game only prints is blamed on the right one.
func (c *conversation) resave(save formats.Save) (target.Outcome, error) {
	if c.hello.can(verbResave) {
		return c.askForSave(withSave(&message{verb: verbResave}, save))
	}
	a, err := c.ask(withSave(&message{verb: "load"}, save))
	if err != nil || a.status != target.Loaded {
		return a.outcome(), err
	}
	var state schema.Value
	if c.hello.can("look") {
		a, err = c.ask(&message{verb: "look"})
		if err != nil || a.status != target.Loaded {
			return a.outcome(), err
		}
		if state, err = c.parseJSON("look", "state", a.text("state")); err != nil {
			return target.Outcome{}, err
		}
	}
	outcome, err := c.askForSave(&message{verb: "save"})
	if outcome.Status == target.Loaded && state.Exists() {
		outcome.State = state
	}
	return outcome, err
}

func withSave(m *message, save formats.Save) *message {
	if !save.IsFolder() {
		return m.add("save", save.Data())
	}
	m.add("folder", nil)
	for _, file := range save.Files() {
		m.addText("file", file.Name).add("save", file.Data)
	}
	return m
}

func (m *message) save(verb string) (formats.Save, error) {
	names, contents := m.texts("file"), m.contents("save")
	if names == nil && len(contents) == 1 {
		return formats.SingleFile(contents[0]), nil
	}
	if len(names) != len(contents) || (names == nil && !m.has("folder")) {
		return nil, fmt.Errorf("the adapter's reply to %s has %d save fields and %d file fields; it needs one save, or a file for each", verb, len(contents), len(names))
	}
	files := make([]formats.File, len(names))
	for i, name := range names {
		files[i] = formats.File{Name: name, Data: contents[i]}
	}
	return formats.Folder(files...), nil
}

func (c *conversation) parseJSON(verb, name, text string) (schema.Value, error) {
	v, err := json.ParseWithin([]byte(text), c.Reading)
	if name == "state" && errors.Is(err, limit.ErrExceeded) {
		return schema.Value{}, nil // the game may fairly keep all the nesting of a hostile save
	}
	if err != nil {
		return v, fmt.Errorf("the field %s in the adapter's reply to %s is not JSON: %w", name, verb, err)
	}
	return v, nil
}
