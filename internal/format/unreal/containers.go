package unreal

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// A set or map that takes entries out of its class's default is an object of these two members.
const (
	RemovedKey = "$removed" // a list of keys, or "all"
	EntriesKey = "$entries"
)

// taggedArray is an old array of structs, whose inner tag gives the size of all items.
func (d *Dialect) taggedArray(inner Tag, item Codec) Codec {
	tag, span, err := d.spell(inner)
	if err != nil || len(inner.Type.Args) == 0 {
		return undecodable
	}
	afterSize := span.sizeAt + 4
	return Codec{
		Read: func(d *Decoder) schema.Value {
			n, read := d.Count(1), d.Take(len(tag))
			fits := d.err == nil && bytes.Equal(read[:span.sizeAt], tag[:span.sizeAt]) && bytes.Equal(read[afterSize:], tag[afterSize:])
			if !fits || int(binary.LittleEndian.Uint32(read[span.sizeAt:])) != d.Left() {
				d.Fail("an array's inner tag does not fit it")
			}
			return d.repeat(n, item)
		},
		Write: func(e *Encoder, v schema.Value) {
			e.I32(int32(len(v.Items())))
			start := len(e.Out)
			e.Out = append(e.Out, tag...)
			e.repeat(item, v)
			e.setSize(start+span.sizeAt, start+len(tag))
		},
	}
}

// withRemovals adds the keys that come before the entries of a set or map.
func withRemovals(key, entries Codec) Codec {
	const replaceAll = -1
	all := schema.String("all")
	return Codec{
		Read: func(d *Decoder) schema.Value {
			removed := all
			switch n := d.I32(); {
			case n == 0:
				return entries.Read(d)
			case n > 0:
				removed = d.repeat(int(n), key)
			case n != replaceAll:
				d.Fail("a count is %d", n)
			}
			return d.Object(schema.Member{Key: RemovedKey, Value: removed}, schema.Member{Key: EntriesKey, Value: entries.Read(d)})
		},
		Write: func(e *Encoder, v schema.Value) {
			if removed := v.Get(RemovedKey); removed.Equal(all) {
				e.I32(replaceAll)
			} else {
				e.I32(int32(len(removed.Items())))
				if removed.Exists() {
					e.repeat(key, removed)
				}
			}
			entries.Write(e, Entries(v))
		},
	}
}

// Entries returns a set or map without the keys that it removes from the default.
func Entries(v schema.Value) schema.Value {
	if members := v.Members(); len(members) == 2 && members[0].Key == RemovedKey && members[1].Key == EntriesKey {
		return members[1].Value
	}
	return v
}

// HasTextKeys reports whether a map with such keys is an object. Any other is a list of {key, value}.
func HasTextKeys(key Codec) bool {
	kind := key.Describe().Kind
	return kind == schema.KindString || kind == schema.KindBool || kind.IsInteger()
}

// MapOf returns the layout of a count and that many keys, each with its value.
func MapOf(key, value Codec) Codec {
	pairs := ListOf(Record(Field{"key", key}, Field{"value", value}))
	if !HasTextKeys(key) {
		return pairs
	}
	return Codec{
		Read: func(d *Decoder) schema.Value {
			mark, areNames := d.items.mark(), true
			for n := d.Count(2); n > 0 && d.err == nil; n-- {
				d.made(2)
				k := key.Read(d)
				areNames = areNames && k.Style() == 0 && k.Kind() != schema.ObjectValue && !strings.HasPrefix(k.Text(), "$")
				d.items.push(k)
				d.items.push(value.Read(d))
			}
			v := d.mapValue(d.items.stack[mark:], areNames)
			d.items.stack = d.items.stack[:mark]
			return v
		},
		Write: func(e *Encoder, v schema.Value) {
			if v.Kind() != schema.ObjectValue {
				pairs.Write(e, v)
				return
			}
			e.I32(int32(len(v.Members())))
			for _, m := range v.Members() {
				e.PutMember(m.Key, key, key.Type.KeyValue(m.Key))
				e.PutMember(m.Key, value, m.Value)
			}
		},
	}
}

// mapValue takes keys and values in turn. They stay pairs if a key would not survive as a member's name.
func (d *Decoder) mapValue(parts []schema.Value, areNames bool) schema.Value {
	if areNames {
		members := d.members.slab.Take(len(parts) / 2)
		for i := range members {
			members[i] = schema.Member{Key: parts[2*i].Key(), Value: parts[2*i+1]}
		}
		return schema.Object(members...)
	}
	var pairs []schema.Value
	for pair := range slices.Chunk(parts, 2) {
		pairs = append(pairs, d.Object(schema.Member{Key: "key", Value: pair[0]}, schema.Member{Key: "value", Value: pair[1]}))
	}
	return schema.List(pairs...)
}
