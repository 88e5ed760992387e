package schema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/schema"
)

const dependent = `root: Save
types:
  Save:
    fields:
      health: {type: int32, min: 0, max: [100, self.maxHealth]}
      maxHealth: int32
      nextId: {type: int32, min: "highest(\"/**/id\") + 1"}
      count: {type: uint8, is: "len(self.bag)"}
      sum: {type: uint32, is: "crc32(json(all(\"bag/*/id\")))"}
      bag: list<Item>
      chest: list<Item>
      worn: {type: list<ref<Item>>, items: {in: bag, none: 0}}
  Item:
    fields:
      id: {type: int32, id: true}
      hits: {type: int8, check: "value != 13"}
`

func TestDependenciesSurviveMarshal(t *testing.T) {
	assert.Equal(t, dependent, string(parse(t, dependent).Marshal()))
}

func TestSettleMakesDependenciesHold(t *testing.T) {
	s := parse(t, dependent)
	v := value(t, "{health: 90, maxHealth: 50, nextId: 2, count: 9, sum: 0, bag: [{id: 4, hits: 1}, {id: 5, hits: 13}], chest: [{id: 7, hits: 0}], worn: [0, 7]}")
	var broken []string
	for _, breach := range s.Breaches(v) {
		broken = append(broken, breach.Pattern)
	}
	assert.ElementsMatch(t, []string{"/health", "/nextId", "/count", "/sum", "/bag/*/hits", "/worn/*"}, broken)
	require.Error(t, s.Validate(v))

	settled := s.Settle(v)
	require.NoError(t, s.Validate(settled))
	// 827901693 is zlib.crc32(b"[4]") in Python.
	assert.JSONEq(t, `{"health":50,"maxHealth":50,"nextId":8,"count":1,"sum":827901693,"bag":[{"id":4,"hits":1}],"chest":[{"id":7,"hits":0}],"worn":[0,4]}`, settled.String())
}

func TestABoundGivesWayWhenTheFieldCannot(t *testing.T) {
	s := parse(t, withFields("health: {type: int32, min: 0, max: self.cap}, cap: int32"))
	assert.JSONEq(t, `{"health":3,"cap":3}`, s.Settle(value(t, "{health: 3, cap: -9}")).String())
}

func TestMistakesInUntidySchemas(t *testing.T) {
	const item = "I: {fields: {id: {type: int8, id: true}}}"
	for fields, want := range map[string]string{
		"a: {type: int8, max: self.caq}, cap: int8":    `there is no field "caq"; did you mean "cap"?`,
		`a: {type: int8, min: 'highest("/b/*/id")'}`:   "the schema has nothing at /b/*/id",
		"a: {type: string, max: self.b}, b: int8":      "applies to a number",
		"a: {type: int8, is: old.a}":                   "old means nothing here",
		"a: {type: ref<I>, in: /bog}, bag: list<I>":    "the schema has nothing at /bog",
		"a: {type: int8, none: 0}":                     "none does not apply to int8",
		"a: {type: list<I>, entries: {wher: 'true'}}":  `did you mean "where"?`,
		"a: {type: I, file: a.json}, b: I":             `"b" needs a file`,
		"a: {type: I, file: ../a.json}":                "must be inside the save's folder",
		"a: {type: I, file: '*.json'}":                 "for the key of a map",
		"a: {fields: {b: {type: bool, file: a.json}}}": "only the root's own fields",
	} {
		_, err := schema.Parse("schema.yaml", []byte(withFields(fields, item)))
		assert.ErrorContains(t, err, "schema.yaml:1: ", fields)
		assert.ErrorContains(t, err, want, fields)
	}
}

func breaking(t *testing.T, h schema.History) string {
	t.Helper()
	changes, err := h.Changes()
	require.NoError(t, err)
	var found []string
	for _, c := range changes {
		if c.Level == schema.Breaking {
			found = append(found, fmt.Sprint(c.Version, " ", c.Rule, " ", c.Path))
		}
	}
	return strings.Join(found, ", ")
}

func TestEntries(t *testing.T) {
	const stack = "S: {fields: {name: string, n: int32}}"
	stacks, counts := withFields("l: list<S>", stack), "m: 'map<string,int32>'"
	for _, test := range []struct{ old, new, saved, want, lost string }{
		{stacks, "m: {type: 'map<string,int32>', was: l, entries: {where: old.n > 0, key: lower(old.name), value: old.n, merge: sum}}",
			"{l: [{name: A, n: 1}, {name: b, n: 0}, {name: a, n: 2}]}", `{"m":{"a":3}}`, ""},
		{stacks, withFields("l: {type: 'map<string,C>', entries: {key: old.name, merge: last}}", "C: {fields: {n: int64}}"),
			"{l: [{name: a, n: 1}, {name: a, n: 2}]}", `{"l":{"a":{"n":2}}}`, ""},
		{counts, withFields("m: {type: list<S>, entries: {value: '{name: key, n: old}'}}", stack), "{m: {a: 1}}", `{"m":[{"n":1,"name":"a"}]}`, ""},
		{counts, `m: {type: 'map<string,int32>', entries: {key: 'replace(key, "-", "_")', merge: max}}`, "{m: {a-b: 5, a_b: 2}}", `{"m":{"a_b":5}}`, ""},
		{stacks, "l: {type: list<int32>, entries: {value: old.n}}", "{l: [{name: a, n: 1}]}", `{"l":[1]}`, "1 schema/field-removed /l/*/name"},
		{stacks, `l: {type: list<int32>, entries: {value: old.n, where: 'old.name != ""'}}`, "{l: []}", `{"l":[]}`, "1 schema/field-removed /l/*/name"},
		{stacks, "l: {type: list<int32>, entries: {value: old.n, dropped: name}}", "{l: []}", `{"l":[]}`, ""},
		{counts, "m: {type: list<int32>, entries: {}}", "{m: {a: 1}}", `{"m":[1]}`, "1 schema/field-removed /m/*"},
	} {
		h := history(t, test.old, test.new)
		assert.Equal(t, test.lost, breaking(t, h), test.new)
		assert.Equal(t, test.want, upgrade(t, h, test.saved).Value.String(), test.new)
	}
}

func TestKeysThatCollideWithNoMergeAreNotGuessed(t *testing.T) {
	expected := upgrade(t, history(t, "m: 'map<string,int32>'", "m: {type: 'map<string,int32>', entries: {key: lower(key)}}"), "{m: {a: 1, A: 2}}")
	require.Len(t, expected.Stranded, 1)
	assert.Contains(t, expected.Stranded[0].Cause, "no `merge`")
}

func TestAHotfixCarriesItsOwnFieldsPastTheVersionsThatLackThem(t *testing.T) {
	with := func(last string) schema.History {
		h := history(t, "hp: int8, e: {enum: [a]}", "life: {type: int8, was: hp}, e: {enum: [a]}", "hp: int8, badge: bool, e: {enum: [a, b]}", last)
		h[2].Label, h[2].Parent = "1.1", "1"
		return h
	}
	h := with("life: int8, medal: {type: bool, was: badge, default: false}, e: {enum: [a, b]}")
	assert.Empty(t, breaking(t, h))
	upgrader, err := h.Upgrader()
	require.NoError(t, err)
	for label, want := range map[string]string{"1.1": `{"life":5,"medal":true,"e":"b"}`, "1": `{"life":5,"medal":false,"e":"a"}`} {
		saved := map[string]string{"1.1": "{hp: 5, badge: true, e: b}", "1": "{hp: 5, e: a}"}[label]
		expected, err := upgrader.Upgrade(label, value(t, saved))
		require.NoError(t, err)
		assert.Equal(t, want, expected.Value.String())
	}
	assert.Equal(t, "1.1 schema/member-removed /e, 1.1 schema/field-removed /badge", breaking(t, with("life: int8, e: {enum: [a]}")))
}

const tidied = `root:
  fields:
    hp: int32
    cap: int32
    clock: float64
    loads: int32
    hat: {type: optional<string>, content: items}
    bag: {type: "map<string,int32>", keys: {content: items}}
    runs: {type: list<Run>, key: [level]}
types:
  Run: {fields: {level: string, tier: int8, score: int32}, content: levels}
`

func normalizer(t *testing.T, tidies []schema.Tidy, aliases ...schema.Alias) *schema.Normalizer {
	t.Helper()
	n, err := parse(t, tidied).Normalizer(tidies, aliases)
	require.NoError(t, err)
	return n
}

func TestNormalize(t *testing.T) {
	n := normalizer(t, []schema.Tidy{
		{Path: "/hp", Becomes: "min(value, self.cap)"},
		{Path: "/bag/*", Drop: "value == 0"},
		{Path: "/runs/level=cave/score", Becomes: "value * 2"},
	},
		schema.Alias{Catalogue: "items", From: schema.String("axe1"), To: schema.String("axe2")},
		schema.Alias{Catalogue: "items", From: schema.String("axe2"), To: schema.String("axe")},
		schema.Alias{Catalogue: "items", From: schema.String("cap")},
		schema.Alias{Catalogue: "levels", From: value(t, "{level: pit, tier: 1}"), To: value(t, "{level: cave, tier: 2}")},
	)
	v, err := n.Normalize(value(t, `{hp: 9, cap: 5, clock: 0, loads: 0, hat: cap, bag: {axe1: 1, cap: 2, rope: 0},
  runs: [{level: pit, tier: 1, score: 3}, {level: sea, tier: 1, score: 3}]}`))
	require.NoError(t, err)
	assert.JSONEq(t, `{"hp":5,"cap":5,"clock":0,"loads":0,"hat":null,"bag":{"axe":1},
		"runs":[{"level":"cave","tier":2,"score":6},{"level":"sea","tier":1,"score":3}]}`, v.String())
}

func TestTolerancesAndConditions(t *testing.T) {
	n := normalizer(t, []schema.Tidy{{Path: "/clock", Within: 0.01}, {Path: "/loads", Holds: "loaded > value"}})
	saved := value(t, "{clock: 1.234, loads: 3}")
	assert.Empty(t, n.Compare(saved, value(t, "{clock: 1.23, loads: 4}")))
	assert.Len(t, n.Compare(saved, value(t, "{clock: 1.2, loads: 3}")), 2)
}

func TestATidyRuleThatCannotWorkIsAnError(t *testing.T) {
	_, err := parse(t, tidied).Normalizer([]schema.Tidy{{Path: "/runs/*/scor", Within: 1, Pos: schema.Position{File: "c.yaml", Line: 4}}}, nil)
	require.EqualError(t, err, "c.yaml:4: the current schema has nothing at /runs/*/scor")

	_, err = normalizer(t, []schema.Tidy{{Path: "/hp", Becomes: "min(value, self.caq)"}}).Normalize(value(t, "{hp: 1}"))
	assert.ErrorContains(t, err, "the tidy rule for /hp fails")
}

func TestDifferencesAtSeveralKeysAreAllNamed(t *testing.T) {
	var places []string
	for _, d := range parse(t, tidied).Compare(
		value(t, "{bag: {a: 1}, runs: [{level: x, score: 1}, {level: z, score: 1}]}"),
		value(t, "{bag: {a: 2}, runs: [{level: z, score: 2}, {level: x, score: 2}]}"),
	) {
		places = append(places, d.At)
	}
	assert.Equal(t, []string{"/bag/a", "/runs/level=x/score", "/runs/level=z/score"}, places)
}

func TestFind(t *testing.T) {
	v := value(t, `{a: [{t: "X, Asm", k: 1, v: {n: 1}}, {t: "X, Asm", k: 2, v: {n: 2}}], n: 3}`)
	assert.Equal(t, []string{"/a/1/v"}, v.Find("/a/t=X, Asm,k=2/v"))
	assert.Equal(t, []string{"/n", "/a/0/v/n", "/a/1/v/n"}, v.Find("/**/n"))
	assert.Empty(t, v.Find("/a/t=X/v"))
}

func TestAReferenceToWhatIsRemovedIsCleared(t *testing.T) {
	const item = "I: {fields: {id: {type: int8, id: true}, n: int8}}"
	const refs = "hand: {type: ref<I>, none: 0}, pet: optional<ref<I>>, seen: list<ref<I>>"
	const saved, want = "{bag: [{id: 1, n: 0}, {id: 2, n: 5}], hand: 1, pet: 1, seen: [1, 2]}", `{"bag":[{"id":2,"n":5}],"hand":0,"pet":null,"seen":[2]}`
	h := history(t, withFields("bag: list<I>, "+refs, item), withFields("bag: {type: list<I>, entries: {where: old.n > 0}}, "+refs, item))
	assert.JSONEq(t, want, upgrade(t, h, saved).Value.String())

	n, err := h[0].Schema.Normalizer([]schema.Tidy{{Path: "/bag/*", Drop: "value.n == 0"}}, nil)
	require.NoError(t, err)
	tidied, err := n.Normalize(value(t, saved))
	require.NoError(t, err)
	assert.JSONEq(t, want, tidied.String())
}

func TestReferencesFollowIDsThatAStepComputes(t *testing.T) {
	const fields = "at: ref<I>, all: list<I>"
	h := history(t, withFields(fields, "I: {fields: {id: {type: int8, id: true}}}"), withFields(fields, "I: {fields: {id: {type: int32, id: true, from: old.id + 1}}}"))
	assert.JSONEq(t, `{"at":3,"all":[{"id":2},{"id":3}]}`, upgrade(t, h, "{at: 2, all: [{id: 1}, {id: 2}]}").Value.String())
}

func TestItemsThatAStepGivesOneKeyAreNotGuessed(t *testing.T) {
	const fields = "l: {type: list<I>, key: e}"
	h := history(t, withFields(fields, "I: {fields: {e: {enum: [a, b]}}}"), withFields(fields, "I: {fields: {e: {enum: [a], replaced: {b: a}}}}"))
	assert.Len(t, upgrade(t, h, "{l: [{e: a}, {e: b}]}").Stranded, 1)
}

func TestAToleranceHoldsInsideASet(t *testing.T) {
	n, err := parse(t, withFields("s: set<float64>")).Normalizer([]schema.Tidy{{Path: "/s/*", Within: 0.01}}, nil)
	require.NoError(t, err)
	saved := value(t, "{s: [8.224, 0.001, 0.002, 3.921]}")
	assert.Empty(t, n.Compare(saved, value(t, "{s: [0, 3.92, 8.22]}")))
	assert.NotEmpty(t, n.Compare(saved, value(t, "{s: [0, 3.92]}")))
}

func TestATidyRuleCoversAnEntryThatTheLoaderAdds(t *testing.T) {
	saved := value(t, "{bag: {a: 1}}")
	for _, rule := range []schema.Tidy{{Path: "/bag/*", Becomes: "value ?? 0"}, {Path: "/bag/*", Holds: "loaded == (value ?? 0)"}} {
		n := normalizer(t, []schema.Tidy{rule})
		assert.Empty(t, n.Compare(saved, value(t, "{bag: {a: 1, b: 0}}")))
		assert.Len(t, n.Compare(saved, value(t, "{bag: {a: 1, b: 5}}")), 1)
	}
}

func TestACheckHoldsWhenItsFieldIsLeftOut(t *testing.T) {
	s := parse(t, withFields(`hard: bool, lives: {type: int8, omittable: true, check: "!self.hard || value != nil"}`))
	assert.Empty(t, s.Breaches(value(t, "{hard: false}")))
	assert.Empty(t, s.Breaches(value(t, "{hard: true, lives: 1}")))
	assert.Len(t, s.Breaches(value(t, "{hard: true}")), 1)
}
