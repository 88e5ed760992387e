package schema_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/schema"
)

func parse(t testing.TB, text string) *schema.Schema {
	t.Helper()
	s, err := schema.Parse("schema.yaml", []byte(text))
	require.NoError(t, err)
	return s
}

func value(t testing.TB, text string) schema.Value {
	t.Helper()
	v, err := schema.ParseValue(text)
	require.NoError(t, err)
	return v
}

// withFields is a schema whose root has these fields, and then any named types.
func withFields(fields string, types ...string) string {
	return "root: {fields: {" + fields + "}}\ntypes: {" + strings.Join(types, ", ") + "}"
}

const everything = `inferred: true
root: Save
types:
  Save:
    fields:
      version: {type: string, const: "1.10"}
      savedAt: {type: time, volatile: true}
      health: {type: int32, min: 0, max: 100, default: 7, was: hp}
      millis: {type: uint64, from: old.seconds * 1000}
      loot: {type: "map<string,int32>", length: [1, null], keys: {seen: [a, "b c: d"]}, items: {min: 1}}
      speed: {type: float32, nonfinite: true, absent: .inf}
      "null": {type: optional<ref<Node>>, omittable: true}
      records: {type: list<Record>, seenLength: [1, 3], key: [type], always: [a]}
      doors: {slots: {type: uint8, default: 3}, names: [gate, "no"], replaced: {door: gate}}
      metal: {enum: {iron: 1, gold: 5}, replaced: {tin: iron}}
    dropped: [cheats]
  Node:
    fields:
      id: {type: uint32, wire: varint, id: true}
      children: list<Node>
  Record:
    union:
      a: string
      "": Node
    tag: type
    open: true
`

func TestMarshalWritesWhatWasParsed(t *testing.T) {
	assert.Equal(t, everything, string(parse(t, everything).Marshal()))
}

func TestMarshalKeepsAnyText(t *testing.T) {
	for _, text := range []string{
		"", " ", "a: b", "#x", "- a", "a\x00b", "a\r\nb", `q"\`, "🐉", "\u2028", "null", "Null", "~", "1.0", "0x10", "1e3", "true", "a,b", "*a", "<<", "'", "a<b", "\ufeff",
	} {
		s := &schema.Schema{Root: &schema.Type{Kind: schema.KindStruct, Fields: []*schema.Field{
			{Name: text, Note: text, Type: &schema.Type{Kind: schema.KindAny, Seen: []schema.Value{schema.String(text)}}},
		}}}
		field := parse(t, string(s.Marshal())).Root.Fields[0]
		assert.Equal(t, text, field.Name)
		assert.True(t, schema.String(text).Equal(field.Type.Seen[0]), "%q came back as %s", text, field.Type.Seen[0])
	}
}

func TestMarshalNamesWhatCannotBeWrittenInPlace(t *testing.T) {
	item := &schema.Type{Kind: schema.KindStruct, Fields: []*schema.Field{{Name: "x", Type: &schema.Type{Name: "Null", Kind: schema.KindBool}}}}
	s := parse(t, string((&schema.Schema{Root: &schema.Type{Kind: schema.KindList, Elem: item}}).Marshal()))
	assert.Equal(t, schema.KindBool, s.Root.Elem.Field("x").Type.Kind)
}

func TestParseReadsWhatPeopleWrite(t *testing.T) {
	root := parse(t, withFields(`
  loot: {type: map<string,int32>, min: 1, default: {}},
  label: {type: string, const: 1.10},
  mask: {type: uint64, max: 0xFFFFFFFFFFFFFFFE},
  metal: {type: Metal, default: gold},
  half: {type: Percent, max: 50},
  whole: Percent,
  sum: {type: int32, from: max(old.a, old.b)}`,
		"Metal: {enum: [iron, gold], stored: ordinal}", "Percent: {type: int32, min: 0, max: 100}")).Root

	assert.Equal(t, "1", root.Field("loot").Type.Elem.Min.String())
	assert.Equal(t, "1.10", root.Field("label").Type.Const.Text())
	assert.True(t, schema.Uint(math.MaxUint64-1).Equal(root.Field("mask").Type.Max))
	assert.Equal(t, "1", root.Field("metal").Default.String())
	assert.Equal(t, "50", root.Field("half").Type.Max.String())
	assert.Equal(t, "100", root.Field("whole").Type.Max.String())
	assert.Equal(t, "max(old.a, old.b)", root.Field("sum").From)
}

func TestMistakesNameTheLineAndTheCause(t *testing.T) {
	for field, want := range map[string]string{
		"{type: int32, defualt: 1}":             `unknown key "defualt" in field "x"; did you mean "default"?`,
		"{typ: int32}":                          `did you mean "type"?`,
		"in32":                                  `unknown type "in32"; did you mean "int32"?`,
		"list<Sav>":                             `did you mean "Save"?`,
		"list":                                  "needs one type in angle brackets",
		"map<string>":                           "a map needs a key type and a value type",
		"map<Save,bool>":                        "cannot be a map's key",
		"ref<Save>":                             "mark one field of Save with id: true",
		"":                                      "needs a type",
		"{type: uint8, max: 300}":               "300 is outside 0 to 255",
		"{type: int32, min: 5, max: 1}":         "min 5 is above max 1",
		"{type: string, min: 1}":                "min does not apply to string",
		"{type: int32, max: 9, default: 10}":    "default does not fit int32",
		"{type: bool, id: true}":                "an id must be an integer or a string",
		"{type: int32, from: old.a +}":          "from: unexpected token",
		"{type: int32, from: older.a}":          "unknown name older",
		"{enum: []}":                            "the enum is empty",
		"{enum: [a, a]}":                        `"a" is in enum twice`,
		"{enum: {a: 1, b: 1}}":                  "have the same number",
		"{enum: [iron], replaced: {tin: irn}}":  `did you mean "iron"?`,
		"{enum: [a], stored: ordnal}":           `did you mean "ordinal"?`,
		"{slots: bool}":                         "slots need names",
		"{type: string, length: [3, 1]}":        "length must be a count",
		"{type: list<Save>, key: [nope]}":       `key names "nope"`,
		"{type: int32, volatile: perhaps}":      "must be true or false",
		"{type: int32, values: [1], const: 2}":  "is not among",
		"{type: int32, values: [1, 2], min: 2}": "1 is outside",
	} {
		_, err := schema.Parse("compat/1/schema.yaml", []byte("root: Save\ntypes:\n  Save:\n    fields:\n      x: "+field+"\n"))
		if assert.ErrorContains(t, err, want, field) {
			assert.ErrorContains(t, err, "compat/1/schema.yaml:5: ", field)
		}
	}
	for text, want := range map[string]string{
		"types: {}":                             `no "root"`,
		"root: A\ntypes: {A: B, B: A}":          "is defined as itself",
		"root: A\ntypes: {A: {fields: {a: A}}}": "always contains itself",
		"format: 2\nroot: bool":                 "upgrade compatcheck",
	} {
		_, err := schema.Parse("schema.yaml", []byte(text))
		assert.ErrorContains(t, err, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(everything)
	f.Add("root: A\ntypes: {A: list<A>, B: {type: A, min: 1}, C: optional<C>, D: {type: ref<E>, const: 1}, E: {fields: {id: {type: D, id: true}}}}")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := schema.Parse("schema.yaml", []byte(text))
		if err != nil {
			return
		}
		s.Root.Zero()
		changes, err := schema.History{{Label: "1", Schema: s}, {Label: "2", Schema: parse(t, string(s.Marshal()))}}.Changes()
		for _, change := range changes {
			if err == nil && !strings.Contains(text, "from") && !strings.Contains(text, "was") && !strings.Contains(text, "dropped") && !strings.Contains(text, "replaced") {
				t.Errorf("writing the schema changed it: %s", change.Message)
			}
		}
	})
}
