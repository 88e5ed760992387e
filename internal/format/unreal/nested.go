package unreal

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// A byte array that is opened, which is to say read as values, is an object of some of these members.
const (
	FormKey       = "$form" // what it takes to write the same bytes, and means nothing to the game
	PrefixKey     = "$prefix"
	PropertiesKey = "$properties"
	PartsKey      = "$parts" // opened parts and raw ones, where there is more than one property list and its tail
	TailKey       = "$tail"
)

const (
	// NestedKey is the member of a save that has the tables of types for its opened arrays.
	NestedKey = "nested"
	// OpensWire on a schema's root lets arrays be opened. A schema without it was made when they were all bytes.
	OpensWire = "open-bytes"

	// ue5OldTags is a package version from before the tags changed.
	ue5OldTags = UE5ControlBytes - 1
)

// IsOpened reports whether a value is an opened array.
func IsOpened(v schema.Value) bool {
	members := v.Members()
	return len(members) > 0 && slices.Contains([]string{FormKey, PrefixKey, PropertiesKey, PartsKey, TailKey}, members[0].Key)
}

// IsOpenedType reports whether a type describes opened arrays.
func IsOpenedType(t *schema.Type) bool { return t.Kind == schema.KindStruct && t.Field(TailKey) != nil }

// Opens reports whether arrays are opened under a root, which may be nil.
func Opens(root *schema.Type) bool {
	return root == nil || slices.Contains(strings.Fields(root.Wire), OpensWire)
}

// BytesScope returns the scope of the property lists inside a property's bytes.
func BytesScope(owner string, tag Tag) string { return unnamedScope(owner, tag.Name) }

// TailScope returns the scope of the property lists that follow those of a class.
func TailScope(class string) string { return unnamedScope(class, TailKey) }

// WithOldTags returns the dialect of arrays that a game filled before its engine's tags changed, and has kept since.
func (d Dialect) WithOldTags() Dialect {
	d.UE5 = min(d.UE5, ue5OldTags)
	return d
}

// Depth returns how many values the next one is inside.
func (d *Decoder) Depth() int { return d.depth }

// ListIn reads a property list from the start of other data, into this decoder's table of types, and returns its size.
// There is no value if the list is damaged or nests deeper than allowed. It may be called in the middle of any read.
func (d *Decoder) ListIn(data []byte, scope string, nesting int) (schema.Value, int) {
	outer, at, end, depth, limits := d.data, d.at, d.end, d.depth, d.limits
	raw, values, slots := d.raw, *d.values, len(d.slots)
	d.data, d.at, d.end = data, 0, len(data)
	d.depth, d.limits.Nesting = 0, nesting

	v := d.Properties(scope)
	size := d.at
	if d.err != nil {
		v, size, *d.values = schema.Value{}, 0, values
		d.forgetSlots(slots)
	}

	d.data, d.at, d.end, d.depth, d.limits = outer, at, end, depth, limits
	d.raw, d.err = raw, nil
	return v, size
}

// Allow gives a decoder the patience for that many more bytes than it was made with.
func (d *Decoder) Allow(size int) { d.patience += patiencePerByte * size }

// List returns the bytes of a property list. It may be called in the middle of any write.
func (e *Encoder) List(scope string, v schema.Value) ([]byte, error) {
	outer := e.Out
	e.Out = nil
	e.PutMember(PropertiesKey, Properties(scope), v)
	data, err := e.Out, e.Err()
	e.Out, e.err, e.errPath = outer, nil, ""
	return data, err
}
