package acceptance

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/reports"
)

const (
	config   = "compatcheck.yaml"
	model    = "game/model.py"
	storage  = "game/storage.py"
	upgrades = "game/upgrades.py"
)

// A bug is a mistake in the example, and the finding that must report it.
type bug struct {
	name       string
	patch      patch
	rule, path string
	// These are checked if they are given; file is a regular expression.
	version, file string
}

var worldBugs = []bug{
	{
		name:  "1 several files: a player's link to a chest of the world is not saved",
		patch: patch{model, `"home": self.home`, `"home": NOTHING`},
		rule:  "roundtrip/lost", path: "/players/*/home", file: `^players/.+\.sav$`,
	},
	{
		name:  "2 stamps: the stamp under a GUID is not checked",
		patch: patch{upgrades, "version <= QUESTS_VERSION", "True"},
		rule:  "hostile/newer-version", path: "/world/systems/guid=5a1e0c52-7d3b-4f60-9b1a-2c8e6f04d917/version",
	},
	{
		name:  "2 hotfix: what only the hotfix saved is reset",
		patch: patch{upgrades, `player.setdefault("rescues", 0)`, `player["rescues"] = 0`},
		rule:  "forward/lost", path: "/players/*/rescues", version: "1.1",
	},
	{
		name:  "3 dependencies: the checksum is taken over the wrong list",
		patch: patch{storage, `world["checksum"] = checksum(world["chests"])`, `world["checksum"] = checksum([])`},
		rule:  "roundtrip/invariant", path: "/world/checksum",
	},
	{
		name:  "4 content: an item is renamed with no alias",
		patch: patch{"data/items.json", `"lantern"`, `"lamp"`},
		rule:  "schema/content-removed", path: "/items/lantern",
	},
	{
		name:  "5 keyed lists: one kind of record loses a member",
		patch: patch{model, `"stage": stage}`, `"stage": min(stage, 9)}`},
		rule:  "roundtrip/lost", path: "/world/journal/type=quest/stage",
	},
	{
		name:  "6 reshaping: keys that collide are not merged",
		patch: patch{upgrades, "folded.get(monster.lower(), 0) + count", "count"},
		rule:  "forward/lost", path: "/players/*/kills/*",
	},
	{
		name:  "7 tidying: the clock is rounded beyond its tolerance",
		patch: patch{model, `round(data["clock"], 2)`, `round(data["clock"], 0)`},
		rule:  "roundtrip/lost", path: "/world/clock",
	},
	{
		name:  "8 absence: an old save's missing key is given today's meaning",
		patch: patch{upgrades, `setdefault("pvp", version == "2")`, `setdefault("pvp", False)`},
		rule:  "forward/lost", path: "/world/rules/pvp", version: "2",
	},
}

var profileBugs = []bug{
	{
		name:  "9 live state: a new field never reaches the save",
		patch: patch{"profile/profile.go", "\tsignedIn bool", "\tstreak int\n\tsignedIn bool"},
		rule:  "roundtrip/unsaved", path: "/streak",
	},
	{
		name:  "10 own format: an upgrade overflows inside the packed file",
		patch: patch{"profile/profile.go", "int64(saved.Minutes) * 60", "int64(saved.Minutes * 60)"},
		rule:  "forward/lost", path: "/Seconds", version: "1",
	},
}

func TestWorldBugsAreFound(t *testing.T) {
	for i, b := range worldBugs {
		t.Run(b.name, func(t *testing.T) {
			if i > 0 {
				onlyIfLong(t)
			}
			t.Parallel()
			p := copyModule(t, "rpg").withPython()
			p.apply(b.patch)
			family, _, _ := strings.Cut(b.rule, "/")
			b.requireIn(t, p.check("--kind", "world", "--cases", "6", "--only", family))
		})
	}
}

func TestProfileBugsAreFound(t *testing.T) {
	onlyIfLong(t)
	for _, b := range profileBugs {
		t.Run(b.name, func(t *testing.T) {
			t.Parallel()
			p := copyModule(t, "rpg")
			p.apply(b.patch)
			b.requireIn(t, p.check("--kind", "profile", "--cases", "50"))
		})
	}
}

// requireIn demands that the bug fails the gate, and that nothing else does.
func (b bug) requireIn(t *testing.T, result reports.Result) finding.Finding {
	t.Helper()
	failures := slices.DeleteFunc(slices.Clone(result.Findings), func(f finding.Finding) bool { return f.Severity != finding.Error })
	require.Len(t, failures, 1, describe(result))
	finding := failures[0]
	assert.False(t, result.OK)
	assert.Equal(t, b.rule, string(finding.Rule))
	assert.Equal(t, b.path, finding.Path)
	if b.version != "" {
		assert.Equal(t, b.version, finding.Version)
	}
	if b.file != "" {
		assert.Regexp(t, b.file, finding.File)
	}
	return finding
}
