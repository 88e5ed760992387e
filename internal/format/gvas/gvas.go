package gvas

import (
	"bytes"
	"cmp"
	"slices"
	"sync"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/gvas/loadrules"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// Definition is the format "gvas".
var Definition = format.Definition{
	Name: "gvas", Title: "GVAS", Extension: ".sav",
	New:      func(limits limit.Limits) format.Codec { return Codec{Limits: limits} },
	RawBytes: unreal.RawBytes,
	Engine:   loadrules.Engine(loadrules.Codec{PlainSize: plainSize, Open: openBytes}),
}

// Codec is the codec, with or without Palworld's or the engine's compression.
type Codec struct {
	Limits limit.Limits
	sample *sample
}

// A sample is a file whose compressed bytes are kept.
type sample struct {
	data   []byte
	blocks func() blocks // of its arrays
}

// Like returns the format set to keep the sample's compressed bytes for as long
// as the content is the same, since compressing again need not give them.
func (f Codec) Like(file []byte) format.Codec {
	return Codec{f.Limits, &sample{file, sync.OnceValue(func() blocks { return f.blocksOf(file) })}}
}

// blocksOf returns what it finds before any damage.
func (f Codec) blocksOf(file []byte) blocks {
	plain, _, _ := unwrap(file, f.Limits)
	r := newReading(len(plain), f.Limits, nil)
	r.blocks = blocks{}
	_, _ = r.readSave(plain)
	return r.blocks
}

// openBytes reads an array as a save with that header would have it. What cannot be opened is all tail.
func openBytes(header schema.Value, data []byte) schema.Value {
	arrays := newReading(len(data), limit.Limits{}, nil).newOpener(unreal.SaveDialect(header), unreal.NewDecoder(data, unreal.Dialect{}, limit.Limits{}))
	return arrays.openedOr(allTail(data), "", data, 0)
}

func allTail(data []byte) schema.Value { return schema.Object(member(unreal.TailKey, raw(data))) }

// Sniff reports whether data starts like a GVAS save, even one that cannot be unpacked.
func (Codec) Sniff(data []byte) bool {
	return isPalworld(data) || isChunked(data) || magicOffset(data) >= 0 || startsAtClass(data)
}

// Decode reads a save. The type may be nil. If it has no field "properties", it is
// taken to describe the properties alone, and the rest is in the member "$file".
func (f Codec) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	plain, outside, err := unwrap(data, f.Limits)
	if err != nil {
		return schema.Value{}, err
	}
	r := newReading(len(plain), f.Limits, root)
	v, err := r.readSave(plain)
	if err != nil {
		return schema.Value{}, outside.locate(err)
	}
	return r.inTermsOf(root, v.With("wrapper", outside.value())), nil
}

// Encode writes a save. Tags that the value's "types" lack come from the type, or else from the values.
func (f Codec) Encode(v schema.Value, root *schema.Type) ([]byte, error) {
	v, properties := wholeSave(v, root)
	outside, err := envelopeOf(v.Get("wrapper"))
	if err != nil {
		return nil, err
	}
	w := &writing{hints: unreal.HintsIn(root)}
	if f.sample != nil {
		w.sampleBlocks, w.turns = f.sample.blocks, map[blockKey]int{}
	}
	plain, err := w.writeSave(v, properties)
	if err != nil {
		return nil, err
	}
	if f.sample != nil && outside.compression != "" {
		if before, was, err := unwrap(f.sample.data, f.Limits); err == nil && was == outside && bytes.Equal(before, plain) {
			return bytes.Clone(f.sample.data), nil
		}
	}
	return outside.wrap(plain), nil
}

func describesWholeSave(root *schema.Type) bool {
	return root == nil || root.Kind != schema.KindStruct || root.Field("properties") != nil
}

// inTermsOf gives a decoded save the shape that a schema expects.
func (r *reading) inTermsOf(root *schema.Type, save schema.Value) schema.Value {
	if !describesWholeSave(root) {
		save = save.Get("properties").With(unreal.FileKey, save.With("properties", schema.Value{}))
	}
	v, _ := r.fitted(root, save)
	return v
}

// wholeSave undoes inTermsOf, and returns the type of the properties too, or nil.
func wholeSave(v schema.Value, root *schema.Type) (schema.Value, *schema.Type) {
	switch {
	case !describesWholeSave(root):
		return v.Get(unreal.FileKey).With("properties", v.With(unreal.FileKey, schema.Value{})), root
	case root == nil || root.Kind != schema.KindStruct:
		return v, nil
	}
	return v, root.Field("properties").Type
}

func classOf(properties *schema.Type) string {
	if properties == nil {
		return "/Script/Engine.SaveGame"
	}
	return cmp.Or(properties.Wire, "/Script/Game."+cmp.Or(properties.Name, "SaveGame"))
}

// fitted settles by the schema what the file leaves open: the kind of an empty
// container, and whether bytes are a list or are opened. It copies only what it changes.
func (r *reading) fitted(t *schema.Type, v schema.Value) (_ schema.Value, changed bool) {
	if t == nil {
		return v, false
	}
	if (t.Kind == schema.KindBytes || t.Kind == schema.KindList) && unreal.IsOpened(v) {
		if unopened, found := r.unopened[&v.Members()[0]]; found {
			v, _ = r.fitted(t, unopened)
			return v, true
		}
	}
	if v.HoldsBytes() && unreal.IsOpenedType(t) {
		if data, _ := v.Bytes(); len(data) > 0 {
			return allTail(data), true
		}
		return schema.Object(), true
	}
	switch t.Kind {
	case schema.KindOptional:
		return r.fitted(t.Elem, v)
	case schema.KindBytes:
		if v.Kind() != schema.StringValue && unreal.IsEmpty(v) {
			return schema.String(""), true
		}
	case schema.KindStruct, schema.KindMap:
		if v.Kind() == schema.ListValue && unreal.IsEmpty(v) {
			return schema.Object(), true
		}
		return r.fittedMembers(t, v)
	case schema.KindList, schema.KindSet, schema.KindSlots:
		return r.fittedItems(t, v)
	default:
	}
	return v, false
}

func (r *reading) fittedMembers(t *schema.Type, v schema.Value) (_ schema.Value, changed bool) {
	members := v.Members()
	for i, m := range members {
		of := t.Elem
		if f := t.Field(m.Key); f != nil {
			of = f.Type
		}
		if part, differs := r.fitted(of, m.Value); differs {
			if !changed {
				members, changed = slices.Clone(members), true
			}
			members[i].Value, v = part, schema.Object(members...)
		}
	}
	return v, changed
}

func (r *reading) fittedItems(t *schema.Type, v schema.Value) (_ schema.Value, changed bool) {
	items := v.Items()
	data, isBytes := v.Bytes()
	holdsItems := isBytes && (t.Elem.Kind == schema.KindUint8 || t.Elem.Numbered)
	if v.Kind() != schema.ListValue && (unreal.IsEmpty(v) || holdsItems) {
		for _, b := range data {
			items = append(items, schema.Int(int64(b)))
		}
		return schema.List(items...), true
	}
	for i, item := range items {
		if part, differs := r.fitted(t.Elem, item); differs {
			if !changed {
				items, changed = slices.Clone(items), true
			}
			items[i], v = part, schema.List(items...)
		}
	}
	return v, changed
}
