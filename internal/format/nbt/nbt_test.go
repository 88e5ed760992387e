package nbt

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/formattest"
	"github.com/compatcheck/compatcheck/internal/format/wires"
	"github.com/compatcheck/compatcheck/schema"
)

var hex = formattest.Hex

var (
	javaFiles = map[string]string{
		"0a0000 0a0004'Data' 03000b'DataVersion' 000007b8 00 00":                      `{"Data":{"DataVersion":int32(1976)}}`,
		"0a0002'hi' 010001'b'ff 020001's'8000 040001'l'0000000100000000 00":           `{"$name":header("hi"),"b":int8(-1),"s":int16(-32768),"l":int64(4294967296)}`,
		"0a0000 050001'f'3dcccccd 060001'd'3ff8000000000000 00":                       `{"f":float32(0.1f),"d":float64(1.5f)}`,
		"0a0000 070001'b'00000001 07 0b0001'i'00000001 00000002 0c0001'l'00000000 00": `{"b":bytes("Bw=="),"i":int-array([int32(2)]),"l":long-array([])}`,
		"0a0000 090001'e'0a00000000 090001'n'0900000001 0100000001 05 00":             `{"e":[],"n":[[int8(5)]]}`,
		"0a0000 080001't'0009 c080 eda0bdedb880 'a' 00":                               `{"t":"\u0000😀a"}`,
		"0a0000 080005'$name'0001'x' 00":                                              `{"$name":"x"}`,
	}
	bedrockFiles = map[string]string{
		"0a0000 030400'Time'01020000 00":                   `{"Time":int32(513)}`,
		"0a000000 0f000000 0a0000 030400'Time'01020000 00": `{"$storageVersion":header(10),"Time":int32(513)}`,
		"0a0000 080400'Name'0400'😀' 00":                    `{"Name":"😀"}`,
	}
)

func TestFilesComeBackByteForByte(t *testing.T) {
	for file, want := range javaFiles {
		assert.Equal(t, hex(file), formattest.Reads(t, &Java, hex(file), want))
	}
	for file, want := range bedrockFiles {
		assert.Equal(t, hex(file), formattest.Reads(t, &Bedrock, hex(file), want))
	}
}

func TestRefuses(t *testing.T) {
	for file, cause := range map[string]string{
		"":                             "cut off",
		"080000 0000":                  "not a compound",
		"0a0000 0d0000":                "offset 3: NBT has no tag 13",
		"0a0000 0b0000 7fffffff":       "cut off",
		"0a0000 070000 ffffffff":       "negative",
		"0a0000 090000 00 7fffffff 00": "does not say what they are",
		"0a0000 00 00":                 "1 bytes follow",
		strings.Repeat("0a0000", 11):   "nest",
	} {
		formattest.Refuses(t, &Java, hex(file), cause)
	}
	formattest.Refuses(t, &Bedrock, hex("08000000 05000000 0a0000 00"), "the header states 5 bytes, and 4 follow it")
}

func TestWhatCannotBeWritten(t *testing.T) {
	for cause, v := range map[string]schema.Value{
		"no null": schema.Null(), "8-bit": wires.Int8.On(schema.Int(128)), "32-bit float": wires.Float32.On(schema.Float(1e300)),
		"one type": schema.List(schema.Int(1), schema.String("")), "too long": schema.String(strings.Repeat("a", 1<<16)),
	} {
		_, err := Java.New(limit.Limits{}).Encode(schema.Object().With("a", v), nil)
		assert.ErrorContains(t, err, cause)
	}
}

func TestSniffTellsTheEditions(t *testing.T) {
	java, bedrock := Java.New(limit.Limits{}), Bedrock.New(limit.Limits{})
	for file, want := range map[string][2]bool{
		hex("0a0000 030004'Time'00000001 00"):                               {true, false},
		hex("0a0000 030400'Time'00000001 00"):                               {false, true},
		hex("0a0000 010008'hardcore'00 010007'raining'00 040004'Time'0000"): {true, false},
		"\n\n\tA line of prose.\n":                                          {},
	} {
		assert.Equal(t, want, [2]bool{java.Sniff([]byte(file)), bedrock.Sniff([]byte(file))}, "%q", file)
	}
	formattest.LeavesNoise(t, &Java)
	formattest.LeavesNoise(t, &Bedrock)
}

func TestDamage(t *testing.T) {
	formattest.FlawsAreRefused(t, &Java, hex("0a0000 00"))
	formattest.FlawsAreRefused(t, &Bedrock, hex("08000000 04000000 0a0000 00"))
	got := Java.Damage.SetCount([]byte(hex("0a0000 090000 0100000001 05 00")), []byte(hex("0a0000 090000 0100000002 0505 00")), 1<<24)
	assert.Equal(t, hex("0a0000 090000 0101000000 05 00"), string(got))
}

func TestByteIsABoolWhereTheTypeSaysSo(t *testing.T) {
	codec, want := Java.New(limit.Limits{}), schema.Object().With("a", schema.Bool(true))
	data, err := codec.Encode(want, nil)
	require.NoError(t, err)
	got, err := codec.Decode(data, &schema.Type{Kind: schema.KindMap, Elem: &schema.Type{Kind: schema.KindBool}})
	require.NoError(t, err)
	assert.Equal(t, `{"a":true}`, formattest.Spelt(got))
}

func draw(r *rand.Rand, t tag, depth int) schema.Value {
	anyTag := func() tag { return tagByte + tag(r.IntN(int(tagLongArray))) }
	switch t {
	case tagByte, tagShort, tagInt, tagLong:
		return wireOf[t].On(schema.Int(int64(r.Uint64()) >> (64 - 8*t.size())))
	case tagFloat:
		return wires.Single(float32(r.NormFloat64()))
	case tagDouble:
		return wires.Double(r.NormFloat64())
	case tagByteArray:
		return wires.Bytes.On(schema.Bytes(make([]byte, r.IntN(5))))
	case tagString:
		return schema.String([]string{"", "a\x00", "é😀", "\xed\xa0\xbd"}[r.IntN(4)])
	case tagCompound:
		v := schema.Object()
		for i := range r.IntN(depth + 1) {
			v = v.With(strconv.Itoa(i), draw(r, anyTag(), depth-1))
		}
		return v
	}
	item, items := anyTag(), make([]schema.Value, r.IntN(depth+1))
	if t != tagList {
		item = t.item()
	}
	for i := range items {
		items[i] = draw(r, item, depth-1)
	}
	return wireOf[t].On(schema.List(items...))
}

func TestWriteThenRead(t *testing.T) {
	for _, d := range []*format.Definition{&Java, &Bedrock} {
		formattest.WriteThenRead(t, d, func(r *rand.Rand) schema.Value { return draw(r, tagCompound, 5) })
	}
}

func seeds(files map[string]string) (all []string) {
	for file := range files {
		all = append(all, hex(file))
	}
	return all
}

func FuzzDecode(f *testing.F)        { formattest.Fuzz(f, &Java, seeds(javaFiles)...) }
func FuzzDecodeBedrock(f *testing.F) { formattest.Fuzz(f, &Bedrock, seeds(bedrockFiles)...) }
