package demo

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	frozen "github.com/compatcheck/compatcheck/corpus/demo"
	"github.com/compatcheck/compatcheck/internal/command/adopt"
	"github.com/compatcheck/compatcheck/internal/command/review"
	"github.com/compatcheck/compatcheck/internal/demo/bugs"
	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/launch"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

var learnedSeeds = flag.Int64("learned", 0, "measure the bugs that are found from samples alone, and check the correct game so on this many seeds")

// A blackBox only loads and saves, as a game in another language does.
type blackBox struct{ target.Target }

func (blackBox) Abilities() target.Abilities { return target.Abilities{LongLived: true} }

func (b blackBox) Run(ctx context.Context, request target.Request) (target.Outcome, error) {
	outcome, err := b.Target.Run(ctx, request)
	outcome.State = schema.Value{}
	return outcome, err
}

// fromSamples runs init on three saves of each version. They hold small values and no edges: a full game, a new one and another.
func fromSamples(t *testing.T) (dir string) {
	dir = t.TempDir()
	options := adopt.Options{Dir: dir, Resave: []string{"game", "{in}", "{out}"}, Stamp: "/Versions/" + game.Main.GUID}
	for version := 1; version <= game.Version; version++ {
		folder := filepath.Join(dir, "saves", strconv.Itoa(version))
		require.NoError(t, os.MkdirAll(folder, 0o750))
		names, err := fs.Glob(frozen.History, fmt.Sprint(version, "/saves/frozen-00[123]-*"))
		require.NoError(t, err)
		for i, name := range names {
			data, err := fs.ReadFile(frozen.History, name)
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(filepath.Join(folder, fmt.Sprint("slot", i, ".json")), data, 0o600))
		}
		options.Paths = append(options.Paths, folder)
	}
	_, err := adopt.Init(t.Context(), options)
	require.NoError(t, err)
	return dir
}

func withBlackBox(t *testing.T, dir string, use func(*project.Project), planted ...bugs.Bug) {
	cfg, err := config.Load(dir)
	require.NoError(t, err)
	cfg.Target = configure(dir, planted).Target
	worker, err := launch.Self(t.Context(), cfg, testName(planted), dir)
	require.NoError(t, err)
	p, err := project.OpenWith(t.Context(), cfg, blackBox{worker})
	require.NoError(t, err)
	use(p)
	require.NoError(t, p.Close())
}

func checkLearned(t *testing.T, dir string, options run.Options, planted ...bugs.Bug) (result *reports.Result) {
	withBlackBox(t, dir, func(p *project.Project) {
		var err error
		result, err = gate.Check(t.Context(), p, options)
		require.NoError(t, err)
	}, planted...)
	return result
}

func errorsOf(result *reports.Result) (errors []string) {
	for _, f := range result.Findings {
		if f.Severity == finding.Error {
			errors = append(errors, string(f.Rule)+" "+f.Path)
		}
	}
	return errors
}

// givenUp is what the game's history drops.
var givenUp = []string{
	"forward/lost /Globals/*/Data/cheats", "forward/lost /Globals/*/Data/Extra/*", "forward/lost /Globals/*/Data/done",
}

func TestFromSamplesAloneTheCorrectGameLosesOnlyWhatItGivesUp(t *testing.T) {
	dir := fromSamples(t)
	options := run.Options{Only: []string{"schema", "roundtrip", "forward"}}
	if *learnedSeeds > 0 {
		options.Only = nil
	}
	for seed := range max(1, *learnedSeeds) {
		options.Seed = seed + 1
		result := checkLearned(t, dir, options)
		if !assert.ElementsMatch(t, givenUp, errorsOf(result)) {
			require.NoError(t, result.WriteText(t.Output(), reports.Style{}))
		}
	}
}

func TestBugsFoundFromSamplesAlone(t *testing.T) {
	if *learnedSeeds == 0 {
		t.Skip("slow; run with -learned 20")
	}
	first, recorded := fromSamples(t), fromSamples(t)
	var faults review.Faults
	options := run.Options{Seed: 1, OnError: faults.Add}
	r := review.Review{Options: options, Open: faults.Questions(checkLearned(t, recorded, options).Findings)}
	withBlackBox(t, recorded, func(p *project.Project) {
		r.Kinds = project.Kinds{p}
		for _, q := range r.Open {
			require.NoError(t, r.Accept(t.Context(), []string{q.Finding.ID}, "given up"))
		}
		require.NoError(t, r.Record(t.Context()))
	})
	require.Empty(t, errorsOf(checkLearned(t, recorded, options)))

	var all, atFirst, onceRecorded int
	for _, bug := range bugs.All() {
		if (bug.Family() != finding.RoundTrip && bug.Family() != finding.Forward) || !regexp.MustCompile(*bugPattern).MatchString(bug.Name) {
			continue
		}
		news := slices.DeleteFunc(errorsOf(checkLearned(t, first, options, bug)), func(e string) bool { return slices.Contains(givenUp, e) })
		changes := errorsOf(checkLearned(t, recorded, options, bug))
		t.Logf("%s\n\t%q\n\t%q", bug.Name, news, changes)
		all, atFirst, onceRecorded = all+1, atFirst+min(1, len(news)), onceRecorded+min(1, len(changes))
	}
	t.Logf("of %d bugs, %d are found on a first run and %d once the correct game is recorded", all, atFirst, onceRecorded)
	assert.GreaterOrEqual(t, 100*atFirst, 60*all)
	assert.GreaterOrEqual(t, 100*onceRecorded, 90*all)
}
