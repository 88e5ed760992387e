package trace_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/command/adopt"
	"github.com/compatcheck/compatcheck/internal/command/review"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/reports"
)

// A save is JSON as a script sees it. Each getter panics on a value of another kind, which is a refusal.
type save map[string]any

func (s save) number(key string) float64 { return s[key].(float64) }
func (s save) text(key string) string    { return s[key].(string) }
func (s save) list(key string) []any     { return s[key].([]any) }
func (s save) object(key string) save    { return s[key].(map[string]any) }

func (s save) items(key string) (items []save) {
	for _, item := range s.list(key) {
		items = append(items, item.(map[string]any))
	}
	return items
}

func (s save) rename(from, to string) {
	s[to] = s[from]
	delete(s, from)
}

// upgrades reports whether the save is of version 1, and stamps it with 2.
func (s save) upgrades() bool {
	isOld := s.number("version") == 1
	s["version"] = 2
	return isOld
}

// A game is a project that init has set up from samples alone, with a loader in this process.
type game struct {
	*testing.T
	dir   string
	load  func(save)
	loads atomic.Int64
	// catchesNothing makes a crash of what would be a refusal.
	catchesNothing    bool
	startsAnewIfEmpty bool
	// ends, if set, gives what becomes of a save that never comes back. Its status is "" for any other.
	ends func(save) target.Outcome
	// spoil, if set, is a fault of the game's writer.
	spoil *strings.Replacer
	// faults holds the errors of the last check, for review.
	faults *review.Faults
}

// newGame takes one text for each version, with a sample on each line.
func newGame(t *testing.T, load func(save), versions ...string) *game {
	g := &game{T: t, dir: t.TempDir(), load: load}
	options := adopt.Options{Dir: g.dir, Resave: []string{"game", "{in}", "{out}"}}
	for v, samples := range versions {
		folder := filepath.Join(g.dir, "saves", string(rune('1'+v)))
		require.NoError(t, os.MkdirAll(folder, 0o750))
		for i, sample := range strings.Split(samples, "\n") {
			require.NoError(t, os.WriteFile(filepath.Join(folder, string(rune('a'+i))+".json"), []byte(sample), 0o600))
		}
		options.Paths = append(options.Paths, folder)
	}
	_, err := adopt.Init(t.Context(), options)
	require.NoError(t, err)
	return g
}

func (*game) Abilities() target.Abilities { return target.Abilities{} }
func (*game) Close() error                { return nil }

func (g *game) Run(_ context.Context, request target.Request) (outcome target.Outcome, _ error) {
	g.loads.Add(1)
	defer func() {
		if cause := recover(); cause != nil {
			outcome = target.Outcome{Status: either(g.catchesNothing, target.Crashed, target.Refused), Reason: fmt.Sprint(cause)}
		}
	}()
	if g.startsAnewIfEmpty && request.Save.Size() == 0 {
		return target.Outcome{Status: target.Loaded, Saved: formats.SingleFile([]byte(`{"version":2,"bag":{}}`))}, nil
	}
	var s save
	if err := json.Unmarshal(request.Save.Data(), &s); err != nil {
		panic(err)
	}
	if g.ends != nil {
		if end := g.ends(s); end.Status != "" {
			return end, nil
		}
	}
	g.load(s)
	data, err := json.Marshal(s)
	if g.spoil != nil {
		data = []byte(g.spoil.Replace(string(data)))
	}
	return target.Outcome{Status: target.Loaded, Saved: formats.SingleFile(data)}, err
}

func (g *game) open() *project.Project {
	cfg, err := config.Load(g.dir)
	require.NoError(g, err)
	p, err := project.OpenWith(g.Context(), cfg, g)
	require.NoError(g, err)
	return p
}

func (g *game) options() run.Options {
	return run.Options{Seed: 1, Jobs: 1, Only: []string{"schema", "roundtrip", "forward"}}
}

func (g *game) check() *reports.Result {
	options := g.options()
	g.faults = &review.Faults{}
	options.OnError = g.faults.Add
	result, err := gate.Check(g.Context(), g.open(), options)
	require.NoError(g, err)
	return result
}

func (g *game) found(severity finding.Severity) []finding.Finding {
	return slices.DeleteFunc(g.check().Findings, func(f finding.Finding) bool { return f.Severity != severity })
}

// errors returns the rule and the path of each.
func (g *game) errors() []string { return named(g.found(finding.Error)) }

func named(found []finding.Finding) (names []string) {
	for _, f := range found {
		names = append(names, string(f.Rule)+" "+f.Path)
	}
	return names
}

// review has the questions of a new check.
func (g *game) review() *review.Review {
	findings := g.check().Findings
	return &review.Review{Kinds: project.Kinds{g.open()}, Options: g.options(), Open: g.faults.Questions(findings)}
}

func (g *game) record() { require.NoError(g, g.review().Record(g.Context())) }

func (g *game) read(file string) string {
	data, err := os.ReadFile(filepath.Join(g.dir, file))
	require.NoError(g, err)
	return string(data)
}

func (g *game) write(file, content string) {
	require.NoError(g, os.WriteFile(filepath.Join(g.dir, file), []byte(content), 0o600))
}
