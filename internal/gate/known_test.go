package gate_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

// A picky game says how each load ends. The zero Outcome lets the save load.
type picky struct {
	game
	ends func(save schema.Value, data []byte) target.Outcome
}

func (l picky) Run(ctx context.Context, request target.Request) (target.Outcome, error) {
	save, _ := json.Parse(request.Save.Data())
	if outcome := l.ends(save, request.Save.Data()); outcome.Status != "" {
		return outcome, nil
	}
	return l.game.Run(ctx, request)
}

// refusing refuses without a word, so that only the saves tell its causes apart.
func refusing(g game, refuses ...func(schema.Value) bool) picky {
	return picky{g, func(save schema.Value, _ []byte) target.Outcome {
		if !save.Exists() || slices.ContainsFunc(refuses, func(is func(schema.Value) bool) bool { return is(save) }) {
			return target.Outcome{Status: target.Refused}
		}
		return target.Outcome{}
	}}
}

func holding(pointer string, value int64) func(schema.Value) bool {
	return func(save schema.Value) bool { return save.At(pointer).Equal(schema.Int(value)) }
}

func longAt(pointer string) func(schema.Value) bool {
	return func(save schema.Value) bool { return len(save.At(pointer).Text()) > 200 }
}

var (
	whole    = run.Options{Seed: 1}
	updating = run.Options{Seed: 1, UpdateBaseline: true}
)

func versioned(n int, fields ...string) string {
	return withFields(append(fields, fmt.Sprintf("version: {type: int32, const: %d}", n))...)
}

func inTwoVersions(t *testing.T, fields ...string) {
	inProject(t, yaml, "versions: [1, 2]\nstamp: /version", first, versioned(1, fields...), "compat/2/schema.yaml", versioned(2, fields...))
}

func baselined(t *testing.T, target target.Target) {
	result := checkTarget(t, target, updating)
	require.True(t, result.OK, textOf(t, result))
	require.NotEmpty(t, result.Known)
	for seed := range int64(3) {
		result = checkTarget(t, target, run.Options{Seed: seed})
		require.True(t, result.OK, "seed %d: %s", seed, textOf(t, result))
	}
}

func TestOnePlayersKnownRefusalCoversNoOtherSave(t *testing.T) {
	inTwoVersions(t, "gold: {type: int32, seen: [1, 2]}")
	write(t, "compat/1/saves/odd.json", `{"version":1, "gold":1}`, "compat/1/saves/usual.json", `{"version":1,"gold":1 }`)
	refusingBytes := func(marks ...string) picky {
		return picky{stamping(2), func(_ schema.Value, data []byte) target.Outcome {
			if slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(string(data), mark) }) {
				return target.Outcome{Status: target.Refused}
			}
			return target.Outcome{}
		}}
	}
	baselined(t, refusingBytes(", "))

	result := checkTarget(t, refusingBytes(", ", " }"), whole)
	require.Equal(t, []string{"forward/refused"}, errorsIn(result))
	assert.Contains(t, result.Findings[0].Message, "usual.json")
	assert.Len(t, result.Known, 1)
	assert.False(t, checkTarget(t, refusing(stamping(2), holding("/version", 1)), whole).OK)
}

func TestAKnownLossAtTheEdgesDoesNotCoverOneOfEveryValue(t *testing.T) {
	inProject(t, yaml, "versions: [1]", first, withFields("gold: int64"))
	wrapping := changing(func(v schema.Value) schema.Value {
		n, _ := v.Int()
		return schema.Int(int64(int32(n)))
	}, "/gold")
	baselined(t, wrapping)
	assert.Equal(t, []string{"roundtrip/lost /gold"}, errorsIn(checkTarget(t, zeroing("/gold"), whole)))
}

func TestAKnownKeyCoversNoOther(t *testing.T) {
	adopted(t, []string{`{"inventory":{"gold":5,"wood":6}}`})
	baselined(t, zeroing("/inventory/gold"))
	result := checkTarget(t, zeroing("/inventory/*"), whole)
	require.Equal(t, []string{"roundtrip/lost /inventory"}, errorsIn(result))
}

func TestManyWaivedKeysHideNoOther(t *testing.T) {
	loot := schema.Object()
	for i := range 40 {
		loot = loot.With(fmt.Sprint("gem_", i), schema.Int(3))
	}
	inProject(t, first, withFields(`loot: {type: "map<string,int32>", seenLength: 0}`), "compat/1/saves/a.json", `{"loot":`+loot.With("gold", schema.Int(9)).String()+"}",
		yaml, "versions: [1]\nwaivers: [{rule: roundtrip/lost, path: /loot/gem_*, reason: Recounted.}]")
	result := check(t, zeroing("/loot/*"))
	require.Len(t, result.Findings, 1)
	assert.NotContains(t, result.Findings[0].At, "gem_")
}

func TestKnownCausesDoNotUseUpTheRun(t *testing.T) {
	fields := []string{"gold: int32"}
	var known []func(schema.Value) bool
	waivers := ""
	for _, name := range strings.Split("abcdefghijkl", "") {
		fields, known = append(fields, name+": string"), append(known, longAt("/"+name))
		waivers += fmt.Sprintf("  - {rule: roundtrip/refused, path: /%s, reason: Too long.}\n", name)
	}
	inProject(t, yaml, "versions: [1]", first, withFields(fields...))
	baselined(t, refusing(faithful, known...))
	withNew := refusing(faithful, append(known, holding("/gold", math.MinInt32))...)
	assert.Equal(t, []string{"roundtrip/refused /gold"}, errorsIn(checkTarget(t, withNew, whole)))

	require.NoError(t, os.Remove("compat/baseline.json"))
	write(t, yaml, "versions: [1]\nwaivers:\n"+waivers)
	assert.True(t, checkTarget(t, refusing(faithful, known...), whole).OK)
	assert.Equal(t, []string{"roundtrip/refused /gold"}, errorsIn(checkTarget(t, withNew, whole)))
}

func TestAKnownRefusalHidesNoLossAtItsPlace(t *testing.T) {
	inProject(t, yaml, "versions: [1]", first, withFields("name: string"))
	baselined(t, refusing(faithful, longAt("/name")))
	trims := changing(func(v schema.Value) schema.Value { return schema.String(strings.TrimSpace(v.Text())) }, "/name")
	assert.Equal(t, []string{"roundtrip/lost /name"}, errorsIn(checkTarget(t, refusing(trims, longAt("/name")), whole)))

	isEmpty := func(save schema.Value) bool { return save.Get("name").Text() == "" }
	assert.Equal(t, []string{"roundtrip/refused /name"}, errorsIn(checkTarget(t, refusing(faithful, longAt("/name"), isEmpty), whole)))
}

func TestAKnownLossHidesNoFailureOfTheSecondCycle(t *testing.T) {
	inTwoVersions(t, "gold: {type: int32, min: 1}")
	write(t, yaml, "versions: [1, 2]\nwaivers: [{rule: forward/lost, path: /gold, reason: Reset.}]")
	upgrades := game(func(data []byte) []byte {
		if strings.Contains(string(data), `"version":1`) {
			return zeroing("/gold").then(stamping(2))(data)
		}
		return data
	})
	assert.True(t, checkTarget(t, upgrades, brief).OK)
	assert.False(t, checkTarget(t, refusing(upgrades, holding("/gold", 0)), whole).OK)
}

func TestNothingExcusesAGameThatLoadsNothing(t *testing.T) {
	inTwoVersions(t, "gold: int32")
	refusesAll := refusing(faithful, schema.Value.Exists)
	result := checkTarget(t, refusesAll, updating)
	require.False(t, result.OK)
	assert.Contains(t, result.Findings[0].Message, "No save of this version loads")

	write(t, "compat/baseline.json", `{"storeFormat":1,"findings":[{"rule":"roundtrip/refused","version":"2","path":""},{"rule":"forward/refused","version":"1","path":""}]}`)
	assert.False(t, checkTarget(t, refusesAll, whole).OK)
	refusesOld := refusing(faithful, holding("/version", 1))
	assert.True(t, checkTarget(t, refusesOld, whole).OK, "one old version may be known not to load")

	require.NoError(t, os.Remove("compat/baseline.json"))
	baselined(t, refusesOld)

	require.NoError(t, os.Remove("compat/baseline.json"))
	write(t, yaml, "versions: [1, 2]\nseverity: {roundtrip/*: off, forward/*: warning}")
	assert.False(t, checkTarget(t, refusesAll, whole).OK)
	write(t, yaml, "versions: [1, 2]\nwaivers: [{rule: forward/refused, version: 1, reason: One player's save is damaged.}]")
	assert.Equal(t, []string{"forward/refused"}, errorsIn(checkTarget(t, refusesOld, whole)))
}

func TestAnUnchangedFaultStaysKnown(t *testing.T) {
	fields := []string{"gold: int32", "name: string"}
	inProject(t, yaml, "versions: [1]", first, versioned(1, fields...))
	baselined(t, refusing(zeroing("/gold"), longAt("/name")))
	stillKnown := func(after string, version int) {
		result := checkTarget(t, refusing(zeroing("/gold").then(stamping(version)), longAt("/name")), whole)
		assert.True(t, result.OK, "after %s: %s", after, textOf(t, result))
		assert.Empty(t, result.Gone, after)
	}

	write(t, "compat/1/saves/new player.json", `{"gold":77,"name":"Ann","version":1}`)
	stillKnown("a new player's save", 1)
	fields = append([]string{"aim: {type: int32, omittable: true}"}, fields...)
	write(t, first, versioned(1, fields...))
	stillKnown("a new field", 1)
	write(t, yaml, "versions: [1, 2]", "compat/2/schema.yaml", versioned(2, fields...))
	stillKnown("a new version", 2)
}

func TestAKnownFaultThatComesAndGoesStaysKnown(t *testing.T) {
	inProject(t, yaml, "versions: [1]", first, withFields("bag: {type: list<int32>, length: [2, 5]}"))
	var turn atomic.Int64
	rotates := changing(func(list schema.Value) schema.Value {
		by := int(turn.Add(1)) % len(list.Items())
		return schema.List(slices.Concat(list.Items()[by:], list.Items()[:by])...)
	}, "/bag")
	baselined(t, rotates)
}

func TestAKnownHostileCrashCoversNoOtherDamage(t *testing.T) {
	inProject(t, yaml, "versions: [1]", first, withFields("gold: int32", "name: string"))
	crashing := func(crashes func(save schema.Value, data []byte) bool) picky {
		return picky{faithful, func(save schema.Value, data []byte) target.Outcome {
			switch {
			case crashes(save, data):
				return target.Outcome{Status: target.Crashed, Reason: "signal: segmentation fault"}
			case !save.Exists():
				return target.Outcome{Status: target.Refused}
			}
			return target.Outcome{}
		}}
	}
	onNull := func(save schema.Value, _ []byte) bool {
		return slices.ContainsFunc(save.Members(), func(m schema.Member) bool { return m.Value.Kind() == schema.NullValue })
	}
	only := run.Options{Seed: 1, Only: []string{"hostile"}}
	update := only
	update.UpdateBaseline = true
	require.NotEmpty(t, checkTarget(t, crashing(onNull), update).Known)

	write(t, first, withFields("gold: int32", "name: string", "mana: int32"))
	result := checkTarget(t, crashing(onNull), only)
	assert.True(t, result.OK, "a new field shows the same fault: %s", textOf(t, result))

	onWrongType := func(save schema.Value, data []byte) bool {
		return onNull(save, data) || save.Get("gold").Kind() == schema.StringValue
	}
	assert.Equal(t, []string{"hostile/crash /gold"}, errorsIn(checkTarget(t, crashing(onWrongType), only)))
}

func TestAnAcceptedChangeOfLengthHidesNothingInTheItems(t *testing.T) {
	adopted(t, []string{`{"techs":[{"name":"wheel","paid":4},{"name":"sail","paid":9}]}`})
	newTech, _ := json.Parse([]byte(`{"name":"steam","paid":0}`))
	addsOne := changing(func(list schema.Value) schema.Value {
		return schema.List(append([]schema.Value{newTech}, list.Items()...)...)
	}, "/techs")
	assert.Len(t, errorsIn(check(t, zeroing("/techs/*/paid").then(addsOne))), 1, "one cause at a time")
	require.NoError(t, os.RemoveAll("compat/findings"))

	baselined(t, addsOne)
	assert.Equal(t, []string{"roundtrip/lost /techs/*/paid"}, errorsIn(checkTarget(t, zeroing("/techs/*/paid").then(addsOne), whole)))
}

func TestAKnownLossCoversNoMoreOfItsSave(t *testing.T) {
	events := schema.Object()
	for i := range 12 {
		events = events.With(fmt.Sprint("event_", i), schema.Int(3))
	}
	without := func(name string) game {
		return changing(func(list schema.Value) schema.Value {
			return schema.List(slices.DeleteFunc(slices.Clone(list.Items()), schema.String(name).Equal)...)
		}, "/it")
	}
	ofRich := func(gold int64) game {
		return changing(func(v schema.Value) schema.Value {
			if n, _ := v.Int(); n > 9999 {
				return schema.Int(gold)
			}
			return v
		}, "/it")
	}
	for name, c := range map[string]struct {
		field, value string
		known, more  game
	}{
		"another of many keys": {`{type: "map<string,int32>", seenLength: 0}`, events.With("gold", schema.Int(9)).String(), changing(func(v schema.Value) schema.Value {
			return schema.Object().With("gold", v.Get("gold"))
		}, "/it"), zeroing("/it/gold")},
		"another item":  {"{type: list<string>, seenLength: 0}", `["sword","hat","rope"]`, without("hat"), without("sword")},
		"a worse value": {"{type: int32, seen: [5, 6]}", "12000", ofRich(9999), zeroing("/it")},
	} {
		t.Run(name, func(t *testing.T) {
			inProject(t, yaml, "versions: [1]", first, withFields("it: "+c.field), "compat/1/saves/a.json", `{"it":`+c.value+"}")
			baselined(t, c.known)
			onlyStored := game(func(data []byte) []byte {
				if strings.Contains(string(data), c.value) {
					return c.known.then(c.more)(data)
				}
				return c.known(data)
			})
			result := checkTarget(t, onlyStored, whole)
			require.Len(t, errorsIn(result), 1)
			assert.Contains(t, result.Findings[0].Message, "a.json")
		})
	}
}

func TestAKnownMoveHidesNoLossInWhatMoved(t *testing.T) {
	inTwoVersions(t, "name: string")
	write(t, "compat/1/saves/a.json", `{"name":"Ann","purse":{"gold":267,"gems":0},"version":1}`)
	moves := stamping(2).then(func(data []byte) []byte { return bytes.Replace(data, []byte("purse"), []byte("wallet"), 1) })
	baselined(t, moves)
	assert.Equal(t, []string{"forward/lost /purse"}, errorsIn(checkTarget(t, zeroing("/purse/gold").then(moves), whole)))
}

func TestAKnownLossStaysKnownWhenItsFieldIsRenamed(t *testing.T) {
	inTwoVersions(t, "gold: int32", "name: string")
	ofOld := game(func(data []byte) []byte {
		if bytes.Contains(data, []byte(`"version":1`)) {
			return zeroing("/gold")(data)
		}
		return data
	})
	baselined(t, ofOld.then(stamping(2)))
	write(t, yaml, "versions: [1, 2, 3]\nstamp: /version", "compat/3/schema.yaml", versioned(3, "coins: {type: int32, was: gold}", "name: string"))
	renames := game(func(data []byte) []byte { return bytes.Replace(data, []byte(`"gold":`), []byte(`"coins":`), 1) })
	result := checkTarget(t, ofOld.then(renames).then(stamping(3)), whole)
	assert.True(t, result.OK, textOf(t, result))
}

func TestNothingExcusesAGameThatIgnoresItsInput(t *testing.T) {
	inProject(t, yaml, "versions: [1]", first, withFields("gold: int32", "name: string"))
	newGame := game(func([]byte) []byte { return []byte(`{"gold":0,"name":""}`) })
	result := checkTarget(t, newGame, updating)
	require.False(t, result.OK)
	assert.Contains(t, result.Findings[0].Message, "No value of a save comes back")
	assert.False(t, checkTarget(t, newGame, whole).OK)

	only := run.Options{Seed: 1, Only: []string{"hostile"}}
	assert.False(t, checkTarget(t, refusing(faithful, schema.Value.Exists), only).OK, "it refuses every damaged save, and every other")
}

func TestAWaiverCoversOneKindOfCrash(t *testing.T) {
	const waiver = "\n  - {rule: roundtrip/crash, path: /gold, reason: Only cheats have so much.}"
	inProject(t, yaml, "versions: [1]\nwaivers:"+waiver, first, withFields("gold: int32"))
	crashing := func(onNegative target.Status) picky {
		return picky{faithful, func(save schema.Value, _ []byte) target.Outcome {
			switch gold, _ := save.Get("gold").Int(); {
			case gold == math.MaxInt32:
				return target.Outcome{Status: target.Crashed, Reason: "OverflowError: too rich"}
			case gold < 0:
				return target.Outcome{Status: onNegative, Reason: "KeyError: 'debt'"}
			}
			return target.Outcome{}
		}}
	}
	valid := run.Options{Seed: 1, Only: []string{"roundtrip"}}
	assert.True(t, checkTarget(t, crashing(""), valid).OK)
	result := checkTarget(t, crashing(target.Crashed), valid)
	require.Equal(t, []string{"roundtrip/crash /gold"}, errorsIn(result))
	assert.Contains(t, result.Findings[0].Message, "KeyError")

	write(t, yaml, "versions: [1]\nwaivers:"+waiver+waiver)
	assert.True(t, checkTarget(t, crashing(target.Crashed), valid).OK)
}

func TestOnlyARunThatCouldShowAFaultSaysThatItIsGone(t *testing.T) {
	inTwoVersions(t, "gold: int32", "name: string")
	baselined(t, zeroing("/gold").then(stamping(2)))
	isOld := func(gone reports.Gone) bool { return gone.Version == "1" }
	assert.True(t, slices.ContainsFunc(checkTarget(t, stamping(2), whole).Gone, isOld))
	assert.False(t, slices.ContainsFunc(checkTarget(t, refusing(stamping(2), holding("/version", 1)), whole).Gone, isOld))
}

func TestAKnownChangeOfAListStaysKnownOnOtherSeeds(t *testing.T) {
	inProject(t, yaml, "versions: [1]", first, withFields(`scores: {type: "list<Score>", length: [0, 12]}`)+"  Score: {fields: {points: int32, level: uint8}}\n")
	// A few short lists, which no planned case has, come back sorted.
	trims := changing(func(list schema.Value) schema.Value {
		items := slices.Clone(list.Items())
		if len(items) == 3 && !slices.ContainsFunc(items, func(item schema.Value) bool { return item.Get("level").Equal(schema.Int(12)) }) {
			slices.SortFunc(items, func(a, b schema.Value) int { return strings.Compare(a.String(), b.String()) })
		}
		return schema.List(items[:min(len(items), 7)]...)
	}, "/scores")
	write(t, "compat/1/saves/a.json", `{"scores":[`+strings.Repeat(`{"points":5,"level":1},`, 8)+`{"points":5,"level":1}]}`)
	require.NotEmpty(t, checkTarget(t, trims, run.Options{Seed: 1, Cases: 3, UpdateBaseline: true}).Known)
	result := checkTarget(t, trims, run.Options{Seed: 2, Cases: 500})
	assert.True(t, result.OK, textOf(t, result))
	assert.Equal(t, []string{"roundtrip/lost /scores/*/level"}, errorsIn(checkTarget(t, trims.then(zeroing("/scores/*/level")), whole)))
}
