package infer

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// mostAlike is how many values of a collection stand for all that show nothing new.
var mostAlike = 2000

// sampled returns values from all over a collection, and each that shows what none before it in its version did.
// A type that fits those fits the rest. What holds between values, such as that ids differ, is asked of [place.whole].
func sampled(parts iter.Seq[observation], count int) (kept observations) {
	if count <= mostAlike {
		return slices.AppendSeq(make(observations, 0, count), parts)
	}
	byVersion, stride, i := map[int]*traits{}, count/mostAlike+1, 0
	for s := range parts {
		if byVersion[s.version] == nil {
			byVersion[s.version] = &traits{}
		}
		if byVersion[s.version].add(s.value) || i%stride == 0 {
			kept = append(kept, s)
		}
		i++
	}
	return kept
}

// mostNames is how many texts, keys or tags are told apart at one place. It is more than any enum, struct or union may have.
const mostNames = 256

// traits are what the values at one place have shown so far.
type traits struct {
	signs          sign
	wires          []format.Wire
	least, most    float64 // of a number
	fewest, widest int     // of a length
	texts          map[string]bool
	item           *traits
	// arms holds the objects by the values of whatever members may be tags.
	arms map[string]*armTraits
	// tagKeys says of each key whether it may be a tag's.
	tagKeys map[string]bool
}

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
)

func (t *traits) show(s sign) (isNew bool) {
	isNew = t.signs&s == 0
	t.signs |= s
	return isNew
}

// add reports whether the value, or any part of it, shows something new.
func (t *traits) add(v schema.Value) bool {
	isNew := t.show(1 << v.Kind())
	if wire := format.WireOf(v); !slices.Contains(t.wires, wire) {
		t.wires, isNew = append(t.wires, wire), true
	}
	switch v.Kind() {
	case schema.BoolValue:
		return t.addText(v.Key()) || isNew
	case schema.IntValue, schema.FloatValue:
		return t.addNumber(v) || isNew
	case schema.StringValue:
		isNew = t.addLength(len(v.Text())) || isNew
		isNew = (t.signs&hasOtherThanTime == 0 && !isTime(v) && t.show(hasOtherThanTime)) || isNew
		return t.addText(v.Text()) || isNew
	case schema.ListValue:
		return t.addList(v) || isNew
	case schema.ObjectValue:
		return t.addObject(v) || isNew
	}
	return isNew
}

func (t *traits) addNumber(v schema.Value) bool {
	f, _ := v.Float()
	if math.IsNaN(f) {
		return t.show(hasNaN)
	}
	isNew := isAboveInt64(v) && t.show(hasAboveInt64)
	isNew = (t.signs&hasWholeFloat == 0 && isWholeFloat(v) && t.show(hasWholeFloat)) || isNew
	if t.show(hasNumber) {
		t.least, t.most = f, f
		return true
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
	if len(t.texts) == mostNames || t.texts[text] {
		return false
	}
	if t.texts == nil {
		t.texts = map[string]bool{}
	}
	t.texts[text] = true
	return true
}

func (t *traits) addList(v schema.Value) bool {
	if t.item == nil {
		t.item = &traits{}
	}
	isNew := t.addLength(v.Len())
	var classes class
	for _, item := range v.Items() {
		classes |= classOf(item)
		isNew = t.item.add(item) || isNew
	}
	return (classes.mixed() && t.show(hasTuple)) || isNew
}

func (t *traits) addObject(v schema.Value) bool {
	if t.arms == nil {
		t.arms, t.tagKeys = map[string]*armTraits{}, map[string]bool{}
	}
	isNew, name := t.addLength(v.Len()), t.armName(v)
	if t.arms[name] == nil && len(t.arms) >= mostNames {
		name = ""
	}
	arm := t.arms[name]
	if arm == nil {
		arm = &armTraits{byKey: map[string]*memberTraits{}}
		t.arms[name] = arm
	}
	return arm.add(v) || isNew
}

func (t *traits) armName(v schema.Value) (name string) {
	for _, m := range v.Members() {
		if kind := m.Value.Kind(); kind != schema.StringValue && kind != schema.IntValue {
			continue
		}
		isTag, isKnown := t.tagKeys[m.Key]
		if !isKnown && len(t.tagKeys) < mostNames {
			isTag = slices.Contains(classKeys, m.Key) || tagWords.has(lastWord(m.Key))
			t.tagKeys[m.Key] = isTag
		}
		if isTag {
			name = strings.Join([]string{name, m.Value.Key()}, "\x00")
		}
	}
	return name
}

// armTraits are those of the objects with one tag.
type armTraits struct {
	objects int
	members []*memberTraits
	byKey   map[string]*memberTraits
	// others stands for the members past the most that are told apart, and has the signs of their keys.
	others traits
}

type memberTraits struct {
	traits
	key string
	// lastIn counts the last object that had it.
	lastIn    int
	wasAbsent bool
}

func (a *armTraits) add(v schema.Value) (isNew bool) {
	a.objects++
	for i, m := range v.Members() {
		known := a.member(i, m.Key)
		if known == nil {
			isNew = (!isIntegerText(schema.String(m.Key)) && a.others.show(hasOtherThanIntegerKey)) || isNew
			isNew = a.others.add(m.Value) || isNew
			continue
		}
		known.lastIn = a.objects
		isNew = known.add(m.Value) || isNew
	}
	for _, known := range a.members {
		if !known.wasAbsent && known.lastIn != a.objects {
			known.wasAbsent, isNew = true, true
		}
	}
	return isNew
}

// member looks first where the key was in the first object. It returns nil if there is no room for another.
func (a *armTraits) member(index int, key string) *memberTraits {
	if index < len(a.members) && a.members[index].key == key {
		return a.members[index]
	}
	if a.byKey[key] == nil && len(a.members) < mostNames {
		a.byKey[key] = &memberTraits{key: key, wasAbsent: a.objects > 1}
		a.members = append(a.members, a.byKey[key])
	}
	return a.byKey[key]
}
