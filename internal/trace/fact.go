package trace

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// A Fact is one thing that the loader was seen to do, in words that stay the same while the loader does.
type Fact struct {
	// Path is the pattern that was changed, or for what a real save is given, the pattern in the result.
	Path string
	// When is the change, or "" for the real save as it is.
	When   string
	Result string
	// Save names the real save.
	Save string
	// IsUsual means that the value was kept, which the record leaves unsaid.
	IsUsual bool
	// dropsItems means that a list or map came back without some of its items.
	dropsItems bool
	// made is the change that When spells, if it is one, and round all that were tried with an edge.
	made  change
	round []change
}

func (j *judge) facts() (facts []Fact) {
	for _, b := range j.bases {
		facts = append(facts, j.written(b)...)
		listed := map[string]int{}
		for _, n := range b.root.leaves() {
			const mostOfPattern = 2
			facts = append(facts, j.slotOf(b, n)...)
			if n.probe == nil || j.verdictOn(b, n).fate != Converted || listed[n.pattern] == mostOfPattern {
				continue
			}
			listed[n.pattern]++
			for _, r := range n.probe.responses {
				if len(r.effects) > 0 {
					facts = append(facts, change{n, r.to}.fact(b, describe(r.effects)))
				}
			}
		}
	}
	return facts
}

// oneForEachChange joins the facts that the record would file under one name, as when two items of a list are given one value.
func oneForEachChange(all []Fact) (joined []Fact) {
	indexes := map[[2]string]int{}
	for _, f := range all {
		i, isTaken := indexes[[2]string{f.Save, f.When}]
		switch {
		case !isTaken || f.When == "":
			indexes[[2]string{f.Save, f.When}] = len(joined)
			joined = append(joined, f)
		case joined[i].IsUsual && !f.IsUsual:
			joined[i] = f
		case !f.IsUsual && f.Result != joined[i].Result:
			joined[i].Result += "; " + f.Result
			joined[i].dropsItems = joined[i].dropsItems || f.dropsItems
		}
	}
	return joined
}

// slotOf returns where a slot of a short row arrives, as the index may say what the value is.
func (j *judge) slotOf(b *base, n *node) []Fact {
	if n.probe == nil || n.probe.arrival == nil || n.ofName().path == n.name || !isNumber(n.value) {
		return nil
	}
	to := n.probe.arrival
	index := to.pointer[len(parentOf(to.pointer)):]
	if j.noise.orders[parentOf(to.name)] || j.noise.memberships[parentOf(to.name)] || !strings.HasSuffix(to.name, "/*") {
		return nil
	}
	f := Fact{Path: n.pattern, When: n.ofName().path + " changes", Result: parentOf(to.name) + index + " does", Save: b.Name}
	if strings.HasSuffix(n.pointer, index) {
		f.Result, f.IsUsual = string(Kept), true
	}
	return []Fact{f}
}

func describe(effects []difference) string {
	var words []string
	for _, d := range effects {
		words = append(words, d.name+" "+spelt(d.after))
	}
	return abridged(words)
}

// written returns what the result of a real save has that was neither kept nor moved: the defaults, and the results of conversions.
func (j *judge) written(b *base) (facts []Fact) {
	moved := map[[2]string]int{}
	for _, n := range b.root.leaves() {
		if v := j.verdictOn(b, n); v.fate == Moved {
			moved[[2]string{skeleton(v.to.pattern), plainKey(n.value)}]++
		}
	}
	// The save was compared by its own version's schema, and a place of the result goes by today's.
	var d differ
	d.compare(address{typ: j.Today.root}, b.seen, b.result, 0)
	var patterns []string
	values := map[string][]string{}
	for _, found := range d.found {
		leaf := node{address: found.address, value: found.after}
		key := [2]string{skeleton(found.pattern), plainKey(found.after)}
		switch {
		case !found.after.Exists() || leaf.isSetAnew() || found.isTag:
			continue
		case moved[key] > 0:
			moved[key]--
			continue
		case values[found.pattern] == nil:
			patterns = append(patterns, found.pattern)
		}
		word := spelt(found.after)
		if found.name != found.pattern {
			word = found.name + " " + word
		}
		if j.noise.covers(found) {
			word = Varies
		}
		values[found.pattern] = append(values[found.pattern], word)
	}
	for _, pattern := range patterns {
		words := slices.Sorted(slices.Values(values[pattern]))
		if slices.Contains(words, Varies) {
			words = []string{Varies}
		}
		facts = append(facts, Fact{Path: pattern, Result: abridged(words), Save: b.Name})
	}
	return facts
}

// notTried is the result of the changes to a place that there were no loads left for. The record does not take those for kept.
const notTried, otherValues = "(not all tried)", " has other values"

func (c change) leftOut(b *base) Fact {
	return Fact{Path: c.pattern, When: c.name + otherValues, Result: notTried, Save: b.Name}
}

// Varies is the result at a place that differs from load to load. It agrees with any other.
const Varies = "(varies)"

// skeleton returns a pattern with * for each selector.
func skeleton(pattern string) string {
	segments := strings.Split(pattern, "/")
	for i, segment := range segments {
		if strings.Contains(segment, "=") {
			segments[i] = "*"
		}
	}
	return strings.Join(segments, "/")
}

// spelt gives a long text by its start and a digest, so that two which differ only further on are two facts.
func spelt(v schema.Value) string {
	brief := v.Brief()
	if v.Kind() != schema.StringValue || brief == v.String() {
		return brief
	}
	sum := sha256.Sum256([]byte(v.String()))
	return fmt.Sprintf("%s (%x)", brief, sum[:3])
}

// abridged joins words, with a count for a run of one and a digest for all past the first few.
func abridged(words []string) string {
	const mostShown = 6
	var runs []string
	for rest := words; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n] == rest[0] {
			n++
		}
		if n > 1 {
			runs = append(runs, fmt.Sprintf("%s (%d times)", rest[0], n))
		} else {
			runs = append(runs, rest[0])
		}
		rest = rest[n:]
	}
	if len(runs) <= mostShown {
		return strings.Join(runs, ", ")
	}
	sum := sha256.Sum256([]byte(strings.Join(runs, "\n")))
	return fmt.Sprintf("%s and %d more (%x)", strings.Join(runs[:mostShown], ", "), len(runs)-mostShown, sum[:3])
}
