package gate_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/command/inspect"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/reports"
)

var folderSchema = withFields("world: {type: World, file: world.json}", `players: {type: "map<string,Player>", file: players/*.json}`) +
	"  World: {fields: {day: int32}}\n  Player: {fields: {gold: int32, name: string}}\n"

func scanned(t *testing.T, g game, dir string) (rows []string) {
	scan, err := suite(t, g).Scan(t.Context(), dir, brief)
	require.NoError(t, err)
	for _, save := range scan.Saves {
		rows = append(rows, fmt.Sprint(save.Kind, ":", save.File, ":", save.Status))
	}
	return rows
}

func TestFolderSaves(t *testing.T) {
	inProject(t, first, folderSchema, yaml, "versions: [1]",
		"saves/a/world.json", `{"day":1}`, "saves/a/players/ann.json", `{"gold":5,"name":""}`, "saves/b/world.json", `{"day":2}`)
	frozen, err := suite(t, faithful).Freeze(t.Context(), run.Options{Cases: 3, Saves: 3})
	require.NoError(t, err)
	assert.Equal(t, 3, frozen.Saves)
	result := check(t, zeroing("/gold"))
	require.Equal(t, []string{"roundtrip/lost /players/*/gold"}, named(result.Findings))
	assert.Regexp(t, `^players/.+\.json$`, result.Findings[0].File)
	assert.DirExists(t, result.Findings[0].Input)

	replay, err := suite(t, zeroing("/gold")).Replay(t.Context(), nil, brief)
	require.NoError(t, err)
	assert.Equal(t, result.Findings[0].Input, replay.Findings[0].Finding.Input)

	assert.Equal(t, []string{":a:loses-data", ":b:loads"}, scanned(t, zeroing("/gold"), "saves"))
	assert.Equal(t, []string{":saves/a:loads"}, scanned(t, faithful, "saves/a"))
}

func TestKindsGiveOneResult(t *testing.T) {
	const kinds = "versions: [1]\nkinds: {profile: {}, world: {}}\n"
	inProject(t, "compat/world/1/schema.yaml", folderSchema, "compat/profile/1/schema.yaml", withFields("gold: int32"), yaml, kinds,
		"saves/a/world.json", `{"day":1}`, "saves/me.json", `{"gold":5}`)
	result := check(t, zeroing("/gold"))
	require.Equal(t, []string{"profile roundtrip/lost /gold", "world roundtrip/lost /players/*/gold"}, named(result.Findings))
	assert.Equal(t, []string{"profile", "world"}, []string{result.Versions[0].Kind, result.Versions[1].Kind})

	replay, err := suite(t, faithful).Replay(t.Context(), []string{result.Findings[1].ID}, brief)
	require.NoError(t, err)
	assert.Equal(t, []reports.Replayed{{ID: result.Findings[1].ID, Kind: "world", Rule: "roundtrip/lost", Version: "1", Path: "/players/*/gold", Status: "fixed"}}, replay.Findings)
	assert.Equal(t, []string{"profile:me.json:loads", "world:a:loads"}, scanned(t, faithful, "saves"))

	assert.Equal(t, "refused", frozenBy(t, zeroing("/day")).Status)
	assert.NoFileExists(t, "compat/profile/1/frozen.json")
	assert.Len(t, frozenBy(t, faithful).Kinds, 2)

	write(t, yaml, kinds+"waivers: [{rule: forward/lost, path: /world/day, reason: Reset.}]")
	assert.Equal(t, []string{"world roundtrip/lost /world/day"}, named(check(t, zeroing("/day")).Findings))
	assert.Equal(t, []string{"schema/unused-waiver /world/day"}, named(check(t, faithful).Findings))
	alone, err := suite(t, faithful, "profile").Check(t.Context(), brief)
	require.NoError(t, err)
	assert.True(t, alone.OK)
	_, err = project.OpenKinds(t.Context(), load(t), []string{"wrold"})
	assert.ErrorContains(t, err, `did you mean "world"`)
}

func TestAFormatOfTheGamesOwn(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	const format = "versions: [1]\nformat: {decode: [%q, unpack, '{in}', '{out}'], encode: [%q, pack, '{in}', '{out}']}"
	inProject(t, first, withFields("on: bool"), yaml, fmt.Sprintf(format, self, self), "a.sav", header+`{"on":true}`)
	assert.Positive(t, frozenBy(t, faithful).Saves)
	assert.Empty(t, named(check(t, faithful).Findings))
	assert.Equal(t, []string{"roundtrip/unreadable"}, named(check(t, replacing(header, "")).Findings))

	report, err := inspect.Run(t.Context(), "a.sav", "", "b.sav", nil, limit.Limits{})
	require.NoError(t, err)
	assert.NotNil(t, report)
	rewritten, _ := os.ReadFile("b.sav")
	assert.Regexp(t, `^SAVE\{\s*"on": ?true`, string(rewritten))

	// This one is found, and fails only when it is first run, on what the game wrote.
	require.NoError(t, os.WriteFile("broken.exe", []byte("#!/no/such/interpreter\n"), 0o700))
	write(t, yaml, fmt.Sprintf(format, "./broken.exe", self))
	_, err = suite(t, faithful).Check(t.Context(), brief)
	assert.ErrorContains(t, err, "cannot start")
}

func stamped(world, pet int, more ...string) string {
	return withFields(append(more, fmt.Sprintf("v: {type: int32, const: %d}", world), "pets: list<Pet>")...) +
		fmt.Sprintf("  Pet: {fields: {v: {type: int32, const: %d}}}\n", pet)
}

func TestEveryStampTellsTheVersion(t *testing.T) {
	inProject(t, yaml, "versions: [1, 2, 3]\nstamp: [/v, /pets/*/v]",
		first, stamped(1, 1), "compat/2/schema.yaml", stamped(1, 2), "compat/3/schema.yaml", stamped(2, 2))
	p := suite(t, nil).projects[0]
	for save, want := range map[string]string{
		`{"v":1,"pets":[{"v":1}]}`: "1", `{"v":1,"pets":[{"v":2}]}`: "2", `{"v":1,"pets":[]}`: "2", `{"v":2}`: "3", `{"v":2,"pets":[{"v":1}]}`: "",
	} {
		assert.Same(t, p.Versions.Find(want), p.Identify(single(save)).Version, save)
	}
}

func TestAHotfixFollowsItsParent(t *testing.T) {
	const versions = "versions: [1, 2, {version: 1.1, parent: 1}, 3]\n"
	inProject(t, first, withFields("a: int32", "b: int32"), "compat/1.1/schema.yaml", withFields("a: int32", "b: int32"),
		"compat/2/schema.yaml", withFields("a: int32"), "compat/3/schema.yaml", withFields("a: int32"))
	for oldest, want := range map[string][]string{
		"1":   {"loses-data", "loads", "loses-data", "loads"},
		"1.1": {"unsupported", "loads", "loses-data", "loads"},
		"2":   {"unsupported", "loads", "unsupported", "loads"},
	} {
		write(t, yaml, versions+"oldest: "+oldest)
		var statuses []string
		for _, v := range check(t, faithful).Versions {
			statuses = append(statuses, string(v.Status))
		}
		assert.Equal(t, want, statuses, oldest)
	}
}

func TestTwoProjectsKeepTheirOwnReadingLimits(t *testing.T) {
	const save = `{"gold":[[1]]}`
	openWith := func(reading string) *project.Project {
		inProject(t, first, withFields("gold: any"), yaml, "versions: [1]\nreading: "+reading)
		return suite(t, faithful).projects[0]
	}
	strict, lenient := openWith("{nesting: 2}"), openWith("{nesting: 3}")
	_, err := strict.Versions.Current().Decode(formats.SingleFile([]byte(save)))
	require.ErrorIs(t, err, limit.ErrExceeded)
	_, err = lenient.Versions.Current().Decode(formats.SingleFile([]byte(save)))
	assert.NoError(t, err)
}
