package trace

import (
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// A base is a real save that the game loads.
type base struct {
	Sample
	// seen is the view of the save, and result what the game makes of it.
	seen, result schema.Value
	root         *node
	// rewritten is the save as compatcheck writes it. It is nil if that does not load, and the save is then not changed.
	rewritten formats.Save
	// pairings are those of the lists that do not come back as they were, and added the leaves that only the result has as they are.
	pairings []pairing
	added    []difference
	// present sets each time in the save that a load brings up to now.
	present []change
	// misread holds what the result lacks, and that of the rewritten save has.
	misread []difference
	// isRestored holds the names and values that a result had only once something was changed.
	isRestored map[[2]string]bool
	// lostIDs gives the pattern of the list of each item that is lost, by the item's id.
	lostIDs map[string]string
	// holds counts the result's leaves by pattern and value.
	holds map[[2]string]int
	// controls counts its loads as it is, which show what varies by itself.
	controls int
}

// open loads a real save. It returns nil for one that does not load, which the other checks report.
func (t *tracer) open(sample Sample) *base {
	b := &base{Sample: sample, seen: t.game.View(sample.Value), isRestored: map[[2]string]bool{}, lostIDs: map[string]string{}}
	first := t.load(sample.Save, b.seen)
	if !first.Value.Exists() {
		return nil
	}
	b.result = first.Value
	t.noise.learnClocks(t.Today.root, b.seen, b.result)
	eachLeaf(address{typ: t.Own.root}, b.seen, 0, func(at address, _ schema.Value) { t.noise.savedKeys[at.entry] = true })
	t.rewrite(b)
	b.compare(t.Own.root)
	b.markStamps(t.Stamps)
	t.learnCatchingUp(b)
	if !t.FatesOnly && len(t.noise.between(t.Today.root, b.seen, b.result)) > 0 {
		t.checkSecondLoad(b, &experiment{save: sample.Save, Load: first, again: new(t.load(first.Saved, b.result))})
	}
	t.bases = append(t.bases, b)
	t.Traced = append(t.Traced, sample.Name)
	return b
}

// rewrite loads a save as compatcheck spells it, which is also the first test for noise.
func (t *tracer) rewrite(b *base) {
	rewritten := t.game.Write(b.Value)
	var again Load
	if rewritten != nil {
		again = t.load(rewritten, b.seen)
	}
	if !again.Value.Exists() {
		return
	}
	b.rewritten = rewritten
	if len(t.noise.between(t.Today.root, b.result, again.Value)) == 0 {
		return
	}
	// What varies by itself may well be the same twice.
	const repeats = 5
	for range repeats {
		t.learnNoiseOf(b.Save, b.seen, b.result)
	}
	// What still differs comes of the spelling, and is no effect of a change.
	b.misread = slices.DeleteFunc(t.noise.between(t.Today.root, again.Value, b.result), func(d difference) bool {
		return !d.before.Exists() || !b.seen.At(d.pointer).Equal(d.before)
	})
	b.result = again.Value
}

// compare finds which parts of the save come back as they were.
func (b *base) compare(root *schema.Type) {
	var d differ
	d.compare(address{typ: root}, b.seen, b.result, 0)
	b.pairings = d.pairings
	p := planter{differs: map[string]bool{}}
	returned, gone := map[string]schema.Value{}, map[string]bool{}
	for _, found := range d.found {
		if found.after.Exists() {
			b.added = append(b.added, found)
		}
		if !found.before.Exists() {
			continue
		}
		returned[found.pointer] = found.after
		if found.whole != nil {
			gone[found.whole.pointer] = true
		}
		for pointer := found.pointer; pointer != "" && !p.differs[pointer]; pointer = parentOf(pointer) {
			p.differs[pointer] = true
		}
	}
	b.root = p.plant(address{typ: root}, b.seen, nil, nil)
	b.root.each(func(n *node) {
		value, differs := returned[n.pointer]
		n.isBack, n.returned = !differs, value
		n.isGone = gone[n.pointer] || (n.parent != nil && n.parent.isGone)
	})
}

func (b *base) markStamps(patterns []string) {
	var stamps []string
	for _, pattern := range patterns {
		stamps = append(stamps, b.seen.Find(pattern)...)
	}
	b.root.each(func(n *node) { n.isVolatile = n.isVolatile || slices.Contains(stamps, n.pointer) })
}

// counterpartOf returns what the result has for a part of the save. A record is found by its tag, as it may have another index.
func (b *base) counterpartOf(n *node) schema.Value {
	if found := b.result.Find(n.name); len(found) == 1 {
		return b.result.At(found[0])
	}
	return b.result.At(n.pointer)
}

// has reports whether the result has a value at a pattern.
func (b *base) has(today *schema.Type, pattern string, v schema.Value) bool {
	if b.holds == nil {
		b.holds = map[[2]string]int{}
		eachLeaf(address{typ: today}, b.result, 0, func(at address, v schema.Value) {
			b.holds[[2]string{at.pattern, plainKey(v)}]++
			b.holds[[2]string{anywhere, plainKey(v)}]++
		})
	}
	return b.holds[[2]string{pattern, plainKey(v)}] > 0
}

// anywhere stands for every pattern.
const anywhere = "**"

// A class is the leaves that can be expected to fare alike.
type class struct {
	path   string
	isBack bool
}

func (n *node) ofPattern() class { return class{n.pattern, n.isBack} }

// ofName tells apart the slots of a short row too, as each may be another field of the game's.
func (n *node) ofName() class {
	const longestRow = 16
	if n.parent != nil && n.parent.value.Kind() == schema.ListValue && n.parent.value.Len() <= longestRow {
		return class{n.parent.name + n.pointer[len(n.parent.pointer):], n.isBack}
	}
	return class{n.name, n.isBack}
}

func (t *tracer) mayChange(b *base, n *node) bool {
	isScalar := !n.value.IsContainer() && !n.holdsNothing() && !n.value.HoldsBytes()
	return isScalar && b.rewritten != nil && !n.isTag && !n.isSetAnew() && !t.noise.has(n.name) && t.game.MayChange(b.Value, n.pointer)
}

// probe changes the leaves of a save that no earlier one stands for. It takes the first and the last of
// each pattern, and then the rest, or if those were slow to follow only a few more.
func (t *tracer) probe(b *base) {
	const mostOfRejected, mostOfSlow, mostNamesOfSlow, mostOfPlain = 2, 16, 256, mostEntries
	var order []class
	byPattern := map[class][]*node{}
	for _, n := range t.newLeaves(b) {
		if byPattern[n.ofPattern()] == nil {
			order = append(order, n.ofPattern())
		}
		byPattern[n.ofPattern()] = append(byPattern[n.ofPattern()], n)
	}
	var ends, rest []*node
	for _, c := range order {
		leaves := byPattern[c]
		ends = append(ends, slices.Compact([]*node{leaves[0], leaves[len(leaves)-1]})...)
	}
	t.probeAll(b, ends)
	for _, c := range order {
		leaves, most := byPattern[c], mostOfSlow
		switch {
		case leaves[0].probe.wasPlain() && leaves[len(leaves)-1].probe.wasPlain():
			most = mostOfPlain
		case leaves[0].probe.wasRejected() && leaves[len(leaves)-1].probe.wasRejected() && leaves[0].field() == leaves[len(leaves)-1].field():
			most = mostOfRejected
		case leaves[0].place != leaves[len(leaves)-1].place:
			most = mostNamesOfSlow // its keys may be the game's fields
		}
		if len(leaves) > 2 {
			rest = append(rest, namesFirst(leaves[1:len(leaves)-1], most)...)
		}
	}
	t.probeAll(b, rest)
	t.tryConditions(b)
}

// wasPlain reports whether a leaf's first change arrived, or none had any effect. Any number of those cost few loads.
func (p *probe) wasPlain() bool {
	isAnswered := func(r response) bool { return !r.isIgnored() }
	return (p.arrival != nil && len(p.responses) == 1) || !slices.ContainsFunc(p.responses, isAnswered)
}

func (p *probe) wasRejected() bool { return p.rejections() == len(p.responses) }

func (p *probe) rejections() (n int) {
	for _, r := range p.responses {
		if r.status != target.Loaded {
			n++
		}
	}
	return n
}

// namesFirst returns at most so many leaves, with as many different names and values as can be.
func namesFirst(leaves []*node, most int) []*node {
	if len(leaves) <= most {
		return leaves
	}
	var firsts, repeats []*node
	isMet := map[string]bool{}
	for _, n := range leaves {
		key := n.name + n.value.String()
		if isMet[key] {
			repeats = append(repeats, n)
		} else {
			firsts = append(firsts, n)
		}
		isMet[key] = true
	}
	return append(firsts, repeats...)[:most]
}

// newLeaves returns those with a name that was not changed yet, and those whose value is not where others of its name arrive.
func (t *tracer) newLeaves(b *base) []*node {
	earlier := map[class]*probe{}
	isMet, isSlow := map[[2]string]bool{}, map[string]bool{}
	for i, n := range t.probed {
		if p := earlier[n.ofName()]; len(n.probe.responses) > 0 && (p == nil || p.arrival == nil) {
			earlier[n.ofName()] = n.probe
		}
		isSlow[n.field()] = isSlow[n.field()] || (n.isBack && !n.probe.wasPlain())
		isMet[[2]string{n.name, n.value.String()}] = !n.isBack && i >= t.inherited
	}
	return slices.DeleteFunc(b.root.leaves(), func(n *node) bool {
		p := earlier[n.ofName()]
		switch {
		case !t.mayChange(b, n):
			return true
		case p == nil:
			return n.isBack && isSlow[n.field()]
		case n.isBack || p.arrival == nil || isMet[[2]string{n.name, n.value.String()}]:
			return true
		}
		return !isSameName(p.arrival.name, n.name) && b.has(t.Today.root, p.arrival.pattern, n.value)
	})
}
