// Package jsontree parses JSON into a tree, with few allocations. It accepts what
// encoding/json does, and reads it the same way.
package jsontree

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// A Kind is one of JSON's types.
type Kind uint8

// The kinds. Foreign is for what [FromAny] does not know.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Object
	Foreign
)

// A Value is a part of a tree. Its strings are parts of the whole text, so clone those that are kept.
type Value struct {
	Kind Kind
	// Key is its name, if it is a member of an object.
	Key string
	// Text is a string's contents, or a number or a boolean as it was written.
	Text string
	// Items holds a list's items or an object's members, as they were written.
	Items []Value
}

// Member returns the last member with this key, or nil.
func (v *Value) Member(key string) *Value {
	if v == nil || v.Kind != Object {
		return nil
	}
	for i := len(v.Items) - 1; i >= 0; i-- {
		if v.Items[i].Key == key {
			return &v.Items[i]
		}
	}
	return nil
}

// AsList returns a list's items, and nil for anything else.
func (v *Value) AsList() []Value {
	if v == nil || v.Kind != List {
		return nil
	}
	return v.Items
}

// AsString returns a string's contents, and "" for anything else.
func (v *Value) AsString() string {
	if v == nil || v.Kind != String {
		return ""
	}
	return v.Text
}

// SortedMembers returns an object's last member with each key, in order of key.
func (v *Value) SortedMembers() []*Value {
	order := make([]int, len(v.Items))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(strings.Compare(v.Items[a].Key, v.Items[b].Key), b-a) })
	members := make([]*Value, len(order))
	for i, at := range order {
		members[i] = &v.Items[at]
	}
	return slices.CompactFunc(members, func(a, b *Value) bool { return a.Key == b.Key })
}

// Any returns the maps, slices, strings, booleans and json.Numbers that encoding/json would make.
func (v *Value) Any() any {
	switch v.Kind {
	case Bool:
		return v.Text == "true"
	case Number:
		return json.Number(v.Text)
	case String:
		return v.Text
	case List:
		items := make([]any, len(v.Items))
		for i := range v.Items {
			items[i] = v.Items[i].Any()
		}
		return items
	case Object:
		members := make(map[string]any, len(v.Items))
		for i := range v.Items {
			members[v.Items[i].Key] = v.Items[i].Any()
		}
		return members
	}
	return nil
}

// FromAny is the reverse of [Value.Any], but for the order of members.
func FromAny(source any) Value {
	switch source := source.(type) {
	case nil:
		return Value{}
	case bool:
		return Value{Kind: Bool, Text: strconv.FormatBool(source)}
	case json.Number:
		return Value{Kind: Number, Text: string(source)}
	case string:
		return Value{Kind: String, Text: source}
	case []any:
		items := make([]Value, len(source))
		for i, item := range source {
			items[i] = FromAny(item)
		}
		return Value{Kind: List, Items: items}
	case map[string]any:
		members := make([]Value, 0, len(source))
		for key, member := range source {
			members = append(members, FromAny(member))
			members[len(members)-1].Key = key
		}
		return Value{Kind: Object, Items: members}
	}
	return Value{Kind: Foreign}
}
