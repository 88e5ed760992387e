package nrbf

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/schema"
)

// A writer writes one stream, and keeps its first error.
type writer struct {
	out []byte
	err error

	lastID int32
	// These give the id of each $id, each library's name, and the first instance with each class record.
	labels, libraries, layouts map[string]int32
	// waiting are the objects that have been referred to and not yet written.
	waiting []pending
}

type pending struct {
	id    int32
	value schema.Value
}

func appendStream(out []byte, root schema.Value) ([]byte, error) {
	if root.Kind() == schema.NullValue || primitiveOf(root) != 0 {
		return nil, fmt.Errorf("the root of a BinaryFormatter file is an object, and not %s", root.Brief())
	}
	w := &writer{out: out, labels: map[string]int32{}, libraries: map[string]int32{}, layouts: map[string]int32{}}
	const noHeaders, major, minor = -1, 1, 0
	w.record(streamHeader, w.refer(root), noHeaders, major, minor)
	for i := 0; i < len(w.waiting) && w.err == nil; i++ {
		w.object(w.waiting[i].id, w.waiting[i].value)
	}
	return append(w.out, messageEnd), w.err
}

func (w *writer) fail(err error) { w.err = cmp.Or(w.err, err) }

func appendInt32(out []byte, n int32) []byte { return binary.LittleEndian.AppendUint32(out, uint32(n)) }

func appendText(out []byte, text string) []byte {
	return append(binary.AppendUvarint(out, uint64(len(text))), text...)
}

func (w *writer) text(text string) { w.out = appendText(w.out, text) }

func (w *writer) record(kind byte, numbers ...int32) {
	w.out = append(w.out, kind)
	for _, n := range numbers {
		w.out = appendInt32(w.out, n)
	}
}

func (w *writer) newID() int32 {
	w.lastID++
	return w.lastID
}

// idOf returns a new id, unless the label has one.
func (w *writer) idOf(label schema.Value) int32 {
	if !label.Exists() {
		return w.newID()
	}
	if w.labels[label.Key()] == 0 {
		w.labels[label.Key()] = w.newID()
	}
	return w.labels[label.Key()]
}

func (w *writer) refer(v schema.Value) int32 {
	if target := v.Get(unity.RefKey); target.Exists() {
		return w.idOf(target)
	}
	id := w.idOf(v.Get(unity.IDKey))
	w.waiting = append(w.waiting, pending{id, v})
	return id
}

func (w *writer) library(name string) int32 {
	if w.libraries[name] == 0 {
		w.libraries[name] = w.newID()
		w.record(binaryLibrary, w.libraries[name])
		w.text(name)
	}
	return w.libraries[name]
}

func isString(v schema.Value) bool {
	return v.Kind() == schema.StringValue && format.WireOf(v) != bytesWire && !v.HoldsBytes()
}

// slot writes a member or an item, which is declared to be that primitive if any.
func (w *writer) slot(declared primitive, v schema.Value) {
	switch p := primitiveOf(v); {
	case declared != 0:
		w.primitive(declared, v)
	case p != 0:
		w.out = append(w.out, memberPrimitiveTyped, byte(p))
		w.primitive(p, v)
	case v.Kind() == schema.NullValue:
		w.record(objectNull)
	case isString(v):
		w.object(w.newID(), v)
	case format.WireOf(v) != valueType || !v.Get(typeKey).Exists() || v.Get(unity.RefKey).Exists():
		w.record(memberReference, w.refer(v))
	case v.Get(unity.IDKey).Exists():
		w.object(w.idOf(v.Get(unity.IDKey)), v)
	default:
		w.object(-w.newID(), v)
	}
}

func (w *writer) object(id int32, v schema.Value) {
	name := v.Get(typeKey)
	class := parseType(name.Text())
	_, rank := class.element()
	switch {
	case isString(v):
		w.record(objectString, id)
		w.text(v.Text())
	case v.Kind() == schema.StringValue:
		w.array(id, typeName{name: primitives[octet].name}.array(1), schema.Object().With(valuesKey, v))
	case v.Kind() == schema.ListValue:
		w.array(id, typeName{name: plainTypes[objectArrayType]}, schema.Object().With(valuesKey, v))
	case !name.Exists():
		w.instance(id, typeName{name: plainTypes[objectType]}, w.members(class, v))
	case name.Kind() != schema.StringValue:
		w.fail(fmt.Errorf("%s is not the name of a class", name.Brief()))
	case rank > 0 && v.Get(valuesKey).Exists():
		w.array(id, class, v)
	default:
		w.instance(id, class, w.members(class, v))
	}
}

// members returns those that the file holds, by the names that they have there.
func (w *writer) members(class typeName, v schema.Value) (members []schema.Member) {
	skipped := []string{typeKey, unity.IDKey, baseKey}
	f := formOf(class, false)
	if base := v.Get(baseKey); base.Exists() {
		f = formOf(typeName{name: base.Text()}, true)
	}
	if f != nil && v.Get(valuesKey).Exists() {
		var err error
		members, err = unfold(f, v)
		w.fail(err)
		skipped = append(skipped, valuesKey)
	}
	for _, m := range v.Members() {
		if !slices.Contains(skipped, m.Key) {
			members = append(members, schema.Member{Key: strings.TrimPrefix(m.Key, "$"), Value: m.Value})
		}
	}
	return members
}

// instance declares each member that is no primitive as an object, since its own record says what it is.
func (w *writer) instance(id int32, class typeName, members []schema.Member) {
	description := appendInt32(appendText(nil, class.name), int32(len(members)))
	var kinds, details []byte
	for _, m := range members {
		description = appendText(description, m.Key)
		if p := primitiveOf(m.Value); p != 0 {
			kinds, details = append(kinds, primitiveType), append(details, byte(p))
		} else {
			kinds = append(kinds, objectType)
		}
	}
	description = slices.Concat(description, kinds, details)
	kind := byte(systemClassWithMembersAndTypes)
	if class.library != "" {
		kind, description = classWithMembersAndTypes, appendInt32(description, w.library(class.library))
	}
	if earlier := w.layouts[string(description)]; earlier != 0 {
		w.record(classWithID, id, earlier)
	} else {
		w.layouts[string(description)] = id
		w.record(kind, id)
		w.out = append(w.out, description...)
	}
	for _, m := range members {
		w.slot(primitiveOf(m.Value), m.Value)
	}
}
