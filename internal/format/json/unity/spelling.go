package unity

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// Conform respells what a serializer has several spellings for as the type has
// it: a class's name, the shape of a dictionary, and floats that are written as text.
func (d Dialect) Conform(v schema.Value, t *schema.Type) schema.Value {
	if t == nil {
		return v
	}
	v = withArmName(v, t)
	t = typeOf(t, v)
	switch {
	case t.Kind.IsFloat() && d == Newtonsoft:
		v, _ = nonFinite(v)
	case t.Kind == schema.KindMap && isPairs(v):
		v = asDictionary(v)
	case isPairsType(t) && v.Kind() == schema.ObjectValue:
		v = asPairs(v, t.Elem.Field("Key").Type)
	}
	return mapParts(v, func(key string, part schema.Value) schema.Value { return d.Conform(part, partOf(t, key)) })
}

func withArmName(v schema.Value, t *schema.Type) schema.Value {
	for t.Kind == schema.KindOptional {
		t = t.Elem
	}
	if t.Kind != schema.KindUnion || !isTypeKey(t.Tag) || t.ChoiceOf(v) != nil {
		return v
	}
	for _, arm := range t.Choices {
		if name := schema.String(arm.Name); sameType(name, v.Get(t.Tag)) {
			return v.With(t.Tag, name)
		}
	}
	return v
}

// A speller gives the saves of several versions one spelling for each thing,
// so that a new runtime or assembly version is not taken for a change of format.
type speller map[string]schema.Value

// newSpeller uses the spelling of a class's name that it met first.
func newSpeller() func(schema.Value) schema.Value {
	s := speller{}
	return func(save schema.Value) schema.Value {
		if d := Detect(save); d != Plain {
			return s.respell(d, "", save)
		}
		return save
	}
}

func (s speller) respell(d Dialect, key string, v schema.Value) schema.Value {
	if isTypeKey(key) && v.Text() != "" {
		bare := bareTypeName(v.Text())
		if !s[bare].Exists() {
			s[bare] = v
		}
		return s[bare]
	}
	if number, is := nonFinite(v); is && d == Newtonsoft {
		return number
	}
	return mapParts(v, func(key string, part schema.Value) schema.Value { return s.respell(d, key, part) })
}

// Spell is the reverse of [Dialect.Conform]: it returns a value of the type as
// the serializer would write it, with each shared object where it is first met.
func (d Dialect) Spell(v schema.Value, t *schema.Type) schema.Value {
	return definedBeforeUse(d.spell(v, t))
}

func (d Dialect) spell(v schema.Value, t *schema.Type) schema.Value {
	t = typeOf(t, v)
	if f, isNumber := v.Float(); isNumber && d == Newtonsoft && (math.IsNaN(f) || math.IsInf(f, 0)) {
		return schema.String(schema.Float(f).String())
	}
	v = mapParts(v, func(key string, part schema.Value) schema.Value { return d.spell(part, partOf(t, key)) })
	switch {
	case d == FullSerializer && isPairsType(t) && isEmpty(v):
		return schema.Object()
	case v.Kind() != schema.ObjectValue:
		return v
	case d == FullSerializer && t.Kind == schema.KindMap && !isText(t.Key) && !isEmpty(v) && v.Style()&AsRead == 0:
		return asPairs(v, t.Key)
	case v.Style()&AsRead != 0:
		return v
	case d == EasySave && (t.Kind == schema.KindAny || (t.Kind == schema.KindMap && (!isText(t.Key) || hasObjectKeys(v)))):
		return v.WithStyle(BareKeys)
	}
	// The members are mapParts's own copy.
	slices.SortStableFunc(v.Members(), func(a, b schema.Member) int { return cmp.Compare(d.rank(a.Key), d.rank(b.Key)) })
	return v
}

func isText(key *schema.Type) bool {
	return key.Kind == schema.KindString || (key.Kind == schema.KindEnum && !key.Numbered)
}

func hasObjectKeys(v schema.Value) bool {
	return slices.ContainsFunc(v.Members(), func(m schema.Member) bool { return len(m.Key) > 1 && m.Key[0] == '{' })
}

var (
	leadingKeys  = []string{typeKey, IDKey} // from the ordinary members outwards
	trailingKeys = []string{VersionKey, typeKey, IDKey}
)

// rank places metadata around the ordinary members, which have 0. Newtonsoft ignores any that does not come first.
func (d Dialect) rank(key string) int {
	switch d {
	case FullSerializer:
		return 1 + slices.Index(trailingKeys, key)
	case Newtonsoft:
		return -1 - slices.Index(leadingKeys, key)
	default:
		return 0
	}
}

// bareTypeName returns a .NET type name without its assembly, or those of its
// generic arguments, which change with the runtime and with every build.
func bareTypeName(name string) string {
	var bare strings.Builder
	// A comma ends a name at the top and in an argument's own brackets. In other brackets it parts arguments or an array's ranks.
	qualified := []bool{true}
	inAssembly, last := false, rune(0)
	for _, r := range name {
		top := len(qualified) - 1
		switch {
		case r == ']' && top > 0:
			qualified, inAssembly = qualified[:top], false
			last = r
			if qualified[:top+1][top] {
				continue
			}
		case inAssembly || r == ' ':
			continue
		case r == ',' && qualified[top]:
			inAssembly = true
			continue
		case r == '[':
			opensArgument := !qualified[top] && (last == '[' || last == ',')
			qualified, last = append(qualified, opensArgument), r
			if opensArgument {
				continue
			}
		}
		bare.WriteRune(r)
		last = r
	}
	if keyword, isShort := keywords[bare.String()]; isShort {
		return keyword
	}
	return bare.String()
}

// Easy Save 3 writes either name, depending on its release.
var keywords = map[string]string{
	"System.Boolean": "bool", "System.Byte": "byte", "System.SByte": "sbyte", "System.Char": "char", "System.String": "string",
	"System.Int16": "short", "System.UInt16": "ushort", "System.Int32": "int", "System.UInt32": "uint",
	"System.Int64": "long", "System.UInt64": "ulong", "System.Single": "float", "System.Double": "double", "System.Decimal": "decimal",
}

func hasAssembly(name string) bool {
	return strings.Contains(name[strings.LastIndexByte(name, ']')+1:], ",")
}

func isTypeKey(key string) bool { return key == typeKey || key == easyTypeKey }

func sameType(a, b schema.Value) bool {
	return a.Text() != "" && (a.Text() == b.Text() || bareTypeName(a.Text()) == bareTypeName(b.Text()))
}
