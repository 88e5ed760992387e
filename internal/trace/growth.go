package trace

import (
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/infer"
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

// grow copies the last item of a list, with new values wherever real items all differ.
func (t *tracer) grow(b *base, list *node) *growth {
	last := list.children[len(list.children)-1]
	g := &growth{list: list, isValid: !t.isCounted(list)}
	var changes []change
	for _, n := range last.leaves() {
		if n.column == nil || n.isTag || n.value.Kind() == schema.BoolValue {
			continue
		}
		to := keptValueFor(n)
		isNested := strings.Contains(n.pattern[len(last.pattern):], "*")
		isNeeded := !isNested && t.survey.habitAt(n).isDistinct()
		if isNested && last.value.Kind() != schema.ListValue {
			continue
		}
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
func keptValueFor(n *node) schema.Value {
	if n.probe == nil || n.probe.arrival == nil || !hasArrived(n.value, n.probe.arrival.before) {
		return schema.Value{}
	}
	if to := n.probe.responses[len(n.probe.responses)-1].to; n.column == nil || !n.column.has[to.String()] {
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
		// Many values are 1 or 2 for other reasons.
		mayCount := list.value.Len() > 2 || infer.CountsItems(lastKey(other.name))
		return isParallel || (other.value.Equal(length) && isSteady && mayCount && !other.isSetAnew())
	})
}

// loaded returns the pointer of a growth's list in a result.
func (g *growth) loaded() string {
	list := g.marker.probe.arrival.pointer
	for range strings.Count(g.marker.pointer[len(g.list.pointer):], "/") {
		list = parentOf(list)
	}
	return list
}

// marksIn returns the values that a result has where a growth's marker arrives, in their order.
func (g *growth) marksIn(result schema.Value) (marks []string) {
	items := result.At(g.loaded())
	inItem := g.marker.probe.arrival.pointer[len(g.loaded()):]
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
	before, after := g.marksIn(b.result), g.marksIn(e.Value)
	at, last := slices.Index(after, plainKey(g.mark)), slices.Index(after, plainKey(g.marker.value))
	isWhole := len(after) > len(before) && at >= 0
	fault := ""
	if isWhole {
		fault = t.unlikeItems(g, e.Value.At(g.loaded()).Items(), last, at)
	}
	switch {
	case len(before) == 0 || (isWhole && at > last && fault == ""):
		t.tested = append(t.tested, c.lengthFact(b, string(Kept)))
		return true
	case len(e.changes) > 1:
		return false
	case fault != "":
		if !t.IsTidied(b.seen, g.list.pointer) {
			t.violateWith(b, e, Violation{Law: Corruption, Detail: fault, Loaded: e.Value.At(g.loaded())})
		}
		return true
	case isWhole:
		t.checkReversal(b, g, c, e)
		return true
	}
	t.tested = append(t.tested, c.lengthFact(b, counted(len(after), "item")))
	// A list may be as long as the game lets it be, or be of a size that the game sets.
	hasRoom := c.to.Len() <= t.Own.lengths[g.list.place].Max || len(after) == 1
	if g.isValid && hasRoom && len(before) == g.list.value.Len() && !t.IsTidied(b.seen, g.list.pointer) {
		t.violateWith(b, e, Violation{Law: Corruption, Detail: "An item vanishes.", Loaded: e.Value.At(g.loaded())})
	}
	return true
}

// unlikeItems says how the loader treats an item's copy otherwise than the item, given where each came back, or returns "".
func (t *tracer) unlikeItems(g *growth, loaded []schema.Value, item, copied int) string {
	if item < 0 {
		if copied+1 < len(loaded) && loaded[copied].Equal(loaded[copied+1]) && g.list.value.Len() == 1 {
			return "Two items that differ come back as one and the same."
		}
		return ""
	}
	last := g.list.children[len(g.list.children)-1]
	for _, n := range last.leaves() {
		inItem := n.pointer[len(last.pointer):]
		isUpgraded := t.Own != t.Today && n.probe != nil && n.probe.outcomes() > 0 && !loaded[item].At(inItem).Equal(n.value) &&
			(n.probe.arrival == nil || !isSameName(n.probe.arrival.name, n.name))
		if isUpgraded && loaded[copied].At(inItem).Equal(g.item.At(inItem)) && !isNumber(last.value) {
			return "Its last item is not upgraded as the one before it is: " + strconv.Quote(lastKey(n.name)) + " stays as it was."
		}
	}
	return ""
}

// checkEmptied notes what an empty list comes back with. The game may well fill it, so only a change to that is a fault.
func (t *tracer) checkEmptied(b *base, g *growth, c change, e *experiment) bool {
	items := len(g.marksIn(e.Value))
	switch {
	case items == 0:
		t.tested = append(t.tested, c.lengthFact(b, string(Kept)))
	case len(e.changes) > 1:
		return false
	default:
		t.tested = append(t.tested, c.lengthFact(b, counted(items, "item")))
	}
	return true
}

// checkReversal has seen a new last item come back before the one ahead of it. It tells that from sorting by trying the other order.
func (t *tracer) checkReversal(b *base, g *growth, c change, e *experiment) {
	items := slices.Clone(c.to.Items())
	last := len(items) - 1
	items[last-1], items[last] = items[last], items[last-1]
	swapped := t.runEach(b, [][]change{{{g.list, schema.List(items...)}}})[0]
	marks := g.marksIn(swapped.Value)
	isReversed := slices.Index(marks, plainKey(g.mark)) > slices.Index(marks, plainKey(g.marker.value))
	if !isReversed || t.hasNoisyOrder(b, g, e) {
		t.tested = append(t.tested, c.lengthFact(b, string(Kept)))
		return
	}
	t.tested = append(t.tested, c.lengthFact(b, "reversed"))
	if list := (pairing{address: g.list.address, saved: g.list.value}); !list.hasFreeOrder() && !t.IsTidied(b.seen, g.list.pointer) {
		t.violateWith(b, e, Violation{Law: Corruption, Detail: reversal, Loaded: e.Value.At(g.loaded())})
	}
}

const reversal = "Its items come back in reverse order."

func (t *tracer) hasNoisyOrder(b *base, g *growth, e *experiment) bool {
	const repeats = 6
	for range repeats {
		if again := t.load(e.save, b.seen); !slices.Equal(g.marksIn(again.Value), g.marksIn(e.Value)) {
			return true
		}
	}
	return false
}

func (t *tracer) checkLongList(b *base, g *growth, c change, e *experiment) bool {
	before, after := len(g.marksIn(b.result)), len(g.marksIn(e.Value))
	switch {
	case before == 0 || after >= manyItems:
		t.tested = append(t.tested, c.lengthFact(b, string(Kept)))
		return true
	case len(e.changes) > 1:
		return false
	}
	t.tested = append(t.tested, c.lengthFact(b, counted(after, "item")))
	if after == manyItems%256 && after != before {
		t.violateWith(b, e, Violation{Law: Corruption, Detail: "Its length wraps round, as in an integer of 8 bits.", Loaded: e.Value.At(g.loaded())})
	}
	return true
}
