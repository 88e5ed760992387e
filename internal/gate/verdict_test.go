package gate_test

import (
	"context"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/fuzz/search"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

func gzipped(t *testing.T, text string) string {
	format, err := formats.Parse("gzip+opaque")
	require.NoError(t, err)
	data, err := formats.Rewrap(format, []byte(text))
	require.NoError(t, err)
	return string(data)
}

func TestASaveThatCannotBeParsedStillReachesTheGame(t *testing.T) {
	inTwoVersions(t, "gold: int32")
	write(t, "compat/1/saves/old.sav", "gold=5\n")
	result := checkTarget(t, refusing(stamping(2)), brief)
	require.Equal(t, []string{"forward/refused"}, errorsIn(result))
	assert.Contains(t, result.Findings[0].Message, "old.sav")

	result = check(t, replacing("gold=5\n", `{"gold":5}`).then(stamping(2)))
	assert.True(t, result.OK)
	assert.Equal(t, 1, result.Versions[0].StoredSaves)
	assert.Contains(t, textOf(t, result), "old.sav, but its values are not compared")
}

func TestAMisfiledSaveIsJudgedByItsStamp(t *testing.T) {
	inTwoVersions(t, "gold: {type: int32, seen: [1]}")
	write(t, "compat/2/saves/old.json", `{"version":1,"gold":77}`)
	assert.Empty(t, errorsIn(check(t, stamping(2))))
	assert.Equal(t, []string{"forward/lost /gold"}, errorsIn(check(t, replacing("77", "0").then(stamping(2)))))
}

func TestGeneratedSavesFollowTheirVersionsWrapper(t *testing.T) {
	inTwoVersions(t, "gold: int32")
	write(t, "compat/1/saves/a.sav", gzipped(t, `{"version":1,"gold":5}`))
	format, err := formats.Parse("gzip+json")
	require.NoError(t, err)
	unpacks := func(then game) picky {
		return picky{
			game(func(data []byte) []byte {
				if plain, err := formats.Plain(format, data); err == nil {
					return then(plain)
				}
				return data
			}).then(stamping(2)),
			func(save schema.Value, _ []byte) target.Outcome {
				if holding("/version", 1)(save) {
					return target.Outcome{Status: target.Refused, Reason: "no version 1 save was ever plain"}
				}
				return target.Outcome{}
			},
		}
	}
	result := checkTarget(t, unpacks(faithful), brief)
	assert.Empty(t, result.Findings)
	assert.Greater(t, result.Versions[0].Cases, 10)
	assert.Equal(t, []string{"forward/lost /gold"}, errorsIn(checkTarget(t, unpacks(replacing(`:5}`, `:0}`)), run.Options{Cases: 1})))
}

func TestARealSaveMayNotBeRefusedForWhatAFormulaCannotDo(t *testing.T) {
	inProject(t, yaml, "versions: [1, 2]", first, withFields("n: {type: int32, seen: [1, 2]}"), "compat/2/schema.yaml", withFields("n: {type: int8, from: old.n}"),
		"compat/1/saves/rich.json", `{"n":5000}`)
	assert.Equal(t, []string{"forward/refused"}, errorsIn(checkTarget(t, refusing(faithful, holding("/n", 5000)), brief)))
}

func TestAnLFSPointerIsNoSave(t *testing.T) {
	inProject(t, yaml, "versions: [1]", first, withFields("gold: int32"),
		"compat/1/saves/a.json", "version https://git-lfs.github.com/spec/v1\noid sha256:"+strings.Repeat("a", 64)+"\nsize 12\n")
	result := check(t, faithful)
	assert.False(t, result.OK)
	assert.Empty(t, result.Findings)
	assert.Regexp(t, "a.json: this is a Git LFS pointer", result.Incomplete[0])
}

func TestARunThatTestsNoSaveIsNoPass(t *testing.T) {
	inProject(t, yaml, "versions: [1]", first, withFields("gold: int32"))
	for only, passes := range map[string]bool{"schema": true, "roundtrip": true, "forward": false, "world": false, "schema,apply": false} {
		assert.Equal(t, passes, checkWith(t, faithful, run.Options{Cases: 3, Only: strings.Split(only, ",")}).OK, only)
	}
}

func TestDamageThatNeedsNoValidSaveIsAlwaysTried(t *testing.T) {
	inProject(t, yaml, "versions: [1]", first, withFields("gold: int32"))
	cannotSave := picky{ends: func(save schema.Value, data []byte) target.Outcome {
		if len(data) == 0 {
			return target.Outcome{Status: target.Crashed, Reason: "index out of range"}
		}
		return target.Outcome{Status: target.Refused, Saving: len(save.Members()) > 0}
	}}
	assert.Equal(t, []string{"hostile/crash"}, errorsIn(checkTarget(t, cannotSave, run.Options{Only: []string{"hostile"}})))
}

func TestACaseIsASaveThatTheGameHasNotBeenGiven(t *testing.T) {
	inProject(t, yaml, "versions: [1]", first, withFields("on: bool", "gold: {type: int32, seen: [5]}", "hp: {type: int32, seen: [1, 2]}", "at: {type: time, volatile: true, seen: ['2020-01-01T00:00:00Z']}"))
	for _, jobs := range []int{1, 4} {
		var loads atomic.Int64
		counting := game(func(data []byte) []byte {
			loads.Add(1)
			return data
		})
		row := checkWith(t, counting, run.Options{Jobs: jobs}).Versions[0]
		assert.Equal(t, 4, row.Cases)
		assert.Less(t, loads.Load(), int64(40), "the repeats are not run")
		assert.Equal(t, reports.Count{Covered: 2, Total: 3}, row.Coverage.Fields)
		assert.Contains(t, row.Coverage.Missed, "/gold: a second value")
	}
}

func TestAFieldThatIsNotComparedIsNotCovered(t *testing.T) {
	inProject(t, yaml, "versions: [1]\nformat: json", first, withFields("gold: int32"))
	row := checkTarget(t, refusing(faithful, func(save schema.Value) bool { return !holding("/gold", 0)(save) }), brief).Versions[0]
	assert.Equal(t, reports.Count{Total: 1}, row.Coverage.Fields)
}

func TestALoadMustLeaveItsFileAlone(t *testing.T) {
	inProject(t, yaml, "versions: [1]", first, withFields("gold: int32"))
	onDamage := func(fate target.InputFate) picky {
		return picky{faithful, func(save schema.Value, _ []byte) target.Outcome {
			if save.Exists() {
				return target.Outcome{}
			}
			return target.Outcome{Status: target.Refused, Input: fate}
		}}
	}
	options := run.Options{Cases: 8, Only: []string{"roundtrip", "hostile"}}
	assert.Empty(t, checkTarget(t, onDamage(target.InputKept), options).Findings)
	assert.Equal(t, []string{"hostile/file-changed"}, errorsIn(checkTarget(t, onDamage(target.InputDeleted), options)))
	result := checkTarget(t, onDamage(target.InputSetAside), options)
	assert.Equal(t, []string{"hostile/file-changed"}, named(result.Findings))
	assert.True(t, result.OK)

	overwrites := picky{ends: func(save schema.Value, data []byte) target.Outcome {
		if !save.Exists() {
			return target.Outcome{Status: target.Refused}
		}
		return target.Outcome{Status: target.Loaded, Saved: formats.SingleFile(data), Input: target.InputChanged}
	}}
	assert.Equal(t, []string{"roundtrip/file-changed"}, errorsIn(checkTarget(t, overwrites, options)))
}

// A failing target stops working at its nth request.
type failing struct {
	game
	left *atomic.Int64
	fail func() error
}

func (f failing) Run(ctx context.Context, request target.Request) (target.Outcome, error) {
	if f.left.Add(-1) < 0 {
		return target.Outcome{}, f.fail()
	}
	return f.game.Run(ctx, request)
}

func TestARunThatIsCutShortAnywhereGivesItsFindingsAndNoPass(t *testing.T) {
	inProject(t, yaml, "versions: [1]\nwaivers: [{rule: hostile/memory, reason: Not reached.}]", first, withFields("gold: int32", "hp: int32"))
	for _, requests := range []int64{3, 10, 40, 70} {
		for _, interrupts := range []bool{true, false} {
			ctx, cancel := context.WithCancel(t.Context())
			target := failing{game: zeroing("/gold"), left: new(atomic.Int64), fail: func() error {
				if interrupts {
					cancel()
					return ctx.Err()
				}
				return syscall.ENOSPC
			}}
			target.left.Store(requests)
			s := suite(t, faithful)
			s.projects[0].Game.Target = target
			delete(s.projects[0].Config.Severity, "hostile/*")
			options := brief
			options.Jobs = 1
			result, err := s.Check(ctx, options)
			cancel()
			require.NoError(t, err)
			assert.Contains(t, errorsIn(result), "roundtrip/lost /gold")
			assert.NotContains(t, errorsIn(result), "schema/unused-waiver")
			assert.NotEmpty(t, result.Incomplete, requests)
			assert.FileExists(t, result.Findings[0].Input)
			require.NoError(t, os.RemoveAll("compat/findings"))
		}
	}
}

func TestAnInterruptedRunPassesNothingAndKeepsTheBaseline(t *testing.T) {
	inProject(t, yaml, "versions: [1]", first, withFields("gold: int32"))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var loads atomic.Int64
	result, err := suite(t, func(data []byte) []byte {
		if loads.Add(1) == 5 {
			cancel()
		}
		return data
	}).Check(ctx, updating)
	require.NoError(t, err)
	assert.False(t, result.OK)
	assert.Equal(t, "untested", string(result.Versions[0].Status))
	assert.NoFileExists(t, "compat/baseline.json")
}

func TestAFindingThatCannotBeStoredIsShown(t *testing.T) {
	inProject(t, yaml, "versions: [1]", first, withFields("gold: int32"), "compat/findings", "a file is in the way")
	result := check(t, zeroing("/gold"))
	assert.Equal(t, []string{"roundtrip/lost /gold"}, errorsIn(result))
	assert.Empty(t, result.Findings[0].Replay)
	assert.Contains(t, textOf(t, result), "could not be stored")
}

func TestAKindThatCannotRunCostsNoOtherItsFindings(t *testing.T) {
	inProject(t, yaml, "versions: [1]\nkinds: {profile: {}, world: {}}", "compat/profile/1/schema.yaml", withFields("gold: int32"), "compat/world/1/schema.yaml", withFields("day: int32"))
	s := suite(t, zeroing("/gold"))
	s.projects[1].Game.Target = failing{left: new(atomic.Int64), fail: func() error { return syscall.ENOSPC }}
	result, err := s.Check(t.Context(), brief)
	require.NoError(t, err)
	assert.Equal(t, []string{"profile roundtrip/lost /gold"}, errorsIn(result))
	assert.Contains(t, result.Incomplete[0], "kind world")
}

func TestSavesOfAnUnlistedVersionFailTheGate(t *testing.T) {
	inProject(t, yaml, "versions: [1]", first, withFields("gold: int32"), "compat/2/schema.yaml", withFields("gold: int32"))
	assert.True(t, check(t, faithful).OK, "a version may be in the making")
	write(t, "compat/2/saves/a.json", `{"gold":1}`)
	assert.Equal(t, []string{"schema/version-unlisted"}, errorsIn(check(t, faithful)))
}

func TestASearchTakesOnlyAKnownCauseForKnown(t *testing.T) {
	inProject(t, yaml, "versions: [1]", first, withFields("gold: int32"))
	crashing := func(onZero string) picky {
		return picky{faithful, func(save schema.Value, data []byte) target.Outcome {
			switch {
			case len(data) == 0:
				return target.Outcome{Status: target.Crashed, Reason: "EOFError"}
			case onZero != "" && !save.Exists():
				return target.Outcome{Status: target.Crashed, Reason: onZero}
			case !save.Exists():
				return target.Outcome{Status: target.Refused}
			}
			return target.Outcome{}
		}}
	}
	options := run.Options{Only: []string{"hostile"}, UpdateBaseline: true}
	require.Equal(t, []string{"hostile/crash"}, named(checkTarget(t, crashing(""), options).Known))
	search := func(target target.Target) *reports.Result {
		s := suite(t, nil)
		s.projects[0].Game.Target = target
		result, err := s.Fuzz(t.Context(), search.Options{Options: run.Options{Cases: 400, Only: options.Only}})
		require.NoError(t, err)
		return result
	}
	assert.Empty(t, errorsIn(search(crashing(""))))
	assert.Contains(t, errorsIn(search(crashing("SyntaxError"))), "hostile/crash")
}

// A reloading game does a round trip in one call, and loses gold in any other environment.
type reloading struct {
	game
	reloads *atomic.Int64
}

func (reloading) Abilities() target.Abilities { return target.Abilities{State: true} }

func (r reloading) Run(ctx context.Context, request target.Request) (target.Outcome, error) {
	if request.State.Exists() {
		request.Save = formats.SingleFile(request.State.AppendJSON(nil))
	}
	return r.game.Run(ctx, request)
}

func (r reloading) Reload(_ context.Context, state schema.Value) (saved, loaded target.Outcome, err error) {
	r.reloads.Add(1)
	return target.Outcome{Status: target.Loaded, Saved: formats.SingleFile(state.AppendJSON(nil))}, target.Outcome{Status: target.Loaded, State: state}, nil
}

func (r reloading) With([]string) target.Target {
	return reloading{zeroing("/gold"), new(atomic.Int64)}
}

func TestAQuickRoundTripDoesNotStandForAnotherEnvironment(t *testing.T) {
	inProject(t, yaml, "versions: [1]", first, withFields("gold: int32"))
	s, quick := suite(t, faithful), reloading{faithful, new(atomic.Int64)}
	s.projects[0].Game.Target = quick
	s.projects[0].Config.Target.Environments = []config.Environment{{Name: "abroad"}}
	result, err := s.Check(t.Context(), run.Options{Seed: 1, Cases: 100})
	require.NoError(t, err)
	assert.Positive(t, quick.reloads.Load())
	assert.Equal(t, []string{"roundtrip/environment /gold"}, named(result.Findings))
}
