package schema

import "slices"

func (c *comparer) compareLists(t *Type, expected, actual Value) {
	elem := t.elemOrAnything()
	switch {
	case len(t.ItemKey) > 0 && !hasUnknownKey(t, expected):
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
		c.report(expected, actual)
	}
}

func isUnknown(v Value) bool { return v.Kind() == UnknownValue }

func hasUnknownKey(t *Type, list Value) bool {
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
	take := func(item Value) Value {
		key, _ := t.KeyOf(item)
		alike := unmatched[key]
		if len(alike) == 0 {
			return Value{}
		}
		// A real save may repeat what the schema takes for a key.
		i := max(0, slices.IndexFunc(alike[:min(len(alike), mostToPair)], item.Equal))
		alike[0], alike[i] = alike[i], alike[0]
		unmatched[key] = alike[1:]
		return alike[0]
	}
	savedArms := map[*Choice]bool{}
	for i, item := range expected.Items() {
		if isUnknown(item) {
			continue
		}
		savedArms[t.Elem.ChoiceOf(item)] = !t.isLeftoverArm(item)
		loaded := take(item)
		if !loaded.Exists() && t.isLeftoverArm(item) {
			loaded = take(respeltArm(t.Elem, item))
			if loaded.Exists() {
				loaded = loaded.With(t.Elem.Tag, item.Get(t.Elem.Tag))
			}
		}
		c.compareItem(t, i, item, loaded)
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
	elem, item := list.elemOrAnything(), firstThatExists(expected, actual)
	c.at.itemOf(list, index, item)
	switch {
	case list.isLeftoverArm(item):
		c.at.tagged(elem, item)
		c.compareUndeclared(expected, actual)
	case elem.Kind == KindUnion:
		c.at.arm(elem, elem.ChoiceOf(item))
		c.compare(elem, expected, actual)
	default:
		c.compare(elem, expected, actual)
	}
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
			c.report(expected, actual)
		}
		return
	}
	missing, spare := unpaired(elem, expected, actual), unpaired(elem, actual, expected)
	for _, i := range missing[:min(len(missing), mostToPair)] {
		if len(spare) == 0 || (len(spare) > mostToPair && expected.Items()[i].isInexact()) {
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
			if c.at.matches(rule.pattern[:end]) || (end == len(rule.pattern) && c.at.matches(append(slices.Clip(rule.pattern), "**"))) {
				return true
			}
		}
		return false
	})
}

// coverEachOther is how sets compare under a tolerance, which can also make two items one.
func (c *comparer) coverEachOther(list *Type, expected, actual Value) bool {
	want, have := expected.Items(), actual.Items()
	fits := func(i, j int) bool { return c.countDifferences(list, want[i], have[j]) == 0 }
	elem := list.elemOrAnything()
	return eachIsMatched(unpaired(elem, expected, actual), len(have), fits) &&
		eachIsMatched(unpaired(elem, actual, expected), len(want), func(j, i int) bool { return fits(i, j) })
}

// eachIsMatched reports whether each of some items fits one of n others. It looks first where the
// last one was found, as most loaders keep the order, and gives up on a huge set that is shuffled.
func eachIsMatched(items []int, n int, fits func(item, other int) bool) bool {
	const mostTries = 1 << 20
	tries, start := 0, 0
	for _, item := range items {
		offset := 0
		for offset < n && !fits(item, (start+offset)%n) {
			offset++
		}
		if offset == n {
			return false
		}
		start += offset
		tries += offset
		if tries > mostTries {
			break
		}
	}
	return true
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
		counts[identity]--
		if counts[identity] < 0 {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// isInexact reports whether v can match values that are not equal to it.
func (v Value) isInexact() bool {
	return v.contains(func(part Value) bool { return isUnknown(part) || part.has(computed|widened) })
}
