package gob

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/schema"
)

// A decoder follows the stream's definitions. Schema types only guide it, and may be nil.
type decoder struct {
	reader
	types  map[typeID]*definition
	roots  []typeID
	depth  int
	limits limit.Limits
	size   int // of the whole stream
	// zerosLeft bounds the values made for fields that were left out, which cost the stream nothing.
	zerosLeft int
	values    int
}

func newDecoder(data []byte, limits limit.Limits) *decoder {
	return &decoder{reader: reader{rest: data}, limits: limits.Filled(), size: len(data), types: map[typeID]*definition{}, zerosLeft: 1<<18 + 128*len(data)}
}

func (d *decoder) stream(root *schema.Type) schema.Value {
	isSequence := has(root, wordSequence) && !isMarshaled(root)
	var members []schema.Member
	for i := 0; d.err == nil && (i == 0 || len(d.rest) > 0); i++ {
		key, t := sequenceKey(i), root
		switch {
		case isSequence && i < len(root.Fields):
			key, t = root.Fields[i].Name, root.Fields[i].Type
		case root != nil && i > 0:
			d.fail(errors.New("more follows the last value"))
		}
		d.roots = append(d.roots, d.nextTypeID(false))
		members = append(members, schema.Member{Key: key, Value: d.whole(d.roots[i], t)})
		if len(d.message) > 0 {
			d.fail(errors.New("a message is longer than its value"))
		}
	}
	if len(members) == 1 && !isSequence {
		return members[0].Value
	}
	return schema.Object(members...)
}

// nextTypeID reads any definitions, and then the id of the value that follows them.
func (d *decoder) nextTypeID(inInterface bool) typeID {
	for d.err == nil {
		if len(d.message) == 0 {
			d.message = d.rest
			next := d.bytes()
			d.message, d.rest = next, d.message
		}
		id := typeID(d.int())
		if id >= 0 {
			return id
		}
		d.types[-id] = d.definition()
		switch {
		case -id < firstDefinedID || (len(d.message) > 0 && !inInterface):
			d.fail(errors.New("a type definition is malformed"))
		case len(d.message) > 0:
			d.uint() // inside an interface, messages nest, each with its length
		}
	}
	return 0
}

// whole reads a value that stands alone, in a message or an interface.
func (d *decoder) whole(id typeID, t *schema.Type) schema.Value {
	if def := d.types[id]; (def == nil || def.shape != structShape) && d.uint() != 0 {
		d.fail(errors.New("a lone value has a field number"))
	}
	return d.value(id, t)
}

func (d *decoder) offset() int { return d.size - len(d.rest) - len(d.message) }

// count adds to the values that have been made, and reports whether reading may go on.
func (d *decoder) count(values int) bool {
	d.values += values
	if d.values > d.limits.Values {
		d.fail(d.limits.CheckValues(d.offset(), d.values))
	}
	return d.err == nil
}

func (d *decoder) value(id typeID, t *schema.Type) schema.Value {
	d.count(1)
	t = stored(t)
	switch id {
	case boolID:
		return schema.Bool(d.uint() != 0)
	case intID:
		return schema.Int(d.int())
	case uintID:
		return schema.Uint(d.uint())
	case floatID:
		return schema.Float(d.float())
	case complexID:
		return schema.List(schema.Float(d.float()), schema.Float(d.float()))
	case stringID:
		return schema.String(string(d.bytes()))
	case bytesID:
		return d.bytesValue(d.bytes(), t)
	}
	defer func() { d.depth-- }()
	d.depth++
	if d.depth > d.limits.Nesting {
		d.fail(d.limits.CheckNesting(d.offset(), d.depth))
		return schema.Value{}
	}
	if id == interfaceID {
		return d.concrete(t)
	}
	return d.defined(id, t)
}

func (d *decoder) defined(id typeID, t *schema.Type) schema.Value {
	def := d.types[id]
	if def == nil {
		d.fail(fmt.Errorf("type %d is used and not defined", id))
		return schema.Value{}
	}
	switch def.shape {
	case structShape:
		return d.structure(def, t)
	case mapShape:
		return d.entries(def, t)
	case arrayShape, sliceShape:
		var items []schema.Value
		d.each(func() { items = append(items, d.value(def.elem, elemOf(t))) })
		return schema.List(items...)
	default:
		return d.marshaled(def, t)
	}
}

func (d *decoder) bytesValue(data []byte, t *schema.Type) schema.Value {
	if elemOf(t) == nil || !d.count(len(data)) {
		return schema.Bytes(slices.Clone(data))
	}
	items := make([]schema.Value, len(data))
	for i, b := range data {
		items[i] = schema.Int(int64(b))
	}
	return schema.List(items...)
}

func elemOf(t *schema.Type) *schema.Type {
	if t == nil {
		return nil
	}
	return t.Elem
}

func fieldType(t *schema.Type, name string) *schema.Type {
	if t == nil || t.Field(name) == nil {
		return nil
	}
	return t.Field(name).Type
}

func (d *decoder) marshaled(def *definition, t *schema.Type) schema.Value {
	data := d.bytes()
	if has(t, wordStream) {
		inner := newDecoder(data, d.limits)
		inner.depth, inner.zerosLeft, inner.values = d.depth, d.zerosLeft, d.values
		v := inner.stream(streamed(t))
		d.zerosLeft, d.values = inner.zerosLeft, inner.values
		if inner.err != nil {
			d.fail(inner.err)
		}
		return v
	}
	var instant time.Time
	isTime := (t == nil && def.isTime()) || (t != nil && t.Kind == schema.KindTime)
	if isTime && instant.GobDecode(data) == nil {
		return schema.String(instant.Format(time.RFC3339Nano))
	}
	return d.bytesValue(data, nil)
}

func (d *decoder) structure(def *definition, t *schema.Type) schema.Value {
	d.zerosLeft -= len(def.fields)
	if d.zerosLeft < 0 {
		d.fail(errors.New("the data stands for far more fields than it holds"))
	}
	if d.err != nil {
		return schema.Value{}
	}
	members := make([]schema.Member, len(def.fields))
	d.fields(len(def.fields), func(i int) {
		members[i].Value = d.value(def.fields[i].id, fieldType(t, def.fields[i].name))
	})
	for i, f := range def.fields {
		members[i].Key = f.name
		if members[i].Value.Exists() {
			continue
		}
		d.count(1)
		members[i].Value = d.omitted(f.id)
		if fieldType(t, f.name) != nil {
			members[i].Value = leftOut(t.Field(f.name), members[i].Value)
		}
	}
	return schema.Object(members...)
}

// leftOut returns what it means that a field is left out, given the zero of its type on the wire.
func leftOut(f *schema.Field, zero schema.Value) schema.Value {
	switch t := stored(f.Type); {
	case f.Absent.Exists():
		return f.Absent
	case f.Type.Kind == schema.KindOptional || t == nil:
		return schema.Null()
	case t.Kind == schema.KindTime:
		return schema.String(zeroTime)
	case (t.Kind == schema.KindList || t.Kind == schema.KindSet) && !has(t, wordComplex):
		return schema.List()
	}
	return zero
}

// omitted returns what a field holds when gob leaves it out. Structs and
// arrays are always sent, so one that is missing was a nil pointer.
func (d *decoder) omitted(id typeID) schema.Value {
	switch def := d.types[id]; {
	case id == boolID:
		return schema.Bool(false)
	case id == intID || id == uintID:
		return schema.Int(0)
	case id == floatID:
		return schema.Float(0)
	case id == complexID:
		return schema.List(schema.Float(0), schema.Float(0))
	case id == stringID || id == bytesID:
		return schema.String("")
	case def == nil:
	case def.shape == mapShape && isScalar(def.key):
		return schema.Object()
	case def.shape == mapShape || def.shape == sliceShape:
		return schema.List()
	case def.isTime():
		return schema.String(zeroTime)
	}
	return schema.Null()
}

// entries reads a map in the order of its keys, as gob writes it in any order.
func (d *decoder) entries(def *definition, t *schema.Type) schema.Value {
	asList := has(t, wordMap) || !isScalar(def.key)
	keyType, elemType := fieldType(elemOf(t), "key"), fieldType(elemOf(t), "value")
	if t != nil && t.Kind == schema.KindMap {
		asList, keyType, elemType = false, t.Key, t.Elem
	}
	var members []schema.Member
	d.each(func() {
		key, elem := d.value(def.key, keyType), d.value(def.elem, elemType)
		if asList {
			d.count(1)
			elem = schema.Object(schema.Member{Key: "key", Value: key}, schema.Member{Key: "value", Value: elem})
		}
		members = append(members, schema.Member{Key: key.Key(), Value: elem})
	})
	slices.SortStableFunc(members, byKey)
	if !asList {
		return schema.Object(members...)
	}
	items := make([]schema.Value, len(members))
	for i, m := range members {
		items[i] = m.Value
	}
	return schema.List(items...)
}

func byKey(a, b schema.Member) int { return cmp.Compare(a.Key, b.Key) }

// concrete reads the value in an interface.
func (d *decoder) concrete(t *schema.Type) schema.Value {
	name := string(d.bytes())
	if name == "" {
		return schema.Null()
	}
	id := d.nextTypeID(true)
	d.uint() // the value's length, which is only for skipping it
	tag, isUnion := typeMember, t != nil && t.Kind == schema.KindUnion
	if isUnion {
		arm := t.Choice(name)
		if box := boxIn(arm); box != nil {
			return t.Wrap(arm, schema.Object(schema.Member{Key: box.Name, Value: d.whole(id, box.Type)}))
		}
		if arm != nil {
			return t.Wrap(arm, d.whole(id, arm.Type))
		}
		tag = t.Tag
	}
	content := d.whole(id, nil)
	if _, isPlain := plainTypes[name]; isPlain && !isUnion {
		return content
	}
	members := []schema.Member{{Key: tag, Value: schema.String(name)}}
	if def := d.types[id]; def != nil && def.shape == structShape {
		return schema.Object(append(members, content.Members()...)...)
	}
	return schema.Object(append(members, schema.Member{Key: "value", Value: content})...)
}
