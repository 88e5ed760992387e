package generators

import (
	"cmp"
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// minimize takes changes back and parts out. It puts in nothing that a real save did not have.
func (v *variation) minimize(value schema.Value, sh *shrinking, try attempt) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	value = v.undo(value, sh, try)
	// Large parts go first, so that few calls get rid of most of the save.
	const step = 8
	for least := value.Size() / step; !sh.stopped; least /= step {
		c := cutter{variation: v, sh: sh, try: try, whole: value, least: least}
		c.cutInside(node{place: v.top, value: value}, nil)
		value = edited(value, c.cuts)
		if least == 0 {
			return
		}
	}
}

// undo gives scalars their real values again, as far as the failure stays.
func (v *variation) undo(value schema.Value, sh *shrinking, try attempt) schema.Value {
	var fewest []edit
	for i, save := range v.options.From {
		if edits := editsBetween(value, save, nil); i == 0 || len(edits) < len(fewest) {
			fewest = edits
		}
	}
	var kept []edit
	bisect(fewest, func(group []edit) (done bool) {
		if !sh.accepts(try, edited(value, slices.Concat(kept, group))) {
			return sh.stopped
		}
		kept = append(kept, group...)
		return true
	})
	return edited(value, kept)
}

// editsBetween returns the edits that make a varied save the real one.
func editsBetween(varied, real schema.Value, at route) []edit {
	if varied.Equal(real) {
		return nil
	}
	sameKey := func(a, b schema.Member) bool { return a.Key == b.Key }
	if real.Len() == 0 || varied.Kind() != real.Kind() || varied.Len() != real.Len() || !slices.EqualFunc(varied.Members(), real.Members(), sameKey) {
		return []edit{{slices.Clone(at), real}}
	}
	var edits []edit
	for i := range real.Len() {
		edits = append(edits, editsBetween(childAt(varied, i), childAt(real, i), append(at, i))...)
	}
	return edits
}

// bisect offers a whole group, and then the halves of any that is not done with.
func bisect[T any](group []T, done func([]T) bool) {
	if len(group) > 0 && !done(group) && len(group) > 1 {
		bisect(group[:len(group)/2], done)
		bisect(group[len(group)/2:], done)
	}
}

// A cutter is one pass that takes out runs of parts, down to a size.
type cutter struct {
	*variation
	sh    *shrinking
	try   attempt
	whole schema.Value
	least int
	cuts  []edit
}

type sizedPart struct {
	node
	index, size int
}

func (c *cutter) cutInside(n node, at route) {
	var parts []sizedPart
	for i, child := range n.children(c.graph) {
		parts = append(parts, sizedPart{child, i, child.value.Size()})
	}
	gone := map[int]bool{}
	loose := slices.DeleteFunc(slices.Clone(parts), func(p sizedPart) bool {
		return !p.loose || isShortRow(n.value) || !c.allows(c.whole, append(at, p.index), p.value)
	})
	bisect(loose, func(run []sizedPart) (done bool) {
		cuts, size := slices.Clone(c.cuts), 0
		for _, p := range run {
			cuts, size = append(cuts, edit{at: append(slices.Clone(at), p.index)}), size+p.size
		}
		if size <= c.least || !c.sh.accepts(c.try, edited(c.whole, cuts)) {
			return size <= c.least || c.sh.stopped
		}
		for _, p := range run {
			gone[p.index] = true
		}
		c.cuts = cuts
		return true
	})
	slices.SortStableFunc(parts, func(a, b sizedPart) int { return cmp.Compare(b.size, a.size) })
	for _, p := range parts {
		if !gone[p.index] && p.size > c.least && !c.sh.stopped {
			c.cutInside(p.node, append(at, p.index))
		}
	}
}

// isShortRow reports whether v may be a vector or a matrix, which a loader would fail on for being short.
func isShortRow(v schema.Value) bool {
	const longest = 16
	return len(v.Items()) <= longest && slices.ContainsFunc(v.Items(), func(item schema.Value) bool {
		return item.Kind() == schema.FloatValue || item.Kind() == schema.IntValue
	})
}

// eachScalar visits the scalars of a value that real saves have a value for.
func (v *variation) eachScalar(value schema.Value, visit func(node, route)) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	var walk func(node, route)
	walk = func(n node, at route) {
		if len(n.real) > 0 && n.value.Len() == 0 {
			visit(n, at)
		}
		for i, child := range n.children(v.graph) {
			walk(child, append(at, i))
		}
	}
	walk(node{place: v.top, value: value}, nil)
}

// suspects lists, once a place, the scalars that are not as in the real saves.
func (v *variation) suspects(value schema.Value) []Trigger {
	var found []Trigger
	listed := map[*place]bool{}
	v.eachScalar(value, func(n node, at route) {
		if listed[n.place] || n.value.Equal(n.real[0]) {
			return
		}
		pointer := ""
		for _, key := range at.keys(value) {
			pointer = schema.Join(pointer, key)
		}
		if !slices.ContainsFunc(v.options.From, func(save schema.Value) bool { return save.At(pointer).Equal(n.value) }) || !slices.ContainsFunc(n.real, n.value.Equal) {
			listed[n.place] = true
			found = append(found, Trigger{Path: pointer, Pattern: n.pattern, Value: n.value, place: n.place, harmless: n.real[0]})
		}
	})
	return found
}

// without gives a real value to the scalars that are like the triggers'.
func (v *variation) without(value schema.Value, triggers []Trigger) schema.Value {
	byPlace := map[*place][]Trigger{}
	for _, t := range triggers {
		byPlace[t.place] = append(byPlace[t.place], t)
	}
	var edits []edit
	v.eachScalar(value, func(n node, at route) {
		if slices.ContainsFunc(byPlace[n.place], func(t Trigger) bool { return t.widened || t.Value.Equal(n.value) }) {
			edits = append(edits, edit{slices.Clone(at), n.real[0]})
		}
	})
	return edited(value, edits)
}
