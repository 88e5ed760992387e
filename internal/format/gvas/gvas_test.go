package gvas_test

import (
	"bytes"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/gvas"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

var ue4, ue5 = releases["4.27"], releases["5.4"]

// read decodes a file, and requires that the value encodes to the same bytes.
func read(t testing.TB, data []byte) schema.Value {
	t.Helper()
	v, err := gvas.Codec{}.Decode(data, nil)
	require.NoError(t, err)
	again, err := gvas.Codec{}.Like(data).Encode(v, nil)
	require.NoError(t, err)
	require.True(t, bytes.Equal(data, again), "the rewrite differs: %s", v.Get("types"))
	return v
}

func TestWriteThenRead(t *testing.T) {
	anything := &schema.Schema{Root: &schema.Type{Kind: schema.KindAny}}
	for name, r := range releases {
		for seed := range uint64(30) {
			save := randomSave(r, seed)
			require.True(t, gvas.Codec{}.Sniff(save.data), "%s, seed %d", name, seed)
			v := read(t, save.data)
			for _, d := range anything.Compare(save.value, v.Get("properties")) {
				require.Failf(t, "misread", "%s, seed %d, %s: %s is read as %s", name, seed, d.Path, d.Expected.Brief(), d.Actual.Brief())
			}

			viaJSON, err := json.Parse(v.AppendJSON(nil))
			require.NoError(t, err)
			again, err := gvas.Codec{}.Encode(viaJSON, nil)
			require.NoError(t, err)
			require.Equal(t, save.data, again, "%s, seed %d, through JSON", name, seed)
		}
	}
}

func holding(name string, parts ...string) kind {
	k := kind{name: name}
	for _, part := range parts {
		k.parts = append(k.parts, kind{name: part})
	}
	return k
}

func TestValues(t *testing.T) {
	structOf := func(name string) kind { return kind{name: "Struct", of: name} }
	text, source := kind{name: "Text"}, le(0, int8(11), "T", "K")
	const shownSource = `{"flags":0,"kind":11,"table":"T","key":"K"}`
	for name, c := range map[string]struct {
		kind
		data []byte
		want string
	}{
		"empty text with a NUL": {kind{name: "Str"}, le(1, uint8(0)), `""`},
		"ASCII in UTF-16":       {kind{name: "Str"}, le(-2, [2]uint16{'a'}), `"a"`},
		"Latin-1":               {kind{name: "Str"}, le(2, []byte("\xe9\x00")), `"é"`},
		"UTF-8":                 {kind{name: "Str"}, le(3, []byte("é\x00")), `"é"`},
		"half a pair":           {kind{name: "Str"}, le(-2, [2]uint16{0xd83d}), `"\ud83d"`},
		"signalling NaN":        {kind{name: "Float"}, le(0x7f800001), `NaN`},
		"bit field's mask":      {kind{name: "Bool"}, le(uint8(16)), `true`},
		"byte":                  {kind{name: "Byte"}, le(uint8(200)), `200`},
		"byte with an enum":     {kind{name: "Byte", of: "ETide"}, le("Ebb"), `"Ebb"`},
		"bytes":                 {holding("Array", "Byte"), le(2, []byte{1, 2}), `"AQI="`},
		"enumerators":           {holding("Array", "Byte"), le(1, "Ebb"), `["Ebb"]`},
		"enum keys":             {holding("Map", "Byte", "Byte"), le(0, 1, "Ebb", uint8(3)), `{"Ebb":3}`},
		"struct keys":           {holding("Map", "Struct", "Bool"), le(0, 1, 4, 5, true), `[{"key":{"X":4,"Y":5},"value":true}]`},
		"key like a marker":     {holding("Map", "Str", "Str"), le(0, 1, "$raw", "AA=="), `[{"key":"$raw","value":"AA=="}]`},
		"removals":              {holding("Set", "Int"), le(1, 7, 1, 8), `{"$removed":[7],"$entries":[8]}`},
		"replacing all":         {holding("Map", "Int", "Int"), le(-1, 1, 2, 3), `{"$removed":"all","$entries":{"2":3}}`},
		"delegates":             {kind{name: "MulticastSparseDelegate"}, le(1, "O", "F"), `[{"object":"O","function":"F"}]`},
		"field path":            {kind{name: "FieldPath"}, le(1, "A", "O"), `{"path":["A"],"owner":"O"}`},
		"box":                   {structOf("Box2D"), le([4]float32{1, 2, 3, 4}, true), `{"Min":{"X":1.0,"Y":2.0},"Max":{"X":3.0,"Y":4.0},"IsValid":true}`},
		"wide vector in UE 4":   {structOf("Vector2D"), le(1.0, 2.0), `{"X":1.0,"Y":2.0}`},
		"colour":                {structOf("Color"), []byte{1, 2, 3, 4}, `{"B":1,"G":2,"R":3,"A":4}`},
		"game's own Color":      {structOf("Color"), le("None"), `{}`},
		"net id":                {structOf("UniqueNetIdRepl"), le(9, "LAN", "x"), `{"size":9,"type":"LAN","id":"x"}`},
		"no net id":             {structOf("UniqueNetIdRepl"), le(0), `null`},
		"game's native struct":  {structOf("Hull"), []byte{1, 2, 3}, `{"$raw":"AQID"}`},
		"unknown type":          {kind{name: "Utf8Str"}, []byte{1}, `{"$raw":"AQ=="}`},
		"bytes to spare":        {kind{name: "Int"}, le(1, 2), `{"$raw":"AQAAAAIAAAA="}`},
		"count past the size":   {holding("Array", "Int"), le(math.MaxInt32), `{"$raw":"////fw=="}`},
		"plain text":            {text, le(2, int8(-1), 1, "hi"), `{"flags":2,"kind":-1,"text":"hi"}`},
		"ordered format":        {text, le(0, int8(2), source, 1, uint8(3), 1.5), `{"flags":0,"kind":2,"format":` + shownSource + `,"arguments":[{"type":3,"value":1.5}]}`},
		"named format":          {text, le(0, int8(3), source, 1, "n", uint8(0), int64(-1)), `{"flags":0,"kind":3,"format":` + shownSource + `,"arguments":[{"name":"n","argument":{"type":0,"value":-1}}]}`},
		"currency":              {text, le(0, int8(6), "EUR", uint8(1), int64(5), 0, "nl"), `{"flags":0,"kind":6,"currency":"EUR","number":{"type":1,"value":5},"options":null,"culture":"nl"}`},
		"date and time":         {text, le(0, int8(9), int64(7), []byte{1, 2}, "Z", ""), `{"flags":0,"kind":9,"ticks":7,"dateStyle":1,"timeStyle":2,"zone":"Z","culture":""}`},
		"upper case":            {text, le(0, int8(10), source, uint8(1)), `{"flags":0,"kind":10,"source":` + shownSource + `,"transform":1}`},
		"gender":                {text, le(0, int8(4), uint8(5)), `{"$raw":"AAAAAAQF"}`},
	} {
		t.Run(name, func(t *testing.T) {
			data := ue4.file(ue4.property("P", 0, c.kind, c.data))
			assert.Equal(t, c.want, read(t, data).At("/properties/P").String())
			requireAdoptable(t, data)
		})
	}
}

func TestRareTags(t *testing.T) {
	number := kind{name: "Int"}
	for want, data := range map[string][]byte{
		`{"P":"Int guid(00000001-00000002-00000003-00000004)"}`: ue4.file(le("P", "IntProperty", 4, 0, true, 1, 2, 3, 4, 9)),
		`{"P":"Int extension(020301000000)"}`:                   ue5.file(le("P", number.tree(), 4, []byte{4, 2, 3}, 1, 9)),
		`{"P":"Int skipped"}`:                                   ue5.file(le("P", number.tree(), 0, uint8(0x20))),
		`{"P":"Int","P#2":"Str"}`:                               ue4.file(ue4.property("P", 0, number, le(1)), ue4.property("P", 0, kind{name: "Str"}, le("a"))),
		`{"P[1]":"Int name(P[1],0)","P[1]#2":"Int"}`:            ue4.file(ue4.property("P[1]", 0, number, le(1)), ue4.property("P", 1, number, le(2))),
		`{"P":"Array(Struct(\"A b\")) inner(Q,Struct)"}`:        ue4.file(ue4.property("P", 0, holding("Array", "Struct"), le(0, ue4.property("Q", 0, kind{name: "Struct", of: "A b"}, nil)))),
		`{"MyProperty":"Int"}`:                                  ue5.file(ue5.property("MyProperty", 0, number, le(1))),
	} {
		assert.Equal(t, want, read(t, data).Get("types").Members()[0].Value.String())
		requireAdoptable(t, data)
	}
}

func TestBytesOfTheGamesOwn(t *testing.T) {
	body := func(name string) []byte {
		return le(uint8(0), ue5.property("Name", 0, kind{name: "Str"}, le(name)), "None", []byte("tail"))
	}
	file := func(name string) []byte { return le(ue5.header(), "OWN_VERSION", 3, len(body(name)), body(name)) }
	v := read(t, file("Ada"))
	assert.Equal(t, `{"$raw":"dGFpbA=="}`, v.Get("tail").String())
	edited, err := gvas.Codec{}.Encode(v.WithAt("/properties/Name", schema.String("Adelheid")), nil)
	require.NoError(t, err)
	assert.Equal(t, file("Adelheid"), edited, "the size after the prefix follows the edit")

	assert.False(t, read(t, le(ue4.header(), bytes.Repeat([]byte{1, 2}, 200))).Get("properties").Exists())
	assert.True(t, read(t, le(ue5.header(), []byte{2, 1}, "None", 0)).Get("control").Exists())
}

func TestEveryCutIsAnError(t *testing.T) {
	data := randomSave(ue5, 3).data
	for size := range len(data) {
		if _, err := (gvas.Codec{}).Decode(data[:size], nil); size != len(data)-4 { // old engines write no tail
			require.ErrorContains(t, err, "offset", "cut to %d of %d bytes", size, len(data))
		}
	}
}

func TestNestingIsLimited(t *testing.T) {
	var nested []byte
	for range 20 {
		nested = ue4.property("In", 0, kind{name: "Struct", of: "Nest"}, le(nested, "None"))
	}
	_, err := gvas.Codec{Limits: limit.Limits{Nesting: 20}}.Decode(ue4.file(nested), nil)
	assert.ErrorIs(t, err, limit.ErrExceeded)
}

func TestGuessesInsideGuessesEnd(t *testing.T) {
	var nested []byte
	for range 60 {
		nested = ue4.property("In", 0, holding("Map", "Struct", "Struct"), le(0, 1, nested, "None", []byte{0xff}))
	}
	assert.True(t, read(t, ue4.file(nested)).At("/properties/In/$raw").Exists())
}

func TestEncodeNamesThePlaceOfAMisfit(t *testing.T) {
	v := read(t, ue4.file(ue4.property("Oars", 0, holding("Array", "Int16"), le(1, int16(2)))))
	_, err := gvas.Codec{}.Encode(v.WithAt("/properties/Oars/0", schema.Int(1<<15)), nil)
	assert.EqualError(t, err, "/properties/Oars/0: 32768 is not an int16")
}

func FuzzDecode(f *testing.F) {
	for _, r := range releases {
		f.Add(randomSave(r, 1).data)
	}
	for _, data := range wrapped(ue4.file()) {
		f.Add(data)
	}
	for _, h := range holders {
		held := h.hold(ue5, ue5.named("Ada"))
		f.Add(le(ue5.file(ue5.byteArray("Data", held)), held))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		gvas.Codec{}.Sniff(data)
		if _, err := (gvas.Codec{}).Decode(data, nil); err == nil {
			read(t, data)
		}
	})
}

func TestDamageIsAnErrorOrIsKept(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, name := range slices.Sorted(maps.Keys(releases)) {
		for seed := range uint64(8) {
			sound := randomSave(releases[name], seed).data
			for range 20 * (4096 / (len(sound) + 2048)) {
				data := bytes.Clone(sound)
				data[rng.IntN(len(data))] = []byte{0, 1, 2, 0xff, byte(rng.Int())}[rng.IntN(5)]
				if _, err := (gvas.Codec{}).Decode(data, nil); err == nil {
					read(t, data)
				}
			}
		}
	}
}
