package trace

import (
	"maps"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

func (j *judge) findsAnyLoss() bool {
	return slices.ContainsFunc(j.bases, func(b *base) bool {
		return slices.ContainsFunc(b.root.leaves(), func(n *node) bool { return j.verdictOn(b, n).fate == Lost })
	})
}

// A tally counts the leaves below a part of a save that are lost, and those that are not.
type tally struct{ lost, others int }

// A lostPart is a part of a real save that is lost whole.
type lostPart struct {
	*node
	base *base
	// isOneOfMost means that nearly all of the object around it is lost too.
	isOneOfMost bool
}

// checkLosses reports each part that is lost whole, at its pattern unless others of that are kept.
func (j *judge) checkLosses() {
	var parts []lostPart
	isPartlyKept := map[string]bool{}
	for _, b := range j.bases {
		tallies := map[*node]tally{}
		j.count(b, b.root, tallies)
		for _, n := range lostWhole(b.root, tallies) {
			parts = append(parts, lostPart{n, b, isMostlyLost(n.parent, tallies)})
		}
		b.root.each(func(n *node) {
			isPartlyKept[n.pattern] = isPartlyKept[n.pattern] || tallies[n].others > 0
			isPartlyKept[n.field()] = isPartlyKept[n.field()] || tallies[n].others > 0
		})
	}
	fields := map[string]map[string]bool{}
	for _, part := range parts {
		if fields[part.pattern] == nil {
			fields[part.pattern] = map[string]bool{}
		}
		fields[part.pattern][part.field()] = true
		part.base.noteLostIDs(part.node)
	}
	if len(fields) > 1 && j.ignoresInput() {
		j.violate(Violation{Law: Loss, Base: j.bases[0].Name, Save: j.bases[0].Save})
		return
	}
	const mostByKey = 3
	kin := kinAmong(slices.Sorted(maps.Keys(fields)))
	for _, part := range parts {
		v := j.lossOf(part)
		if isPartlyKept[part.pattern] {
			v.Parts, v.Cause = []string{part.name + " " + part.value.String()}, part.base.causeOfPartial(part.node)
			isByKey := !isPartlyKept[part.field()] && len(fields[part.pattern]) <= mostByKey
			if isByKey {
				v.Path = part.field()
			}
			if isByKey || len(fields[part.pattern]) > 1 {
				v.Cause = "lost " + part.pattern
			}
		}
		if pattern := kin[part.pattern]; pattern != "" {
			v.Cause = "lost " + pattern
		}
		if part.isOneOfMost {
			v.Cause = "lost in " + part.parent.pattern
		}
		j.violate(v)
	}
}

// isMostlyLost reports whether so many members of an object are lost that it is reset as a whole, and the rest come back by chance.
func isMostlyLost(object *node, tallies map[*node]tally) bool {
	const fewest = 4
	if object == nil {
		return false
	}
	var members tally
	for _, member := range object.children {
		members.lost += min(1, tallies[member].lost)
		members.others += min(1, tallies[member].others)
	}
	return members.lost >= max(fewest, 3*members.others)
}

func (b *base) noteLostIDs(item *node) {
	for _, member := range item.children {
		if member.isKey || lastKey(member.pointer) == "id" {
			b.lostIDs[member.value.String()] = item.parent.pattern
		}
	}
}

// causeOfPartial names one cause for all that only some items of a list lose, and for the references to such an item.
func (b *base) causeOfPartial(n *node) string {
	for _, leaf := range n.leaves() {
		if list := b.lostIDs[leaf.value.String()]; list != "" && !isBlank(leaf.value) {
			return "lost in " + list
		}
	}
	for outer := n.parent; outer != nil; outer = outer.parent {
		if outer.value.Kind() == schema.ListValue && !outer.isRecords() {
			return "lost in " + outer.pattern
		}
	}
	return ""
}

// ignoresInput reports whether no change to any place had an effect, and no telling value came back.
func (j *judge) ignoresInput() bool {
	for n, v := range j.verdicts {
		if v.fate != Lost && v.fate != Unchecked && !n.isSetAnew() && !n.isTag {
			return false
		}
	}
	return j.Own == j.Today
}

func (j *judge) count(b *base, n *node, tallies map[*node]tally) tally {
	var sum tally
	for _, child := range n.children {
		part := j.count(b, child, tallies)
		sum.lost += part.lost
		sum.others += part.others
	}
	if n.isLeaf() {
		switch v := j.verdictOn(b, n); {
		case v.fate == Lost && !v.isDeclared:
			sum.lost = 1
		case n.holdsNothing() || n.isSetAnew() || v.why == noOtherName || (n.isGone && (v.fate == Unchecked || n.isDropped())):
		default:
			sum.others = 1
		}
	}
	tallies[n] = sum
	return sum
}

// isDropped reports whether a leaf's other values arrive, and its real one does not: it may be the name of an item that the game drops.
func (n *node) isDropped() bool {
	return n.probe != nil && n.probe.arrival != nil && !n.landed().Exists()
}

// isLikeItsNeighbour reports whether the nearest other value gives the very same result as the real one.
func (p *probe) isLikeItsNeighbour() bool { return len(p.responses) > 0 && p.responses[0].isIgnored() }

// lostWhole returns the smallest parts that hold the loss, and in which all is lost. A list or a map that is counts as one.
func lostWhole(n *node, tallies map[*node]tally) (parts []*node) {
	switch sum := tallies[n]; {
	case sum.lost == 0:
		return nil
	case sum.others == 0 && (n.parent != nil || n.isLeaf()):
		holder := slices.IndexFunc(n.children, func(child *node) bool { return tallies[child].lost == sum.lost })
		if holder < 0 || slices.ContainsFunc(n.children, (*node).isDropped) || n.value.Kind() == schema.ListValue || n.isMap(n.value) {
			return []*node{n}
		}
	}
	for _, child := range n.children {
		parts = append(parts, lostWhole(child, tallies)...)
	}
	return parts
}

// lossOf shows a loss by a real value that does not come back, or failing that by a changed one.
func (j *judge) lossOf(part lostPart) Violation {
	b := part.base
	lost := slices.DeleteFunc(part.leaves(), func(n *node) bool { return j.verdictOn(b, n).fate != Lost })
	v := Violation{Law: Loss, Path: part.pattern, At: part.ofName().path, Given: part.value, Loaded: part.returned, Base: b.Name, Save: b.Save}
	if !part.isLeaf() && !part.isGone {
		v.Loaded = b.counterpartOf(part.node)
	}
	if len(lost) == 0 {
		return v
	}
	if source := j.arrivals[lost[0].name]; source != nil {
		v.Detail = "Its place gets the value of " + source.place + "."
	}
	if slices.ContainsFunc(lost, func(n *node) bool { return !n.isBack && (!isBlank(n.value) || !n.isGone) }) {
		return v
	}
	for _, n := range lost {
		if to := n.ignoredValue(); to.Exists() {
			v.At, v.Given, v.Loaded, v.Save = n.ofName().path, to, n.value, j.game.Write(changed(b.Value, []change{{n, to}}))
			v.Detail = strings.TrimSpace("The real saves hold " + n.value.Brief() + " there, which hides it. " + v.Detail)
			if n.isGone {
				v.Loaded = schema.Value{}
			}
			break
		}
	}
	return v
}

// ignoredValue returns one that had no effect in a leaf's place, or the zero Value.
func (n *node) ignoredValue() schema.Value {
	if n.filling != nil {
		return n.filling.value
	}
	for i := 0; n.probe != nil && i < len(n.probe.responses); i++ {
		if r := n.probe.responses[i]; r.isIgnored() {
			return r.to
		}
	}
	return schema.Value{}
}

// excuseDeclared marks the lost leaves that the history gives up.
func (j *judge) excuseDeclared(b *base) {
	const mostAsked = 8 // of a pattern, as each costs an upgrade of the whole save
	asked, answers := map[string]int{}, map[string]bool{}
	for _, n := range b.root.leaves() {
		v := j.verdictOn(b, n)
		if v.fate != Lost {
			continue
		}
		if asked[n.pattern] < mostAsked {
			asked[n.pattern]++
			to := another(n.value, 1)
			if n.filling != nil {
				to = n.filling.value
			}
			answers[n.pattern] = j.IsGivenUp(b.Value, changed(b.Value, []change{{n, to}})) || j.IsTidied(b.seen, n.pointer)
		}
		if answers[n.pattern] {
			v.isDeclared, v.why = true, "the history gives it up"
			j.verdicts[n] = v
		}
	}
}

// another returns a value of the same kind, some steps away.
func another(v schema.Value, steps int) schema.Value {
	switch {
	case v.Kind() == schema.BoolValue:
		return schema.Bool(!v.Bool())
	case isNumber(v) && stepped(v, steps).Exists():
		return stepped(v, steps)
	}
	return schema.String(steppedText(v.Text(), steps))
}

// excuseOmitted spares an item that the writer leaves out because it holds nothing, such as a stack of 0.
func (j *judge) excuseOmitted(b *base) {
	b.root.each(func(item *node) {
		if !item.isGone || item.parent == nil || item.parent.isGone || item.isLeaf() {
			return
		}
		leaves := item.leaves()
		bringsItBack := func(n *node) bool {
			return isBlank(n.value) && j.verdictOn(b, n).fate == Kept && n.isDropped()
		}
		if !slices.ContainsFunc(leaves, bringsItBack) {
			return
		}
		for _, n := range leaves {
			if j.verdictOn(b, n).fate == Lost {
				j.verdicts[n] = verdict{fate: Kept, to: &n.address}
			}
		}
	})
}
