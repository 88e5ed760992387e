package fuzz

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/schema"
)

// A Leaf is a value that a [Change] can rewrite.
type Leaf struct {
	Pointer, Pattern string
	Value            schema.Value
	// Type is nil without a schema.
	Type *schema.Type
	// free means that the game could have written whatever the type allows.
	free bool
}

func (l Leaf) is(kinds ...schema.Kind) bool {
	return l.Type != nil && slices.Contains(kinds, l.Type.Kind)
}

// Leaves returns one leaf for each pattern that a value has. The type may be nil. What is
// inside a type that isCustom, or is known only by example, is never changed in a valid save.
func Leaves(t *schema.Type, v schema.Value, isCustom func(name string) bool) []Leaf {
	w := walk{isCustom: isCustom, seen: map[string]bool{}}
	w.visit(Leaf{Value: v, Type: t, free: true})
	return w.leaves
}

type walk struct {
	isCustom func(string) bool
	leaves   []Leaf
	seen     map[string]bool
}

func (l Leaf) inner(key, selector string, v schema.Value, t *schema.Type) Leaf {
	return Leaf{schema.Join(l.Pointer, key), schema.Join(l.Pattern, selector), v, t, l.free}
}

func (w *walk) visit(l Leaf) {
	const mostLeaves = 512
	if !l.Value.Exists() || l.Value.Kind() == schema.NullValue || len(w.leaves) == mostLeaves || (l.Type != nil && l.Type.Const.Exists()) {
		return
	}
	if l.is(schema.KindAny) {
		l.Type = nil
	}
	l.free = l.free && w.isFree(l.Type)
	switch {
	case l.is(schema.KindOptional):
		l.Type = l.Type.Elem
		w.visit(l)
	case l.is(schema.KindUnion):
		w.visitArm(l)
	case l.is(schema.KindStruct):
		for _, f := range l.Type.Fields {
			if member := l.inner(f.Name, f.Name, l.Value.Get(f.Name), f.Type); f.Is == "" {
				member.free = l.free && !f.ID && !f.Volatile && !slices.Contains(l.Type.ItemKey, f.Name)
				w.visit(member)
			}
		}
	case l.Value.IsContainer():
		w.visitContainer(l)
	default:
		w.add(l)
	}
}

func (w *walk) isFree(t *schema.Type) bool {
	return t != nil && t.Kind != schema.KindRef && t.Kind != schema.KindEnum && t.Seen == nil && t.Values == nil && t.Content == "" &&
		(t.Wire == "" || t.Kind != schema.KindString) && !w.isCustom(t.Name)
}

func (w *walk) add(l Leaf) {
	if !w.seen[l.Pattern] {
		w.leaves, w.seen[l.Pattern] = append(w.leaves, l), true
	}
}

func (w *walk) visitArm(l Leaf) {
	switch arm := l.Type.ChoiceOf(l.Value); {
	case arm == nil:
	case arm.Type.Kind == schema.KindStruct:
		l.Type = arm.Type
		w.visit(l)
	default:
		w.visit(l.inner("value", "value", l.Value.Get("value"), arm.Type))
	}
}

func (w *walk) visitContainer(l Leaf) {
	const mostParts = 64
	var elem *schema.Type
	if l.Type != nil {
		elem = l.Type.Elem
	}
	items, members := l.Value.Items(), l.Value.Members()
	if (l.is(schema.KindList) && elem.Kind == schema.KindUint8) || (l.Type == nil && len(items) > 0 && !slices.ContainsFunc(items, isNoByte)) {
		l.free = l.free && w.isFree(elem)
		w.add(l)
		return
	}
	for i, item := range items[:min(len(items), mostParts)] {
		w.visit(l.inner(strconv.Itoa(i), "*", item, elem))
	}
	for _, m := range members[:min(len(members), mostParts)] {
		switch {
		case l.Type != nil:
			w.visit(l.inner(m.Key, "*", m.Value, elem))
		case !strings.HasPrefix(m.Key, "$"): // with another tag, nothing beside it would be read
			w.visit(l.inner(m.Key, m.Key, m.Value, nil))
		}
	}
}

func isNoByte(v schema.Value) bool {
	n, isNumber := v.Uint()
	return !isNumber || n > 0xff
}

// Edits returns the change as edits of leaves. With valid, it has only those that leave a leaf as the game could have written it.
func (c Change) Edits(leaves []Leaf, valid bool) (edits []hostile.Edit) {
	if c.isEmpty() || len(leaves) == 0 {
		return nil
	}
	if !c.everywhere {
		leaves = leaves[c.Place(len(leaves)):][:1]
	}
	for _, l := range leaves {
		if valid && !l.free {
			continue
		}
		part := c.onLeaf(l, valid)
		if part.Equal(l.Value) || (valid && (&schema.Schema{Root: l.Type}).Validate(part) != nil) {
			continue
		}
		what := fmt.Sprintf("with %s at %s", part.Brief(), l.Pattern)
		edits = append(edits, hostile.Edit{
			Mutation: hostile.Mutation{Name: "changed-value", Pattern: l.Pattern, What: what, Demand: hostile.MustSurvive},
			Pointer:  l.Pointer, Part: part,
		})
	}
	return edits
}

// Drawn adds to edits those that a plan picks, two bytes for each, from a list.
func Drawn(edits, from []hostile.Edit, plan string) []hostile.Edit {
	const mostDrawn = 6
	for i := 0; i < mostDrawn && len(plan) >= 2 && len(from) > 0; i, plan = i+1, plan[2:] {
		drawn := from[(int(plan[0])<<8|int(plan[1]))%len(from)]
		edits = append(slices.DeleteFunc(edits, drawn.Overlaps), drawn)
	}
	return edits
}
