package ini

import (
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/unstated"
	"github.com/compatcheck/compatcheck/schema"
)

// The wires of a value.
var (
	quoted       = format.NewWire("quoted")
	singleQuoted = format.NewWire("single-quoted")
	capitalised  = format.NewWire("capitalised")
	upperCase    = format.NewWire("upper-case")
	multiline    = format.NewWire("multiline")
)

var (
	// Escapes stay as they are, since readers disagree about them.
	inQuotes = regexp.MustCompile(`^("(?:[^"\\]|\\.)*"|'[^']*')(?:\s*[;#].*)?$`)
	// "Player #1" and "a;b" have no comment.
	comment = regexp.MustCompile(`[ \t]+[;#](?:[ \t].*)?$`)
)

func membersOf(s section, manner format.Wire) []schema.Member {
	members := make([]schema.Member, len(s.entries))
	for i, e := range s.entries {
		members[i] = schema.Member{Key: e.key, Value: valueOf(e.text)}
		if manner == properties {
			members[i].Value = wordOf(e.text)
		}
	}
	return members
}

// valueOf reads what follows a key.
func valueOf(text string) schema.Value {
	if strings.Contains(text, "\n") {
		return multiline.On(schema.String(text))
	}
	parts := inQuotes.FindStringSubmatch(text)
	if parts == nil {
		return wordOf(comment.ReplaceAllString(text, ""))
	}
	inside := scalarOf(parts[1][1 : len(parts[1])-1])
	if text[0] == '"' {
		return quoted.On(inside)
	}
	return singleQuoted.On(inside)
}

func wordOf(text string) schema.Value {
	switch text {
	case "True", "False":
		return capitalised.On(schema.Bool(text == "True"))
	case "TRUE", "FALSE":
		return upperCase.On(schema.Bool(text == "TRUE"))
	}
	return scalarOf(text)
}

func scalarOf(text string) schema.Value {
	if text == "true" || text == "false" {
		return schema.Bool(text == "true")
	}
	if number, isNumber := unstated.Number(text); isNumber {
		return number
	}
	return schema.String(text)
}

// gathered makes a list of the values of a name that is repeated.
func gathered(members []schema.Member) schema.Value {
	var distinct []schema.Member
	values := map[string][]schema.Value{}
	for _, m := range members {
		if values[m.Key] == nil {
			distinct = append(distinct, m)
		}
		values[m.Key] = append(values[m.Key], m.Value)
	}
	for i, m := range distinct {
		if len(values[m.Key]) > 1 {
			distinct[i].Value = schema.List(values[m.Key]...)
		}
	}
	return schema.Object(distinct...)
}

// conform settles by a type whether a key is a list of one, and whether 12 is text.
func conform(v schema.Value, t *schema.Type) schema.Value {
	isText := t.Kind == schema.KindString || t.Kind == schema.KindBytes || (t.Kind == schema.KindEnum && !t.Numbered)
	isList := t.Kind == schema.KindList || t.Kind == schema.KindSet || t.Kind == schema.KindSlots
	switch {
	case isList && v.Kind() != schema.ListValue:
		return schema.List(v)
	case v.IsContainer():
		return v
	case isText && (format.WireOf(v) == capitalised || format.WireOf(v) == upperCase):
		return schema.String(spelling(v))
	case isText:
		return schema.String(spelling(v)).WithStyle(v.Style())
	case t.Kind == schema.KindBool && wordOf(v.Text()).Kind() == schema.BoolValue:
		return wordOf(v.Text()).WithStyle(v.Style())
	case t.Kind.IsFloat() && v.Kind() == schema.StringValue:
		if number, isNumber := schema.Number(v.Text()); isNumber {
			return number.WithStyle(v.Style())
		}
	}
	return v
}

// unify makes a key a list, or text, in every save if it is in one.
func unify(saves []schema.Value) []schema.Value {
	return unstated.ByPlace(saves, func(values []schema.Value) bool {
		shape := &schema.Type{Kind: schema.KindAny}
		if slices.ContainsFunc(values, func(v schema.Value) bool { return v.Kind() == schema.ListValue }) {
			shape.Kind = schema.KindList
		} else if slices.ContainsFunc(values, func(v schema.Value) bool { return v.Kind() == schema.StringValue }) {
			shape.Kind = schema.KindString
		}
		for i, v := range values {
			values[i] = conform(v, shape)
		}
		return true
	})
}
