package trace_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/reports"
)

func either[T any](isFirst bool, first, second T) T {
	if isFirst {
		return first
	}
	return second
}

func asLatin1(text string) string {
	var garbled []rune
	for _, b := range []byte(text) {
		garbled = append(garbled, rune(b))
	}
	return string(garbled)
}

// Each bug hides behind the values of its samples, or is told from a twin that is correct.
var bugs = []struct {
	name, want string
	versions   []string
	load       func(s save, isBuggy bool)
}{
	{
		"a rename that drops a zero", "forward/lost /deaths",
		[]string{`{"version":1,"deaths":0,"gold":4}`, `{"version":2,"falls":3,"gold":9}`},
		func(s save, isBuggy bool) {
			if s.upgrades() {
				s.rename("deaths", "falls")
				s["falls"] = either(isBuggy, 0, s.number("falls"))
			}
		},
	},
	{
		"a field that one version between lacks", "forward/lost /rescues",
		[]string{`{"version":1,"rescues":42}`, `{"version":2}`, `{"version":3,"rescues":7}`},
		func(s save, isBuggy bool) {
			if s["rescues"] == nil || (isBuggy && s.number("version") < 3) {
				s["rescues"] = 0
			}
			s["version"] = 3
		},
	},
	{
		"a field that has changed its kind", "forward/lost /pet",
		[]string{`{"version":1,"pet":5}`, `{"version":2,"pet":{"age":1}}`},
		func(s save, isBuggy bool) {
			if s.upgrades() {
				s["pet"] = save{"age": either(isBuggy, 0, s.number("pet"))}
			}
		},
	},
	{
		"an empty list that is not written again", "roundtrip/lost /enemies",
		[]string{`{"version":1,"gold":4,"enemies":[]}`},
		func(s save, isBuggy bool) {
			if all, _ := s["enemies"].([]any); isBuggy || len(all) == 0 {
				delete(s, "enemies")
			}
		},
	},
	{
		"a subtree that is not read", "roundtrip/lost /options",
		[]string{`{"version":1,"gold":4,"options":{"music":true,"volume":5,"speed":2}}`},
		func(s save, isBuggy bool) {
			s["options"] = either(isBuggy, save{"music": true, "volume": 5, "speed": 2}, s.object("options"))
		},
	},
	{
		"a swap of equal values", "roundtrip/lost /x",
		[]string{`{"version":1,"x":3,"y":3,"gold":4}`},
		func(s save, isBuggy bool) {
			if isBuggy {
				s["x"], s["y"] = s["y"], s["x"]
			}
		},
	},
	{
		"a table under the key of its twin", "roundtrip/lost /finished",
		[]string{`{"version":1,"started":{"l1":1,"l2":1},"finished":{"l1":1,"l2":1},"gold":4}`},
		func(s save, isBuggy bool) { s["finished"] = s[either(isBuggy, "started", "finished")] },
	},
	{
		"a list that is empty in the old save", "forward/lost /quests",
		[]string{`{"version":1,"quests":[],"hp":4}`, `{"version":2,"quests":[{"id":"a","step":2}],"hp":7}`},
		func(s save, isBuggy bool) {
			if s.upgrades() && isBuggy {
				s["quests"] = []any{}
			}
		},
	},
	{
		"an integer that wraps", "roundtrip/corrupted /gold",
		[]string{`{"version":1,"gold":40}`},
		func(s save, isBuggy bool) {
			s["gold"] = either(isBuggy, float64(int16(int64(s.number("gold")))), min(s.number("gold"), math.MaxInt16))
		},
	},
	{
		"a sign that is lost", "roundtrip/corrupted /karma",
		[]string{`{"version":1,"karma":12}`},
		func(s save, isBuggy bool) {
			s["karma"] = either(isBuggy, math.Abs(s.number("karma")), max(0, s.number("karma")))
		},
	},
	{
		"zero taken for unset", "roundtrip/corrupted /volume",
		[]string{`{"version":1,"volume":70}`},
		func(s save, isBuggy bool) {
			s["volume"] = either(isBuggy, cmp.Or(s.number("volume"), 100), max(10, s.number("volume")))
		},
	},
	{
		"zero taken for unset in a conversion", "forward/corrupted /volume",
		[]string{`{"version":1,"volume":70}`, `{"version":2,"gain":0.4}`},
		func(s save, isBuggy bool) {
			if s.upgrades() {
				s.rename("volume", "gain")
				s["gain"] = either(isBuggy && s.number("gain") == 0, 100, s.number("gain")) / 100
			}
		},
	},
	{
		"a fraction that is cut", "forward/corrupted /speed",
		[]string{`{"version":1,"speed":2.0}`, `{"version":2,"speed":1.25}`},
		func(s save, isBuggy bool) {
			if s.upgrades() && isBuggy {
				s["speed"] = math.Trunc(s.number("speed"))
			}
		},
	},
	{
		"garbled text", "roundtrip/corrupted /name",
		[]string{`{"version":1,"name":"Ann"}`},
		func(s save, isBuggy bool) { s["name"] = either(isBuggy, asLatin1(s.text("name")), s.text("name")) },
	},
	{
		"garbled keys", "roundtrip/corrupted /scores",
		[]string{`{"version":1,"scores":{"Ann":40,"Bob":90}}` + "\n" + `{"version":1,"scores":{"Cy":4}}`},
		func(s save, isBuggy bool) {
			scores := save{}
			for name, score := range s.object("scores") {
				scores[either(isBuggy, asLatin1(name), name)] = score
			}
			s["scores"] = scores
		},
	},
	{
		"entries that share one record", "roundtrip/corrupted /players",
		[]string{`{"version":1,"players":{"Ann":{"hp":4}}}` + "\n" + `{"version":1,"players":{"Bob":{"hp":7}}}`},
		func(s save, isBuggy bool) {
			shared, players := save{}, s.object("players")
			for _, name := range slices.Sorted(maps.Keys(players)) {
				maps.Copy(shared, players.object(name))
				players[name] = either(isBuggy, shared, players.object(name))
			}
		},
	},
	{
		"an upgrade of the first item only", "forward/corrupted /party",
		[]string{`{"version":1,"party":[{"name":"Ann","hp":5}]}`, `{"version":2,"party":[{"name":"Bo","health":9}]}`},
		func(s save, isBuggy bool) {
			isOld := s.upgrades()
			for i, member := range s.items("party") {
				if isOld && (i == 0 || !isBuggy) {
					member.rename("hp", "health")
				}
			}
		},
	},
	{
		"a second item that vanishes", "forward/corrupted /pets",
		[]string{`{"version":1,"pets":[{"name":"Rex","age":2}]}`, `{"version":2,"animals":[{"name":"Tom","age":1}]}`},
		func(s save, isBuggy bool) {
			if s.upgrades() {
				s.rename("pets", "animals")
				all := s.list("animals")
				s["animals"] = all[:min(len(all), either(isBuggy, 1, 100))]
			}
		},
	},
	{
		"a queue that is reversed", "forward/corrupted /queue",
		[]string{`{"version":1,"queue":["wall"]}`, `{"version":2,"queue":["gate"]}`},
		func(s save, isBuggy bool) {
			if s.upgrades() && isBuggy {
				slices.Reverse(s.list("queue"))
			}
		},
	},
	{
		"a conversion on every load", "roundtrip/drift /left",
		[]string{`{"version":1,"left":3}`, `{"version":2,"left":0}`},
		func(s save, isBuggy bool) {
			if s.upgrades() || isBuggy {
				s["left"] = s.number("left") * 60
			}
		},
	},
	{
		"a part left unconverted behind a switch", "forward/shape /pos",
		[]string{`{"version":1,"mounted":false,"pos":[1,2]}`, `{"version":2,"mounted":true,"pos":{"x":4,"y":5}}`},
		func(s save, isBuggy bool) {
			if s.upgrades() && (!isBuggy || s["mounted"] != true) {
				s["pos"] = save{"x": s.list("pos")[0], "y": s.list("pos")[1]}
			}
		},
	},
}

func TestEachBugIsOneErrorAndItsTwinNone(t *testing.T) {
	for _, bug := range bugs {
		t.Run(bug.name, func(t *testing.T) {
			t.Parallel()
			g := newGame(t, func(s save) { bug.load(s, false) }, bug.versions...)
			assert.Empty(t, g.errors(), "without the bug")
			g.load = func(s save) { bug.load(s, true) }
			assert.Equal(t, []string{bug.want}, g.errors())
		})
	}
}

// Each of these looks like a loss in its samples.
var sound = []struct {
	name     string
	versions []string
	load     func(save)
}{
	{
		"stacks of one thing merge",
		[]string{`{"version":1,"bag":[{"id":"a","n":2},{"id":"b","n":1}]}` + "\n" + `{"version":1,"bag":[{"id":"a","n":2},{"id":"a","n":7}]}`, `{"version":2,"bag":[{"id":"c","n":4}]}`},
		func(s save) {
			s.upgrades()
			merged := []save{}
			for _, stack := range s.items("bag") {
				if i := slices.IndexFunc(merged, func(other save) bool { return other["id"] == stack["id"] }); i >= 0 {
					merged[i]["n"] = merged[i].number("n") + stack.number("n")
				} else {
					merged = append(merged, stack)
				}
			}
			s["bag"] = merged
		},
	},
	{
		"a name counts only while a switch is on",
		[]string{`{"version":1,"hasPet":false,"petName":""}`, `{"version":2,"pet":{"name":"Rex"}}`},
		func(s save) {
			if s.upgrades() {
				s["pet"] = either(s["hasPet"] == true, save{"name": s["petName"]}, nil)
				delete(s, "hasPet")
				delete(s, "petName")
			}
		},
	},
	{
		"energy refills while the player is away",
		[]string{`{"version":1,"energy":12,"maxEnergy":50,"last":1700000000}`},
		func(s save) {
			now := float64(time.Now().Unix())
			s["energy"] = min(s.number("maxEnergy"), s.number("energy")+math.Floor(max(0, now-s.number("last"))/300))
			s["last"] = now
		},
	},
	{
		"a list becomes a map by its names",
		[]string{`{"version":1,"files":[{"name":"a.txt","text":"hi"},{"name":"b.txt","text":"ho"}]}`, `{"version":2,"files":{"c.txt":"hm"}}`},
		func(s save) {
			if s.upgrades() {
				files := save{}
				for _, file := range s.items("files") {
					files[file.text("name")] = file["text"]
				}
				s["files"] = files
			}
		},
	},
	{
		"a total is worked out again",
		[]string{`{"version":1,"wins":3,"losses":2,"games":5}`},
		func(s save) { s["games"] = s.number("wins") + s.number("losses") },
	},
	{
		"a name becomes a number, and the sample has the default",
		[]string{`{"version":1,"difficulty":"normal"}`, `{"version":2,"difficulty":1}`},
		func(s save) {
			if s.upgrades() {
				s["difficulty"] = 1 + map[string]int{"easy": -1, "hard": 1}[s.text("difficulty")]
			}
		},
	},
	{
		"an index must name an item",
		[]string{`{"version":1,"chosen":0,"heroes":[{"hp":4}]}`},
		func(s save) { s["chosen"] = max(0, min(s.number("chosen"), float64(len(s.list("heroes"))-1))) },
	},
	{
		"each save names today's build and has a new id",
		[]string{`{"version":1,"build":"1.0.3","token":17,"gold":5}`, `{"version":2,"build":"1.1.0","token":99,"gold":9}`},
		func(s save) {
			s.upgrades()
			s["build"], s["token"] = "1.1.0", rand.Int32()
		},
	},
	{
		"any change is refused",
		[]string{`{"version":1,"gold":5,"sum":35}`},
		func(s save) {
			if s.number("sum") != 7*s.number("gold") {
				panic("checksum")
			}
		},
	},
}

func TestSoundLoadersPass(t *testing.T) {
	for _, c := range sound {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			assert.Empty(t, newGame(t, c.load, c.versions...).errors())
		})
	}
}

func TestEachPlaceHasItsFate(t *testing.T) {
	g := newGame(t, func(s save) {
		if s.upgrades() {
			s.rename("hp", "health")
			s.rename("minutes", "seconds")
			s["seconds"] = s.number("seconds") * 60
			delete(s, "cheats")
		}
		s["twice"] = 2 * s.number("gold")
	}, `{"version":1,"gold":4,"twice":8,"hp":9,"minutes":3,"cheats":2,"pet":null}`, `{"version":2,"gold":1,"twice":2,"health":5,"seconds":7,"pet":null}`)
	assert.ElementsMatch(t, []reports.Place{
		{Path: "/version", Fate: "recomputed", Why: "each save sets it anew"},
		{Path: "/gold", Fate: "kept"},
		{Path: "/twice", Fate: "recomputed"},
		{Path: "/hp", Fate: "moved", To: "/health"},
		{Path: "/minutes", Fate: "converted", To: "/seconds"},
		{Path: "/cheats", Fate: "lost"},
		{Path: "/pet", Fate: "unchecked", Why: "no save has a value here"},
	}, g.check().Versions[0].Places)
}

func TestTheLoadsFollowWhatChangedAndNotTheWidth(t *testing.T) {
	const fields, moved = 800, 60
	old, today := save{"version": 1}, save{"version": 2}
	for i := range fields {
		key, value := fmt.Sprintf("field%c%c%c", 'A'+i/676, 'a'+i/26%26, 'a'+i%26), []any{0, i, false, "text", 1.5}[i%5]
		old[key], today[either(i < moved, "new"+key, key)] = value, value
	}
	delete(today, "fieldBaa")
	texts := make([]string, 2)
	for i, s := range []save{old, today} {
		data, err := json.Marshal(s)
		require.NoError(t, err)
		texts[i] = string(data)
	}
	g := newGame(t, func(s save) {
		if !s.upgrades() {
			return
		}
		delete(s, "fieldBaa")
		for key := range old {
			if today["new"+key] != nil && s[key] != nil {
				s.rename(key, "new"+key)
			}
		}
	}, texts...)
	assert.Equal(t, []string{"forward/lost /fieldBaa"}, g.errors())
	assert.LessOrEqual(t, g.loads.Load(), int64(300))
	t.Log(g.loads.Load(), "loads")
}

func TestOneLimitOnTextIsOneWarning(t *testing.T) {
	g := newGame(t, func(s save) {
		for _, key := range []string{"name", "town", "pet", "motto"} {
			s[key] = string([]rune(s.text(key))[:min(len([]rune(s.text(key))), 32)])
		}
	}, `{"version":1,"name":"Ann","town":"Oak Hill","pet":"Rex","motto":"On we go"}`)
	found := g.check().Findings
	require.Len(t, found, 1)
	assert.Equal(t, finding.Warning, found[0].Severity)
	assert.Len(t, found[0].AlsoPaths, 3)
	assert.Less(t, len(found[0].Saved), 120, "a long value is cut short")
}

func TestAChangedSaveThatIsRefusedIsNoFinding(t *testing.T) {
	g := newGame(t, func(s save) {
		if s.number("hp") < 1 || s.number("hp") > 99 || !strings.HasPrefix(s.text("class"), "mag") {
			panic("out of range")
		}
	}, `{"version":1,"hp":5,"class":"mage"}`)
	assert.Empty(t, g.check().Findings)
}

func TestAnInterruptedTraceGivesWhatItFoundAndNothingFalse(t *testing.T) {
	for loads := int64(1); loads < 20; loads++ {
		ctx, interrupt := context.WithCancel(t.Context())
		g := newGame(t, nil, `{"version":1,"hp":3,"gold":8,"name":"Ann"}`)
		g.load = func(s save) {
			s["hp"] = 0
			if g.loads.Load() == loads {
				interrupt()
			}
		}
		result, err := gate.Check(ctx, g.open(), g.options())
		interrupt()
		require.NoError(t, err)
		assert.False(t, result.OK)
		assert.Subset(t, []string{"roundtrip/lost /hp"}, named(result.Findings), "after %d loads", loads)
		assert.True(t, loads < 8 || len(result.Findings) == 1, "after %d loads", loads)
	}
}

func TestWriterThatSpoilsItsSyntaxIsNotTakenForARefusal(t *testing.T) {
	g := newGame(t, func(save) {}, `{"version":1,"name":"Ada","gold":5}`)
	g.spoil = strings.NewReplacer(`\"`, `"`)
	found := g.found(finding.Error)
	require.Len(t, found, 1)
	assert.Contains(t, found[0].Message, "the game writes one that it does not load")
}
