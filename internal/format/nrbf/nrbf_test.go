package nrbf

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/formattest"
	"github.com/compatcheck/compatcheck/schema"
)

var usual = Definition.New(limit.Limits{})

// b is one byte in a file, where an int is four.
type b = byte

// file returns a stream whose root is object 1.
func file(parts ...any) string {
	out := []byte("\x00\x01\x00\x00\x00\xff\xff\xff\xff\x01\x00\x00\x00\x00\x00\x00\x00")
	for _, part := range parts {
		switch part := part.(type) {
		case byte:
			out = append(out, part)
		case int:
			out = appendInt32(out, int32(part))
		case uint64:
			out = binary.LittleEndian.AppendUint64(out, part)
		case string:
			out = appendText(out, part)
		}
	}
	return string(append(out, messageEnd))
}

const ints = generics + "Queue`1[[System.Int32, mscorlib]]"

var files = map[string]string{
	file(b(6), 1, "hi"): `"hi"`,
	file(b(12), 2, "Game", b(5), 1, "Save", 3, "hp", "$x", "me", b(0), b(1), b(4), b(8), "Save", 2, 2, -7, b(6), 3, "a", b(9), 1): `{"$type":"Save, Game","$id":"1","hp":int32(-7),"$$x":"a","me":{"$ref":"1"}}`,
	file(b(16), 1, 2, b(4), -2, "P", 1, "x", b(0), b(11), 0x3dcccccd, b(1), -3, -2, 0):                                            `{"$type":"System.Object[]","$values":[value-type({"$type":"P","x":float32(0.1f)}),value-type({"$type":"P","x":float32(0f)})]}`,
	file(b(17), 1, 5, b(6), 2, "a", b(13), b(2), b(9), 2, b(14), 1):                                                               `{"$type":"System.String[]","$values":["a",null,null,"a",null]}`,
	file(b(16), 1, 3, b(8), b(5), "1.50", b(8), b(13), uint64(1<<62|10_000_001), b(8), b(3), b('x')):                              `{"$type":"System.Object[]","$values":[decimal(1.5f),datetime-utc("0001-01-01T00:00:01.0000001Z"),char("x")]}`,
	file(b(15), 1, 2, b(2), b(1), b(2)):                               `bytes("AQI=")`,
	file(b(15), 1, 2, b(3), b(0xf0), b(0x9f), b(0x98), b(0x80)):       `{"$type":"System.Char[]","$values":[char("😀"),char("")]}`,
	file(b(7), 1, b(5), 2, 1, 2, -1, 5, b(0), b(1), b(1), b(0)):       `{"$type":"System.Boolean[,]","$lengths":"1 2","$starts":"-1 5","$values":[true,false]}`,
	file(b(7), 1, b(1), 1, 1, b(7), b(8), b(9), 2, b(15), 2, 0, b(8)): `{"$type":"System.Int32[][]","$values":[{"$type":"System.Int32[]","$values":[]}]}`,
	file(b(2), 1, "Untyped", 1, "s", b(6), 2, "a"):                    `{"$type":"Untyped","s":"a"}`,
	file(b(4), 1, ints, 5, "_array", "_head", "_tail", "_size", "_version", b(7), b(0), b(0), b(0), b(0), b(8), b(8), b(8), b(8), b(8),
		b(9), 2, 2, 1, 2, 9, b(15), 2, 3, b(8), 20, 99, 10): `{"$type":"` + ints + `","$values":[int32(10),int32(20)]}`,
	file(b(6), 1, "a") + file(b(6), 1, "b"): `{"$stream1":"a","$stream2":"b"}`,
	file(b(6), 1, "a") + "\x00\x00":         `"a"`,
	file(b(6), 1, "a") + "stale\x0b":        `"a"`,
}

func TestReadsAndWritesBack(t *testing.T) {
	for data, want := range files {
		assert.True(t, usual.Sniff([]byte(data)), want)
		v, err := usual.Decode([]byte(data), nil)
		require.NoError(t, err, want)
		assert.Equal(t, want, formattest.Spelt(v))

		written, err := usual.Encode(v, nil)
		require.NoError(t, err, want)
		again, err := usual.Decode(written, nil)
		require.NoError(t, err, want)
		assert.Equal(t, want, formattest.Spelt(again))
	}
}

func TestRefuses(t *testing.T) {
	var chain []any
	for id := 1; id <= 10_001; id++ {
		chain = append(chain, b(16), id, 1, b(9), id%10_001+1)
	}
	for data, cause := range map[string]string{
		"":                                  "cut off",
		"{}":                                "offset 0: the file does not start",
		file(b(6), 1, "a") + "x":            "1 bytes follow",
		file(b(99)):                         "offset 17: a record of kind 99",
		file(b(21), 0):                      "Remoting",
		file(b(16), 1, 1, b(9), 7):          "offset 17: there is a reference to object 7",
		file(b(6), 1, "a", b(6), 1, "b"):    "two objects have the id 1",
		file(b(1), 1, 5):                    "no earlier record",
		file(b(5), 1, "A", 0, 9):            "library 9",
		file(b(16), 1, 1, b(13), b(2)):      "room for 1",
		file(b(15), 1, 1<<30, b(8)):         "cut off",
		file(b(16), 1, 1<<30, b(14), 1<<30): "more than 16000000 values",
		file(b(2), 1, "A", 1, "n", 0x63):    "TypesAlways",
		file(chain...):                      "nested more than",
	} {
		_, err := usual.Decode([]byte(data), nil)
		assert.ErrorContains(t, err, cause)
	}
}

func instanceOf(class string) schema.Value {
	return schema.Object().With(typeKey, schema.String(class))
}

func TestWhatDoesNotFitIsNotWritten(t *testing.T) {
	for _, v := range []schema.Value{
		primitives[octet].wire.On(schema.Int(256)),
		primitives[integer].wire.On(schema.Float(0.5)),
		primitives[single].wire.On(schema.Float(1e300)),
		primitives[char].wire.On(schema.String("ab")),
		dateKinds[0].On(schema.String("soon")),
		instanceOf("System.Int32[]").With(valuesKey, schema.List(schema.String("x"))),
		instanceOf("System.Int32[,]").With(lengthsKey, schema.String("1 2")).With(valuesKey, schema.List(schema.Int(1))),
	} {
		_, err := usual.Encode(instanceOf("A").With("a", v), nil)
		assert.Error(t, err, formattest.Spelt(v))
	}
}

func TestEachFlawIsRefused(t *testing.T) {
	for _, flaw := range flaws([]byte(file(b(6), 1, "a")), 0, 0) {
		_, err := usual.Decode(flaw.Make(), nil)
		assert.Error(t, err, flaw.Name)
	}
}

func drawScalar(r *rand.Rand) schema.Value {
	on := func(wire string, v schema.Value) schema.Value { return format.WireNamed(wire).On(v) }
	all := []schema.Value{
		schema.Null(), schema.Bool(r.IntN(2) == 0), schema.String("é" + strconv.Itoa(r.Int())), on("bytes", schema.Bytes([]byte{byte(r.Int())})),
		on("int8", schema.Int(int64(int8(r.Int())))), on("int16", schema.Int(int64(int16(r.Int())))), on("int64", schema.Int(-r.Int64())),
		on("uint16", schema.Uint(r.Uint64N(1<<16))), on("uint32", schema.Uint(r.Uint64N(1<<32))), on("uint64", schema.Uint(r.Uint64())),
		on("float32", schema.Float(float64(r.IntN(999))/10)), on("float64", schema.Float(r.NormFloat64())), on("float64", schema.Float(math.NaN())),
		on("timespan", schema.Int(r.Int64())), on("char", schema.String("€")), on("datetime-local", schema.String("2020-02-29T01:02:03.4Z")),
	}
	return all[r.IntN(len(all))]
}

func draw(r *rand.Rand, depth int) schema.Value {
	if depth == 0 {
		return drawScalar(r)
	}
	part := func() schema.Value { return draw(r, r.IntN(depth)) }
	if r.IntN(3) == 0 {
		return valueType.On(instanceOf("S, Game").With("a", part()).With("b", part()))
	}
	c := collections[r.IntN(len(collections))]
	class := c.class + map[byte]string{'1': "[[A, Game]]", '2': "[[A, Game],[System.Object]]"}[c.class[len(c.class)-1]]
	items := make([]schema.Value, r.IntN(3))
	for i := range items {
		items[i] = part()
		if c.hasPairs || len(c.arrays) == 2 {
			items[i] = schema.Object().With("key", items[i]).With("value", part())
		}
	}
	v := instanceOf(class)
	if c == &list && r.IntN(2) == 0 {
		v = instanceOf("Derived, Game").With(baseKey, schema.String(class)).With("own", part())
	}
	return v.With(valuesKey, schema.List(items...))
}

func drawSave(r *rand.Rand) schema.Value {
	id := schema.String("1")
	return instanceOf("Save, Game").With("$id", id).With("a", draw(r, 4)).With("self", schema.Object().With("$ref", id))
}

func TestWriteThenRead(t *testing.T) { formattest.WriteThenRead(t, &Definition, drawSave) }

func FuzzDecode(f *testing.F) {
	var seeds []string
	for data := range files {
		seeds = append(seeds, data)
	}
	for seed := range uint64(20) {
		data, err := usual.Encode(drawSave(rand.New(rand.NewPCG(seed, 0))), nil)
		require.NoError(f, err)
		seeds = append(seeds, string(data))
	}
	formattest.Fuzz(f, &Definition, seeds...)
}
