package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// An Origin says where a part of an expected value comes from.
type Origin struct {
	// Path and Saved are the place and the value in the old save. Saved is
	// the zero Value if the old save has nothing for it.
	Path  string
	Saved Value
	// Event is the latest thing that a step did to it, or 0 if it was carried over.
	Event Event
	// Version is the version that did so, and Story says what it did.
	Version, Story string
}

// An Event is something that a step does to a value.
type Event int

// The events.
const (
	Renamed Event = iota + 1
	Computed
	Replaced
	Added
)

// Origin traces a pointer into the upgrade of v back to v.
func (u *Upgrader) Origin(label string, v Value, pointer string) Origin {
	steps, _ := u.stepsFrom(label)
	values := []Value{v}
	for i, s := range steps {
		values = append(values, s.apply(values[i], i == 0).result)
	}
	var origin Origin
	path := segments(pointer)
	for i, s := range slices.Backward(steps) {
		t := &tracer{}
		t.trace(s.root, values[i], path)
		if t.event == Added || (t.event != 0 && origin.Event == 0) {
			origin = Origin{Event: t.event, Version: s.to.Label, Story: t.story}
		}
		path = t.oldPath
		if t.event == Added {
			return origin
		}
	}
	for _, segment := range path {
		origin.Path = Join(origin.Path, segment)
	}
	origin.Saved = v.At(origin.Path)
	return origin
}

// A tracer follows a path in a step's result back to the step's input.
type tracer struct {
	oldPath []string
	event   Event
	story   string
}

func (t *tracer) note(event Event, format string, args ...any) {
	t.event, t.story = event, fmt.Sprintf(format, args...)
}

func (t *tracer) trace(c *conversion, old Value, path []string) {
	switch {
	case c.old.Kind.isSequence() && old.Kind() == ObjectValue:
		t.oldPath = append(t.oldPath, path...) // the save does not fit its schema
	case c.arms != nil:
		t.traceChoice(c, old, path)
	case c.elem != nil && (c.old.Kind == KindOptional || c.new.Kind == KindOptional):
		t.trace(c.elem, old, path)
	case len(path) == 0 && c.newSlot.Exists():
		t.note(Computed, "appended slots to it")
	case len(path) > 0 && c.fields != nil:
		t.traceField(c.fields, old, path)
	case len(path) > 0 && c.elem != nil:
		t.traceElement(c, old, path)
	default:
		t.oldPath = append(t.oldPath, path...)
	}
}

func (t *tracer) traceElement(c *conversion, old Value, path []string) {
	segment := path[0]
	if i, err := strconv.Atoi(segment); err == nil && c.newSlot.Exists() && i >= old.length() {
		t.note(Added, "appended the slot %q", c.new.SlotNames[min(i, len(c.new.SlotNames)-1)])
		return
	}
	for _, m := range old.Members() {
		if choice := c.old.Key.ChoiceOf(c.old.Key.KeyValue(m.Key)); choice != nil && c.key.arms[choice.Name].successor != nil {
			if key := c.new.Key.Stored(c.key.arms[choice.Name].successor).Key(); key == path[0] && key != m.Key {
				segment = m.Key
				t.note(Replaced, "changed the key %s to %s", m.Key, key)
			}
		}
	}
	t.oldPath = append(t.oldPath, segment)
	t.trace(c.elem, old.child(segment), path[1:])
}

func (t *tracer) traceChoice(c *conversion, old Value, path []string) {
	choice := c.old.ChoiceOf(old)
	if choice == nil || c.arms[choice.Name].successor == nil {
		t.oldPath = append(t.oldPath, path...)
		return
	}
	plan := c.arms[choice.Name]
	if plan.successor.Name != choice.Name {
		t.note(Replaced, "replaced %q with %q", choice.Name, plan.successor.Name)
	} else if was, is := c.old.Stored(choice), c.new.Stored(plan.successor); !was.Equal(is) {
		t.note(Replaced, "stores %q as %s in place of %s", choice.Name, is, was)
	}
	if len(path) == 0 || c.old.Kind == KindEnum {
		return
	}
	switch _, content := c.old.Unwrap(old); {
	case path[0] == c.new.Tag:
		t.oldPath = append(t.oldPath, c.old.Tag)
	case choice.Type.Kind == KindStruct:
		t.trace(plan.content, content, path)
	default:
		t.oldPath = append(t.oldPath, armContent)
		t.trace(plan.content, content, path[1:])
	}
}

func (t *tracer) traceField(plans []fieldPlan, old Value, path []string) {
	i := slices.IndexFunc(plans, func(p fieldPlan) bool { return p.field.Name == path[0] })
	if i < 0 {
		t.oldPath = append(t.oldPath, path...)
		return
	}
	plan := plans[i]
	name := cmp.Or(plan.field.Was, plan.field.Name)
	isLeftover := plan.source == nil && holdsValue(old.Get(name)) && heirOf(plans, old, Member{name, old.Get(name)}) == plan.field
	switch {
	case isLeftover:
		t.oldPath = append(append(t.oldPath, name), path[1:]...)
	case plan.conversion != nil:
		if plan.source.Name != plan.field.Name {
			t.note(Renamed, "renamed %q to %q", plan.source.Name, plan.field.Name)
		}
		t.oldPath = append(t.oldPath, plan.source.Name)
		t.trace(plan.conversion, old.Get(plan.source.Name), path[1:])
	case plan.reshape != nil:
		t.note(Computed, "reshaped the entries of %q", plan.source.Name)
		t.oldPath = append(t.oldPath, plan.source.Name)
	case plan.formula != nil && len(plan.formula.reads) > 0:
		t.note(Computed, "made %q from %s", plan.field.Name, plan.field.From)
		if plan.formula.reads[0][0] == "root" {
			t.oldPath = nil
		}
		t.oldPath = append(t.oldPath, plan.formula.reads[0][1:]...)
	case plan.parts != nil && len(path) > 1:
		t.traceField(plan.parts, old, path[1:])
	default:
		t.note(Added, "added %q", plan.field.Name)
	}
}
