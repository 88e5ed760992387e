package infer

import (
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// Like describes saves in the terms of a schema, and departs from it only where
// they do. Inference alone would not guess the same maps, widths and slots.
func Like(d *format.Definition, guide *schema.Schema, saves []schema.Value) *schema.Schema {
	g := guided{format: d, seen: map[*schema.Type]observations{}, built: map[*schema.Type]*schema.Type{}}
	for i, save := range saves {
		g.collect(guide.Root, observation{save: int32(i), value: save})
	}
	like := &schema.Schema{Root: g.typeOf(guide.Root), Inferred: true}
	for _, t := range like.Types() {
		if t.Kind == schema.KindRef && t.Elem.IDField() == nil {
			*t = schema.Type{Kind: schema.KindAny}
		}
	}
	return like
}

type guided struct {
	format *format.Definition
	seen   map[*schema.Type]observations // by the guide's type
	built  map[*schema.Type]*schema.Type
}

func (g guided) collect(t *schema.Type, s observation) {
	g.seen[t] = append(g.seen[t], s)
	switch {
	case t.Kind == schema.KindOptional && classOf(s.value) != 0:
		g.collect(t.Elem, s)
	case containerClass(t) != classOf(s.value) || classOf(s.value) == 0:
	case t.Kind == schema.KindUnion:
		if arm, content := t.Unwrap(s.value); arm != nil {
			g.collect(arm.Type, s.of(content))
		}
	case t.Kind == schema.KindStruct:
		for _, m := range s.value.Members() {
			if f := fieldFor(t, m.Key); f != nil {
				g.collect(f.Type, s.of(m.Value))
			}
		}
	default:
		for _, part := range (observations{s}).contents() {
			g.collect(t.Elem, part)
		}
	}
}

func containerClass(t *schema.Type) class {
	switch t.Kind {
	case schema.KindList, schema.KindSet, schema.KindSlots:
		return list
	case schema.KindMap, schema.KindStruct, schema.KindUnion:
		return object
	default:
		return 0
	}
}

// fieldFor returns the field that has, or had, that name.
func fieldFor(t *schema.Type, key string) *schema.Field {
	if i := slices.IndexFunc(t.Fields, func(f *schema.Field) bool { return f.Was == key && key != "" }); i >= 0 && t.Field(key) == nil {
		return t.Fields[i]
	}
	return t.Field(key)
}

func (g guided) typeOf(guide *schema.Type) *schema.Type {
	if guide == nil || g.built[guide] != nil {
		return g.built[guide]
	}
	t, seen := new(*guide), g.seen[guide]
	g.built[guide] = t
	t.Dropped, t.Replaced, t.Pos = nil, nil, schema.Position{}
	t.Key, t.Elem = g.typeOf(guide.Key), g.typeOf(guide.Elem)
	switch shape := containerClass(guide); {
	case guide.Kind == schema.KindOptional || guide.Kind == schema.KindRef:
	case shape == 0:
		g.fitLeaf(t, seen)
	case seen.class()&^shape != 0:
		*t = *g.alone(seen)
	case guide.Kind == schema.KindStruct:
		t.Fields = g.fields(guide, seen.only(object))
	case guide.Kind == schema.KindUnion:
		t.Choices = slices.Clone(guide.Choices)
		for i, arm := range t.Choices {
			t.Choices[i].Type = g.typeOf(arm.Type)
		}
		addChoices(t, seen.only(object).byMember().byName[t.Tag])
	case guide.Kind == schema.KindSlots && len(seen) > 0:
		length := lengths(seen).Max
		t.SlotNames = slices.Clone(t.SlotNames[:min(length, len(t.SlotNames))])
		for i := len(t.SlotNames); i < length; i++ {
			t.SlotNames = append(t.SlotNames, "slot "+strconv.Itoa(i))
		}
	}
	return t
}

func (g guided) fields(guide *schema.Type, objects observations) []*schema.Field {
	var fields []*schema.Field
	members := objects.byMember()
	for _, f := range guide.Fields {
		if len(objects) == 0 || (f.Omittable && members.byName[f.Name] == nil && members.byName[f.Was] == nil) {
			fields = append(fields, g.field(f, f.Name))
		}
	}
	for _, key := range members.names {
		var field *schema.Field
		if f := fieldFor(guide, key); f != nil {
			field = g.field(f, key)
		} else {
			field = &schema.Field{Name: key, Type: g.alone(members.byName[key])}
		}
		field.Omittable = field.Omittable || len(members.byName[key]) < len(objects)
		fields = append(fields, field)
	}
	return fields
}

func (g guided) field(f *schema.Field, name string) *schema.Field {
	return &schema.Field{
		Name: name, Type: g.typeOf(f.Type), ID: f.ID, Volatile: f.Volatile, Omittable: f.Omittable, Absent: f.Absent,
		File: f.File, Format: f.Format,
	}
}

// fitLeaf widens or replaces a type so that it admits what was seen.
func (g guided) fitLeaf(t *schema.Type, seen observations) {
	whole := &schema.Schema{Root: t}
	misfits := seen.only(^class(0)).where(func(s observation) bool { return whole.Validate(s.value) != nil })
	switch {
	case len(misfits) == 0:
	case t.Kind == schema.KindEnum && !t.Numbered && misfits.class() == text:
		addChoices(t, misfits)
	case misfits.class()&(list|object) != 0 || misfits.class() != classOf(t.Zero()):
		*t = *g.alone(misfits)
	default:
		// Naming the values makes the static rules judge each one.
		*t = schema.Type{Kind: scalarKind(misfits), Values: examples(misfits, fewValues)}
	}
}

func addChoices(t *schema.Type, names observations) {
	t.Choices = slices.Clone(t.Choices)
	for _, name := range names.only(text).distinct() {
		if t.Choice(name.Text()) == nil {
			t.Choices = append(t.Choices, schema.Choice{Name: name.Text(), Type: &schema.Type{Kind: schema.KindAny}})
		}
	}
}

// alone infers the type of some values with no guide.
func (g guided) alone(seen observations) *schema.Type {
	return Series(g.format, []Version{{Saves: seen.values()}}, "").History[0].Schema.Root
}
