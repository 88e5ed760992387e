package trace

import (
	"context"

	"github.com/compatcheck/compatcheck/internal/base/hashes"
	"github.com/compatcheck/compatcheck/schema"
)

const (
	// large is the size past which a save is worth an excerpt, and longestWhole the longest list or map that one keeps whole.
	large        = 128 << 10
	longestWhole = 96
)

// An Excerpt is a large real save with its long lists and maps cut short. It can stand for the save if the game treats the two alike.
type Excerpt struct {
	Sample
	// whole is all that is kept of the save's values.
	whole census
	root  *schema.Type
}

// ExcerptOf returns nil for a save that is small, or that would lose little or be no sound save if it were cut.
func ExcerptOf(game Game, root *schema.Type, sample Sample) *Excerpt {
	size := sample.Value.Size()
	if size <= large {
		return nil
	}
	c := cutter{seen: map[uint64]bool{}, values: map[uint64]int{}}
	value := c.cut(site{typ: root}, sample.Value, 0)
	if value.Size() > size/2 {
		return nil
	}
	save := game.Write(value)
	if save == nil {
		return nil
	}
	// What is read back shares no memory with the whole, which can then be freed.
	value = game.Read(save)
	whole := censusOf(root, game.View(sample.Value))
	if !value.Exists() || whole == nil {
		return nil
	}
	return &Excerpt{Sample{sample.Name, save, value}, whole, root}
}

// StandsFor reports whether every value of the whole save fares as those at its place in the excerpt do. Loaded is what the game made of the whole.
func (e *Excerpt) StandsFor(ctx context.Context, game Game, today *schema.Type, loaded schema.Value) (bool, error) {
	ofWhole := censusOf(today, loaded)
	seen := game.View(e.Value)
	own, err := game.Load(ctx, e.Save, seen)
	if err != nil || !loaded.Exists() || !own.Value.Exists() || ofWhole == nil {
		return false, err
	}
	inExcerpt := censusOf(e.root, seen).fatesIn(censusOf(today, own.Value))
	// A long list is cut only if some value of each item is seen to arrive.
	arrives := map[uint64]bool{}
	for pattern, fate := range e.whole.fatesIn(ofWhole) {
		list := e.whole[pattern].inLong
		if fate != inExcerpt[pattern] || (list != 0 && fate == areChanged) {
			return false, nil
		}
		arrives[list] = arrives[list] || fate != areAway
	}
	for list, does := range arrives {
		if list != 0 && !does {
			return false, nil
		}
	}
	return true, nil
}

// A cutter keeps the ends of each long list or map, and each part that has something which none before it had.
type cutter struct {
	seen map[uint64]bool
	// values counts the different texts that were seen at each pattern.
	values map[uint64]int
}

func (c *cutter) cut(at site, v schema.Value, depth int) schema.Value {
	const atEachEnd = longestWhole / 3
	if !v.IsContainer() || depth == deepest {
		return v
	}
	var items []schema.Value
	var members []schema.Member
	isLong := at.isLong(v)
	for i := range v.Len() {
		child, part := at.child(v, i)
		if isLong && !c.isNew(child, part, depth) && i >= atEachEnd && i < v.Len()-atEachEnd {
			continue
		}
		part = c.cut(child, part, depth+1)
		if v.Kind() == schema.ListValue {
			items = append(items, part)
		} else {
			members = append(members, schema.Member{Key: v.Members()[i].Key, Value: part})
		}
	}
	if v.Kind() == schema.ListValue {
		return schema.List(items...).WithStyle(v.Style())
	}
	return schema.Object(members...).WithStyle(v.Style())
}

// isNew reports whether a part has a place, a kind of value or one of the first few texts that has not been seen.
func (c *cutter) isNew(at site, v schema.Value, depth int) (isNew bool) {
	const mostTexts = 24
	note := func(key uint64) bool {
		wasSeen := c.seen[key]
		c.seen[key], isNew = true, isNew || !wasSeen
		return !wasSeen
	}
	at.eachLeaf(v, depth, func(leaf site, v schema.Value) {
		note(hashes.Mix(leaf.pattern, uint64(v.Kind())))
		isName := v.Kind() == schema.StringValue || v.Kind() == schema.BoolValue
		if isName && c.values[leaf.pattern] < mostTexts && note(hashes.Mix(leaf.pattern, hashOfLeaf(v))) {
			c.values[leaf.pattern]++
		}
	})
	return isNew
}
