// Package testworld makes Satisfactory saves for tests. It spells out their
// bytes by itself, so that the format's own writer is not its reader's only witness.
package testworld

import (
	"bytes"
	"compress/zlib"
	"crypto/md5" //nolint:gosec // the format's own checksum
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
)

// A World is one save.
type World struct {
	Version, Build int
	Modded         bool
	Metadata       string
	Streamed       []Level // from version 29
	Persistent     Level
}

// A Level holds objects. A zero Version is the world's.
type Level struct {
	Name      string
	Version   int
	Objects   []Object
	Destroyed []string
}

// An Object is an actor unless it has an Outer. A zero Version is its level's.
type Object struct {
	Class, Path, Outer string
	Version            int
	Components         []string
	Properties         []Property
	Native             []byte
}

func (w World) headerVersion() int {
	for _, pair := range [][2]int{{51, 14}, {41, 13}, {36, 10}, {28, 9}, {26, 8}} {
		if w.Version >= pair[0] {
			return pair[1]
		}
	}
	return 6
}

// File returns the whole save.
func (w World) File() []byte {
	var chunks []byte
	for payload := range slices.Chunk(w.Body(), 1<<17) {
		var stream bytes.Buffer
		z := zlib.NewWriter(&stream)
		_, _ = z.Write(payload) // a buffer takes everything
		_ = z.Close()
		framing := Pack(uint32(0x9E2A83C1), 0, int64(1<<17))
		if w.Version >= 37 {
			framing = Pack(uint32(0x9E2A83C1), 0x22222222, int64(1<<17), uint8(3))
		}
		sizes := Pack(int64(stream.Len()), int64(len(payload)))
		chunks = slices.Concat(chunks, framing, sizes, sizes, stream.Bytes())
	}
	h, sum := w.headerVersion(), md5.Sum(chunks) //nolint:gosec // the format's own checksum
	return Pack(h, w.Version, w.Build, only(h >= 14, "slot"), "Persistent_Level", "?startloc=Test", "Test world", 3600, int64(638e15), uint8(1),
		only(h >= 7, 40), only(h >= 8, w.Metadata, w.Modded), only(h >= 10, "identifier"), only(h >= 11, true),
		only(h >= 12, true, sum[:]), only(h >= 13, false), chunks)
}

var versionData = Pack(0, 522, 1017, 3, uint16(5), uint16(6), uint16(1), 1234, "branch", 1, make([]byte, 16), 7)

// Body returns what the save's chunks inflate to.
func (w World) Body() []byte {
	if w.Version < 29 {
		table, data := w.objects(w.Persistent, w.Version)
		return w.sized(Pack(table, data, refs(w.Persistent.Destroyed)))
	}
	body := Pack(only(w.Version >= 53, versionData), only(w.Version >= 38, 1, "None", 0, 99, 1, "cell", 5), len(w.Streamed))
	for i, level := range w.Streamed {
		version := w.Version
		if w.Version >= 51 && level.Version != 0 {
			version = level.Version
		}
		table, data := w.objects(level, version)
		hasVersionData := version >= 53 && i%2 == 0
		body = Pack(body, level.Name, w.sized(Pack(table, only(i%2 == 0, refs(level.Destroyed)))), w.sized(data),
			only(w.Version >= 51, version), refs(level.Destroyed), only(w.Version >= 53, hasVersionData, only(hasVersionData, versionData)))
	}
	table, data := w.objects(w.Persistent, w.Version)
	byLevel := only(w.Version >= 41, 1, "Persistent_Level")
	return w.sized(Pack(body, w.sized(table), w.sized(data), byLevel, refs(w.Persistent.Destroyed), only(w.Version%2 == 0, 0)))
}

func (w World) sized(part []byte) []byte {
	if w.Version < 37 {
		return Pack(len(part), part)
	}
	return Pack(int64(len(part)), part)
}

func (w World) objects(level Level, levelVersion int) (table, data []byte) {
	table, data = Pack(len(level.Objects)), Pack(len(level.Objects))
	for i, o := range level.Objects {
		isActor, version := o.Outer == "", levelVersion
		if w.Version >= 38 && o.Version != 0 {
			version = o.Version
		}
		place := Pack(true, []float32{0, 0, 0, 1, float32(i), 2.5, -3, 1, 1, 1}, false)
		table = append(table, Pack(isActor, o.Class, Ref(o.Path), only(levelVersion >= 49, 8), only(isActor, place), only(!isActor, o.Outer))...)
		content := Pack(only(isActor, Ref(""), refs(o.Components)), only(version >= 53, uint8(0)), properties(o.Properties, version), false, o.Native)
		data = append(data, Pack(only(w.Version >= 38, version, false), len(content), content, only(version >= 53, i%3 == 2, only(i%3 == 2, versionData)))...)
	}
	return table, data
}

func refs(paths []string) []byte {
	list := Pack(len(paths))
	for _, path := range paths {
		list = Pack(list, Ref(path))
	}
	return list
}

// Random returns a small world, in which some levels and objects have kept an older version. All of it can be decoded.
func Random(version int, seed uint64) World {
	r := dice{rand.New(rand.NewPCG(seed, uint64(version)))}
	w := World{Version: version, Build: 150000 + version, Persistent: r.level("", version)}
	for i := 0; version >= 29 && i < 3; i++ {
		own := version
		if version >= 51 {
			own -= r.IntN(2) * r.IntN(version-45)
		}
		w.Streamed = append(w.Streamed, r.level(fmt.Sprint("Cell", i), own))
	}
	return w
}

type dice struct{ *rand.Rand }

func (r dice) level(name string, version int) Level {
	level := Level{Name: name, Version: version, Destroyed: []string{name + ".Rock"}[:r.IntN(2)]}
	for i := range 1 + r.IntN(3) {
		path, own := fmt.Sprint(name, ".Thing", i), version
		if version >= 38 {
			own -= r.IntN(2) * r.IntN(version-35)
		}
		actor := Object{Class: "/Game/FactoryGame/Box.Box_C", Path: path, Version: own, Components: []string{path + ".Part"}, Properties: r.properties(2)}
		if r.IntN(3) == 0 {
			actor.Class, actor.Native = "/Game/FactoryGame/PowerLine.PowerLine_C", Pack(Ref(path+".Part"), Ref(""))
		}
		part := Object{Class: "/Script/FactoryGame.FGPart", Path: path + ".Part", Outer: path, Version: own, Properties: r.properties(1), Native: only(own >= 41, 0)}
		level.Objects = append(level.Objects, actor, part)
	}
	return level
}

func (r dice) properties(depth int) []Property {
	all := []Property{
		{"mCount", int(int32(r.Uint32()))}, {"mCharge", r.Float32()}, {"mIsOn", r.IntN(2) == 0},
		{"mLabel", []string{"", "plain", "Größe 🏭"}[r.IntN(3)]}, {"mTarget", Ref(".Thing0")},
		{"mRecipes", []Ref{"/Game/FactoryGame/A.A_C", ""}[:r.IntN(3)]}, {"mOffset", Vector{r.Float32(), -1, 0}},
		{"mItem", Item{Class: "/Game/FactoryGame/Ore.Ore_C"}},
	}
	if depth > 0 {
		all = append(all, Property{"mSettings", r.properties(depth - 1)}, Property{"mTool", Item{"/Game/FactoryGame/Saw.Saw_C", r.properties(0)}})
	}
	r.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all[:r.IntN(len(all)+1)]
}

// A Ref is the path of a class or an asset if it starts with a slash, and otherwise of an object.
type Ref string

// Pack joins values as a save stores them. An int and a bool take four bytes.
func Pack(values ...any) []byte {
	var out []byte
	for _, value := range values {
		switch v := value.(type) {
		case int:
			out = binary.LittleEndian.AppendUint32(out, uint32(v))
		case bool:
			out = append(out, Pack([4]bool{v})...)
		case []byte:
			out = append(out, v...)
		case string:
			out = append(out, text(v)...)
		case Ref:
			isObject := v != "" && v[0] != '/'
			out = append(out, Pack(only(isObject, "Persistent_Level"), only(!isObject, ""), string(v))...)
		default:
			var err error
			if out, err = binary.Append(out, binary.LittleEndian, v); err != nil {
				panic(err)
			}
		}
	}
	return out
}

func text(s string) []byte {
	switch {
	case s == "":
		return Pack(0)
	case strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII }):
		units := utf16.Encode([]rune(s + "\x00"))
		return Pack(-len(units), units)
	}
	return Pack(len(s)+1, []byte(s), uint8(0))
}

func only(present bool, values ...any) []byte {
	if !present {
		return nil
	}
	return Pack(values...)
}

// A Property has a value that is an int, float32, bool, string, Ref, []Ref, Vector, Item, Opaque, or []Property for a struct.
type Property struct {
	Name  string
	Value any
}

// A Vector has the width of its object's version.
type Vector [3]float32

// An Item is in an inventory. From version 43 it has a state, which is a []Property or Opaque.
type Item struct {
	Class Ref
	State any
}

// Opaque is the bytes of a struct whose layout only its mod knows.
type Opaque []byte

func properties(list []Property, version int) []byte {
	var out []byte
	for _, p := range list {
		out = append(out, p.bytes(version)...)
	}
	return Pack(out, "None")
}

func (p Property) bytes(version int) []byte {
	kind, of, value := describe(p.Value, version)
	truth, _ := p.Value.(bool)
	if version < 53 {
		return Pack(p.Name, kind+"Property", len(value), 0, only(kind == "Bool", [1]bool{truth}),
			only(kind == "Array", of), only(kind == "Struct", of, make([]byte, 16)), uint8(0), value)
	}
	var flags uint8
	if _, isList := p.Value.([]Property); truth {
		flags = 0x10
	} else if kind == "Struct" && !isList {
		flags = 0x08
	}
	return Pack(p.Name, kind+"Property", only(of == "", 0), only(kind == "Array", 1, of, 0),
		only(kind == "Struct", 1, of, 1, "/Script/FactoryGame", 0), len(value), flags, value)
}

func describe(value any, version int) (kind, of string, data []byte) {
	switch v := value.(type) {
	case int:
		return "Int", "", Pack(v)
	case float32:
		return "Float", "", Pack(v)
	case bool:
		return "Bool", "", nil
	case string:
		return "Str", "", Pack(v)
	case Ref:
		return "Object", "", Pack(v)
	case []Ref:
		data = Pack(len(v))
		for _, ref := range v {
			data = Pack(data, ref)
		}
		return "Array", "ObjectProperty", data
	case Vector:
		return "Struct", "Vector", Pack(only(version < 37, v), only(version >= 37, float64(v[0]), float64(v[1]), float64(v[2])))
	case Item:
		if version < 43 {
			return "Struct", "InventoryItem", Pack(v.Class, Ref(""))
		}
		if v.State == nil {
			return "Struct", "InventoryItem", Pack(v.Class, false)
		}
		_, _, state := describe(v.State, version)
		return "Struct", "InventoryItem", Pack(v.Class, true, Ref("/Script/FactoryGame.TestState"), len(state), state)
	case Opaque:
		return "Struct", "Secret", v
	case []Property:
		return "Struct", "Settings", properties(v, version)
	}
	panic(fmt.Sprintf("no property holds a %T", value))
}
