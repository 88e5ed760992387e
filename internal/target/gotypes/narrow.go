package gotypes

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/schema"
)

// narrow returns t with one clause applied. A clause that does not suit a
// container goes to what it holds; "items." and "keys." send it there outright.
func (b *builder) narrow(f *field, t *schema.Type, c clause) (*schema.Type, error) {
	const deepest = 8
	outermost := inPlace(t)
	place, target := &outermost, t
	for target.Elem != nil {
		target = target.Elem
	}
	for range deepest {
		part, rest, addressed := strings.Cut(c.word, ".")
		switch holder := *place; {
		case !addressed && c.suits(holder):
			// A step of an enum or a union holds wherever that type is used.
			if c.word == "replaced" || c.word == "droppedTypes" {
				return t, b.addStep(target, c)
			}
			if c.word == "content" && holder.Kind == schema.KindStruct {
				return t, fmt.Errorf("content for a struct stands in that struct, as in _ struct{} `compat:\"content=%s\"`", c.text)
			}
			return outermost, b.setAttribute(f, place, c)
		case holder.Elem == nil || holder.Kind == schema.KindRef || (addressed && part != "items" && part != "keys"):
			return t, fmt.Errorf("%s does not apply to %s", c.word, t)
		case part == "keys" && holder.Key != nil:
			place, c.word, target = &holder.Key, rest, holder.Key
		case part == "items" && holder.Kind != schema.KindOptional:
			place, c.word = &holder.Elem, rest
		default:
			place = &holder.Elem
		}
		*place = inPlace(*place)
	}
	return t, fmt.Errorf("%s does not apply to %s", c.word, t)
}

func (c clause) suits(t *schema.Type) bool {
	is := func(kinds ...schema.Kind) bool { return slices.Contains(kinds, t.Kind) }
	switch c.word {
	case "min", "max":
		return t.Kind.IsInteger() || t.Kind.IsFloat()
	case "nonfinite":
		return t.Kind.IsFloat() || (t.Elem == nil && t.Seen != nil)
	case "enum", "ref":
		return t.Kind.IsInteger() || is(schema.KindString, schema.KindEnum)
	case "length":
		return is(schema.KindString, schema.KindBytes, schema.KindList, schema.KindSet, schema.KindMap)
	case "set", "slots", "key":
		return is(schema.KindList)
	case "replaced":
		return t.Kind.IsInteger() || is(schema.KindEnum, schema.KindUnion, schema.KindString)
	case "droppedTypes":
		return is(schema.KindUnion)
	case "required":
		return is(schema.KindOptional)
	case "in", "none":
		return is(schema.KindRef)
	case "content":
		return t.Kind.IsInteger() || is(schema.KindString, schema.KindStruct)
	case "wire":
		return true
	case "const", "values", "seen":
		return t.Elem == nil || (!is(schema.KindOptional) && strings.IndexAny(c.text, "[{") == 0)
	}
	return false
}

func (b *builder) addStep(t *schema.Type, c clause) error {
	var names []string
	for _, choice := range t.Choices {
		names = append(names, choice.Name)
	}
	for _, constant := range t.Constants {
		names = append(names, constant.Name)
	}
	switch {
	case names == nil && b.source.Constants == nil:
		return nil // it may be about constants
	case names == nil:
		return fmt.Errorf("%s does not apply to %s, which has no enum tag and no constants", c.word, t)
	}
	for _, part := range split(c.text, '|') {
		if c.word == "droppedTypes" {
			if !slices.Contains(t.Dropped, part) {
				t.Dropped = append(t.Dropped, part)
			}
			continue
		}
		old, successor, ok := strings.Cut(part, ":")
		if !ok || !slices.Contains(names, successor) {
			return fmt.Errorf("replaced=%s must give an old name and one that exists, as in replaced=old:%s", part, names[0])
		}
		if t.Replaced == nil {
			t.Replaced = map[string]string{}
		}
		t.Replaced[old] = successor
	}
	return nil
}

func (b *builder) setAttribute(f *field, place **schema.Type, c clause) (err error) {
	switch t := *place; c.word {
	case "min":
		t.Min, err = parseValue(c.text, t, f.member.Type)
	case "max":
		t.Max, err = parseValue(c.text, t, f.member.Type)
	case "const":
		t.Const, err = parseValue(c.text, t, f.member.Type)
	case "values":
		t.Seen = nil
		t.Values, err = parseValues(c.text, t, f.member.Type)
	case "seen":
		t.Seen, err = parseValues(c.text, t, f.member.Type)
	case "in":
		t.In = c.text
	case "none":
		t.None, err = parseValue(c.text, t.Elem.IDField().Type, f.member.Type)
	case "content":
		t.Content = c.text
	case "nonfinite":
		return b.allowNonFinite(t, f.member.Type)
	case "required":
		*place = t.Elem
	case "wire":
		t.Wire = c.text
	case "set":
		t.Kind = schema.KindSet
	case "key":
		t.ItemKey = split(c.text, '|')
	case "length":
		t.Length, err = parseLength(c.text)
	case "slots":
		return asSlots(t, split(c.text, '|'))
	case "enum":
		return b.asEnum(t, split(c.text, '|'))
	case "ref":
		return b.asRef(t, c.text)
	}
	return err
}

func asSlots(t *schema.Type, names []string) error {
	if t.Length != nil && (len(names) < t.Length.Min || len(names) > t.Length.Max) {
		return fmt.Errorf("slots has %d names for %d places", len(names), t.Length.Max)
	}
	t.Kind, t.SlotNames, t.Length = schema.KindSlots, names, nil
	return nil
}

// asEnum names an integer's values from 0, or from where a name such as gold:5 says.
func (b *builder) asEnum(t *schema.Type, names []string) error {
	enum := schema.Type{Kind: schema.KindEnum, Numbered: t.Kind.IsInteger(), Wire: t.Wire}
	needsWidth := b.rules.Encoder == Binary || b.rules.Encoder == Generic || (b.rules.Encoder == Gob && t.Kind[0] == 'u')
	if enum.Numbered && needsWidth && t.Wire == "" {
		enum.Wire = string(t.Kind)
	}
	var number int64
	for _, name := range names {
		if before, digits, found := strings.Cut(name, ":"); found && enum.Numbered {
			n, err := strconv.ParseInt(digits, 0, 64)
			name, number = before, n
			if err != nil {
				return fmt.Errorf("enum: the number of %s is %q", name, digits)
			}
		}
		if enum.Choice(name) != nil {
			return fmt.Errorf("enum has %q twice", name)
		}
		enum.Choices = append(enum.Choices, schema.Choice{Name: name, Number: number})
		number++
	}
	*t = enum
	return nil
}

func parseLength(text string) (*schema.Range, error) {
	first, last, isRange := strings.Cut(text, "..")
	low, err := strconv.Atoi(first)
	high := low
	if isRange && err == nil {
		high = schema.NoMaxLength
		if last != "" {
			high, err = strconv.Atoi(last)
		}
	}
	if err != nil || low < 0 || low > high {
		return nil, fmt.Errorf("length=%s must be a count, or a range such as 1..8", text)
	}
	return &schema.Range{Min: low, Max: high}, nil
}

func parseValues(text string, t *schema.Type, goType reflect.Type) ([]schema.Value, error) {
	var values []schema.Value
	for _, part := range split(text, '|') {
		v, err := parseValue(part, t, goType)
		if err != nil {
			return nil, err
		}
		values = append(values, v)
	}
	return values, nil
}

// parseValue reads a value as a schema file would, except that text needs no
// quotes and a time.Duration may be spelt as 1h30m.
func parseValue(text string, t *schema.Type, goType reflect.Type) (schema.Value, error) {
	if t.Kind == schema.KindOptional && text != "null" {
		t = t.Elem
	}
	if t.Kind == schema.KindEnum && t.Choice(text) != nil {
		return t.Stored(t.Choice(text)), nil
	}
	if d, err := time.ParseDuration(text); err == nil && pointee(goType) == reflect.TypeFor[time.Duration]() {
		return schema.Int(int64(d)), nil
	}
	if t.Kind == schema.KindString && strings.IndexAny(text, `"'`) != 0 {
		return schema.String(text), nil
	}
	v, err := schema.ParseValue(text)
	if err != nil {
		return v, fmt.Errorf("%q is not a value", text)
	}
	if _, isNumber := v.Float(); !isNumber && (t.Kind.IsInteger() || t.Kind.IsFloat()) {
		return v, fmt.Errorf("%q is not a number", text)
	}
	return v, nil
}
