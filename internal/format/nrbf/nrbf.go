package nrbf

import (
	"bytes"
	"strconv"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/cursor"
	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/schema"
)

// Definition is the format "nrbf".
var Definition = format.Definition{
	Name: "nrbf", Title: "BinaryFormatter", Extension: ".dat", ByName: true, HasWires: true, StartsClearly: true,
	New:        func(limits limit.Limits) format.Codec { return codec{limits} },
	MostValues: 8_000_000,
	Graph:      graph(), Damage: format.Damage{Flaws: flaws},
}

// The keys that are not a class's members. A member whose own name starts with $ is given a second.
const (
	typeKey   = "$type"
	valuesKey = "$values"
	// baseKey names the collection that a class of the game's derives from.
	baseKey = "$base"
	// These hold a number for each dimension of an array, if it has several or does not start at 0.
	lengthsKey, startsKey = "$lengths", "$starts"
)

// streamKey names each graph of a file that Serialize was called on more than once.
func streamKey(index int) string { return "$stream" + strconv.Itoa(index+1) }

// valueType marks a struct or an enum, which is written inside its holder.
var valueType = format.NewWire("value-type")

func graph() *format.Graph {
	g := unity.Graph
	g.IsReserved = func(key string) bool {
		return key == typeKey || key == g.IDKey || key == g.RefKey || key == baseKey || key == lengthsKey || key == startsKey
	}
	return &g
}

type codec struct{ limits limit.Limits }

const headerSize = 17

// Sniff looks for a header record of version 1.0, and a record that can follow one.
func (codec) Sniff(data []byte) bool {
	if len(data) <= headerSize || data[0] != streamHeader || string(data[9:headerSize]) != "\x01\x00\x00\x00\x00\x00\x00\x00" {
		return false
	}
	hasHeaderID := string(data[5:9]) == "\xff\xff\xff\xff" || string(data[1:9]) == "\x01\x00\x00\x00\x00\x00\x00\x00"
	return hasHeaderID && data[headerSize] > classWithID && data[headerSize] <= methodReturn
}

func (c codec) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	r := &reader{Cursor: cursor.Cursor{Data: data, Limits: c.limits}}
	var streams []schema.Member
	for len(streams) == 0 || c.Sniff(r.Rest()) {
		streams = append(streams, schema.Member{Key: streamKey(len(streams)), Value: r.stream()})
	}
	if !isLeftOver(r.Rest()) || r.Err != nil {
		return schema.Value{}, r.End()
	}
	v := schema.Object(streams...)
	if len(streams) == 1 {
		v = streams[0].Value
	}
	return unity.Plain.Conform(v, root), nil
}

// isLeftOver finds the spare room of a MemoryStream, and the end of a longer save that FileMode.OpenOrCreate did not cut off.
func isLeftOver(tail []byte) bool {
	tail = bytes.TrimRight(tail, "\x00")
	return len(tail) == 0 || tail[len(tail)-1] == messageEnd
}

func (codec) Encode(v schema.Value, _ *schema.Type) (data []byte, err error) {
	if !v.Get(streamKey(0)).Exists() {
		return appendStream(nil, v)
	}
	for _, m := range v.Members() {
		if data, err = appendStream(data, m.Value); err != nil {
			return nil, err
		}
	}
	return data, nil
}
