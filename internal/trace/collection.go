package trace

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// tryCollections gives one list or map of each place an item more, an item fewer, and many more.
func (t *tracer) tryCollections() {
	isTaken := map[string]bool{}
	for _, b := range t.bases {
		if b.rewritten == nil {
			continue
		}
		// A change to a collection replaces those inside it, so each depth has loads of its own.
		var byDepth [][]*node
		t.eachCollection(b, b.root, 0, func(n *node, depth int) {
			if isTaken[n.field()] {
				return
			}
			isTaken[n.field()] = true
			for len(byDepth) <= depth {
				byDepth = append(byDepth, nil)
			}
			byDepth[depth] = append(byDepth[depth], n)
		})
		for _, collections := range byDepth[:min(len(byDepth), 4)] {
			if !t.isLate() {
				t.tryResizing(b, collections)
			}
		}
		if !t.isLate() {
			t.tryFillings(b)
		}
		t.checkRealOrder(b)
	}
}

func (t *tracer) eachCollection(b *base, n *node, depth int, visit func(*node, int)) {
	if n.isLeaf() {
		return
	}
	if n.value.Kind() == schema.ListValue || n.isMap(n.value) {
		if t.game.MayChange(b.Value, n.children[0].pointer) && !n.isRecords() {
			visit(n, depth)
			depth++
		}
	}
	for _, child := range n.children {
		t.eachCollection(b, child, depth, visit)
	}
}

// isRecords reports whether a list is a save's fixed parts, each written as an item.
func (n *node) isRecords() bool {
	t := n.shape(n.value)
	return t != nil && len(t.Always) > 0
}

func (t *tracer) tryResizing(b *base, collections []*node) {
	var fewer, none, more, many []change
	var additions, accented []addition
	growths := map[*node]*growth{}
	for _, n := range collections {
		if t.hasFixedLength(n) {
			continue
		}
		if n.value.Kind() == schema.ObjectValue {
			members := n.value.Members()
			fewer = append(fewer, change{n, schema.Object(members[:len(members)-1]...)})
			alike, named := additionsTo(b, n)
			additions, accented = append(additions, alike), append(accented, named)
			continue
		}
		items := n.value.Items()
		fewer = append(fewer, change{n, schema.List(items[:len(items)-1]...)})
		g := t.grow(b, n)
		growths[n] = g
		if g.marker != nil {
			none = append(none, change{n, schema.List()})
		}
		more = append(more, change{n, schema.List(append(slices.Clip(items), g.item)...)})
		if g.marker != nil && len(items) < manyItems && g.item.Size() < 200 {
			many = append(many, change{n, schema.List(slices.Concat(items, slices.Repeat(items[len(items)-1:], manyItems-len(items)))...)})
		}
	}
	t.tryLengths(b, fewer, nil)
	t.tryLengths(b, more, func(c change, e *experiment) bool { return t.checkGrowth(b, growths[c.node], c, e) })
	t.tryLengths(b, none, func(c change, e *experiment) bool { return t.checkEmptied(b, growths[c.node], c, e) })
	t.tryAdditions(b, additions)
	t.tryAdditions(b, accented)
	t.tryLengths(b, many, func(c change, e *experiment) bool { return t.checkLongList(b, growths[c.node], c, e) })
}

// manyItems is more than one byte can count.
const manyItems = 300

// hasFixedLength reports whether a list is a row such as a vector, or the schema bounds its length.
func (t *tracer) hasFixedLength(n *node) bool {
	if shape := n.shape(n.value); shape != nil && (shape.Length != nil || shape.Kind == schema.KindSlots) {
		return true
	}
	span := t.Own.lengths[n.place]
	isRow := len(n.value.Items()) > 1 && isNumber(n.value.Items()[0])
	return isRow && span.Min == span.Max && t.Own.members[n.pattern] > 1
}

// tryLengths makes the changes at once, and each alone that check is not content with. Check reports only what one change alone shows.
func (t *tracer) tryLengths(b *base, changes []change, check func(change, *experiment) bool) {
	if len(changes) == 0 {
		return
	}
	accepted, rejected := t.try(b, t.MostToIsolate, changes)
	var alone [][]change
	isSettled := map[*node]bool{}
	for _, e := range accepted {
		t.effectsOf(b, e)
		for _, c := range e.changes {
			isSettled[c.node] = check == nil || check(c, e) || len(e.changes) == 1
			if !isSettled[c.node] {
				alone = append(alone, []change{c})
			}
		}
	}
	accepted, rejectedAlone := t.try(b, 0, alone[:min(len(alone), t.MostToIsolate)]...)
	for _, e := range accepted {
		check(e.changes[0], e)
	}
	for _, e := range slices.Concat(accepted, rejected, rejectedAlone) {
		isSettled[e.changes[0].node] = true
	}
	for _, c := range changes {
		if check != nil && !isSettled[c.node] {
			t.tested = append(t.tested, c.leftOut(b))
		}
	}
}

func (c change) lengthFact(b *base, result string) Fact {
	f := c.fact(b, result)
	f.When, f.dropsItems = c.name+" has "+counted(c.to.Len(), "item"), strings.Contains(result, "item") && c.to.Len() > 0
	return f
}

// checkRealOrder looks at the lists of a real save that come back in another order.
func (t *tracer) checkRealOrder(b *base) {
	const fewest = 3 // two are also swapped by sorting
	for _, p := range b.pairings {
		if p.hasFreeOrder() || t.noise.orders[p.name] || !p.isReordered() || t.IsTidied(b.seen, p.pointer) {
			continue
		}
		v := Violation{Law: Trim, Path: p.pattern, At: p.name, Given: p.saved, Loaded: p.loaded, Base: b.Name, Save: b.Save}
		v.Detail = "Its items come back in another order."
		if p.isReversed() && len(p.order()) >= fewest && t.reversesAgain(b, p) {
			v.Law, v.Detail = Corruption, reversal
		}
		if v.Law == Corruption || t.Own == t.Today {
			t.violate(v)
		}
	}
}

// reversesAgain reports whether a list that is saved the other way round also comes back reversed, and so is not just sorted.
func (t *tracer) reversesAgain(b *base, p pairing) (reverses bool) {
	b.root.each(func(n *node) {
		if n.pointer != p.pointer {
			return
		}
		items := slices.Clone(n.value.Items())
		slices.Reverse(items)
		e := t.runEach(b, [][]change{{{n, schema.List(items...)}}})[0]
		reverses = e.isAccepted() && !e.Value.At(p.pointer).Equal(p.loaded)
	})
	return reverses
}
