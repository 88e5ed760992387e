package schema

import (
	"encoding/base64"
	"slices"
	"strings"
)

// Zero returns the type's simplest value: zero, empty, null or the first
// choice, as far as its attributes allow.
func (t *Type) Zero() Value {
	v, _ := t.zero(nil)
	return v
}

// zero fails for a type that always contains itself.
func (t *Type) zero(outer []*Type) (Value, bool) {
	if slices.Contains(outer, t) {
		return Value{}, false
	}
	outer = append(outer, t)
	switch {
	case t.Const.Exists():
		return t.Const, true
	case len(t.Values) > 0:
		return t.Values[0], true
	case t.Kind == KindStruct:
		return t.zeroStruct(outer)
	case t.Kind == KindUnion:
		for i := range t.Choices {
			if content, ok := t.Choices[i].Type.zero(outer); ok {
				return t.Wrap(&t.Choices[i], content), true
			}
		}
		return Value{}, false
	case (t.Kind == KindSlots || t.Kind == KindList) && t.lengthRange().Min > 0:
		item, ok := t.Elem.zero(outer)
		return List(slices.Repeat([]Value{item}, t.lengthRange().Min)...), ok
	case t.None.Exists():
		return t.None, true
	case t.Kind == KindRef:
		return t.Elem.IDField().Type.zero(nil)
	}
	return t.zeroLeaf(), true
}

func (t *Type) zeroStruct(outer []*Type) (Value, bool) {
	var members []Member
	for _, f := range t.Fields {
		v, ok := f.Type.zero(outer)
		if !ok && !f.Omittable {
			return Value{}, false
		}
		if ok {
			members = append(members, Member{f.Name, v})
		}
	}
	return Object(members...), true
}

func (t *Type) zeroLeaf() Value {
	switch t.Kind {
	case KindBool:
		return Bool(false)
	case KindString:
		return String(strings.Repeat("a", t.lengthRange().Min))
	case KindBytes:
		return String(base64.StdEncoding.EncodeToString(make([]byte, t.lengthRange().Min)))
	case KindTime:
		return String("0001-01-01T00:00:00Z")
	case KindEnum:
		return t.Stored(&t.Choices[0])
	case KindList, KindSet, KindSlots:
		return List()
	case KindMap:
		return Object()
	case KindOptional, KindAny:
		return Null()
	}
	switch low, high := t.Bounds(); {
	case compareNumbers(low, Int(0)) > 0:
		return low
	case compareNumbers(high, Int(0)) < 0:
		return high
	case t.Kind.IsFloat():
		return Float(0)
	}
	return Int(0)
}

// complete fills in what a default leaves out: from the fields' own defaults, then with zero.
func (t *Type) complete(v Value) Value {
	switch {
	case t.Kind == KindOptional && v.Kind() != NullValue:
		return t.Elem.complete(v)
	case t.Kind == KindStruct && v.Kind() == ObjectValue:
		for _, f := range t.Fields {
			if !v.Get(f.Name).Exists() && !f.Omittable {
				v = v.With(f.Name, firstThatExists(f.Default, f.Type.blank()))
			}
		}
	case t.Kind == KindSlots && v.Kind() == ListValue && v.length() < len(t.SlotNames):
		v = List(slices.Concat(v.Items(), slices.Repeat([]Value{firstThatExists(t.SlotDefault, t.Elem.blank())}, len(t.SlotNames)-v.length()))...)
	}
	return t.mapParts(v, (*Type).complete)
}

// blank is what complete starts from for a value that was left out.
func (t *Type) blank() Value {
	if t.Kind == KindStruct {
		return Object()
	}
	return t.Zero()
}
