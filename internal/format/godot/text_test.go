package godot

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/formattest"
	"github.com/compatcheck/compatcheck/schema"
)

const (
	tres4 = `[gd_resource type="Resource" script_class="Save" load_steps=5 format=3 uid="uid://a"]

[ext_resource type="Script" uid="uid://b" path="res://item.gd" id="1_x"]
[ext_resource type="Texture2D" path="res://a.png" id="2_x"]

[sub_resource type="Resource" id="Resource_b"]
script = ExtResource("1_x")
icon = ExtResource("2_x")

[sub_resource type="Curve" id="Curve_a"]

[resource]
items = Array[ExtResource("1_x")]([SubResource("Resource_b")])
held = SubResource("Resource_b")
curve = SubResource("Curve_a")
`
	tscn3 = `[gd_scene load_steps=2 format=2]

[ext_resource path="res://a.tscn" type="PackedScene" id=7]

[node name="A" groups=[
"g",
] instance=ExtResource( 7 )]
hp = 3

[connection signal="s" from="." to="." method="m"]
`
)

var texts = map[string]string{
	"[Game]\n\nhp=7\n": `ConfigFile({"Game":{"hp":7}})`,
	"a=1\r\n; note\r\n[ b\\] ]\r\n\"c d\" = \"x\r\ny\"\r\n[e]": `ConfigFile({"":{"a":1},"b]":{"c d":"x\ny"}})`,
	"{\n1: Vector2( 1, -2.5 ),\n}":                             `int-keys({"1":Vector2({"x":float32(1f),"y":float32(-2.5f)})})`,
	`Array[int](["a"])`:                                        `["a"]`,
	`{&"a": &"b"}`:                                             `{"a":StringName("b")}`,
	`[1.0, 1e+06, inf_neg, inf.0, nil]`:                        `[float64(1f),float64(1e+06f),float64(-Inff),float64(+Inff),null]`,
	`"\u00e9\ud83d\ude00\U01F600\t\'"`:                         `"é😀😀\t'"`,
	`[PoolByteArray( 7 ), PackedByteArray("Bw==")]`:            `[bytes("Bw=="),bytes("Bw==")]`,
	`Dictionary[String, Variant]({"a": Array[int]([1])})`:      `{"$type":"Dictionary[String, Variant]","$values":{"a":Array[int]([1])}}`,
	"Object(Node,\"script\":Resource( \"res://a.gd\"),\"a\":Resource(\"res://a.png\"))\n": `{"$type":"res://a.gd","$base":"Node","a":{"$resource":"res://a.png"}}`,
	"{\"a\": RID(3)}\n{}\n": `several([{"a":RID(3)},{}])`,
	tres4: `godot4-resource({"$type":"Resource","items":{"$type":"Array[res://item.gd]","$values":[` +
		`{"$id":"1","$type":"res://item.gd","icon":{"$resource":"res://a.png","$base":"Texture2D"}}]},"held":{"$ref":"1"},"curve":{"$type":"Curve"}})`,
	tscn3: `godot3-scene({"nodes":[{"name":"A","groups":["g"],"instance":{"$resource":"res://a.tscn","$base":"PackedScene"},"properties":{"hp":int32(3)}}],` +
		`"connections":[{"signal":"s","from":".","to":".","method":"m"}],"editables":[]})`,
}

func TestTextReads(t *testing.T) {
	for text, want := range texts {
		formattest.Reads(t, &Text, text, want)
	}
}

func TestTextRefuses(t *testing.T) {
	const head = "[gd_resource type=\"Resource\" format=3]\n"
	chain := head + "[sub_resource type=\"A\" id=1]\n" + strings.Repeat("[sub_resource type=\"A\" id=1]\na = SubResource(1)\n", 11)
	for text, cause := range map[string]string{
		"":                                       "no value",
		"[a]\n\nname=Bob\n":                      `line 3, column 6: "Bob" is not a value`,
		"[a]\n\nb=\nc=1\n":                       "line 3, column 3: expected a value",
		`{"a": "b`:                               "cut off",
		"[1 2]":                                  "no value",
		"[Vector2(1)":                            "cannot have 1 numbers",
		"Vector2i(1.5, 2)":                       "32-bit integer",
		"9223372036854775808":                    "not a number",
		strings.Repeat("[", 11):                  "nest",
		head:                                     "cut off",
		head + "[resource]\na = SubResource(1)":  "names no resource",
		chain + "[resource]\na = SubResource(1)": "nest",
	} {
		formattest.Refuses(t, &Text, text, cause)
	}
}

func TestTextSniff(t *testing.T) {
	for text, want := range map[string]bool{
		"[Game]\n\nhp=7\n": true, "[Game]\r\n\r\nhp=7\r\nname=\"Bo": true, "[Game]\nat = Vector2(1, 2)": true, "[a]\n\nb=Color(1, 1, 1, 1)\nc=?": true,
		"{\n\"at\": Vector2(1, 2),\n\"b": true, "{\n1: 2\n}": true, "Vector2(1, 2)": true, tres4[:60]: true,
		"[Game]\nhp=7\n": false, "[Game]\n\nhp = 7\n": false, "[Game]\n\nhp=7\nname=Bob\n": false, "hp=7\n": false, "[Game]\n\n": false,
		"{\n\"hp\": 7\n}": false, `{"a":{0:"b"}}`: false, "[1, 2]": false, "Color(1, 1, 1, 1) is white.": false, "": false,
	} {
		assert.Equal(t, want, textCodec{}.Sniff([]byte(text)), "%q", text)
	}
}

func TestNamesAndUIDsAreTheSamples(t *testing.T) {
	for sample, kept := range map[string][]string{
		tres4:                 {`script_class="Save" load_steps=5 format=3 uid="uid://a"`, `uid="uid://b" path="res://item.gd"`},
		"PoolIntArray( 1 )":   {"PoolIntArray(1)"},
		"PackedInt32Array(1)": {"PackedInt32Array(1)"},
		`{&"a": 1}`:           {`&"a": 1`},
	} {
		codec := textCodec{}.Like([]byte(sample))
		v, err := codec.Decode([]byte(sample), nil)
		require.NoError(t, err)
		written, err := codec.Encode(v, nil)
		require.NoError(t, err)
		for _, text := range kept {
			assert.Contains(t, string(written), text)
		}
	}
	assert.Equal(t, `{"load_steps":2}`, schema.Object(headerFacts(engine.Save{Data: []byte(tscn3)})...).String())
}

func TestCanaryIsAScriptOfAnObject(t *testing.T) {
	written, err := Text.New(limit.Limits{}).Encode(schema.Object(member(typeKey, "res://bait.gd")), nil)
	require.NoError(t, err)
	assert.Equal(t, "Object(Resource,\"script\":Resource(\"res://bait.gd\"))\n", string(written))
}

func TestTextDamage(t *testing.T) {
	for _, text := range []string{"[a]\n\nb=1\n", "{}", tres4} {
		formattest.FlawsAreRefused(t, &Text, text)
	}
	formattest.Reads(t, &Text, string(pad([]byte(tres4), 9)), texts[tres4])
}

func TestTextWriteThenRead(t *testing.T) {
	members := drawing(inGodot4())
	formattest.WriteThenRead(t, &Text, members)
	formattest.WriteThenRead(t, &Text, func(r *rand.Rand) schema.Value { return configFile.On(schema.Object().With("a b", members(r))) })
	formattest.WriteThenRead(t, &Text, func(r *rand.Rand) schema.Value {
		return resource4.On(schema.Object(member(typeKey, "res://save.gd")).With("a", members(r)))
	})
}

func FuzzDecodeText(f *testing.F) { formattest.Fuzz(f, &Text, slices.Sorted(maps.Keys(texts))...) }
