package schema

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/slab"
)

// A stepRun takes one value through one step.
type stepRun struct {
	*step
	// first means that the value is as it was saved: it may leave members out, or hold what its schema does not foresee.
	first bool

	at         trail
	oldRoot    Value
	key        located // of the innermost map entry
	rootInputs map[*formula]any
	removed    bool               // an entry or an arm was left out
	newIDs     map[identity]Value // by the old id, where a formula gives the new one
	awaitsIDs  bool
	result     Value
	stranded   []Stranded

	members slab.Of[Member]
	items   slab.Of[Value]
}

func (s *step) apply(old Value, first bool) *stepRun {
	run := &stepRun{step: s, first: first, oldRoot: old, key: located{anything, Null()}, rootInputs: map[*formula]any{}, newIDs: map[identity]Value{}}
	run.result = firstThatExists(run.convert(s.root, old), unknown())
	if run.awaitsIDs {
		// Now that the new ids are known, references can follow them.
		run.stranded = nil
		run.result = firstThatExists(run.convert(s.root, old), unknown())
	}
	if run.removed {
		run.result = s.to.Schema.withoutRefsToRemoved(run.result, s.from.Schema, old)
	}
	return run
}

func (r *stepRun) strand(cause string, pos Position) Value {
	if len(r.stranded) < MostStranded {
		r.stranded = append(r.stranded, Stranded{r.from.Label, r.at.pattern(), cause, pos})
	}
	return unknown()
}

// convert returns the zero Value for a union's arm that was dropped.
func (r *stepRun) convert(c *conversion, v Value) Value {
	switch {
	case c.new.Const.Exists():
		return c.new.Const
	case v.Kind() == UnknownValue || !v.Exists():
		return unknown()
	case c.keeps && !r.first:
		return v
	case c.broken:
		return r.strand("", c.new.Pos)
	}
	converted := r.convertParts(c, v)
	if c.unchecked && !isUnknown(converted) && c.new.validate(converted) != nil {
		if r.inferred() {
			return converted // the samples may not show all that fits
		}
		return r.strand("", c.new.Pos)
	}
	return converted
}

func (r *stepRun) convertParts(c *conversion, v Value) Value {
	switch {
	case c.old.Kind == KindAny || c.new.Kind == KindAny:
		return v
	case c.old.Kind == KindOptional && v.Kind() == NullValue:
		return firstThatExists(c.new.None, v)
	case c.old.Kind == KindOptional || c.new.Kind == KindOptional:
		return firstThatExists(r.convert(c.elem, v), Null())
	case c.old.Kind == KindRef || c.new.Kind == KindRef:
		if v.Equal(c.old.None) && c.new.Kind == KindRef {
			return firstThatExists(c.new.None, Null())
		}
		if c.elem == nil {
			r.awaitsIDs = true
			return firstThatExists(r.newIDs[identity{c.new.Elem.IDField(), anything.Identity(v)}], unknown())
		}
		return r.convert(c.elem, v)
	case c.arms != nil && (c.old.Kind == KindEnum || v.Kind() == ObjectValue):
		return r.convertChoice(c, v)
	case !c.old.hasShape(v):
		return v // a player's save can hold what its schema does not foresee
	case c.successors != nil:
		return c.convertConstant(v)
	case c.old.Kind == KindStruct:
		return r.withLeftovers(c, v, r.convertFields(c.fields, located{c.old, v}))
	case c.old.Kind == KindMap:
		return r.convertEntries(c, v)
	case c.old.Kind.isSequence():
		return r.convertItems(c, v)
	case c.old.Kind == KindFloat32:
		v.head |= widened
	}
	return v
}

func (r *stepRun) convertChoice(c *conversion, v Value) Value {
	choice := c.old.ChoiceOf(v)
	if choice == nil {
		return r.leftoverChoice(c, v)
	}
	switch plan := c.arms[choice.Name]; {
	case plan.dropped:
		r.removed = true
		return Value{}
	case plan.successor == nil && c.new.Open:
		return r.leftoverChoice(c, v)
	case plan.successor == nil:
		return r.strand("", c.new.Pos)
	case c.old.Kind == KindEnum:
		return c.new.Stored(plan.successor)
	default:
		r.at.arm(c.new, plan.successor)
		_, content := c.old.Unwrap(v)
		return c.new.Wrap(plan.successor, firstThatExists(r.convert(plan.content, content), unknown()))
	}
}

func (r *stepRun) convertFields(plans []fieldPlan, old located) Value {
	members := r.members.Take(len(plans))[:0]
	sources := memberFinder{object: old.value}
	for i, plan := range plans {
		r.at.field(plan.field.Name)
		v := plan.initial
		switch {
		case plan.conversion != nil:
			v = r.convert(plan.conversion, firstThatExists(sources.find(plan.source.Name, i), plan.source.Absent))
		case plan.reshape != nil:
			v = r.reshape(plan.reshape, firstThatExists(sources.find(plan.source.Name, i), plan.source.Absent))
		case plan.formula != nil:
			var err error
			if v, err = plan.field.Type.resultFor(r.evaluate(plan.formula, old)); err != nil {
				v = r.failed(plan.field, plan.field.From, old.value, err)
			}
			if id := old.typ.IDField(); plan.field.ID && id != nil {
				r.newIDs[identity{plan.field, anything.Identity(old.value.Get(id.Name))}] = v
			}
		case plan.parts != nil:
			v = r.convertFields(plan.parts, old)
		}
		members = append(members, Member{plan.field.Name, firstThatExists(v, unknown())})
		r.at.back()
	}
	return Object(members...)
}

func (r *stepRun) evaluate(f *formula, old located) (Value, error) {
	root := cached(r.rootInputs, f, func() any { return f.input("root", located{r.root.old, r.oldRoot}) })
	return f.evaluate(formulaScope{Root: root, Old: f.input("old", old), Key: f.input("key", r.key)})
}

func (r *stepRun) failed(f *Field, what string, input Value, err error) Value {
	if errors.Is(err, errUnpredictable) || (input.hasUnknown() && !errors.Is(err, errOverflow)) {
		return unknown()
	}
	return r.strand(fmt.Sprintf("%s has no valid result for %s: %v", what, input.Brief(), err), f.Pos)
}

// cut drops the fraction of a computed float that is meant for an integer, as a cast does.
func (t *Type) cut(v Value) Value {
	f, _ := v.Float()
	t = t.withoutOptional()
	switch {
	case !t.Kind.IsInteger() || v.Kind() != FloatValue:
		return t.mapParts(v, (*Type).cut)
	case math.Abs(f) >= 1<<52 && t.inRange(v):
		return unknown() // a float this large has lost the digits that a game's integers keep
	}
	return Float(math.Trunc(f))
}

func (r *stepRun) convertEntries(c *conversion, old Value) Value {
	defer func(outer located) { r.key = outer }(r.key)
	members := make([]Member, 0, old.length())
	for _, m := range old.Members() {
		r.at.entry(m.Key)
		r.key = located{c.old.Key, c.old.Key.KeyValue(m.Key)}
		key, v := r.convert(c.key, r.key.value), r.convert(c.elem, m.Value)
		r.at.back()
		if isUnknown(key) {
			return unknown()
		}
		if v.Exists() {
			members = append(members, Member{key.Key(), v})
		}
	}
	if c.key.arms == nil && c.key.successors == nil {
		return Object(members...)
	}
	// Two keys became one, and the history does not say which value wins.
	return mergeMembers(members, func(_, _ Value) Value { return unknown() })
}

func (r *stepRun) convertItems(c *conversion, old Value) Value {
	items := r.items.Take(old.length())[:0]
	for i, item := range old.Items() {
		r.at.itemOf(nil, i, item)
		if v := r.convert(c.elem, item); v.Exists() || c.new.Kind == KindSlots {
			items = append(items, firstThatExists(v, unknown()))
		}
		r.at.back()
	}
	for c.newSlot.Exists() && len(items) < len(c.new.SlotNames) {
		items = append(items, c.newSlot)
	}
	if c.new.Kind == KindSet {
		seen := map[string]bool{}
		items = slices.DeleteFunc(items, func(item Value) bool {
			identity := c.new.Elem.Identity(item)
			repeated := seen[identity] && !item.hasUnknown()
			seen[identity] = true
			return repeated
		})
	}
	list := List(items...)
	if len(c.new.ItemKey) > 0 && c.new.repeatsAKey(List(slices.DeleteFunc(slices.Clone(items), c.new.isLeftoverArm)...)) && !c.old.repeatsAKey(old) {
		return r.strand("two items end up with one key; say what becomes of them with `entries: {merge: ...}`", c.new.Pos)
	}
	list.head |= old.head & allFlags
	if c.old.Kind == KindSet {
		list.head |= unordered
	}
	return list
}
