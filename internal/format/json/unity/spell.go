package unity

import (
	"cmp"
	"math"
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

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
