package unity

import (
	"cmp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// A Dialect is a way of writing JSON. A schema names it in the `wire` of its root.
type Dialect string

// The dialects.
const (
	Plain          Dialect = ""
	FullSerializer Dialect = "fullserializer"
	Newtonsoft     Dialect = "newtonsoft"
	EasySave       Dialect = "easysave3"
	// Relaxed has comments or unquoted keys, and no serializer's marks.
	Relaxed Dialect = "relaxed"
)

// The keys that the serializers keep for themselves.
const (
	IDKey      = "$id"
	RefKey     = "$ref"
	VersionKey = "$version"

	typeKey     = "$type"
	easyTypeKey = "__type"
	contentKey  = "$content"
	valuesKey   = "$values"
	valueKey    = "$value"
)

// These are the [schema.Value.Style] of what was read from a file.
const (
	// AsRead marks an object whose members are in the file's own order.
	AsRead uint16 = 1 << iota
	// BareKeys marks an object with a key that is not in quotes.
	BareKeys
	// NotStrict marks the root of a file with comments or such keys.
	NotStrict
	// EasySaveEscapes marks the root of a file with a backslash before a curly quote.
	EasySaveEscapes
	// FullSerializerEscapes marks the root of a file with \0 or \a.
	FullSerializerEscapes

	// AnyLiberty is all the ways in which a file may not be JSON.
	AnyLiberty = NotStrict | EasySaveEscapes | FullSerializerEscapes
)

// Escapes returns the styles of those escapes that the dialect has and JSON lacks.
func (d Dialect) Escapes() uint16 {
	switch d {
	case EasySave:
		return EasySaveEscapes
	case FullSerializer:
		return FullSerializerEscapes
	case Relaxed:
		return EasySaveEscapes | FullSerializerEscapes
	default:
		return 0
	}
}

// Declared returns the dialect that a root type, which may be nil, names.
func Declared(root *schema.Type) Dialect {
	if root != nil {
		for word := range strings.FieldsSeq(root.Wire) {
			if d := Dialect(word); d == FullSerializer || d == Newtonsoft || d == EasySave || d == Relaxed {
				return d
			}
		}
	}
	return Plain
}

// Detect tells which serializer wrote a save.
func Detect(save schema.Value) Dialect {
	switch {
	case IsEasySave(save) || save.Style()&EasySaveEscapes != 0:
		return EasySave
	case save.Style()&FullSerializerEscapes != 0:
		return FullSerializer
	}
	dialect := Plain
	anyObject(save, func(object schema.Value) bool {
		dialect = signOf(object)
		return dialect != Plain
	})
	if dialect == Plain && save.Style()&NotStrict != 0 {
		return Relaxed
	}
	return dialect
}

// IsEasySave reports whether each member of the root is a value with the name of its type.
func IsEasySave(save schema.Value) bool {
	typed := 0
	for _, m := range save.Members() {
		if !m.Value.Get("value").Exists() {
			return false
		}
		if m.Value.Get(easyTypeKey).Exists() { // a null is saved without one
			typed++
		}
	}
	return typed > 0
}

// signOf goes by the keys that only one serializer has, and by which end of an object the others are at.
func signOf(object schema.Value) Dialect {
	members := object.Members()
	i := slices.IndexFunc(members, func(m schema.Member) bool { return isMetadata(m.Key) && m.Value.Kind() == schema.StringValue })
	switch {
	case i < 0:
		return Plain
	case object.Get(valuesKey).Exists() || object.Get(valueKey).Exists():
		return Newtonsoft
	case object.Get(contentKey).Exists() || object.Get(VersionKey).Exists():
		return FullSerializer
	case hasAssembly(object.Get(typeKey).Text()) || (members[0].Key == IDKey && len(members) > 1):
		return Newtonsoft
	case i > 0 && isMetadata(members[len(members)-1].Key):
		return FullSerializer
	}
	return Plain
}

// isReserved reports whether a key holds an id, a link, or what tells an object's class.
func isReserved(key string) bool { return isMetadata(key) || key == RefKey || key == easyTypeKey }

func isMetadata(key string) bool { return key == IDKey || key == typeKey || key == VersionKey }

// hasMetadata reports whether any object in a save has an id or names its class.
func hasMetadata(save schema.Value) bool {
	return anyObject(save, func(object schema.Value) bool {
		return slices.ContainsFunc(object.Members(), func(m schema.Member) bool { return m.Key == IDKey || isTypeKey(m.Key) })
	})
}

// anyObject visits objects in the order of the file, until one matches.
func anyObject(v schema.Value, matches func(schema.Value) bool) bool {
	if v.Kind() == schema.ObjectValue && matches(v) {
		return true
	}
	for _, item := range v.Items() {
		if item.IsContainer() && anyObject(item, matches) {
			return true
		}
	}
	for _, m := range v.Members() {
		if m.Value.IsContainer() && anyObject(m.Value, matches) {
			return true
		}
	}
	return false
}

// Census returns how many objects have each of the serializers' keys, in the terms of a summary.
func Census(save schema.Value) []schema.Member {
	counts := map[string]int64{}
	anyObject(save, func(object schema.Value) bool {
		for _, m := range object.Members() {
			counts[m.Key]++
		}
		return false
	})
	return slices.DeleteFunc([]schema.Member{
		{Key: "typed_object_count", Value: schema.Int(counts[typeKey] + counts[easyTypeKey])},
		{Key: "id_count", Value: schema.Int(counts[IDKey])},
		{Key: "reference_count", Value: schema.Int(counts[RefKey])},
	}, func(m schema.Member) bool { return m.Value.Equal(schema.Int(0)) })
}

// Graph is how these serializers write shared objects.
var Graph = format.Graph{
	IDKey: IDKey, RefKey: RefKey, VersionKey: VersionKey,
	IsReserved: isReserved, HasIDs: HasIDs, HasMetadata: hasMetadata, HasLinks: hasLinks, Mend: Mend, Align: Align,
}

// Dialects tells inference of these serializers.
var Dialects = format.Dialects{
	Of: dialectOf, IsPairs: isPairs, HasTextKeys: hasTextKeys,
	NewSpeller: newSpeller,
}

func hasLinks(s *schema.Schema) bool {
	return Declared(s.Root) != Plain && slices.ContainsFunc(s.Types(), func(t *schema.Type) bool { return t.Field(RefKey) != nil })
}

// dialectOf goes by the first save that has a serializer's marks.
func dialectOf(saves []schema.Value) string {
	dialect := Plain
	for _, save := range saves {
		if dialect == Plain || dialect == Relaxed {
			dialect = cmp.Or(Detect(save), dialect)
		}
	}
	return string(dialect)
}

// hasTextKeys knows the serializers that write integer keys in a way of their own, so that keys in quotes are text.
func hasTextKeys(dialect string, maps []schema.Value) bool {
	hasBareKeys := func(v schema.Value) bool { return v.Style()&BareKeys != 0 }
	return Dialect(dialect) == FullSerializer || (Dialect(dialect) == EasySave && !slices.ContainsFunc(maps, hasBareKeys))
}
