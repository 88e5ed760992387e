package gvas_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/compatcheck/compatcheck/schema"
)

// The fixtures are put together from bytes, with nothing of the code under test.

func le(parts ...any) (data []byte) {
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			data = append(data, str(part)...)
		case int:
			data = binary.LittleEndian.AppendUint32(data, uint32(part))
		case nil:
		default:
			data, _ = binary.Append(data, binary.LittleEndian, part)
		}
	}
	return data
}

func str(text string) []byte {
	switch units := utf16.Encode([]rune(text + "\x00")); {
	case text == "":
		return le(0)
	case len(units) == len(text)+1:
		return le(len(units), []byte(text+"\x00"))
	default:
		return le(-len(units), units)
	}
}

func object(pairs ...any) schema.Value {
	var members []schema.Member
	for pair := range slices.Chunk(pairs, 2) {
		members = append(members, schema.Member{Key: fmt.Sprint(pair[0]), Value: valueOf(pair[1])})
	}
	return schema.Object(members...)
}

func valueOf(x any) schema.Value {
	switch x := x.(type) {
	case string:
		return schema.String(x)
	case schema.Value:
		return x
	}
	v, _ := schema.Number(fmt.Sprint(x))
	return v
}

// A release is the versions that one engine writes.
type release struct{ save, ue4, ue5, customFormat, fortnite int }

var releases = map[string]release{
	"headerless": {0, 400, 0, 0, 0}, "4.11": {1, 498, 0, 0, 0}, "4.13": {2, 505, 0, 1, 0}, "4.15": {2, 510, 0, 2, 0},
	"4.27": {2, 522, 0, 3, 40}, "5.0": {3, 522, 1004, 3, 60}, "5.3": {3, 522, 1009, 3, 110},
	"5.4 preview": {3, 522, 1011, 3, 120}, "5.4": {3, 522, 1012, 3, 130}, "5.6": {3, 522, 1017, 3, 207},
}

var (
	editorGuid   = [4]uint32{0xE4B068ED, 0xF49442E9, 0xA231DA0B, 0x2E46BB41}
	fortniteGuid = [4]uint32{0x601D1886, 0xAC644F84, 0xAA16D3DE, 0x0DEAC7D6}
	releaseGuid  = [4]uint32{0xD89B5E42, 0x24BD4D46, 0x8412ACA8, 0xDF641779}
)

func only(condition bool, parts ...any) []byte {
	if !condition {
		return nil
	}
	return le(parts...)
}

func (r release) header() []byte {
	custom := map[int][]byte{
		1: le(1, 1, 7, 3), 2: le(2, 1, editorGuid, 40, "Dev-Editor"), 3: le(3, 3, editorGuid, 40, fortniteGuid, r.fortnite, releaseGuid, 30),
	}
	return le(only(r.save > 0, []byte("GVAS"), r.save, r.ue4, only(r.save >= 3, r.ue5), [3]uint16{4, 1, 2}, 77, "++Main", custom[r.customFormat]), "/Script/Barge.BargeSave")
}

func (r release) file(properties ...[]byte) []byte {
	return le(r.header(), only(r.ue5 >= 1011, uint8(0)), slices.Concat(properties...), "None", 0)
}

// A kind is a property type: its name, and what it holds or the name of its struct or enum.
type kind struct {
	name, of string
	parts    []kind
	native   bool
}

func (k kind) tree() []byte {
	children, count := []byte(nil), len(k.parts)
	for _, part := range k.parts {
		children = append(children, part.tree()...)
	}
	if k.of != "" {
		children, count = le(k.of, 1, "/Script/Barge", 0), 1
	}
	if k.name == "Enum" {
		children, count = le(children, "ByteProperty", 0), 2
	}
	return le(k.name+"Property", count, children)
}

// property returns a tag and its value. A boolean's value is one byte.
func (r release) property(name string, index int, k kind, value []byte) []byte {
	var flags uint8
	var extra []byte
	switch k.name {
	case "Bool":
		flags, extra, value = value[0]<<4, value, nil
	case "Struct":
		extra = le(k.of, only(r.ue4 >= 441, [16]byte{}))
	case "Byte", "Enum":
		extra = le(only(k.of != "", k.of), only(k.of == "", "None"))
	}
	for _, part := range k.parts {
		extra = le(extra, part.name+"Property")
	}
	if r.ue5 < 1012 {
		return le(name, k.name+"Property", len(value), index, extra, only(r.ue4 >= 503, uint8(0)), only(r.ue5 == 1011, uint8(0)), value)
	}
	flags |= uint8(min(index, 1))
	if k.native {
		flags |= 0x08
	}
	return le(name, k.tree(), len(value), flags, only(index > 0, index), value)
}

// A sample is a value, both in bytes and as it must be read.
type sample struct {
	data  []byte
	value schema.Value
}

// A maker gives samples of one type.
type maker struct {
	kind
	next func() sample
}

type fixture struct {
	release
	*rand.Rand
	structs int
}

func plain[T any](name string, draw func() T) maker {
	return maker{kind{name: name}, func() sample {
		x := draw()
		return sample{le(x), valueOf(x)}
	}}
}

func (f *fixture) word() string {
	return []string{"oar", "Küche", "錨 ⚓ 𝄞", "a/b~c", "rope"}[f.IntN(5)] + fmt.Sprint(f.Uint32())
}

func (f *fixture) keys() []maker {
	enum := plain("Enum", func() string { return fmt.Sprint("ETide::T", f.Uint32()) })
	enum.of = "ETide"
	return []maker{
		plain("Int", f.Int32), plain("Int64", func() int64 { return -f.Int64() }), plain("UInt64", f.Uint64), plain("UInt32", f.Uint32),
		plain("Str", f.word), plain("Name", f.word), plain("Object", f.word), enum,
		{kind{name: "Struct", of: "Guid", native: true}, func() sample {
			words := [4]uint32{f.Uint32() | 1<<30, f.Uint32(), f.Uint32(), f.Uint32()}
			return sample{le(words), schema.String(fmt.Sprintf("%08X-%08X-%08X-%08X", words[0], words[1], words[2], words[3]))}
		}},
	}
}

func (f *fixture) element(depth int) maker {
	if depth > 0 && f.IntN(3) == 0 {
		return f.structure(depth - 1)
	}
	makers := append(f.keys(),
		plain("Int8", func() int8 { return int8(f.Int()) }), plain("Int16", func() int16 { return int16(f.Int()) }),
		plain("UInt16", func() uint16 { return uint16(f.Int()) }), plain("Double", f.NormFloat64),
		plain("Float", func() float32 { return float32(f.IntN(999)) / 8 }),
		maker{kind{name: "Bool"}, func() sample {
			n := uint8(f.IntN(2))
			return sample{le(n), schema.Bool(n == 1)}
		}},
		maker{kind{name: "SoftObject"}, f.softPath},
		maker{kind{name: "Text"}, func() sample {
			text := f.word()
			return sample{le(8, int8(0), "", "Key", text), object("flags", 8, "kind", 0, "namespace", "", "key", "Key", "text", text)}
		}})
	return makers[f.IntN(len(makers))]
}

func (f *fixture) softPath() sample {
	v := schema.String("/Game/Dock.Dock:Crane")
	switch {
	case f.fortnite >= 192:
		return sample{le("/Game/Dock", "Dock", 5, []byte("Crane")), v}
	case f.ue5 >= 1007:
		return sample{le("/Game/Dock", "Dock", "Crane"), v}
	case f.ue4 >= 514:
		return sample{le("/Game/Dock.Dock", "Crane"), v}
	}
	return sample{le(v.Text()), v}
}

func (f *fixture) vector() sample {
	x, y, z := math.Round(f.NormFloat64()*99), 0.5, -2.25
	if f.ue5 >= 1004 {
		return sample{le(x, y, z), object("X", x, "Y", y, "Z", z)}
	}
	return sample{le(float32(x), float32(y), float32(z)), object("X", x, "Y", y, "Z", z)}
}

func (f *fixture) structure(depth int) maker {
	f.structs++
	name := fmt.Sprint("Cargo", f.structs)
	members := make([]maker, 1+f.IntN(6))
	for i := range members {
		members[i] = f.member(fmt.Sprint("P", i), depth)
	}
	return maker{kind{name: "Struct", of: name}, func() sample {
		var data []byte
		var pairs []any
		for i, m := range members {
			for index := range 1 + i/5 {
				s, name := m.next(), fmt.Sprint("P", i)
				data = append(data, f.property(name, index, m.kind, s.data)...)
				pairs = append(pairs, name+strings.Repeat("[1]", index), s.value)
			}
		}
		return sample{le(data, "None"), object(pairs...)}
	}}
}

func (f *fixture) member(name string, depth int) maker {
	item, key := f.element(depth), f.keys()[f.IntN(len(f.keys()))]
	switch choice := f.IntN(8); {
	case choice == 0:
		return maker{kind{name: "Struct", of: "Vector", native: true}, f.vector}
	case choice == 1:
		return maker{kind{name: "Array", parts: []kind{item.kind}}, func() sample {
			n, s := f.several(item)
			if item.name == "Struct" && f.ue4 >= 500 && f.ue5 < 1012 {
				s.data = f.property(name, 0, item.kind, s.data)
			}
			return sample{le(n, s.data), s.value}
		}}
	case choice == 2 && f.ue4 >= 509:
		return maker{kind{name: "Set", parts: []kind{key.kind}}, func() sample {
			n, s := f.several(key)
			return sample{le(0, n, s.data), s.value}
		}}
	case choice == 3 && f.ue4 >= 509:
		return maker{kind{name: "Map", parts: []kind{key.kind, item.kind}}, func() sample {
			k, v := key.next(), item.next()
			return sample{le(0, 1, k.data, v.data), object(k.value.Key(), v.value)}
		}}
	case choice == 4 && f.ue5 >= 1011:
		return maker{kind{name: "Optional", parts: []kind{item.kind}}, func() sample {
			if s := item.next(); f.IntN(2) == 0 {
				return sample{le(1, s.data), s.value}
			}
			return sample{le(0), schema.Null()}
		}}
	}
	return item
}

func (f *fixture) several(item maker) (int, sample) {
	var data []byte
	items := make([]schema.Value, f.IntN(4))
	for i := range items {
		s := item.next()
		data, items[i] = append(data, s.data...), s.value
	}
	return len(items), sample{data, schema.List(items...)}
}

// randomSave returns a file and its properties.
func randomSave(r release, seed uint64) sample {
	f := &fixture{release: r, Rand: rand.New(rand.NewPCG(seed, 6))}
	s := f.structure(3).next()
	return sample{r.file(s.data[:len(s.data)-len(str("None"))]), s.value}
}
