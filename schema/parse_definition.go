package schema

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
)

var (
	// A definition has one of these keys, and may have the keys that go with it.
	definitionKeys = []string{"type", "fields", "enum", "union", "slots"}
	companionKeys  = map[string][]string{
		"fields": {"dropped"},
		"enum":   {"stored", "replaced", "open"},
		"union":  {"tag", "stored", "replaced", "dropped", "open"},
		"slots":  {"names", "replaced"},
	}
	fieldKeys = []string{"default", "volatile", "was", "from", "id", "omittable", "absent", "is", "check", "entries", "file", "format"}
)

// typeOf reads a type's spelling or its definition, which may have the extra keys too.
func (p *parser) typeOf(n *yamlfile.Node, what string, extraKeys ...string) *Type {
	if n.Kind == yamlfile.Scalar {
		return p.spelledType(n, n.Text)
	}
	n = rejoin(n)
	keys := slices.DeleteFunc(slices.Clone(definitionKeys), func(key string) bool { return n.Get(key) == nil })
	if len(keys) != 1 {
		if n.Kind == yamlfile.Mapping {
			p.fail(n.Only(what, slices.Concat(definitionKeys, attributeKeys, extraKeys, companionKeys["union"], companionKeys["slots"])...))
		}
		p.failAt(n, "%s needs a type: a name such as int32, or exactly one of type, fields, enum, union and slots", what)
		return &Type{Kind: KindAny}
	}
	p.fail(n.Only(what, slices.Concat(keys, companionKeys[keys[0]], attributeKeysOf(n), extraKeys)...))
	t := &Type{Pos: positionOf(n)}
	switch keys[0] {
	case "type":
		t = p.typeOf(n.Get("type"), what)
	case "fields":
		p.fillStruct(t, n)
	case "enum":
		p.fillEnum(t, n)
	case "union":
		p.fillUnion(t, n)
	case "slots":
		p.fillSlots(t, n)
	}
	return p.withAttributes(t, n)
}

func (p *parser) fillStruct(t *Type, n *yamlfile.Node) {
	t.Kind, t.Dropped = KindStruct, p.words(n, "dropped")
	for _, entry := range p.entries(n.Get("fields"), "fields") {
		f := p.field(entry.Key, rejoin(entry.Value))
		if f.ID && t.IDField() != nil {
			p.failAt(entry.Key, "a struct has one id, and %q is already it", t.IDField().Name)
		}
		t.Fields = append(t.Fields, f)
	}
}

func (p *parser) field(name, n *yamlfile.Node) *Field {
	n, atLeast := takeFormula(n, "min")
	n, atMost := takeFormula(n, "max")
	f := &Field{
		AtLeast: p.formula(atLeast, "min", dependencyVariables), AtMost: p.formula(atMost, "max", dependencyVariables),
		Is: p.formula(n.Get("is"), "is", dependencyVariables), Check: p.formula(n.Get("check"), "check", dependencyVariables),
		Entries: p.entriesOf(n.Get("entries")), File: p.word(n, "file"), Format: p.word(n, "format"),
		Name: name.Text, Pos: positionOf(name), Type: p.typeOf(n, "field "+strconv.Quote(name.Text), fieldKeys...),
		ID: p.flag(n, "id"), Volatile: p.flag(n, "volatile"), Was: p.word(n, "was"), From: p.formula(n.Get("from"), "from", stepVariables),
		Omittable: p.flag(n, "omittable") || n.Get("absent") != nil,
	}
	p.shapeChecks = append(p.shapeChecks, func() {
		if f.AtLeast+f.AtMost != "" && !f.Type.withoutOptional().Kind.isNumber() {
			p.failAt(n, "a bound that is an expression applies to a number, not %s", f.Type)
		}
		if f.ID && !f.Type.Kind.IsInteger() && f.Type.Kind != KindString {
			p.failAt(n, "an id must be an integer or a string, not %s", f.Type)
		}
	})
	p.valueChecks = append(p.valueChecks, func() {
		if given := n.Get("default"); given != nil {
			f.Default = p.validValue(given, f.Type, "default")
		}
		if given := n.Get("absent"); given != nil {
			f.Absent = f.Type.coerce(valueOf(given))
		}
	})
	return f
}

func (p *parser) fillSlots(t *Type, n *yamlfile.Node) {
	t.Kind, t.Elem, t.SlotNames = KindSlots, p.typeOf(n.Get("slots"), "slots", "default"), p.words(n, "names")
	if n.Get("names") == nil {
		p.failAt(n, "slots need names, one for each position")
	}
	if given := n.Get("slots").Get("default"); given != nil {
		p.valueChecks = append(p.valueChecks, func() { t.SlotDefault = p.validValue(given, t.Elem, "default") })
	}
	p.fillReplaced(t, n, t.SlotNames)
}

func (p *parser) fillEnum(t *Type, n *yamlfile.Node) {
	t.Kind = KindEnum
	if members := n.Get("enum"); members.Kind == yamlfile.Mapping {
		t.Numbered = true
		for _, entry := range members.Entries {
			number, ok := valueOf(entry.Value).Int()
			if !ok {
				p.failAt(entry.Value, "the number of enum member %q must be an integer", entry.Key.Text)
			}
			t.Choices = append(t.Choices, Choice{Name: entry.Key.Text, Number: number})
		}
	} else {
		for i, name := range p.words(n, "enum") {
			t.Choices = append(t.Choices, Choice{Name: name, Number: int64(i)})
		}
	}
	p.finishChoices(t, n)
}

func (p *parser) fillUnion(t *Type, n *yamlfile.Node) {
	t.Kind, t.Tag, t.Dropped = KindUnion, cmp.Or(p.word(n, "tag"), defaultTag), p.words(n, "dropped")
	for i, entry := range p.entries(n.Get("union"), "union") {
		arm := Choice{Name: entry.Key.Text, Number: int64(i)}
		arm.Type = p.typeOf(entry.Value, "arm "+strconv.Quote(arm.Name), "number")
		if given := entry.Value.Get("number"); given != nil {
			if arm.Number, t.Numbered = valueOf(given).Int(); !t.Numbered {
				p.failAt(given, "the number of arm %q must be an integer", arm.Name)
			}
		}
		t.Choices = append(t.Choices, arm)
	}
	p.finishChoices(t, n)
}

const defaultTag = "$type"

func (p *parser) finishChoices(t *Type, n *yamlfile.Node) {
	t.Open = p.flag(n, "open")
	if len(t.Choices) == 0 {
		p.failAt(n, "the %s is empty", t.Kind)
	}
	switch stored := p.word(n, "stored"); stored {
	case "ordinal":
		t.Numbered = true
	case "name":
		t.Numbered = false
	case "":
	default:
		p.failAt(n.Get("stored"), "stored cannot be %q%s", stored, suggest.Hint(stored, []string{"name", "ordinal"}))
	}
	for _, c := range t.Choices {
		if first := t.findChoice(func(other *Choice) bool { return other.Number == c.Number }); t.Numbered && first.Name != c.Name {
			p.failAt(n, "%q and %q have the same number, so a save cannot tell them apart; keep one", first.Name, c.Name)
		}
	}
	p.fillReplaced(t, n, t.choiceNames())
}

func (p *parser) fillReplaced(t *Type, n *yamlfile.Node, known []string) {
	for _, entry := range p.entries(n.Get("replaced"), "replaced") {
		successor := entry.Value.Text
		if !slices.Contains(known, successor) {
			p.failAt(entry.Value, "%q is replaced by %q, which is not in this version%s", entry.Key.Text, successor, suggest.Hint(successor, known))
		}
		if t.Replaced == nil {
			t.Replaced = map[string]string{}
		}
		t.Replaced[entry.Key.Text] = successor
	}
}

func (t *Type) choiceNames() []string {
	return mapped(t.Choices, func(c Choice) string { return c.Name })
}

func (t *Type) fieldNames() []string {
	return mapped(t.Fields, func(f *Field) string { return f.Name })
}
