package infer

import (
	"hash/maphash"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// mostAlike is how many values of a collection stand for all that show nothing new.
var mostAlike = 2000

// sampled returns parts from all over some containers, and each that shows what none before it in its version did.
// A type that fits those fits the rest. What holds between values, such as that ids differ, is asked of [place.whole].
func sampled(containers observations, partAt func(container schema.Value, index int) schema.Value) observations {
	count := containers.length()
	kept := make(observations, 0, min(count, mostAlike))
	byVersion, stride, untilNext := map[int]*traits{}, count/mostAlike+1, 0
	for _, s := range containers {
		if byVersion[s.version] == nil {
			byVersion[s.version] = &traits{}
		}
		shown := byVersion[s.version]
		for i := range s.value.Len() {
			part := partAt(s.value, i)
			if count <= mostAlike || shown.add(part, nil) || untilNext == 0 {
				kept = append(kept, s.of(part))
			}
			if untilNext == 0 {
				untilNext = stride
			}
			untilNext--
		}
	}
	return kept
}

func contentAt(container schema.Value, index int) schema.Value {
	if container.Kind() == schema.ListValue {
		return container.Items()[index]
	}
	return container.Members()[index].Value
}

func keyAt(object schema.Value, index int) schema.Value {
	return schema.String(object.Members()[index].Key)
}

const (
	// mostNames is how many keys or tags are told apart at one place. It is more than any struct or union may have.
	mostNames = 256
	// mostTexts is more than any enum may have.
	mostTexts = 64
)

// traits are what the values at one place have shown so far. They keep no part of a save alive.
type traits struct {
	signs          sign
	wires          [4]uint64 // a bit for each
	least, most    float64   // of a number
	fewest, widest int       // of a length
	texts          []uint64  // their hashes
	item           *traits
	// arms holds the objects by a hash of whatever members may be tags.
	arms     map[uint64]*armTraits
	tagKeys  map[string]keySort
	lastKeys []keySort
}

var seed = maphash.MakeSeed()

// A sign is a set of facts about values. The lowest bits are for their kinds.
type sign uint32

const (
	hasNaN sign = 1 << (16 + iota)
	hasAboveInt64
	hasWholeFloat
	hasOtherThanTime
	hasOtherThanIntegerKey
	hasTuple
	hasNumber
	hasLength
	hasTrue
	hasFalse
)

func (t *traits) show(s sign) (isNew bool) {
	isNew = t.signs&s == 0
	t.signs |= s
	return isNew
}

// news gathers the parts of a save that show something new, for an excerpt. A sample needs none, and has nil.
type news map[*schema.Value]bool

func (n news) note(part *schema.Value) {
	if n != nil {
		n[part] = true
	}
}

// lengthOf goes by a long length's magnitude in an excerpt, as each save of a game in progress is longer than the last.
func (n news) lengthOf(length int) int {
	if n == nil || length <= mostNames {
		return length
	}
	return 1 << bits.Len(uint(length))
}

// add reports whether the value, or any part of it, shows something new.
func (t *traits) add(v schema.Value, n news) bool {
	isNew := t.show(1 << v.Kind())
	if wire := format.WireOf(v); t.wires[wire/64]&(1<<(wire%64)) == 0 {
		t.wires[wire/64] |= 1 << (wire % 64)
		isNew = true
	}
	switch v.Kind() {
	case schema.BoolValue:
		return (v.Bool() && t.show(hasTrue)) || (!v.Bool() && t.show(hasFalse)) || isNew
	case schema.IntValue, schema.FloatValue:
		return t.addNumber(v) || isNew
	case schema.StringValue:
		text := v.Text()
		isNew = t.addLength(n.lengthOf(len(text))) || isNew
		isNew = (t.signs&hasOtherThanTime == 0 && !isTime(v) && t.show(hasOtherThanTime)) || isNew
		return t.addText(text) || isNew
	case schema.ListValue:
		return t.addList(v, n) || isNew
	case schema.ObjectValue:
		return t.addObject(v, n) || isNew
	}
	return isNew
}

func (t *traits) addNumber(v schema.Value) bool {
	f, _ := v.Float()
	if math.IsNaN(f) {
		return t.show(hasNaN)
	}
	isNew := f >= math.MaxInt64 && isAboveInt64(v) && t.show(hasAboveInt64)
	isNew = (t.signs&hasWholeFloat == 0 && isFloat(v) && isWholeFloat(v) && t.show(hasWholeFloat)) || isNew
	if t.show(hasNumber) {
		t.least, t.most = f, f
		return true
	}
	if t.least <= f && f <= t.most {
		return isNew
	}
	// Ids rise with every item, so only a number of a new size or sign counts.
	isWider := (f < 0 && t.least >= 0) || magnitude(f) > max(magnitude(t.least), magnitude(t.most))
	t.least, t.most = min(t.least, f), max(t.most, f)
	return isWider || isNew
}

// magnitude counts a number's bits before the point.
func magnitude(f float64) int {
	if math.IsInf(f, 0) {
		return math.MaxInt
	}
	_, exponent := math.Frexp(f)
	return exponent
}

func (t *traits) addLength(length int) bool {
	if t.show(hasLength) {
		t.fewest, t.widest = length, length
		return true
	}
	isNew := length < t.fewest || length > t.widest
	t.fewest, t.widest = min(t.fewest, length), max(t.widest, length)
	return isNew
}

func (t *traits) addText(text string) bool {
	if len(t.texts) == mostTexts {
		return false
	}
	hash := maphash.String(seed, text)
	if slices.Contains(t.texts, hash) {
		return false
	}
	t.texts = append(t.texts, hash)
	return true
}

func (t *traits) addList(v schema.Value, n news) bool {
	if t.item == nil {
		t.item = &traits{}
	}
	items := v.Items()
	isNew := t.addLength(n.lengthOf(len(items)))
	var classes class
	for i := range items {
		classes |= classOf(items[i])
		if t.item.add(items[i], n) {
			isNew = true
			n.note(&items[i])
		}
	}
	return (classes.mixed() && t.show(hasTuple)) || isNew
}

func (t *traits) addObject(v schema.Value, n news) bool {
	if t.arms == nil {
		t.arms, t.tagKeys = map[uint64]*armTraits{}, map[string]keySort{}
	}
	isNew, name := t.addLength(n.lengthOf(v.Len())), t.armName(v)
	arm := t.arms[name]
	if arm == nil && len(t.arms) >= mostNames {
		name, arm = 0, t.arms[0]
	}
	if arm == nil {
		arm = &armTraits{byKey: map[string]*memberTraits{}}
		t.arms[name] = arm
	}
	return arm.add(v, n) || isNew
}

func (t *traits) armName(v schema.Value) (name uint64) {
	if v.Len() > mostFields {
		return 0 // it is a map
	}
	for i, m := range v.Members() {
		if kind := m.Value.Kind(); (kind != schema.StringValue && kind != schema.IntValue) || !t.mayBeTag(i, m.Key) {
			continue
		}
		number, _ := m.Value.Int()
		name = 31*name + maphash.String(seed, m.Value.Text()) + maphash.Comparable(seed, number)
	}
	return name
}

// A keySort says whether a key may be a tag's.
type keySort struct {
	key      string
	mayBeTag bool
}

// mayBeTag looks first at the key that had this index in the last object.
func (t *traits) mayBeTag(index int, key string) bool {
	if missing := index + 1 - len(t.lastKeys); missing > 0 {
		t.lastKeys = append(t.lastKeys, make([]keySort, missing)...)
	}
	last := &t.lastKeys[index]
	if last.key == key {
		return last.mayBeTag
	}
	known, isKnown := t.tagKeys[key]
	if !isKnown && len(t.tagKeys) < mostNames {
		known = keySort{strings.Clone(key), slices.Contains(classKeys, key) || tagWords.ends(key)}
		t.tagKeys[known.key] = known
	}
	*last = known
	return known.mayBeTag
}

// armTraits are those of the objects with one tag.
type armTraits struct {
	objects int
	members []*memberTraits
	byKey   map[string]*memberTraits
	// constant holds the members that every object has had.
	constant []*memberTraits
	// others stands for the members past the most that are told apart, and has the signs of their keys.
	others traits
}

type memberTraits struct {
	traits
	key string
	// lastIn counts the last object that had it.
	lastIn int
}

func (a *armTraits) add(v schema.Value, n news) (isNew bool) {
	a.objects++
	members := v.Members()
	for i := range members {
		if a.addMember(i, &members[i], n) {
			isNew = true
			n.note(&members[i].Value)
		}
	}
	wereConstant := len(a.constant)
	a.constant = slices.DeleteFunc(a.constant, func(known *memberTraits) bool { return known.lastIn != a.objects })
	return isNew || len(a.constant) < wereConstant
}

func (a *armTraits) addMember(index int, m *schema.Member, n news) (isNew bool) {
	if known := a.member(index, m.Key); known != nil {
		known.lastIn = a.objects
		return known.add(m.Value, n)
	}
	isNew = a.others.signs&hasOtherThanIntegerKey == 0 && !isInteger(m.Key) && a.others.show(hasOtherThanIntegerKey)
	return a.others.add(m.Value, n) || isNew
}

// member looks first where the key was in the first object. It returns nil if there is no room for another.
func (a *armTraits) member(index int, key string) *memberTraits {
	if index < len(a.members) && a.members[index].key == key {
		return a.members[index]
	}
	known := a.byKey[key]
	if known != nil || len(a.members) == mostNames {
		return known
	}
	known = &memberTraits{key: strings.Clone(key)}
	a.byKey[known.key], a.members = known, append(a.members, known)
	if a.objects == 1 {
		a.constant = append(a.constant, known)
	}
	return known
}
