package trace

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/schema"
)

// deepest is how far a save is looked into. What lies below counts as one value.
const deepest = 64

// A difference is one leaf that two saves do not share. One side is the zero Value if only the other has the leaf.
type difference struct {
	address
	before, after schema.Value
	// whole is the address of the member or item that only one side has, if the leaf is or lies in such a one.
	whole *address
}

// A pairing says which item of a loaded list each saved one has become, or -1.
type pairing struct {
	address
	saved, loaded schema.Value
	partners      []int
}

// A differ compares two saves leaf by leaf.
type differ struct {
	// inStep reports whether two lists of one length can be compared index by index. Nil means never.
	inStep func(name string) bool

	found    []difference
	pairings []pairing
}

func (d *differ) compare(at address, a, b schema.Value, depth int) {
	switch {
	case at.isVolatile || a.Equal(b) || (isEmpty(a) && isEmpty(b)):
	case depth == deepest || (!a.IsContainer() && !b.IsContainer()):
		if !isSameValue(at.shape(a), a, b) {
			d.found = append(d.found, difference{address: at, before: a, after: b})
		}
	case a.Kind() != b.Kind():
		d.onlyBefore(at, a, depth)
		d.onlyAfter(at, b, depth)
	case a.Kind() == schema.ListValue:
		d.compareLists(at, a, b, depth)
	default:
		d.compareObjects(at, a, b, depth)
	}
}

func isEmpty(v schema.Value) bool { return v.IsContainer() && v.Len() == 0 }

func (d *differ) onlyBefore(at address, v schema.Value, depth int) {
	eachLeaf(at, v, depth, func(leaf address, v schema.Value) {
		d.found = append(d.found, difference{address: leaf, before: v, whole: &at})
	})
}

func (d *differ) onlyAfter(at address, v schema.Value, depth int) {
	eachLeaf(at, v, depth, func(leaf address, v schema.Value) {
		d.found = append(d.found, difference{address: leaf, after: v, whole: &at})
	})
}

func eachLeaf(at address, v schema.Value, depth int, visit func(address, schema.Value)) {
	switch {
	case at.isVolatile:
	case v.Len() == 0 || depth == deepest:
		visit(at, v)
	default:
		for i := range v.Len() {
			child, part := at.child(v, i)
			eachLeaf(child, part, depth+1, visit)
		}
	}
}

func byKey(object schema.Value) map[string]schema.Value {
	values := make(map[string]schema.Value, object.Len())
	for _, m := range object.Members() {
		values[m.Key] = m.Value
	}
	return values
}

func (d *differ) compareObjects(at address, a, b schema.Value, depth int) {
	before, after := byKey(a), byKey(b)
	for _, m := range a.Members() {
		switch was, is := before[m.Key], after[m.Key]; {
		case was.Equal(is):
		case is.Exists():
			d.compare(at.member(a, m.Key), was, is, depth+1)
		default:
			d.onlyBefore(at.member(a, m.Key), was, depth+1)
		}
	}
	for _, m := range b.Members() {
		if !before[m.Key].Exists() {
			d.onlyAfter(at.member(b, m.Key), m.Value, depth+1)
		}
	}
}

func (d *differ) compareLists(at address, a, b schema.Value, depth int) {
	list := at.shape(a)
	isKeyed := list != nil && len(list.ItemKey) > 0
	partners := make([]int, a.Len())
	if a.Len() == b.Len() && !isKeyed && d.inStep != nil && d.inStep(at.name) {
		for i := range partners {
			partners[i] = i
		}
	} else {
		partners = pair(list, a.Items(), b.Items())
		d.pairings = append(d.pairings, pairing{at, a, b, partners})
	}
	isTaken := make([]bool, b.Len())
	for i, item := range a.Items() {
		if partners[i] < 0 {
			d.onlyBefore(at.item(strconv.Itoa(i), item), item, depth+1)
			continue
		}
		isTaken[partners[i]] = true
		if other := b.Items()[partners[i]]; !item.Equal(other) {
			d.compare(at.item(strconv.Itoa(i), item), item, other, depth+1)
		}
	}
	added := 0
	for j, item := range b.Items() {
		if !isTaken[j] {
			d.onlyAfter(at.item("+"+strconv.Itoa(added), item), item, depth+1)
			added++
		}
	}
}

// A pairer matches the items of two lists, by ever weaker evidence.
type pairer struct {
	a, b     []schema.Value
	partners []int
	isTaken  []bool
}

// pair returns for each item of a the index of the one in b that it has become, or -1. The list's type may be nil.
func pair(list *schema.Type, a, b []schema.Value) []int {
	p := pairer{a, b, slices.Repeat([]int{-1}, len(a)), make([]bool, len(b))}
	p.by(schema.Value.String)
	if list != nil && len(list.ItemKey) > 0 {
		p.by(func(item schema.Value) string { return selector(item, list.ItemKey) })
		p.byLikeness(armOf(list))
		return p.partners
	}
	p.byLikeness(nil)
	if left, right := p.rest(); len(left) == len(right) {
		for k, i := range left {
			p.partners[i] = right[k]
		}
	}
	return p.partners
}

func (p *pairer) rest() (left, right []int) {
	for i, j := range p.partners {
		if j < 0 {
			left = append(left, i)
		}
	}
	for j, isTaken := range p.isTaken {
		if !isTaken {
			right = append(right, j)
		}
	}
	return left, right
}

func (p *pairer) join(i, j int) { p.partners[i], p.isTaken[j] = j, true }

// by pairs the items that have one key, those at the same index first.
func (p *pairer) by(key func(schema.Value) string) {
	left, right := p.rest()
	keys, waiting := make([]string, len(p.a)), map[string][]int{}
	for _, i := range left {
		keys[i] = key(p.a[i])
	}
	for _, j := range right {
		text := key(p.b[j])
		if len(p.a) == len(p.b) && p.partners[j] < 0 && keys[j] == text {
			p.join(j, j)
		} else {
			waiting[text] = append(waiting[text], j)
		}
	}
	for _, i := range left {
		if same := waiting[keys[i]]; p.partners[i] < 0 && len(same) > 0 {
			p.join(i, same[0])
			waiting[keys[i]] = same[1:]
		}
	}
}

// armOf returns the member that says what kind a list's item is, if there is one.
func armOf(list *schema.Type) []string {
	if list.Elem.Kind == schema.KindUnion {
		return []string{list.Elem.Tag}
	}
	return nil
}

// byLikeness pairs only items that agree in some members.
func (p *pairer) byLikeness(agreeing []string) {
	const mostCompared = 200 * 200
	left, right := p.rest()
	if len(left)*len(right) > mostCompared {
		return
	}
	type match struct{ i, j, likeness int }
	var matches []match
	for _, i := range left {
		for _, j := range right {
			if n := likeness(p.a[i], p.b[j]); n > 0 && selector(p.a[i], agreeing) == selector(p.b[j], agreeing) {
				matches = append(matches, match{i, j, n})
			}
		}
	}
	distance := func(m match) int { return max(m.i-m.j, m.j-m.i) }
	slices.SortStableFunc(matches, func(x, y match) int { return cmp.Or(y.likeness-x.likeness, distance(x)-distance(y)) })
	for _, m := range matches {
		if p.partners[m.i] < 0 && !p.isTaken[m.j] {
			p.join(m.i, m.j)
		}
	}
}

// likeness counts the members that two items share. Text counts most, as that is what usually names an item.
func likeness(a, b schema.Value) (n int) {
	for _, m := range a.Members() {
		switch {
		case isBlank(m.Value) || !m.Value.Equal(b.Get(m.Key)):
		case m.Value.Kind() == schema.StringValue:
			n += 3
		default:
			n++
		}
	}
	return n
}

// order returns the loaded index of each item that came back, in the order in which they were saved.
// It leaves out those that another is equal to, as their order cannot be seen.
func (p pairing) order() (indexes []int) {
	copies := map[string]int{}
	for _, item := range p.saved.Items() {
		copies[item.String()]++
	}
	for i, j := range p.partners {
		if j >= 0 && copies[p.saved.Items()[i].String()] == 1 {
			indexes = append(indexes, j)
		}
	}
	return indexes
}

func (p pairing) isReordered() bool { return !slices.IsSorted(p.order()) }

func (p pairing) isReversed() bool {
	order := p.order()
	slices.Reverse(order)
	return len(order) > 1 && slices.IsSorted(order)
}
