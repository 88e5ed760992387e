package json_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/schema"
)

var inDialects = map[string]unity.Dialect{
	`{"a":1,"type":"x"}`:      unity.Plain,
	`{"$type":"door","a":1}`:  unity.Plain,
	"// slot 1\n{a:/* */NaN}": unity.Relaxed,
	`{"bag":{"__type":"Bag,Game","value":{3:1,-2:{{"x":1}:true}}}}`: unity.EasySave,
	`{"a":{"hp":1,"$type":"Hero"}}`:                                 unity.FullSerializer,
	`{"a":{"$content":[1],"$id":"0"},"b":{"$ref":"0"}}`:             unity.FullSerializer,
	`{"a":{"__type":"string","value":"\“x\”"}}`:                     unity.EasySave,
	`{"$id":"1","me":{"$ref":"1"}}`:                                 unity.Newtonsoft,
	`[{"$type":"Hero, Game","hp":1}]`:                               unity.Newtonsoft,
}

func decode(t *testing.T, text string, root *schema.Type) schema.Value {
	t.Helper()
	v, err := json.Codec{}.Decode([]byte(text), root)
	require.NoError(t, err, text)
	return v
}

func encode(t *testing.T, v schema.Value, root *schema.Type) string {
	t.Helper()
	text, err := json.Codec{}.Encode(v, root)
	require.NoError(t, err)
	return string(text)
}

func schemaOf(t *testing.T, text string) *schema.Schema {
	t.Helper()
	s, err := schema.Parse("schema.yaml", []byte(text))
	require.NoError(t, err)
	return s
}

func TestDialectsAreToldAndKept(t *testing.T) {
	for text, want := range inDialects {
		v := decode(t, text, nil)
		assert.Equal(t, want, unity.Detect(v), text)
		if want != unity.Relaxed {
			assert.Equal(t, text, encode(t, v, nil))
		}
	}
}

func TestOnlyADialectMayBreakJSON(t *testing.T) {
	plain, relaxed := &schema.Type{Kind: schema.KindAny}, &schema.Type{Kind: schema.KindAny, Wire: "relaxed"}
	for text, want := range map[string]string{
		`{"a":{1:2}}`:           `the key "1" is unquoted`,
		`{"$id":"1","a":{1:2}}`: `the key "1" is unquoted`,
		`{"a":1} // end`:        "JSON allows no comments",
	} {
		_, err := json.Codec{}.Decode([]byte(text), plain)
		require.ErrorContains(t, err, want)
		decode(t, text, relaxed)
	}
	assert.Equal(t, `{"a":{"__type":"D","value":{"1":2}}}`, decode(t, `{"a":{"__type":"D","value":{1:2}}}`, plain).String())
}

func TestOnlyItsOwnSerializerMayWriteAnEscape(t *testing.T) {
	const curly, controls = `{"a":"\“x\”"}`, `{"a":"\0\a1"}`
	for text, c := range map[string]struct {
		want string
		unity.Dialect
	}{curly: {"“x”", unity.EasySave}, controls: {"\x00\a1", unity.FullSerializer}} {
		v := decode(t, text, nil)
		assert.Equal(t, c.want, v.Get("a").Text())
		assert.Equal(t, c.Dialect, unity.Detect(v))
		assert.Equal(t, text, string(json.Definition.Rewrite([]byte(text), v)))

		for _, wire := range []unity.Dialect{unity.Plain, unity.Newtonsoft, unity.EasySave, unity.FullSerializer} {
			_, err := json.Codec{}.Decode([]byte(text), &schema.Type{Kind: schema.KindAny, Wire: string(wire)})
			if wire == c.Dialect {
				require.NoError(t, err)
			} else {
				require.ErrorContains(t, err, "line 1, column 7: a backslash before", "%s as %q", text, wire)
			}
		}
		_, err := json.Codec{}.Like([]byte(text)).Decode([]byte(text), &schema.Type{Kind: schema.KindAny})
		require.NoError(t, err, "a stored save has it")
		_, err = json.Parse([]byte(text))
		require.Error(t, err)
	}
	decode(t, `{"a":{"__type":"string","value":"\“"}}`, &schema.Type{Kind: schema.KindAny})
	decode(t, `{"a":"\0","$type":"Hero"}`, &schema.Type{Kind: schema.KindAny})
}

func TestGodotsVerticalTabIsReadAndNeverGenerated(t *testing.T) {
	const text = `{"a":"x\v\\v"}`
	v, err := json.Parse([]byte(text))
	require.NoError(t, err)
	assert.Equal(t, "x\v\\v", v.Get("a").Text())
	assert.True(t, v.Equal(decode(t, text, &schema.Type{Kind: schema.KindAny})))
	assert.Equal(t, text, string(json.Definition.Rewrite([]byte(text), v)))
	assert.Equal(t, `{"a":"x\u000b\\v"}`, encode(t, v, nil))
}

func TestEasySaveGetsOnlyEscapesThatItReads(t *testing.T) {
	const inJSON, inEasySave = `"\u0000\u001f\u0008\u000c\n\"“é”\\u"`, "\"\x00\x1f" + `\b\f\n\"\“é\”\\u"`
	file := func(text string) string {
		return `{` + text + `:{"__type":"D","value":{{"k":` + text + `}:[` + text + `]}}}`
	}
	v := decode(t, file(inJSON), nil)
	for _, root := range []*schema.Type{nil, {Kind: schema.KindAny}, {Kind: schema.KindAny, Wire: "easysave3"}} {
		assert.Equal(t, file(inEasySave), encode(t, v, root))
		assert.True(t, v.Equal(decode(t, file(inEasySave), root)))
	}
}

func TestDamageInADialect(t *testing.T) {
	noise := make([]byte, 160)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for text, want := range map[string]string{
		`{1:2 /* cut`:    "this comment does not end (offset 5)",
		`[/]`:            `found "/"`,
		`{1:2,}`:         "trailing comma",
		`{{1:1}x`:        "expected ':'",
		`{{{{}:1}:1}:1`:  "expected a key",
		"\xef\xbb\xbf[x": "(offset 4)",
		string(noise):    "probably encrypted with AES",
	} {
		_, err := json.Codec{}.Decode([]byte(text), nil)
		assert.ErrorContains(t, err, want, "%q", text)
	}
}

const graphTypes = `
types:
  Save:
    fields:
      leader: {type: Link, omittable: true}
      counts: map<int32,int8>
      ratio: {type: float64, nonfinite: true}
      things: {type: list<Thing>, length: [1, 4]}
    wire: `

const graphThings = `
  Link: {fields: {$ref: ref<Hero>}}
  Hero: {fields: {level: int8, $id: {type: string, id: true, seen: ["1", "2", "3", "4", "5"]}, friend: optional<Link>}}
  Thing: {tag: $type, union: {"Hero, Game": Hero}}
`

func graphSchema(t *testing.T, d unity.Dialect) *schema.Schema {
	t.Helper()
	return schemaOf(t, "root: Save"+graphTypes+string(d)+graphThings)
}

func TestEachDialectIsWrittenItsOwnWay(t *testing.T) {
	v := parse(t, `{"leader":{"$ref":"1"},"counts":{"7":1},"ratio":NaN,"things":[{"$type":"Hero, Game","level":2,"$id":"1","friend":null}]}`)
	for d, want := range map[unity.Dialect]string{
		unity.Newtonsoft: `{"leader":{"$id":"1","$type":"Hero, Game","level":2,"friend":null},"counts":{"7":1},"ratio":"NaN","things":[{"$ref":"1"}]}`,
		unity.FullSerializer: `{"leader":{"level":2,"friend":null,"$type":"Hero, Game","$id":"1"},"counts":[{"Key":7,"Value":1}],"ratio":NaN,` +
			`"things":[{"$ref":"1"}]}`,
		unity.EasySave: `{"leader":{"$type":"Hero, Game","level":2,"$id":"1","friend":null},"counts":{7:1},"ratio":NaN,"things":[{"$ref":"1"}]}`,
	} {
		assert.Equal(t, want, encode(t, v, graphSchema(t, d).Root))
	}
}

func TestSpellingsAreReadAsTheSchemaHasThem(t *testing.T) {
	v := decode(t, `{"counts":[{"Key":7,"Value":1}],"ratio":"-Infinity","things":[{"$type":"Hero, Game, Version=2.0.0.0"}]}`, graphSchema(t, unity.Newtonsoft).Root)
	assert.Equal(t, `{"counts":{"7":1},"ratio":-Infinity,"things":[{"$type":"Hero, Game"}]}`, v.String())
	ratio, _ := v.Get("ratio").Float()
	assert.True(t, math.IsInf(ratio, -1))
}

func assertDefinedBeforeUse(t *testing.T, v schema.Value, defined map[string]bool) {
	t.Helper()
	if id := v.Get("$id"); id.Exists() {
		require.False(t, defined[id.Text()], "two objects have the id %s", id)
		defined[id.Text()] = true
	}
	if ref := v.Get("$ref"); ref.Exists() {
		require.True(t, defined[ref.Text()], "%s is used before it is defined", ref)
	}
	for _, item := range v.Items() {
		assertDefinedBeforeUse(t, item, defined)
	}
	for _, m := range v.Members() {
		assertDefinedBeforeUse(t, m.Value, defined)
	}
}

func TestGeneratedSavesReadBackInEachDialect(t *testing.T) {
	for seed, d := range []unity.Dialect{unity.Newtonsoft, unity.FullSerializer, unity.EasySave} {
		s := graphSchema(t, d)
		cases, err := generators.New(s, generators.Options{MaxSize: 4096}).Cases(int64(seed))
		require.NoError(t, err)
		for i := range 150 {
			v, err := cases.At(i)
			require.NoError(t, err)
			text := encode(t, v, s.Root)
			read := decode(t, text, s.Root)
			assertDefinedBeforeUse(t, read, map[string]bool{})
			require.Empty(t, s.Compare(v, unity.Align(v, read, s.Root)), "%s, case %d: %s", d, i, text)
		}
	}
}

func FuzzDialects(f *testing.F) {
	for text := range inDialects {
		f.Add([]byte(text))
	}
	f.Add([]byte(`{"a":"\0\a"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := json.Codec{}.Decode(data, nil)
		if strict, strictErr := json.Parse(data); strictErr == nil {
			require.NoError(t, err)
			require.Equal(t, strict.String(), v.String())
		}
		if err != nil {
			return
		}
		once := decode(t, encode(t, v, nil), nil)
		require.Equal(t, once.String(), decode(t, encode(t, once, nil), nil).String())
		anything := &schema.Type{Kind: schema.KindAny, Wire: string(unity.EasySave)}
		unity.Align(v, decode(t, encode(t, v, anything), anything), anything)
		unity.Mend(v, anything)
	})
}
