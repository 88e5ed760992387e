// Package resave drives a game through a command that loads {in} and saves it to {out}.
package resave

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/home"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

const (
	defaultRefusal = 65
	defaultTimeout = 5 * time.Second
)

// Options describe a resave command.
type Options struct {
	// Command is a program and its arguments, in which {in} and {out} stand for the two files or folders,
	// and {ticks} for how long to play between them.
	Command []string
	// Dir is where the command runs, and what a relative program path starts from.
	Dir string
	// Env holds variables to add, as NAME=VALUE.
	Env []string
	// RealHome gives the command the user's home folder, in place of a private one.
	RealHome bool
	// Refusal lists the exit codes of a clean refusal; nil means 65.
	Refusal []int
	// Recovered lists the exit codes that say that the game fell back on a backup.
	Recovered []int
	// Faults are texts that make a load count as crashed if the command prints them.
	Faults []string
	// Memory is the most bytes that a save may add to what the command and its children take for an empty one; for zero see [process.Budget].
	Memory int64
	// Canaries names a harmless type, and CanaryMark is what the command prints when it builds one.
	Canaries   []string
	CanaryMark string
	// Timeout is for a small save, see [process.Allowance]; zero means 5 seconds.
	Timeout time.Duration
	// Reading bounds a file that the command leaves in place of its input.
	Reading limit.Limits
	// Extension ends the names of both files, for games that go by it. An {in} of another format has that one's.
	Extension string
	// Layout says whether the game saves a file or a folder. By default {out} is whichever {in} is.
	Layout Layout
}

// A Layout is what the game writes to {out}, which differs from {in} once its saves have been split or joined.
type Layout int

// The layouts.
const (
	LikeInput Layout = iota
	OneFile
	Folder
)

type loader struct {
	Options
	role    string // what messages call the command
	program string
	homes   *process.Pool[pooledHome]
	steady  *steadyMemory
	usage   *usage

	open     context.Context
	shutDown context.CancelFunc
	running  sync.RWMutex // shared by runs, so that Close can wait for them all
}

// A pooledHome is kept between requests, as resetting one takes far less than making one.
type pooledHome struct{ *home.Home }

func (pooledHome) Usable() bool { return true }
func (h pooledHome) Stop()      { h.Discard() }

// New returns a target that starts the command once for each request.
func New(o Options) (target.Target, error) {
	program, err := o.findProgram("resave", inPlaceholder, outPlaceholder)
	if err != nil {
		return nil, err
	}
	return newLoader("resave", program, o), nil
}

func newLoader(role, program string, o Options) *loader {
	if o.Refusal == nil {
		o.Refusal = []int{defaultRefusal}
	}
	o.Timeout = cmp.Or(o.Timeout, defaultTimeout)
	t := &loader{Options: o, role: role, program: program, steady: new(steadyMemory), usage: new(usage)}
	t.homes = process.NewPool(new(process.Group), func(context.Context) (pooledHome, error) {
		private, err := home.New(o.RealHome)
		return pooledHome{private}, err
	})
	t.open, t.shutDown = context.WithCancel(context.Background())
	return t
}

const ticksPlaceholder = "{ticks}"

func (t *loader) Abilities() target.Abilities {
	a := target.Abilities{Canary: t.Canaries}
	if t.hasPlaceholder(ticksPlaceholder) {
		a.Actions = []string{target.Tick}
	}
	return a
}

func (t *loader) Close() error {
	t.shutDown()
	t.running.Lock()
	defer t.running.Unlock()
	t.homes.Close()
	return nil
}

func (t *loader) Run(ctx context.Context, request target.Request) (target.Outcome, error) {
	if request.State.Exists() {
		return target.Outcome{}, errors.New("a resave command takes saves, and cannot be given a live state")
	}
	t.running.RLock()
	defer t.running.RUnlock()
	if err := t.interrupted(ctx); err != nil {
		return target.Outcome{}, err
	}
	return t.runWithinBudget(ctx, request)
}

// runAbove does not count so many bytes of the command's memory against its budget.
func (t *loader) runAbove(ctx context.Context, steady int64, request target.Request) (outcome target.Outcome, err error) {
	err = t.homes.With(ctx, false, func(private pooledHome) error {
		files, err := t.prepare(ctx, steady, request, private.Home)
		if err != nil {
			return err
		}
		defer process.Discard(files.dir)
		outcome, err = t.resave(ctx, steady, files, request)
		return err
	})
	return outcome, err
}

// prepare leaves the output of an earlier save in the slot, which shows a writer that merges or does not
// truncate. If that save does not load, or what it left cannot be cleared away, the workspace is a new one.
func (t *loader) prepare(ctx context.Context, steady int64, request target.Request, private *home.Home) (workspace, error) {
	files, err := newWorkspace(t.Extension, t.Layout, request.Save, private)
	if err != nil || len(request.Before) == 0 {
		return files, err
	}
	outcome, err := t.resave(ctx, steady, files, target.Request{Save: request.Before})
	if outcome.Status == target.Loaded && files.keepOnly(outcome.Saved, request.Save) == nil {
		return files, nil
	}
	process.Discard(files.dir)
	if err != nil {
		return workspace{}, err
	}
	return newWorkspace(t.Extension, t.Layout, request.Save, private)
}

func (t *loader) resave(ctx context.Context, steady int64, files workspace, request target.Request) (target.Outcome, error) {
	save := request.Save
	if err := files.put(save); err != nil {
		return target.Outcome{}, err
	}
	const ticksInTimeout = 10
	allowance := process.Allowance(t.Timeout, save.Size()) * time.Duration(1+request.Ticks/ticksInTimeout)
	budget := process.Budget(t.Memory, save.Size())
	most := steady + budget
	if request.Memory > 0 && request.Memory < most {
		budget, most = request.Memory, request.Memory
	}
	start := time.Now()
	ended, err := t.execute(ctx, files, request.Ticks, allowance, most)
	if err != nil {
		return target.Outcome{}, err
	}
	if !ended.timedOut {
		t.usage.add(ended, time.Since(start))
	}
	outcome := target.Outcome{Status: target.Crashed, Output: ended.output(), Memory: ended.memory, Canaries: ended.canaries}
	switch code := ended.state.ExitCode(); {
	case ended.memory > most:
		outcome.Exhausted, outcome.Reason = true, process.RunawayReason(budget)
	case ended.timedOut:
		outcome.Status, outcome.Reason = target.Hung, fmt.Sprintf("still running after %s", allowance)
	case code == 0 && ended.fault != "":
		outcome.Reason = target.LoggedFault(ended.fault)
	case code == 0:
		if outcome.Saved, err = files.take(save); err != nil {
			outcome.Reason = process.WithCause("exit status 0, but "+files.anonymize(err.Error()), ended.cause())
		} else {
			outcome.Status = target.Loaded
		}
	case slices.Contains(t.Recovered, code):
		outcome.Status, outcome.Reason = target.Recovered, cmp.Or(ended.cause(), process.Ending(ended.state))
	case slices.Contains(t.Refusal, code):
		outcome.Status, outcome.Reason = target.Refused, cmp.Or(ended.cause(), process.Ending(ended.state))
	case process.NeverBegan(ended.state):
		return target.Outcome{}, cannotStart(t.role, t.Command, errors.New(process.WithCause(process.Ending(ended.state), ended.cause())))
	case t.neverReachedGame(ended):
		return target.Outcome{}, cannotStart(t.role, t.Command, errors.New(ended.cause()))
	default:
		outcome.Reason = process.WithCause(process.Ending(ended.state), ended.cause())
	}
	outcome.Input = files.fateOf(save, outcome.Saved)
	if outcome.Input == target.InputChanged && outcome.Status == target.Loaded {
		outcome.Left = files.left(t.Reading)
	}
	return outcome, nil
}

func (t *loader) execute(ctx context.Context, files workspace, ticks int, allowance time.Duration, budget int64) (ending, error) {
	if err := t.interrupted(ctx); err != nil {
		return ending{}, err
	}
	stdout, stderr := &stream{mark: []byte(t.CanaryMark)}, &stream{mark: []byte(t.CanaryMark)}
	cmd := exec.Command(t.program, process.FillIn(t.Command[1:], inPlaceholder, files.in, outPlaceholder, files.out, ticksPlaceholder, strconv.Itoa(ticks))...)
	faults := process.NewFaults(t.Faults)
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.Dir, faults.Watching(stdout), faults.Watching(stderr)
	if !t.hasPlaceholder(outPlaceholder) {
		out, err := os.Create(files.out)
		if err != nil {
			return ending{}, err
		}
		defer func() { _ = out.Close() }() // only the command writes to it
		cmd.Stdout = out
	}
	cmd.Env = append(cmd.Environ(), files.home.Variables(t.Env)...)
	tree, err := process.Start(cmd)
	if err != nil {
		return ending{}, cannotStart(t.role, t.Command, process.ExplainStart(t.program, err))
	}
	defer context.AfterFunc(ctx, tree.Kill)()
	defer context.AfterFunc(t.open, tree.Kill)()
	timer := time.AfterFunc(allowance, tree.Kill)
	stopWatching := tree.Watch(budget)
	err = tree.Wait()
	timedOut, seen := !timer.Stop() && err != nil, stopWatching()
	if cmd.ProcessState == nil {
		return ending{}, err
	}
	return ending{
		state: cmd.ProcessState, timedOut: timedOut, memory: max(seen, tree.Peak()), canaries: stdout.marks + stderr.marks,
		stdout: files.anonymize(stdout.kept.String()), stderr: files.anonymize(stderr.kept.String()), fault: files.anonymize(faults.Take()),
	}, t.interrupted(ctx)
}

func (t *loader) interrupted(ctx context.Context) error {
	if ctx.Err() == nil && t.open.Err() != nil {
		return errors.New("the resave target is closed")
	}
	return ctx.Err()
}

// Converter returns a function that runs a command which turns the file {in} into the file {out}, or with no {out} prints that.
// Any number of goroutines may call it at once.
func Converter(command []string, dir string, timeout time.Duration, realHome bool) (func([]byte) ([]byte, error), error) {
	o := Options{Command: command, Dir: dir, Timeout: timeout, RealHome: realHome, Refusal: []int{}}
	program, err := o.findProgram("format", inPlaceholder)
	if err != nil {
		return nil, err
	}
	steady := new(steadyMemory)
	return func(data []byte) ([]byte, error) {
		tool := newLoader("format", program, o)
		tool.steady = steady
		defer tool.homes.Close() // nobody closes a converter
		outcome, err := tool.Run(context.Background(), target.Request{Save: formats.SingleFile(data)})
		switch {
		case err != nil:
			return nil, err
		case outcome.Status != target.Loaded:
			return nil, fmt.Errorf("%s: %s", strings.Join(command, " "), outcome.Reason)
		case outcome.Saved.IsFolder():
			return nil, fmt.Errorf("%s: %s is a folder, not a file", strings.Join(command, " "), outPlaceholder)
		}
		return outcome.Saved.Data(), nil
	}, nil
}
