package godot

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

// The files have no lengths before their values.
var (
	files3 = map[string]string{
		"12000000 01000000 04000000 02000000'hp'0000 02000000 ffffffff":                `{"hp":-1}`,
		"13000000 02000000 02000100 0000000001000000 03000000 0000c03f":                `[4294967296,float64(1.5f)]`,
		"07000000 cdcccc3d 00000000 0000803f":                                          `Vector3({"x":float32(0.1f),"y":float32(0f),"z":float32(1f)})`,
		"17000000 01000000 02000000'a'000000":                                          `PackedStringArray(["a"])`,
		"0f000000 01000080 01000000 01000000 01000000'a'000000 01000000'x'000000":      `NodePath("/a:x")`,
		"11000000 04000000'Node' 01000000 01000000'a'000000 11000100 0500000000000000": `{"$type":"Node","a":ObjectID(5)}`,
		"02000000 07000000 10000000":                                                   `several({"value1":7,"value2":RID(0)})`,
		"12000000 00000000 12000000 00000000":                                          `several([{},{}])`,
	}
	files4 = map[string]string{
		"1b000000 01000000 15000000 02000000'hp'0000 06000000 01000000 02000000":                           `{"hp":Vector2i({"x":int32(1),"y":int32(2)})}`,
		"05000100 000000000000f83f 0000000000000000":                                                       `Vector2({"x":float64(1.5f),"y":float64(0f)})`,
		"1c000100 02000000 01000000 02000000 07000000":                                                     `Array[int]([7])`,
		"1c000300 0a000000'res://a.gd'0000 00000000":                                                       `{"$type":"Array[res://a.gd]","$values":[]}`,
		"1b000900 02000000 04000000'Node' 01000000 02000000 07000000 00000000":                             `{"$type":"Dictionary[int, Node]","$values":int-keys({"7":null})}`,
		"18000000 04000000'Node' 01000000 06000000'script'0000 04000000 0a000000'res://a.gd'0000":          `{"$type":"res://a.gd","$base":"Node"}`,
		"1c000000 03000000 19000000 1a000000 01000000's'000000 0200000000000000 17000000 0300000000000000": `[Callable({}),Signal({"name":"s","object":2}),RID(3)]`,
		"1c000000 02000000 1d000000 01000000 07000000 1f000000 01000000 0100000000000000":                  `[bytes("Bw=="),PackedInt64Array([int64(1)])]`,
		"1b000000 01000000 04000000 05000000'$type'000000 04000000 01000000'a'000000":                      `Dictionary({"$type":"a"})`,
	}
)

func framed(value string) string { return string(little.AppendUint32(nil, uint32(len(value)))) + value }

func TestBinaryFilesComeBackByteForByte(t *testing.T) {
	for d, files := range map[*format.Definition]map[string]string{&Binary3: files3, &Binary4: files4} {
		for file, want := range files {
			assert.Equal(t, hex(file), formattest.Reads(t, d, hex(file), want))
			if !strings.HasPrefix(want, "several") {
				assert.Equal(t, framed(hex(file)), formattest.Reads(t, d, framed(hex(file)), want))
			}
		}
	}
}

func TestBinaryRefuses(t *testing.T) {
	for file, cause := range map[string]string{
		"":                           "empty",
		"04000000 63000000":          "offset 4: this version of Godot has no type 99",
		"0c000000 02000000 01000000": "a value of 8 bytes is said to have 12",
		"10000000 1c000000 ffffff7f 01000000 01000000": "cut off",
		strings.Repeat("1c000000 01000000", 11):        "nest",
	} {
		formattest.Refuses(t, &Binary4, hex(file), cause)
	}
}

func TestWhatCannotBeWritten(t *testing.T) {
	for cause, v := range map[string]schema.Value{
		"NUL": schema.String("\x00"), "64-bit": schema.Uint(1 << 63), "no StringName in Godot 3": wireOf[stringName].On(schema.String("")),
		"32-bit": wireOf[packedInt32s].On(schema.List(schema.Int(1 << 31))), "empty name": wireOf[nodePath].On(schema.String("a//b")),
		"4294967296 does not fit": wires.Int32.On(schema.Int(1 << 32)),
		"place of value1":         several.On(schema.Object().With("value2", schema.Int(1))),
	} {
		_, err := Binary3.New(limit.Limits{}).Encode(v, nil)
		assert.ErrorContains(t, err, cause)
	}
}

func TestSniffTellsTheEngines(t *testing.T) {
	entry := hex("04000000 02000000'hp'0000 02000000 07000000")
	asLongAsATransform := hex("12000000 02000000") + entry + hex("04000000 05000000'level'000000 02000000 01000000")
	require.Len(t, asLongAsATransform, 4+12*4)
	for file, want := range map[string]string{
		framed(hex("12000000 01000000") + entry):          "godot3",
		framed(hex("1b000000 01000000") + entry):          "godot4",
		hex("1b000000 01000000") + entry:                  "godot4",
		framed(asLongAsATransform):                        "godot3",
		framed(hex("02000000 07000000")):                  "godot4",
		hex("ffff0000 12000000 ff000000") + entry + entry: "godot3",
		hex("02000000 07000000"):                          "",
		strings.Repeat("\x00", 64):                        "",
	} {
		got := ""
		for _, d := range []*format.Definition{&Binary3, &Binary4} {
			if d.New(limit.Limits{}).Sniff([]byte(file)) {
				got += d.Name
			}
		}
		assert.Equal(t, want, got, "%x", file)
	}
	formattest.LeavesNoise(t, &Binary4)
}

func TestOneValueTakesTheShapeOfSeveral(t *testing.T) {
	one, two := schema.Int(1), rootOf([]schema.Value{schema.Int(1), schema.Int(2)})
	assert.Equal(t, `several({"value1":1})`, formattest.Spelt(unify([]schema.Value{one, two})[0]))
	assert.Equal(t, `several([1,2])`, formattest.Spelt(settled(two, &schema.Type{Kind: schema.KindList, Wire: "several"})))
}

func TestBinaryDamage(t *testing.T) {
	formattest.FlawsAreRefused(t, &Binary4, framed(hex("1b000000 00000000")))
	got := Binary3.Damage.SetCount([]byte(framed(hex("13000000 00000000"))), []byte(framed(hex("13000000 01000000 00000000"))), 1<<24)
	assert.Equal(t, framed(hex("13000000 00000001")), string(got))
}

// draw returns a value of one of the types.
func draw(r *rand.Rand, types []variant, depth int) schema.Value {
	t := types[r.IntN(len(types))]
	number := func() schema.Value {
		switch l := layouts[t]; {
		case l.isInteger && l.isWide:
			return wires.Int64.On(schema.Int(int64(r.Uint64())))
		case l.isInteger:
			return wires.Int32.On(schema.Int(int64(int32(r.Uint32()))))
		case l.isWide:
			return wires.Double(r.NormFloat64())
		}
		return wires.Single(float32(r.NormFloat64()))
	}
	text := schema.String([]string{"", "a", "é\"\\", "x\r\ny;", "😀 ="}[r.IntN(5)])
	var items []schema.Value
	var entries []format.Entry
	for i := range r.IntN(depth + 1) {
		switch item := layouts[t].item; item {
		case nilType:
			items = append(items, draw(r, types, depth-1))
			entries = append(entries, format.Entry{Key: draw(r, types, 0), Value: items[i]})
		case stringType:
			items = append(items, text)
		case intType, floatType:
			items = append(items, number())
		default:
			items = append(items, item.built(number))
		}
	}
	object := schema.Object(member(typeKey, "Node"))
	for i, item := range items {
		object = object.With("p"+strconv.Itoa(i), item)
	}
	if v, isListed := map[variant]schema.Value{
		nilType: schema.Null(), boolType: schema.Bool(r.IntN(2) == 0), intType: schema.Int(int64(r.Uint64()) >> r.IntN(64)),
		floatType: wires.Double(float64(r.IntN(99)) / float64(1+r.IntN(3))), stringType: text, stringName: wireOf[t].On(text),
		nodePath: nodePathOf("../a:b"), rid: wireOf[t].On(schema.Int(0)), callable: wireOf[t].On(schema.Object()), signal: signalOf("", 0),
		objectType: schema.Object(narrowed(object.Members())...), dictionary: dictionaryOf(entries), packedBytes: wires.Bytes.On(schema.Bytes(make([]byte, r.IntN(6)))),
	}[t]; isListed {
		return v
	}
	if layouts[t].parts != nil {
		return t.built(number)
	}
	return wireOf[t].On(schema.List(items...))
}

func drawing(types []variant) func(*rand.Rand) schema.Value {
	return func(r *rand.Rand) schema.Value {
		return schema.Object().With("a", draw(r, types, 3)).With("b", draw(r, types, 3))
	}
}

func inGodot4() (all []variant) {
	for t := range variantCount {
		all = append(all, t)
	}
	return all
}

func TestWriteThenRead(t *testing.T) {
	formattest.WriteThenRead(t, &Binary3, drawing(inGodot3))
	formattest.WriteThenRead(t, &Binary4, drawing(inGodot4()))
}

func seeds(files map[string]string) (all []string) {
	for file := range files {
		all = append(all, hex(file), framed(hex(file)))
	}
	return all
}

func FuzzDecodeGodot3(f *testing.F) { formattest.Fuzz(f, &Binary3, seeds(files3)...) }
func FuzzDecodeGodot4(f *testing.F) { formattest.Fuzz(f, &Binary4, seeds(files4)...) }
