package satisfactory_test

import (
	"bytes"
	"crypto/md5" //nolint:gosec // the format's own checksum
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/satisfactory"
	"github.com/compatcheck/compatcheck/internal/format/satisfactory/testworld"
	"github.com/compatcheck/compatcheck/schema"
)

var format satisfactory.Codec

func decode(t testing.TB, file []byte) schema.Value {
	t.Helper()
	v, err := format.Decode(file, nil)
	require.NoError(t, err)
	return v
}

func encodeLike(t testing.TB, sample []byte, v schema.Value) []byte {
	t.Helper()
	file, err := format.Like(sample).Encode(v, nil)
	require.NoError(t, err)
	return file
}

func unpack(t testing.TB, file []byte) (head, body []byte) {
	t.Helper()
	head, body, err := format.Unpack(file)
	require.NoError(t, err)
	return head, body
}

func worldOf(version int, objects ...testworld.Object) testworld.World {
	return testworld.World{Version: version, Build: 400000, Persistent: testworld.Level{Objects: objects}}
}

func TestEveryVersionComesBack(t *testing.T) {
	for version := 25; version <= 60; version++ {
		for seed := range uint64(3) {
			world, name := testworld.Random(version, seed), fmt.Sprintf("version %d, seed %d", version, seed)
			file := world.File()
			require.True(t, satisfactory.Codec{}.Sniff(file), name)
			v := decode(t, file)
			require.NotContains(t, v.String(), "$raw", name)
			for i, level := range append(world.Streamed, world.Persistent) {
				requireLevel(t, level, v.Get("levels").Items()[i])
			}
			require.True(t, bytes.Equal(file, encodeLike(t, file, v)), name)

			// From JSON and with no sample, only the value is left to go by.
			parsed, err := schema.ParseValue(v.String())
			require.NoError(t, err)
			_, body := unpack(t, encodeLike(t, nil, parsed))
			require.True(t, bytes.Equal(world.Body(), body), name)
		}
	}
}

func requireLevel(t *testing.T, want testworld.Level, level schema.Value) {
	t.Helper()
	require.Len(t, level.Get("objects").Items(), len(want.Objects))
	require.Equal(t, len(want.Destroyed), strings.Count(level.Get("destroyed").String(), ".Rock"))
	for i, object := range level.Get("objects").Items() {
		require.Equal(t, want.Objects[i].Path, object.Get("path").Text())
		require.Len(t, object.Get("properties").Members(), len(want.Objects[i].Properties))
		for _, p := range want.Objects[i].Properties {
			switch got := object.Get("properties").Get(p.Name); value := p.Value.(type) {
			case int:
				require.True(t, got.Equal(schema.Int(int64(value))))
			case string:
				require.Equal(t, value, got.Text())
			case testworld.Vector:
				x, _ := got.Get("X").Float()
				require.InDelta(t, value[0], x, 1e-7)
			}
		}
	}
}

func TestAChangeMendsSizesAndHash(t *testing.T) {
	label := func(text string) testworld.World {
		state := []testworld.Property{{Name: "mText", Value: text}}
		return worldOf(46, testworld.Object{Class: "Filler", Path: "f", Native: bytes.Repeat([]byte{7}, 200_000)},
			testworld.Object{Class: "Box", Path: "b", Properties: []testworld.Property{{Name: "mItem", Value: testworld.Item{Class: "/A/B.C", State: state}}}})
	}
	file := label("a").File()
	changed := encodeLike(t, file, decode(t, file).WithAt("/levels/0/objects/1/properties/mItem/State/Properties/mText", schema.String("länger")))
	head, body := unpack(t, changed)
	assert.True(t, bytes.Equal(label("länger").Body(), body))
	sum := md5.Sum(changed[len(head):]) //nolint:gosec // the format's own checksum
	assert.Equal(t, sum[:], head[len(head)-20:len(head)-4])
}

func TestAStaleHashStaysUntilAChange(t *testing.T) {
	file := testworld.Random(46, 1).File()
	head, _ := unpack(t, file)
	file[len(head)-5]++
	assert.True(t, bytes.Equal(file, encodeLike(t, file, decode(t, file))))
}

func TestWhatCannotBeDecodedIsKept(t *testing.T) {
	secret := testworld.Opaque{9, 9, 9}
	file := worldOf(52, testworld.Object{Class: "/Mod/A.A_C", Path: "a", Native: secret, Properties: []testworld.Property{
		{Name: "mSecret", Value: secret}, {Name: "mItem", Value: testworld.Item{Class: "/Mod/B.B_C", State: secret}}, {Name: "mAfter", Value: 5},
	}}).File()
	v := decode(t, file)
	object := v.At("/levels/0/objects/0")
	for _, path := range []string{"/native", "/properties/mSecret", "/properties/mItem/State/Properties"} {
		assert.JSONEq(t, `{"$raw": "CQkJ"}`, object.At(path).String(), path)
	}
	assert.Equal(t, "5", object.At("/properties/mAfter").String())
	assert.True(t, bytes.Equal(file, encodeLike(t, file, v)))

	head, body := unpack(t, file)
	broken, err := format.Pack(head, bytes.Replace(body, []byte("IntProperty"), []byte("IntProperts"), 1))
	require.NoError(t, err)
	v = decode(t, broken)
	assert.True(t, v.At("/levels/0/objects/0/content/$raw").Exists())
	assert.True(t, bytes.Equal(broken, encodeLike(t, broken, v)))
}

func TestWhatClassesWriteByHand(t *testing.T) {
	pack, null, other := testworld.Pack, testworld.Ref(""), testworld.Ref("other")
	lightweight := pack(make([]byte, 80), null, null, null, null, make([]byte, 32), null, uint8(0), other, null)
	for _, c := range []struct {
		version       int
		class, inside string
		native        []byte
	}{
		{30, "Belt", "/items/0/item/Class/path", pack(1, other, null, float32(1))},
		{46, "Belt", "/items/0/item/Class/path", pack(1, other, false, float32(1))},
		{46, "FGConveyorChainActor", "/segments/0/conveyor/path", pack(null, null, 1, null, other, 1, make([]byte, 72+24+16), 0)},
		{46, "CircuitSubsystem", "/circuits/0/circuit/path", pack(1, 7, other)},
		{46, "GameMode", "/players/0/path", pack(1, other)},
		{36, "PlayerState", "/account/Id", pack(uint8(0xf8), "Service", "other")},
		{36, "Vehicle/Truck", "/bodies/0/bone", pack(1, "other", make([]byte, 53))},
		{46, "Vehicle/Train", "/coupledBack/path", pack(0, null, other)},
		{46, "Drone", "/queue/0/struct", pack(0, false, 1, "other", "None")},
		{46, "FGLightweightBuildableSubsystem", "/buildables/classes/0/instances/0/recipe/path", pack(1, null, 1, lightweight)},
		{60, "FGLightweightBuildableSubsystem", "/buildables/classes/0/instances/0/recipe/path", pack(3, 1, null, 1, lightweight, false, uint8(1), 2)},
	} {
		file := worldOf(c.version, testworld.Object{Class: c.class, Path: "a", Native: c.native}).File()
		v := decode(t, file)
		assert.Equal(t, "other", v.At("/levels/0/objects/0/native"+c.inside).Text(), c.class)
		assert.True(t, bytes.Equal(file, encodeLike(t, file, v)), c.class)
	}
}

func TestALaterHeaderKeepsItsNewFields(t *testing.T) {
	file := testworld.Random(60, 1).File()
	head, _ := unpack(t, file)
	later := slices.Concat(testworld.Pack(15), head[4:], []byte{9, 9, 9}, file[len(head):])
	v := decode(t, later)
	assert.Equal(t, "CQkJ", v.At("/header/unknown/$raw").Text())
	assert.True(t, bytes.Equal(later, encodeLike(t, later, v)))
}

func TestDamageIsNamed(t *testing.T) {
	file := worldOf(46, testworld.Object{Class: "Box", Path: "box"}).File()
	head, body := unpack(t, file)
	put := func(data []byte, at int, patch []byte) []byte {
		return slices.Concat(data[:at], patch, data[at+len(patch):])
	}
	sizes := func(inflated int) []byte {
		pair := testworld.Pack(int64(len(file)-len(head)-49), int64(inflated))
		return put(file, len(head)+17, slices.Concat(pair, pair))
	}
	inside := func(body []byte) []byte {
		packed, err := format.Pack(head, body)
		require.NoError(t, err)
		return packed
	}
	for cause, damaged := range map[string][]byte{
		"in the header, offset 12":        file[:20],
		"cut off: a chunk starts with":    head,
		"cut off: the chunk has":          file[:len(file)-1],
		"chunk should start here":         slices.Concat(file, []byte("junk")),
		"compression method 4":            put(file, len(head)+16, []byte{4}),
		"copies of its sizes differ":      put(file, len(head)+24, []byte{1}),
		"which none can":                  sizes(1 << 30),
		"less than its stated size":       sizes(len(body) + 1),
		"more than its stated size":       sizes(len(body) - 1),
		"invalid checksum":                put(file, len(file)-2, []byte{0, 0}),
		"inflated body, offset 0":         inside(body[:len(body)-1]),
		"offset 8: the data is cut off":   inside(put(body, 8, testworld.Pack(1<<30))),
		"/levels/0: offset":               inside(put(body, bytes.Index(body, []byte("Box"))-4, testworld.Pack(1<<30))),
		`object 0 ("box"): offset`:        inside(put(body, bytes.LastIndex(body, []byte("None"))-20, testworld.Pack(-1))),
		"save version 61 is newer than 6": put(file, 4, testworld.Pack(61)),
	} {
		_, err := format.Decode(damaged, nil)
		assert.ErrorContains(t, err, cause)
	}
}

func TestLimits(t *testing.T) {
	var nested []testworld.Property
	for range 5 {
		nested = []testworld.Property{{Name: "mInner", Value: nested}}
	}
	file := worldOf(46, testworld.Object{Class: "Box", Path: "box", Properties: nested}).File()
	for _, l := range []limit.Limits{{Inflated: 100}, {Nesting: 4}} {
		_, err := satisfactory.Codec{Limits: l}.Decode(file, nil)
		assert.ErrorIs(t, err, limit.ErrExceeded)
	}
}

func TestAValueThatDoesNotFitIsNamed(t *testing.T) {
	v := decode(t, worldOf(46, testworld.Object{Class: "Box", Path: "box"}).File())
	for path, cause := range map[string]string{
		"/header/mapName": "/header: /mapName", "/levels/0/objects/0/position/X": `object 0 ("box"): /position/X`, "/levels": "persistent level",
	} {
		_, err := format.Encode(v.WithAt(path, schema.Bool(true)), nil)
		assert.ErrorContains(t, err, cause)
	}
}

// FuzzDecode damages the body before it is compressed, since damage after that gets no further than a checksum.
func FuzzDecode(f *testing.F) {
	for _, version := range []int{25, 30, 41, 46, 52, 58} {
		head, body := unpack(f, testworld.Random(version, 2).File())
		f.Add(head, body)
	}
	f.Fuzz(func(t *testing.T, head, body []byte) {
		_, _ = format.Decode(slices.Concat(head, body), nil)
		body = slices.Clone(body)
		if len(body) >= 8 && len(head) >= 8 {
			width := map[bool]int{true: 4, false: 8}[binary.LittleEndian.Uint32(head[4:]) < 37]
			copy(body[:width], testworld.Pack(int64(len(body)-width)))
		}
		file, err := format.Pack(head, body)
		if err != nil {
			return
		}
		if v, err := format.Decode(file, nil); err == nil {
			require.True(t, bytes.Equal(file, encodeLike(t, file, v)), "the file does not come back")
		}
	})
}
