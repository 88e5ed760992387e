package generators

import (
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// container builds a list, a set or a map. Past its first few, the items of a long one are kept
// plain if it is far longer than it must be, or once the value has grown enough.
func (b *builder) container(s *site, length int) schema.Value {
	const (
		ordinaryLength = 40
		leadingItems   = 3
		patience       = 3 // how many keys may clash before keys are counted out in order
		mostClashes    = 64
	)
	outer, position := b.strategy, b.position
	b.depth++
	c := collector{site: s}
	if room := min(length, s.classes[0].count+ordinaryLength); s.key != nil {
		c.members = b.members.Take(room)[:0]
	} else {
		c.items = b.items.Take(room)[:0]
	}
	for _, name := range s.typ.Always {
		c.add("", b.always(s.parts[0], name))
	}
	least := max(s.classes[0].count, boolToInt(b.vital[s]))
	var plain *serial
	for clashes := 0; c.length() < length && clashes < mostClashes && (c.length() < least || b.spent <= b.room); {
		b.position = position + c.length() + clashes
		tooLong := length > s.classes[0].count+ordinaryLength || (length > ordinaryLength && (b.spent > b.room || b.spent-b.bulk > b.ordinary))
		if plain == nil && (clashes > patience || (tooLong && c.length() >= leadingItems)) {
			plain = &serial{}
			b.strategy = plain
		}
		spent, bulk := b.spent, b.bulk
		clashes++
		if b.addItem(&c, plain != nil) {
			clashes = 0
		}
		if plain != nil {
			plain.next, b.bulk = plain.next+1, bulk+b.spent-spent
		}
	}
	b.strategy, b.position, b.depth = outer, position, b.depth-1
	b.fellShort = b.fellShort || c.length() < allowedLengths(s.typ).Min
	return c.value()
}

func (b *builder) addItem(c *collector, plain bool) bool {
	key, item := "", c.site.parts[0]
	if c.site.key != nil {
		key = b.build(c.site.key).Key()
		b.spent += 2
	}
	if plain && !c.site.needsDistinctItems() && item.simplest.Exists() {
		const roomForAnID = 4
		b.spent += item.size + 1 + roomForAnID*boolToInt(item.shape == record)
		return c.add(key, item.ownCopy(item.simplest))
	}
	return c.add(key, b.build(item))
}

func (b *builder) always(items *site, name string) schema.Value {
	index := slices.IndexFunc(items.typ.Choices, func(c schema.Choice) bool { return c.Name == name })
	if items.shape != union {
		return items.typ.Stored(&items.typ.Choices[index])
	}
	return b.arm(items, index)
}

// A collector gathers a container's items, and turns down one whose key is taken.
type collector struct {
	site    *site
	items   []schema.Value
	members []schema.Member
	taken   keySet
}

func (c *collector) length() int { return len(c.items) + len(c.members) }

func (s *site) needsDistinctItems() bool {
	return s.typ.Kind == schema.KindSet || len(s.typ.ItemKey) > 0
}

func (c *collector) add(key string, item schema.Value) bool {
	t := c.site.typ
	if c.site.key == nil {
		if identity, keyed := t.KeyOf(item); keyed && !c.taken.add(identity) {
			return false
		}
		c.items = append(c.items, item)
		return true
	}
	identity := key
	if t.Key.Kind != schema.KindString && t.Key.Kind != schema.KindRef {
		identity = t.Key.Identity(t.Key.KeyValue(key))
	}
	if !c.taken.add(identity) {
		return false
	}
	c.members = append(c.members, schema.Member{Key: key, Value: item})
	return true
}

func (c *collector) value() schema.Value {
	if c.site.key != nil {
		return schema.Object(c.members...)
	}
	return schema.List(c.items...)
}

// A keySet spares the many small containers a map.
type keySet struct {
	few   [10]string
	count int
	more  map[string]bool
}

// add reports whether the key is new.
func (k *keySet) add(key string) bool {
	switch {
	case slices.Contains(k.few[:k.count], key) || k.more[key]:
		return false
	case k.count < len(k.few):
		k.few[k.count] = key
		k.count++
	case k.more == nil:
		k.more = map[string]bool{key: true}
	default:
		k.more[key] = true
	}
	return true
}
