package gate_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/command/adopt"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

// adopted writes each version's saves to a folder, and runs init on those.
func adopted(t testing.TB, versions ...[]string) {
	var files, folders []string
	for i, saves := range versions {
		folders = append(folders, fmt.Sprint("saves/", i+1))
		for j, save := range saves {
			files = append(files, fmt.Sprintf("saves/%d/slot%d.json", i+1, j), save)
		}
	}
	inProject(t, files...)
	_, err := adopt.Init(t.Context(), adopt.Options{Dir: ".", Paths: folders})
	require.NoError(t, err)
}

func (g game) then(next game) game { return func(data []byte) []byte { return next(g(data)) } }

func setting(pattern string, to schema.Value) game {
	return changing(func(schema.Value) schema.Value { return to }, pattern)
}

func dropping(pattern string) game { return setting(pattern, schema.Value{}) }

func stamping(version int) game { return setting("/version", schema.Int(int64(version))) }

func errorsIn(result *reports.Result) []string {
	return named(slices.DeleteFunc(slices.Clone(result.Findings), func(f finding.Finding) bool { return f.Severity != finding.Error }))
}

func TestAValueThatInferenceExcusesMustComeBack(t *testing.T) {
	for name, test := range map[string]struct {
		versions [][]string
		lost     string
		want     string
	}{
		"omittable": {
			[][]string{{`{"version":1,"gold":5,"pet":{"name":"Rex"}}`, `{"version":1,"gold":6}`}, {`{"version":2,"gold":7}`}},
			"/pet", "forward/lost /pet/name",
		},
		"inside an omittable": {
			[][]string{{`{"version":1,"gold":5,"pet":{"name":"Rex","age":3}}`, `{"version":1,"gold":6}`}, {`{"version":2,"gold":7}`}},
			"/pet/age", "forward/lost /pet/age",
		},
		"not in the middle version": {
			[][]string{{`{"version":1,"gold":5,"hp":1}`}, {`{"version":2,"hp":2}`}, {`{"version":3,"hp":3}`}, {`{"version":4,"hp":3,"gold":8}`, `{"version":4,"hp":4}`}},
			"/gold", "roundtrip/lost /gold",
		},
		"under one stamp": {
			[][]string{{`{"version":2,"hp":5,"gold":1}`}, {`{"version":2,"health":9,"gold":2}`}},
			"/hp", "forward/lost /hp",
		},
		"an enum member that later samples lack": {
			[][]string{{`{"version":1,"difficulty":"brutal"}`}, {`{"version":2,"difficulty":"easy"}`}},
			"/difficulty", "roundtrip/lost /difficulty",
		},
	} {
		t.Run(name, func(t *testing.T) {
			adopted(t, test.versions...)
			last, _ := json.Parse([]byte(test.versions[len(test.versions)-1][0]))
			keeps := setting("/version", last.Get("version"))
			assert.Empty(t, errorsIn(check(t, keeps)))
			result := check(t, keeps.then(dropping(test.lost)))
			assert.Equal(t, []string{test.want}, errorsIn(result))
			assert.Equal(t, "loses-data", string(result.Versions[0].Status))
		})
	}
}

const (
	withWallet = `[{"type":"version","value":"%d"},{"type":"%s","value":{"gold":500}},{"type":"pet","value":{"name":"Rex"}},{"type":"run","key":"a","value":[3]}]`
	thin       = `[{"type":"version","value":"2"},{"type":"run","key":"a","value":[3]},{"type":"run","key":"b","value":[5]}]`
)

func TestARecordThatAThinVersionLacksCanBeDeclaredLater(t *testing.T) {
	adopted(t, []string{fmt.Sprintf(withWallet, 1, "old-purse")}, []string{thin}, []string{fmt.Sprintf(withWallet, 3, "wallet")})
	keeps := setting("/type=version/value", schema.String("3"))
	assert.Empty(t, errorsIn(check(t, keeps)))
	assert.Equal(t, []string{"forward/lost /type=old-purse/value/gold"}, errorsIn(check(t, keeps.then(zeroing("/type=old-purse/value/gold")))))

	require.NoError(t, os.RemoveAll("compat/findings"))
	renames := keeps.then(setting("/type=old-purse/type", schema.String("wallet")))
	assert.Empty(t, errorsIn(check(t, renames)))
	text, _ := os.ReadFile("compat/3/schema.yaml")
	write(t, "compat/3/schema.yaml", strings.Replace(string(text), "    tag: type\n", "    tag: type\n    replaced: {old-purse: wallet}\n", 1))
	assert.NotEmpty(t, errorsIn(check(t, keeps)), "what is declared must happen")
	require.NoError(t, os.RemoveAll("compat/findings"))
	assert.Empty(t, errorsIn(check(t, renames)))
}

func TestAFieldThatAThinVersionLacksCanBeRenamedOrDroppedLater(t *testing.T) {
	schemaOf := func(version int, more string) string {
		return fmt.Sprintf("inferred: true\nroot: {fields: {version: {type: int32, const: %d}%s", version, more)
	}
	inProject(t, yaml, "versions: [1, 2, 3]", first, schemaOf(1, ", hp: {type: int32, omittable: true}}}"), "compat/2/schema.yaml", schemaOf(2, "}}"))
	renames := stamping(3).then(replacing(`"hp"`, `"health"`))

	write(t, "compat/3/schema.yaml", schemaOf(3, ", health: int32}}"))
	result := check(t, renames)
	require.Equal(t, []string{"forward/lost /hp"}, errorsIn(result))

	write(t, "compat/3/schema.yaml", schemaOf(3, ", health: {type: int32, was: hp}}}"))
	assert.Empty(t, errorsIn(check(t, renames)))
	assert.Equal(t, []string{"forward/lost /health"}, errorsIn(check(t, stamping(3).then(dropping("/hp")))))

	write(t, "compat/3/schema.yaml", schemaOf(3, "}, dropped: [hp]}"))
	assert.Empty(t, errorsIn(check(t, stamping(3).then(dropping("/hp")))))
}

func TestAStoredValueThatTheSchemaLacksMustComeBack(t *testing.T) {
	const save = `{"gold":1,"pet":{"name":"Rex"},"savedAt":1700000000,"bag":[{"id":1,"charm":7}]}`
	fields := withFields("gold: int32", "bag: set<Item>") + "  Item: {fields: {id: int32}}\n"
	for _, folder := range []string{"1", "2"} {
		inProject(t, yaml, "versions: [1, 2]", first, fields, "compat/2/schema.yaml", fields, "compat/"+folder+"/saves/a.json", save)
		family := map[string]string{"1": "forward", "2": "roundtrip"}[folder]
		assert.Empty(t, errorsIn(check(t, zeroing("/savedAt"))))
		assert.ElementsMatch(t, []string{family + "/lost /pet", family + "/lost /bag/*/charm"}, errorsIn(check(t, dropping("/pet").then(zeroing("/bag/*/charm")))))

		write(t, yaml, "versions: [1, 2]\nwaivers: [{rule: "+family+"/lost, path: /pet, reason: Pets are gone.}]")
		assert.Empty(t, errorsIn(check(t, dropping("/pet"))))
	}
}

func TestAVersionWithNoSchemaIsComparedAllTheSame(t *testing.T) {
	const saved = `{"version":%d,"gold":4,"savedAt":1700000000}`
	inProject(t, yaml, "versions: [1, 2]\nstamp: /version", "compat/1/saves/a.json", fmt.Sprintf(saved, 1), "compat/2/saves/a.json", fmt.Sprintf(saved, 2))
	keeps := stamping(2).then(zeroing("/savedAt"))
	assert.Empty(t, errorsIn(check(t, keeps)))
	assert.Equal(t, []string{"roundtrip/lost /gold"}, errorsIn(check(t, keeps.then(zeroing("/gold")))))

	write(t, "compat/2/schema.yaml", withFields("version: {type: int32, const: 2}", "gold: int32", "savedAt: {type: int64, volatile: true}"))
	assert.Empty(t, errorsIn(check(t, keeps)))
	assert.Equal(t, []string{"forward/lost /gold"}, errorsIn(check(t, replacing(`"version":1,"gold":4`, `"version":2,"gold":0`).then(keeps))))
}

// A folderGame changes a whole save.
type folderGame func(formats.Save) formats.Save

func (folderGame) Abilities() target.Abilities { return target.Abilities{} }
func (folderGame) Close() error                { return nil }

func (g folderGame) Run(_ context.Context, request target.Request) (target.Outcome, error) {
	return target.Outcome{Status: target.Loaded, Saved: g(slices.Clone(request.Save))}, nil
}

func TestAnExtraFileMustComeBack(t *testing.T) {
	inProject(t, yaml, "versions: [1]", first, withFields("world: {type: World, file: world.json}")+"  World: {fields: {day: int32}}\n",
		"compat/1/saves/a/world.json", `{"day":1}`, "compat/1/saves/a/pets.json", `{ "rex": 9 }`, "compat/1/saves/a/map.bin", "\x00\x01", "compat/1/saves/a/shot.png", "\x89PNG",
		"compat/1/saves/a/quests.log", `{"done":3}`, "compat/1/saves/a/world.json_old", `{"day":0}`)
	without := func(name string) folderGame {
		return func(save formats.Save) formats.Save {
			return slices.DeleteFunc(save, func(f formats.File) bool { return f.Name == name })
		}
	}
	assert.Empty(t, errorsIn(checkTarget(t, without("shot.png"), brief)))
	assert.Empty(t, errorsIn(checkTarget(t, without("world.json_old"), brief)))
	assert.Equal(t, []string{"roundtrip/lost /quests.log"}, errorsIn(checkTarget(t, without("quests.log"), brief)), "it holds values, whatever its name")
	assert.Empty(t, errorsIn(check(t, changing(nil))), "its spelling is free")
	assert.Equal(t, []string{"roundtrip/lost /pets.json/rex"}, errorsIn(check(t, zeroing("/rex"))))
	assert.Equal(t, []string{"roundtrip/lost /map.bin"}, errorsIn(checkTarget(t, without("map.bin"), brief)))
}

func TestWhatIsNotComparedIsCounted(t *testing.T) {
	inProject(t, yaml, "versions: [1]", first, withFields("gold: int32", "savedAt: {type: int64, volatile: true}"),
		"compat/1/saves/a.json", `{"gold":1,"savedAt":2}`)
	assert.Contains(t, textOf(t, check(t, faithful)), "1 of 2 are not compared, being volatile, dropped or of a changed type: /savedAt")

	inProject(t, yaml, "versions: [1]\nformat: opaque", "compat/1/saves/a.sav", "12345")
	assert.Contains(t, textOf(t, check(t, faithful)), "none is compared in 1 of 1 stored saves (5 bytes)")
}

func TestAFrozenSaveIsComparedInWhatItsSchemaLacks(t *testing.T) {
	inProject(t, yaml, "versions: [1]", first, "inferred: true\n"+withFields("gold: int32"))
	withPet := game(func(data []byte) []byte {
		v, _ := json.Parse(data)
		return v.With("pet", schema.String("Rex")).AppendJSON(nil)
	})
	require.True(t, frozenBy(t, withPet).OK)
	assert.Empty(t, errorsIn(check(t, withPet)))
	assert.Equal(t, []string{"roundtrip/lost /pet"}, errorsIn(check(t, dropping("/pet"))))
}

func TestAValueUnderAnotherSpellingOfItsNameIsComparedThere(t *testing.T) {
	records := func(version int, more string) []string {
		return []string{fmt.Sprintf(`[{"type":"version","value":%d},{"type":"volume","value":{"music":3}}%s]`, version, more)}
	}
	adopted(t, records(1, `,{"type":"player-info","value":{"money":267}}`), records(2, ""), records(3, `,{"type":"player_info","value":{"money":5}}`))
	respells := setting("/type=version/value", schema.Int(3)).then(func(data []byte) []byte {
		return bytes.ReplaceAll(data, []byte("player-info"), []byte("player_info"))
	})
	assert.Empty(t, errorsIn(check(t, respells)))
	assert.Equal(t, []string{"forward/lost /type=player-info/value/money"}, errorsIn(check(t, zeroing("/type=player-info/value/money").then(respells))))

	adopted(t, []string{`{"version":1,"hp":1}`})
	write(t, "compat/1/saves/a.json", `{"version":1,"hp":1,"PetName":"Rex"}`)
	assert.Empty(t, errorsIn(check(t, func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("PetName"), []byte("pet_name")) })))
}

func TestASaveOfAPatchThatIsNotListedIsCompared(t *testing.T) {
	adopted(t, []string{`{"version":10,"gold":5}`}, []string{`{"version":20,"gold":7}`})
	write(t, "compat/10/saves/patch.json", `{"version":11,"gold":900}`)
	assert.Empty(t, errorsIn(check(t, stamping(20))))
	robs := game(func(data []byte) []byte { return bytes.Replace(data, []byte("900"), []byte("0"), 1) })
	assert.Equal(t, []string{"forward/lost /gold"}, errorsIn(check(t, robs.then(stamping(20)))))
}

func TestAListThatWasSavedAsATableIsJudged(t *testing.T) {
	adopted(t, []string{`{"version":1,"bag":[1,2]}`}, []string{`{"version":2,"bag":[3]}`})
	empties := changing(func(bag schema.Value) schema.Value { return schema.List(bag.Items()...) }, "/bag").then(stamping(2))
	write(t, "compat/1/saves/lua.json", `{"version":1,"bag":{}}`)
	assert.Empty(t, errorsIn(check(t, empties)))
	write(t, "compat/1/saves/lua.json", `{"version":1,"bag":{"1":4}}`)
	assert.Equal(t, []string{"forward/lost /bag/1"}, errorsIn(check(t, empties)))
}

func TestOnlyTheTimeOfASaveMayChange(t *testing.T) {
	inProject(t, yaml, "versions: [1]", first, withFields("hp: int32"),
		"compat/1/saves/a.json", `{"hp":1,"touched":1700000000,"lastSave":"castle","savedAt":{"room":2,"x":40}}`)
	assert.Empty(t, errorsIn(check(t, setting("/touched", schema.Int(time.Now().Unix())))))
	for pointer, to := range map[string]schema.Value{"/touched": schema.Int(1_600_000_000), "/lastSave": schema.String("gate"), "/savedAt/x": schema.Int(0)} {
		require.NoError(t, os.RemoveAll("compat/findings"))
		assert.Equal(t, []string{"roundtrip/lost " + pointer}, errorsIn(check(t, setting(pointer, to))))
	}
}

func TestASampleThatCannotBeParsedReachesTheGame(t *testing.T) {
	adopted(t, []string{`{"version":1,"gold":5}`, `{"version":1,"gold":6}`, `SAVE|{"version":1,"gold":9`})
	valid := run.Options{Seed: 1, Only: []string{"roundtrip"}}
	assert.True(t, checkTarget(t, faithful, valid).OK, "the game may write it back as it is")
	assert.Equal(t, []string{"roundtrip/refused"}, errorsIn(checkTarget(t, refusing(faithful), valid)))
}

// An upgrading game leaves something else in the file that it loaded.
type upgrading struct {
	game
	leaves game
}

func (g upgrading) Run(ctx context.Context, request target.Request) (target.Outcome, error) {
	outcome, err := g.game.Run(ctx, request)
	outcome.Input, outcome.Left = target.InputChanged, formats.SingleFile(g.leaves(request.Save.Data()))
	return outcome, err
}

func TestAnUpgradeInPlaceIsNoHarm(t *testing.T) {
	adopted(t, []string{`{"version":1,"gold":5,"savedAt":7}`}, []string{`{"version":2,"gold":7,"savedAt":8}`})
	saves := stamping(2).then(zeroing("/savedAt"))
	valid := run.Options{Seed: 1, Only: []string{"roundtrip", "forward"}}
	assert.True(t, checkTarget(t, upgrading{saves, stamping(2)}, valid).OK)
	assert.Equal(t, []string{"roundtrip/file-changed"}, errorsIn(checkTarget(t, upgrading{saves, stamping(2).then(zeroing("/gold"))}, valid)))
}
