package schema

import (
	"bytes"
	"encoding/base64"
	"math"
	"slices"
	"strings"
	"unsafe"
)

// ValueKind says what a [Value] holds.
type ValueKind uint8

// The kinds of value.
const (
	AbsentValue ValueKind = iota // the zero Value: a member that is not there
	NullValue
	BoolValue
	IntValue // any integer from the smallest int64 to the largest uint64
	FloatValue
	StringValue
	ListValue
	ObjectValue
	UnknownValue // a part of an expected value that the history cannot predict
)

// A Value is a save's content, or a part of it, in the shape that it has in
// JSON whatever the format on disk: bytes are base64 text, map keys are text,
// an enum is its name or number, and a reference is the id that it points at.
//
// Values never change. An edit returns a new Value that shares the rest, and
// the slices that go into or come out of a Value must not be written to.
type Value struct {
	_ [0]func() // == would compare addresses; use Equal

	// Text, items and members share one pointer and length, as in log/slog. With
	// more than four fields, the compiler would not keep a Value in registers.
	data unsafe.Pointer
	bits uint64
	head head
}

// A head holds, from its lowest bit: a kind (8 bits), flags (8), a style (16) and a length (32).
type head uint64

const (
	flagsShift, styleShift, lengthShift = 8, 16, 32

	allFlags head = math.MaxUint8 << flagsShift
)

func headOf(kind ValueKind, length int) head { return head(kind) | head(length)<<lengthShift }

func (v Value) length() int { return int(v.head >> lengthShift) }

func (v Value) has(flags head) bool { return v.head&flags != 0 }

const (
	aboveInt64   head = 1 << (flagsShift + iota)
	computed          // a float from arithmetic, which another language may round differently
	widened           // a float that was saved with 32 bits
	unordered         // a list that was saved as a set
	rawBytes          // text that is held as the bytes that it is the base64 of; bits counts them
	reportedGone      // a leftover whose loss the static rules have reported
)

// A Member is one key of an object. Members keep their order, and keys may repeat.
type Member struct {
	Key   string
	Value Value
}

// Null returns the null value.
func Null() Value { return Value{head: head(NullValue)} }

func unknown() Value { return Value{head: head(UnknownValue)} }

// Bool returns a boolean value.
func Bool(b bool) Value {
	if b {
		return Value{head: head(BoolValue), bits: 1}
	}
	return Value{head: head(BoolValue)}
}

// Int returns an integer value.
func Int(n int64) Value { return Value{head: head(IntValue), bits: uint64(n)} }

// Uint returns an integer value.
func Uint(n uint64) Value {
	if n > math.MaxInt64 {
		return Value{head: head(IntValue) | aboveInt64, bits: n}
	}
	return Int(int64(n))
}

// Float returns a floating-point value.
func Float(f float64) Value { return Value{head: head(FloatValue), bits: math.Float64bits(f)} }

// String returns a text value.
func String(s string) Value { return Value{head: head(StringValue)}.withText(s) }

// List returns a list of the items.
func List(items ...Value) Value {
	return Value{head: headOf(ListValue, len(items)), data: unsafe.Pointer(unsafe.SliceData(items))}
}

// Object returns an object of the members.
func Object(members ...Member) Value {
	return Value{head: headOf(ObjectValue, len(members)), data: unsafe.Pointer(unsafe.SliceData(members))}
}

func (v Value) withText(s string) Value {
	v.data, v.head = unsafe.Pointer(unsafe.StringData(s)), v.head&math.MaxUint32|headOf(0, len(s))
	return v
}

func (v Value) rawText() string {
	if v.has(rawBytes) {
		return base64.StdEncoding.EncodeToString(v.heldBytes())
	}
	return unsafe.String((*byte)(v.data), v.length())
}

// WithStyle returns v with a note, for the format that read it, of how it was
// spelt: in UTF-16, say. A style is no part of a value's meaning. Comparing and
// JSON leave it out, and an edit keeps that of the containers on its way.
func (v Value) WithStyle(style uint16) Value {
	v.head = v.head&^(math.MaxUint16<<styleShift) | head(style)<<styleShift
	return v
}

// Style returns what [Value.WithStyle] noted, or 0.
func (v Value) Style() uint16 { return uint16(v.head >> styleShift) }

// Kind says what v holds.
func (v Value) Kind() ValueKind { return ValueKind(v.head) }

// Exists reports whether v is anything but the zero Value.
func (v Value) Exists() bool { return v.Kind() != AbsentValue }

// IsContainer reports whether v is a list or an object.
func (v Value) IsContainer() bool { return v.Kind() == ListValue || v.Kind() == ObjectValue }

// Len returns the number of v's items or members.
func (v Value) Len() int {
	if !v.IsContainer() {
		return 0
	}
	return v.length()
}

// Count returns the number of values in v at any depth, with v itself.
func (v Value) Count() int {
	count := 1
	for _, item := range v.Items() {
		count += item.Count()
	}
	for _, m := range v.Members() {
		count += m.Value.Count()
	}
	return count
}

// Detached returns a copy of v that shares no memory with it, and so does not keep alive the file that it was read from.
func (v Value) Detached() Value {
	switch {
	case v.Kind() == ListValue:
		v.data = List(mapped(v.Items(), Value.Detached)...).data
	case v.Kind() == ObjectValue:
		v.data = Object(mapped(v.Members(), func(m Member) Member { return Member{strings.Clone(m.Key), m.Value.Detached()} })...).data
	case v.has(rawBytes):
		v.data = Bytes(append([]byte{}, v.heldBytes()...)).data
	default:
		v = v.withText(strings.Clone(v.rawText()))
	}
	return v
}

// Bool reports whether v is true.
func (v Value) Bool() bool { return v.Kind() == BoolValue && v.bits == 1 }

// Int returns v if it is an integer that fits an int64.
func (v Value) Int() (int64, bool) {
	return int64(v.bits), v.Kind() == IntValue && !v.has(aboveInt64)
}

// Uint returns v if it is an integer that fits a uint64.
func (v Value) Uint() (uint64, bool) {
	return v.bits, v.Kind() == IntValue && (v.has(aboveInt64) || int64(v.bits) >= 0)
}

// Float returns the float nearest to v if it is a number of either kind.
func (v Value) Float() (float64, bool) {
	switch {
	case v.Kind() == FloatValue:
		return math.Float64frombits(v.bits), true
	case v.Kind() != IntValue:
		return 0, false
	case v.has(aboveInt64):
		return float64(v.bits), true
	}
	return float64(int64(v.bits)), true
}

// Text returns the content of a text value, and "" for any other.
func (v Value) Text() string {
	if v.Kind() != StringValue {
		return ""
	}
	return v.rawText()
}

// Items returns the items of a list, and nil for any other value.
func (v Value) Items() []Value {
	if v.Kind() != ListValue {
		return nil
	}
	return unsafe.Slice((*Value)(v.data), v.length())
}

// Members returns the members of an object, and nil for any other value.
func (v Value) Members() []Member {
	if v.Kind() != ObjectValue {
		return nil
	}
	return unsafe.Slice((*Member)(v.data), v.length())
}

// Get returns the member with that key, or the zero Value. Of repeated keys
// the last counts, as in most JSON readers.
func (v Value) Get(key string) Value {
	if i := v.indexOf(key); i >= 0 {
		return v.Members()[i].Value
	}
	return Value{}
}

func (v Value) indexOf(key string) int {
	members := v.Members()
	for i := len(members) - 1; i >= 0; i-- {
		if members[i].Key == key {
			return i
		}
	}
	return -1
}

// With returns the object with one member set, or removed if member is the zero Value.
func (v Value) With(key string, member Value) Value {
	members, i := slices.Clone(v.Members()), v.indexOf(key)
	switch {
	case !member.Exists():
		members = slices.DeleteFunc(members, func(m Member) bool { return m.Key == key })
	case i < 0:
		members = append(members, Member{key, member})
	default:
		members[i].Value = member
	}
	return Object(members...).WithStyle(v.Style())
}

// Equal reports whether two values are the same. Numbers are compared exactly
// whatever their kind, NaN equals NaN, and the order of members is free.
func (v Value) Equal(w Value) bool {
	if v.head == w.head && v.bits == w.bits && v.data == w.data {
		return true // edits share what they leave alone
	}
	if v.isNumber() && w.isNumber() {
		return compareNumbers(v, w) == 0
	}
	if v.Kind() != w.Kind() || v.length() != w.length() {
		return false
	}
	switch v.Kind() {
	case StringValue:
		if v.has(rawBytes) && w.has(rawBytes) {
			return bytes.Equal(v.heldBytes(), w.heldBytes())
		}
		return v.rawText() == w.rawText()
	case ListValue:
		return slices.EqualFunc(v.Items(), w.Items(), Value.Equal)
	case ObjectValue:
		others := memberFinder{object: w}
		for i, m := range v.Members() {
			if !m.Value.Equal(others.find(m.Key, i)) {
				return false
			}
		}
		return true
	default:
		return v.bits == w.bits
	}
}

// A memberFinder looks up keys in time that stays linear for a whole object,
// and costs nothing extra when the keys come in the same order.
type memberFinder struct {
	object Value
	byKey  map[string]Value
}

func (f *memberFinder) find(key string, likelyIndex int) Value {
	const worthIndexing = 64
	members := f.object.Members()
	if likelyIndex < len(members) && members[likelyIndex].Key == key {
		return members[likelyIndex].Value
	}
	if len(members) < worthIndexing {
		return f.object.Get(key)
	}
	if f.byKey == nil {
		f.byKey = make(map[string]Value, len(members))
		for _, m := range members {
			f.byKey[m.Key] = m.Value
		}
	}
	return f.byKey[key]
}

// Bytes returns the text value that is the base64 of data. It holds data itself, with no copy.
func Bytes(data []byte) Value {
	return Value{
		head: headOf(StringValue, base64.StdEncoding.EncodedLen(len(data))) | rawBytes,
		data: unsafe.Pointer(unsafe.SliceData(data)), bits: uint64(len(data)),
	}
}

// Bytes returns the bytes that v stands for, if it is base64 text.
func (v Value) Bytes() ([]byte, bool) {
	if v.has(rawBytes) {
		return v.heldBytes(), true
	}
	data, err := base64.StdEncoding.DecodeString(v.Text())
	return data, v.Kind() == StringValue && err == nil
}

func (v Value) heldBytes() []byte { return unsafe.Slice((*byte)(v.data), v.bits) }

// HoldsBytes reports whether [Bytes] made v, as a format does for what it does not read as values.
func (v Value) HoldsBytes() bool { return v.has(rawBytes) }
