package schema

import (
	"encoding/base64"
	"slices"
	"strings"
)

// Zero returns the type's simplest value: zero, empty, null or the first
// choice, as far as its attributes allow. Lists and texts are left empty once they come to more than a save can hold.
func (t *Type) Zero() Value { return (&zeroing{room: mostValues}).of(t).value }

// mostValues is about as many as a save that is read may hold.
const mostValues = 1 << 24

// A zero is a type's simplest value, which does not exist if the type always contains itself.
type zero struct {
	value Value
	// size counts the values in it. Parts are shared, so it may be far more than memory holds.
	size float64
}

// zeroing makes each type's zero once, as a few types that each hold the next one thrice would otherwise take for ever.
type zeroing struct {
	outer []*Type
	made  map[*Type]zero
	// cycles counts the types that were met inside themselves. A zero that met one depends on what is around it.
	cycles int
	// room is how many more items or characters may be made.
	room int
}

// measured returns a zero for its size, and for whether it exists.
func (t *Type) measured() zero { return (&zeroing{}).of(t) }

func (z *zeroing) of(t *Type) zero {
	if made, isMade := z.made[t]; isMade {
		return made
	}
	if slices.Contains(z.outer, t) {
		z.cycles++
		return zero{}
	}
	before := z.cycles
	z.outer = append(z.outer, t)
	made := z.build(t)
	z.outer = z.outer[:len(z.outer)-1]
	if z.cycles == before && made.size > 1 {
		if z.made == nil {
			z.made = map[*Type]zero{}
		}
		z.made[t] = made
	}
	return made
}

func (z *zeroing) build(t *Type) zero {
	switch {
	case t.Const.Exists():
		return zero{t.Const, 1}
	case len(t.Values) > 0:
		return zero{t.Values[0], 1}
	case t.Kind == KindStruct:
		return z.ofStruct(t)
	case t.Kind == KindUnion:
		for i := range t.Choices {
			if content := z.of(t.Choices[i].Type); content.value.Exists() {
				return zero{t.Wrap(&t.Choices[i], content.value), content.size}
			}
		}
		return zero{}
	case (t.Kind == KindSlots || t.Kind == KindList) && t.lengthRange().Min > 0:
		return z.ofList(t.Elem, t.lengthRange().Min)
	case t.None.Exists():
		return zero{t.None, 1}
	case t.Kind == KindRef:
		return (&zeroing{room: z.room}).of(t.Elem.IDField().Type)
	case (t.Kind == KindString || t.Kind == KindBytes) && !z.takeRoom(t.lengthRange().Min):
		return zero{String(""), 1}
	}
	return zero{t.zeroLeaf(), 1}
}

func (z *zeroing) takeRoom(length int) bool {
	if length > z.room {
		return false
	}
	z.room -= length
	return true
}

func (z *zeroing) ofList(elem *Type, length int) zero {
	item := z.of(elem)
	if !item.value.Exists() {
		return zero{}
	}
	size := 1 + float64(length)*item.size
	if !z.takeRoom(length) {
		return zero{List(), size}
	}
	return zero{List(slices.Repeat([]Value{item.value}, length)...), size}
}

func (z *zeroing) ofStruct(t *Type) zero {
	var members []Member
	size := 1.0
	for _, f := range t.Fields {
		switch field := z.of(f.Type); {
		case field.value.Exists():
			members, size = append(members, Member{f.Name, field.value}), size+field.size
		case !f.Omittable:
			return zero{}
		}
	}
	return zero{Object(members...), size}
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
