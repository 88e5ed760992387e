package cbor

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/formattest"
	"github.com/compatcheck/compatcheck/internal/format/wires"
	"github.com/compatcheck/compatcheck/schema"
)

var hex = formattest.Hex

var files = map[string]string{
	"a2 61'b' 01 61'a' 83 f6 f5 f7":                      `{"b":1,"a":[null,true,undefined(null)]}`,
	"84 1801 3863 1bffffffffffffffff 3b7fffffffffffffff": `[1,-100,18446744073709551615,-9223372036854775808]`,
	"3bffffffffffffffff":                                 `tagged({"$tag":3,"value":bytes("//////////8=")})`,
	"84 f93e00 f9fc00 fa3dcccccd fb3ff0000000000000":     `[float32(1.5f),float32(-Inff),float32(0.1f),float64(1f)]`,
	"bf 7f 61'a' 61'b' ff 9f 5f 4107 ff ff ff":           `{"ab":[bytes("Bw==")]}`,
	"d9d9f7 a1 07 f0":                                    `int-keys({"7":simple(16)})`,
	"a1 8101 02":                                         `pairs([{"key":[1],"value":2}])`,
	"83 c0 64'2020' c1 05 d90102 8101":                   `[date-time("2020"),epoch(5),finite-set([1])]`,
	"c1 c1 05":                                           `tagged({"$tag":1,"value":epoch(5)})`,
}

func TestReads(t *testing.T) {
	for file, want := range files {
		formattest.Reads(t, &Definition, hex(file), want)
	}
}

func TestSpellingIsKept(t *testing.T) {
	file := hex("d9d9f7 bf 61'a' 9f f93e00 ff ff")
	assert.Equal(t, file, formattest.Reads(t, &Definition, file, `{"a":[float32(1.5f)]}`))
}

func TestRefuses(t *testing.T) {
	for file, cause := range map[string]string{
		"": "cut off", "9f 01": "cut off", "9b ffffffffffffffff": "cut off", "7b ffffffffffffffff": "cut off",
		"81 1c": "offset 1: no item of CBOR starts with 0x1c", "bf 01 ff": "0xff", "7f 4101 ff": "chunks", "f801": "two bytes",
		"80 00": "1 bytes follow", strings.Repeat("c6", 11) + "00": "nest",
	} {
		formattest.Refuses(t, &Definition, hex(file), cause)
	}
}

func TestSniff(t *testing.T) {
	for file, want := range map[string]bool{
		"a1 62'hp' 03": true, "d9d9f7": true, "82 63'axe' 64'rope'": true, "a5 65'level' 01 65'coins' 02 66'health' 03 64'na": true,
		"": false, "81 01": false, "89'PNG' 0d0a1a0a 0000000d 'IHDR' 00000001 00000001": false, "81 a2'hp' 03": false,
	} {
		assert.Equal(t, want, codec{}.Sniff([]byte(hex(file))), file)
	}
	formattest.LeavesNoise(t, &Definition)
}

func TestHalvesAgreeWithTheLibrary(t *testing.T) {
	for bits := uint16(0); bits < math.MaxUint16-7; bits += 7 {
		var want float32
		require.NoError(t, cbor.Unmarshal(big.AppendUint16([]byte{majorSimple | twoBytes}, bits), &want))
		if math.IsNaN(float64(want)) {
			continue
		}
		back, isExact := toHalf(want)
		require.Equal(t, []any{want, bits, true}, []any{fromHalf(bits), back, isExact})
	}
	_, isExact := toHalf(0.1)
	assert.False(t, isExact)
}

func TestShortenedDoubleKeepsItsDigits(t *testing.T) {
	v, err := Definition.New(limit.Limits{}).Decode([]byte(hex("fa3dcccccd")), &schema.Type{Kind: schema.KindFloat64})
	require.NoError(t, err)
	assert.Equal(t, "0.10000000149011612", v.String())
}

func TestDamage(t *testing.T) {
	formattest.FlawsAreRefused(t, &Definition, hex("a1 61'a' 01"))
	assert.Equal(t, hex("81 9a01000000 05"), string(setCount([]byte(hex("81 81 05")), []byte(hex("81 82 05 05")), 1<<24)))
}

func TestWriteThenRead(t *testing.T) {
	formattest.WriteThenRead(t, &Definition, func(r *rand.Rand) schema.Value {
		v := draw(r, 4)
		data, err := codec{}.Encode(v, nil)
		require.NoError(t, err)
		require.NoError(t, cbor.Wellformed(data))
		return v
	})
}

func draw(r *rand.Rand, depth int) schema.Value {
	scalars := []schema.Value{
		schema.Null(), schema.Bool(r.IntN(2) == 0), schema.Int(int64(r.Uint64()) >> r.IntN(64)), schema.Uint(r.Uint64()),
		wires.Single(float32(r.NormFloat64())), wires.Double(r.NormFloat64()),
		schema.String(strings.Repeat("é", r.IntN(200))), wires.Bytes.On(schema.Bytes(make([]byte, r.IntN(3)))),
		undefined.On(schema.Null()), withTag(1, schema.Int(5)), withTag(1000, schema.String("a")),
	}
	if depth == 0 || r.IntN(3) == 0 {
		return scalars[r.IntN(len(scalars))]
	}
	var items []schema.Value
	var entries []format.Entry
	for range r.IntN(5) {
		items = append(items, draw(r, depth-1))
		entries = append(entries, format.Entry{Key: draw(r, 0), Value: items[len(items)-1]})
	}
	return []schema.Value{schema.List(items...), format.Map(entries)}[r.IntN(2)]
}

func FuzzDecode(f *testing.F) {
	var seeds []string
	for file := range files {
		seeds = append(seeds, hex(file))
	}
	formattest.Fuzz(f, &Definition, seeds...)
}
