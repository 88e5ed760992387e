package format

import (
	"strconv"

	"github.com/compatcheck/compatcheck/schema"
)

// The wires of maps whose keys are not all text.
var (
	intKeys = NewWire("int-keys")
	pairs   = NewWire("pairs")
)

// An Entry is one key of a map, in a format whose keys may be any value.
type Entry struct{ Key, Value schema.Value }

// Map returns an object if the keys are all plain text or all plain integers, and else a list of "key" and "value".
func Map(entries []Entry) schema.Value {
	members, kind := make([]schema.Member, len(entries)), schema.StringValue
	if len(entries) > 0 && entries[0].Key.Kind() == schema.IntValue {
		kind = schema.IntValue
	}
	for i, e := range entries {
		if e.Key.Kind() != kind || WireOf(e.Key) != 0 || e.Key.HoldsBytes() {
			return asPairs(entries)
		}
		members[i] = schema.Member{Key: e.Key.Key(), Value: e.Value}
		if number, isSigned := e.Key.Int(); isSigned {
			members[i].Key = strconv.FormatInt(number, 10) // whatever its spelling
		}
	}
	if kind == schema.IntValue {
		return intKeys.On(schema.Object(members...))
	}
	return schema.Object(members...)
}

func asPairs(entries []Entry) schema.Value {
	items := make([]schema.Value, len(entries))
	for i, e := range entries {
		items[i] = schema.Object(schema.Member{Key: "key", Value: e.Key}, schema.Member{Key: "value", Value: e.Value})
	}
	return pairs.On(schema.List(items...))
}

// Entries is the reverse of [Map]. It reports false for a value that is no map.
func Entries(v schema.Value) (entries []Entry, isMap bool) {
	for _, m := range v.Members() {
		key := schema.String(m.Key)
		if number, isNumber := schema.Number(m.Key); isNumber && WireOf(v) == intKeys && isInteger(m.Key) {
			key = number
		}
		entries = append(entries, Entry{key, m.Value})
	}
	if v.Kind() != schema.ListValue || WireOf(v) != pairs {
		return entries, v.Kind() == schema.ObjectValue
	}
	for _, item := range v.Items() {
		if !item.Get("key").Exists() || !item.Get("value").Exists() {
			return nil, false
		}
		entries = append(entries, Entry{item.Get("key"), item.Get("value")})
	}
	return entries, true
}

func isInteger(text string) bool {
	signed, err := strconv.ParseInt(text, 10, 64)
	unsigned, errUnsigned := strconv.ParseUint(text, 10, 64)
	return (err == nil && strconv.FormatInt(signed, 10) == text) || (errUnsigned == nil && strconv.FormatUint(unsigned, 10) == text)
}
