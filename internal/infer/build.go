package infer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// A builder writes one version's types.
type builder struct {
	*series
	version int
	dialect string
	built   map[*place]*schema.Type // less the optional around them
	refs    []*place                // whose targets are still to be filled in
	renames []Rename
	at      string // the place in hand, by this version's names
}

func (b *builder) schemaOf(root *place) *schema.Schema {
	s := &schema.Schema{Root: b.typeOf(root), Inferred: true}
	// Targets come last, so that each type is first met where a save holds it.
	for i := 0; i < len(b.refs); i++ {
		b.built[b.refs[i]].Elem = b.bareType(b.refs[i].refersTo)
	}
	b.placeFiles(s.Root)
	openCycles(s.Types())
	return s
}

// openCycles lets a save end where a type would always contain itself. Real
// saves end such cycles with links, which are not generated.
func openCycles(types []*schema.Type) {
	ends := map[*schema.Type]bool{}
	isEndless := func(f *schema.Field) bool { return !f.Omittable && !ends[f.Type] }
	canEnd := func(t *schema.Type) bool {
		if t.Kind == schema.KindUnion {
			return slices.ContainsFunc(t.Choices, func(arm schema.Choice) bool { return ends[arm.Type] })
		}
		return !slices.ContainsFunc(t.Fields, isEndless)
	}
	for grew := true; grew; {
		grew = false
		for _, t := range slices.Backward(types) {
			if !ends[t] && canEnd(t) {
				ends[t], grew = true, true
			}
		}
	}
	for _, t := range types {
		for _, f := range t.Fields {
			f.Omittable = f.Omittable || isEndless(f)
		}
	}
}

// typeOf makes a place optional from the first version that shows a null there.
func (b *builder) typeOf(p *place) *schema.Type {
	p = p.resolved()
	t := b.bareType(p)
	source := max(b.version, p.source(b.version))
	wasNull := slices.ContainsFunc(p.seen, func(s observation) bool { return s.version <= source && classOf(s.value) == 0 })
	if t.Kind == schema.KindAny || !wasNull {
		return t
	}
	optional := &schema.Type{Kind: schema.KindOptional, Elem: t}
	if own := p.seen.in(b.version); len(own) > 0 && own.class() == 0 {
		optional.Seen = []schema.Value{schema.Null()}
	}
	return optional
}

func (b *builder) typeAt(path string, p *place) *schema.Type {
	defer func(outer string) { b.at = outer }(b.at)
	b.at = path
	return b.typeOf(p)
}

// source returns the version whose samples describe a place in a version: itself if they
// show it, else the latest before that does, else the first after.
func (p *place) source(version int) int {
	versions := p.seen.versions()
	i, found := slices.BinarySearch(versions, version)
	if found || len(versions) == 0 {
		return version
	}
	return versions[max(0, i-1)]
}

func (b *builder) bareType(p *place) *schema.Type {
	if t := b.built[p]; t != nil {
		return t
	}
	t := &schema.Type{}
	b.built[p] = t
	source := p.source(b.version)
	own := p.seen.in(source)
	switch c := own.class(); {
	case p.shapeless || c == 0 || (c == object && p.form == unknownForm):
		if shown := p.seen.in(b.version); len(shown) > 0 {
			own = shown
		}
		t.Kind, t.Seen = schema.KindAny, slices.DeleteFunc(examples(own, fewValues), format.HoldsFile) // no type would say how to write one
	case c == list:
		b.fillList(t, p, own.only(list))
	case c == object && p.form == mapForm:
		b.fillMap(t, p, own.only(object))
	case c == object && p.form == unionForm:
		b.fillUnion(t, p, source)
	case c == object:
		b.fillStruct(t, p, source)
	case p.refersTo != nil:
		t.Kind = schema.KindRef
		b.refs = append(b.refs, p)
	default:
		b.fillScalar(t, p, own.only(c))
	}
	addWire(t, own.only(own.class()))
	return t
}

// addWire says how a format stores the values of a place, if it stores all alike.
func addWire(t *schema.Type, seen observations) {
	if full := seen.where(func(s observation) bool { return !isEmptyContainer(s.value) }); len(full) > 0 {
		seen = full // an empty map has no keys to show their kind
	}
	if len(seen) == 0 || t.Kind == schema.KindAny || t.Kind == schema.KindUnion {
		return
	}
	wire := format.WireOf(seen[0].value)
	switch kind := schema.Kind(wire.String()); {
	case !seen.every(func(v schema.Value) bool { return format.WireOf(v) == wire }):
	case (kind.IsInteger() || kind.IsFloat()) && (t.Kind.IsInteger() || t.Kind.IsFloat()), kind == schema.KindBytes && t.Kind == schema.KindString:
		t.Kind = kind
	default:
		t.Wire = wire.String()
	}
}

func (b *builder) fillList(t *schema.Type, p *place, lists observations) {
	t.Kind, t.Elem, t.SeenLength = schema.KindList, b.typeAt(b.at+"/*", p.item), lengths(lists)
	if t.Elem.Kind != schema.KindStruct && t.Elem.Kind != schema.KindUnion {
		return
	}
	for _, name := range p.itemKey {
		hasField := func(c schema.Choice) bool { return c.Type.Field(name) != nil }
		// Every version gets the whole key unless its own types cannot spell it.
		if name == t.Elem.Tag || t.Elem.Field(name) != nil || slices.ContainsFunc(t.Elem.Choices, hasField) {
			t.ItemKey = append(t.ItemKey, name)
		}
	}
	for _, arm := range p.always {
		if allHold(lists.uncut(), t.Elem.Tag, arm) {
			t.Always = append(t.Always, arm)
		}
	}
}

func (b *builder) fillMap(t *schema.Type, p *place, objects observations) {
	t.Kind, t.Elem, t.SeenLength = schema.KindMap, b.typeAt(b.at+"/*", p.entry), lengths(objects)
	t.Key = &schema.Type{Kind: schema.KindString}
	keys := sampled(objects, keyAt)
	if p.seen.everyKey(isInteger) && !b.format.Dialects.HasTextKeys(b.dialect, p.seen.values()) {
		t.Key.Kind = schema.KindInt64
		for i, key := range keys {
			keys[i].value = t.Key.KeyValue(key.value.Text())
		}
	}
	t.Key.Seen = examples(keys, manyKeys)
}

func isInteger(text string) bool {
	var room [20]byte
	n, err := strconv.ParseInt(text, 10, 64)
	return err == nil && string(strconv.AppendInt(room[:0], n, 10)) == text
}

func (b *builder) fillStruct(t *schema.Type, p *place, source int) {
	t.Kind, t.Name = schema.KindStruct, p.typeName
	members := p.membersIn(source)
	// All fields exist before any is filled, as a list inside may look for its key.
	for _, m := range members {
		t.Fields = append(t.Fields, &schema.Field{
			Name: m.name, ID: p.idField != "" && m.name == p.idField, Omittable: m.mayBeAbsent && m.absentFrom <= source,
		})
	}
	for i, m := range members {
		field := t.Fields[i]
		field.Type = b.typeAt(schema.Join(b.at, m.name), m.place)
		field.Note = enumNotes(field.Type)
		if m.name == b.formatAt(p).Graph.VersionKey && len(field.Type.Seen) == 1 {
			field.Type.Const, field.Type.Seen = field.Type.Seen[0], nil // the label of the class, which a load brings up to date
		}
		if m.place.resolved().isSaveTime {
			field.Volatile, field.Note = true, "Seems to be the time of saving. Remove volatile if a load must keep it."
		}
		if from, renamed := m.was[b.version]; renamed {
			field.Note = strings.TrimSpace(b.propose(t, from, m.name) + "\n" + field.Note)
		}
	}
}

// enumNotes returns the notes on the members of the enum that a field holds,
// which is written on one line and so has no room for them.
func enumNotes(t *schema.Type) string {
	const deepest = 4 // a list may hold itself
	for depth := 0; t.Elem != nil && depth < deepest; depth++ {
		t = t.Elem
	}
	var notes []string
	for _, member := range t.Choices {
		if member.Note != "" && t.Kind == schema.KindEnum {
			notes = append(notes, fmt.Sprintf("Member %q of its enum: %s", member.Name, member.Note))
		}
	}
	return strings.Join(notes, "\n")
}

func (b *builder) fillUnion(t *schema.Type, p *place, source int) {
	t.Kind, t.Name, t.Tag, t.Open = schema.KindUnion, p.typeName, p.tag, true
	t.Numbered = p.numbered
	arms := p.membersIn(source)
	if p.tag == linkKey {
		arms = p.members // this version may show only links
	}
	for _, m := range arms {
		arm := schema.Choice{Name: m.name, Type: b.typeAt(armPath(b.at, p.tag, m.name), m.place)}
		if p.numbered {
			arm.Number, _ = strconv.ParseInt(m.name, 10, 64) // areNumbered has passed it
		}
		if from, renamed := m.was[b.version]; renamed {
			arm.Note = b.propose(t, from, m.name)
		}
		t.Choices = append(t.Choices, arm)
	}
}

func (p *place) membersIn(version int) []*member {
	return slices.DeleteFunc(slices.Clone(p.members), func(m *member) bool { return m.count[version] == 0 })
}

// propose records a likely rename and returns the note for it.
func (b *builder) propose(owner *schema.Type, from, to string) string {
	r := Rename{Version: b.versions[b.version].Label, Path: b.at, What: "member", From: from, To: to}
	r.Line = fmt.Sprintf("replaced: {%s: %s}", inYAML(from), inYAML(to))
	where := "the enum"
	switch owner.Kind {
	case schema.KindStruct:
		r.What, r.Line, where = "field", "was: "+inYAML(from), "this field"
	case schema.KindUnion:
		r.What, where = "arm", "the union"
	}
	b.renames = append(b.renames, r)
	return fmt.Sprintf("Probably %q renamed. If so, add to %s:  %s", from, where, r.Line)
}
