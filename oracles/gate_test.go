package oracles_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/compatcheck/compatcheck/harness"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
)

const (
	configuration = "compatcheck.yaml"
	firstSchema   = "compat/1/schema.yaml"
	playersSave   = "compat/1/saves/a.json"
	withItems     = "versions: [1]\ncontent: {items: {file: items.txt%s}}"
	waiver        = "\nwaivers: [{rule: schema/field-removed, version: 1, path: /hp, reason: Nobody is hurt any more.}]"
)

var (
	oneVersion  = files{configuration: "versions: [1]", firstSchema: fields("hp: {type: int32, max: 100}")}
	twoVersions = oneVersion.with(configuration, "versions: [1, 2]").with("compat/2/schema.yaml", oneVersion[firstSchema])
	catalogued  = files{configuration: fmt.Sprintf(withItems, ""), firstSchema: fields("held: {type: string, content: items}"), "items.txt": "axe\nsword\n"}
	waived      = twoVersions.with(configuration, "versions: [1, 2]"+waiver)
	plainSave   = twoVersions.with(playersSave, `{"hp":1}`)
	longDiary   = fields("diary: {type: string, length: [140000, 140000]}")
	// Every generated save is large. The stored ones show that the game loads small ones.
	largeSaves = files{
		configuration: "versions: [1, 2]",
		firstSchema:   longDiary, playersSave: `{"diary":"a"}`,
		"compat/2/schema.yaml": longDiary, "compat/2/saves/a.json": `{"diary":"b"}`,
	}
)

// The rules that the gate reads from a project's files.
var _ = register(
	sinceRelease(finding.SchemaFrozenEdited, "", oneVersion, files{firstSchema: fields("hp: int32")}, oneVersion),
	sinceRelease(finding.SchemaVersionUnlisted, "", oneVersion, twoVersions.with(configuration, "versions: [2]"), twoVersions),
	sinceRelease(finding.SchemaContentRemoved, "/items/sword", catalogued, files{"items.txt": "axe\n"}, files{"items.txt": "axe\nsword\nhat\n"}),
	sinceRelease(finding.SchemaContentAlias, "/items/blade", catalogued,
		files{configuration: fmt.Sprintf(withItems, ", aliases: {blade: swrod}")}, files{configuration: fmt.Sprintf(withItems, ", aliases: {blade: sword}")}),
	sinceRelease(finding.SchemaUnusedWaiver, "/hp", nil, waived, waived.with("compat/2/schema.yaml", fields(""))),
	pair{finding.SchemaSaveMisfit, "", played(oneVersion.with(playersSave, `{"hp":250}`), faithful), played(oneVersion.with(playersSave, `{"hp":25}`), faithful)},
	pair{finding.SchemaUnbumped, "/mana", goGameSince(fields("hp: int32")), goGameSince(fields("hp: int32, mana: int32"))},
)

var _ = register(pair{"roundtrip/unshared", "/Player", ownStatesOf("TestWorkerThatCopies"), ownStatesOf("TestWorkerThatLinks")})

// The rules by which the gate rewords what an oracle saw.
var _ = register(
	pair{finding.RoundTripFlaky, "", played(oneVersion, failsUnlessFresh(crash, 0)), played(oneVersion, faithful)},
	pair{finding.RoundTrip.Rule(finding.Slow), "", only(finding.RoundTrip, largeSaves, failsUnlessFresh(hang, 128<<10)), only(finding.RoundTrip, largeSaves, faithful)},
	pair{finding.Forward.Rule(finding.Slow), "", only(finding.Forward, largeSaves, failsUnlessFresh(hang, 128<<10)), only(finding.Forward, largeSaves, faithful)},
	pair{finding.ForwardTextEncoding, "", played(plainSave.with("compat/1/saves/b.json", "\ufeff"+`{"hp":2}`), faithful), played(plainSave, faithful)},
)

// The rules of diff and scan.
var _ = register(
	pair{finding.SchemaFileSkipped, filepath.Join("old", "b.json"), twoFolders.with("old/b.json", `{"hp":`).diff, twoFolders.with("old/b.json", `{"hp":2}`).diff},
	pair{finding.SchemaSaveDamaged, "a.sav", files{"saves/a.sav": plainUnreal[:len(plainUnreal)-20]}.scan, files{"saves/a.sav": plainUnreal}.scan},
)

var twoFolders = files{"old/a.json": `{"hp":1}`, "new/a.json": `{"hp":1}`}

// sinceRelease freezes a project, and then writes one of two edits over it.
func sinceRelease(rule finding.Rule, path string, released, fires, quiet files) pair {
	return pair{rule, path, onDisk{released: released, files: fires}.check, onDisk{released: released, files: quiet}.check}
}

func played(project files, game target.Target) check {
	return onDisk{files: project, game: game, only: []finding.Family{finding.Schema, finding.RoundTrip, finding.Forward}}.check
}

func only(family finding.Family, project files, game target.Target) check {
	return onDisk{files: project, game: game, only: []finding.Family{family}}.check
}

// faithful writes back whatever JSON it is given.
var faithful = fake{target.Abilities{LongLived: true}, func(request target.Request) target.Outcome {
	if !json.Valid(request.Save.Data()) {
		return target.Outcome{Status: target.Refused}
	}
	return target.Outcome{Status: target.Loaded, Saved: request.Save}
}}

// failsUnlessFresh returns a game that fails on saves above a size, but never in a process of its own.
func failsUnlessFresh(how target.Outcome, size int) fake {
	return fake{faithful.abilities, func(request target.Request) target.Outcome {
		if request.Fresh || request.Save.Size() <= size {
			return faithful.run(request)
		}
		return how
	}}
}

// goGameSince checks a Go game whose version was frozen with a schema. Its types can be read only from a worker process.
func goGameSince(frozen string) check {
	return onDisk{released: oneVersion.with(firstSchema, frozen), worker: "TestWorkerOfAGoGame", only: []finding.Family{finding.Schema}}.check
}

func TestWorkerOfAGoGame(t *testing.T) {
	type save struct {
		HP   int32 `json:"hp"`
		Mana int32 `json:"mana"`
	}
	serveIfWorker(t, harness.Game[save]{
		Version: 1,
		Save:    func(s save) ([]byte, error) { return json.Marshal(s) },
		Load: func(data []byte) (s save, err error) {
			err = json.Unmarshal(data, &s)
			return s, err
		},
	})
}

func ownStatesOf(worker string) check {
	return onDisk{files: files{configuration: "target: {go: .}"}, worker: worker, only: []finding.Family{finding.RoundTrip}}.check
}

type (
	fighter struct{ HP int32 }
	arena   struct{ Champion, Player *fighter }
)

func TestWorkerThatCopies(t *testing.T) { serveArena(t, func(*arena) {}) }
func TestWorkerThatLinks(t *testing.T)  { serveArena(t, func(a *arena) { a.Player = a.Champion }) }

func serveArena(t *testing.T, afterLoad func(*arena)) {
	serveIfWorker(t, harness.Game[*arena]{
		Version: 1,
		Examples: []func() *arena{func() *arena {
			hero := &fighter{HP: 9}
			return &arena{hero, hero}
		}},
		Save: func(a *arena) ([]byte, error) { return json.Marshal(a) },
		Load: func(data []byte) (*arena, error) {
			a := &arena{}
			defer afterLoad(a)
			return a, json.Unmarshal(data, a)
		},
	})
}
