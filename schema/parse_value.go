package schema

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
)

// ParseValue reads one value as it would stand in a schema file, such as 10, iron or {x: 1}.
func ParseValue(text string) (Value, error) {
	node, err := yamlfile.Parse("value", []byte("value: "+text))
	if err != nil {
		return Value{}, err
	}
	return valueOf(node.Get("value")), nil
}

func valueOf(n *yamlfile.Node) Value {
	switch n.Kind {
	case yamlfile.Sequence:
		return List(mapped(n.Items, valueOf)...)
	case yamlfile.Mapping:
		return Object(mapped(n.Entries, func(e yamlfile.Entry) Member { return Member{e.Key.Text, valueOf(e.Value)} })...)
	case yamlfile.Scalar:
		if n.Quoted {
			return String(n.Text)
		}
		return plainValue(n.Text)
	default:
		return Null()
	}
}

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?$`)

// plainValue reads an unquoted word. Only what JSON would call a number is one;
// coerce reads other spellings once it knows that a number is meant.
func plainValue(text string) Value {
	switch text {
	case "true", "false":
		return Bool(text == "true")
	case ".nan":
		return Float(math.NaN())
	case ".inf":
		return Float(math.Inf(1))
	case "-.inf":
		return Float(math.Inf(-1))
	}
	if n, ok := Number(text); ok && jsonNumber.MatchString(text) {
		return n
	}
	return String(text)
}

func (p *parser) validValue(n *yamlfile.Node, t *Type, what string) Value {
	v := t.coerce(valueOf(n))
	if v.IsContainer() && t.measured().size > mostValues {
		p.failAt(n, "%s would be filled in to more values than a save that is read may hold", what)
		return v
	}
	if err := t.validate(t.complete(v)); err != nil {
		p.failAt(n, "%s does not fit %s: %v", what, t, err)
	}
	return v
}

func (p *parser) validValues(n *yamlfile.Node, t *Type, what string) []Value {
	if len(n.Items) == 0 {
		p.failAt(n, "%s must be a list of at least one value", what)
	}
	unrestricted := *t
	unrestricted.Values = nil
	return mapped(n.Items, func(item *yamlfile.Node) Value { return p.validValue(item, &unrestricted, what) })
}

// coerce reads a value that a person wrote as the type that it is meant for:
// 1.10 as text, 0xFF as a number, an enum member's name as what is stored.
func (t *Type) coerce(v Value) Value {
	switch {
	case t.Kind == KindOptional && v.Kind() != NullValue:
		return t.Elem.coerce(v)
	case t.Kind == KindRef:
		return t.Elem.IDField().Type.coerce(v)
	case t.Kind == KindString && (v.isNumber() || v.Kind() == BoolValue):
		return String(v.String())
	case t.Kind == KindBool && (strings.EqualFold(v.Text(), "true") || strings.EqualFold(v.Text(), "false")):
		return Bool(strings.EqualFold(v.Text(), "true"))
	case t.Kind.isNumber():
		return t.coerceNumber(v)
	case t.Kind == KindEnum && t.ChoiceOf(v) == nil && t.Choice(v.Key()) != nil:
		return t.Stored(t.Choice(v.Key()))
	case t.Kind == KindUnion:
		if arm, content := t.Unwrap(v); arm != nil {
			return t.Wrap(arm, arm.Type.coerce(content))
		}
	}
	return t.mapParts(v, (*Type).coerce)
}

func (t *Type) coerceNumber(v Value) Value {
	text := strings.ReplaceAll(v.Text(), "_", "")
	if n, err := strconv.ParseUint(text, 0, 64); err == nil && strings.HasPrefix(text, "0x") {
		v = Uint(n)
	} else if n, ok := Number(text); ok {
		v = n.withText("")
	}
	if t.Kind.IsInteger() {
		v, _ = wholeNumber(v)
	}
	return v
}

// mapParts returns v with each item or member that t describes passed through change.
func (t *Type) mapParts(v Value, change func(*Type, Value) Value) Value {
	switch {
	case t.Kind.isSequence() && v.Kind() == ListValue:
		return List(mapped(v.Items(), func(item Value) Value { return change(t.Elem, item) })...)
	case (t.Kind == KindMap || t.Kind == KindStruct) && v.Kind() == ObjectValue:
		members := make([]Member, v.length())
		for i, m := range v.Members() {
			if t.Kind == KindMap {
				m.Value = change(t.Elem, m.Value)
			} else if f := t.Field(m.Key); f != nil {
				m.Value = change(f.Type, m.Value)
			}
			members[i] = m
		}
		return Object(members...)
	}
	return v
}
