package gotarget

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
	"github.com/compatcheck/compatcheck/internal/target/home"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

// Dir returns the folder of the game's package.
func (t *Target) Dir() string { return t.pool.command.dir }

// FuzzTests returns the package's fuzz tests that call this function of the harness.
func (t *Target) FuzzTests(call string) ([]string, error) {
	if s := t.pool.command.suite; s != nil {
		return s.callers("Fuzz", call), nil
	}
	return nil, errNoSource
}

var errNoSource = errors.New("the game was not built from its source")

// A fuzzEngine is a test binary that counts the game's coverage.
type fuzzEngine struct{ command command }

// BuildFuzzer has counters put only in what the harness and the standard library do not
// bring. Those of "go test -fuzz" are in every package, and are all read after each input.
func (t *Target) BuildFuzzer(ctx context.Context) (target.FuzzEngine, error) {
	const harness, notStandard = libraryPath + "/harness", "{{if not .Standard}}{{.ImportPath}}{{end}}"
	c := t.pool.command
	c.program = filepath.Join(c.scratch, "fuzz.test.exe")
	all, err := c.builder.run(ctx, "list", "-deps", "-test", "-f", notStandard, ".")
	if err != nil {
		return nil, err
	}
	ours, err := c.builder.run(ctx, "list", "-deps", "-f", notStandard, harness)
	if err != nil {
		return nil, err
	}
	arguments, leftOut := []string{"test", "-c", "-vet=off", "-o", c.program}, strings.Fields(ours)
	for _, pkg := range slices.Compact(slices.Sorted(strings.FieldsSeq(all))) {
		if !strings.HasPrefix(pkg, "[") && !slices.Contains(leftOut, pkg) {
			arguments = append(arguments, "-gcflags="+pkg+"=-d=libfuzzer")
		}
	}
	if _, err := c.builder.run(ctx, append(arguments, ".")...); err != nil {
		return nil, fmt.Errorf("the fuzz tests do not build: %w", err)
	}
	return &fuzzEngine{c}, nil
}

var executionsSoFar = regexp.MustCompile(`^fuzz: elapsed: .*?(?:execs: |gathering baseline coverage: )(\d+)`)

// Run fuzzes until the time is up, the context ends, or the game takes a fuzzing process down with it.
func (f *fuzzEngine) Run(ctx context.Context, round target.FuzzRound) (died bool, err error) {
	c, log := f.command, &fuzzLog{progress: round.Progress}
	cmd := exec.Command(c.program, "-test.run=^$", "-test.fuzz="+runPattern(round.Test), "-test.fuzzcachedir="+round.Cache, //nolint:noctx // the tree is killed below
		"-test.fuzztime="+round.Time.String(), "-test.parallel="+strconv.Itoa(round.Jobs))
	private, err := home.New(c.realHome)
	if err != nil {
		return false, err
	}
	defer private.Discard()
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.dir, log, log
	cmd.Env = slices.Concat(cmd.Environ(), c.environment(private), round.Env)
	defer seedsOf(c.dir, round.Test).restore()
	tree, err := process.Start(cmd)
	if err != nil {
		return false, err
	}
	overdue, cancel := context.WithTimeout(ctx, round.Time+startAllowance)
	defer cancel()
	defer context.AfterFunc(overdue, tree.Kill)()
	ending := tree.Wait()
	if !log.began && ctx.Err() == nil {
		return false, fmt.Errorf("%s did not start to fuzz:\n%s", round.Test, process.Excerpt(log.String()))
	}
	return ending != nil && ctx.Err() == nil, nil
}

// A fuzzLog reads what Go's fuzzer prints.
type fuzzLog struct {
	process.Output
	progress func(int64)
	partial  []byte
	began    bool
}

func (l *fuzzLog) Write(p []byte) (int, error) {
	const longestLine = 4 << 10
	lines := bytes.Split(append(l.partial, p...), []byte("\n"))
	last := lines[len(lines)-1]
	for _, line := range lines[:len(lines)-1] {
		if match := executionsSoFar.FindSubmatch(line); match != nil {
			n, _ := strconv.ParseInt(string(match[1]), 10, 64)
			l.began = true
			l.progress(n)
		}
	}
	l.partial = last[:min(len(last), longestLine)]
	return l.Output.Write(p)
}

// A Local is a game in this very process, where a fuzzer can see its coverage; see [worker.Local].
type Local struct {
	game   worker.Game
	worker *worker.Local
	pool   *pool
	home   *home.Home
}

// MoveIn makes the target run the game in this process from now on, unless a request asks for a fresh one.
// The home is the one that this process has.
func (t *Target) MoveIn(game worker.Game, h *home.Home) *Local {
	h.Started()
	t.pool.local = &Local{game: game, worker: worker.NewLocal(game), pool: t.pool, home: h}
	return t.pool.local
}

func (l *Local) ask(request *protocol.Message) (response, error) {
	_ = l.home.Reset() // whatever fails here is judged again in a worker
	if err := l.worker.Serve(request); err != nil {
		return response{}, err
	}
	r, err := readResponse(l.worker.Read)
	if err == nil && r.Kind == protocol.Crashed {
		r.output = trimTrace(string(r.Data))
	}
	return r, err
}

// survives runs the game with nothing of the harness in between.
func (l *Local) survives(save formats.Save, work func()) bool {
	limits := &protocol.Message{Save: save, Allowance: process.Allowance(l.pool.timeout, save.Size()), Memory: l.pool.memory}
	reply := l.worker.Guarded(limits, func() *protocol.Message {
		work()
		return &protocol.Message{Kind: protocol.Done}
	})
	return reply.Kind == protocol.Done
}

// Resave loads a save and saves it again, and reports whether the game survives.
// It and its kin call mark just before the part whose coverage counts.
func (l *Local) Resave(save formats.Save, mark func()) bool {
	save = slices.Clone(save)
	for i := range save {
		save[i].Data = slices.Clone(save[i].Data)
	}
	return l.survives(save, func() {
		mark()
		if state, err := l.game.Read(save); err == nil {
			_, _ = l.game.Write(state)
		}
	})
}

// Apply gives an entry to an object of a new game, after some actions.
func (l *Local) Apply(actions []target.Step, id, entry string, mark func()) bool {
	return l.survives(nil, func() {
		live := l.game.Start()
		for _, a := range actions {
			if act := live.Actions[a.Name]; act != nil {
				act(a.Which, a.Amount)
			}
		}
		mark()
		live.Apply(id, entry)
	})
}

// Carry loads a save, and applies what is captured of each object.
func (l *Local) Carry(save formats.Save, mark func()) bool {
	return l.survives(save, func() {
		live := l.game.Start()
		var entries [][2]string
		if live.Load != nil && live.Load(slices.Clone(save.Data())) == nil {
			for _, o := range live.Objects() {
				if entry := live.Capture(o.ID); entry != "" {
					entries = append(entries, [2]string{o.ID, entry})
				}
			}
		}
		mark()
		for _, e := range entries {
			live.Apply(e[0], e[1])
		}
	})
}
