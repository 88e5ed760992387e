package trace

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// A growth is a list of a real save with one more item, which a marker tells from the others.
type growth struct {
	list *node
	// item is the new one, and marker the leaf of the item that it is a copy of. Mark is what it has in that leaf's place.
	item   schema.Value
	marker *node
	mark   schema.Value
	// isValid means that the item is made of values that the game keeps, and repeats nothing that real items never do.
	isValid bool
}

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
			t.tryResizing(b, collections)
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
	var fewer, more, many []change
	growths := map[*node]*growth{}
	for _, n := range collections {
		if t.hasFixedLength(n) {
			continue
		}
		if n.value.Kind() == schema.ObjectValue {
			members := n.value.Members()
			fewer = append(fewer, change{n, schema.Object(members[:len(members)-1]...)})
			last := members[len(members)-1]
			if key := steppedText(last.Key, 1); !n.value.Get(key).Exists() {
				more = append(more, change{n, n.value.With(key, last.Value)})
			}
			continue
		}
		items := n.value.Items()
		fewer = append(fewer, change{n, schema.List(items[:len(items)-1]...)})
		g := t.grow(b, n)
		growths[n] = g
		more = append(more, change{n, schema.List(append(slices.Clip(items), g.item)...)})
		if g.marker != nil && len(items) < manyItems && g.item.Size() < 200 {
			many = append(many, change{n, schema.List(slices.Concat(items, slices.Repeat(items[len(items)-1:], manyItems-len(items)))...)})
		}
	}
	t.tryLengths(b, fewer, nil)
	t.tryLengths(b, more, func(c change, e *experiment) bool { return t.checkGrowth(b, growths[c.node], c, e) })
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
	accepted, _ := t.try(b, t.MostToIsolate, changes)
	var alone [][]change
	for _, e := range accepted {
		t.effectsOf(b, e)
		for _, c := range e.changes {
			if check != nil && !check(c, e) && len(e.changes) > 1 {
				alone = append(alone, []change{c})
			}
		}
	}
	accepted, _ = t.try(b, 0, alone[:min(len(alone), t.MostToIsolate)]...)
	for _, e := range accepted {
		check(e.changes[0], e)
	}
}

// grow copies the last item of a list, with new values wherever real items all differ.
func (t *tracer) grow(b *base, list *node) *growth {
	last := list.children[len(list.children)-1]
	g := &growth{list: list, isValid: !t.isCounted(list)}
	var changes []change
	for _, n := range last.leaves() {
		if n.column == nil || n.isTag || n.value.Kind() == schema.BoolValue || strings.Count(n.pattern[len(last.pattern):], "*") > 0 {
			continue
		}
		to := t.keptValueFor(n)
		isNeeded := t.survey.habitAt(n).isDistinct()
		if to.Exists() && (isNeeded || g.marker == nil) {
			changes = append(changes, change{n, to})
		}
		if to.Exists() && g.marker == nil {
			g.marker, g.mark = n, to
		}
		g.isValid = g.isValid && (to.Exists() || !isNeeded)
	}
	g.item = changed(b.Value, changes).At(last.pointer)
	return g
}

// keptValueFor returns a value that arrived in a leaf's place and that its column does not have, or the zero Value.
func (t *tracer) keptValueFor(n *node) schema.Value {
	if n.probe == nil || n.probe.arrival == nil || !hasArrived(n.value, n.probe.arrival.before) {
		return schema.Value{}
	}
	if to := n.probe.responses[len(n.probe.responses)-1].to; !n.column.has[to.String()] {
		return to
	}
	return schema.Value{}
}

// isCounted reports whether a value beside a list may say how long it is.
func (t *tracer) isCounted(list *node) bool {
	length := schema.Int(int64(list.value.Len()))
	return list.parent != nil && slices.ContainsFunc(list.parent.children, func(other *node) bool {
		isParallel := other != list && other.value.Kind() == schema.ListValue && other.value.Len() == list.value.Len() && other.value.Len() > 1
		isSteady := len(t.Own.values[other.place]) <= t.Own.lengths[list.place].Max-t.Own.lengths[list.place].Min+1
		return isParallel || (other.value.Equal(length) && isSteady)
	})
}

// marksIn returns the values that a result has where a growth's marker arrives, in their order.
func (t *tracer) marksIn(g *growth, result schema.Value) (marks []string) {
	to := g.marker.probe.arrival
	list := to.pointer
	for range strings.Count(g.marker.pointer[len(g.list.pointer):], "/") {
		list = parentOf(list)
	}
	items := result.At(list)
	inItem := to.pointer[len(list):]
	if cut := strings.Index(inItem[min(1, len(inItem)):], "/"); cut >= 0 {
		inItem = inItem[cut+1:]
	} else {
		inItem = ""
	}
	for _, item := range items.Items() {
		marks = append(marks, plainKey(item.At(inItem)))
	}
	return marks
}

func (t *tracer) checkGrowth(b *base, g *growth, c change, e *experiment) bool {
	if g == nil || g.marker == nil {
		return true
	}
	before, after := t.marksIn(g, b.result), t.marksIn(g, e.Value)
	at, last := slices.Index(after, plainKey(g.mark)), slices.Index(after, plainKey(g.marker.value))
	isWhole := len(after) > len(before) && at >= 0
	switch {
	case len(before) == 0 || (isWhole && at > last):
		t.tested = append(t.tested, c.lengthFact(b, string(Kept), true))
		return true
	case len(e.changes) > 1:
		return false
	case isWhole:
		t.checkReversal(b, g, c, e)
		return true
	}
	t.tested = append(t.tested, c.lengthFact(b, counted(len(after), "item"), false))
	// A list may be as long as the game lets it be, or be of a size that the game sets.
	hasRoom := c.to.Len() <= t.Own.lengths[g.list.place].Max || len(after) == 1
	if g.isValid && hasRoom && len(before) == g.list.value.Len() && !t.IsTidied(b.seen, g.list.pointer) {
		t.violateWith(b, e, Violation{Law: Corruption, Detail: "An item vanishes.", Loaded: e.Value.At(g.list.pointer)})
	}
	return true
}

// checkReversal has seen a new last item come back before the one ahead of it. It tells that from sorting by trying the other order.
func (t *tracer) checkReversal(b *base, g *growth, c change, e *experiment) {
	items := slices.Clone(c.to.Items())
	last := len(items) - 1
	items[last-1], items[last] = items[last], items[last-1]
	swapped := t.runEach(b, [][]change{{{g.list, schema.List(items...)}}})[0]
	marks := t.marksIn(g, swapped.Value)
	isReversed := slices.Index(marks, plainKey(g.mark)) > slices.Index(marks, plainKey(g.marker.value))
	if !isReversed || t.hasNoisyOrder(b, g, e) {
		t.tested = append(t.tested, c.lengthFact(b, string(Kept), true))
		return
	}
	t.tested = append(t.tested, c.lengthFact(b, "reversed", false))
	if list := (pairing{address: g.list.address, saved: g.list.value}); !list.hasFreeOrder() && !t.IsTidied(b.seen, g.list.pointer) {
		t.violateWith(b, e, Violation{Law: Corruption, Detail: reversal, Loaded: e.Value.At(g.list.pointer)})
	}
}

const reversal = "Its items come back in reverse order."

func (t *tracer) hasNoisyOrder(b *base, g *growth, e *experiment) bool {
	const repeats = 6
	for range repeats {
		if again := t.load(e.save, b.seen); !slices.Equal(t.marksIn(g, again.Value), t.marksIn(g, e.Value)) {
			return true
		}
	}
	return false
}

func (t *tracer) checkLongList(b *base, g *growth, c change, e *experiment) bool {
	before, after := len(t.marksIn(g, b.result)), len(t.marksIn(g, e.Value))
	switch {
	case before == 0 || after >= manyItems:
		t.tested = append(t.tested, c.lengthFact(b, string(Kept), true))
		return true
	case len(e.changes) > 1:
		return false
	}
	t.tested = append(t.tested, c.lengthFact(b, counted(after, "item"), false))
	if after == manyItems%256 && after != before {
		t.violateWith(b, e, Violation{Law: Corruption, Detail: "Its length wraps round, as in an integer of 8 bits.", Loaded: e.Value.At(g.list.pointer)})
	}
	return true
}

func (c change) lengthFact(b *base, result string, isUsual bool) Fact {
	return Fact{Path: c.pattern, When: c.name + " has " + counted(c.to.Len(), "item"), Result: result, Save: b.Name, IsUsual: isUsual}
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
