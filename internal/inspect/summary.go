package inspect

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/compatcheck/compatcheck/schema"
)

func (r *Report) summarize(data []byte) []schema.Member {
	hash := sha256.Sum256(data)
	summary := []schema.Member{count("bytes", len(data))}
	if len(r.plain) != len(data) {
		summary = append(summary, count("decoded_bytes", len(r.plain)))
	}
	summary = append(summary, schema.Member{Key: "sha256", Value: schema.String(hex.EncodeToString(hash[:]))})
	switch r.value.Kind() {
	case schema.AbsentValue:
		return summary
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
