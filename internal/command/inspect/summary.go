package inspect

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/format/unread"
	"github.com/compatcheck/compatcheck/schema"
)

func (r *Report) summarize(data []byte) []schema.Member {
	hash := sha256.Sum256(data)
	summary := []schema.Member{count("bytes", len(data))}
	if len(r.plain) != len(data) {
		summary = append(summary, count("decoded_bytes", len(r.plain)))
	}
	summary = append(summary, schema.Member{Key: "sha256", Value: schema.String(hex.EncodeToString(hash[:]))})
	own := schema.Object(r.formatFacts()...)
	isOwn := func(m schema.Member) bool { return own.Get(m.Key).Exists() }
	return slices.Concat(slices.DeleteFunc(summary, isOwn), own.Members(), slices.DeleteFunc(r.rawFacts(), isOwn))
}

func (r *Report) formatFacts() []schema.Member {
	switch hooks := r.traits.Engine; {
	case !r.value.Exists() && registry.Guess(r.plain) != "":
		return []schema.Member{{Key: "note", Value: schema.String(registry.Guess(r.plain))}}
	case !r.value.Exists():
		return nil
	case hooks.Summary != nil:
		return hooks.Summary(r.forEngine())
	case r.traits.Facts != nil:
		return append(r.traits.Facts(r.forEngine()), r.sizeFacts()...)
	}
	return r.sizeFacts()
}

// rawFacts says how much is not read as values, and where.
func (r *Report) rawFacts() []schema.Member {
	var raw unread.Count
	raw.Add("", r.format, r.forEngine())
	facts := []schema.Member{count("raw_bytes", raw.Bytes), {Key: "raw_percent", Value: schema.Float(raw.Percent())}}
	if raw.Bytes == 0 || !r.value.Exists() {
		return facts
	}
	var rows []schema.Value
	for _, place := range raw.Places() {
		rows = append(rows, schema.Object(schema.Member{Key: "path", Value: schema.String(place.Path)}, count("bytes", place.Bytes)))
	}
	return append(facts, schema.Member{Key: "raw", Value: schema.List(rows...)})
}

func (r *Report) sizeFacts() (summary []schema.Member) {
	switch r.value.Kind() {
	case schema.ObjectValue:
		summary = append(summary, count("top_level_property_count", len(r.value.Members())))
	case schema.ListValue:
		summary = append(summary, count("top_level_item_count", len(r.value.Items())))
	default:
	}
	var size census
	size.add(r.value, 0)
	return append(summary, count("value_count", size.values), count("depth", size.depth))
}

func count(name string, n int) schema.Member {
	return schema.Member{Key: name, Value: schema.Int(int64(n))}
}

// A census counts values, and the deepest nesting of lists and objects.
type census struct{ values, depth int }

func (c *census) add(v schema.Value, depth int) {
	c.values++
	if v.Kind() == schema.ListValue || v.Kind() == schema.ObjectValue {
		c.depth = max(c.depth, depth+1)
	}
	for _, item := range v.Items() {
		c.add(item, depth+1)
	}
	for _, m := range v.Members() {
		c.add(m.Value, depth+1)
	}
}
