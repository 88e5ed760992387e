package schema

import "slices"

func (c *comparer) compareLists(t *Type, expected, actual Value) {
	elem := t.elemOrAnything()
	switch {
	case len(t.ItemKey) > 0 && !t.hasUnknownKey(expected):
		c.compareByKey(t, expected, actual)
	case t.Kind == KindSet || len(t.ItemKey) > 0 || expected.has(unordered):
		c.compareUnordered(t, expected, actual)
	case expected.length() == actual.length():
		for i, item := range expected.Items() {
			c.at.itemOf(t, i, item)
			c.compare(elem, item, actual.Items()[i])
			c.at.back()
		}
	case !slices.ContainsFunc(expected.Items(), isUnknown):
		// With an unknown item, the loader was free to keep it or drop it.
		c.report(expected, actual, false)
	}
}

func isUnknown(v Value) bool { return v.Kind() == UnknownValue }

func (t *Type) hasUnknownKey(list Value) bool {
	return slices.ContainsFunc(list.Items(), func(item Value) bool {
		return slices.ContainsFunc(t.ItemKey, func(name string) bool { return isUnknown(item.Get(name)) })
	})
}

func (c *comparer) compareByKey(t *Type, expected, actual Value) {
	unmatched := map[string][]Value{}
	for _, item := range actual.Items() {
		key, _ := t.KeyOf(item)
		unmatched[key] = append(unmatched[key], item)
	}
	take := func(item Value) (match Value) {
		if key, _ := t.KeyOf(item); len(unmatched[key]) > 0 {
			match, unmatched[key] = unmatched[key][0], unmatched[key][1:]
		}
		return match
	}
	savedArms := map[*Choice]bool{}
	for i, item := range expected.Items() {
		if !isUnknown(item) {
			savedArms[t.Elem.ChoiceOf(item)] = true
			c.compareItem(t, i, item, take(item))
		}
	}
	if slices.ContainsFunc(expected.Items(), isUnknown) {
		return
	}
	for i, item := range actual.Items() {
		// Samples do not say what a game writes for a kind of record that a save left out.
		if extra := take(item); extra.Exists() && (!t.Elem.Open || savedArms[t.Elem.ChoiceOf(extra)]) {
			c.compareItem(t, i, Value{}, extra)
		}
	}
}

func (c *comparer) compareItem(list *Type, index int, expected, actual Value) {
	elem := list.elemOrAnything()
	c.at.itemOf(list, index, firstThatExists(expected, actual))
	if arm := elem.ChoiceOf(firstThatExists(expected, actual)); arm != nil && elem.Kind == KindUnion {
		c.at.arm(elem, arm)
	}
	c.compare(elem, expected, actual)
	c.at.back()
}

// compareUnordered pairs equal items first, and then each one left with the one most like it.
func (c *comparer) compareUnordered(t *Type, expected, actual Value) {
	elem := t.elemOrAnything()
	if c.hasRuleInside() && actual.length() <= expected.length() && c.coverEachOther(t, expected, actual) {
		return
	}
	if expected.length() != actual.length() {
		if !expected.hasUnknown() {
			c.report(expected, actual, false)
		}
		return
	}
	missing, spare := unpaired(elem, expected, actual), unpaired(elem, actual, expected)
	for _, i := range missing[:min(len(missing), mostToPair)] {
		if len(spare) == 0 || len(spare) > mostToPair && expected.Items()[i].isInexact() {
			return
		}
		best, fewest := 0, -1
		for j, candidate := range spare[:min(len(spare), mostToPair)] {
			if n := c.countDifferences(t, expected.Items()[i], actual.Items()[candidate]); fewest < 0 || n < fewest {
				best, fewest = j, n
			}
		}
		if !isUnknown(expected.Items()[i]) {
			c.compareItem(t, i, expected.Items()[i], actual.Items()[spare[best]])
			spare = slices.Delete(spare, best, best+1)
		}
	}
}

// mostToPair bounds the pairing of unordered items, which is quadratic.
const mostToPair = 300

func (c *comparer) countDifferences(list *Type, expected, actual Value) int {
	trial := &comparer{at: slices.Clone(c.at), rules: c.rules, scope: c.scope}
	trial.compareItem(list, 0, expected, actual)
	return len(trial.found)
}

func (c *comparer) hasRuleInside() bool {
	return slices.ContainsFunc(c.rules, func(rule tidyRule) bool {
		for end := range len(rule.pattern) + 1 {
			if c.at.matches(rule.pattern[:end]) || end == len(rule.pattern) && c.at.matches(append(slices.Clip(rule.pattern), "**")) {
				return true
			}
		}
		return false
	})
}

// coverEachOther is how sets compare under a tolerance, which can also make two items one.
func (c *comparer) coverEachOther(list *Type, expected, actual Value) bool {
	if expected.length() > mostToPair {
		return actual.length() > 0
	}
	matched := make([]bool, actual.length())
	for _, want := range expected.Items() {
		found := false
		for j, have := range actual.Items() {
			if c.countDifferences(list, want, have) == 0 {
				found, matched[j] = true, true
			}
		}
		if !found {
			return false
		}
	}
	return !slices.Contains(matched, false)
}

// unpaired returns the indexes of the items of list that have no equal in other.
func unpaired(elem *Type, list, other Value) []int {
	counts := map[string]int{}
	for _, item := range other.Items() {
		counts[elem.Identity(item)]++
	}
	var indexes []int
	for i, item := range list.Items() {
		identity := elem.Identity(item)
		if counts[identity]--; counts[identity] < 0 {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// isInexact reports whether v can match values that are not equal to it.
func (v Value) isInexact() bool {
	return isUnknown(v) || v.has(computed|widened) ||
		slices.ContainsFunc(v.Items(), Value.isInexact) ||
		slices.ContainsFunc(v.Members(), func(m Member) bool { return m.Value.isInexact() })
}
