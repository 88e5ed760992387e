package msgpack

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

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
	"82 a1'b' 01 a1'a' 92 c0 c3":                              `{"b":1,"a":[null,true]}`,
	"95 cc01 d101ff d3ffffffffffffffff cfffffffffffffffff e0": `[1,511,-1,18446744073709551615,-32]`,
	"92 ca3dcccccd cb3ff0000000000000":                        `[float32(0.1f),float64(1f)]`,
	"93 c400 c40107 d901'a'":                                  `[bytes(""),bytes("Bw=="),"a"]`,
	"de0001 07 a0":                                            `int-keys({"7":""})`,
	"81 9101 02":                                              `pairs([{"key":[1],"value":2}])`,
	"d6ff 00000001":                                           `timestamp("1970-01-01T00:00:01Z")`,
	"d7ff 0000000400000001":                                   `timestamp("1970-01-01T00:00:01.000000001Z")`,
	"c70cff 00000000 ffffffffffffffff":                        `timestamp("1969-12-31T23:59:59Z")`,
	"92 d40507 c700ff":                                        `[ext({"ext":int8(5),"data":bytes("Bw==")}),ext({"ext":int8(-1),"data":bytes("")})]`,
}

func TestReads(t *testing.T) {
	for file, want := range files {
		formattest.Reads(t, &Definition, hex(file), want)
	}
}

func TestRefuses(t *testing.T) {
	for file, cause := range map[string]string{
		"": "cut off", "91 cd01": "offset 1: the file is cut off", "dd ffffffff": "cut off", "db ffffffff": "cut off", "c9 ffffffff 01": "cut off",
		"91 c1": "offset 1: MessagePack has no code 0xc1", "90 00": "1 bytes follow", strings.Repeat("91", 11) + "00": "nest",
	} {
		formattest.Refuses(t, &Definition, hex(file), cause)
	}
}

func TestSniff(t *testing.T) {
	for file, want := range map[string]bool{
		"81 a2'hp' 03": true, "93 a3'Bob' ca3fc00000 c3": true, "85 a5'level' 01 a5'coins' 02 a6'health' 03 a4'na": true,
		"": false, "91 41": false, "89'PNG' 0d0a1a0a 0000000d 'IHDR' 00000001 00000001": false, "80 04 95 0b000000": false, "82 63'axe' 64'rope'": false,
	} {
		assert.Equal(t, want, codec{}.Sniff([]byte(hex(file))), file)
	}
	formattest.LeavesNoise(t, &Definition)
}

func TestOnlyAMadeUpIntegerBecomesAFloat(t *testing.T) {
	read, err := Definition.New(limit.Limits{}).Decode([]byte{3}, nil)
	require.NoError(t, err)
	floats := &schema.Type{Kind: schema.KindList, Elem: &schema.Type{Kind: schema.KindFloat32}}
	data, err := codec{}.Encode(format.Wired(schema.List(read, schema.Int(3)), floats), nil)
	require.NoError(t, err)
	assert.Equal(t, hex("92 03 ca40400000"), string(data))
}

func TestEmptyMapTakesTheShapeOfItsType(t *testing.T) {
	v, err := codec{}.Decode([]byte{0x80}, &schema.Type{Kind: schema.KindList, Wire: "pairs"})
	require.NoError(t, err)
	assert.Equal(t, "pairs([])", formattest.Spelt(v))
}

func TestDamage(t *testing.T) {
	formattest.FlawsAreRefused(t, &Definition, hex("81 a1'a' 01"))
	assert.Equal(t, hex("91 dd01000000 05"), string(setCount([]byte(hex("91 91 05")), []byte(hex("91 92 05 05")), 1<<24)))
}

func TestWriteThenRead(t *testing.T) {
	formattest.WriteThenRead(t, &Definition, func(r *rand.Rand) schema.Value { return draw(r, 4) })
}

func draw(r *rand.Rand, depth int) schema.Value {
	scalars := []schema.Value{
		schema.Null(), schema.Bool(r.IntN(2) == 0), schema.Int(int64(r.Uint64()) >> r.IntN(64)), schema.Uint(r.Uint64()),
		wires.Single(float32(r.NormFloat64())), wires.Double(r.NormFloat64()),
		schema.String(strings.Repeat("é", r.IntN(200))), wires.Bytes.On(schema.Bytes(make([]byte, r.IntN(3)))),
		timestamp.On(schema.String(time.Unix(r.Int64N(1<<36)-1<<35, r.Int64N(2)).UTC().Format(time.RFC3339Nano))),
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
