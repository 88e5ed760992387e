package generators

import (
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// container builds a list, a set or a map. Past its first few, the items of a long one are kept plain.
func (b *builder) container(s *site, length int) schema.Value {
	const (
		ordinaryLength = 40
		leadingItems   = 3
		patience       = 3 // how many keys may clash before keys are counted out in order
		mostClashes    = 64
	)
	outer, position := b.strategy, b.position
	b.depth++
	defer func() { b.strategy, b.position, b.depth = outer, position, b.depth-1 }()
	c := collector{site: s}
	for _, name := range s.typ.Always {
		c.add("", b.always(s.parts[0], name))
	}
	least, plain := max(s.classes[0].count, boolToInt(b.vital[s])), &serial{}
	for clashes := 0; c.length() < length && clashes < mostClashes && (c.length() < least || b.spent <= b.room); {
		b.position = position + c.length() + clashes
		if clashes > patience || length > ordinaryLength && c.length() >= leadingItems {
			b.strategy = plain
		}
		spent, bulk := b.spent, b.bulk
		if clashes++; b.addItem(&c, plain) {
			clashes = 0
		}
		if b.strategy == strategy(plain) {
			plain.next, b.bulk = plain.next+1, bulk+b.spent-spent
		}
	}
	return c.value()
}

func (b *builder) addItem(c *collector, plain *serial) bool {
	key, item := "", c.site.parts[0]
	if c.site.key != nil {
		key = b.build(c.site.key).Key()
		b.spent += 2
	}
	if b.strategy == strategy(plain) && !c.needsDistinctItems() && item.simplest.Exists() {
		const roomForAnID = 4
		b.spent += item.size + 1 + roomForAnID*boolToInt(item.shape == record)
		return c.add(key, item.simplest)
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
	taken   map[string]bool
}

func (c *collector) length() int { return len(c.items) + len(c.members) }

func (c *collector) needsDistinctItems() bool {
	return c.site.typ.Kind == schema.KindSet || len(c.site.typ.ItemKey) > 0
}

func (c *collector) add(key string, item schema.Value) bool {
	identity, keyed := key, c.site.key != nil
	if t := c.site.typ; !keyed {
		identity, keyed = t.KeyOf(item)
	} else if t.Key.Kind != schema.KindString && t.Key.Kind != schema.KindRef {
		identity = t.Key.Identity(t.Key.KeyValue(key))
	}
	if keyed {
		if c.taken[identity] {
			return false
		}
		if c.taken == nil {
			c.taken = map[string]bool{}
		}
		c.taken[identity] = true
	}
	if c.site.key != nil {
		c.members = append(c.members, schema.Member{Key: key, Value: item})
	} else {
		c.items = append(c.items, item)
	}
	return true
}

func (c *collector) value() schema.Value {
	if c.site.key != nil {
		return schema.Object(c.members...)
	}
	return schema.List(c.items...)
}
