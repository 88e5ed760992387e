package infer_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/schema"
)

func TestTypeOfAField(t *testing.T) {
	for _, c := range []struct{ name, saves, want string }{
		{"integer", `{"a": 1}`, "int64"},
		{"one float makes all floats", `{"a": 1} | {"a": 1.5}`, "float64"},
		{"above int64", `{"a": 18446744073709551615}`, "uint64"},
		{"no width fits", `{"a": 18446744073709551615} | {"a": -1}`, "any"},
		{"whole value among floats", `{"a": 0, "b": 0.5, "c": 0.7}`, "float64"},
		{"time", `{"a": "2024-01-02T03:04:05Z"}`, "time"},
		{"null seen", `{"a": null} | {"a": "x"}`, "optional<string>"},
		{"only null", `{"a": null}`, "any"},
		{"only empty", `{"a": []}`, "list<any>"},
		{"empty list spelt as an object", `{"a": {}} | {"a": [1]}`, "any"},
		{"rows of mixed kinds", `{"a": [["sword", 3], ["bow", 1]]}`, "list<any>"},
		{"integer keys", `{"a": {"-3": true, "12": false}}`, "map<int64,bool>"},
		{"padded keys stay text", `{"a": {"01": 1, "02": 2}}`, "map<string,int64>"},
		{"Godot vectors as keys", `{"a": {"(1, 2)": {"x": 1, "y": 2}}}`, "map<string,Vector2>"},
		{"keys that vary", `{"a": {"wood": 1, "iron": 2}} | {"a": {"silk": 4}}`, "map<string,int64>"},
		{"keys that echo values", `{"a": {"bo": {"id": "bo", "hp": 1}}}`, "map<string,AEntry>"},
		{"one field left out", `{"a": {"hp": 1, "mp": 2, "xp": 3}} | {"a": {"hp": 1, "mp": 2}}`, "A"},
		{"two of one struct", `{"a": {"from": {"x": 1, "y": 2}, "to": {"x": 3, "y": 4}}}`, "A"},
		{"maps for different ends", `{"a": {"seen": {"a/b": 1}, "counts": {"c/d": 2}}}`, "A"},
	} {
		t.Run(c.name, func(t *testing.T) { assert.Equal(t, c.want, rootOf(t, c.saves).Field("a").Type.String()) })
	}
}

func TestNamesDecideBetweenLikeObjects(t *testing.T) {
	root := rootOf(t, `{"inventory": {"wood": 1, "iron": 2}, "stats": {"str": 1, "dex": 2}}`)
	assert.Equal(t, schema.KindMap, root.Field("inventory").Type.Kind)
	assert.Equal(t, schema.KindStruct, root.Field("stats").Type.Kind)
}

func TestRootsOfAnyShape(t *testing.T) {
	assert.Equal(t, "list<int64>", rootOf(t, `[1, 2]`).String())
	assert.Equal(t, "map<int64,Record>", rootOf(t, `{"7": {"hp": 1}, "9": {"hp": 2}}`).String())
}

func TestAbsentIsNotNull(t *testing.T) {
	root := rootOf(t, `{"name": "a", "pet": "cat", "mount": null, "hp": 1} | {"name": "b", "mount": "elk", "hp": 1}`)
	assert.True(t, root.Field("pet").Omittable)
	assert.Equal(t, "string", root.Field("pet").Type.String())
	assert.False(t, root.Field("mount").Omittable)
	assert.Equal(t, "optional<string>", root.Field("mount").Type.String())
}

func TestSeenHoldsTheExtremesAndNothingLong(t *testing.T) {
	long := strings.Repeat("QUJD", 1000)
	s := series(t, `{"n": [5, 9, -4, 3, 2, 70, 6, 8], "text": ["hi", "`+long+`"], "picture": "`+long+`"}`).History[0].Schema
	numbers := s.Root.Field("n").Type
	assert.Equal(t, "[-4,2,5,8,70]", strings.ReplaceAll(schema.List(numbers.Elem.Seen...).String(), " ", ""))
	assert.Equal(t, &schema.Range{Min: 8, Max: 8}, numbers.SeenLength)
	assert.Less(t, len(s.Marshal()), 500)
	assert.NoError(t, s.Validate(parse(t, `{"n": [1000], "text": [], "picture": ""}`)[0]), "other real saves stay valid")
}

func TestEnumsAreOpen(t *testing.T) {
	root := rootOf(t, `{"metals": ["iron", "gold", "iron", "iron", "gold", "iron"], "names": ["al", "bo", "al", "al", "bo", "al"]}`)
	metal := root.Field("metals").Type.Elem
	assert.Equal(t, []any{schema.KindEnum, "Metal", true, 2}, []any{metal.Kind, metal.Name, metal.Open, len(metal.Choices)})
	assert.Equal(t, schema.KindString, root.Field("names").Type.Elem.Kind)
}

func TestUnions(t *testing.T) {
	for _, c := range []struct {
		name, items, tag string
		arms             []string
	}{
		{"class name", `{"$type": "Game.Bow, Core", "range": 3}, {"weight": 1}`, "$type", []string{"Game.Bow, Core", ""}},
		{"ctor and data", `{"ctor": "Server", "data": {"ram": 8}}, {"ctor": "Gang", "data": {"respect": 1}}`, "ctor", []string{"Server", "Gang"}},
		{"sibling key", `{"kind": "circle", "r": 1}, {"kind": "box", "w": 1}, {"kind": "circle", "r": 2}`, "kind", []string{"circle", "box"}},
		{"numbered", `{"type": 4, "r": 1}, {"type": 2, "w": 1}`, "type", []string{"4", "2"}},
		{"objects and links", `{"$id": "1", "hp": 1}, {"$ref": "1"}`, "$ref", []string{""}},
		{"a type that decides nothing", `{"type": "orc", "hp": 1}, {"type": "elf", "hp": 2}`, "", nil},
		{"a field that any may lack", `{"type": "orc", "hp": 1, "x": 1}, {"type": "orc", "hp": 1}, {"type": "elf", "hp": 2}`, "", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			item := rootOf(t, `{"things": [`+c.items+`]}`).Field("things").Type.Elem
			var arms []string
			for _, arm := range item.Choices {
				arms = append(arms, arm.Name)
			}
			assert.Equal(t, c.tag, item.Tag)
			assert.Equal(t, c.arms, arms)
		})
	}
}

func TestNestedClassesStayApart(t *testing.T) {
	root := rootOf(t, `{"ctor": "Player", "data": {"money": 5, "gang": {"ctor": "Gang", "data": {"respect": 1}}}}`)
	gang := root.Choice("Player").Type.Field("data").Type.Field("gang").Type
	assert.Nil(t, root.Choice("Gang"))
	assert.Nil(t, gang.Choice("Player"))
	assert.NotNil(t, gang.Choice("Gang"))
}

func TestRecursiveStruct(t *testing.T) {
	root := rootOf(t, `{"bag": {"label": "a", "kg": 1, "bags": [{"label": "b", "kg": 2, "bags": [{"label": "c", "kg": 3}]}]}}`)
	bag := root.Field("bag").Type
	assert.Same(t, bag, bag.Field("bags").Type.Elem)
	assert.True(t, bag.Field("bags").Omittable)
}

func TestRecursiveUnion(t *testing.T) {
	root := rootOf(t, `{"rules": [{"op": "not", "of": {"op": "not", "of": {"op": "has", "item": "key"}}}, {"op": "has", "item": "map"}]}`)
	rule := root.Field("rules").Type.Elem
	assert.Same(t, rule, rule.Choice("not").Type.Field("of").Type)
}

func TestShapesThatRecurShareAType(t *testing.T) {
	root := rootOf(t, `{"at": {"x": 1, "y": 2, "z": 3}, "aim": {"x": 0.5, "y": 0, "z": 0},
		"item": {"id": "axe", "n": 1}, "quest": {"id": "wolves", "n": 2}}`)
	assert.Same(t, root.Field("at").Type, root.Field("aim").Type)
	assert.Equal(t, "Vector3", root.Field("at").Type.Name)
	assert.NotSame(t, root.Field("item").Type, root.Field("quest").Type, "an item must not get a quest's id")
}

func TestIdsAndRefs(t *testing.T) {
	const chests = `"chests": [{"id": 1}, {"id": 2}, {"id": 3}]`
	root := rootOf(t, `{`+chests+`, "lastChestId": 2, "level": 2} | {`+chests+`, "lastChestId": 3, "level": 3}`)
	assert.True(t, root.Field("chests").Type.Elem.Field("id").ID)
	assert.Equal(t, "ref<Chest>", root.Field("lastChestId").Type.String())
	assert.Equal(t, "int64", root.Field("level").Type.String(), "small numbers match by chance")

	stacks := rootOf(t, `{"stacks": [{"id": 1}, {"id": 2}, {"id": 3}, {"id": 1}]}`)
	assert.False(t, stacks.Field("stacks").Type.Elem.Field("id").ID)

	linked := rootOf(t, `{"$id": "1", "pet": {"$id": "2", "owner": {"$ref": "1"}}}`)
	assert.Same(t, linked, linked.Field("pet").Type.Field("owner").Type.Field("$ref").Type.Elem)
}

func TestListsWithKeys(t *testing.T) {
	records := rootOf(t, `[{"type": "version", "value": "a1"}, {"type": "score", "key": "x", "value": 1}, {"type": "score", "key": "y", "value": 2}]`)
	assert.Equal(t, []string{"type", "key"}, records.ItemKey)
	assert.Equal(t, []string{"version"}, records.Always)
	assert.Equal(t, `"a1"`, records.Elem.Choice("version").Type.Field("value").Type.Const.String())

	root := rootOf(t, `{"pairs": [{"Key": 1, "Value": 2}], "moves": [{"kind": "go", "to": 1}, {"kind": "say", "line": "hi"}]}`)
	assert.Equal(t, []string{"Key"}, root.Field("pairs").Type.ItemKey)
	assert.Empty(t, root.Field("moves").Type.ItemKey, "its order may matter")
}

func TestFindStamp(t *testing.T) {
	for save, want := range map[string]string{
		`{"gameVersion": "1.2", "save_version": 3}`:                       "/save_version",
		`{"meta": {"formatVersion": 2}}`:                                  "/meta/formatVersion",
		`{"Version": {"__type": "int", "value": 2}}`:                      "/Version/value",
		`[{"type": "hp", "value": 1}, {"type": "version", "value": "7"}]`: "/type=version/value",
		`{"hp": 1, "mod": {"version": "1.0"}}`:                            "",
		`{"format": "json"}`:                                              "",
	} {
		assert.Equal(t, want, infer.FindStamp([][]schema.Value{parse(t, save)}), save)
	}
	groups := [][]schema.Value{parse(t, `{"version": 1, "gameVersion": "1.0"}`), parse(t, `{"version": 1, "gameVersion": "1.1"}`)}
	assert.Equal(t, "/gameVersion", infer.FindStamp(groups), "it tells the versions apart")
}

func TestAStampMayBeSpeltAsAFloat(t *testing.T) {
	saves := parse(t, `{"version": 1.0}`, `{"version": 1}`, `{"version": 1.10}`)
	root := infer.Series(registry.Default, []infer.Version{{Saves: saves[:2]}}, "/version").History[0].Schema.Root
	assert.True(t, root.Field("version").Type.Const.Equal(schema.Int(1)))

	stamps := infer.StampsAt(saves, "/version")
	assert.Equal(t, "1", infer.StampLabel(stamps[0], stamps))
	assert.Equal(t, "1.10", infer.StampLabel(stamps[2], stamps))
	assert.Equal(t, "1.0", infer.StampLabel(stamps[0], stamps[2:]), "no save has an integer")
}

func TestSaveTimesAreVolatile(t *testing.T) {
	root := rootOf(t, `{"savedAt": 5, "timestamp": 1700000000, "time": 840, "log": [{"timestamp": 1700000000}]}`)
	assert.True(t, root.Field("savedAt").Volatile)
	assert.NotEmpty(t, root.Field("savedAt").Note)
	assert.True(t, root.Field("timestamp").Volatile)
	assert.False(t, root.Field("time").Volatile)
	assert.False(t, root.Field("log").Type.Elem.Field("timestamp").Volatile)
}

func TestNoFalseAlarmsBetweenVersions(t *testing.T) {
	for name, versions := range map[string][]string{
		"float then whole":     {`{"a": 1.5}`, `{"a": 2}`},
		"null then a value":    {`{"a": null}`, `{"a": {"b": 1}}`, `{"a": null}`},
		"emptied list":         {`{"a": [{"b": 1}]}`, `{"a": []}`},
		"emptied object":       {`{"a": {"b": 1, "c": "x"}}`, `{"a": {}}`},
		"other items":          {`{"items": {"axe": 1, "bow": 2}}`, `{"items": {"bow": 1, "cap": 2}}`},
		"other flags":          {`{"done": {"intro": true, "cave": true}}`, `{"done": {"intro": true}}`},
		"field that returns":   {`{"a": 1, "b": "x"}`, `{"a": 1}`, `{"a": 1, "b": "x"}`},
		"same stamp":           {`{"version": 1, "gold": 5, "pet": "cat"}`, `{"version": 1, "gold": 9, "title": "cat"}`},
		"defaults left out":    {`{"n": "x", "a": 0, "b": 1, "c": false}`, `{"n": "x"}`},
		"another class":        {`{"w": {"$type": "Bow", "range": 3}}`, `{"w": {"$type": "Axe", "edge": 1}}`},
		"object and then link": {`{"a": {"$id": "1", "hp": 1}}`, `{"a": {"$ref": "1"}}`},
		"trimmed records": {
			`[{"type": "version", "value": 1}, {"type": "chat", "value": [1]}, {"type": "pets", "value": {"own": "a", "met": ["b"]}}]`,
			`[{"type": "version", "value": 2}, {"type": "pets", "value": {"own": "a"}}]`,
		},
	} {
		t.Run(name, func(t *testing.T) { assert.Empty(t, changesAt(t, schema.Risky, series(t, versions...))) })
	}
}

func TestRealChangesShow(t *testing.T) {
	result := series(t, `{"version": 1, "gold": 5, "title": "Sir", "seed": 7}`, `{"version": 2, "gold": 9, "seed": "7", "alive": true}`)
	assert.ElementsMatch(t, []string{"schema/field-removed /title", "schema/type-changed /seed", "schema/no-default /alive"}, changesAt(t, schema.Risky, result))

	unbumped := series(t, `{"version": 1, "gold": 5, "title": "Sir"}`, `{"version": 1, "gold": 5}`)
	assert.Equal(t, []string{"schema/field-removed /title"}, changesAt(t, schema.Breaking, unbumped))
}

func TestUnknownPlaceBorrowsATypeButNoValues(t *testing.T) {
	root := series(t, `{"pets": [], "home": null}`, `{"pets": [{"age": 3}], "home": "hut"}`).History[0].Schema.Root
	assert.Equal(t, "list<Pet>", root.Field("pets").Type.String())
	assert.Equal(t, &schema.Range{}, root.Field("pets").Type.SeenLength)
	assert.Equal(t, "optional<string>", root.Field("home").Type.String())
	assert.Equal(t, "[null]", schema.List(root.Field("home").Type.Seen...).String())
}

func TestRenamesAreProposed(t *testing.T) {
	for _, c := range []struct{ name, old, now, want string }{
		{"style", `{"maxHp": 1, "a": "x"}`, `{"max_hp": 2, "b": 1}`, "was: maxHp"},
		{"abbreviation", `{"hp": 1, "n": "x"}`, `{"health": 2, "n": "x"}`, "was: hp"},
		{"value", `{"cash": 4711, "n": "x"}`, `{"level": 3, "wallet": 4711, "n": "x"}`, "was: cash"},
		{"shape", `{"hero": {"n": "a", "hp": 1}, "v": 1}`, `{"pc": {"n": "b", "hp": 2}, "v": 2}`, "was: hero"},
		{"moved class", `{"w": {"$type": "A.Bow", "r": 1}}`, `{"w": {"$type": "B.Bow", "r": 1}}`, `replaced: {"A.Bow": "B.Bow"}`},
		{"enum member", `{"mode": "hard_core"}`, `{"mode": "HardCore"}`, "replaced: {hard_core: HardCore}"},
		{"with no bump", `{"v": 1, "xp": 1, "goldPieces": 4711}`, `{"v": 1, "xp": 2, "gold": 4711}`, "was: goldPieces"},
		{"unrelated", `{"cheats": 0, "n": "x"}`, `{"mana": 10, "n": "x"}`, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			result := series(t, c.old, c.now)
			if c.want == "" {
				assert.Empty(t, result.Renames)
				return
			}
			require.Len(t, result.Renames, 1)
			assert.Equal(t, c.want, result.Renames[0].Line)
			text := string(result.History[1].Schema.Marshal())
			assert.Contains(t, text, c.want)
			assert.NotContains(t, noteLine.ReplaceAllString(text, ""), c.want, "only the user confirms it")
		})
	}
}
