package gate_test

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/command/freeze"
	"github.com/compatcheck/compatcheck/internal/command/replay"
	"github.com/compatcheck/compatcheck/internal/command/scan"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/internal/fuzz/search"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

// TestMain lets this binary stand in for the commands of a game's own format, which is JSON after a header.
func TestMain(m *testing.M) {
	if len(os.Args) != 4 || (os.Args[1] != "pack" && os.Args[1] != "unpack") {
		os.Exit(m.Run())
	}
	data, err := os.ReadFile(os.Args[2])
	plain, packed := bytes.CutPrefix(data, []byte(header))
	if !packed {
		plain = append([]byte(header), data...)
	}
	if err != nil || packed != (os.Args[1] == "unpack") || os.WriteFile(os.Args[3], plain, 0o600) != nil {
		os.Exit(1)
	}
}

const header = "SAVE"

// A game changes each file's bytes as it loads and saves them.
type game func([]byte) []byte

func (game) Abilities() target.Abilities { return target.Abilities{} }
func (game) Close() error                { return nil }

func (g game) Run(_ context.Context, request target.Request) (target.Outcome, error) {
	saved := slices.Clone(request.Save)
	for i, file := range saved {
		if !file.IsFolder() {
			saved[i].Data = g(file.Data)
		}
	}
	return target.Outcome{Status: target.Loaded, Saved: saved}, nil
}

var faithful = game(func(data []byte) []byte { return data })

// changing returns a game whose loader changes the values that the patterns match.
func changing(change func(schema.Value) schema.Value, patterns ...string) game {
	return func(data []byte) []byte {
		v, err := json.Parse(data)
		if err != nil {
			return data
		}
		for _, pattern := range patterns {
			for _, at := range v.Find(pattern) {
				v = v.WithAt(at, change(v.At(at)))
			}
		}
		return v.AppendJSON(nil)
	}
}

func zeroing(patterns ...string) game {
	return changing(func(schema.Value) schema.Value { return schema.Int(0) }, patterns...)
}

// inProject moves to a new folder and writes files there: a name, its text, and so on.
func inProject(t testing.TB, files ...string) {
	t.Chdir(t.TempDir())
	write(t, files...)
}

func write(t testing.TB, files ...string) {
	for file := range slices.Chunk(files, 2) {
		require.NoError(t, os.MkdirAll(filepath.Dir(file[0]), 0o750))
		require.NoError(t, os.WriteFile(file[0], []byte(file[1]), 0o600))
	}
}

func withFields(fields ...string) string {
	return "root: Save\ntypes:\n  Save:\n    fields:\n      " + strings.Join(fields, "\n      ") + "\n"
}

func load(t testing.TB) *config.Config {
	cfg, err := config.Load(config.FileName)
	require.NoError(t, err)
	return cfg
}

// opened gives the commands to a project's kinds.
type opened struct{ projects project.Kinds }

func (o opened) Check(ctx context.Context, options run.Options) (*reports.Result, error) {
	return gate.CheckKinds(ctx, o.projects, options)
}

func (o opened) Freeze(ctx context.Context, options run.Options) (*freeze.Frozen, error) {
	return freeze.Run(ctx, o.projects, options)
}

func (o opened) Replay(ctx context.Context, ids []string, options run.Options) (*reports.Replay, error) {
	return replay.Run(ctx, o.projects, ids, options)
}

func (o opened) Scan(ctx context.Context, dir string, options run.Options) (*reports.Scan, error) {
	return scan.Run(ctx, o.projects, dir, options)
}

func (o opened) Fuzz(ctx context.Context, options search.Options) (*reports.Result, error) {
	return search.Run(ctx, o.projects, options)
}

// suite opens the project with g as the target of every kind. A nil game leaves it without one.
func suite(t *testing.T, g game, kinds ...string) opened {
	projects, err := project.OpenKinds(t.Context(), load(t), kinds)
	require.NoError(t, err)
	s := opened{projects}
	for _, p := range s.projects {
		if g != nil {
			// It passes on whatever it is given, so damaged saves would only add noise.
			p.Game.Target, p.Config.Severity = g, maps.Collect(maps.All(p.Config.Severity))
			p.Config.Severity["hostile/*"] = config.Off
		}
	}
	return s
}

var brief = run.Options{Seed: 1, Cases: 30, ReplayCommand: func(id string) string { return id }}

func checkWith(t *testing.T, g game, options run.Options) *reports.Result {
	result, err := suite(t, g).Check(t.Context(), options)
	require.NoError(t, err)
	return result
}

// checkTarget runs the gate, with damaged saves too if they are asked for by name.
func checkTarget(t *testing.T, target target.Target, options run.Options) *reports.Result {
	s := suite(t, faithful)
	s.projects[0].Game.Target = target
	if slices.Contains(options.Only, "hostile") {
		delete(s.projects[0].Config.Severity, "hostile/*")
	}
	result, err := s.Check(t.Context(), options)
	require.NoError(t, err)
	return result
}

func check(t *testing.T, g game) *reports.Result { return checkWith(t, g, brief) }

func frozenBy(t *testing.T, g game) *freeze.Frozen {
	frozen, err := suite(t, g).Freeze(t.Context(), brief)
	require.NoError(t, err)
	return frozen
}

// named gives each finding as its kind, rule and path.
func named(findings []finding.Finding) []string {
	var names []string
	for _, f := range findings {
		names = append(names, strings.TrimSpace(f.Kind+" "+string(f.Rule)+" "+f.Path))
	}
	return names
}

func textOf(t testing.TB, result *reports.Result) string {
	var text strings.Builder
	require.NoError(t, result.WriteText(&text, reports.Style{}))
	return text.String()
}

func single(text string) formats.Save { return formats.SingleFile([]byte(text)) }

func read(t testing.TB, file string) string {
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	return string(data)
}
